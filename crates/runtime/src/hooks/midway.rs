//! Lets other threads see a list in the middle of `sort` or `reverse`.
//!
//! Free-threaded CPython holds the list's lock for these, but `len`, a subscript, a loop and `in` take
//! no lock. They find a list that is being sorted empty, and one that is being reversed with its last
//! item at both ends. The list is put in that *midway* state for one step.
//!
//! Invariant: a run in which another thread does anything else to the list meanwhile is void. That
//! thread would have waited, which is another run.
//!
//! `[host, ann, cy]` is reversed. For a moment it is `[cy, ann, cy]`, and `host in guests` is false.

use rustpython_vm::builtins::PyList;
use rustpython_vm::{PyObject, PyResult, VirtualMachine};

use super::operation;
use crate::{objects, run, switching};

/// Comes just before the method `call` of `object` does its work.
pub(super) fn show(object: &PyObject, call: &str, vm: &VirtualMachine) -> PyResult<()> {
    let is_changed = |list: &&rustpython_vm::Py<PyList>| {
        matches!(call, "sort" | "reverse") && list.borrow_vec().len() > 1 && switching::adds_steps()
    };
    let Some(list) = object.downcast_ref::<PyList>().filter(is_changed) else {
        return Ok(());
    };
    let mut midway = Vec::new();
    if call == "reverse" {
        midway = list.borrow_vec().to_vec();
        midway[0] = midway[midway.len() - 1].clone();
    }
    let whole = std::mem::replace(&mut *list.borrow_vec_mut(), midway);
    let id = objects::identify(object).id;
    run::with(|run| run.midway.push(id));
    let paused = switching::added_step(vm);
    run::with(|run| run.midway.retain(|&other| other != id));
    let _midway = std::mem::replace(&mut *list.borrow_vec_mut(), whole);
    paused?;
    operation::report_in_new_step();
    Ok(())
}
