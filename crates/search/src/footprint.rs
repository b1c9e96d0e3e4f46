//! What a step touches, in a form that can be compared with the steps of later runs.

use smallvec::SmallVec;

use crate::access::{Access, ObjectId, Part};
use crate::order::{Race, Second};
use crate::trace::Trace;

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
        let misled = |second| trace.step(second).follows_values && first.iter().any(|it| it.write);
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
        let reshapes = |access: &&Access| access.write && !matches!(access.part, Part::Key(_));
        let gated = usize::from(trace.step(second).gate != 0);
        for change in first.iter().filter(reshapes) {
            for access in &mut accesses[gated..] {
                // A key may now be missing, or a try may now succeed. A plain look stays a look.
                let gates = access.open_gates | change.open_gates;
                if access.object == change.object && (access.part != Part::Whole || gates != 0) {
                    (access.part, access.write) = (Part::Whole, true);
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
            (mine.write || theirs.write)
                && self.may_be_same(mine.object, theirs.object)
                && mine.part.overlaps(theirs.part)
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
