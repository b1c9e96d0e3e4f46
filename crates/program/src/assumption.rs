//! What a search takes on trust, because covering it would rule out nearly every proof.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assumption {
    /// Values that were not tried go as those that were.
    RandomValues,
    /// A timeout longer than a brief hold-up does not fire early.
    LongTimeouts,
    /// One thread is late, once.
    OneHoldUp,
    /// Hold-ups of the lengths that were left out go as the others do.
    HoldUpLengths,
    /// It does not matter which of two threads read the clock first.
    ClockOrder,
    /// A set whose order depends on addresses or on hashes of text has the order that it has here.
    SetOrder,
    /// A thread does not get the ident of one that has ended.
    Idents,
    /// A pool knows which of its workers are idle.
    IdleWorkers,
    /// It does not matter how long the threads are measured to take.
    Durations,
    /// A server answers as its stand-in does.
    Replies,
    /// Importing from the library adds one module to the table of modules, at once.
    Imports,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Assumptions(u16);

impl Assumption {
    pub const ALL: [Self; 11] = [
        Self::RandomValues,
        Self::LongTimeouts,
        Self::OneHoldUp,
        Self::HoldUpLengths,
        Self::ClockOrder,
        Self::SetOrder,
        Self::Idents,
        Self::IdleWorkers,
        Self::Durations,
        Self::Replies,
        Self::Imports,
    ];
}

impl Assumptions {
    pub fn add(&mut self, assumption: Assumption) {
        self.0 |= 1 << assumption as u16;
    }

    pub fn remove(&mut self, assumption: Assumption) {
        self.0 &= !(1 << assumption as u16);
    }

    pub fn add_all(&mut self, others: Self) {
        self.0 |= others.0;
    }

    pub fn has(self, assumption: Assumption) -> bool {
        self.0 & 1 << assumption as u16 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Assumption> {
        Assumption::ALL.into_iter().filter(move |&it| self.has(it))
    }
}
