//! Where a person was last judged to be, and the chance that they are at a place now.

use std::num::NonZeroU32;

use crate::earth::{LatLon, Spot};
use crate::fix::{Activity, MAX_AGE_S};

/// Wi-Fi places a phone to within 65 to 200 m, which tells a large building; a cell tower's 500 m and more does not.
const MAX_ACCURACY_M: f32 = 250.0;
/// From across a street or a square, one can still see a queue or a shutter.
const SIGHT_M: f64 = 60.0;
/// Sight fades with distance, and does not end at a line.
const SIGHT_BLUR_M: f64 = 15.0;
/// The squared scale at which 68% of the error lies within the stated accuracy, as Android defines it: 0.32 / 0.68.
const SCALE_PER_ACCURACY2: f64 = 0.47;
/// Half of those who have just stopped somewhere are taken to be gone after this long; time spent there adds to it.
const USUAL_STAY_S: f64 = 900.0;
/// The credit that someone gets who has only just been seen there, against 1 for someone who has long lingered.
const PASSING_CREDIT: f64 = 0.8;
/// The stay that earns half of the remaining credit: about the time to look round.
const LINGER_S: f64 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub(crate) spot: Spot,
    pub accuracy_m: f32,
    /// The time of the newest fix that went into it.
    pub time: f64,
    /// For how long the person had been there by then.
    pub dwell_s: f32,
    pub activity: Activity,
    /// When the position last moved further and faster than anyone can, in whole seconds of the server's clock.
    pub jumped_at: Option<NonZeroU32>,
}

impl Estimate {
    pub fn at(&self) -> LatLon {
        self.spot.into()
    }

    /// Whether the position is good enough to ask anyone by.
    pub fn is_sure(&self) -> bool {
        self.accuracy_m <= MAX_ACCURACY_M
    }

    pub fn is_available(&self) -> bool {
        self.is_sure() && !self.activity.is_riding()
    }

    pub(crate) fn is_current(&self, now: f64) -> bool {
        (now - self.time).abs() < MAX_AGE_S
    }

    /// The chance that the person is now in or in sight of a place `extent_m` in radius and `√distance_m2` away.
    pub(crate) fn chance(&self, distance_m2: f64, extent_m: f64, now: f64) -> f64 {
        let (age_s, dwell_s) = ((now - self.time).max(0.0), f64::from(self.dwell_s));
        // Someone who has been walking about in one place is not on their way out of it.
        let passing = LINGER_S / (LINGER_S + dwell_s);
        let scale_m2 = SCALE_PER_ACCURACY2 * f64::from(self.accuracy_m).powi(2)
            + (self.pace_mps() * passing * age_s).powi(2)
            + SIGHT_BLUR_M.powi(2);
        let inside = share_in_disc(distance_m2, (extent_m + SIGHT_M).powi(2), scale_m2);
        let stay_s = USUAL_STAY_S + dwell_s;
        let stayed = stay_s / (stay_s + age_s) * (1.0 - (age_s * MAX_AGE_S.recip()).powi(2));
        inside * stayed * (1.0 - (1.0 - PASSING_CREDIT) * passing)
    }

    /// How fast someone gets away from where they were seen, allowing for turns and stops.
    fn pace_mps(&self) -> f64 {
        match self.activity {
            Activity::Still => 0.0,
            Activity::Walking => 0.7,
            Activity::Running | Activity::Cycling | Activity::Vehicle => 2.0,
        }
    }
}

/// The share of a bivariate t distribution with two degrees of freedom that lies in a disc; all lengths squared.
///
/// It has the heavy tails of real position errors and, unlike the normal distribution, a closed form.
fn share_in_disc(distance2: f64, radius2: f64, scale2: f64) -> f64 {
    let excess = scale2 + distance2 - radius2;
    (0.5 - 0.5 * excess / (excess.powi(2) + 4.0 * scale2 * radius2).sqrt()).clamp(0.0, 1.0)
}
