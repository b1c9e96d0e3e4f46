//! Turns a step's accesses into the cells that it read, and the values that it wrote.

use photofinish_program::{Access, Effect, ObjectId, Obstacle, Part, Place};
use rustpython_vm::builtins::PyTuple;
use rustpython_vm::frame::FrameObject;
use rustpython_vm::{PyObject, PyObjectRef, VirtualMachine};

use super::files::add_disk_access;
use super::pseudo::add_pseudo_access;
use super::{INDESCRIBABLE, Sheet};
use crate::objects::{self, Kind, kind_of};
use crate::run;
use crate::survey::cells::{self, ONLY};
use crate::survey::names::digest;

impl Sheet {
    pub(super) fn add_accesses(
        &mut self,
        accesses: &[Access],
        effect: &mut Effect,
        vm: &VirtualMachine,
    ) -> Result<(), Obstacle> {
        let mut changed: Vec<(PyObjectRef, Place)> = Vec::new();
        // Which are shared is settled first, as describing a write can share more.
        for access in accesses {
            if add_pseudo_access(access, effect) || add_disk_access(access, effect) {
                continue;
            }
            let object = self.names.object(access.object).ok_or(INDESCRIBABLE)?;
            let Some(name) = self.names.of(&object) else {
                check_private(access, &object)?;
                continue;
            };
            let part = if cells::is_divided(&object, vm) {
                access.part
            } else {
                Part::Whole
            };
            let place = Place { object: name, part };
            let has_gates = cells::open_gates(&object).is_some();
            // A step's uses of one set of gates are made together.
            if !has_gates || !effect.reads.contains(&place) {
                effect.reads.push(place);
            }
            // The library keeps some things up to date in steps that only look.
            if (access.kind.changes() || has_gates)
                && changed.iter().all(|(_, known)| *known != place)
            {
                changed.push((object, place));
            }
        }
        (changed.iter()).try_for_each(|(object, place)| self.add_writes(object, *place, effect, vm))
    }

    fn add_writes(
        &mut self,
        object: &PyObject,
        place: Place,
        effect: &mut Effect,
        vm: &VirtualMachine,
    ) -> Result<(), Obstacle> {
        let cell = |part| Place { part, ..place };
        let (first, open) = (
            self.first_cells(object, place.object)?,
            cells::open_gates(object),
        );
        let is_divided = cells::is_divided(object, vm);
        let counted = match place.part {
            Part::Whole if is_divided => cell(Part::Shape),
            Part::Whole => cell(ONLY),
            _ => place,
        };
        let Some((mut holdings, first)) = cells::holdings(object, &self.names, vm).zip(first)
        else {
            let is_listed = open.is_some() || (is_divided && kind_of(object, vm) != Kind::Instance);
            if is_listed || (is_divided && place.part == Part::Whole) {
                return Err(INDESCRIBABLE);
            }
            return self.add_unknown_write(&held_by(object), counted, effect, vm);
        };
        holdings.retain(|(part, _)| part.overlaps(place.part));
        let was_there = |part: &Part| {
            first.contains_key(part)
                || self
                    .written
                    .get(&place.object)
                    .is_some_and(|it| it.get(part).is_some_and(Option::is_some))
        };
        if holdings.is_empty() && !(was_there(&place.part) && self.stored.is_empty()) {
            // It is kept elsewhere, as a slot or a thread's name is.
            return self.add_unknown_write(&self.stored.clone(), place, effect, vm);
        }
        self.share_from(holdings.iter().flat_map(|(_, values)| values), counted, vm)?;
        let now = self.digests(&holdings, vm);
        let written = self.written.entry(place.object).or_default();
        let mut parts = vec![place.part];
        if place.part == Part::Whole {
            parts = holdings.iter().map(|(part, _)| *part).collect();
            let mut gone: Vec<_> = (first.keys().chain(written.keys()))
                .filter(|part| !now.contains_key(part))
                .copied()
                .collect();
            gone.sort_unstable_by_key(|part| digest(part));
            gone.dedup();
            parts.extend(gone);
        }
        for part in parts {
            let (now, first) = (now.get(&part).copied(), first.get(&part).copied());
            let value = match (open, self.sharings.get(&cell(part))) {
                (Some(open), _) if part == Part::Shape => u64::from(open) ^ first.unwrap_or(0),
                // Its iterators fail after any change, even one that leaves it as it was.
                _ if kind_of(object, vm) == Kind::Deque => {
                    let version = self.sharings.entry(cell(part)).or_default();
                    *version += 1;
                    digest((now, *version))
                }
                (_, None) if now == first => 0,
                (_, count) => digest((now, count)),
            };
            if written.insert(part, Some(value)).unwrap_or(Some(0)) != Some(value) {
                effect.writes.push((cell(part), Some(value)));
            }
        }
        Ok(())
    }

    fn add_unknown_write(
        &mut self,
        held: &[PyObjectRef],
        cell: Place,
        effect: &mut Effect,
        vm: &VirtualMachine,
    ) -> Result<(), Obstacle> {
        self.share_from(held, cell, vm)?;
        self.written
            .entry(cell.object)
            .or_default()
            .insert(cell.part, None);
        effect.writes.push((cell, None));
        Ok(())
    }
}

/// An object that has no name must be the running thread's own, or else be one that nobody changes.
fn check_private(access: &Access, object: &PyObject) -> Result<(), Obstacle> {
    let is_born = crate::module::gate_slot(object).is_some()
        || objects::lookup(object).is_some_and(|known| known.born);
    let is_allowed = match access.object {
        ObjectId::Made { thread, .. } if is_born => thread == run::with(|run| run.thread().id.0),
        _ => !access.kind.changes(),
    };
    is_allowed.then_some(()).ok_or(INDESCRIBABLE)
}

/// What an object whose cells cannot be listed may hand to the next thread that uses it.
fn held_by(object: &PyObject) -> Vec<PyObjectRef> {
    let through_frames = |held: PyObjectRef| match held.downcastable::<FrameObject>() {
        true => held.gc_get_referents(),
        false => vec![held],
    };
    let mut held: Vec<_> = object
        .gc_get_referents()
        .into_iter()
        .flat_map(through_frames)
        .collect();
    held.retain(|it| {
        !it.downcastable::<FrameObject>()
            && !it
                .downcast_ref::<PyTuple>()
                .is_some_and(|it| it.as_slice().is_empty())
    });
    held
}
