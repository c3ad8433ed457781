//! Every located device, by its id and by where it is.

use std::hint::black_box;

use compact_str::CompactString;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::earth::Spot;
use crate::estimate::Estimate;
use crate::fix::Fix;
use crate::grid::{Berth, Grid};
use crate::lately::Cursor;
use crate::track::Track;

/// About 2 GB. Past it, fixes of further devices are dropped until some of these have aged out.
const MAX_DEVICES: usize = 5_000_000;

struct Device {
    track: Track,
    berth: Option<Berth>,
    rests_until: f64,
}

/// The grid has its own copy of each estimate, so that a search reads memory in order and never visits a track.
pub struct Listed {
    pub estimate: Estimate,
    /// The device's index in `by_id`.
    pub slot: usize,
    pub rests_until: f64,
}

#[derive(Default)]
pub struct Devices {
    by_id: IndexMap<CompactString, Device, RandomState>,
    available: Grid<Listed>,
    cursor: Cursor,
}

impl Devices {
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    pub fn id(&self, slot: usize) -> &str {
        self.by_id.get_index(slot).expect("the grid lists only known devices").0
    }

    pub fn estimate(&self, id: &str) -> Option<Estimate> {
        self.by_id.get(id).map(|device| device.track.estimate)
    }

    pub fn available_around(&self, centre: Spot, reach_m: f64) -> Vec<&[Listed]> {
        self.available.around(centre, reach_m)
    }

    /// Reads these devices into the processor's cache ahead of their fixes.
    ///
    /// Among a million, a fix is mostly four waits for memory. In loops as short as these, many of the waits overlap.
    pub fn warm<'id>(&self, ids: impl Iterator<Item = &'id str>) {
        let known: Vec<&Device> = ids.filter_map(|id| self.by_id.get(id)).collect();
        for device in &known {
            black_box(device.track.clone());
        }
        for berth in known.iter().filter_map(|device| device.berth) {
            black_box(self.available.get(berth).rests_until);
        }
    }

    pub fn add(&mut self, id: &str, fix: &Fix, now: f64) -> bool {
        let slot = if let Some((slot, _, device)) = self.by_id.get_full_mut(id) {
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
        if let Some((slot, _, device)) = self.by_id.get_full_mut(id) {
            device.rests_until = until;
            self.list(slot);
        }
    }

    pub fn forget(&mut self, id: &str) {
        if let Some(slot) = self.by_id.get_index_of(id) {
            self.remove(slot);
        }
    }

    /// Brings the grid into line with the device's estimate.
    fn list(&mut self, slot: usize) {
        let Device { track: Track { estimate, .. }, berth, rests_until } = self.by_id[slot];
        let listed = Listed { estimate, slot, rests_until };
        if !estimate.is_available() {
            self.unlist(slot);
        } else if let Some(berth) = berth.filter(|berth| berth.covers(estimate.spot)) {
            *self.available.get_mut(berth) = listed;
        } else {
            self.unlist(slot);
            self.by_id[slot].berth = Some(self.available.insert(estimate.spot, listed));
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
