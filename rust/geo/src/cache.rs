//! Among a million devices, most of the time goes on waiting for memory. Asked for ahead, the waits overlap.

const LINE_BYTES: usize = 64;

/// Has the processor start to fetch a value, and returns at once.
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, bytes) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    for offset in (0..bytes).step_by(LINE_BYTES).chain(bytes.checked_sub(1)) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}
