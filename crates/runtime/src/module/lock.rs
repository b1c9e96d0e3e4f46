//! `Lock` and `RLock`.

use photofinish_program::Role;
use photofinish_report::recording::Op;
use rustpython_vm::builtins::PyTypeRef;
use rustpython_vm::function::{ArgIntoBool, ArgIntoFloat, FuncArgs, OptionalArg};
use rustpython_vm::types::{Constructor, Representable};
use rustpython_vm::{
    AsObject, FromArgs, Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass,
};

use super::gates::finish_access;
use crate::hooks::Telling;
use crate::mode::{self, Mode};
use crate::run::{self, FREE, GateIndex, GateSlot, Time};
use crate::{objects, record, survey, switching};

/// `threading.TIMEOUT_MAX`.
const LONGEST_TIMEOUT: f64 = 9_223_372_036.0;

#[derive(FromArgs)]
pub struct Patience {
    #[pyarg(any, optional)]
    blocking: OptionalArg<ArgIntoBool>,
    #[pyarg(any, optional)]
    timeout: OptionalArg<ArgIntoFloat>,
}

impl Patience {
    fn timeout(self, vm: &VirtualMachine) -> PyResult<Option<Time>> {
        let seconds = self
            .timeout
            .into_option()
            .map(f64::from)
            .filter(|&seconds| seconds != -1.0);
        match (self.blocking.into_option().is_none_or(bool::from), seconds) {
            (false, None) => Ok(Some(0)),
            (false, Some(_)) => {
                Err(vm.new_value_error("can't specify a timeout for a non-blocking call"))
            }
            (true, Some(seconds)) if seconds.is_nan() => {
                Err(vm.new_value_error("Invalid value NaN (not a number)"))
            }
            (true, Some(..0.0)) => {
                Err(vm.new_value_error("timeout value must be a non-negative number"))
            }
            (true, Some(seconds)) if seconds > LONGEST_TIMEOUT => {
                Err(vm.new_overflow_error("timeout value is too large"))
            }
            (true, seconds) => Ok(seconds.map(run::nanoseconds)),
        }
    }
}

/// A lock as it stands in this run.
#[derive(Clone, Copy)]
struct State<'a> {
    lock: &'a PyObject,
    gate: GateIndex,
    reentrant: bool,
}

impl<'a> State<'a> {
    #[inline]
    fn of(lock: &'a PyObject, slot: &GateSlot, reentrant: bool) -> Self {
        let gate = run::with(|run| slot.get(run)).unwrap_or_else(|| {
            let known = objects::identify(lock);
            let gate = run::with(|run| slot.fill(run, known.id, known.born, FREE));
            record::gate_made(gate, if reentrant { "RLock" } else { "Lock" });
            gate
        });
        Self {
            lock,
            gate,
            reentrant,
        }
    }

    fn tell(self, op: Op, call: &str, vm: &VirtualMachine) -> Option<record::Note> {
        record::gate_event(
            op,
            self.gate,
            Telling {
                call: Some(call),
                tested: false,
            },
            vm,
        )
    }

    fn is_mine(self) -> bool {
        run::with(|run| Some(run.current) == run.gate(self.gate).holder)
    }

    fn is_held(self) -> bool {
        run::with(|run| !run.is_open(self.gate, FREE))
    }

    fn acquire(self, timeout: Option<Time>, depth: u32, vm: &VirtualMachine) -> PyResult<bool> {
        if self.reentrant && self.is_mine() {
            run::with(|run| run.deepen_lock(self.gate, 1));
            return Ok(true);
        }
        record::about_to_wait("acquire");
        let operands = || vec![self.lock.to_owned()];
        let free = survey::in_method(("acquire", timeout, depth), operands, || {
            switching::wait_for(self.gate, FREE, timeout, vm)
        })?;
        finish_access(self.gate, true);
        run::with(|run| {
            if timeout.is_some() {
                run.tried_lock();
            } else if mode::get() == Mode::Stepping {
                run.step.role = Role::Enter { last: true };
            }
            if free {
                run.take_lock(self.gate, depth);
            }
        });
        self.tell(if free { Op::Acquire } else { Op::GiveUp }, "acquire", vm);
        Ok(free)
    }

    fn release(self, vm: &VirtualMachine) -> PyResult<()> {
        if self.reentrant {
            if !self.is_mine() {
                return Err(vm.new_runtime_error("cannot release un-acquired lock"));
            }
            if run::with(|run| run.gate(self.gate).depth > 1) {
                run::with(|run| run.deepen_lock(self.gate, -1));
                return Ok(());
            }
        }
        survey::in_method(
            "release",
            || vec![self.lock.to_owned()],
            || switching::step(vm),
        )?;
        finish_access(self.gate, true);
        let result = if self.is_held() {
            run::with(|run| {
                run.free_lock(self.gate);
                if mode::get() == Mode::Stepping {
                    run.step.role = Role::Leave;
                }
            });
            Ok(vm.ctx.none())
        } else {
            Err(vm.new_runtime_error("release unlocked lock"))
        };
        self.tell(Op::Release, "release", vm)
            .inspect(|note| note.result(&result, vm));
        result.map(drop)
    }

    fn locked(self, vm: &VirtualMachine) -> PyResult<bool> {
        switching::step(vm)?;
        finish_access(self.gate, false);
        run::with(run::RunState::tried_lock);
        let held = self.is_held();
        self.tell(Op::Read, "locked", vm)
            .inspect(|note| note.value(vm.ctx.new_bool(held).as_object(), vm));
        Ok(held)
    }

    fn is_owned(self) -> bool {
        if self.reentrant {
            return self.is_mine();
        }
        if self.is_mine() && !run::with(|run| run.is_surveyed()) {
            return true;
        }
        // It is for whoever holds it to say, so this is a read like any other.
        run::with(|run| {
            run.touch_gate(self.gate, false);
            let holder = run.gate(self.gate).holder;
            run.step.coarse |= !run.is_surveyed() || holder != Some(run.current);
        });
        self.is_held()
    }

    fn release_wholly(self, vm: &VirtualMachine) -> u32 {
        let depth = run::with(|run| {
            let depth = run.gate(self.gate).depth;
            run.free_lock(self.gate);
            depth
        });
        self.tell(Op::Release, "wait", vm);
        depth
    }

    fn describe(self, lock: &PyObject, vm: &VirtualMachine) -> PyResult<String> {
        let state = if self.locked(vm)? {
            "locked"
        } else {
            "unlocked"
        };
        let address = objects::label(lock, vm);
        if !self.reentrant {
            return Ok(format!("<{state} _thread.lock object at {address:#x}>"));
        }
        let (owner, count) = run::with(|run| {
            let (holder, depth) = (run.gate(self.gate).holder, run.gate(self.gate).depth);
            (
                holder.map_or(0, |holder| run.threads[holder].ident()),
                depth,
            )
        });
        Ok(format!(
            "<{state} _thread.RLock object owner={owner} count={count} at {address:#x}>"
        ))
    }
}

/// The two classes differ only in [`State::reentrant`].
macro_rules! lock_class {
    ($class:ident, $name:literal, $reentrant:literal, $($flags:ident),*) => {
        #[pyclass(module = "_photofinish", name = $name)]
        #[derive(Debug, Default, PyPayload)]
        pub struct $class {
            pub(super) slot: GateSlot,
        }

        impl Constructor for $class {
            type Args = ();

            fn slot_new(class: PyTypeRef, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
                if !$reentrant && !arguments.is_empty() {
                    return Err(vm.new_type_error("lock() takes no arguments"));
                }
                let lock: PyObjectRef = Self::default().into_ref_with_type(vm, class)?.into();
                objects::born_whole(&lock);
                Ok(lock)
            }

            fn py_new(
                _class: &Py<rustpython_vm::builtins::PyType>,
                (): (),
                _vm: &VirtualMachine,
            ) -> PyResult<Self> {
                Ok(Self::default())
            }
        }

        impl Representable for $class {
            fn repr_str(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<String> {
                Self::state(zelf).describe(zelf.as_object(), vm)
            }
        }

        #[pyclass(with(Constructor, Representable), flags($($flags),*))]
        impl $class {
            #[inline]
            fn state(zelf: &Py<Self>) -> State<'_> {
                State::of(zelf.as_object(), &zelf.slot, $reentrant)
            }

            #[pymethod]
            #[pymethod(name = "acquire_lock")]
            fn acquire(zelf: &Py<Self>, patience: Patience, vm: &VirtualMachine) -> PyResult<bool> {
                Self::state(zelf).acquire(patience.timeout(vm)?, 1, vm)
            }

            #[pymethod]
            #[pymethod(name = "release_lock")]
            fn release(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
                Self::state(zelf).release(vm)
            }

            #[pymethod]
            #[pymethod(name = "locked_lock")]
            fn locked(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<bool> {
                Self::state(zelf).locked(vm)
            }

            #[pymethod]
            fn __enter__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<bool> {
                Self::state(zelf).acquire(None, 1, vm)
            }

            #[pymethod]
            fn __exit__(
                zelf: &Py<Self>,
                _exception: FuncArgs,
                vm: &VirtualMachine,
            ) -> PyResult<()> {
                Self::state(zelf).release(vm)
            }

            #[pymethod]
            fn _is_owned(zelf: &Py<Self>) -> bool {
                Self::state(zelf).is_owned()
            }

            #[pymethod]
            fn _release_save(zelf: &Py<Self>, vm: &VirtualMachine) -> u32 {
                Self::state(zelf).release_wholly(vm)
            }

            #[pymethod]
            fn _acquire_restore(zelf: &Py<Self>, depth: u32, vm: &VirtualMachine) -> PyResult<()> {
                Self::state(zelf).acquire(None, depth, vm).map(drop)
            }

            #[pymethod]
            fn _recursion_count(zelf: &Py<Self>) -> u32 {
                let state = Self::state(zelf);
                if state.is_mine() {
                    run::with(|run| run.gate(state.gate).depth)
                } else {
                    0
                }
            }

            #[pymethod]
            fn _belong_to(zelf: &Py<Self>, owner: PyObjectRef) {
                let (gate, owner) = (Self::state(zelf).gate, objects::identify(&owner).id);
                run::with(|run| run.gate(gate).owner = owner);
            }
        }
    };
}

lock_class!(Lock, "lock", false, HAS_WEAKREF);
lock_class!(RLock, "RLock", true, BASETYPE, HAS_WEAKREF);
