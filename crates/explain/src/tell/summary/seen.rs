//! The sentences for a difference in output, and for a run that was cut off.

use crate::diagnose::cause::{Contrast, Difference};
use crate::tell::named::Named;
use crate::tell::{files, words};

/// The most characters of a line of output.
const QUOTED: usize = 60;

pub fn contrast(contrast: &Contrast) -> String {
    let both = contrast.extra.as_deref().zip(contrast.lacking.as_deref());
    let alike = both.map_or(0, |(one, other)| words::shared_start(one, other, QUOTED));
    let quote = |line: &String| format!("\"{}\"", words::clip_from(line, alike, QUOTED));
    if let Difference::File(name) | Difference::LinesOfFile(name) = &contrast.kind {
        return files::contrast(name, contrast);
    }
    match (
        contrast.extra.as_ref().map(quote),
        contrast.lacking.as_ref().map(quote),
    ) {
        (Some(first), Some(later)) if contrast.kind == Difference::OrderOfLines => {
            format!("This run prints {first} where another prints {later} first.")
        }
        (Some(extra), Some(lacking)) => {
            format!("This run prints {extra} where another prints {lacking}.")
        }
        (Some(extra), None) => format!("This run prints an extra line, {extra}."),
        (None, Some(lacking)) => {
            format!("This run leaves out a line, {lacking}, that another prints.")
        }
        (None, None) => "What the script prints depends on the schedule.".into(),
    }
}

pub fn endless(run: &Named<'_>, last: Option<usize>) -> String {
    let going = last.map_or(String::new(), |at| match run.recording.threads.len() {
        many @ 1000.. => format!(", having started {}", words::count(many - 1, "thread")),
        _ => format!(", with {} still running{}", run.who(at), run.on_line(at)),
    });
    format!(
        "This run seems never to end: it was stopped long after other runs had finished{going}."
    )
}
