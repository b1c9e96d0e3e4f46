//! What the library builds its synchronisation objects from.

use std::sync::Mutex;

use photofinish_program::Role;
use photofinish_report::recording::Op;
use rustpython_vm::builtins::{PyType, PyTypeRef, PyUtf8StrRef};
use rustpython_vm::function::{FuncArgs, OptionalArg};
use rustpython_vm::types::Constructor;
use rustpython_vm::{
    AsObject, Py, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, pyclass,
};

use super::{Timeout, duration};
use crate::hooks::Telling;
use crate::mode::{self, Mode};
use crate::run::{self, GateIndex, GateSlot};
use crate::{objects, record, survey, switching};

#[pyclass(module = "_photofinish", name = "Gates")]
#[derive(Debug, PyPayload)]
pub struct Gates {
    pub(super) slot: GateSlot,
}

impl Constructor for Gates {
    type Args = ();

    fn slot_new(class: PyTypeRef, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let (owner, kind, open, contents): (
            PyObjectRef,
            PyUtf8StrRef,
            OptionalArg<u8>,
            OptionalArg,
        ) = arguments.bind(vm)?;
        let (owner, slot) = (objects::identify(&owner).id, GateSlot::default());
        let (id, gate) = run::with(|run| {
            let id = run.thread().next_id();
            let gate = slot.fill(run, id, true, open.unwrap_or(0));
            run.gate(gate).owner = owner;
            (id, gate)
        });
        record::gate_made(gate, kind.as_str());
        let gates: PyObjectRef = Self { slot }.into_ref_with_type(vm, class)?.into();
        survey::gates_made(id, &gates, contents.into_option());
        Ok(gates)
    }

    fn py_new(_class: &Py<PyType>, (): (), vm: &VirtualMachine) -> PyResult<Self> {
        Err(vm.new_type_error("gates need an owner"))
    }
}

#[pyclass(with(Constructor))]
impl Gates {
    /// Gates that have outlived their run can only be reached by a finaliser between runs.
    fn index(&self, vm: &VirtualMachine) -> PyResult<GateIndex> {
        run::with(|run| self.slot.get(run)).ok_or_else(|| switching::run_over(vm))
    }

    fn access(zelf: &Py<Self>, write: bool, vm: &VirtualMachine) -> PyResult<()> {
        let gate = zelf.index(vm)?;
        let operands = || vec![zelf.to_owned().into()];
        survey::in_method(("access", write), operands, || switching::library_step(vm))?;
        finish_library_step(gate, write);
        Ok(())
    }

    fn wait(
        zelf: &Py<Self>,
        bit: u8,
        call: &str,
        timeout: Timeout,
        write: bool,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        let (gate, timeout) = (zelf.index(vm)?, duration(timeout));
        let operands = || vec![zelf.to_owned().into()];
        let open = survey::in_method((bit, timeout, write), operands, || {
            switching::library_wait(call, gate, bit, timeout, vm)
        })?;
        finish_library_step(gate, write);
        Ok(open)
    }

    #[pygetset]
    fn open(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<u8> {
        let gate = zelf.index(vm)?;
        Ok(run::with(|run| {
            if run.is_surveyed() && mode::observed() {
                run.touch_gate(gate, false);
            }
            run.gate(gate).open
        }))
    }

    #[pymethod]
    fn look(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        Self::access(zelf, false, vm)
    }

    #[pymethod]
    fn step(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        Self::access(zelf, true, vm)
    }

    #[pymethod]
    fn take(
        zelf: &Py<Self>,
        gate: u8,
        call: PyUtf8StrRef,
        timeout: Timeout,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        Self::wait(zelf, gate, call.as_str(), timeout, true, vm)
    }

    #[pymethod]
    fn watch(
        zelf: &Py<Self>,
        gate: u8,
        call: PyUtf8StrRef,
        timeout: Timeout,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        Self::wait(zelf, gate, call.as_str(), timeout, false, vm)
    }

    #[pymethod]
    fn set(zelf: &Py<Self>, open: u8, vm: &VirtualMachine) -> PyResult<()> {
        let gate = zelf.index(vm)?;
        run::with(|run| {
            run.set_gates_in_passing(gate, open);
            let state = run.gate(gate);
            let birth = state.born.then_some(state.object);
            run.changed(birth);
        });
        Ok(())
    }

    #[pymethod]
    fn set_quietly(zelf: &Py<Self>, open: u8, vm: &VirtualMachine) -> PyResult<()> {
        zelf.index(vm)
            .map(|gate| run::with(|run| run.set_gates_in_passing(gate, open)))
    }

    #[pymethod]
    fn role(
        zelf: &Py<Self>,
        name: PyUtf8StrRef,
        task: OptionalArg<PyRef<Self>>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let gate = zelf.index(vm)?;
        let task = task.into_option().map(|task| task.index(vm)).transpose()?;
        if mode::get() == Mode::Stepping {
            run::with(|run| {
                let role = match (name.as_str(), task) {
                    ("enter", _) => Role::Enter {
                        last: run.gate(gate).open == 0,
                    },
                    ("leave", _) => Role::Leave,
                    ("submit", Some(task)) => Role::Submit(task.0),
                    ("take", Some(task)) => Role::Take(task.0),
                    ("idle", _) => Role::Idle,
                    ("close", _) => Role::Close,
                    _ => Role::Plain,
                };
                if matches!(role, Role::Take(_) | Role::Idle) {
                    run.thread().is_worker = true;
                    run.thread().is_in_task = role != Role::Idle;
                }
                run.step.role = role;
            });
        }
        Ok(())
    }

    #[pymethod]
    fn make_dealer(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        zelf.index(vm)
            .map(|gate| run::with(|run| run.make_dealer(gate)))
    }

    #[pymethod]
    fn deal(zelf: &Py<Self>, number: OptionalArg<u32>, vm: &VirtualMachine) -> PyResult<()> {
        zelf.index(vm)
            .map(|gate| run::with(|run| run.deal(gate, number.into_option())))
    }

    #[pymethod]
    fn borrow(zelf: &Py<Self>, vm: &VirtualMachine) {
        survey::borrow(zelf.as_object(), vm);
    }

    #[pymethod]
    fn give_back(zelf: &Py<Self>) {
        survey::give_back(zelf.as_object());
    }

    #[pymethod]
    fn cover(zelf: &Py<Self>, inside: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        zelf.index(vm).map(|gate| objects::cover(&inside, gate))
    }

    #[pymethod]
    fn note(
        zelf: &Py<Self>,
        op: PyUtf8StrRef,
        call: PyUtf8StrRef,
        value: OptionalArg,
        result: OptionalArg,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let telling = Telling {
            call: Some(call.as_str()),
            tested: false,
        };
        if record::is_on()
            && let Some(note) =
                record::gate_event(op_named(op.as_str()), zelf.index(vm)?, telling, vm)
        {
            value.into_option().inspect(|value| note.value(value, vm));
            result
                .into_option()
                .inspect(|result| note.result(&Ok(result.clone()), vm));
        }
        Ok(())
    }
}

/// What the library goes on to touch in such a step depends on the state that it finds.
fn finish_library_step(gate: GateIndex, write: bool) {
    finish_access(gate, write);
    run::with(|run| run.step.follows_values = true);
}

pub(super) fn finish_access(gate: GateIndex, write: bool) {
    run::with(|run| {
        run.touch_gate(gate, write);
        run.thread().pass_gil_check();
    });
}

pub(super) fn op_named(name: &str) -> Op {
    match name {
        "write" => Op::Write,
        "acquire" => Op::Acquire,
        "release" => Op::Release,
        "give-up" => Op::GiveUp,
        "wait" => Op::Wait,
        "wake" => Op::Wake,
        "signal" => Op::Signal,
        "take" => Op::Take,
        "sleep" => Op::Sleep,
        _ => Op::Read,
    }
}

#[pyclass(module = "_photofinish", name = "atomic")]
#[derive(Debug, Default, PyPayload)]
pub struct Atomic {
    outer: Mutex<Option<Mode>>,
}

impl Constructor for Atomic {
    type Args = ();

    fn py_new(_class: &Py<PyType>, (): (), _vm: &VirtualMachine) -> PyResult<Self> {
        Ok(Self::default())
    }
}

#[pyclass(with(Constructor))]
impl Atomic {
    #[pymethod]
    fn __enter__(zelf: &Py<Self>) {
        if let Ok(mut outer) = zelf.outer.lock() {
            *outer = Some(mode::replace(mode::get().max(Mode::Atomic)));
        }
    }

    #[pymethod]
    fn __exit__(zelf: &Py<Self>, _exception: FuncArgs) {
        if let Some(outer) = zelf.outer.lock().ok().and_then(|mut outer| outer.take()) {
            mode::replace(outer);
        }
    }
}
