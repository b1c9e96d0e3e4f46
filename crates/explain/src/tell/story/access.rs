//! One event as a report holds it.

use photofinish_report::{Access, Op, recording};

use crate::tell::named::Named;
use crate::tell::{phrases, words};

pub fn access(run: &Named<'_>, at: usize) -> Access {
    let event = &run.events[at];
    let (op, thread) = match event.op {
        recording::Op::Read => (Op::Read, None),
        recording::Op::Write => (Op::Write, None),
        recording::Op::Iterate => (Op::Iterate, None),
        recording::Op::Acquire => (Op::Acquire, None),
        recording::Op::Release => (Op::Release, None),
        recording::Op::GiveUp => (Op::GiveUp, None),
        recording::Op::Wait => (Op::Wait, None),
        recording::Op::Wake => (Op::Wake, None),
        recording::Op::Signal => (Op::Signal, None),
        recording::Op::Take => (Op::Take, None),
        recording::Op::Start(child) => (Op::Start, Some(child)),
        recording::Op::Join(child) => (Op::Join, Some(child)),
        recording::Op::Begin => (Op::Begin, None),
        recording::Op::End => (Op::End, None),
        recording::Op::Sleep => (Op::Sleep, None),
        recording::Op::Suspend => (Op::Suspend, None),
        recording::Op::Print => (Op::Print, None),
    };
    Access {
        op,
        target: thread
            .map(|thread| run.name(thread))
            .or(event.place.map(|_| run.what(at)))
            .map(Into::into),
        value: event
            .value
            .as_deref()
            .map(|value| words::clip_value(&value.text, 200)),
        span: event.span,
        text: phrases::access(run, at),
        marked: false,
    }
}
