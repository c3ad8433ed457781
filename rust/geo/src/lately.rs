//! When something last happened, for a bounded number of keys.

use std::hash::Hash;

use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexMap};

/// Some 50 MB. As cells of the map, that is about the size of Great Britain.
const MAX_KEYS: usize = 1_000_000;

pub struct Lately<K> {
    times: IndexMap<K, f64, RandomState>,
    cursor: Cursor,
}

impl<K> Default for Lately<K> {
    fn default() -> Self {
        Self { times: IndexMap::default(), cursor: Cursor::default() }
    }
}

impl<K: Hash + Eq> Lately<K> {
    /// When it is full, some other key makes room.
    pub fn note(&mut self, key: K, time: f64) {
        let latest = self.times.entry(key).or_insert(time);
        *latest = latest.max(time);
        if self.times.len() > MAX_KEYS {
            self.times.swap_remove_index(self.cursor.step(MAX_KEYS));
        }
    }

    pub fn since(&self, key: &(impl Equivalent<K> + Hash + ?Sized), time: f64) -> bool {
        self.times.get(key).is_some_and(|&latest| latest >= time)
    }

    /// Looks at the next `steps` keys, and drops those from before `time`.
    pub fn sweep(&mut self, steps: usize, time: f64) {
        for _ in 0..steps.min(self.times.len()) {
            let index = self.cursor.step(self.times.len());
            if self.times[index] < time {
                self.times.swap_remove_index(index);
            }
        }
    }
}

/// Goes round and round a list. It walks backwards, because a removal fills its gap from the end, which has then been
/// looked at.
#[derive(Default)]
pub struct Cursor(usize);

impl Cursor {
    pub fn step(&mut self, len: usize) -> usize {
        self.0 = self.0.wrapping_sub(1).min(len - 1);
        self.0
    }
}
