//! What the library builds its synchronisation objects from.

use std::sync::Mutex;

use photofinish_report::recording::Op;
use rustpython_vm::builtins::{PyType, PyUtf8StrRef};
use rustpython_vm::function::{FuncArgs, OptionalArg};
use rustpython_vm::types::Constructor;
use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::{Timeout, duration};
use crate::hooks::Telling;
use crate::mode::{self, Mode};
use crate::run::{self, GateIndex, GateSlot};
use crate::{objects, record, switching};

#[pyclass(module = "_photofinish", name = "Gates")]
#[derive(Debug, PyPayload)]
pub struct Gates {
    slot: GateSlot,
}

impl Constructor for Gates {
    type Args = (PyObjectRef, PyUtf8StrRef, OptionalArg<u8>);

    fn py_new(
        _class: &Py<PyType>,
        (owner, kind, open): Self::Args,
        _vm: &VirtualMachine,
    ) -> PyResult<Self> {
        let (owner, slot) = (objects::identify(&owner).id, GateSlot::default());
        let gate = run::with(|run| {
            let id = run.thread().next_id();
            let gate = slot.fill(run, id, true, open.unwrap_or(0));
            run.gate(gate).owner = owner;
            gate
        });
        record::gate_made(gate, kind.as_str());
        Ok(Self { slot })
    }
}

#[pyclass(with(Constructor))]
impl Gates {
    /// Gates that have outlived their run can only be reached by a finaliser between runs.
    fn index(&self, vm: &VirtualMachine) -> PyResult<GateIndex> {
        run::with(|run| self.slot.get(run)).ok_or_else(|| switching::run_over(vm))
    }

    fn access(&self, write: bool, vm: &VirtualMachine) -> PyResult<()> {
        let gate = self.index(vm)?;
        switching::library_step(vm)?;
        finish_library_step(gate, write);
        Ok(())
    }

    fn wait(
        &self,
        bit: u8,
        call: &str,
        timeout: Timeout,
        write: bool,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        let gate = self.index(vm)?;
        let open = switching::library_wait(call, gate, bit, duration(timeout), vm)?;
        finish_library_step(gate, write);
        Ok(open)
    }

    #[pygetset]
    fn open(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<u8> {
        zelf.index(vm)
            .map(|gate| run::with(|run| run.gate(gate).open))
    }

    #[pymethod]
    fn look(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        zelf.access(false, vm)
    }

    #[pymethod]
    fn step(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        zelf.access(true, vm)
    }

    #[pymethod]
    fn take(
        zelf: &Py<Self>,
        gate: u8,
        call: PyUtf8StrRef,
        timeout: Timeout,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        zelf.wait(gate, call.as_str(), timeout, true, vm)
    }

    #[pymethod]
    fn watch(
        zelf: &Py<Self>,
        gate: u8,
        call: PyUtf8StrRef,
        timeout: Timeout,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        zelf.wait(gate, call.as_str(), timeout, false, vm)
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
