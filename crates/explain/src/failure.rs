//! The uncaught exception, with the actual values of the statement that raised it.

use photofinish_report::recording::{self, Frame, Op, Span, ThreadIndex};
use photofinish_report::{Failure, Value};

use crate::run::Run;
use crate::{backtrace, race, words};

const MOST_VALUES: usize = 6;
/// How many of a thread's last events may belong to the failure.
const TRAILING: usize = 200;

/// The innermost frame that is the script's.
pub fn frame(failure: &recording::Failure) -> Option<&Frame> {
    failure
        .exception
        .stack
        .iter()
        .find(|frame| frame.library.is_none())
}

/// Where the exception was first raised. It may have left that task or job through a future.
pub struct Origin {
    pub thread: ThreadIndex,
    /// How many events came before it.
    pub after: usize,
    /// The events of the statement that raised, and of the calls that it made.
    pub statement: Vec<usize>,
}

pub fn origin(run: &Run<'_>, failure: &recording::Failure) -> Origin {
    let Some(frame) = frame(failure) else {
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
    let settled = trailing(failure.thread).find_map(|at| {
        let future = run.events[at]
            .place
            .filter(|&place| run.class(place) == "Future")?;
        let mut uses = run.uses(run.cell_of(future)).iter().copied();
        uses.find(|&other| run.events[at].op == Op::Take && run.call(other) == "set_exception")
    });
    let by_task = || {
        let awaited = failure.exception.stack.iter().any(|call| {
            call.library
                .as_deref()
                .is_some_and(|name| name.starts_with("asyncio"))
        });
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
    let elsewhere = match trailing(failure.thread).any(|at| call_of(at).is_some()) {
        true => None,
        false => by_task()
            .map(|at| (at, at + 1))
            .or(settled.map(|at| (at, at))),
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

pub fn describe(run: &Run<'_>, failure: &recording::Failure, max_frames: Option<usize>) -> Failure {
    let span = frame(failure).map(|frame| frame.span);
    let origin = origin(run, failure);
    Failure {
        thread: run.full_name(origin.thread).into(),
        span,
        code: run.source.code(span.map_or(0, |span| span.line)).into(),
        values: frame(failure).map_or(Vec::new(), |frame| {
            values(run, frame, &origin, &failure.exception.class)
        }),
        unread: failure.unread,
        exception: backtrace::exception(&run.source, &failure.exception, max_frames),
    }
}

fn values(run: &Run<'_>, frame: &Frame, origin: &Origin, class: &str) -> Vec<Value> {
    let mut values: Vec<Value> = Vec::new();
    let mut set = |name: &str, value: Option<&str>| {
        values.retain(|earlier| earlier.name != name);
        let telling = value.filter(|value| !value.starts_with('<'));
        values.extend(telling.map(|value| Value {
            name: name.into(),
            value: words::clip_value(value, 200),
        }));
    };
    let whole = run.source.text(frame.span);
    let code = whole
        .clone()
        .unwrap_or_else(|| run.source.statement(frame.span.line));
    let mentioned = race::names(
        code.strip_prefix("for ")
            .and_then(|rest| rest.split_once(" in "))
            .map_or(&code, |(_, items)| items),
    );
    // The backtrace has the arguments.
    let arguments = frame
        .arguments
        .iter()
        .filter(|argument| class == "AssertionError" && argument.name != "self");
    for local in arguments
        .chain(&frame.locals)
        .filter(|local| mentioned.contains(&local.name.as_str()))
    {
        set(&local.name, Some(&local.value));
    }
    for &at in &origin.statement {
        let event = &run.events[at];
        let in_call = run.line(at) != run.first_line(frame.span.line);
        let part = if in_call {
            run.contended(at)
        } else {
            covers(frame.span, event.span)
        };
        if !part || event.library || !run.is_data(at) || !(run.reads(at) || event.raised) {
            continue;
        }
        // The container may have changed since its variable was read.
        if let Some((container, _)) = run.what(at).rsplit_once('[')
            && (event.value.is_some() || run.contended(at))
        {
            set(container, None);
        }
        if run.is_named(at) && event.value.is_some() {
            set(run.what(at), event.value.as_deref());
        }
        let text = run
            .source
            .text(event.span)
            .filter(|text| text.contains(['(', ' ']) && Some(text) != whole.as_ref());
        if let (Some(text), Some(result), Op::Read, false) =
            (text, &event.result, event.op, in_call)
        {
            set(&text, Some(result));
        }
    }
    // An object says less than the part of it that was used.
    let names: Vec<String> = values.iter().map(|value| value.name.clone()).collect();
    values.retain(|value| {
        !names
            .iter()
            .any(|other| other.starts_with(&format!("{}.", value.name)) && !other.ends_with(')'))
    });
    values.split_off(values.len().saturating_sub(MOST_VALUES))
}

fn covers(outer: Span, inner: Span) -> bool {
    (outer.line, outer.column) <= (inner.line, inner.column)
        && (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column)
}
