//! Every located device, by its id and by where it is.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::RawEntryApiV1;

use crate::cache::prefetch;
use crate::earth::Spot;
use crate::estimate::Estimate;
use crate::fix::Fix;
use crate::grid::{Berth, Grid};
use crate::id::DeviceId;
use crate::lately::Cursor;
use crate::track::Track;

/// About 2 GB. Past it, fixes of further devices are dropped until some of these have aged out.
const MAX_DEVICES: usize = 5_000_000;

struct Device {
    track: Track,
    berth: Option<Berth>,
    rests_until: f64,
}

/// The grid has its own copy of all that a search needs, which so reads a few pages of memory and not one a device.
pub struct Listed {
    pub id: DeviceId,
    pub estimate: Estimate,
    /// The device's index in `by_id`.
    pub slot: usize,
    pub rests_until: f64,
}

#[derive(Default)]
pub struct Devices {
    by_id: IndexMap<DeviceId, Device, RandomState>,
    available: Grid<Listed>,
    cursor: Cursor,
}

impl Devices {
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    pub fn estimate(&self, id: &str) -> Option<Estimate> {
        self.by_id.get(id.as_bytes()).map(|device| device.track.estimate)
    }

    /// Those within a straight `reach_m` of `centre`.
    pub fn available_within(&self, centre: Spot, reach_m: f64) -> Vec<&Listed> {
        let cubes = self.available.around(centre, reach_m);
        let mut found: Vec<&Listed> = Vec::with_capacity(cubes.iter().map(|cube| cube.len()).sum());
        for cube in cubes {
            found.extend(cube);
        }
        // `retain` would branch on each, and the processor would guess wrong too often to read ahead.
        let mut kept = 0;
        for index in 0..found.len() {
            found[kept] = found[index];
            kept += usize::from(found[index].estimate.spot.chord_m2(centre) <= reach_m * reach_m);
        }
        found.truncate(kept);
        found
    }

    /// Reads these devices into the processor's cache ahead of their fixes.
    pub fn warm<'id>(&self, ids: impl Iterator<Item = &'id str>) {
        let hashes: Vec<u64> = ids.map(|id| self.by_id.hasher().hash_one(id.as_bytes())).collect();
        // Comparing the ids would be the very wait that is to be avoided, and a wrong guess does no harm.
        let guess = |hash| self.by_id.raw_entry_v1().from_hash(hash, |_| true);
        let known: Vec<(&DeviceId, &Device)> = hashes.into_iter().filter_map(guess).collect();
        for &(id, device) in &known {
            prefetch(id);
            prefetch(device);
        }
        for berth in known.iter().filter_map(|(_, device)| device.berth) {
            prefetch(&self.available.get(berth).estimate);
        }
    }

    pub fn add(&mut self, id: &str, fix: &Fix, now: f64) -> bool {
        let slot = if let Some((slot, _, device)) = self.by_id.get_full_mut(id.as_bytes()) {
            device.track.add(fix, now);
            slot
        } else if self.by_id.len() < MAX_DEVICES {
            self.by_id.insert_full(id.into(), Device { track: Track::new(fix), berth: None, rests_until: 0.0 }).0
        } else {
            return false;
        };
        self.list(slot);
        true
    }

    pub fn rest(&mut self, id: &str, until: f64) {
        if let Some((slot, _, device)) = self.by_id.get_full_mut(id.as_bytes()) {
            device.rests_until = until;
            self.list(slot);
        }
    }

    pub fn forget(&mut self, id: &str) {
        if let Some(slot) = self.by_id.get_index_of(id.as_bytes()) {
            self.remove(slot);
        }
    }

    /// Brings the grid into line with the device's estimate.
    fn list(&mut self, slot: usize) {
        let Device { track: Track { estimate, .. }, berth, rests_until } = self.by_id[slot];
        if !estimate.is_available() {
            self.unlist(slot);
        } else if let Some(berth) = berth.filter(|berth| berth.covers(estimate.spot)) {
            let listed = self.available.get_mut(berth);
            (listed.estimate, listed.rests_until) = (estimate, rests_until);
        } else {
            self.unlist(slot);
            let (id, device) = self.by_id.get_index_mut(slot).expect("it was there a moment ago");
            let listed = Listed { id: id.clone(), estimate, slot, rests_until };
            device.berth = Some(self.available.insert(estimate.spot, listed));
        }
    }

    fn unlist(&mut self, slot: usize) {
        if let Some(berth) = self.by_id[slot].berth.take()
            && let Some(successor) = self.available.remove(berth)
        {
            self.by_id[successor.slot].berth = Some(berth);
        }
    }

    fn remove(&mut self, slot: usize) {
        self.unlist(slot);
        self.by_id.swap_remove_index(slot);
        if let Some((_, &Device { berth: Some(berth), .. })) = self.by_id.get_index(slot) {
            self.available.get_mut(berth).slot = slot;
        }
    }

    /// Looks at the next `steps` devices, and drops those that have aged out.
    pub fn sweep(&mut self, steps: usize, now: f64) {
        for _ in 0..steps.min(self.by_id.len()) {
            let slot = self.cursor.step(self.by_id.len());
            if !self.by_id[slot].track.is_current(now) {
                self.remove(slot);
            }
        }
    }
}
