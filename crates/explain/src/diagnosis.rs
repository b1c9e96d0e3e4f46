//! What an analysis concludes, before the story is built around it.

use photofinish_report::Pattern;
use photofinish_report::recording::ThreadIndex;

#[derive(Debug, Default)]
pub struct Diagnosis {
    pub pattern: Option<Pattern>,
    pub variable: Option<String>,
    pub summary: String,
    pub remarks: Vec<String>,
    pub advice: Option<String>,
    /// The events that make up the bug. The story never leaves one out.
    pub keys: Vec<Key>,
    pub pair: Option<Pair>,
    /// For a bug that fits no pattern.
    pub title: Option<&'static str>,
    /// The line that another thread should have run first, and had not when the run ended.
    pub pending: Option<(ThreadIndex, u32)>,
    /// The run that this one is compared with has the same bug, and only prints something else.
    pub in_usual_run: bool,
}

#[derive(Debug, Clone)]
pub struct Key {
    pub at: usize,
    pub note: Option<Note>,
}

/// "overwrites", followed by the step of another event.
#[derive(Debug, Clone)]
pub struct Note {
    pub text: String,
    pub step_of: Option<usize>,
}

/// Two conflicting events. The text is: the later step, `verb`, the earlier step, `rest`.
#[derive(Debug, Clone)]
pub struct Pair {
    pub earlier: usize,
    pub later: usize,
    pub verb: String,
    pub rest: String,
}

impl Key {
    pub fn plain(at: usize) -> Self {
        Self { at, note: None }
    }

    pub fn noted(at: usize, text: impl Into<String>) -> Self {
        Self {
            at,
            note: Some(Note {
                text: text.into(),
                step_of: None,
            }),
        }
    }

    pub fn citing(at: usize, text: &str, other: usize) -> Self {
        Self {
            at,
            note: Some(Note {
                text: text.into(),
                step_of: Some(other),
            }),
        }
    }
}

impl Pair {
    pub fn new(
        later: usize,
        verb: impl Into<String>,
        earlier: usize,
        rest: impl Into<String>,
    ) -> Self {
        Self {
            earlier,
            later,
            verb: verb.into(),
            rest: rest.into(),
        }
    }
}
