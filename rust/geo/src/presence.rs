//! The core's front: fixes in, sightings out.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use crate::cache::prefetch;
use crate::cells::Frequented;
use crate::devices::{Devices, Listed};
use crate::earth::{LatLon, Spot, arc_m, chord_m};
use crate::estimate::Estimate;
use crate::fix::{Fix, MAX_AGE_S};
use crate::id::DeviceId;
use crate::journal::{self, Journal, Record};
use crate::json::{self, BadBatch};
use crate::lately::Lately;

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
    pub device: DeviceId,
    pub estimate: Estimate,
    pub distance_m: f64,
    /// From 0 to 1: that the person is now at the place or in sight of it.
    pub chance: f64,
}

/// Safe to share between threads.
#[derive(Default)]
pub struct Presence(Mutex<State>);

#[derive(Default)]
struct State {
    devices: Devices,
    frequented: Frequented,
    forgotten: Lately<DeviceId>,
    journal: Option<Journal>,
}

impl State {
    fn add_own(&mut self, device: &str, fix: &Fix, now: f64) -> bool {
        let accepted = self.add(device, fix, now);
        if accepted && let Some(journal) = &mut self.journal {
            journal.write(device, fix, now);
        }
        accepted
    }

    fn add(&mut self, device: &str, fix: &Fix, now: f64) -> bool {
        if f64::from(fix.accuracy_m) <= Frequented::CELL_M {
            self.frequented.mark(fix.at, now);
        }
        self.devices.add(device, fix, now)
    }
}

impl Presence {
    pub fn add(&self, device: &str, fix: &Fix, now: f64) -> bool {
        self.lock().add_own(device, fix, now)
    }

    /// Takes one device's fixes from JSON. A batch that is refused changes nothing.
    pub fn report(&self, device: &str, body: &[u8], now: f64) -> Result<Counts, BadBatch> {
        let mut fixes = Vec::new();
        let sent = json::read(body, now, |fix, _| fixes.push(fix))?;
        fixes.sort_by(|a, b| a.time.total_cmp(&b.time));
        let accepted = self.add_all(&fixes, |_| device, |state, id, fix| state.add_own(id, fix, now));
        Ok(Counts { accepted, dropped: sent - accepted })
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
        let accepted =
            self.add_all(&fixes, |(id, _)| &ids[id.clone()], |state, id, (_, fix)| state.add_own(id, fix, now));
        Ok(Counts { accepted, dropped: sent - accepted })
    }

    /// From now on, keeps the fixes that are accepted here for [`Self::drain`].
    pub fn journal(&self) {
        self.lock().journal.get_or_insert_default();
    }

    /// The fixes accepted since the last call, in batches for other nodes to [`Self::absorb`].
    pub fn drain(&self) -> Vec<Vec<u8>> {
        self.lock().journal.as_mut().map(Journal::drain).unwrap_or_default()
    }

    /// Takes another node's batch, and does not pass it on. It may come late, or twice.
    pub fn absorb(&self, batch: &[u8], now: f64) -> Result<Counts, BadBatch> {
        let records = journal::read(batch).ok_or(BadBatch::NotJournal)?;
        let add = |state: &mut State, id: &str, record: &Record| {
            !state.forgotten.since(id.as_bytes(), record.received)
                && record.reading.checked(now).is_some_and(|fix| state.add(id, &fix, now))
        };
        let accepted = self.add_all(&records, |record| record.device, add);
        Ok(Counts { accepted, dropped: records.len() - accepted })
    }

    pub fn position(&self, device: &str, now: f64) -> Option<Estimate> {
        self.lock().devices.estimate(device).filter(|estimate| estimate.is_current(now))
    }

    pub fn sighting(&self, device: &str, place: LatLon, extent_m: f64, now: f64) -> Option<Sighting> {
        let estimate = self.position(device, now).filter(Estimate::is_available)?;
        let distance_m2 = estimate.spot.chord_m2(place.into());
        Some(Sighting::new(device.into(), &estimate, distance_m2, estimate.chance(distance_m2, extent_m, now)))
    }

    /// Up to `limit` available devices within `radius_m` of a place, the likeliest to be there first.
    pub fn near(&self, place: LatLon, extent_m: f64, radius_m: f64, now: f64, limit: usize) -> Vec<Sighting> {
        let (centre, reach_m) = (Spot::from(place), chord_m(radius_m));
        let devices = &self.lock().devices;
        let mut found = devices.available_within(centre, reach_m);
        found.retain(|listed| listed.estimate.is_current(now) && listed.rests_until <= now);
        let rank = |(index, listed): (usize, &&Listed)| {
            Rank::new(listed.estimate.chance(listed.estimate.spot.chord_m2(centre), extent_m, now), listed.slot, index)
        };
        let mut ranks: Vec<Rank> = found.iter().enumerate().map(rank).collect();
        if ranks.len() > limit {
            ranks.select_nth_unstable(limit);
            ranks.truncate(limit);
        }
        for rank in &ranks {
            prefetch(&found[rank.index()].id);
        }
        ranks.sort_unstable();
        let sight = |rank: Rank| {
            let Listed { id, estimate, .. } = found[rank.index()];
            Sighting::new(id.clone(), estimate, estimate.spot.chord_m2(centre), rank.chance())
        };
        ranks.into_iter().map(sight).collect()
    }

    /// Whether anyone has reported from the 500 m cell of `at` in the past week. Forgetting a device leaves this be.
    pub fn frequented(&self, at: LatLon, now: f64) -> bool {
        self.lock().frequented.holds(at, now)
    }

    /// Leaves a device out of [`Self::near`] before the time `until`.
    pub fn rest(&self, device: &str, until: f64) {
        self.lock().devices.rest(device, until);
    }

    /// Drops a device's position. Fixes that other nodes received up to the time `at` cannot bring it back.
    pub fn forget(&self, device: &str, at: f64) {
        let mut state = self.lock();
        state.devices.forget(device);
        state.forgotten.note(device.into(), at);
    }

    /// Frees some of what has aged out. No answer depends on it: every look-up checks the age itself.
    pub fn sweep(&self, now: f64) {
        for _ in 0..self.len().min(DEVICES_PER_SWEEP).div_ceil(DEVICES_PER_LOCK) {
            self.lock().devices.sweep(DEVICES_PER_LOCK, now);
        }
        let mut state = self.lock();
        state.frequented.sweep(DEVICES_PER_LOCK, now);
        state.forgotten.sweep(DEVICES_PER_LOCK, now - MAX_AGE_S);
    }

    pub fn len(&self) -> usize {
        self.lock().devices.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Counts the items that `add` accepts.
    fn add_all<'a, T>(
        &self,
        items: &'a [T],
        id: impl Fn(&'a T) -> &'a str,
        add: impl Fn(&mut State, &str, &T) -> bool,
    ) -> usize {
        let mut accepted = 0;
        for some in items.chunks(DEVICES_PER_LOCK) {
            let mut state = self.lock();
            if some.len() > 1 {
                state.devices.warm(some.iter().map(&id));
            }
            accepted += some.iter().filter(|&item| add(&mut state, id(item), item)).count();
        }
        accepted
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }
}

/// A device's turn in a search, as one number, which sorts without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u128);

impl Rank {
    /// Positive floats are ordered as their bits are. Ties go by slot, so that a simulation repeats itself.
    fn new(chance: f64, slot: usize, index: usize) -> Self {
        Self(u128::from(!chance.to_bits()) << 64 | (slot as u128) << 32 | index as u128)
    }

    fn chance(self) -> f64 {
        f64::from_bits(!(self.0 >> 64) as u64)
    }

    /// Where the device stands among those found.
    fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Sighting {
    fn new(device: DeviceId, estimate: &Estimate, distance_m2: f64, chance: f64) -> Self {
        Self { device, estimate: *estimate, distance_m: arc_m(distance_m2.sqrt()), chance }
    }
}
