//! One function for each kind of damage. Each gives the repaired text and a note, or `None`.

use super::Tidied;
use super::likeness::{self, Functions};
use super::reading::{Reading, indentation, is_code};

type Repair = fn(&str, &Reading) -> Option<(String, String)>;

/// Prompts come before spaces, as strings cannot be found until they are gone.
const IN_ORDER: [Repair; 4] = [prompts, odd_spaces, margin, mixed_tabs];

/// What a chat page shows above its code. Longer words come before those that begin them.
const CAPTIONS: [&str; 10] = [
    "~~~", "python3", "python", "py", "copy", "copied", "code", "edit", "run", "download",
];

/// Makes repairs until the text parses.
pub fn apply(source: String) -> Tidied {
    // A caption may parse, as a name that is not defined.
    let (mut source, mut notes) = match captions(&source) {
        Some((repaired, note)) => (repaired, vec![note]),
        None => (source, Vec::new()),
    };
    let mut reading = Reading::of(&source);
    for repair in IN_ORDER {
        if reading.first_error.is_none() {
            break;
        }
        if let Some((repaired, note)) = repair(&source, &reading) {
            source = repaired;
            notes.push(note);
            reading = Reading::of(&source);
        }
    }
    Tidied { source, notes }
}

fn captions(source: &str) -> Option<(String, String)> {
    let mut lines: Vec<&str> = source.split('\n').collect();
    let script = lines
        .iter()
        .position(|line| is_code(line) && !is_caption(line))?;
    let mut dropped = Vec::new();
    for line in lines[..script].iter_mut().filter(|line| is_code(line)) {
        dropped.push(std::mem::take(line).trim());
    }
    (!dropped.is_empty()).then(|| {
        let caption = dropped.join(" ");
        let note = format!("The caption \"{caption}\" above the script was ignored.");
        (lines.join("\n"), note)
    })
}

/// A copy may run the words together, as in `pythonCopyEdit`.
fn is_caption(line: &str) -> bool {
    let line = line.trim().to_ascii_lowercase();
    let mut rest = line.as_str();
    while let Some(after) = CAPTIONS.iter().find_map(|word| rest.strip_prefix(word)) {
        rest = after.trim_start();
    }
    rest.is_empty()
}

fn prompts(source: &str, _: &Reading) -> Option<(String, String)> {
    let first = source.trim_start();
    if ![">>>", "Python 3", "$ "]
        .iter()
        .any(|start| first.starts_with(start))
        || !source
            .lines()
            .any(|line| after_prompt(line, ">>>").is_some())
    {
        return None;
    }
    // IDLE shows no prompt on the lines that continue a statement.
    let has_dots = source
        .lines()
        .any(|line| after_prompt(line, "...").is_some());
    let mut in_block = false;
    let mut in_script = false;
    let mut dropped = 0;
    let mut kept = Vec::new();
    for line in source.split('\n') {
        if let Some(code) = after_prompt(line, ">>>").or_else(|| after_prompt(line, "...")) {
            in_block = !has_dots && code.trim_end().ends_with([':', '(', '[', '{', ',']);
            in_script = false;
            kept.push(code);
            continue;
        }
        in_script |= ["import ", "def ", "class "]
            .iter()
            .any(|start| line.starts_with(start));
        // A traceback indents the code that it quotes.
        in_script |=
            indentation(line).is_empty() && likeness::is_code_line(line, &Functions::default());
        in_block &= line.is_empty() || line.starts_with([' ', '\t', ')', ']', '}']);
        let is_code = in_block || in_script;
        dropped += usize::from(!is_code && !line.trim().is_empty());
        kept.push(if is_code { line } else { "" });
    }
    let note = match dropped {
        0 => "The >>> prompts were ignored.".into(),
        1 => "The >>> prompts were ignored, and so was 1 line of output.".into(),
        _ => format!("The >>> prompts were ignored, and so were {dropped} lines of output."),
    };
    Some((kept.join("\n"), note))
}

fn after_prompt<'a>(line: &'a str, prompt: &str) -> Option<&'a str> {
    let rest = line.trim_start().strip_prefix(prompt)?;
    rest.strip_prefix([' ', '\u{a0}'])
        .or(rest.is_empty().then_some(rest))
}

fn odd_spaces(source: &str, reading: &Reading) -> Option<(String, String)> {
    let plain = |(offset, character): (usize, char)| match character {
        _ if character.is_ascii() || reading.in_prose(offset) => Some(character),
        '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{200e}' | '\u{200f}' | '\u{ad}' => None,
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    };
    let repaired: String = source.char_indices().filter_map(plain).collect();
    let note = "No-break and invisible spaces outside strings were read as ordinary spacing.";
    (repaired != source).then(|| (repaired, note.into()))
}

pub fn margin(source: &str, reading: &Reading) -> Option<(String, String)> {
    let lines = reading.lines(source);
    let (first, _) = lines.iter().find(|(line, _)| is_code(line))?;
    let margin = indentation(first);
    if margin.is_empty() {
        return None;
    }
    // A line further left than the first could belong to any level, unless it only closes a bracket.
    let is_outside = |&(line, in_string): &(&str, bool)| {
        let closes = line.trim_start().starts_with([')', ']', '}']);
        !in_string && is_code(line) && !closes && !line.starts_with(margin)
    };
    if lines.iter().any(is_outside) {
        return None;
    }
    let moved = lines
        .iter()
        .map(|&(line, in_string)| match line.strip_prefix(margin) {
            Some(rest) if !in_string => rest,
            _ => line,
        });
    let note = "The script was indented as a whole; its margin was ignored.";
    Some((moved.collect::<Vec<_>>().join("\n"), note.into()))
}

/// Repairs only if tabs of four and of eight columns cannot mean different scripts.
fn mixed_tabs(source: &str, reading: &Reading) -> Option<(String, String)> {
    let lines = reading.lines(source);
    if !mixes_tabs_and_spaces(&lines) {
        return None;
    }
    let mut readings = [4, 8].into_iter().filter_map(|width| {
        let expand = |&(line, in_string): &(&str, bool)| {
            let indent = if in_string { "" } else { indentation(line) };
            let advance = |at, c| {
                if c == '\t' {
                    at / width * width + width
                } else {
                    at + 1
                }
            };
            " ".repeat(indent.chars().fold(0, advance)) + &line[indent.len()..]
        };
        let text = lines.iter().map(expand).collect::<Vec<_>>().join("\n");
        let reading = Reading::of(&text);
        reading
            .first_error
            .is_none()
            .then_some((width, text, reading.kinds))
    });
    let (width, text, kinds) = readings.next()?;
    readings.all(|(_, _, other)| other == kinds).then(|| {
        (
            text,
            format!("Tabs and spaces were mixed; a tab was read as {width} columns."),
        )
    })
}

pub fn mixes_tabs_and_spaces(lines: &[(&str, bool)]) -> bool {
    let code = || {
        lines
            .iter()
            .filter(|(line, in_string)| !in_string && !line.trim().is_empty())
    };
    [' ', '\t']
        .iter()
        .all(|&blank| code().any(|(line, _)| indentation(line).contains(blank)))
}
