//! A value as a reader sees it, with the facts that a diagnosis may rest on.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Value {
    /// Bounded in size, and made without running any of the script's code. Only for showing, and
    /// for telling whether two values look alike.
    pub text: String,
    pub kind: ValueKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ValueKind {
    None,
    Bool(bool),
    Integer(i64),
    /// Finite, as JSON has no other numbers.
    Real(f64),
    EmptyText,
    /// A list, tuple, dict, set or deque with nothing in it.
    EmptyContainer,
    /// A module, class, function or method.
    Code,
    Generator,
    /// A bare `object()`, which can only stand for "no value".
    Sentinel,
    /// Any other object whose text tells only its class, such as a lock or a thread.
    Opaque,
    /// A list or tuple that starts with something opaque, as a list of threads does.
    OpaqueItems,
    /// An object of the script's, shown with its attributes.
    Instance,
    Other,
}

impl Value {
    pub fn new(text: impl Into<String>, kind: ValueKind) -> Self {
        Self {
            text: text.into(),
            kind,
        }
    }
}

impl ValueKind {
    /// Its text says what it is, and nothing of what it holds.
    pub fn is_opaque(self) -> bool {
        matches!(
            self,
            Self::Code | Self::Generator | Self::Sentinel | Self::Opaque
        )
    }

    /// It is what things hold before they are set up, or after they are taken down.
    pub fn is_blank(self) -> bool {
        matches!(
            self,
            Self::None
                | Self::Bool(false)
                | Self::Integer(0)
                | Self::Real(0.0)
                | Self::EmptyText
                | Self::EmptyContainer
        )
    }
}
