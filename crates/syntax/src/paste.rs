//! Undoes what editors, web pages and consoles do to a script.
//!
//! [`decode`] gives the text that the user sees. [`tidy`] gives the text that is run, in which every
//! line keeps its number.

mod diagnose;
mod fences;
mod likeness;
mod magics;
mod notebook;
mod reading;
mod repairs;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::SourceError;
use reading::Reading;

/// The most bytes of UTF-8 in a script.
pub const SOURCE_LIMIT: usize = 200 * 1024;
/// The most bytes in a file. A notebook's outputs can be far larger than its code.
pub const FILE_LIMIT: usize = 20 * 1024 * 1024;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tidied {
    pub source: String,
    /// A sentence for each kind of damage that was repaired.
    pub notes: Vec<String>,
}

/// Reads a file as Python would, and UTF-16 too if it has a byte-order mark. A Jupyter
/// notebook gives its code cells.
pub fn decode(bytes: &[u8]) -> Result<String, SourceError> {
    if bytes.len() > FILE_LIMIT {
        return Err(error(
            "The file is longer than the limit: 200 KB for a script, or 20 MB for a notebook with \
             its outputs.",
        ));
    }
    let encoding = encoding_of(bytes)?;
    let (text, _, damaged) = encoding.decode(bytes);
    let is_notebook = notebook::is_notebook(&text);
    // Even in UTF-16, this is too much.
    if !is_notebook && bytes.len() > 2 * SOURCE_LIMIT + 2 {
        return Err(too_long());
    }
    if damaged {
        let before = text.split('\u{fffd}').next().unwrap_or_default();
        let message = format!(
            "This line is not valid {}. Save the script as UTF-8, or declare its encoding.",
            encoding.name()
        );
        return Err(error_on(before.matches('\n').count(), message));
    }
    if is_notebook {
        return notebook::script(&text);
    }
    Ok(text.into_owned())
}

/// Text as the bytes of a file with the encoding and the byte-order mark of `file`. `None` if that
/// encoding cannot hold it.
pub fn encode_like(file: &[u8], text: &str) -> Option<Vec<u8>> {
    let mark = &file[..Encoding::for_bom(file).map_or(0, |(_, length)| length)];
    let (encoding, units) = (encoding_of(file).ok()?, text.encode_utf16());
    // The library only reads UTF-16.
    let bytes = if encoding == UTF_16LE {
        units.flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        units.flat_map(u16::to_be_bytes).collect()
    } else {
        let (bytes, _, lossy) = encoding.encode(text);
        (!lossy).then(|| bytes.into_owned())?
    };
    Some([mark, &bytes].concat())
}

fn encoding_of(bytes: &[u8]) -> Result<&'static Encoding, SourceError> {
    match (Encoding::for_bom(bytes), declared_encoding(bytes)) {
        (Some((encoding, _)), _) => Ok(encoding),
        (None, None) => Ok(UTF_8),
        (None, Some((line, label))) => named_encoding(&label).ok_or_else(|| {
            let message = format!("The encoding {label} is not known. Save the script as UTF-8.");
            error_on(line, message)
        }),
    }
}

/// Repairs unambiguous damage, and names the cause of some that is not. A script that parses only
/// loses a chat page's caption, and has its line ends made `\n`, as Python does. Other syntax errors
/// are left for the compiler. What it returns is within the limits on size and nesting.
pub fn tidy(text: &str) -> Result<Tidied, SourceError> {
    let unmarked = text.strip_prefix('\u{feff}').unwrap_or(text);
    refuse_notebook(unmarked)?;
    check_size(text)?;
    let source = as_module(text);
    if let Some((before, _)) = source.split_once('\0') {
        let message = "This is not text, or is UTF-16 with no byte-order mark: it has a null \
                       character. Save the script as UTF-8.";
        return Err(error_on(before.matches('\n').count(), message));
    }
    let notes = notebook::notes(&source);
    // A notebook's cells ran as they are, and a repair could take one for output.
    let tidied = if notes.is_empty() {
        repair(source)?
    } else {
        Tidied { source, notes }
    };
    refuse_notebook(&tidied.source)?;
    let mut reading = Reading::of(&tidied.source);
    let too_deep = reading.too_deep.take();
    match too_deep.or_else(|| diagnose::cause(&tidied.source, &reading)) {
        Some(error) => Err(error),
        None => Ok(tidied),
    }
}

fn repair(source: String) -> Result<Tidied, SourceError> {
    let reading = Reading::of(&source);
    if reading.first_error.is_some()
        && let Some(tidied) = fences::script(&source, &reading)?
    {
        return Ok(tidied);
    }
    Ok(repairs::apply(source))
}

/// The lines of its code are not those of its JSON, so a report would point at the wrong text.
fn refuse_notebook(text: &str) -> Result<(), SourceError> {
    if notebook::is_notebook(text) {
        let message = "This is the JSON of a Jupyter notebook. Open the notebook as a file, or \
                       paste the code of its cells.";
        let start = text.lines().position(reading::is_code);
        return Err(error_on(start.unwrap_or(0), message));
    }
    Ok(())
}

/// A module's text as it is compiled. Nothing is repaired, as nobody pasted it.
pub fn as_module(text: &str) -> String {
    let unmarked = text.strip_prefix('\u{feff}').unwrap_or(text);
    unmarked.replace("\r\n", "\n").replace('\r', "\n")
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
    error("The script is longer than the limit of 200 KB.")
}

fn error(message: impl Into<String>) -> SourceError {
    SourceError {
        message: message.into(),
        line: None,
        column: None,
    }
}

fn error_on(index: usize, message: impl Into<String>) -> SourceError {
    SourceError {
        line: Some(index as u32 + 1),
        ..error(message)
    }
}
