//! What is done between two runs, to make each independent of the last.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use photofinish_program::{Setup, SharedScheduler, Threads};
use rustpython_vm::common::rc::PyRc;
use rustpython_vm::gc_state::gc_state;
use rustpython_vm::vm::{PyGlobalState, thread};
use rustpython_vm::{AsObject, PyObjectRef, VirtualMachine};

use crate::interpreter::own_fault;
use crate::{objects, run, survey};

/// Objects left by runs that call for a collection. So few are still in the processor's cache.
const OBJECTS_PER_COLLECTION: usize = 2_000;
/// A run can leave a few large objects in a cycle.
const RUNS_PER_COLLECTION: u64 = 256;
const STEPS_PER_RUN_COLLECTED: u64 = 2_000;
/// The collector's generations: what runs leave is young, and a script's modules are old.
const YOUNGEST: usize = 0;
const OLDEST: usize = 2;

#[derive(Default)]
pub struct Lasting {
    epoch: u32,
    garbage: u64,
    imports: u64,
    frozen: Vec<PyObjectRef>,
}

lend!(fn lasting -> Lasting = ENGINE.lasting);

/// The result is the run before.
pub fn begin_run(plan: Option<(Setup, SharedScheduler)>, paths: Threads) -> run::RunState {
    let epoch = lasting(|lasting| {
        lasting.epoch = lasting.epoch.checked_add(1).unwrap_or(1);
        lasting.epoch
    });
    run::with(|run| std::mem::replace(run, run::RunState::new(epoch, plan, paths)))
}

pub fn clean_up(length: u64, vm: &VirtualMachine) {
    survey::end_run();
    drop(run::with(run::RunState::take_threads));
    let ending = run::with(|run| run.ending.take());
    // The table comes after, as a key that the run made has its hash from there.
    objects::restore(vm);
    let objects = objects::reset();
    for undo in run::with(|run| std::mem::take(&mut run.undo))
        .into_iter()
        .rev()
    {
        if let Err(error) = undo.call((), vm) {
            panic!("{}", own_fault(&error, vm));
        }
    }
    run::with(|run| run.ending = ending);
    drop(objects);
    begin_run(None, Threads::default());
    let due = lasting(|lasting| {
        lasting.garbage += 1 + length / STEPS_PER_RUN_COLLECTED;
        lasting.garbage >= RUNS_PER_COLLECTION
    });
    if due || gc_state().get_count().0 >= OBJECTS_PER_COLLECTION {
        collect_cycles(YOUNGEST, vm);
    }
}

/// A script has been given its modules afresh.
pub fn forget_modules(vm: &VirtualMachine) {
    lasting(|lasting| lasting.imports += 1);
    collect_all(vm);
}

/// A survey's groundwork holds garbage for long enough that it grows old.
pub fn collect_all(vm: &VirtualMachine) {
    collect_cycles(OLDEST, vm);
}

/// What there is now lasts as long as the engine, so no collection need look at it.
pub fn freeze(vm: &VirtualMachine) {
    let objects = tracked_objects(vm);
    lasting(|lasting| lasting.frozen = objects);
    vm.state.gc.freeze();
    FAREWELL.set(Some(Farewell(ManuallyDrop::new(vm.state.clone()))));
}

/// An interpreter is never dropped. If its OS thread ends, what it leaves would slow the collections
/// of every other in the process, as they share their lists.
struct Farewell(ManuallyDrop<PyRc<PyGlobalState>>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.gc.freeze();
    }
}

thread_local! {
    static FAREWELL: RefCell<Option<Farewell>> = const { RefCell::new(None) };
}

/// The collector's own list of the frozen ones has those of every interpreter in the process.
pub fn tracked_objects(vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let mut objects = lasting(|lasting| lasting.frozen.clone());
    for generation in YOUNGEST..=OLDEST {
        objects.extend(vm.state.gc.get_objects(Some(generation as i32)));
    }
    objects
}

/// How many times that has happened.
pub fn imports() -> u64 {
    lasting(|lasting| lasting.imports)
}

fn collect_cycles(generation: usize, vm: &VirtualMachine) {
    lasting(|lasting| lasting.garbage = 0);
    // With no machine attached it reads no clock and runs no finaliser.
    let saved = thread::save_current_thread();
    vm.state.gc.collect_force(generation);
    thread::restore_current_thread(saved);
    // Asking for a class's subclasses forgets those that have died.
    let _ = vm.call_method(vm.ctx.types.object_type.as_object(), "__subclasses__", ());
}
