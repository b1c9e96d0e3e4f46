//! Where the uncaught exception was first raised.
//!
//! The thread that ends with an exception need not be the one that raised it. A pool's job that
//! fails calls `set_exception`, and the main thread raises the same object from `result()`. The
//! main thread then has no event inside the raising function, so the origin is sought in a task
//! that has, or else in the thread that settled the future.

use photofinish_report::recording::{
    Call, Failure, Flavour, Frame, Op, Package, PlaceKind, SyncKind, ThreadIndex,
};

use super::timeline::Timeline;

/// How many of a thread's last events may belong to the failure.
const TRAILING: usize = 200;

/// The innermost frame that is the script's.
pub fn innermost_frame(failure: &Failure) -> Option<&Frame> {
    failure
        .exception
        .stack
        .iter()
        .find(|frame| frame.library.is_none())
}

pub struct Origin {
    pub thread: ThreadIndex,
    /// How many events came before it.
    pub after: usize,
    /// The events of the statement that raised, and of the calls that it made.
    pub statement: Vec<usize>,
}

pub fn origin(run: &Timeline<'_>, failure: &Failure) -> Origin {
    let Some(frame) = innermost_frame(failure) else {
        return Origin {
            thread: failure.thread,
            after: failure.after,
            statement: Vec::new(),
        };
    };
    let line = run.first_line(frame.span.line);
    let call_of = |at: usize| {
        run.events[at]
            .stack
            .iter()
            .find(|call| call.library.is_none() && call.function == frame.function)
    };
    let within = |at: usize| match call_of(at) {
        Some(call) => run.first_line(call.span.line) == line,
        None => run.events[at].stack.is_empty() && run.line(at) == line,
    };
    // Unwinding adds events, as when it releases a lock or runs a `finally`.
    let trailing = |thread| {
        run.between(thread, 0, failure.after)
            .iter()
            .rev()
            .take(TRAILING)
            .copied()
    };
    // A pool's `map` cancels each of its other futures on the way out.
    let own = run.between(failure.thread, 0, failure.after).iter().rev();
    let settled = own.copied().take(100 * TRAILING).find_map(|at| {
        let future = run.events[at].place.filter(|&place| {
            run.place(place).kind == PlaceKind::Sync(SyncKind::Future, Flavour::Threading)
        })?;
        let mut uses = run.uses(run.cell_of(future)).iter().copied();
        uses.find(|&other| run.events[at].op == Op::Take && run.calls(other, Call::SetException))
    });
    let by_task = || {
        let awaited = failure
            .exception
            .stack
            .iter()
            .any(|call| call.is_in(Package::Asyncio));
        let tasks = run
            .threads()
            .filter(|&task| awaited && run.thread(task).is_task);
        let lasts = tasks.filter_map(|task| trailing(task).find(|&at| call_of(at).is_some()));
        lasts.max_by_key(|&at| {
            (
                within(at),
                run.events[at].raised,
                call_of(at).is_some_and(|call| call.arguments == frame.arguments),
                at,
            )
        })
    };
    // Other pools hand an exception on as a value, which the failing call took.
    let by_any_thread = || {
        let is_on_the_way = |at: usize| {
            let mut calls = failure.exception.stack.iter();
            run.events[at].op == Op::Take && calls.any(|call| call.span.line == run.line(at))
        };
        trailing(failure.thread).any(is_on_the_way).then_some(())?;
        let lasts = run
            .threads()
            .filter_map(|thread| trailing(thread).find(|&at| call_of(at).is_some()));
        let is_same_call =
            |&at: &usize| call_of(at).is_some_and(|call| call.arguments == frame.arguments);
        lasts.filter(is_same_call).max()
    };
    let elsewhere = match trailing(failure.thread).any(|at| call_of(at).is_some()) {
        true => None,
        false => by_task()
            .map(|at| (at, at + 1))
            .or(settled.map(|at| (at, at)))
            .or_else(|| by_any_thread().map(|at| (at, at + 1))),
    };
    let (thread, before) = elsewhere.map_or((failure.thread, failure.after), |(at, after)| {
        (run.events[at].thread, after)
    });
    let own = trailing(thread).filter(|&at| at < before && run.events[at].op != Op::End);
    let mut statement: Vec<usize> = own
        .skip_while(|&at| !within(at))
        .take_while(|&at| within(at))
        .collect();
    statement.reverse();
    Origin {
        thread,
        after: statement.last().map_or(before, |last| last + 1),
        statement,
    }
}
