//! What built-in code does with an object, and what each such use amounts to.

use rustpython_vm::PyObject;

pub type Uses<'a> = [(&'a PyObject, Use)];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    /// Keeps it, or hands it on.
    Nothing,
    /// Reads its length.
    Size,
    /// Reads it, but does not advance an iterator.
    Look,
    /// Reads its items, or runs through it.
    Items,
    /// As `Items` for a dict, and as `Deep` for anything else.
    Pairs,
    /// Reads its items, and theirs.
    Deep,
    /// As `Deep`, and their attributes too.
    Attributes,
    /// As `Attributes`, down to this many attributes or items in a row. It is at least 1.
    Within(u8),
    Change,
    /// Changes it, and reads all that it holds.
    Rearrange,
    /// May change anything that it leads to.
    Unknown,
}

impl Use {
    /// Whether it could take items from an iterator, now or through something that it makes.
    pub const fn draws_on(self) -> bool {
        !matches!(self, Self::Nothing | Self::Size)
    }

    /// Whether it takes items from an iterator now.
    pub const fn advances(self) -> bool {
        self.draws_on() && !matches!(self, Self::Look)
    }

    /// Whether it may use the objects that a container holds, and not only hand them on.
    pub const fn reaches_inside(self) -> bool {
        match self {
            Self::Nothing | Self::Size | Self::Look | Self::Items | Self::Change => false,
            Self::Pairs | Self::Deep | Self::Attributes | Self::Rearrange | Self::Unknown => true,
            Self::Within(_) => true,
        }
    }

    pub const fn reads_attributes(self) -> bool {
        matches!(self, Self::Attributes | Self::Within(_) | Self::Unknown)
    }

    pub const fn changes(self) -> bool {
        match self {
            Self::Nothing | Self::Size | Self::Look | Self::Items => false,
            Self::Pairs | Self::Deep | Self::Attributes | Self::Within(_) => false,
            Self::Change | Self::Rearrange | Self::Unknown => true,
        }
    }

    pub const fn reaches_inside_or_changes(self) -> bool {
        self.reaches_inside() || self.changes()
    }

    /// What a built-in that makes these uses of its first argument, and of its others, does with the
    /// values that Python gives back to it. It reads them as it does its arguments, and changes none.
    pub const fn of_callbacks(first: Self, others: Self) -> Self {
        use Use::{Change, Deep, Items, Look, Nothing, Pairs, Size};
        match (first, others) {
            (Nothing | Change, Nothing | Change) => Nothing,
            (Nothing | Change, read @ (Size | Look | Items | Pairs))
            | (read @ (Size | Look | Items | Pairs), Nothing)
            | (read @ Size, Size)
            | (read @ Look, Look)
            | (read @ Items, Items)
            | (read @ Pairs, Pairs) => read,
            _ => Deep,
        }
    }
}
