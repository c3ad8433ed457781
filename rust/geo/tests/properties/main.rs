//! Each fast structure beside its brute-force twin. How real journeys are judged is tested from Python.

mod earth;
mod estimator;
mod hull;
mod journal;
mod json;
mod near;

use closeup_geo::{Fix, LatLon, Reading};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NOW: f64 = 1_800_000_000.0;

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Anywhere, but mostly on or beside a pole, the equator or the 180th meridian.
fn anywhere() -> impl Strategy<Value = LatLon> {
    let lat = prop_oneof![-90.0..90.0, 89.99..90.0, -90.0..-89.99, Just(90.0), Just(-90.0), Just(0.0)];
    let lon = prop_oneof![-180.0..180.0, 179.999..180.0, -180.0..-179.999, Just(180.0), Just(-180.0)];
    (lat, lon)
        .prop_filter("0,0 is no fix", |&at| at != (0.0, 0.0))
        .prop_map(|(lat, lon)| LatLon::new(lat, lon).unwrap())
}

fn bearing() -> impl Strategy<Value = f64> {
    0.0..std::f64::consts::TAU
}

fn reading(at: LatLon, accuracy_m: f64) -> Reading {
    Reading { lat: Some(at.lat()), lon: Some(at.lon()), accuracy_m: Some(accuracy_m), ..Reading::default() }
}

fn fix(at: LatLon, accuracy_m: f64, now: f64) -> Fix {
    reading(at, accuracy_m).checked(now).unwrap()
}

fn haversine_m(a: LatLon, b: LatLon) -> f64 {
    let half_sine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let cosines = a.lat().to_radians().cos() * b.lat().to_radians().cos();
    2.0 * 6_371_008.8 * (half_sine(b.lat() - a.lat()) + cosines * half_sine(b.lon() - a.lon())).sqrt().min(1.0).asin()
}
