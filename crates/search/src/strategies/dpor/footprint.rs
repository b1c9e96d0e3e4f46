//! What a step touches, in a form that can be compared with the steps of later runs.
//!
//! Two things make that a guess. An object that was *found*, and numbered only after the two runs
//! parted, may be any found object of its kind. And a step that is moved ahead of a write finds
//! other values, so it may touch other places.
//!
//! Invariant: a footprint conflicts with everything that the real step would.
//!
//! `d.setdefault(k)` only reads its key after another thread has inserted that key. Moved ahead of
//! the insertion, it would write the key and the shape, so the guess is a write to all of `d`.

use photofinish_program::{Access, AccessKind, ObjectId, Part};
use smallvec::SmallVec;

use crate::causality::order::{Race, Second};
use crate::running::trace::Trace;

/// May be wider than the truth, which costs runs but loses none.
#[derive(Debug, Clone, Default)]
pub(crate) struct Footprint {
    accesses: SmallVec<[Access; 2]>,
    /// Found objects from this serial on were numbered after the runs parted.
    numbered: u32,
    anything: bool,
}

impl Footprint {
    /// For comparing with runs that share the steps before `fork`.
    pub fn of(trace: &Trace, step: u32, fork: u32) -> Self {
        Self {
            accesses: trace.accesses(step).into(),
            numbered: trace.step(fork).numbered,
            anything: false,
        }
    }

    /// What the second step of a race may touch if it goes first. It is for comparing with steps
    /// of the same run, until [`Self::forked`].
    pub fn reversed(trace: &Trace, race: &Race) -> Self {
        let first = trace.accesses(race.first);
        // Going ahead of a step that only reads, it finds the same values.
        let misled =
            |second| trace.step(second).follows_values && first.iter().any(|it| it.kind.changes());
        let second = match race.second {
            Second::Taken(second) if !misled(second) && trace.step(second).gate == 0 => second,
            Second::Taken(second) if !trace.step(second).follows_values => second,
            _ => {
                return Self {
                    anything: true,
                    ..Self::default()
                };
            }
        };
        let mut accesses: SmallVec<[Access; 2]> = trace.accesses(second).into();
        let reshapes =
            |access: &&Access| access.kind.changes() && !matches!(access.part, Part::Key(_));
        let gated = usize::from(trace.step(second).gate != 0);
        for change in first.iter().filter(reshapes) {
            for access in &mut accesses[gated..] {
                // A key may now be missing, or a try may now succeed. A plain look stays a look.
                let gates = access.open_gates | change.open_gates;
                if access.object == change.object && (access.part != Part::Whole || gates != 0) {
                    (access.part, access.kind) = (Part::Whole, AccessKind::Write);
                }
            }
        }
        Self {
            accesses,
            numbered: u32::MAX,
            anything: false,
        }
    }

    pub fn forked(mut self, trace: &Trace, fork: u32) -> Self {
        self.numbered = trace.step(fork).numbered;
        self
    }

    pub fn conflicts_with(&self, accesses: &[Access]) -> bool {
        let clash = |mine: &Access, theirs: &Access| {
            self.may_be_same(mine.object, theirs.object) && mine.conflicts_on_one_object(theirs)
        };
        let touched = |mine| accesses.iter().any(|theirs| clash(mine, theirs));
        self.anything || self.accesses.iter().any(touched)
    }

    /// `current` is of the run that has just been made.
    pub fn conflicts_with_guess(&self, current: &Self) -> bool {
        current.anything || self.conflicts_with(&current.accesses)
    }

    pub fn size(&self) -> usize {
        1 + self.accesses.len() / 3
    }

    fn may_be_same(&self, mine: ObjectId, theirs: ObjectId) -> bool {
        match (mine, theirs) {
            (
                ObjectId::Found { kind, serial },
                ObjectId::Found {
                    kind: their_kind,
                    serial: their_serial,
                },
            ) if serial.min(their_serial) >= self.numbered => kind == their_kind,
            _ => mine == theirs,
        }
    }
}
