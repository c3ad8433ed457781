use closeup_geo::{Activity, Presence, Reading};
use proptest::prelude::*;

use crate::{NOW, anywhere, bearing, fix, haversine_m, reading, seeded};

fn activity() -> impl Strategy<Value = Option<Activity>> {
    prop::sample::select(&["still", "walking", "running", "cycling", "vehicle", ""][..]).prop_map(Activity::named)
}

fn journalling() -> Presence {
    let presence = Presence::default();
    presence.journal();
    presence
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn another_node_comes_to_the_same_estimate_from_doubled_batches(
        place in anywhere(),
        device in "\\PC{1,40}",
        fixes in prop::collection::vec(
            (0.0..300.0, bearing(), 3.0..99.0, prop::option::of(0.0..9.0), activity()),
            1..9,
        ),
    ) {
        let (first, second, mut now) = (journalling(), journalling(), NOW);
        for (way_m, bearing, accuracy_m, speed_mps, activity) in fixes {
            now += 20.0;
            let said = Reading { speed_mps, activity, ..reading(place.moved(way_m, bearing).unwrap(), accuracy_m) };
            first.add(&device, &said.checked(now).unwrap(), now);
        }
        for batch in first.drain() {
            second.absorb(&batch, now).unwrap();
            let once = second.position(&device, now).unwrap();
            let original = first.position(&device, now).unwrap();
            prop_assert!(haversine_m(once.at(), original.at()) < 0.05);
            prop_assert_eq!((once.activity, once.time), (original.activity, original.time));
            second.absorb(&batch, now).unwrap();
            prop_assert_eq!(second.position(&device, now), Some(once));
        }
        prop_assert_eq!((second.len(), second.drain().len()), (1, 0));
    }

    #[test]
    fn a_damaged_batch_is_taken_or_changes_nothing(place in anywhere(), at: prop::sample::Index, byte: u8, cut: bool) {
        let (first, second) = (journalling(), Presence::default());
        for device in ["ann", "bob"] {
            first.add(device, &fix(place, 10.0, NOW), NOW);
        }
        let mut batch = first.drain().concat();
        let at = at.index(batch.len());
        if cut { batch.truncate(at) } else { batch[at] = byte }
        prop_assert_eq!(second.absorb(&batch, NOW).map_or(0, |counts| counts.accepted), second.len());
    }
}
