//! A device's few most telling fixes, and the position that they add up to.

use arrayvec::ArrayVec;

use crate::earth::{LatLon, Spot, dot};
use crate::fix::{Fix, MAX_AGE_S};
use crate::hull::hull;

/// A phone's errors are so alike from fix to fix that averaging more gains nothing.
const CAPACITY: usize = 8;
/// How fast someone who seems still may wander unseen: about 80 m in ten minutes, 190 m in an hour.
const WANDER_M2_PER_S: f32 = 10.0;
/// Two fixes further apart than this many times their joint accuracy are not of the same place.
const CONTRADICTION: f32 = 2.0;
/// A fix with this many times the variance of the best one is left out: vague fixes are biased, not just noisy.
const MAX_VARIANCE_RATIO: f32 = 9.0;
/// Fewer points than this have next to nothing inside their hull.
const MIN_TO_PEEL: usize = 5;

#[derive(Clone, Copy, Debug)]
struct Sample {
    spot: Spot,
    accuracy_m: f32,
    /// How long before the device's newest fix this one was taken.
    age_s: f32,
    /// How far the person has gone since.
    travelled_m: f32,
}

impl Sample {
    /// The square of how far the person may be from this sample by now.
    fn variance_m2(&self) -> f32 {
        self.accuracy_m.powi(2) + self.travelled_m.powi(2) + WANDER_M2_PER_S * self.age_s
    }
}

/// What the window comes to.
#[derive(Clone, Copy, Debug)]
pub struct Average {
    pub spot: Spot,
    pub accuracy_m: f32,
    /// The age of the newest fix that went into it.
    pub age_s: f32,
}

#[derive(Clone, Debug)]
pub struct Window(ArrayVec<Sample, CAPACITY>);

pub fn contradicts(fix: &Fix, spot: Spot, accuracy_m: f32) -> bool {
    fix.spot.chord_m2(spot) as f32 > CONTRADICTION.powi(2) * (fix.accuracy_m.powi(2) + accuracy_m.powi(2))
}

impl Window {
    pub fn new(first: &Fix) -> Self {
        let mut window = Self(ArrayVec::new());
        window.admit(first, 0.0, 0.0);
        window
    }

    /// Moves on by `elapsed_s` to a new fix, and drops the fixes from places that the person has left.
    pub fn advance(&mut self, fix: &Fix, elapsed_s: f32, speed_mps: f32) {
        self.0.retain(|sample| {
            sample.age_s += elapsed_s;
            sample.travelled_m += elapsed_s * speed_mps;
            f64::from(sample.age_s) < MAX_AGE_S && !contradicts(fix, sample.spot, sample.accuracy_m)
        });
        self.admit(fix, 0.0, speed_mps);
    }

    /// Makes room by dropping the least telling fix, not the oldest, so a run of bad ones cannot flush out the good.
    pub fn admit(&mut self, fix: &Fix, age_s: f32, speed_mps: f32) {
        let new = Sample { spot: fix.spot, accuracy_m: fix.accuracy_m, age_s, travelled_m: age_s * speed_mps };
        if let Some(same) = self.0.iter_mut().find(|sample| sample.spot == fix.spot) {
            // Phones resend a cached position under new times; it is still only one measurement.
            if new.variance_m2() <= same.variance_m2() {
                *same = new;
            }
        } else if self.0.try_push(new).is_err()
            && let Some(worst) = self.0.iter_mut().max_by(|a, b| a.variance_m2().total_cmp(&b.variance_m2()))
            && new.variance_m2() <= worst.variance_m2()
        {
            *worst = new;
        }
    }

    pub fn average(&self) -> Average {
        let least_m2 = self.0.iter().map(Sample::variance_m2).fold(f32::INFINITY, f32::min);
        let mut telling = self.clone();
        telling.0.retain(|sample| sample.variance_m2() <= MAX_VARIANCE_RATIO * least_m2);
        let mut spot = telling.mean();
        while telling.peel(spot) {
            spot = telling.mean();
        }
        let scatter_m2 = telling.weighted(|sample| [sample.spot.chord_m2(spot)])[0] as f32;
        Average {
            spot,
            // Errors that are alike do not cancel, so the average claims no more than its best fix does.
            accuracy_m: least_m2.max(scatter_m2).sqrt(),
            age_s: telling.0.iter().map(|sample| sample.age_s).fold(f32::INFINITY, f32::min),
        }
    }

    /// Peels off those corners of the convex hull that lie further from `centre` than their accuracy allows.
    fn peel(&mut self, centre: Spot) -> bool {
        let strays = |sample: &Sample| sample.spot.chord_m2(centre) as f32 > sample.variance_m2();
        if self.0.len() < MIN_TO_PEEL || !self.0.iter().any(strays) {
            return false;
        }
        let compass = LatLon::from(centre).compass();
        let flat: ArrayVec<_, CAPACITY> =
            self.0.iter().map(|sample| compass.map(|axis| dot(axis, sample.spot.metres()))).collect();
        let mut peeled = hull(&flat);
        peeled.retain(|&index| strays(&self.0[index]));
        // When half the fixes stray, it is their accuracy that is wrong, and the scatter will say so.
        if 2 * peeled.len() >= self.0.len() {
            return false;
        }
        peeled.sort_unstable();
        for &index in peeled.iter().rev() {
            self.0.swap_remove(index);
        }
        !peeled.is_empty()
    }

    fn mean(&self) -> Spot {
        Spot::from_metres(self.weighted(|sample| sample.spot.metres()))
    }

    /// The mean of `measure`, with each fix weighted by the inverse of its variance.
    fn weighted<const N: usize>(&self, measure: impl Fn(&Sample) -> [f64; N]) -> [f64; N] {
        let (mut sums, mut total) = ([0.0; N], 0.0);
        for sample in &self.0 {
            let weight = f64::from(sample.variance_m2().recip());
            total += weight;
            for (sum, value) in sums.iter_mut().zip(measure(sample)) {
                *sum += weight * value;
            }
        }
        sums.map(|sum| sum / total)
    }
}
