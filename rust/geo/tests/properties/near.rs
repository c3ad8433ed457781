use closeup_geo::{Activity, Presence, Reading, Sighting};
use proptest::prelude::*;

use crate::{NOW, anywhere, bearing, fix, haversine_m, reading, seeded};

const DEVICES: usize = 30;

#[derive(Clone, Debug)]
enum Step {
    Report { way_m: f64, bearing: f64, accuracy_m: f64, riding: bool },
    Rest,
    Forget,
    Sweep,
}

fn step() -> impl Strategy<Value = Step> {
    let report = (0.0..600.0, bearing(), 3.0..300.0, prop::bool::weighted(0.1))
        .prop_map(|(way_m, bearing, accuracy_m, riding)| Step::Report { way_m, bearing, accuracy_m, riding });
    prop_oneof![8 => report, 1 => Just(Step::Rest), 1 => Just(Step::Forget), 1 => Just(Step::Sweep)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn near_matches_asking_about_every_device(
        place in anywhere(),
        steps in prop::collection::vec((0..DEVICES, step(), 0.0..120.0), 0..200),
        radius_m in prop_oneof![0.0..150.0, 0.0..700.0, Just(3e7)],
        limit in 0..DEVICES + 5,
    ) {
        let (presence, mut now, mut rests_until) = (Presence::default(), NOW, [0.0; DEVICES]);
        for (number, step, pause_s) in steps {
            let device = number.to_string();
            now += pause_s;
            match step {
                Step::Report { way_m, bearing, accuracy_m, riding } => {
                    let activity = riding.then_some(Activity::Vehicle);
                    let said = Reading { activity, ..reading(place.moved(way_m, bearing).unwrap(), accuracy_m) };
                    presence.add(&device, &said.checked(now).unwrap(), now);
                }
                // A rest is lost with its device, so only one that will outlast the rest is given one.
                Step::Rest if presence.position(&device, now + 1800.0).is_some() => {
                    rests_until[number] = now + 1800.0;
                    presence.rest(&device, rests_until[number]);
                }
                Step::Rest => {}
                Step::Forget => {
                    rests_until[number] = 0.0;
                    presence.forget(&device, now);
                }
                Step::Sweep => presence.sweep(now),
            }
        }
        let mut scan: Vec<Sighting> = (0..DEVICES)
            .filter(|&number| rests_until[number] <= now)
            .filter_map(|number| presence.sighting(&number.to_string(), place, 50.0, now))
            .filter(|seen| seen.distance_m <= radius_m)
            .collect();
        for seen in &scan {
            prop_assert!((seen.distance_m - haversine_m(place, seen.estimate.at())).abs() < 0.02);
            prop_assert!((0.0..=1.0).contains(&seen.chance));
        }
        scan.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        scan.truncate(limit);
        prop_assert_eq!(presence.near(place, 50.0, radius_m, now, limit), scan);
    }

    /// With this many cubes in use, a search looks up its own instead of going through all.
    #[test]
    fn near_finds_exactly_those_in_the_circle(
        place in anywhere(),
        crowd in prop::collection::vec((0.0..1.0f64, bearing()), 400),
        radius_m in 0.0..450.0,
    ) {
        let presence = Presence::default();
        let ways_m: Vec<f64> = crowd.iter().map(|(share, _)| 3000.0 * share * share).collect();
        for (number, (way_m, (_, bearing))) in ways_m.iter().zip(&crowd).enumerate() {
            presence.add(&number.to_string(), &fix(place.moved(*way_m, *bearing).unwrap(), 10.0, NOW), NOW);
        }
        let found = presence.near(place, 0.0, radius_m, NOW, usize::MAX).len();
        let within = |limit_m: f64| ways_m.iter().filter(|&&way_m| way_m <= limit_m).count();
        prop_assert!((within(radius_m - 0.01)..=within(radius_m + 0.01)).contains(&found));
    }
}
