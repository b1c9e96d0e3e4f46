use photofinish_report::Verdict;

use crate::{COUNTER, replay};

#[test]
fn pairs_fix_the_order_of_marked_lines() {
    let lost = replay(
        COUNTER,
        "Thread-1:read, Thread-2 (work):read, Thread-1:write, Thread-2:write",
    );
    assert_eq!(lost.verdict, Verdict::Fails);
    assert_eq!(
        lost.notes[1],
        "2. Thread-2 (work) passes read, line 5: seen = counter  # photofinish: read"
    );
    assert_eq!(
        replay(COUNTER, &lost.findings[0].schedule).verdict,
        Verdict::Fails
    );

    let fine = replay(
        COUNTER,
        "Thread-2:read, Thread-2:write, Thread-1:read, Thread-1:write",
    );
    assert_eq!((fine.verdict, fine.notes.len()), (Verdict::Inconclusive, 4));
}

#[test]
fn a_marker_in_a_loop_is_passed_once_a_turn() {
    let source = "\
import threading
log = []
def name():
    return threading.current_thread().name
def work():
    for _ in range(2):
        # frontrun: add
        log.append(name())
threads = [threading.Thread(target=work, name=n) for n in 'ab']
[t.start() for t in threads]
[t.join() for t in threads]
print(''.join(log))
";
    assert_eq!(
        replay(source, "b:add, a:add, a:add, b:add").outcomes[0].output,
        "baab"
    );
}

#[test]
fn a_marked_line_that_is_a_loops_only_step_is_passed_once_a_turn() {
    let source = "\
import threading
def work(start):
    global last
    for n in range(start, start + 2):
        last = n  # photofinish: set
threads = [threading.Thread(target=work, args=(n,), name=f't{n}') for n in (10, 20)]
[t.start() for t in threads]
[t.join() for t in threads]
print(last)
";
    let report = replay(source, "t10:set, t20:set, t20:set, t10:set");
    assert_eq!(report.outcomes[0].output, "11");
}

#[test]
fn a_stall_says_who_was_expected_and_what_each_thread_was_doing() {
    let report = replay(COUNTER, "Thread-1:write, Thread-1:read");
    assert_eq!(report.verdict, Verdict::Inconclusive);
    let notes = report.notes.join("\n");
    assert!(
        notes.contains("stalled at pair 1: Thread-1 was expected at write."),
        "{notes}"
    );
    assert!(
        notes.contains("Thread-1 (work) waits for its turn at read, line 5."),
        "{notes}"
    );

    let notes = replay(COUNTER, "Thread-1:read, Thread-1:read")
        .notes
        .join("\n");
    assert!(
        notes.contains("stalled at pair 2") && notes.contains("(work) has ended"),
        "{notes}"
    );
}

#[test]
fn an_unknown_name_is_answered_with_those_that_there_are() {
    let message = |schedule| replay(COUNTER, schedule).error.unwrap().message;
    assert!(message("Thread-1:raed").ends_with("Its markers are read, write."));
    assert!(message("Thread-3:read").contains("Thread-2 (work)"));
    assert!(message("Thread-1:read, write").contains("not a thread and a marker"));
}
