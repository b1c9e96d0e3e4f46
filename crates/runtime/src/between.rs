//! What is done between two runs, to make each independent of the last.

use photofinish_program::{Setup, SharedScheduler, Threads};
use rustpython_vm::gc_state::gc_state;
use rustpython_vm::vm::thread;
use rustpython_vm::{AsObject, VirtualMachine};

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
pub struct Counts {
    epoch: u32,
    garbage: u64,
    imports: u64,
}

lend!(fn counts -> Counts = ENGINE.counts);

/// The result is the run before.
pub fn begin_run(plan: Option<(Setup, SharedScheduler)>, paths: Threads) -> run::RunState {
    let epoch = counts(|counts| {
        counts.epoch = counts.epoch.checked_add(1).unwrap_or(1);
        counts.epoch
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
    let due = counts(|counts| {
        counts.garbage += 1 + length / STEPS_PER_RUN_COLLECTED;
        counts.garbage >= RUNS_PER_COLLECTION
    });
    if due || gc_state().get_count().0 >= OBJECTS_PER_COLLECTION {
        collect_cycles(YOUNGEST, vm);
    }
}

/// A script has been given its modules afresh.
pub fn forget_modules(vm: &VirtualMachine) {
    counts(|counts| counts.imports += 1);
    collect_cycles(OLDEST, vm);
}

/// How many times that has happened.
pub fn imports() -> u64 {
    counts(|counts| counts.imports)
}

fn collect_cycles(generation: usize, vm: &VirtualMachine) {
    counts(|counts| counts.garbage = 0);
    // With no machine attached it reads no clock and runs no finaliser.
    let saved = thread::save_current_thread();
    vm.state.gc.collect_force(generation);
    thread::restore_current_thread(saved);
    // Asking for a class's subclasses forgets those that have died.
    let _ = vm.call_method(vm.ctx.types.object_type.as_object(), "__subclasses__", ());
}
