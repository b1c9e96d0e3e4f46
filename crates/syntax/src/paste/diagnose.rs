//! Names the cause of a syntax error that comes from where the script was copied, where a repair
//! would be a guess.

use super::reading::Reading;
use super::repairs::mixes_tabs_and_spaces;
use crate::SourceError;

pub fn cause(source: &str, reading: &Reading) -> Option<SourceError> {
    let offset = reading.first_error?.min(source.len());
    let before = source.get(..offset)?;
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = source[start..].split('\n').next()?;
    let error = |column: usize, message: String| SourceError {
        message,
        line: Some(before.matches('\n').count() as u32 + 1),
        column: Some(column as u32),
    };

    let mut code = String::new();
    for (column, (at, character)) in line.char_indices().enumerate() {
        if reading.in_prose(start + at) {
            code.push('"');
        } else if let Some(message) = typographic(character) {
            return Some(error(column, message));
        } else {
            code.push(character);
        }
    }
    let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
    if let Some(fix) = python_2(code.trim()) {
        let message = format!("This is Python 2, and Photofinish runs Python 3: {fix}.");
        return Some(error(indent, message));
    }
    if let Some(message) = copied(code.trim(), source) {
        return Some(error(indent, message.into()));
    }
    (offset <= start + indent && mixes_tabs_and_spaces(&reading.lines(source))).then(|| {
        let message = "The indentation mixes tabs and spaces, so it is not clear which block this \
                       line is in. Indent with spaces only.";
        error(indent, message.into())
    })
}

fn typographic(character: char) -> Option<String> {
    let (name, plain) = match character {
        '“' | '”' | '„' | '«' | '»' | '″' => ("curly quotation mark", '"'),
        '‘' | '’' | '‚' | '′' | '´' => ("curly quotation mark", '\''),
        '–' | '—' | '−' | '‐' | '‑' => ("typographic dash", '-'),
        '！'..='～' => (
            "full-width character",
            char::from_u32(character as u32 - 0xfee0)?,
        ),
        _ => return None,
    };
    (!plain.is_alphanumeric()).then(|| {
        format!(
            "{character} is a {name}, as word processors write. Python needs a plain {plain} here."
        )
    })
}

/// `code` has each character of its strings replaced by a quotation mark.
fn python_2(code: &str) -> Option<&'static str> {
    let is_statement = |keyword: &str| {
        code.split([':', ';']).any(|statement| {
            let rest = statement
                .trim_start()
                .strip_prefix(keyword)
                .unwrap_or_default();
            let begins_value = |c: char| c.is_alphanumeric() || "\"_".contains(c);
            rest.starts_with([' ', '"']) && rest.trim_start().starts_with(begins_value)
        })
    };
    if is_statement("print") {
        Some("print is a function, so write print(...)")
    } else if is_statement("exec") {
        Some("exec is a function, so write exec(...)")
    } else if is_statement("raise") && code.split('(').next()?.contains(',') {
        Some("write raise Error(message), not raise Error, message")
    } else if code.contains("<>") {
        Some("write != in place of <>")
    } else {
        None
    }
}

/// What comes along with code from a notebook or a web page.
fn copied(code: &str, source: &str) -> Option<&'static str> {
    let is_magic = |mark: char| {
        let rest = code.trim_start_matches(mark);
        rest.len() < code.len() && rest.starts_with(char::is_alphabetic)
    };
    let numbered = |(line, number): (&str, u32)| {
        let digits = line
            .trim_start()
            .split(|c: char| !c.is_ascii_digit())
            .next();
        digits.and_then(|digits| digits.parse().ok()) == Some(number)
    };
    let assigned = code.split_once("= ").map_or("", |(_, value)| value);
    if is_magic('%') || is_magic('!') || assigned.starts_with(['%', '!']) {
        Some("This is a command for a notebook or IPython, and not Python. Remove the line.")
    } else if code.starts_with("In [") && code.contains("]:") {
        Some("This is an IPython prompt. Copy the code without its prompts and output.")
    } else if ["&lt;", "&gt;", "&quot;", "&amp;"]
        .iter()
        .any(|entity| code.contains(entity))
    {
        Some(
            "This line has HTML escapes, such as &lt; for <. Copy the code from the page as it is shown, not from its source.",
        )
    } else if source
        .trim_start()
        .lines()
        .zip(1..=3)
        .filter(|&pair| numbered(pair))
        .count()
        == 3
    {
        Some("The lines begin with their line numbers. Copy the code without them.")
    } else {
        None
    }
}
