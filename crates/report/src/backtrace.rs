//! A thread's stack at one moment.

use serde::{Deserialize, Serialize};

use crate::recording::Span;

/// Folded for display, innermost first.
pub type Backtrace = Vec<Row>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "row", rename_all = "lowercase")]
pub enum Row {
    Frame(Frame),
    /// Frames outside the script, shown as one line that opens: "3 frames in concurrent.futures".
    Library {
        text: String,
        frames: Vec<Frame>,
    },
    /// Frames left out, as they repeat those above or pass the limit: "frame 1 repeats 48 more times".
    Gap {
        text: String,
        count: u32,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    /// From 0, innermost first.
    pub number: u32,
    /// Qualified: `Account.deposit`, `<module>`.
    pub function: String,
    pub line: u32,
    /// The module that `line` is in, unless that is the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub arguments: Vec<Value>,
    /// The frame is outside the script and its modules.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub library: bool,
    /// The library module's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<String>,
    pub span: Span,
    /// The script's line, without its indentation. Empty in the library.
    pub code: String,
    /// The characters of `code` to underline: from the first, up to the second.
    pub underline: (u32, u32),
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locals: Vec<Value>,
}

/// A name or an expression, and its value as Python would show it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub name: String,
    pub value: String,
}
