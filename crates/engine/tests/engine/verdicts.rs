use photofinish_engine::Host;
use photofinish_protocol::Reply;
use photofinish_report::options::{Options, Strategy};
use photofinish_report::{Report, Verdict};

use crate::{COUNTER, check, within};

fn verdict(source: &str) -> Verdict {
    check(source, &within(5_000)).verdict
}

/// A script in which a worker runs one body while the main thread runs another.
fn beside(worker: &str, main: &str, last: &str) -> String {
    let worker = worker.replace('\n', "\n    ");
    format!(
        "import threading, time\nx = y = 0\ndef work():\n    global x, y\n    {worker}\n\
         t = threading.Thread(target=work)\nt.start()\n{main}\nt.join()\n{last}\n"
    )
}

#[test]
fn only_a_search_that_covered_everything_says_safe() {
    let source = COUNTER.replace("== 2", ">= 1");
    assert_eq!(verdict(&source), Verdict::Safe);
    let cut = check(&source, &within(2));
    assert_eq!(cut.verdict, Verdict::Inconclusive);
    assert_eq!(
        cut.search.stopped.unwrap(),
        "the limit of 2 runs was reached"
    );
    for strategy in [Strategy::Pct, Strategy::Random] {
        let sampled = check(
            &source,
            &Options {
                strategy,
                ..within(200)
            },
        );
        assert_eq!(
            (sampled.verdict, sampled.search.executions),
            (Verdict::Inconclusive, 200)
        );
    }
}

#[test]
fn the_same_seed_gives_the_same_report() {
    for strategy in Strategy::ALL {
        let options = Options {
            strategy,
            seed: 7,
            all: true,
            ..within(50)
        };
        assert_eq!(check(COUNTER, &options), check(COUNTER, &options));
    }
}

#[test]
fn all_groups_the_runs_of_each_bug() {
    let source = beside(
        "x = 1\nx = 2",
        "seen = x",
        "assert seen != 1\n1 / (seen - 2)",
    );
    let options = Options {
        strategy: Strategy::Dpor,
        all: true,
        ..within(100)
    };
    let report = check(&source, &options);
    let mut found: Vec<_> = report
        .findings
        .iter()
        .map(|it| (it.exception.as_deref(), it.runs))
        .collect();
    found.sort();
    assert_eq!(
        found,
        [(Some("AssertionError"), 1), (Some("ZeroDivisionError"), 1)]
    );
    assert!(report.search.exhaustive);
    assert_eq!(check(&source, &within(100)).findings.len(), 1);
}

#[test]
fn all_tells_apart_two_races_that_break_one_assert() {
    let adds = "x += 1\ny += 1";
    let options = Options {
        strategy: Strategy::Dpor,
        all: true,
        ..within(1_000)
    };
    let report = check(&beside(adds, adds, "assert x + y == 4"), &options);
    let variables = report.findings.iter().map(|it| it.variable.as_deref());
    let mut variables: Vec<_> = variables.collect();
    variables.sort_unstable();
    assert_eq!(variables, [Some("x"), Some("y")]);
    assert_ne!(
        report.findings[0].fingerprint,
        report.findings[1].fingerprint
    );
    let failing: u64 = report.findings.iter().map(|it| it.runs).sum();
    assert_eq!(failing + report.outcomes[0].runs, report.search.executions);
    assert_eq!(report.tallies[0].runs, failing);
}

#[test]
fn a_wrong_assert_fails_in_every_schedule_and_a_race_does_not() {
    let every = |source: &str| check(source, &within(100)).findings[0].every_schedule;
    assert!(every(&COUNTER.replace("== 2", "== 3")));
    assert!(!every(&COUNTER.replace("== 2", "== 1")));
}

#[test]
fn printing_how_long_it_took_is_no_timing_bug() {
    let (nap, took) = (
        "time.sleep(0.1)",
        "print(f'{x} in {time.monotonic() - began:.2f}s')",
    );
    let main = "began = time.monotonic()\ntime.sleep(0.2)";
    let joined =
        beside(&format!("{nap}\nx = 1"), main, took).replace("t.start()", "began = 0\nt.start()");
    assert_eq!(verdict(&joined), Verdict::Safe);
    assert_eq!(
        verdict(&beside(
            &format!("{nap}\nx = 1"),
            &format!("{main}\n{took}"),
            ""
        )),
        Verdict::Timing
    );
}

#[test]
fn threads_that_count_while_they_wait_for_each_other_do_not_hang() {
    let player = |mine| {
        format!("n = 0\nfor _ in range(20):\n    while x != {mine}:\n        n += 1\n    x = 1 - x")
    };
    let report = check(&beside(&player(1), &player(0), ""), &within(10));
    assert_eq!(report.verdict, Verdict::Inconclusive);
    assert_eq!(report.outcomes.len(), 1);
}

#[test]
fn a_run_that_counts_for_ever_is_a_suspected_hang_if_others_finish() {
    let source = beside("x = 1", "if x:\n    while True:\n        y += 1", "");
    assert_eq!(verdict(&source), Verdict::Hang);
}

#[test]
fn a_finding_is_told_while_the_search_goes_on() {
    struct Listener(Vec<Report>);
    impl Host for Listener {
        fn clock(&self) -> fn() -> f64 {
            || 0.0
        }
        fn send(&mut self, reply: Reply) {
            if let Reply::Partial(report) = reply {
                self.0.push(*report);
            }
        }
    }
    let source = beside("x += 1\nx += 1", "x += 1\nx += 1", "print(x)");
    let mut listener = Listener(Vec::new());
    let last = photofinish_engine::check(&source, &within(1_000), &mut listener);
    assert_eq!(
        (listener.0[0].verdict, last.verdict),
        (Verdict::Varies, Verdict::Varies)
    );
    assert!(listener.0[0].search.executions < last.search.executions);
}

#[test]
fn a_report_does_not_depend_on_the_scripts_that_were_checked_before() {
    let logged = COUNTER.replace(
        "    counter = seen",
        "    logging.warning(seen)\n    counter = seen",
    );
    let source = format!("import logging\n{logged}");
    let first = check(&source, &within(100));
    check("import asyncio, unittest", &within(1));
    assert!(!first.findings.is_empty() && check(&source, &within(100)) == first);
}
