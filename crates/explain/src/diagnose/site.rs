//! How a conclusion points at code, and at a thread.

use photofinish_report::recording::{Frame, Span, ThreadIndex};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Site {
    /// The line that a reader is sent to; 0 for code with no place in the script.
    pub line: u32,
    /// The exact expression.
    pub span: Span,
}

impl Site {
    /// Cited by the line on which the expression itself starts.
    pub(crate) fn at(span: Span) -> Self {
        Self {
            line: span.line,
            span,
        }
    }
}

/// A thread that may not have been started in the run that went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Party {
    Here(ThreadIndex),
    InPassingRun(ThreadIndex),
}

impl Party {
    pub fn here(self) -> Option<ThreadIndex> {
        match self {
            Self::Here(thread) => Some(thread),
            Self::InPassingRun(_) => None,
        }
    }
}

/// The frames of the user's own code, innermost first.
pub(crate) fn own_frames(stack: &[Frame]) -> impl DoubleEndedIterator<Item = &Frame> {
    stack.iter().filter(|frame| frame.library.is_none())
}
