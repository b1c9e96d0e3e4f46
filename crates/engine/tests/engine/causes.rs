//! A race is blamed only if forbidding it cures the run.

use photofinish_report::{Finding, Pattern, Verdict};

use crate::{COUNTER, check, replay, within};

const TWO_COUNTERS: &str = "\
import threading
hits = total = 0
def work():
    global hits, total
    seen = hits  # photofinish: peek
    hits = seen + 1  # photofinish: count
    seen = total  # photofinish: read
    total = seen + 1  # photofinish: write
threads = [threading.Thread(target=work) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert hits > 0 and total == 2
";

const READ_SLEEP_WRITE: &str = "\
import threading, time
stock = 10
def sell():
    global stock
    seen = stock
    time.sleep(0.1)
    stock = seen - 1
threads = [threading.Thread(target=sell) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
print(stock)
";

fn finding(source: &str) -> Finding {
    check(source, &within(2_000)).findings.remove(0)
}

#[test]
fn a_race_that_cures_the_run_when_forbidden_is_confirmed() {
    assert!(finding(COUNTER).confirmed);
}

#[test]
fn an_earlier_race_that_makes_no_difference_is_passed_over() {
    let both = "Thread-1:peek, Thread-2:peek, Thread-1:count, Thread-2:count, \
                Thread-1:read, Thread-2:read, Thread-1:write, Thread-2:write";
    let report = replay(TWO_COUNTERS, both);
    let found = &report.findings[0];
    assert_eq!(
        (found.variable.as_deref(), found.confirmed),
        (Some("total"), true)
    );
}

#[test]
fn a_stuck_thread_is_traced_back_to_the_race_before_it() {
    let source = std::fs::read_to_string("../../tests/corpus/cause/barrier_count.py").unwrap();
    let found = finding(&source);
    assert_eq!(
        (found.pattern, found.confirmed),
        (Some(Pattern::LostUpdate), true)
    );
    assert!(
        found.remarks[0].contains("waits on line"),
        "{:?}",
        found.remarks
    );
}

#[test]
fn the_punctual_run_is_told_if_it_has_the_race_and_replays_as_a_finding() {
    let found = finding(READ_SLEEP_WRITE);
    assert_eq!(
        (found.kind, found.pattern),
        (Verdict::Varies, Some(Pattern::LostUpdate))
    );
    assert_eq!(
        (found.output[0].text.as_str(), found.confirmed),
        ("9", false)
    );
    assert_eq!(
        replay(READ_SLEEP_WRITE, &found.schedule).findings[0].summary,
        found.summary
    );
}
