//! What a step touches, and the one relation that says when the order of two steps matters.
//!
//! An *access* is of some [`AccessKind`], to some [`Part`] of an object. Two accesses *conflict* if
//! their objects are the same, their parts overlap and their kinds do not commute. Everything else
//! that reasons about order asks these three questions here, so a new kind is added in one place.
//!
//! Invariant: swapping two neighbouring steps of different threads, with no conflict between them,
//! changes nothing that any thread can see.
//!
//! `d["a"] = 1`, for a new key, writes `Key("a")` and `Shape` of `d`. It commutes with `d["b"]`,
//! which reads `Key("b")`. It conflicts with `len(d)`, which reads `Shape`, and with `repr(d)`,
//! which reads `Whole`.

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
pub enum AccessKind {
    Read,
    /// May read as well.
    Write,
    /// Listed beside a write whose halfway state a read could see, though another write would wait.
    Midway,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access {
    pub object: ObjectId,
    pub part: Part,
    pub kind: AccessKind,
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
    #[inline]
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.object == other.object && self.conflicts_on_one_object(other)
    }

    /// The same, were both to one object. Between runs, a name may not tell whether they are.
    #[inline]
    pub fn conflicts_on_one_object(&self, other: &Self) -> bool {
        !self.kind.commutes_with(other.kind) && self.part.overlaps(other.part)
    }
}

impl AccessKind {
    pub const ALL: [Self; 3] = [Self::Read, Self::Write, Self::Midway];

    #[inline]
    pub const fn commutes_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Read, Self::Read) => true,
            (Self::Read, _) | (_, Self::Read) | (Self::Write, Self::Write) => false,
            (Self::Midway, _) | (_, Self::Midway) => true,
        }
    }

    /// Whether a later read could tell that it happened.
    #[inline]
    pub const fn changes(self) -> bool {
        !self.commutes_with(Self::Read)
    }

    #[inline]
    pub const fn write_if(writes: bool) -> Self {
        if writes { Self::Write } else { Self::Read }
    }
}

impl Part {
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self == Self::Whole || other == Self::Whole || self == other
    }
}
