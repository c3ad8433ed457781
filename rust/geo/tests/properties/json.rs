use closeup_geo::{BadBatch, Counts, MAX_BATCH, Presence};
use proptest::prelude::*;

use crate::{NOW, seeded};

const GOOD: &[&str] = &[
    r#"{"lat":1.28,"lon":103.8}"#,
    r#"{ "lon" : -180 , "lat" : 9E1 , "accuracy" : null , "speed" : -1 , "activity" : null , "time" : null }"#,
    r#"{"lat":1,"lon":1,"time":"2027-01-15T15:59:00.5+08:00","activity":"walking","speed":1.2,"accuracy":8}"#,
    r#"{"lat":1,"lon":1,"time":1799999990,"type":"location","device":7,"more":{"lat":[0,"]"]}}"#,
    r#"{"lat":1,"lon":1,"note":"\ud83c\udf5c","activity":"st\u0069ll"}"#,
];
const BAD: &[&str] = &[
    "null",
    "7",
    r#""text""#,
    "[1,2]",
    "{}",
    r#"{"lat":1}"#,
    r#"{"lat":0,"lon":0}"#,
    r#"{"lat":91,"lon":1}"#,
    r#"{"lat":"1","lon":1}"#,
    r#"{"lat":NaN,"lon":-Infinity}"#,
    r#"{"lat":1e999,"lon":123456789012345678901234567890}"#,
    r#"{"lat":{"lat":1},"lon":[1]}"#,
    r#"{"lat":1,"lon":1,"accuracy":-5}"#,
    r#"{"lat":1,"lon":1,"speed":true}"#,
    r#"{"lat":1,"lon":1,"activity":"flying"}"#,
    r#"{"lat":1,"lon":1,"time":"2027-01-15T08:00:00"}"#,
    r#"{"lat":1,"lon":1,"time":1799990000}"#,
    r#"{"lat":1,"lon":1,"time":1800000000000}"#,
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_bad_fix_never_sinks_its_batch(
        fixes in prop::collection::vec(prop::sample::select([GOOD, BAD].concat()), 0..9),
    ) {
        let accepted = fixes.iter().filter(|fix| GOOD.contains(fix)).count();
        let counts = Presence::default().report("phone", format!("[{}]", fixes.join(",")).as_bytes(), NOW);
        prop_assert_eq!(counts, Ok(Counts { accepted, dropped: fixes.len() - accepted }));
    }

    #[test]
    fn a_damaged_batch_is_taken_or_changes_nothing(at: prop::sample::Index, byte: u8, cut: bool) {
        let mut body = format!("[{},{}]", GOOD.join(","), BAD.join(",")).into_bytes();
        let at = at.index(body.len());
        if cut { body.truncate(at) } else { body[at] = byte }
        let presence = Presence::default();
        let taken = presence.report("phone", &body, NOW).is_ok();
        prop_assert_eq!(presence.len(), usize::from(taken));
        prop_assert!(!(cut && taken));
    }
}

#[test]
fn a_batch_may_be_as_long_as_the_limit_and_no_longer() {
    let report =
        |count| Presence::default().report("phone", format!("[{}]", vec![GOOD[0]; count].join(",")).as_bytes(), NOW);
    assert_eq!(report(MAX_BATCH), Ok(Counts { accepted: MAX_BATCH, dropped: 0 }));
    assert_eq!(report(MAX_BATCH + 1), Err(BadBatch::TooLong));
}

#[test]
fn endless_nesting_is_refused() {
    let body = "[".repeat(100_000) + &"]".repeat(100_000);
    assert!(matches!(Presence::default().report("phone", body.as_bytes(), NOW), Err(BadBatch::NotJson(_))));
}
