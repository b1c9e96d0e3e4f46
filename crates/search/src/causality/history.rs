//! Finds the earlier steps that a new one conflicts with, without looking at them all.
//!
//! For each object, and each part of one, it keeps every thread's latest access of each kind. An
//! access *stands in for* an earlier one if it conflicts with it, and with all that the earlier one
//! conflicts with. The earlier one is then forgotten. What conflicts is asked of [`AccessKind`].
//!
//! Invariant: every earlier step that conflicts with the new one is listed, or happens before one
//! that is.
//!
//! After `A reads x, B reads x, C writes x`, the write stands in for both reads. When D then writes
//! x, only C's step is listed, and the reads happen before that.

use photofinish_program::{Access, AccessKind, Gate, ObjectId, Part, ThreadId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Debug, Default)]
pub(crate) struct History {
    objects: FxHashMap<ObjectId, Object>,
    parts: FxHashMap<(ObjectId, Part), Latest>,
}

#[derive(Debug, Default)]
struct Object {
    whole: Latest,
    any_part: Latest,
    /// Each step that changed the whole, with the gates that were open before it.
    changes: SmallVec<[(u32, u8); 2]>,
}

/// For each kind of access, the latest step in which each thread made one.
#[derive(Debug, Default)]
struct Latest([SmallVec<[(ThreadId, u32); 2]>; AccessKind::ALL.len()]);

impl History {
    pub fn clear(&mut self) {
        self.objects.clear();
        self.parts.clear();
    }

    /// Adds a step, and lists earlier steps that conflict with it. The list may name the step itself.
    pub fn add(&mut self, thread: ThreadId, step: u32, accesses: &[Access], found: &mut Vec<u32>) {
        for access in accesses {
            let (object, kind) = (self.objects.entry(access.object).or_default(), access.kind);
            object.whole.list_conflicts(kind, found);
            if access.part != Part::Whole {
                let part = self.parts.entry((access.object, access.part)).or_default();
                part.list_conflicts(kind, found);
                part.forget_behind(kind);
                part.note(kind, thread, step);
                object.any_part.note(kind, thread, step);
                continue;
            }
            object.any_part.list_conflicts(kind, found);
            object.any_part.forget_behind(kind);
            object.whole.forget_behind(kind);
            object.whole.note(kind, thread, step);
            if kind.changes() && object.changes.last().is_none_or(|last| last.0 != step) {
                let first = accesses.iter().find(|first| first.object == access.object);
                let open_gates = first.unwrap_or(access).open_gates;
                object.changes.push((step, open_gates));
            }
        }
    }

    /// The changes to a gate's object before `step`, each with the gates that it found open.
    pub fn writes(&self, gate: Gate, step: u32) -> &[(u32, u8)] {
        let object = self.objects.get(&gate.object);
        let changes = object.map_or(&[][..], |object| &object.changes);
        &changes[..changes.partition_point(|change| change.0 < step)]
    }
}

impl Latest {
    #[inline]
    fn list_conflicts(&self, kind: AccessKind, found: &mut Vec<u32>) {
        for earlier in AccessKind::ALL {
            if !kind.commutes_with(earlier) {
                found.extend(self.0[earlier as usize].iter().map(|entry| entry.1));
            }
        }
    }

    #[inline]
    fn forget_behind(&mut self, kind: AccessKind) {
        for earlier in AccessKind::ALL {
            if stands_in_for(kind, earlier) {
                self.0[earlier as usize].clear();
            }
        }
    }

    #[inline]
    fn note(&mut self, kind: AccessKind, thread: ThreadId, step: u32) {
        let entries = &mut self.0[kind as usize];
        match entries.iter_mut().rev().find(|entry| entry.0 == thread) {
            Some(entry) => entry.1 = step,
            None => entries.push((thread, step)),
        }
    }
}

#[inline]
fn stands_in_for(later: AccessKind, earlier: AccessKind) -> bool {
    let is_kept_behind = |next| earlier.commutes_with(next) || !later.commutes_with(next);
    !later.commutes_with(earlier) && AccessKind::ALL.into_iter().all(is_kept_behind)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn lists_only_conflicts_and_enough_of_them_to_reach_the_rest() {
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut history = History::default();
            let mut steps: Vec<(ThreadId, Access, BTreeSet<u32>)> = Vec::new();
            for step in 0..14 {
                let thread = ThreadId(rng.u32(..3));
                let access = Access {
                    object: ObjectId::Made {
                        thread: 0,
                        serial: rng.u32(..2),
                    },
                    part: [Part::Whole, Part::Shape, Part::Key(0), Part::Key(1)][rng.usize(..4)],
                    kind: AccessKind::ALL[rng.usize(..AccessKind::ALL.len())],
                    open_gates: 0,
                };
                let mut listed = Vec::new();
                history.add(thread, step, &[access], &mut listed);
                let conflicts = |&other: &u32| steps[other as usize].1.conflicts_with(&access);
                assert!(listed.iter().all(conflicts), "seed {seed}");

                listed.extend((0..step).filter(|&other| steps[other as usize].0 == thread));
                let mut before = BTreeSet::from_iter(listed.iter().copied());
                before.extend(listed.iter().flat_map(|&other| &steps[other as usize].2));
                let mut conflicting = (0..step).filter(conflicts);
                assert!(conflicting.all(|it| before.contains(&it)), "seed {seed}");
                steps.push((thread, access, before));
            }
        }
    }
}
