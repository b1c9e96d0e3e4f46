use photofinish_report::Verdict;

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
