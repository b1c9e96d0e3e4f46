//! Gives their roles to the two steps of adding one integer to another.

use photofinish_program::Role;
use rustpython_vm::builtins::PyInt;
use rustpython_vm::{PyObject, PyResult};

use super::{Action, Site};
use crate::mode::{self, Mode};
use crate::objects::is_heap;
use crate::run;

fn is_integer(value: &PyObject) -> bool {
    value.downcastable::<PyInt>() && !is_heap(value.class())
}

/// `work` makes the access. One that takes several steps has run other code, which saw the value.
#[inline]
pub(super) fn around(site: &Site, action: Action<'_>, work: impl FnOnce() -> PyResult) -> PyResult {
    if !site.adds || mode::get() != Mode::Stepping {
        return work();
    }
    let before = run::with(|run| run.thread().steps);
    let result = work();
    run::with(|run| {
        let was_adding = std::mem::take(&mut run.thread().is_adding);
        match (action, &result) {
            _ if run.thread().steps != before + 1 => {}
            (Action::Load, Ok(value)) if is_integer(value) => {
                (run.step.role, run.thread().is_adding) = (Role::Addend, true);
            }
            (Action::Store(_), Ok(_)) if was_adding => run.step.role = Role::Sum,
            _ => {}
        }
    });
    result
}

#[inline]
pub(super) fn note_operand(site: &Site, operand: &PyObject) {
    if site.adds && !is_integer(operand) {
        run::with(|run| run.thread().is_adding = false);
    }
}
