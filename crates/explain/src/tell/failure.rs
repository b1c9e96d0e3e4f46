//! The uncaught exception, with the actual values of the statement that raised it.

use photofinish_report::{Failure, Value, recording};

use super::named::Named;
use super::{backtrace, words};
use crate::diagnose::{innermost_frame, operands, origin};

const MOST_VALUES: usize = 6;

pub fn describe(
    run: &Named<'_>,
    failure: &recording::Failure,
    max_frames: Option<usize>,
) -> Failure {
    let (frame, origin) = (innermost_frame(failure), origin(run, failure));
    let span = frame.map(|frame| frame.span);
    let operands = frame.map_or(Vec::new(), |frame| {
        operands(run, frame, &origin, failure.exception.kind)
    });
    let spare = operands.len().saturating_sub(MOST_VALUES);
    let values = operands.into_iter().skip(spare).map(|operand| Value {
        name: operand.label,
        value: words::clip_value(&operand.value.text, 200),
    });
    Failure {
        thread: run.full_name(origin.thread).into(),
        span,
        code: run.listing.code(span.map_or(0, |span| span.line)).into(),
        values: values.collect(),
        unread: failure.unread,
        exception: backtrace::exception(run.listing, &failure.exception, max_frames),
    }
}
