//! Where a thread stands, and the exception that it may have raised there.

use serde::{Deserialize, Serialize};

use super::value::Value;
use crate::lines;

/// An index into a recording's threads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ThreadIndex(pub u32);

/// [Lines](crate::lines) count from 1, and columns, in characters, from 0. The end is exclusive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "StoredSpan", into = "StoredSpan")]
pub struct Span {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredSpan {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<u32>,
}

impl From<Span> for StoredSpan {
    fn from(span: Span) -> Self {
        Self {
            line: lines::own(span.line),
            column: span.column,
            end_line: lines::own(span.end_line),
            end_column: span.end_column,
            source: Some(lines::source_of(span.line)).filter(|&source| source != 0),
        }
    }
}

impl From<StoredSpan> for Span {
    fn from(stored: StoredSpan) -> Self {
        let StoredSpan {
            line,
            column,
            end_line,
            end_column,
            source,
        } = stored;
        Self {
            line,
            column,
            end_line,
            end_column,
        }
        .in_source(source.unwrap_or(0))
    }
}

impl Span {
    pub fn in_source(self, source: u32) -> Self {
        Self {
            line: lines::in_source(source, self.line),
            end_line: lines::in_source(source, self.end_line),
            ..self
        }
    }

    pub fn start(self) -> (u32, u32) {
        (self.line, self.column)
    }

    pub fn end(self) -> (u32, u32) {
        (self.end_line, self.end_column)
    }

    pub fn covers(self, inner: Self) -> bool {
        self.start() <= inner.start() && inner.end() <= self.end()
    }
}

/// Innermost first, without the runtime's own frames.
pub type Stack = Box<[Frame]>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Qualified: `Account.deposit`, `<module>`.
    pub function: String,
    /// No `def` gave it a name: it is a lambda, a generator expression or a module.
    pub anonymous: bool,
    /// For a frame outside the script.
    pub library: Option<Library>,
    pub span: Span,
    pub arguments: Vec<Variable>,
    /// The other local variables that have a value.
    pub locals: Vec<Variable>,
}

impl Frame {
    pub fn is_in(&self, package: Package) -> bool {
        (self.library.as_ref()).is_some_and(|library| library.package == package)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Library {
    /// In full: `concurrent.futures.thread`.
    pub module: String,
    pub package: Package,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Package {
    Asyncio,
    Concurrent,
    Other,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exception {
    /// The bare class name.
    pub class: String,
    pub kind: ExceptionKind,
    pub message: String,
    pub stack: Stack,
    pub cause: Option<Box<Exception>>,
    /// Absent where `raise ... from` hides it.
    pub context: Option<Box<Exception>>,
    /// The members of an exception group.
    pub members: Vec<Exception>,
}

/// The classes that a diagnosis tells apart. A subclass of one is `Other`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExceptionKind {
    Assertion,
    BrokenBarrier,
    Runtime,
    Timeout,
    Type,
    Value,
    Other,
}
