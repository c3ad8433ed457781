use closeup_geo::{Presence, Reading};
use proptest::prelude::*;

use crate::{NOW, anywhere, bearing, fix, haversine_m, reading, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn fixes_that_agree_are_averaged_by_their_accuracy(
        place in anywhere(),
        bearing in bearing(),
        fixes in prop::collection::btree_map(0..15u8, 20.0..50.0f64, 1..=8),
    ) {
        let presence = Presence::default();
        for (&way_m, &accuracy_m) in &fixes {
            presence.add("phone", &fix(place.moved(way_m.into(), bearing).unwrap(), accuracy_m, NOW), NOW);
        }
        let weights: f64 = fixes.values().map(|accuracy_m| accuracy_m.powi(-2)).sum();
        let mean_m: f64 =
            fixes.iter().map(|(&way_m, accuracy_m)| f64::from(way_m) * accuracy_m.powi(-2) / weights).sum();
        let estimate = presence.position("phone", NOW).unwrap();
        prop_assert!(haversine_m(estimate.at(), place.moved(mean_m, bearing).unwrap()) < 0.02);
    }

    #[test]
    fn the_estimate_keeps_among_its_fixes_whatever_they_say(
        place in anywhere(),
        fixes in prop::collection::vec(
            (0.0..200.0, bearing(), 0.0..400.0, -30.0..30.0f64, prop::option::of(-1.0..20.0)),
            1..40,
        ),
    ) {
        let (presence, mut now) = (Presence::default(), NOW);
        for (way_m, bearing, accuracy_m, step_s, speed_mps) in fixes {
            let said = reading(place.moved(way_m, bearing).unwrap(), accuracy_m);
            let said = Reading { time: Some(now + step_s.round()), speed_mps, ..said };
            now += step_s.round().max(0.0);
            presence.add("phone", &said.checked(now).unwrap(), now);
            let estimate = presence.position("phone", now).unwrap();
            prop_assert!(haversine_m(place, estimate.at()) < 200.1);
            prop_assert!(estimate.accuracy_m >= 3.0 && estimate.dwell_s >= 0.0 && estimate.time <= now);
        }
    }

    #[test]
    fn chance_falls_with_distance_and_with_age(
        place in anywhere(),
        (way_m, further_m) in (0.0..2000.0, 1.0..500.0),
        (age_s, later_s) in (0.0..1700.0, 1.0..1700.0),
        (accuracy_m, extent_m) in (3.0..250.0, 0.0..1000.0),
    ) {
        let presence = Presence::default();
        presence.add("phone", &fix(place, accuracy_m, NOW), NOW);
        let chance = |way_m, age_s| {
            presence.sighting("phone", place.moved(way_m, 1.0).unwrap(), extent_m, NOW + age_s).unwrap().chance
        };
        prop_assert!(chance(way_m + further_m, age_s) < chance(way_m, age_s));
        prop_assert!(chance(way_m, age_s + later_s) < chance(way_m, age_s));
    }
}
