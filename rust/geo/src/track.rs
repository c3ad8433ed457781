//! All that is known of one device.

use std::num::NonZeroU32;

use crate::earth::Spot;
use crate::estimate::Estimate;
use crate::fix::{Fix, MAX_AGE_S, MAX_CLOCK_LEAD_S};
use crate::motion::{JUMP_MPS, Motion};
use crate::window::{Window, contradicts};

/// Someone who keeps within this distance is still at the same place: a hall, a platform, a small park.
const STAY_M: f32 = 60.0;
/// A fix this many times vaguer than the estimate comes from a worse source, such as Wi-Fi in place of satellites.
const VAGUER: f32 = 3.0;
/// For how long such fixes are disbelieved when they say that the person is somewhere else.
const DOUBT_S: f64 = 60.0;
/// An honest phone corrects its position by up to 900 m beyond the accuracy that it claimed.
const CORRECTION_M: f64 = 1000.0;

#[derive(Clone, Debug)]
pub struct Track {
    pub estimate: Estimate,
    newest: f64,
    window: Window,
    motion: Motion,
    stay_at: Spot,
    stay_since: f64,
}

impl Track {
    pub fn new(first: &Fix) -> Self {
        let Fix { spot, accuracy_m, time, .. } = *first;
        let motion = Motion::new(first);
        let estimate = Estimate { spot, accuracy_m, time, dwell_s: 0.0, activity: motion.activity, jumped_at: None };
        Self { estimate, newest: time, window: Window::new(first), motion, stay_at: spot, stay_since: time }
    }

    /// A track from the future is left over from before the server's clock was set back.
    pub fn is_current(&self, now: f64) -> bool {
        (-MAX_CLOCK_LEAD_S..MAX_AGE_S).contains(&(now - self.newest))
    }

    pub fn add(&mut self, fix: &Fix, now: f64) {
        if !self.is_current(now) {
            *self = Self::new(fix);
            return;
        }
        let elapsed_s = fix.time - self.newest;
        let elsewhere = contradicts(fix, self.estimate.spot, self.estimate.accuracy_m);
        if elapsed_s < 0.0 {
            // A late fix may sharpen a position that is of no use, but never moves one that is.
            if !(elsewhere || self.estimate.is_sure()) {
                self.window.admit(fix, -elapsed_s as f32, self.motion.speed_mps);
            }
        } else if !(self.motion.has_seen(fix) || elsewhere && elapsed_s < DOUBT_S && self.doubts(fix)) {
            self.motion.update(fix);
            self.window.advance(fix, elapsed_s as f32, self.motion.speed_mps);
            self.newest = fix.time;
        }
        self.settle(now);
    }

    fn doubts(&self, fix: &Fix) -> bool {
        let tells_of_motion =
            fix.speed_mps.is_some_and(|speed| speed > 0.0) || fix.activity.is_some_and(|said| said.is_riding());
        fix.accuracy_m > VAGUER * self.estimate.accuracy_m && !tells_of_motion && !self.motion.activity.is_riding()
    }

    fn settle(&mut self, now: f64) {
        let average = self.window.average();
        let (time, activity) = (self.newest - f64::from(average.age_s), self.motion.activity);
        let (before, spot, accuracy_m) = (self.estimate, average.spot, average.accuracy_m);
        let reach_m =
            CORRECTION_M + f64::from(before.accuracy_m + accuracy_m) + f64::from(JUMP_MPS) * (time - before.time).abs();
        let jumped_at =
            if spot.chord_m(before.spot) > reach_m { NonZeroU32::new(now as u32) } else { before.jumped_at };
        self.estimate = Estimate { spot, accuracy_m, time, dwell_s: 0.0, activity, jumped_at };
        if self.estimate.is_available() && average.spot.chord_m(self.stay_at) as f32 <= STAY_M.max(average.accuracy_m) {
            self.estimate.dwell_s = (time - self.stay_since).max(0.0) as f32;
        } else {
            (self.stay_at, self.stay_since) = (average.spot, self.newest);
        }
    }
}
