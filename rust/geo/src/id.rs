//! A device's id, kept where it is used. Among a million, one on the heap would be another wait for memory.

use std::borrow::Borrow;

use smallvec::SmallVec;

/// Holds a service key's prefix and a UUID. A longer id goes on the heap.
const INLINE_BYTES: usize = 64;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct DeviceId(SmallVec<[u8; INLINE_BYTES]>);

impl DeviceId {
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("an id is made from text")
    }
}

impl From<&str> for DeviceId {
    fn from(id: &str) -> Self {
        Self(SmallVec::from_slice(id.as_bytes()))
    }
}

// The derived one would copy byte by byte.
impl Clone for DeviceId {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Borrow<[u8]> for DeviceId {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}
