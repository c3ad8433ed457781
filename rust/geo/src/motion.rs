//! Whether a person is still, on foot or riding, from what the phone says and how fast it moves.
//!
//! A ride starts at the first sign of speed and ends only on lasting evidence: asking a driver is far worse than
//! missing a walker.

use crate::earth::Spot;
use crate::fix::{Activity, Fix};

/// A still phone's speed jitters below this.
const STROLL_MPS: f32 = 0.4;
/// People break into a run at about 2.1 m/s.
const BRISK_MPS: f32 = 2.2;
/// A slow bicycle. A jogger whose phone does not say so is taken for one, and left alone too.
const RIDE_MPS: f32 = 3.0;
/// The mean speed of a bus in a town, stops included.
const TOWN_MPS: f32 = 5.0;
/// Above a runner's pace, whatever the phone says.
const SPRINT_MPS: f32 = 6.0;
/// Above the 25 km/h at which electric bicycles and scooters stop helping.
const MOTOR_MPS: f32 = 8.0;
/// Faster than any train: the position was corrected, and nobody travelled.
pub const JUMP_MPS: f32 = 100.0;
/// Longer than a red light or a stop at a station.
const STOPPED_TO_ARRIVE_S: f32 = 130.0;
/// Traffic seldom holds a walking pace for this long.
const WALKED_TO_ARRIVE_S: f32 = 20.0;
/// Trackers report every five minutes on the move. Over a longer gap, the mean speed says little about the present.
const MAX_GAP_S: f32 = 360.0;

/// The fix from which the next speed is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Mark {
    spot: Spot,
    accuracy_m: f32,
    time: f64,
}

impl From<&Fix> for Mark {
    fn from(fix: &Fix) -> Self {
        Self { spot: fix.spot, accuracy_m: fix.accuracy_m, time: fix.time }
    }
}

/// The way from the mark to a fix.
struct Leg {
    way_m: f32,
    /// By how much the two fixes' errors may have lengthened or shortened it.
    slack_m: f32,
    elapsed_s: f32,
}

impl Leg {
    fn surely_above(&self, speed_mps: f32) -> bool {
        self.way_m - self.slack_m > speed_mps * self.elapsed_s
    }

    fn surely_below(&self, speed_mps: f32) -> bool {
        self.way_m + self.slack_m < speed_mps * self.elapsed_s
    }

    /// Zero where the errors alone could explain the way.
    fn speed_mps(&self) -> f32 {
        if self.way_m > self.slack_m { self.way_m / self.elapsed_s } else { 0.0 }
    }

    /// The share of an arrival that this leg shows, when it ends at `speed_mps`.
    fn arrival(&self, speed_mps: f32) -> f32 {
        let stopped = (self.elapsed_s - self.way_m / TOWN_MPS).max(0.0) / STOPPED_TO_ARRIVE_S;
        // A car that pulls away after a wait has a walker's speed, but has not come a walker's way.
        let on_foot = STROLL_MPS..=BRISK_MPS;
        let walked = on_foot.contains(&(self.way_m / self.elapsed_s)) && self.speed_mps().max(speed_mps) >= STROLL_MPS;
        // One that brakes and then waits has come a walker's way, so one leg is never enough.
        if walked { stopped.max((self.elapsed_s / WALKED_TO_ARRIVE_S).min(0.5)) } else { stopped }
    }
}

#[derive(Clone, Debug)]
pub struct Motion {
    pub activity: Activity,
    pub speed_mps: f32,
    mark: Mark,
    /// During a ride, the evidence that it is over; 1 is enough.
    arrival: f32,
}

impl Motion {
    pub fn new(first: &Fix) -> Self {
        let mut motion = Self { activity: Activity::Still, speed_mps: 0.0, mark: first.into(), arrival: 0.0 };
        motion.update(first);
        motion
    }

    /// Whether the fix only repeats the last one. A repeat that brings news of a ride does not.
    pub fn has_seen(&self, fix: &Fix) -> bool {
        let news = !self.activity.is_riding() && fix.activity.is_some_and(Activity::is_riding);
        Mark::from(fix) == self.mark && !news
    }

    pub fn update(&mut self, fix: &Fix) {
        let mut leg = Leg {
            way_m: fix.spot.chord_m(self.mark.spot) as f32,
            slack_m: fix.accuracy_m.hypot(self.mark.accuracy_m),
            elapsed_s: (fix.time - self.mark.time) as f32,
        };
        let jumped = leg.surely_above(JUMP_MPS);
        if jumped {
            leg.way_m = 0.0;
        }
        let (long, fast) = (leg.elapsed_s > MAX_GAP_S, leg.surely_above(RIDE_MPS));
        // A fast leg outweighs the phone's own speed, which is 0 at a red light, and on Android whenever unknown.
        let measured_mps = match fix.speed_mps {
            reported if fast && !long => Some(leg.speed_mps().max(reported.unwrap_or(0.0))),
            None if long => Some(0.0),
            None if leg.surely_below(BRISK_MPS) || leg.surely_above(BRISK_MPS) => Some(leg.speed_mps()),
            reported => reported,
        };
        if let Some(speed_mps) = measured_mps {
            let kept = if fast { 0.0 } else { self.arrival };
            self.arrival = if speed_mps > BRISK_MPS { 0.0 } else { kept + leg.arrival(speed_mps) };
            self.speed_mps = speed_mps;
        }
        // Otherwise the mark stays, until the leg is long enough to tell riding from walking despite the errors.
        if measured_mps.is_some() || jumped || 2.0 * fix.accuracy_m < self.mark.accuracy_m {
            self.mark = fix.into();
        }
        if fix.activity.is_some_and(Activity::is_riding) {
            self.arrival = 0.0;
        }
        self.activity = self.judge(fix.activity, measured_mps);
    }

    fn judge(&self, said: Option<Activity>, measured_mps: Option<f32>) -> Activity {
        let above = |limit_mps| measured_mps.is_some_and(|speed_mps| speed_mps > limit_mps);
        match said {
            Some(ride) if ride.is_riding() => ride,
            _ if above(MOTOR_MPS) => Activity::Vehicle,
            Some(on_foot @ (Activity::Walking | Activity::Running)) if !above(SPRINT_MPS) => on_foot,
            // A phone at a red light says "still", so that word does not end a ride.
            _ if self.activity.is_riding() && self.arrival < 1.0 => self.activity,
            _ if above(RIDE_MPS) => Activity::Cycling,
            Some(said) => said,
            None if self.speed_mps > BRISK_MPS => Activity::Running,
            None if self.speed_mps >= STROLL_MPS => Activity::Walking,
            None => Activity::Still,
        }
    }
}
