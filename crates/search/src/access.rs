//! What a step touches, and when two steps conflict.

/// Names an object that threads can share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ObjectId {
    /// Named after the thread that made it and that thread's history, so alike in every run.
    Made { thread: u32, serial: u32 },
    /// Numbered when first touched. That is exact within a run, but between two runs any two
    /// found objects of one `kind` may be the same object.
    Found { kind: u32, serial: u32 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// Overlaps every part.
    Whole,
    /// Which keys there are, and their order: written by an insertion, read by a negative index.
    Shape,
    /// A name, index or key, by a hash that is alike in every run.
    Key(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access {
    pub object: ObjectId,
    pub part: Part,
    pub write: bool,
    /// For an object with gates, one bit for each that was open before this step.
    pub open_gates: u8,
}

/// A condition that a step can wait for: a lock is free, a queue has an item, a thread has ended.
/// Only a write to the whole of `object` opens or shuts it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Gate {
    pub object: ObjectId,
    /// One bit of [`Access::open_gates`].
    pub bit: u8,
}

impl Access {
    /// Whether the order of two accesses of one run matters.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.object == other.object && (self.write || other.write) && self.part.overlaps(other.part)
    }
}

impl Part {
    pub fn overlaps(self, other: Self) -> bool {
        self == Self::Whole || other == Self::Whole || self == other
    }
}
