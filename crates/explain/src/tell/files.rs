//! What one event did to a file, as a step shows it and as a sentence says it.

use photofinish_report::recording::{Call, ValueKind};

use super::named::Named;
use super::words;
use crate::diagnose::cause::{Contrast, Difference};

/// `R total.txt = '5'`. `value` is the event's, short enough to show.
pub fn access(run: &Named<'_>, at: usize, value: &str) -> String {
    let (what, is_gone) = (run.what(at), run.value_kind(at) == Some(ValueKind::None));
    let Some(call) = run.call(at) else {
        return format!("uses {what}");
    };
    if run.events[at].raised {
        let (verb, why) = match call {
            Call::Buffer => ("use", "it is closed"),
            Call::Create | Call::MakeFolder if is_gone => ("make", "its folder is not there"),
            Call::Create | Call::MakeFolder => ("make", "it is already there"),
            Call::MoveIn => ("make", "its folder is not there"),
            Call::Unlink if !is_gone => ("delete", "it is not empty"),
            Call::Unlink => ("delete", "it is not there"),
            Call::MoveAway => ("move", "it is not there"),
            Call::ListFolder => ("list", "it is not there"),
            _ => ("open", "it is not there"),
        };
        return format!("cannot {verb} {what}: {why}");
    }
    match call {
        Call::Stat | Call::Lookup if is_gone => format!("R {what}: not there"),
        Call::Stat | Call::Lookup => format!("R {what}: there"),
        Call::Open => format!("opens {what}"),
        Call::ReadFile | Call::ListFolder => format!("R {what} = {value}"),
        Call::Create => format!("creates {what} = {value}"),
        Call::MakeFolder => format!("makes the folder {what}"),
        Call::Truncate if run.is_blank(at) => format!("empties {what}"),
        Call::Unlink => format!("deletes {what}"),
        Call::MoveAway => format!("moves {what} away"),
        Call::Buffer | Call::BufferPart => format!("buffers {value} for {what}"),
        Call::ReadAhead => format!("reads on in {what}"),
        Call::Seek => format!("seeks in {what}"),
        Call::CloseFile => format!("closes {what}"),
        _ => format!("W {what} = {value}"),
    }
}

/// "deleted it", where there is a better word than "changed".
pub fn changed(run: &Named<'_>, at: usize, what: &str) -> Option<String> {
    Some(match run.call(at)? {
        Call::Create | Call::MakeFolder => format!("made {what}"),
        Call::Truncate if run.is_blank(at) => format!("emptied {what}"),
        Call::Unlink => format!("deleted {what}"),
        Call::MoveAway => format!("moved {what} away"),
        Call::MoveIn => format!("replaced {what}"),
        Call::AppendFile | Call::Buffer | Call::BufferPart => format!("added to {what}"),
        Call::ReadAhead => format!("read from {what}"),
        Call::Seek => format!("moved the position in {what}"),
        Call::CloseFile => format!("closed {what}"),
        _ => return None,
    })
}

/// How two runs leave a file. Either may have none by that name.
pub fn contrast(name: &str, contrast: &Contrast) -> String {
    let is_whole = matches!(contrast.kind, Difference::File(_));
    let quote = |text: &str| format!("\"{}\"", words::clip(&text.replace('\n', "\\n"), 70));
    let left = |text: &str| match (text, is_whole) {
        ("", true) => name.to_owned(),
        (_, true) => format!("{name} holding {}", quote(text)),
        (_, false) => format!("the line {} in {name}", quote(text)),
    };
    match (contrast.extra.as_deref(), contrast.lacking.as_deref()) {
        (Some(own), Some(other)) => format!(
            "This run leaves {} in {name}, where another leaves {}.",
            quote(own),
            quote(other)
        ),
        (Some(own), None) => format!("This run ends with {}, and another does not.", left(own)),
        (None, Some(other)) => {
            format!(
                "Another run ends with {}, and this one does not.",
                left(other)
            )
        }
        (None, None) => format!("The order of the lines in {name} depends on the schedule."),
    }
}
