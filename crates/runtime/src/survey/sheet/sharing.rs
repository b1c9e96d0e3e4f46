//! Names objects as they come to be shared, and notes what they then hold.

use std::rc::Rc;

use photofinish_program::{Effect, Obstacle, Part, Place};
use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{PyBoundMethod, PyCode, PyType};
use rustpython_vm::frame::FrameObject;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::{INDESCRIBABLE, Sheet};
use crate::objects::{self, Kind, is_heap, kind_of};
use crate::run;
use crate::survey::cells::{self, Holdings};
use crate::survey::describe::{Description, is_scalar};
use crate::survey::groundwork::Cells;
use crate::survey::names::digest;

impl Sheet {
    /// Every run is the same so far, so all that has been made can be named by counting.
    pub(super) fn share_first_objects(&mut self, vm: &VirtualMachine) {
        let run_state = self.names.groundwork.run_state.gc_get_referents();
        let holders = objects::changed_objects().into_iter();
        let holders = holders.chain(
            run_state
                .iter()
                .filter(|it| kind_of(it, vm) == Kind::List)
                .cloned(),
        );
        let mut found = self.names.numbered.clone();
        found.extend(holders.flat_map(|holder| holder.gc_get_referents()));
        found.extend(run_state);
        let modules = vm.sys_module.get_attr("modules", vm);
        found.extend(modules.and_then(|all| all.get_item("__main__", vm)).ok());
        let (mut next, mut shared, mut seen) = (0, Vec::new(), FxHashSet::default());
        while let Some(object) = found.get(next).cloned() {
            next += 1;
            let is_fixed = object.downcastable::<PyCode>()
                || object
                    .downcast_ref::<PyType>()
                    .is_some_and(|it| !is_heap(it));
            if is_scalar(&object, vm)
                || is_fixed
                || self.names.is_old(&object)
                || !seen.insert(object.get_id())
            {
                continue;
            }
            // A running frame is its thread's own.
            if !object.downcastable::<FrameObject>() {
                found.extend(object.gc_get_referents());
            }
            let is_value = object.class().is(vm.ctx.types.tuple_type)
                || object.downcastable::<PyBoundMethod>();
            if !is_value {
                self.names.share(&object, digest((self.salt, shared.len())));
                shared.push(object);
            }
        }
        for object in shared.iter().chain(&self.names.groundwork.written.clone()) {
            self.note_first_cells(object, vm);
        }
    }

    /// An old object's depend on what this run has done to it so far, so they go by the salt too.
    fn key_of_first_cells(&self, object: &PyObject, name: u64) -> u64 {
        if self.names.is_old(object) {
            name ^ self.salt
        } else {
            name
        }
    }

    fn note_first_cells(&mut self, object: &PyObject, vm: &VirtualMachine) {
        let name = self.names.of(object).expect("it has just been shared");
        let key = self.key_of_first_cells(object, name);
        if !self.names.groundwork.first_cells.contains_key(&key) {
            let cells = cells::holdings(object, &self.names, vm).map(|holdings| {
                let mut cells = self.digests(&holdings, vm);
                cells.extend(cells::open_gates(object).map(|open| (Part::Shape, open.into())));
                Rc::new(cells)
            });
            self.names.groundwork.first_cells.insert(key, cells);
        }
    }

    pub(super) fn first_cells(
        &mut self,
        object: &PyObject,
        name: u64,
    ) -> Result<Option<Rc<Cells>>, Obstacle> {
        let key = self.key_of_first_cells(object, name);
        let groundwork = &mut self.names.groundwork;
        if let Some(known) = groundwork.first_cells.get(&key) {
            return Ok(known.clone());
        }
        groundwork.written.push(object.to_owned());
        Err(Obstacle::Unprepared)
    }

    pub(super) fn digests(&mut self, holdings: &Holdings, vm: &VirtualMachine) -> Cells {
        let describe = |(part, values): &(Part, Vec<PyObjectRef>)| {
            let mut description = Description::new(&mut self.names, vm);
            description.all(values);
            (*part, description.digest())
        };
        holdings.iter().map(describe).collect()
    }

    /// Names all that is private among `values`, after `origin` and what it holds. Says whether there
    /// was any.
    pub(super) fn share<'o>(
        &mut self,
        values: impl IntoIterator<Item = &'o PyObjectRef>,
        origin: u64,
        vm: &VirtualMachine,
    ) -> Result<bool, Obstacle> {
        let mut description = Description::new(&mut self.names, vm);
        description.all(values);
        if !description.is_clear {
            return Err(INDESCRIBABLE);
        }
        let (contents, private) = (description.digest(), description.private);
        for (number, object) in private.iter().enumerate() {
            let name = digest((self.salt, origin, contents, number));
            self.names.share(object, name);
            objects::relabel(object, name);
        }
        private
            .iter()
            .for_each(|object| self.note_first_cells(object, vm));
        Ok(!private.is_empty())
    }

    pub(super) fn share_from<'o>(
        &mut self,
        values: impl IntoIterator<Item = &'o PyObjectRef>,
        cell: Place,
        vm: &VirtualMachine,
    ) -> Result<(), Obstacle> {
        let count = self.sharings.get(&cell).copied().unwrap_or(0);
        if self.share(values, digest((cell, count)), vm)? {
            self.sharings.insert(cell, count + 1);
        }
        Ok(())
    }

    pub fn borrow(&mut self, gates: &PyObject, vm: &VirtualMachine) {
        if self.threads > 1 {
            let thread = run::with(|run| run.thread().signature);
            self.names.share(gates, digest(("borrowed", thread)));
            self.note_first_cells(gates, vm);
        }
    }

    pub(super) fn add_returned(&mut self, effect: &mut Effect) {
        for gates in std::mem::take(&mut self.returned) {
            if let Some(object) = self.names.of(&gates) {
                effect.reads.push(Place {
                    object,
                    part: Part::Whole,
                });
                effect.writes.push((
                    Place {
                        object,
                        part: Part::Shape,
                    },
                    Some(0),
                ));
                self.written.remove(&object);
                self.names.unshare(&gates);
            }
        }
    }
}
