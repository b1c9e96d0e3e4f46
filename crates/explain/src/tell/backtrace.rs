//! Stacks as a report holds them: numbered, with their source, and folded.

use photofinish_report::recording;
use photofinish_report::{Backtrace, Exception, Frame, Row, Value};

use super::listing::Listing;
use super::words;

/// The longest cycle of calls that folds.
const LONGEST_CYCLE: usize = 12;
/// A longer backtrace shows only its two ends.
const MOST_ROWS: usize = 24;
const MOST_CHAINED: usize = 10;
/// Of one exception, its chain and its members together.
const MOST_EXCEPTIONS: usize = 100;

/// Unfolded: the innermost `max_frames`.
pub fn frames(
    listing: Listing<'_>,
    stack: &[recording::Frame],
    max_frames: Option<usize>,
) -> Vec<Frame> {
    (0..stack.len())
        .take(max_frames.unwrap_or(usize::MAX))
        .map(|index| frame(listing, stack, index))
        .collect()
}

pub fn folded(
    listing: Listing<'_>,
    stack: &[recording::Frame],
    max_frames: Option<usize>,
) -> Backtrace {
    let kept = &stack[..stack.len().min(max_frames.unwrap_or(usize::MAX))];
    let mut rows = Vec::new();
    let mut at = 0;
    while at < kept.len() {
        let (period, repeats) = cycle(&kept[at..]);
        let shown = if repeats > 0 { period } else { 1 };
        for index in at..at + shown {
            push(&mut rows, frame(listing, stack, index));
        }
        if repeats > 0 {
            let which = match period {
                1 => format!("frame {at} repeats"),
                _ => format!("frames {at} to {} repeat", at + period - 1),
            };
            let text = format!("{which} {}", words::count(repeats, "more time"));
            rows.push(Row::Gap {
                text,
                count: (period * repeats) as u32,
            });
        }
        at += shown * (repeats + 1);
    }
    if rows.len() > MOST_ROWS {
        let middle = MOST_ROWS * 2 / 3..rows.len() - MOST_ROWS / 3 + 1;
        let count = rows[middle.clone()].iter().map(size).sum();
        rows.splice(
            middle,
            [Row::Gap {
                text: format!("{} left out", words::count(count, "frame")),
                count,
            }],
        );
    }
    if kept.len() < stack.len() {
        let count = (stack.len() - kept.len()) as u32;
        rows.push(Row::Gap {
            text: format!("{} left out", words::count(count, "outer frame")),
            count,
        });
    }
    rows
}

pub fn exception(
    listing: Listing<'_>,
    raised: &recording::Exception,
    max_frames: Option<usize>,
) -> Exception {
    linked(listing, raised, max_frames, 0, &mut { MOST_EXCEPTIONS })
}

fn linked(
    listing: Listing<'_>,
    raised: &recording::Exception,
    max_frames: Option<usize>,
    depth: usize,
    budget: &mut usize,
) -> Exception {
    let mut follow = |other: &recording::Exception| {
        *budget = budget.checked_sub(1).filter(|_| depth < MOST_CHAINED)?;
        Some(linked(listing, other, max_frames, depth + 1, budget))
    };
    let cause = raised.cause.as_deref().and_then(&mut follow).map(Box::new);
    let context = raised
        .context
        .as_deref()
        .and_then(&mut follow)
        .map(Box::new);
    let members: Vec<Exception> = raised.members.iter().filter_map(follow).collect();
    let mut backtrace = folded(listing, &raised.stack, max_frames);
    let omitted = raised.members.len() - members.len()
        + usize::from(raised.cause.is_some() && cause.is_none())
        + usize::from(raised.context.is_some() && context.is_none());
    if omitted > 0 {
        backtrace.push(Row::Gap {
            text: "further linked exceptions are left out".into(),
            count: 0,
        });
    }
    Exception {
        class: raised.class.clone(),
        message: raised.message.clone(),
        backtrace,
        cause,
        context,
        members,
    }
}

/// The length of the cycle that the stack starts with, and how many more times it comes.
fn cycle(stack: &[recording::Frame]) -> (usize, usize) {
    let same = |one: &recording::Frame, other: &recording::Frame| {
        one.function == other.function && one.span == other.span
    };
    let repeats = |period: usize| {
        stack
            .iter()
            .zip(&stack[period..])
            .take_while(|(one, other)| same(one, other))
            .count()
            / period
    };
    let periods = 1..=LONGEST_CYCLE.min(stack.len() / 3);
    let found = periods
        .map(|period| (period, repeats(period)))
        .filter(|&(_, repeats)| repeats >= 2);
    found
        .max_by_key(|&(period, repeats)| (period * (repeats + 1), repeats))
        .unwrap_or((1, 0))
}

fn push(rows: &mut Backtrace, frame: Frame) {
    if !frame.library {
        return rows.push(Row::Frame(frame));
    }
    let mut frames = match rows.pop_if(|row| matches!(row, Row::Library { .. })) {
        Some(Row::Library { frames, .. }) => frames,
        _ => Vec::new(),
    };
    frames.push(frame);
    let mut modules: Vec<&str> = frames
        .iter()
        .filter_map(|frame| frame.module.as_deref())
        .collect();
    modules.sort_unstable();
    modules.dedup();
    let text = format!(
        "{} in {}",
        words::count(frames.len(), "frame"),
        words::list(modules)
    );
    rows.push(Row::Library { text, frames });
}

fn size(row: &Row) -> u32 {
    match row {
        Row::Frame(_) => 1,
        Row::Library { frames, .. } => frames.len() as u32,
        Row::Gap { count, .. } => *count,
    }
}

fn frame(listing: Listing<'_>, stack: &[recording::Frame], index: usize) -> Frame {
    let recorded = &stack[index];
    let values = |variables: &[recording::Variable]| {
        let value = |variable: &recording::Variable| Value {
            name: variable.name.clone(),
            value: variable.value.text.clone(),
        };
        variables.iter().map(value).collect()
    };
    let in_script = recorded.library.is_none();
    let (code, underline) = if in_script {
        listing.excerpt(recorded.span)
    } else {
        Default::default()
    };
    Frame {
        number: index as u32,
        function: recorded.function.clone(),
        line: recorded.span.line,
        file: None,
        arguments: values(&recorded.arguments),
        library: !in_script,
        module: recorded
            .library
            .as_ref()
            .map(|library| library.module.clone()),
        span: recorded.span,
        code,
        underline,
        locals: values(&recorded.locals),
    }
}
