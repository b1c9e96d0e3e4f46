//! Undoes what editors, web pages and consoles do to a script. Every line keeps its number.

mod diagnose;
mod reading;
mod repairs;

use encoding_rs::{Encoding, UTF_8};

use crate::SourceError;
use reading::Reading;

/// The most bytes of UTF-8 in a script.
pub const SOURCE_LIMIT: usize = 200 * 1024;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tidied {
    pub source: String,
    /// A sentence for each kind of damage that was repaired.
    pub notes: Vec<String>,
}

/// Reads a file as Python would, and UTF-16 too if it has a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, SourceError> {
    if bytes.len() > 2 * SOURCE_LIMIT + 2 {
        return Err(too_long());
    }
    let encoding = match (Encoding::for_bom(bytes), declared_encoding(bytes)) {
        (Some((encoding, _)), _) => encoding,
        (None, None) => UTF_8,
        (None, Some((line, label))) => named_encoding(&label).ok_or_else(|| {
            let message = format!("The encoding {label} is not known. Save the script as UTF-8.");
            error_on(line, message)
        })?,
    };
    let (text, _, damaged) = encoding.decode(bytes);
    if damaged {
        let before = text.split('\u{fffd}').next().unwrap_or_default();
        let message = format!(
            "This line is not valid {}. Save the script as UTF-8, or declare its encoding.",
            encoding.name()
        );
        return Err(error_on(before.matches('\n').count(), message));
    }
    Ok(text.into_owned())
}

/// Repairs unambiguous damage, and names the cause of some that is not. A script that parses only
/// has its line ends made `\n`, as Python does. Other syntax errors are left for the compiler.
/// What it returns is within the limits on size and nesting.
pub fn tidy(text: &str) -> Result<Tidied, SourceError> {
    check_size(text)?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut source = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some((before, _)) = source.split_once('\0') {
        let message = "This is not text, or is UTF-16 with no byte-order mark: it has a null \
                       character. Save the script as UTF-8.";
        return Err(error_on(before.matches('\n').count(), message.into()));
    }
    let mut notes = Vec::new();
    let mut reading = Reading::of(&source);
    for repair in repairs::IN_ORDER {
        if reading.first_error.is_none() {
            break;
        }
        if let Some((repaired, note)) = repair(&source, &reading) {
            source = repaired;
            notes.push(note);
            reading = Reading::of(&source);
        }
    }
    match reading
        .too_deep
        .take()
        .or_else(|| diagnose::cause(&source, &reading))
    {
        Some(error) => Err(error),
        None => Ok(Tidied { source, notes }),
    }
}

pub fn check_size(text: &str) -> Result<(), SourceError> {
    if text.len() > SOURCE_LIMIT {
        Err(too_long())
    } else {
        Ok(())
    }
}

/// The index of the line with a PEP 263 declaration, and the name that it gives.
fn declared_encoding(bytes: &[u8]) -> Option<(usize, String)> {
    let lines = bytes.split(|&byte| byte == b'\n').take(2);
    lines.enumerate().find_map(|(index, line)| {
        let line = String::from_utf8_lossy(line);
        let (_, rest) = line.trim_start().strip_prefix('#')?.split_once("coding")?;
        let rest = rest.strip_prefix([':', '='])?.trim_start();
        let in_name = |c: &char| c.is_ascii_alphanumeric() || "-_.".contains(*c);
        let label: String = rest.chars().take_while(in_name).collect();
        (!label.is_empty()).then_some((index, label))
    })
}

/// Python spells some names otherwise than the web does.
fn named_encoding(label: &str) -> Option<&'static Encoding> {
    let label = label.to_ascii_lowercase().replace('_', "-");
    let label = match label.as_str() {
        "cp932" => "shift-jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "mac-roman" => "macintosh",
        other => other.trim_end_matches("-sig").trim_end_matches("-unix"),
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .or_else(|| Encoding::for_label_no_replacement(label.replace('-', "").as_bytes()))
        // A declaration that could be read as ASCII is not in UTF-16.
        .map(Encoding::output_encoding)
}

fn too_long() -> SourceError {
    SourceError {
        message: "The script is longer than the limit of 200 KB.".into(),
        line: None,
        column: None,
    }
}

fn error_on(index: usize, message: String) -> SourceError {
    SourceError {
        message,
        line: Some(index as u32 + 1),
        column: None,
    }
}
