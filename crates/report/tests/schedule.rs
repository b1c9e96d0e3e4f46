use photofinish_report::schedule::{
    Format, Held, HoldUp, Kind, MAX_LENGTH, Point, Schedule, ScheduleError, Switch, digest,
};

/// Stored data: this text must be read in this way for ever.
const STORED: &str = "pf1_d9c01d2aa_s7_b1000000_w2.1-9.8.0-3_0-12.4.1-2.1_2.1-end-1_x2df4";

fn point(line: u32, column: u32, occurrence: u32) -> Point {
    Point {
        line,
        column,
        occurrence,
    }
}

fn stored() -> Schedule {
    Schedule {
        format: Format::First,
        value_set: 0,
        kind: Kind::Deadlock,
        fingerprint: 0x9c01_d2aa,
        seed: 7,
        step_bound: 1_000_000,
        cycle: None,
        hold_up: Some(HoldUp {
            thread: vec![2, 1],
            what: Held::Step(point(9, 8, 0)),
            deadline: 3,
        }),
        switches: vec![
            Switch {
                from: vec![],
                at: Some(point(12, 4, 1)),
                to: vec![2, 1],
            },
            Switch {
                from: vec![2, 1],
                at: None,
                to: vec![1],
            },
        ],
    }
}

#[test]
fn format_1_keeps_its_meaning() {
    assert_eq!(STORED.parse(), Ok(stored()));
    assert_eq!(stored().to_string(), STORED);
}

#[test]
fn format_2_names_a_set_of_values() {
    let schedule = Schedule {
        format: Format::Second,
        value_set: 12,
        ..stored()
    };
    let text = schedule.to_string();
    assert!(text.starts_with("pf2_d9c01d2aa_s7_v12_b1000000_"), "{text}");
    assert_eq!(text.parse(), Ok(schedule));
}

#[test]
fn every_kind_and_a_late_timer_survive_the_trip() {
    for kind in [
        Kind::Fails,
        Kind::Deadlock,
        Kind::Hang,
        Kind::Endless,
        Kind::Outcome,
    ] {
        let hold_up = Some(HoldUp {
            thread: vec![],
            what: Held::Timer(2),
            deadline: 0,
        });
        let schedule = Schedule {
            kind,
            hold_up,
            seed: u64::MAX,
            ..stored()
        };
        assert_eq!(schedule.to_string().parse(), Ok(schedule));
    }
}

#[test]
fn wrapped_text_is_read() {
    let wrapped = format!(" {}\n  {}\n", &STORED[..20], &STORED[20..]);
    assert_eq!(wrapped.parse(), Ok(stored()));
}

#[test]
fn any_cut_or_changed_character_is_refused() {
    for at in 4..STORED.len() {
        let changed = format!("{}é{}", &STORED[..at], &STORED[at + 1..]);
        for text in [&STORED[..at], &changed] {
            assert_eq!(
                text.parse::<Schedule>(),
                Err(ScheduleError::Damaged),
                "{text}"
            );
        }
    }
}

#[test]
fn nonsense_with_a_right_checksum_is_refused() {
    for fields in [
        "",
        "_",
        "_é",
        "_f1_é",
        "_f1_1-2",
        "_f1_1.0-end-2",
        "_f1_b99999999999",
        "_f1_v1",
    ] {
        let body = format!("pf1{fields}");
        let text = format!("{body}_x{:04x}", digest(&body) >> 16);
        assert_eq!(
            text.parse::<Schedule>(),
            Err(ScheduleError::Damaged),
            "{text}"
        );
    }
}

#[test]
fn other_text_is_refused_for_its_own_reason() {
    let refusal = |text: &str| text.parse::<Schedule>().unwrap_err();
    assert_eq!(refusal(" "), ScheduleError::Empty);
    assert_eq!(refusal("hello"), ScheduleError::Foreign);
    assert_eq!(refusal("pf4_anything"), ScheduleError::Newer(4));
    assert_eq!(refusal(&"1".repeat(MAX_LENGTH + 1)), ScheduleError::TooLong);
}

/// Set `CASES` for a longer soak.
#[test]
fn whatever_is_read_is_written_back_as_the_same_schedule() {
    let pieces = [
        "_",
        "-",
        ".",
        "0",
        "7",
        "end",
        "w",
        "t",
        "s",
        "b",
        "+",
        "é",
        "4294967296",
        "",
    ];
    let cases = std::env::var("CASES").map_or(20_000, |cases| cases.parse().unwrap());
    let mut read = 0;
    for seed in 0..cases {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut body: Vec<_> = STORED[..STORED.len() - 6].split("").collect();
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(..body.len());
            body[at] = pieces[rng.usize(..pieces.len())];
        }
        let body = body.concat();
        let text = format!("{body}_x{:04x}", digest(&body) >> 16);
        if let Ok(schedule) = text.parse::<Schedule>() {
            read += 1;
            assert_eq!(schedule.to_string().parse(), Ok(schedule), "{text}");
        }
    }
    assert!(read > cases / 50 && read < cases / 2, "{read}");
}
