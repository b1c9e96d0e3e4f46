//! A smaller size of a script that is too large to prove.

use serde::{Deserialize, Serialize};

use crate::recording::Span;
use crate::verdict::Verdict;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Smaller {
    /// In the script's order.
    pub edits: Vec<Resizing>,
    /// What a brief check of the smaller script gave.
    pub verdict: Verdict,
    /// The edits in words: "1000 to 2 on line 7".
    pub change: String,
    /// What to do, and what comes of it, in sentences.
    pub advice: String,
}

/// One number of the script, and what takes its place.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resizing {
    pub span: Span,
    pub from: String,
    pub to: String,
}

impl Smaller {
    /// `None` if this is not the script that it was made for. That may still have the margin or the
    /// prompts that it was pasted with, so a number can be further along its line.
    pub fn apply(&self, source: &str) -> Option<String> {
        let mut lines: Vec<String> = source.split_inclusive('\n').map(Into::into).collect();
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        for Resizing { span, from, to } in self.edits.iter().rev() {
            let line = lines.get_mut((span.line as usize).checked_sub(1)?)?;
            let mut starts = line.char_indices().skip(span.column as usize);
            let (at, _) = starts.find(|&(at, _)| {
                let rest = line[at..].strip_prefix(from);
                !line[..at].ends_with(is_in_word)
                    && rest.is_some_and(|it| !it.starts_with(is_in_word))
            })?;
            line.replace_range(at..at + from.len(), to);
        }
        Some(lines.concat())
    }
}
