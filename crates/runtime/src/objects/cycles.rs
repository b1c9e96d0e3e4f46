//! `gc.collect()`: finds what the run has made and nothing leads to, and tells the script of its death.
//!
//! An object is held *from outside* if it has more references than the table and the other objects in
//! reach account for. What no such object leads to is garbage. It stays in the table until the run ends.

use rustc_hash::FxHashMap;
use rustpython_vm::{AsObject, PyObjectRef, VirtualMachine};

use super::{reach, sweep, table};
use crate::{mode, run};

/// Gives the number of objects found.
pub fn collect_cycles(vm: &VirtualMachine) -> usize {
    sweep();
    let garbage = mode::unobserved(|| garbage(vm));
    let is_noticed = |it: &PyObjectRef| {
        it.weak_count().is_some_and(|count| count > 0)
            || (it.class().slots.del.load().is_some() && !it.gc_finalized())
    };
    run::with(|run| {
        // A survey holds on to every object.
        run.trail.is_obscure = true;
        if run.concurrent() && garbage.iter().any(is_noticed) {
            run.untracked("collects a reference cycle, which CPython may have collected earlier");
        }
    });
    let callbacks: Vec<_> = (garbage.iter())
        .flat_map(|object| object.gc_clear_weakrefs_collect_callbacks())
        .filter(|(weak, _)| !garbage.iter().any(|it| it.is(weak)))
        .collect();
    for (weak, callback) in callbacks {
        if let Err(error) = callback.call((weak,), vm)
            && run::with(|run| run.ending.is_none())
        {
            vm.run_unraisable(error, None, callback);
        }
    }
    garbage
        .iter()
        .for_each(|object| object.try_call_finalizer());
    garbage.len()
}

/// Oldest first.
fn garbage(vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let mut born: Vec<_> = table(|table| {
        let entries = table.entries.values().filter(|entry| entry.known.born);
        entries.map(|it| (it.known.id, it.object.clone())).collect()
    });
    born.sort_unstable_by_key(|(id, _)| *id);
    let all = reach(born.into_iter().map(|(_, object)| object).collect(), vm);
    let is_entered = |it: &PyObjectRef| table(|table| table.entries.contains_key(&it.get_id()));
    let outside = all.iter().map(|it| {
        (
            it.get_id(),
            it.strong_count() - 1 - usize::from(is_entered(it)),
        )
    });
    let mut unproved: FxHashMap<usize, usize> = outside.collect();
    for inner in all.iter().flat_map(|object| object.gc_get_referents()) {
        unproved
            .entry(inner.get_id())
            .and_modify(|count| *count = count.saturating_sub(1));
    }
    let mut alive: Vec<_> = all
        .iter()
        .filter(|it| unproved[&it.get_id()] > 0)
        .cloned()
        .collect();
    while let Some(object) = alive.pop() {
        if unproved.remove(&object.get_id()).is_some() {
            alive.extend(object.gc_get_referents());
        }
    }
    all.into_iter()
        .filter(|it| unproved.contains_key(&it.get_id()))
        .collect()
}
