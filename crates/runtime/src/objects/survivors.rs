//! The objects whose death the script could notice, and that are still there when it ends.

use rustc_hash::FxHashSet;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::{reach, sweep, table, watches_deaths};
use crate::mode::{self, Mode};
use crate::{frames, run, sources};

/// Runs their finalisers, oldest first, within the script's last step. One that the script can no
/// longer reach is in a cycle, which CPython may collect at any moment and in any thread.
pub fn finalise_survivors(vm: &VirtualMachine) {
    if !watches_deaths() {
        return;
    }
    sweep();
    let mut born: Vec<_> = table(|table| {
        let entries = table.entries.values().filter(|entry| entry.known.born);
        entries
            .map(|entry| (entry.known.id, entry.object.clone()))
            .collect()
    });
    born.retain(|(_, it)| {
        (finaliser(it, vm).is_some() && !it.gc_finalized())
            || it.weak_count().is_some_and(|n| n > 0)
    });
    born.sort_unstable_by_key(|(id, _)| *id);
    if !born.is_empty() && run::with(|run| run.concurrent()) {
        let reached = mode::unobserved(|| reachable(vm));
        if born
            .iter()
            .any(|(_, object)| !reached.contains(&object.get_id()))
        {
            let clause =
                "leaves an object in a reference cycle, and could tell when it is collected";
            run::with(|run| {
                run.facts.untracked.get_or_insert_with(|| clause.into());
            });
        }
    }
    for (_, object) in born {
        if let Some(finaliser) = finaliser(&object, vm)
            && run::with(run::RunState::is_current_edition)
            && let Err(error) = mode::within(Mode::Atomic, || finaliser.call((object,), vm))
        {
            vm.run_unraisable(error, None, finaliser);
        }
    }
}

fn finaliser(object: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let method = object.class().get_attr(vm.ctx.names.__del__)?;
    sources::number(frames::function_path(&method, vm)?).map(|_| method)
}

/// The addresses of what the script's globals lead to, short of the library.
fn reachable(vm: &VirtualMachine) -> FxHashSet<usize> {
    let modules = vm.sys_module.get_attr("modules", vm);
    let main = modules.and_then(|modules| modules.get_item("__main__", vm));
    let globals = main
        .ok()
        .and_then(|main| main.dict())
        .map(PyObjectRef::from);
    let reached = reach(Vec::from_iter(globals), vm);
    reached.iter().map(|object| object.get_id()).collect()
}
