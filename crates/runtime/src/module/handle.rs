//! Starting and joining threads.

use rustpython_vm::builtins::{PyType, PyTypeRef};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::Constructor;
use rustpython_vm::{AsObject, Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::gates::finish_access;
use super::{Timeout, duration};
use crate::run::{self, GateIndex, GateSlot, MAIN, NOT_RUNNING, STARTED};
use crate::{objects, record, survey, switching};

#[pyclass(module = "_photofinish", name = "Handle")]
#[derive(Debug, PyPayload)]
pub struct Handle {
    /// The address of the `Thread` that holds it. A reference would make each one a cycle.
    owner: usize,
    pub(super) slot: GateSlot,
}

impl Constructor for Handle {
    type Args = PyObjectRef;

    fn slot_new(class: PyTypeRef, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let handle = Self::py_new(&class, arguments.bind(vm)?, vm)?;
        let gate = handle.index(vm)?;
        let handle: PyObjectRef = handle.into_ref_with_type(vm, class)?.into();
        survey::numbered(run::with(|run| run.gate(gate).object), &handle);
        Ok(handle)
    }

    fn py_new(_class: &Py<PyType>, owner: PyObjectRef, _vm: &VirtualMachine) -> PyResult<Self> {
        let (named_after, slot) = (objects::identify(&owner).id, GateSlot::default());
        let gate = run::with(|run| {
            let id = run.thread().next_id();
            let gate = slot.fill(run, id, true, NOT_RUNNING);
            run.gate(gate).owner = named_after;
            gate
        });
        record::gate_made(gate, "Thread");
        Ok(Self {
            owner: owner.get_id(),
            slot,
        })
    }
}

#[pyclass(with(Constructor))]
impl Handle {
    fn index(&self, vm: &VirtualMachine) -> PyResult<GateIndex> {
        run::with(|run| self.slot.get(run)).ok_or_else(|| switching::run_over(vm))
    }

    pub fn stand_for_main(&self) {
        let owner = objects::object_at(self.owner);
        let _earlier = run::with(|run| {
            let gate = self.slot.get(run)?;
            (run.gate(gate).open, run.gate(gate).thread) = (STARTED, Some(MAIN));
            run.threads[MAIN].handle = Some(gate);
            std::mem::replace(&mut run.threads[MAIN].owner, owner)
        });
    }

    /// Takes a step that reads its gates.
    fn look(&self, vm: &VirtualMachine) -> PyResult<(GateIndex, u8)> {
        let gate = self.index(vm)?;
        switching::library_step(vm)?;
        finish_access(gate, false);
        Ok((gate, run::with(|run| run.gate(gate).open)))
    }

    #[pygetset]
    fn ident(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<Option<u64>> {
        let gate = zelf.index(vm)?;
        Ok(run::with(|run| {
            run.gate(gate)
                .thread
                .map(|index| run.threads[index].ident())
        }))
    }

    #[pymethod]
    fn start(
        zelf: &Py<Self>,
        body: PyObjectRef,
        daemon: bool,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        let (gate, open) = zelf.look(vm)?;
        if open & STARTED != 0 {
            // Had it come first, it would have started the thread.
            run::with(|run| run.step.follows_values = true);
            record::thread_asked(gate, "start", true, vm);
            return Ok(false);
        }
        Self::start_now(zelf, body, daemon, vm).map(|()| true)
    }

    #[pymethod]
    fn start_now(
        zelf: &Py<Self>,
        body: PyObjectRef,
        daemon: bool,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let gate = zelf.index(vm)?;
        let owner = objects::object_at(zelf.owner).ok_or_else(|| switching::run_over(vm))?;
        let actor = run::with(|run| run.ending.is_none().then(|| run.new_actor()).flatten());
        let actor = actor.ok_or_else(|| switching::run_over(vm))?;
        let (index, id) = run::with(|run| {
            (
                run.spawn(actor, gate, (owner.clone(), body), daemon),
                run.gate(gate).owner,
            )
        });
        record::started(&owner, id, Some(index), vm);
        Ok(())
    }

    #[pymethod]
    fn join(zelf: &Py<Self>, timeout: Timeout, vm: &VirtualMachine) -> PyResult<Option<bool>> {
        let gate = zelf.index(vm)?;
        let (timeout, operands) = (duration(timeout), || vec![zelf.to_owned().into()]);
        let ended = survey::in_method(("join", timeout), operands, || {
            switching::library_wait("join", gate, NOT_RUNNING, timeout, vm)
        })?;
        finish_access(gate, false);
        let started = run::with(|run| run.is_open(gate, STARTED));
        if started && ended {
            run::with(|run| run.note_join(gate));
        }
        record::joined(gate, ended, vm);
        Ok(started.then_some(ended))
    }

    #[pymethod]
    fn is_alive(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<bool> {
        let (gate, open) = zelf.look(vm)?;
        record::thread_asked(gate, "is_alive", open & NOT_RUNNING == 0, vm);
        Ok(open & NOT_RUNNING == 0)
    }

    #[pymethod]
    fn is_started(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<bool> {
        Ok(zelf.look(vm)?.1 & STARTED != 0)
    }
}
