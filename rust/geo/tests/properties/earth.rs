use closeup_geo::{LatLon, Points, snap};
use proptest::prelude::*;

use crate::{anywhere, bearing, haversine_m, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn distance_matches_the_haversine_formula(a in anywhere(), b in anywhere()) {
        prop_assert!((a.distance_m(b) - haversine_m(a, b)).abs() <= 1e-6 + 1e-7 * haversine_m(a, b));
    }

    #[test]
    fn the_nearest_points_are_those_that_the_haversine_formula_puts_first(
        here in anywhere(),
        all in prop::collection::vec(anywhere(), 20),
        rows in prop::collection::vec(0..20usize, 0..40),
        limit in 0..25usize,
    ) {
        let points: Points = all.iter().copied().collect();
        let mut scan = rows.clone();
        scan.sort_unstable();
        scan.dedup();
        scan.sort_by(|&a, &b| haversine_m(here, all[a]).total_cmp(&haversine_m(here, all[b])));
        let found = points.nearest(&rows, here, limit).unwrap();
        prop_assert_eq!(found.len(), scan.len().min(limit));
        for (row, expected) in found.into_iter().zip(scan) {
            let expected_m = haversine_m(here, all[expected]);
            // Near the far side of the globe, a millimetre of the straight line is many metres along the ground.
            let slack_m = if expected_m < 1.9e7 { 0.1 } else { 1000.0 };
            prop_assert!((points.distance_m(row, here).unwrap() - expected_m).abs() < slack_m);
        }
        prop_assert_eq!(points.nearest(&[20], here, limit), None);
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
