use photofinish_report::{Doubt, Error, Finding, Outcome, Report, Verdict};

const DOUBTS: [(Doubt, &str); 21] = [
    (Doubt::TimeLimit(0.5), "time limit of 0.5 s"),
    (Doubt::LongOperation(10.0), "one long operation"),
    (Doubt::RunLimit(2), "limit of 2 runs"),
    (Doubt::StoppedByUser, "you stopped it"),
    (Doubt::StoppedAtBug, "found a bug"),
    (Doubt::Unfinished, "was stopped"),
    (Doubt::Sampled, "only samples"),
    (Doubt::Diverged, "different things"),
    (Doubt::TooLarge, "too long"),
    (Doubt::Coarse(7), "line 7 races"),
    (Doubt::Untracked(String::new()), "the script "),
    (Doubt::HiddenWait, "cannot see"),
    (Doubt::Contradicted, "should have made no difference"),
    (Doubt::StepLimit, "5,000,000 steps"),
    (Doubt::ThreadLimit, "1,000 threads"),
    (Doubt::OneSchedule, "only one schedule"),
    (Doubt::StaleSchedule, "stale"),
    (Doubt::StalledSchedule, "stalled"),
    (Doubt::OutOfMemory, "1 GiB"),
    (Doubt::OutOfStack, "stack"),
    (Doubt::EngineLost, "stopped working"),
];

fn report(outcomes: usize, findings: &[Verdict]) -> Report {
    let finding = |&kind| Finding {
        kind,
        ..Finding::default()
    };
    Report {
        outcomes: vec![Outcome::default(); outcomes],
        findings: findings.iter().map(finding).collect(),
        ..Report::new(0)
    }
}

#[test]
fn one_outcome_with_no_doubt_is_safe() {
    let mut proved = report(1, &[]);
    proved.judge(&[]);
    assert_eq!(proved.verdict, Verdict::Safe);
    assert!(proved.search.exhaustive && proved.search.stopped.is_none());
}

#[test]
fn each_doubt_forbids_safe_and_says_why() {
    for (doubt, words) in DOUBTS {
        let mut doubted = report(1, &[]);
        doubted.judge(&[doubt]);
        assert_eq!(doubted.verdict, Verdict::Inconclusive, "{words}");
        assert!(!doubted.search.exhaustive, "{words}");
        assert!(doubted.search.stopped.unwrap().contains(words), "{words}");
    }
}

#[test]
fn no_finished_run_or_several_outcomes_forbid_safe() {
    for outcomes in [0, 2] {
        let verdict = report(outcomes, &[]).verdict_given(&[]);
        assert_eq!(verdict, Verdict::Inconclusive);
    }
}

#[test]
fn the_most_serious_finding_is_the_verdict_whatever_the_doubts() {
    let found = report(1, &[Verdict::Timing, Verdict::Deadlock, Verdict::Varies]);
    assert_eq!(found.verdict_given(&[]), Verdict::Deadlock);
    assert_eq!(found.verdict_given(&[Doubt::Sampled]), Verdict::Deadlock);
    let mislabelled = report(1, &[Verdict::Safe]);
    assert_eq!(mislabelled.verdict_given(&[]), Verdict::Inconclusive);
}

#[test]
fn an_error_forbids_safe_and_any_claim_to_have_covered_everything() {
    let mut broken = report(1, &[]);
    broken.error = Some(Error::default());
    broken.judge(&[]);
    assert_eq!(
        (broken.verdict, broken.search.exhaustive),
        (Verdict::Error, false)
    );
}

#[test]
fn sampling_says_what_stopped_it() {
    let mut sampled = report(1, &[]);
    sampled.judge(&[Doubt::Sampled, Doubt::RunLimit(1)]);
    assert_eq!(
        sampled.search.stopped.unwrap(),
        "this strategy only samples schedules, and the limit of 1 run was reached"
    );
}
