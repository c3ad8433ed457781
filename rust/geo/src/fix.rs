//! One report of a position, and what makes it fit to use.

use crate::earth::{LatLon, Spot};

/// After an hour, most people are somewhere else: older fixes are refused, and older tracks forgotten.
pub const MAX_AGE_S: f64 = 3600.0;
/// A phone's clock that is set by hand can be a few minutes fast.
pub const MAX_CLOCK_LEAD_S: f64 = 300.0;
/// For a fix that states no accuracy: what a phone typically achieves in a town.
const USUAL_ACCURACY_M: f64 = 25.0;
/// No phone does better, whatever it claims.
const BEST_ACCURACY_M: f64 = 3.0;
/// Beyond the range of any cell tower, so such a fix says nothing.
const WORST_ACCURACY_M: f64 = 100_000.0;
/// Faster than any airliner.
const MAX_SPEED_MPS: f64 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Still,
    Walking,
    Running,
    Cycling,
    Vehicle,
}

impl Activity {
    /// In the order of their declaration.
    pub(crate) const ALL: [Self; 5] = [Self::Still, Self::Walking, Self::Running, Self::Cycling, Self::Vehicle];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|activity| activity.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Still => "still",
            Self::Walking => "walking",
            Self::Running => "running",
            Self::Cycling => "cycling",
            Self::Vehicle => "vehicle",
        }
    }

    pub fn is_riding(self) -> bool {
        matches!(self, Self::Cycling | Self::Vehicle)
    }
}

/// What a phone said, unchecked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub lat: Option<f64>,
    pub lon: Option<f64>,
    pub time: Option<f64>,
    pub accuracy_m: Option<f64>,
    pub speed_mps: Option<f64>,
    pub activity: Option<Activity>,
}

/// A reading that makes sense.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    pub(crate) at: LatLon,
    pub(crate) spot: Spot,
    pub(crate) time: f64,
    pub(crate) accuracy_m: f32,
    pub(crate) speed_mps: Option<f32>,
    pub(crate) activity: Option<Activity>,
}

impl Reading {
    pub fn checked(self, now: f64) -> Option<Fix> {
        let at = LatLon::new(self.lat?, self.lon?).ok()?;
        let time = self.time.unwrap_or(now);
        // Android says 0 for an accuracy that it does not know.
        let accuracy_m = self.accuracy_m.filter(|&metres| metres != 0.0).unwrap_or(USUAL_ACCURACY_M);
        // A receiver that has no position yet says 0,0.
        let sensible = (at.lat(), at.lon()) != (0.0, 0.0)
            && (-MAX_CLOCK_LEAD_S..MAX_AGE_S).contains(&(now - time))
            && (0.0..=WORST_ACCURACY_M).contains(&accuracy_m);
        sensible.then(|| Fix {
            at,
            spot: at.into(),
            // A fix from the future would outrank every true one until its time came.
            time: time.min(now),
            accuracy_m: accuracy_m.max(BEST_ACCURACY_M) as f32,
            // Phones say -1 for a speed that they do not know; the position is good all the same.
            speed_mps: self.speed_mps.filter(|speed| (0.0..=MAX_SPEED_MPS).contains(speed)).map(|speed| speed as f32),
            activity: self.activity,
        })
    }
}
