//! Every located device, by its id and by where it is.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::cells::Frequented;
use crate::earth::{LatLon, Spot, arc_m, chord_m};
use crate::estimate::Estimate;
use crate::fix::Fix;
use crate::grid::{Berth, Grid};
use crate::json::{self, BadBatch};
use crate::track::Track;

/// About 2 GB. Past it, fixes of further devices are dropped until some of these have aged out.
const MAX_DEVICES: usize = 5_000_000;
/// A long job lets go of the lock after this many devices, or about 0.1 ms.
const DEVICES_PER_LOCK: usize = 250;
/// A sweep takes a few milliseconds at most; called every few seconds, it gets round a million devices in minutes.
const DEVICES_PER_SWEEP: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub accepted: usize,
    pub dropped: usize,
}

/// An available device, as seen from a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub device: Box<str>,
    pub estimate: Estimate,
    pub distance_m: f64,
    /// From 0 to 1: that the person is now at the place or in sight of it.
    pub chance: f64,
}

/// Safe to share between threads.
#[derive(Default)]
pub struct Presence(Mutex<Devices>);

impl Presence {
    pub fn add(&self, device: &str, fix: &Fix, now: f64) -> bool {
        self.lock().add(device, fix, now)
    }

    /// Takes one device's fixes from JSON. A batch that is refused changes nothing.
    pub fn report(&self, device: &str, body: &[u8], now: f64) -> Result<Counts, BadBatch> {
        let mut fixes = Vec::new();
        let sent = json::read(body, now, |fix, _| fixes.push(fix))?;
        fixes.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(self.add_all(&fixes, sent, |devices, fix| devices.add(device, fix, now)))
    }

    /// Takes many devices' fixes from JSON, each under `prefix` followed by its own "device".
    pub fn report_fleet(&self, prefix: &str, body: &[u8], now: f64) -> Result<Counts, BadBatch> {
        let (mut ids, mut fixes) = (String::new(), Vec::<(Range<usize>, Fix)>::new());
        let sent = json::read(body, now, |fix, device| {
            if let Some(device) = device {
                let start = ids.len();
                ids.extend([prefix, device]);
                fixes.push((start..ids.len(), fix));
            }
        })?;
        Ok(self.add_all(&fixes, sent, |devices, (id, fix)| devices.add(&ids[id.clone()], fix, now)))
    }

    pub fn position(&self, device: &str, now: f64) -> Option<Estimate> {
        self.lock().by_id.get(device).map(|known| known.track.estimate).filter(|estimate| estimate.is_current(now))
    }

    pub fn sighting(&self, device: &str, place: LatLon, extent_m: f64, now: f64) -> Option<Sighting> {
        let estimate = self.position(device, now).filter(Estimate::is_available)?;
        let distance_m2 = estimate.spot.chord_m2(place.into());
        Some(Sighting::new(device, &estimate, distance_m2, estimate.chance(distance_m2, extent_m, now)))
    }

    /// Up to `limit` available devices within `radius_m` of a place, the likeliest to be there first.
    pub fn near(&self, place: LatLon, extent_m: f64, radius_m: f64, now: f64, limit: usize) -> Vec<Sighting> {
        let (centre, reach_m) = (Spot::from(place), chord_m(radius_m));
        let devices = self.lock();
        let cubes = devices.available.around(centre, reach_m);
        let mut found = Vec::with_capacity(cubes.iter().map(|cube| cube.len()).sum());
        for listed in cubes.into_iter().flatten() {
            let distance_m2 = listed.estimate.spot.chord_m2(centre);
            if distance_m2 <= reach_m * reach_m && listed.estimate.is_current(now) && listed.rests_until <= now {
                found.push((listed.estimate.chance(distance_m2, extent_m, now), listed));
            }
        }
        // Ties go by slot, so that a seeded simulation repeats itself.
        let likelier = |a: &(f64, &Listed), b: &(f64, &Listed)| b.0.total_cmp(&a.0).then(a.1.slot.cmp(&b.1.slot));
        if found.len() > limit {
            found.select_nth_unstable_by(limit, likelier);
            found.truncate(limit);
        }
        found.sort_unstable_by(likelier);
        let sight = |(chance, Listed { estimate, slot, .. }): (f64, &Listed)| {
            Sighting::new(&devices.by_id.keys()[*slot], estimate, estimate.spot.chord_m2(centre), chance)
        };
        found.into_iter().map(sight).collect()
    }

    /// Whether anyone has reported from the 500 m cell of `at` in the past week. Forgetting a device leaves this be.
    pub fn frequented(&self, at: LatLon, now: f64) -> bool {
        self.lock().frequented.holds(at, now)
    }

    /// Leaves a device out of [`Self::near`] before the time `until`.
    pub fn rest(&self, device: &str, until: f64) {
        let mut devices = self.lock();
        if let Some((slot, _, known)) = devices.by_id.get_full_mut(device) {
            known.rests_until = until;
            devices.list(slot);
        }
    }

    pub fn forget(&self, device: &str) {
        let mut devices = self.lock();
        if let Some(slot) = devices.by_id.get_index_of(device) {
            devices.remove(slot);
        }
    }

    /// Frees some of what has aged out. No answer depends on it: every look-up checks the age itself.
    pub fn sweep(&self, now: f64) {
        for _ in 0..self.len().min(DEVICES_PER_SWEEP).div_ceil(DEVICES_PER_LOCK) {
            self.lock().sweep(DEVICES_PER_LOCK, now);
        }
        self.lock().frequented.sweep(DEVICES_PER_LOCK, now);
    }

    pub fn len(&self) -> usize {
        self.lock().by_id.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn add_all<T>(&self, fixes: &[T], sent: usize, add: impl Fn(&mut Devices, &T) -> bool) -> Counts {
        let mut accepted = 0;
        for some in fixes.chunks(DEVICES_PER_LOCK) {
            let mut devices = self.lock();
            accepted += some.iter().filter(|fix| add(&mut devices, fix)).count();
        }
        Counts { accepted, dropped: sent - accepted }
    }

    fn lock(&self) -> MutexGuard<'_, Devices> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }
}

impl Sighting {
    fn new(device: &str, estimate: &Estimate, distance_m2: f64, chance: f64) -> Self {
        Self { device: device.into(), estimate: *estimate, distance_m: arc_m(distance_m2.sqrt()), chance }
    }
}

struct Device {
    track: Track,
    berth: Option<Berth>,
    rests_until: f64,
}

/// The grid has its own copy of each estimate, so that a search reads memory in order and never visits a track.
struct Listed {
    estimate: Estimate,
    /// The device's index in `by_id`.
    slot: usize,
    rests_until: f64,
}

#[derive(Default)]
struct Devices {
    by_id: IndexMap<Box<str>, Device, RandomState>,
    available: Grid<Listed>,
    frequented: Frequented,
    swept_to: usize,
}

impl Devices {
    fn add(&mut self, id: &str, fix: &Fix, now: f64) -> bool {
        let slot = if let Some((slot, _, device)) = self.by_id.get_full_mut(id) {
            device.track.add(fix, now);
            slot
        } else if self.by_id.len() < MAX_DEVICES {
            self.by_id.insert_full(id.into(), Device { track: Track::new(fix), berth: None, rests_until: 0.0 }).0
        } else {
            return false;
        };
        self.list(slot);
        if f64::from(fix.accuracy_m) <= Frequented::CELL_M {
            self.frequented.mark(fix.at, now);
        }
        true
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

    /// Walks backwards, because a removal fills its slot from the end, which has then been looked at.
    fn sweep(&mut self, steps: usize, now: f64) {
        for _ in 0..steps.min(self.by_id.len()) {
            self.swept_to = self.swept_to.wrapping_sub(1).min(self.by_id.len() - 1);
            if !self.by_id[self.swept_to].track.is_current(now) {
                self.remove(self.swept_to);
            }
        }
    }
}
