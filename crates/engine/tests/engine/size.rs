//! What is said of a script that is too large to prove, or that never ends.

use std::fs;

use photofinish_engine::{choices, step};
use photofinish_report::options::Options;
use photofinish_report::{Pattern, Report, Verdict};

use crate::{check, replay, within};

fn script(name: &str) -> String {
    fs::read_to_string(format!("../../tests/corpus/size/{name}.py")).unwrap()
}

const TRANSFERS: &str = "\
import threading
a, b = threading.Lock(), threading.Lock()
total = 0
def work():
    global total
    for _ in range(300):
        with a, b:
            seen = total
            total = seen + 1
threads = [threading.Thread(target=work) for _ in range(3)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert total == 900
";

#[test]
fn an_unproved_script_is_told_its_guards_and_a_size_that_is_proved() {
    let source = TRANSFERS.replace("300", "30").replace("900", "90");
    let report = check(&source, &within(150));
    assert_eq!(report.verdict, Verdict::Inconclusive);
    let known = "total is only used while holding a and b. Locks were seen to nest in one order: a, then b.";
    assert!(report.coverage.starts_with(known), "{}", report.coverage);
    let smaller = report.smaller.unwrap();
    assert_eq!(smaller.change, "30 to 2 on line 6 and 90 to 6 on line 15");
    assert_eq!(smaller.verdict, Verdict::Safe);
    let edited = smaller.apply(&source).unwrap();
    assert_eq!(check(&edited, &within(150)).verdict, Verdict::Safe);
    let indented = |text: &str| text.replace('\n', "\n    ");
    assert_eq!(smaller.apply(&indented(&source)), Some(indented(&edited)));
    assert_eq!(smaller.apply(TRANSFERS), None);
}

#[test]
fn an_unguarded_variable_is_named_first() {
    let source = TRANSFERS
        .replace("with a, b:", "if a:")
        .replace("== 900", "> 0");
    let report = check(&source, &within(20));
    assert_eq!(report.known[0], "No one lock guards total.");
    assert!(report.guards[0].unguarded);
}

#[test]
fn the_preemptions_that_were_covered_are_counted() {
    let source = TRANSFERS
        .replace("range(300)", "range(6)")
        .replace(
            "total = seen + 1",
            "total = seen + 1 + 0 * time.monotonic()",
        )
        .replace("import threading", "import threading, time")
        .replace("== 900", "== 18");
    let report = check(&source, &within(6_000));
    assert!(report.search.preemptions.is_some(), "{:?}", report.search);
}

#[test]
fn a_search_goes_on_from_where_it_stopped() {
    let source = script("bounded_buffer_two_by_two");
    let whole = check(&source, &within(5_000));
    let stopped = check(&source, &within(100));
    assert!(stopped.search.can_go_on && !whole.search.can_go_on);
    let resumed = |runs| {
        check(
            &source,
            &Options {
                resume: true,
                ..within(runs)
            },
        )
    };
    // A new search would make one run, and stop.
    assert_eq!(resumed(1).search.executions, stopped.search.executions);
    let counts = |it: Report| (it.verdict, it.search.executions, it.search.states);
    assert_eq!(counts(resumed(5_000)), counts(whole));
}

#[test]
fn a_livelock_is_a_cycle_that_can_be_stepped_through_and_left() {
    let (source, options) = (script("philosophers_livelock"), within(1_000));
    let found = check(&source, &options).findings.remove(0);
    assert_eq!(found.pattern, Some(Pattern::Livelock));
    let mut steps = choices(&source, &found.schedule, &options).unwrap();
    let after = |steps: &[u32]| {
        step(
            &source,
            Some(&found.schedule),
            steps,
            false,
            &options,
            |_, _| (),
        )
        .unwrap()
    };
    assert_eq!(after(&steps).report.unwrap().verdict, Verdict::Hang);
    // As many steps with another at their end are no cycle, so the run goes on.
    let last = steps.pop().unwrap();
    let other = after(&steps).ready.into_iter().find(|&it| it != last);
    steps.push(other.unwrap());
    assert_eq!(after(&steps).report, None);
}

#[test]
fn a_run_that_was_cut_short_is_stale_once_the_script_is_fixed() {
    for (name, broken, fixed) in [
        (
            "philosophers_livelock",
            "forks[i], forks[(i + 1) % N]",
            "forks[i], threading.Lock()",
        ),
        ("near_million_each", "counter += 1", "counter = 1"),
    ] {
        let source = script(name);
        let schedule = &check(&source, &within(1_000)).findings[0].schedule;
        let report = replay(&source.replace(broken, fixed), schedule);
        assert_eq!(
            report.search.stopped.unwrap(),
            "the schedule is stale",
            "{name}"
        );
    }
}
