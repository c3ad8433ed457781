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
/// Above a runner's pace, whatever the phone says.
const SPRINT_MPS: f32 = 6.0;
/// Above the 25 km/h at which electric bicycles and scooters stop helping.
const MOTOR_MPS: f32 = 8.0;
/// Faster than any train: the position was corrected, and nobody travelled.
const JUMP_MPS: f32 = 100.0;
/// Longer than a red light or a stop at a station.
const STOPPED_TO_ARRIVE_S: f32 = 180.0;
/// Traffic seldom holds a walking pace for this long.
const WALKED_TO_ARRIVE_S: f32 = 30.0;
/// Trackers report every five minutes on the move. Over a longer gap, the mean speed says little about the present.
const MAX_GAP_S: f32 = 360.0;
/// The share of two fixes' accuracies by which the way between them may be wrong. Much of their error is common.
const SLACK: f32 = 0.7;

/// The fix from which the next speed is measured.
#[derive(Clone, Copy, Debug)]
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

    pub fn update(&mut self, fix: &Fix) {
        let elapsed_s = (fix.time - self.mark.time) as f32;
        let way_m = fix.spot.chord_m(self.mark.spot) as f32;
        let measured = fix.speed_mps.or_else(|| self.implied_speed(fix, way_m, elapsed_s));
        if let Some(speed_mps) = measured {
            self.speed_mps = speed_mps;
            self.mark = fix.into();
            // A car that pulls away after a wait has a walker's speed, but has not come a walker's way.
            let walked = speed_mps >= STROLL_MPS && way_m >= STROLL_MPS * elapsed_s;
            self.arrival += elapsed_s / if walked { WALKED_TO_ARRIVE_S } else { STOPPED_TO_ARRIVE_S };
        } else if elapsed_s > MAX_GAP_S {
            (self.speed_mps, self.mark, self.arrival) = (0.0, fix.into(), 1.0);
        }
        if measured.is_some_and(|speed_mps| speed_mps > BRISK_MPS) || fix.activity.is_some_and(Activity::is_riding) {
            self.arrival = 0.0;
        }
        self.activity = self.judge(fix.activity, measured);
    }

    /// The speed since the mark, once the way is long or slow enough to tell riding from walking despite the errors.
    fn implied_speed(&mut self, fix: &Fix, way_m: f32, elapsed_s: f32) -> Option<f32> {
        let slack_m = SLACK * (fix.accuracy_m + self.mark.accuracy_m);
        let least_m = way_m - slack_m;
        let jumped = least_m > JUMP_MPS * elapsed_s;
        let fast = least_m > RIDE_MPS * elapsed_s;
        let slow = way_m + slack_m < RIDE_MPS * elapsed_s;
        if elapsed_s > MAX_GAP_S {
            None
        } else if !jumped && (fast || slow) {
            Some(if least_m > 0.0 { way_m / elapsed_s } else { 0.0 })
        } else {
            if jumped || 2.0 * fix.accuracy_m < self.mark.accuracy_m {
                self.mark = fix.into();
            }
            None
        }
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
