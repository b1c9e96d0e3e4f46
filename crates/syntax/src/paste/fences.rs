//! Finds the script in text that has Markdown fences.
//!
//! The fences cut the text into *parts*. A script may be on either side of a fence, and a copy may
//! have lost the first or the last, so a part is judged by its label and by what it holds. Nothing
//! that reads as Python code is dropped: it is kept, or the paste is refused.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::likeness::{self, Functions, Likeness};
use super::reading::{Reading, indentation, is_code};
use super::{Tidied, error_on, repairs};
use crate::SourceError;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    /// Between blocks.
    Outside,
    Plain,
    Python,
    Other,
}

struct Part {
    /// The index of its first line.
    start: usize,
    label: Label,
    /// Whether its code is further in than its fence.
    is_indented: bool,
    text: Tidied,
    likeness: Likeness,
    parses: bool,
}

/// `None` if there are no fences.
pub fn script(source: &str, reading: &Reading) -> Result<Option<Tidied>, SourceError> {
    let functions = likeness::functions(source);
    let flagged = reading.lines(source);
    let lines: Vec<&str> = flagged.iter().map(|(line, _)| *line).collect();
    let mut parts = Vec::new();
    let (mut start, mut label) = (0, Label::Outside);
    for (index, &(line, in_string)) in flagged.iter().enumerate() {
        let line = line.trim();
        if in_string || !(line.starts_with("```") || line.starts_with("~~~")) {
            continue;
        }
        let info = line.trim_matches(['`', '~']).trim();
        if likeness::of_whole(info, &functions) >= Some(Likeness::Call)
            || likeness::is_code_line(info, &functions)
        {
            let message = "This line has both a Markdown fence and code. Remove the fence.";
            return Err(error_on(index, message));
        }
        parts.push(Part::new(&lines, start..index, label, &functions));
        (start, label) = (index + 1, label_after(label, info));
    }
    let Some(last_fence) = start.checked_sub(1) else {
        return Ok(None);
    };
    // A bare fence that nothing closes may be the end of a block whose start was not copied.
    if label == Label::Plain {
        label = Label::Outside;
    }
    parts.push(Part::new(&lines, start..lines.len(), label, &functions));

    let chosen = choose(parts)?;
    if chosen.is_empty() {
        let message = "No Python was found in or around these Markdown fences. Paste the script \
                       on its own.";
        return Err(error_on(last_fence, message));
    }
    check_one_script(&chosen)?;
    Ok(Some(join(&chosen, lines.len())))
}

fn label_after(before: Label, info: &str) -> Label {
    let info = info.to_ascii_lowercase();
    let mut words = info.split(|c: char| !c.is_alphanumeric());
    match words.find(|word| !word.is_empty()) {
        None if before != Label::Outside => Label::Outside,
        None | Some("text" | "txt" | "plain" | "plaintext" | "none" | "code") => Label::Plain,
        Some(name) if name.starts_with("py") || name.starts_with("ipython") => Label::Python,
        Some(_) => Label::Other,
    }
}

impl Part {
    fn new(lines: &[&str], range: Range<usize>, label: Label, functions: &Functions) -> Self {
        let start = range.start;
        let fence = start.checked_sub(1).map_or("", |index| lines[index]);
        let mut lines = lines[range].to_vec();
        let mut text = repairs::apply(lines.join("\n"));
        let mut whole = likeness::of_whole(&text.source, functions);
        if label == Label::Outside {
            blank_prose(lines.iter_mut());
            blank_prose(lines.iter_mut().rev());
            let trimmed = repairs::apply(lines.join("\n"));
            let rest = likeness::of_whole(&trimmed.source, functions);
            // Otherwise the sentence was the end of a string.
            if rest.is_some() || whole.is_none() {
                (text, whole) = (trimmed, rest);
            }
        }
        let first = lines.iter().find(|line| is_code(line));
        let is_traceback = first.is_some_and(|line| {
            ["Traceback (", "Exception in thread "]
                .iter()
                .any(|opening| line.trim_start().starts_with(opening))
        });
        let likeness = match whole {
            _ if label == Label::Python && first.is_some() && !is_traceback => Likeness::Code,
            Some(likeness) => likeness,
            // Other languages have lines that would pass for Python.
            None if label == Label::Other => Likeness::Text,
            None if likeness::has_code_line(&text.source, functions) => Likeness::Code,
            None => Likeness::Text,
        };
        let margin = indentation(fence).len();
        Self {
            start,
            label,
            is_indented: first.is_some_and(|line| indentation(line).len() > margin),
            text,
            likeness,
            parses: whole.is_some(),
        }
    }

    /// Each line that has code, with its index in the paste.
    fn code(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = (self.start..).zip(self.text.source.split('\n'));
        lines.filter(|(_, line)| is_code(line))
    }

    fn first_line(&self) -> usize {
        self.code().next().map_or(self.start, |(index, _)| index)
    }
}

fn blank_prose<'a, 'b: 'a>(lines: impl Iterator<Item = &'a mut &'b str>) {
    let prose = lines.filter(|line| is_code(line));
    for line in prose.take_while(|line| likeness::is_prose(line)) {
        *line = "";
    }
}

fn choose(mut parts: Vec<Part>) -> Result<Vec<Part>, SourceError> {
    parts.retain(|part| match part.label {
        Label::Other => part.likeness == Likeness::Code,
        _ => part.likeness > Likeness::Text,
    });
    // `total = 4` in a block after all the code is what the code printed.
    let is_output = |part: &Part| part.label == Label::Plain && part.likeness == Likeness::Value;
    if let Some(last) = parts.iter().rposition(|part| !is_output(part)) {
        parts.truncate(last + 1);
    }
    let is_sure = |part: &&Part| match part.label {
        Label::Python => true,
        Label::Other => false,
        Label::Outside | Label::Plain => part.parses && part.likeness == Likeness::Code,
    };
    match parts.iter().find(|part| !is_sure(part)) {
        Some(part) if parts.len() > 1 => {
            let message = "It is not clear whether the text from here to the next fence is part \
                           of the script. Paste the script on its own.";
            Err(error_on(part.first_line(), message))
        }
        _ => Ok(parts),
    }
}

/// Blocks are joined only if each carries on from the last. An answer often gives a script and then
/// its fix, and a verdict on the two together would be about neither.
fn check_one_script(parts: &[Part]) -> Result<(), SourceError> {
    let mut seen = FxHashMap::default();
    for (number, part) in parts.iter().enumerate() {
        if number > 0 && part.is_indented {
            let message = "This block of code is indented, so it is not clear where it belongs \
                           in the one before. Paste the script in one piece.";
            return Err(error_on(part.first_line(), message));
        }
        for (index, line) in part.code() {
            let binds = ["import ", "from ", "def ", "async def ", "class "];
            if !binds.iter().any(|keyword| line.starts_with(keyword)) {
                continue;
            }
            let head = line.split(['(', ':', '#']).next().unwrap_or(line).trim();
            let earlier = *seen.entry(head).or_insert(index);
            if earlier < part.start {
                let message = format!(
                    "There seem to be two scripts here, as line {} also has `{head}`. Paste only \
                     the one to check.",
                    earlier + 1
                );
                return Err(error_on(index, message));
            }
        }
    }
    Ok(())
}

fn join(parts: &[Part], length: usize) -> Tidied {
    let mut lines = vec![""; length];
    let (mut ranges, mut notes) = (Vec::new(), Vec::new());
    for part in parts {
        for (place, line) in lines[part.start..].iter_mut().zip(part.text.source.lines()) {
            *place = line;
        }
        let first = part.first_line() + 1;
        ranges.push(match part.code().last() {
            Some((last, _)) if last >= first => format!("lines {first} to {}", last + 1),
            _ => format!("line {first}"),
        });
        for note in &part.text.notes {
            if !notes.contains(note) {
                notes.push(note.clone());
            }
        }
    }
    let ranges = match ranges.len() {
        ..=4 => ranges.join(" and "),
        many => format!("{many} blocks of code, in order"),
    };
    let note = format!("The script is {ranges}. Markdown fences and all other text were ignored.");
    notes.insert(0, note);
    Tidied {
        source: lines.join("\n"),
        notes,
    }
}
