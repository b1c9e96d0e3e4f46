use photofinish_engine::{Stepped, choices, step};
use photofinish_report::{Error, Verdict};

use crate::{COUNTER, check, within};

/// The view is how many events there have been.
fn after(source: &str, choices: &[u32], by_line: bool) -> Result<Stepped<usize>, Error> {
    step(
        source,
        None,
        choices,
        by_line,
        &within(1),
        |recording, _| recording.events.len(),
    )
}

#[test]
fn stepping_through_a_finding_ends_with_it() {
    let finding = check(COUNTER, &within(100)).findings.remove(0);
    let all = choices(COUNTER, &finding.schedule, &within(1)).unwrap();
    let mut events = 0;
    for taken in 0..all.len() {
        let stepped = after(COUNTER, &all[..taken], false).unwrap();
        assert!(stepped.report.is_none() && stepped.ready.contains(&all[taken]));
        assert!(stepped.view >= events);
        events = stepped.view;
    }
    let report = after(COUNTER, &all, false).unwrap().report.unwrap();
    assert_eq!(report.verdict, Verdict::Fails);
    assert_eq!(report.findings[0].schedule, finding.schedule);
}

#[test]
fn stepping_by_line_finishes_the_line() {
    let source = COUNTER.replace("counter = seen + 1", "counter += 1\n    seen = counter");
    let at_the_increment = [1, 1];
    let stepped = after(&source, &[&at_the_increment[..], &[1]].concat(), true).unwrap();
    assert_eq!(stepped.choices, [1, 1, 1, 1]);
}

#[test]
fn a_choice_that_cannot_be_made_is_an_error() {
    for choices in [&[2][..], &[9], &[1; 50]] {
        assert!(after(COUNTER, choices, false).is_err());
    }
}

const ACCOUNT: &str = "\
import threading
class Account:
    def __init__(self):
        self.balance = 100
alice = Account()
everyone = [alice]
notes = {'a': 1}
def pay():
    everyone[0].balance = 70
    notes['b'] = notes['a']
    del notes['a']
    raise ValueError
thread = threading.Thread(target=pay)
thread.start()
thread.join()
";

#[test]
fn the_last_moment_has_one_value_for_each_thing_and_says_who_failed() {
    let finding = check(ACCOUNT, &within(10)).findings.remove(0);
    let all = choices(ACCOUNT, &finding.schedule, &within(1)).unwrap();
    let view = |recording: &_, source: &_| photofinish_explain::moment(source, recording, 0);
    let moment = step(ACCOUNT, None, &all, false, &within(1), view)
        .unwrap()
        .view;
    let shown = Vec::from_iter(
        moment
            .variables
            .iter()
            .map(|it| format!("{} = {}", it.name, it.value)),
    );
    let now = [
        "alice = Account(balance=70)",
        "everyone = [Account(balance=70)]",
        "notes = {'b': 1}",
    ];
    assert!(
        now.iter().all(|it| shown.contains(&it.to_string())),
        "{shown:?}"
    );
    assert!(
        shown
            .iter()
            .all(|it| !it.contains("100") && !it.contains("'a'")),
        "{shown:?}"
    );
    assert_eq!(moment.threads[1].state, "has raised ValueError");
}
