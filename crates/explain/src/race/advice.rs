//! Advice on locking that takes account of the locks that the threads already held.

use photofinish_report::recording::{Op, ThreadIndex};

use crate::run::Run;
use crate::words;

/// The kind of lock that suits the event's thread.
pub fn lock_class(run: &Run<'_>, at: usize) -> &'static str {
    if run.thread(run.events[at].thread).is_task {
        "asyncio.Lock"
    } else {
        "threading.Lock"
    }
}

/// How to keep `others` out from between `first` and `last`. `stretch` names what lies between:
/// "from the read on line 3 to the write on line 4".
pub fn exclude(
    run: &Run<'_>,
    first: usize,
    last: usize,
    others: &[usize],
    stretch: &str,
) -> String {
    let held = |at: usize| -> Vec<_> {
        let sections = run.locks.held(run.events[at].thread, at);
        sections
            .filter(|section| run.place(section.lock).named || !run.events[section.taken].library)
            .copied()
            .collect()
    };
    let (at_first, at_last) = (held(first), held(last));
    let theirs = others.first().map(|&other| held(other)).unwrap_or_default();
    let (from, to) = (
        run.line(first).min(run.line(last)),
        run.line(first).max(run.line(last)),
    );
    let elsewhere = others
        .iter()
        .map(|&other| run.line(other))
        .filter(|&line| line != from && line != to && line > 0);
    let elsewhere: Vec<u32> = elsewhere.collect();
    let too = match elsewhere.as_slice() {
        [] => String::new(),
        _ => format!(
            ", and around {} too",
            words::lines(elsewhere.iter().copied())
        ),
    };
    let name = |section: &crate::run::Section| &run.place(section.lock).name;
    let throughout = at_first
        .iter()
        .find(|section| section.released.is_none_or(|end| end > last));

    match (throughout, theirs.first()) {
        (Some(own), Some(other)) if own.lock == other.lock => {
            format!(
                "{} lets in more than one thread at a time. Hold one {} {stretch}{too}.",
                name(own),
                lock_class(run, first)
            )
        }
        (Some(own), Some(other)) => {
            let different = if !run.place(own.lock).named {
                format!("Line {} makes a new lock each time", run.line(own.taken))
            } else if name(own) == name(other) {
                format!("Each thread holds a different object called {}", name(own))
            } else {
                format!(
                    "{} holds {} but {} holds {}",
                    run.name(own.thread),
                    name(own),
                    run.name(other.thread),
                    name(other)
                )
            };
            format!(
                "{different}, so neither thread keeps the other out. Make one lock for all, and hold it {stretch}{too}."
            )
        }
        (Some(own), None) => {
            let lines = words::lines(others.iter().map(|&other| run.line(other)));
            format!(
                "Hold {} around {lines} too. A lock only keeps out the threads that ask for it.",
                name(own)
            )
        }
        (None, _) => match at_last.first().or(at_first.first()).or(theirs.first()) {
            Some(section) if at_first.is_empty() && at_last.is_empty() => {
                format!(
                    "Hold {} {stretch} too. A lock only keeps out the threads that ask for it.",
                    name(section)
                )
            }
            Some(section) => {
                let too = if theirs.iter().any(|other| other.lock == section.lock) {
                    ""
                } else {
                    &too
                };
                let fault = match (at_first.is_empty(), at_last.is_empty()) {
                    (true, _) => format!(
                        "Line {} runs before {} is taken",
                        run.line(first),
                        name(section)
                    ),
                    (_, true) => format!(
                        "Line {} runs after {} is released",
                        run.line(last),
                        name(section)
                    ),
                    _ => format!(
                        "Each step holds {}, but it is released between them",
                        name(section)
                    ),
                };
                format!("{fault}. Hold it in one block {stretch}{too}.")
            }
            None => format!(
                "Guard {} with one shared {}, and hold it {stretch}{too}.",
                run.what(first),
                lock_class(run, first)
            ),
        },
    }
}

/// "from the read on line 3 to the write on line 4", or "around line 3".
pub fn stretch(run: &Run<'_>, first: usize, from: &str, last: usize, to: &str) -> String {
    match (run.line(first), run.line(last)) {
        (first, last) if first == last => format!("around {}", words::lines([first])),
        (first, last) => format!(
            "from {from}{} to {to}{}",
            words::on_line(first),
            words::on_line(last)
        ),
    }
}

/// The wait on a condition that the thread made between the two events, if any.
pub fn wait_between(run: &Run<'_>, first: usize, last: usize) -> Option<usize> {
    let on_condition = |at: usize| {
        run.events[at]
            .place
            .is_some_and(|place| run.class(place).ends_with("Condition"))
    };
    let own = run
        .between(run.events[first].thread, first, last)
        .iter()
        .copied();
    own.into_iter()
        .find(|&at| run.events[at].op == Op::Wait && on_condition(at))
}

/// How to make the line of the thread `first` run before the event.
pub fn wait_for(run: &Run<'_>, first: Option<ThreadIndex>, line: u32, event: usize) -> String {
    let (waiter, before) = (run.events[event].thread, run.line(event));
    let is_task = run.thread(waiter).is_task;
    let start = first
        .filter(|&first| !run.thread(first).daemon)
        .and_then(|first| run.start_by(waiter, first));
    match start {
        Some(start) if start < event && !run.events[start].library && !is_task => {
            let thread = if run.is_named(start) {
                run.what(start)
            } else {
                "the thread's "
            };
            let dot = if run.is_named(start) { "." } else { "" };
            format!("call {thread}{dot}join() before line {before}")
        }
        Some(start) if start < event && is_task => format!("await the task before line {before}"),
        Some(start) if start < event => {
            format!("call result() on the job's future before line {before}")
        }
        _ if line == before || line == 0 || before == 0 => {
            "let the one that must go first finish before starting the other".into()
        }
        _ => {
            let class = if is_task {
                "an asyncio.Event"
            } else {
                "a threading.Event"
            };
            format!("set {class} after line {line}, and wait for it before line {before}")
        }
    }
}
