use fastrand::Rng;
use photofinish_report::Verdict;
use photofinish_report::schedule::{Held, HoldUp, Kind, MAX_LENGTH, Point, Schedule, Switch};

use crate::{COUNTER, check, replay, within};

#[test]
fn a_finding_replays_as_itself() {
    let found = check(COUNTER, &within(100)).findings.remove(0);
    let again = replay(COUNTER, &found.schedule).findings.remove(0);
    assert_eq!((found.preemptions, found.minimal), (1, true));
    assert_eq!(again.story, found.story);
    assert_eq!(again.schedule, found.schedule);
    assert_eq!(again.summary, found.summary);
}

#[test]
fn a_schedule_that_no_longer_gives_its_finding_is_stale() {
    let schedule = check(COUNTER, &within(100)).findings.remove(0).schedule;
    for ending in ["assert counter >= 1", "[][counter]"] {
        let report = replay(&COUNTER.replace("assert counter == 2", ending), &schedule);
        assert_eq!(report.verdict, Verdict::Inconclusive);
        assert!(report.findings.is_empty() && report.notes[0].contains("stale"));
    }
}

#[test]
fn a_damaged_schedule_is_an_error() {
    let schedule = check(COUNTER, &within(100)).findings.remove(0).schedule;
    for text in ["", "hello", &schedule[..schedule.len() - 7]] {
        assert_eq!(replay(COUNTER, text).verdict, Verdict::Error);
    }
}

#[test]
fn each_outcome_has_a_schedule_that_gives_it() {
    let source = COUNTER.replace("assert counter == 2", "print(counter)");
    let report = check(&source, &within(100));
    assert_eq!(report.outcomes.len(), 2);
    for (outcome, verdict) in report
        .outcomes
        .iter()
        .zip([Verdict::Inconclusive, Verdict::Varies])
    {
        let again = replay(&source, &outcome.schedule);
        assert_eq!(
            (again.verdict, &again.outcomes[0].output),
            (verdict, &outcome.output)
        );
    }
}

fn of_counter() -> Schedule {
    let finding = check(COUNTER, &within(100)).findings.remove(0);
    finding.schedule.parse().unwrap()
}

#[test]
fn a_low_step_bound_cannot_make_a_hang() {
    let forged = Schedule {
        kind: Kind::Endless,
        fingerprint: 0,
        step_bound: 5,
        ..of_counter()
    };
    let report = replay(COUNTER, &forged.to_string());
    assert_eq!(report.verdict, Verdict::Inconclusive);
}

#[test]
fn a_schedule_past_a_limit_is_refused() {
    let mut crowded = of_counter();
    crowded.switches.extend((1..=1_001).map(|nth| Switch {
        from: vec![],
        at: None,
        to: vec![nth],
    }));
    let message = |text: &str| replay(COUNTER, text).error.unwrap().message;
    assert!(message(&crowded.to_string()).contains("damaged"));
    for (start, word) in [("pf1", "_s1"), ("turns", " 1x1"), ("", "Thread-1:read,")] {
        let long = start.to_owned() + &word.repeat(MAX_LENGTH / word.len() + 1);
        assert!(message(&long).contains("limit of 4 MB"), "{word}");
    }
}

#[test]
fn a_well_formed_schedule_gives_its_own_finding_or_none() {
    let source = COUNTER.replace("    seen =", "    __import__('time').sleep(0); seen =");
    let real = check(&source, &within(100)).findings.remove(0).schedule;
    let real: Schedule = real.parse().unwrap();
    let mut verdicts = std::collections::BTreeSet::new();
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let path = |rng: &mut Rng| (0..rng.u8(..3)).map(|_| rng.u32(1..4)).collect();
        let point = |rng: &mut Rng| Point {
            line: rng.u32(4..14),
            column: 4,
            occurrence: rng.u32(..2),
        };
        let mut schedule = real.clone();
        schedule.switches.retain(|_| rng.u8(..4) != 0);
        schedule.switches.extend((0..rng.u8(..6)).map(|_| Switch {
            from: path(rng),
            at: rng.bool().then(|| point(rng)),
            to: path(rng),
        }));
        schedule.hold_up = (seed % 3 == 0).then(|| HoldUp {
            thread: path(rng),
            what: [Held::Step(point(rng)), Held::Timer(u32::MAX)][rng.usize(..2)],
            deadline: [0, u32::MAX][rng.usize(..2)],
        });
        verdicts.insert(replay(&source, &schedule.to_string()).verdict);
    }
    assert_eq!(verdicts, [Verdict::Fails, Verdict::Inconclusive].into());
}

#[test]
fn no_text_written_by_hand_upsets_the_engine() {
    let words = [
        "Thread-1:read",
        "Thread-2:read",
        "Thread-1:write",
        "Thread-2:write",
        "MainThread:read",
        "1x2",
        "0x4294967295",
        "9x1",
        "1x",
        ":",
        "é",
        "\u{1b}[2J",
        "",
    ];
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (start, among, joint) =
            [("", 0..5, ","), ("turns ", 5..8, " "), ("", 0..13, "\n")][seed as usize % 3].clone();
        let chosen = (0..rng.u8(1..6)).map(|_| words[rng.usize(among.clone())]);
        let text = start.to_owned() + &Vec::from_iter(chosen).join(joint);
        let report = replay(COUNTER, &text);
        match report.error {
            Some(error) => assert!(seed % 3 == 2 && !error.internal, "{text}"),
            None => assert_eq!(report.search.executions, 1, "{text}"),
        }
    }
}

#[test]
fn turns_fit_any_script_and_only_a_finished_run_has_an_outcome() {
    let seen = |text| {
        let report = replay(COUNTER, text);
        (report.verdict, report.outcomes.len())
    };
    assert_eq!(seen("turns"), (Verdict::Inconclusive, 1));
    assert_eq!(seen("turns 7x3"), (Verdict::Inconclusive, 1));
    assert_eq!(seen("turns 1x2 2x9"), (Verdict::Fails, 0));
    assert_eq!(seen("turns 1"), (Verdict::Error, 0));
    assert_eq!(
        seen("Thread-1:write, Thread-1:read"),
        (Verdict::Inconclusive, 0)
    );
}
