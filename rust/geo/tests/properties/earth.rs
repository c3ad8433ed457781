use closeup_geo::{LatLon, snap};
use proptest::prelude::*;

use crate::{anywhere, bearing, haversine_m, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn distance_matches_the_haversine_formula(a in anywhere(), b in anywhere()) {
        prop_assert!((a.distance_m(b) - haversine_m(a, b)).abs() <= 1e-6 + 1e-7 * haversine_m(a, b));
    }

    #[test]
    fn a_journey_ends_as_far_away_as_it_is_long(start in anywhere(), way_m in 0.0..1e7, bearing in bearing()) {
        prop_assert!((haversine_m(start, start.moved(way_m, bearing).unwrap()) - way_m).abs() < 1e-3);
    }

    #[test]
    fn snapping_stays_close_and_settles_at_once(at in anywhere(), cell_m in 1.0..5000.0) {
        let centre = snap(at, cell_m).unwrap();
        prop_assert!(haversine_m(at, centre) <= cell_m);
        prop_assert_eq!(snap(centre, cell_m), Ok(centre));
    }

    #[test]
    fn a_cell_hides_a_point_among_its_neighbours(at in anywhere(), bearing in bearing()) {
        let centre = snap(at, 150.0).unwrap();
        prop_assert_eq!(snap(centre.moved(40.0, bearing).unwrap(), 150.0), Ok(centre));
    }
}

#[test]
fn two_names_for_one_point_snap_alike() {
    let snapped = |lat, lon| snap(LatLon::new(lat, lon).unwrap(), 150.0);
    assert_eq!(snapped(10.0, 180.0), snapped(10.0, -180.0));
    assert_eq!(snapped(90.0, 20.0), snapped(90.0, -130.0));
}

#[test]
fn a_point_off_the_globe_is_refused() {
    for (lat, lon) in [(90.1, 0.0), (0.0, -180.1), (f64::NAN, 0.0), (0.0, f64::INFINITY)] {
        assert!(LatLon::new(lat, lon).is_err());
    }
}
