//! Why another thread goes next.

use photofinish_report::Switch;
use photofinish_report::lines::{own, source_of};
use photofinish_report::recording::Op;

use crate::tell::named::Named;
use crate::tell::{phrases, words};

/// The switch that follows the event, if one comes before the story's `next` event.
pub fn after(run: &Named<'_>, last: usize, next: usize) -> Option<Switch> {
    let thread = run.events[last].thread;
    let at =
        (last + 1..run.events.len().min(next + 1)).find(|&at| run.events[at].thread != thread)?;
    let coming = run.following(at - 1);
    if let Some(delay) = run.recording.hold_up.as_ref().filter(|delay| {
        delay.thread == thread && !delay.timer && (last < delay.after && delay.after <= at)
    }) {
        let text = format!("held up for {}", words::seconds(delay.until - delay.from));
        return Some(Switch {
            text,
            preempted: true,
            next: Some(delay.span),
        });
    }
    if let Some((_, span)) = run.events[at]
        .preempted
        .filter(|&(paused, _)| paused == thread)
    {
        let writes = coming.filter(|&coming| {
            run.events[coming].op == Op::Write && run.is_data(coming) && run.contended(coming)
        });
        let line = run.first_line(span.line);
        let text = match writes {
            _ if span.line == 0 => "paused".into(),
            _ if line != run.line(last) && source_of(line) == source_of(run.line(last)) => {
                format!("paused before line {}", own(line))
            }
            _ if line != run.line(last) => format!("paused before {}", words::lines([line])),
            None if run.events[last].op == Op::Iterate
                || run.changes(last) && run.is_data(last) && !run.events[last].library =>
            {
                "paused before the next turn".into()
            }
            Some(_) => "paused before the write".into(),
            None => "paused within this line".into(),
        };
        return Some(Switch {
            text,
            preempted: true,
            next: Some(span),
        });
    }
    let text = match (
        run.events[at - 1].op,
        coming.map(|coming| (coming, run.events[coming].op)),
    ) {
        (Op::Sleep | Op::Suspend | Op::Wait, _) if at - 1 == last => return None,
        (Op::Sleep | Op::Suspend | Op::Wait, _) => {
            format!(
                "then {}{}",
                phrases::access(run, at - 1),
                words::on_line(run.line(at - 1))
            )
        }
        (_, Some((coming, Op::Acquire | Op::Take | Op::GiveUp))) if run.line(coming) > 0 => {
            format!("waits for {}", run.what(coming))
        }
        _ => return None,
    };
    Some(Switch {
        text,
        ..Switch::default()
    })
}
