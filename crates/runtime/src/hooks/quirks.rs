//! Methods that would disturb an iterator or a `sort` here, and do not in CPython.

use rustpython_vm::builtins::{PyList, PySet};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use crate::objects::{self, Arranged, Kind, is_heap, kind_of};
use crate::{mode, run};

/// What the method `call` comes to, if the interpreter must not carry it out. `arguments` begin
/// with the object whose method it is.
pub(super) fn result(
    call: &str,
    arguments: &[PyObjectRef],
    vm: &VirtualMachine,
) -> Option<PyResult> {
    match (call, arguments) {
        ("clear" | "reverse", [list]) => {
            let is_empty = list.downcast_ref::<PyList>()?.borrow_vec().is_empty();
            is_empty.then(|| Ok(vm.ctx.none()))
        }
        ("insert", [deque, _, _]) if is_full_deque(deque, vm) => {
            Some(Err(vm.new_index_error("deque already at its maximum size")))
        }
        ("pop", [set]) if mode::observed() => pop_first(set, vm),
        _ => None,
    }
}

pub(super) fn is_full_deque(object: &PyObject, vm: &VirtualMachine) -> bool {
    let room = || object.get_attr("maxlen", vm)?.try_to_value::<usize>(vm);
    !is_heap(object.class())
        && kind_of(object, vm) == Kind::Deque
        && mode::unobserved(|| room().is_ok_and(|room| object.length(vm).ok() == Some(room)))
}

/// The interpreter would take the last member.
fn pop_first(object: &PyObject, vm: &VirtualMachine) -> Option<PyResult> {
    let set = object.downcast_ref::<PySet>()?;
    if objects::arrange_set(object, true, vm) != Some(Arranged::AsInCPython) {
        return None;
    }
    let [first, _, ..] = &set.elements()[..] else {
        return None;
    };
    run::with(run::RunState::is_current_edition).then(|| {
        let discard = vm.ctx.types.set_type.as_object().get_attr("discard", vm)?;
        mode::unobserved(|| discard.call((object.to_owned(), first.clone()), vm))?;
        Ok(first.clone())
    })
}
