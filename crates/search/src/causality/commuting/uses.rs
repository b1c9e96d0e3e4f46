//! What each object has had done to it so far, and by whom.

use photofinish_program::Part;
use rustc_hash::FxHashMap;

/// For each actor, the latest of its steps that is before some point. Steps count from 1.
pub(super) type Clock = Vec<u32>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Read,
    Sum,
    Collect,
    Write,
}

/// For each kind, each actor's latest step with such an access.
#[derive(Default)]
pub(super) struct Uses(pub [FxHashMap<usize, u32>; 4]);

#[derive(Default)]
pub(super) struct Object {
    pub whole: Uses,
    pub any_part: Uses,
    pub parts: FxHashMap<Part, Uses>,
    /// If it is shuffled, the part that was added to. No key of a list is then what it seems.
    shuffled: Option<Part>,
}

/// An object that some step waits at.
#[derive(Default)]
pub(super) struct Gates {
    /// Its last write, and the gates that were open before that.
    pub last: Option<(Clock, usize, u8)>,
    /// For each gate, the clock of the write that last opened it, and the step that last shut it.
    pub opened: [Clock; 8],
    pub shut: [(usize, u32); 8],
}

impl Object {
    /// `None` if the access could see an order that depends on the schedule.
    pub(super) fn use_order(
        &mut self,
        part: Part,
        kind: Kind,
        is_blind: bool,
        clock: &Clock,
    ) -> Option<()> {
        let mut collectors = self.whole.0[Kind::Collect as usize]
            .iter()
            .chain(&self.any_part.0[Kind::Collect as usize]);
        match (kind, self.shuffled) {
            (Kind::Collect, None | Some(Part::Shape)) => {
                let is_late = collectors.all(|(&actor, &step)| is_before((actor, step), clock));
                self.shuffled = (!is_late || self.shuffled.is_some()).then_some(part);
            }
            (Kind::Collect, _) | (_, None) => {}
            (Kind::Write, _) if is_blind => self.shuffled = None,
            (_, Some(added)) => (is_blind || !added.overlaps(part)).then_some(())?,
        }
        Some(())
    }
}

impl Uses {
    /// Of those that conflict with one of this kind.
    pub(super) fn are_before(&self, kind: Kind, clock: &Clock) -> bool {
        let kinds = [Kind::Read, Kind::Sum, Kind::Collect, Kind::Write].into_iter();
        let conflicting = kinds.filter(|&other| other != kind || kind == Kind::Write);
        let mut uses = conflicting.flat_map(|other| &self.0[other as usize]);
        uses.all(|(&actor, &step)| is_before((actor, step), clock))
    }
}

impl Gates {
    /// What a write did to the gates only shows at the next access.
    pub(super) fn catch_up(&mut self, open: u8) {
        let Some((clock, actor, before)) = self.last.take_if(|last| last.2 != open) else {
            return;
        };
        for gate in (0..8).filter(|gate| (before ^ open) >> gate & 1 != 0) {
            match open >> gate & 1 {
                0 => self.shut[gate] = (actor, clock[actor]),
                _ => self.opened[gate].clone_from(&clock),
            }
        }
    }
}

pub(super) fn join(clock: &mut Clock, other: &Clock) {
    clock.resize(clock.len().max(other.len()), 0);
    clock
        .iter_mut()
        .zip(other)
        .for_each(|(own, other)| *own = (*own).max(*other));
}

pub(super) fn is_before((actor, step): (usize, u32), clock: &Clock) -> bool {
    clock.get(actor).copied().unwrap_or(0) >= step
}
