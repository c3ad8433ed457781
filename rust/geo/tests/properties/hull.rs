use std::collections::BTreeSet;

use closeup_geo::hull;
use proptest::prelude::*;

use crate::seeded;

/// A point is a corner when it alone lies furthest in some direction. On a 7 by 7 board, these directions are enough.
fn corners_by_trial(points: &BTreeSet<[i32; 2]>) -> BTreeSet<[i32; 2]> {
    let directions = (-13..=13).flat_map(|x| (-13..=13).map(move |y| [x, y]));
    let alone_furthest = |[x, y]: [i32; 2]| {
        let reach = |point: &[i32; 2]| point[0] * x + point[1] * y;
        let furthest = points.iter().copied().max_by_key(reach)?;
        (points.iter().filter(|point| reach(point) == reach(&furthest)).count() == 1).then_some(furthest)
    };
    directions.filter_map(alone_furthest).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn hull_matches_trying_every_direction(points in prop::collection::vec([-3..=3, -3..=3], 0..12)) {
        let flat: Vec<_> = points.iter().map(|point: &[i32; 2]| point.map(f64::from)).collect();
        let mut corners: Vec<_> = hull(&flat).into_iter().map(|index| points[index]).collect();
        corners.sort_unstable();
        prop_assert_eq!(corners, Vec::from_iter(corners_by_trial(&points.into_iter().collect())));
    }
}
