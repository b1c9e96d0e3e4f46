//! The uncaught exception, with the actual values of the statement that raised it.

use photofinish_report::recording::{self, Frame, Op};
use photofinish_report::{Failure, Value};

use crate::run::Run;
use crate::{backtrace, race, words};

const MOST_VALUES: usize = 6;

/// The innermost frame that is the script's.
pub fn frame(failure: &recording::Failure) -> Option<&Frame> {
    failure
        .exception
        .stack
        .iter()
        .find(|frame| frame.library.is_none())
}

/// The events of the statement that raised.
pub fn statement(run: &Run<'_>, failure: &recording::Failure) -> Vec<usize> {
    let Some(span) = frame(failure).map(|frame| frame.span) else {
        return Vec::new();
    };
    let on_it = |at: usize| {
        (span.line..=span.end_line).contains(&run.line(at)) && run.events[at].op != Op::End
    };
    // Unwinding can add a few events, as when it releases a lock.
    let own = run
        .between(failure.thread, 0, failure.after)
        .iter()
        .rev()
        .copied()
        .take(200);
    let own = own
        .enumerate()
        .skip_while(|&(back, at)| back < 20 && !on_it(at))
        .map(|(_, at)| at);
    let mut events: Vec<usize> = own.take_while(|&at| on_it(at)).collect();
    events.reverse();
    events
}

pub fn describe(run: &Run<'_>, failure: &recording::Failure, max_frames: Option<usize>) -> Failure {
    let span = frame(failure).map(|frame| frame.span);
    Failure {
        thread: run.full_name(failure.thread).into(),
        span,
        code: run.source.code(span.map_or(0, |span| span.line)).into(),
        values: values(run, failure),
        unread: failure.unread,
        exception: backtrace::exception(&run.source, &failure.exception, max_frames),
    }
}

fn values(run: &Run<'_>, failure: &recording::Failure) -> Vec<Value> {
    let Some(frame) = frame(failure) else {
        return Vec::new();
    };
    let mut values: Vec<Value> = Vec::new();
    let mut add = |name: &str, value: &str| {
        let says_nothing = value.starts_with('<') && value.ends_with('>')
            || value.starts_with('<') && value.ends_with('…');
        if !says_nothing {
            values.retain(|earlier| earlier.name != name);
            values.push(Value {
                name: name.into(),
                value: words::clip(value, 200),
            });
        }
    };
    let lines = frame.span.line..=frame.span.end_line.min(frame.span.line + 10);
    let mentioned: Vec<&str> = lines
        .flat_map(|line| race::names(run.source.code(line)))
        .collect();
    for local in frame.arguments.iter().chain(&frame.locals) {
        if mentioned.contains(&local.name.as_str()) && local.name != "self" {
            add(&local.name, &local.value);
        }
    }
    for at in statement(run, failure) {
        let event = &run.events[at];
        if event.library || !run.is_data(at) || !(run.reads(at) || event.raised) {
            continue;
        }
        if let Some(value) = &event.value {
            add(run.what(at), value);
        }
        if let (Some(result), Some(text), Op::Read) =
            (&event.result, run.source.text(event.span), event.op)
            && text.contains(['(', ' '])
        {
            add(&text, result);
        }
    }
    // An object says less than the part of it that was used.
    let names: Vec<String> = values
        .iter()
        .map(|value| format!("{}.", value.name))
        .collect();
    let mut has_part = names.iter().map(|prefix| {
        names
            .iter()
            .any(|other| other != prefix && other.starts_with(prefix))
    });
    values.retain(|_| has_part.next() != Some(true));
    values.split_off(values.len().saturating_sub(MOST_VALUES))
}
