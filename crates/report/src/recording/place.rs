//! What an event touches, and how the script reaches it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An index into a recording's places.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlaceIndex(pub u32);

/// A variable, attribute, item, container or synchronisation object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// `path` as the user would write it: `counter`, `accounts[1].balance`, `forks[2]`.
    pub name: String,
    pub path: Path,
    /// Places with the same number are parts of one object. Globals are parts of their module.
    pub object: u32,
    pub kind: PlaceKind,
    /// Whether the script's own variables lead to it. If not, it belongs to the library.
    pub named: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PlaceKind {
    /// A global or a closure variable.
    Variable,
    Attribute,
    Item,
    /// All of a container, iterator or generator. It overlaps the object's items.
    Whole,
    /// A file or a folder: whether it is there, and what it holds.
    File,
    /// The results that `lru_cache` keeps for a function.
    Cache,
    Sync(SyncKind, Flavour),
}

/// The class that is modelled, whatever subclass the script uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SyncKind {
    Lock,
    RLock,
    Condition,
    Event,
    Semaphore,
    Barrier,
    Queue,
    Future,
    Executor,
    /// A thread or a task.
    Thread,
    EventLoop,
    /// State of the runtime's own that threads take steps on, such as a random generator's.
    Internal,
}

/// Whether something is for threads or for asyncio's tasks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Flavour {
    Threading,
    Asyncio,
}

/// The way from a variable to a place: `accounts`, then `[1]`, then `.balance`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path {
    /// A variable or, if none leads there, a description such as `<Lock>`.
    pub root: String,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Part {
    Attribute(String),
    /// With the index or key as it is shown.
    Item(String),
}

impl Path {
    pub fn of(root: impl Into<String>) -> Self {
        Self {
            root: root.into(),
            parts: Vec::new(),
        }
    }

    pub fn then(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// The container of its last item: `accounts` for `accounts[1].balance`.
    pub fn container(&self) -> Option<Self> {
        let is_item = |part: &Part| matches!(part, Part::Item(_));
        Some(Self {
            root: self.root.clone(),
            parts: self.parts[..self.parts.iter().rposition(is_item)?].to_vec(),
        })
    }

    /// The container, if the place is one of its items, and otherwise the place.
    pub fn without_item(&self) -> Self {
        let mut whole = self.clone();
        whole.parts.pop_if(|part| matches!(part, Part::Item(_)));
        whole
    }

    /// The names of its attributes, in order.
    pub fn attributes(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Attribute(name) => Some(name.as_str()),
            Part::Item(_) => None,
        })
    }

    /// The parts from its first attribute on, which stay the same whatever the object is called.
    pub fn member(&self) -> Option<&[Part]> {
        let is_attribute = |part: &Part| matches!(part, Part::Attribute(_));
        Some(&self.parts[self.parts.iter().position(is_attribute)?..])
    }

    /// The parts that follow `owner`, if this path leads through it.
    pub fn beyond(&self, owner: &Self) -> Option<&[Part]> {
        let rest = self.parts.strip_prefix(owner.parts.as_slice())?;
        (self.root == owner.root).then_some(rest)
    }

    /// It leads through an attribute of `owner`.
    pub fn is_attribute_of(&self, owner: &Self) -> bool {
        matches!(self.beyond(owner), Some([Part::Attribute(_), ..]))
    }

    /// It is the dict of an object's attributes.
    pub fn is_namespace(&self) -> bool {
        self.attributes().next_back() == Some("__dict__") && self.without_item() == *self
    }

    /// It leads through an attribute that Python's convention keeps to its class.
    pub fn is_private(&self) -> bool {
        let is_private =
            |part: &Part| matches!(part, Part::Attribute(name) if name.starts_with('_'));
        self.parts.iter().any(is_private)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.root)?;
        self.parts.iter().try_for_each(|part| match part {
            Part::Attribute(name) => write!(formatter, ".{name}"),
            Part::Item(key) => write!(formatter, "[{key}]"),
        })
    }
}
