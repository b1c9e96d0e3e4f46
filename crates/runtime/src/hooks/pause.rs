//! Whether an access takes a step, which depends on the [`Grain`] of its hook.
//!
//! Much of the library is *quiet*: a call of `random.randint` makes twenty accesses, to objects that
//! nobody changes. They are all reported, but share one step, a *stretch*, which is coarse. An access
//! to one of the script's own objects begins a new one.
//!
//! Invariant: a stretch synchronises with nothing. So if at most one of its accesses races, it is as
//! good as a step for each, and if two do, the search says that it has no proof.
//!
//! `random.choices(servers)` reads its globals in a stretch, takes a step for `len(servers)`, and
//! another for `servers[i]`. A `pop` between those two raises `IndexError`, as it can in CPython.

use photofinish_syntax::site::Grain;
use rustpython_vm::{PyObject, PyResult, VirtualMachine};

use crate::mode::{self, Mode};
use crate::{objects, run, switching};

/// Comes before an access to these objects.
#[inline]
pub fn before<'a>(
    touched: impl IntoIterator<Item = &'a PyObject>,
    vm: &VirtualMachine,
) -> PyResult<()> {
    match run::with(|run| run.thread().grain) {
        Grain::Usual => switching::step(vm),
        Grain::Added => switching::added_step(vm).map(drop),
        Grain::Quiet | Grain::BuiltIn => {
            let is_scripts = |object| objects::lookup(object).is_some_and(|known| known.scripts);
            quietly(touched.into_iter().any(is_scripts), vm)
        }
    }
}

fn quietly(is_scripts: bool, vm: &VirtualMachine) -> PyResult<()> {
    let joins =
        !is_scripts && (mode::get() != Mode::Stepping || run::with(|run| run.step.joinable));
    if !joins {
        switching::added_step(vm)?;
    }
    run::with(|run| {
        run.thread().muted = !is_scripts;
        if joins && !run.alone() {
            (run.step.coarse, run.step.follows_values) = (true, true);
        }
    });
    Ok(())
}

/// Comes after an access that had no place for a hook before it.
pub fn after(what: &str) {
    run::with(|run| {
        if run.step.joinable || mode::get() != Mode::Stepping {
            run.step.coarse = true;
        } else {
            run.untracked_if_concurrent(what);
        }
    });
}

#[inline]
pub fn set_grain(grain: Grain) {
    run::with(|run| {
        let thread = run.thread();
        (thread.grain, thread.muted) = (grain, false);
    });
}

/// For an access that the runtime's own Python reports, whichever hook ran last.
pub fn as_usual() {
    set_grain(Grain::Usual);
}

/// Runs `work`, whose steps the first edition lacks.
pub fn adding<R>(work: impl FnOnce() -> R) -> R {
    let (outer, muted) = run::with(|run| (run.thread().grain, run.thread().muted));
    if outer == Grain::Usual {
        set_grain(Grain::Added);
    }
    let result = work();
    run::with(|run| (run.thread().grain, run.thread().muted) = (outer, muted));
    result
}
