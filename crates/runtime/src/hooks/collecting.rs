//! Gives their roles to the calls that add to a container, and to those that ignore its order.

use photofinish_program::Role;
use photofinish_syntax::site::Comparison;
use rustpython_vm::builtins::{PyDict, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use crate::mode::{self, Mode};
use crate::run;

/// Larger containers are not looked through.
const MOST_ITEMS: usize = 1_000_000;

/// `operands` begin with the receiver, if it is a method. There must be no keywords.
pub(super) fn role_of_call(
    name: &str,
    is_method: bool,
    operands: &[PyObjectRef],
    vm: &VirtualMachine,
) -> Role {
    let types = &vm.ctx.types;
    let is_blind = match (name, is_method, operands) {
        ("append", true, [list, _]) if list.class().is(types.list_type) => return Role::Collect,
        ("add", true, [set, item]) if set.class().is(types.set_type) && is_like(item, item, vm) => {
            return Role::Collect;
        }
        ("len", false, [container]) => is_built_in(container, vm),
        ("sort", true, [container]) | ("sorted" | "sum" | "min" | "max", false, [container]) => {
            has_alike_items(container, vm)
        }
        _ => false,
    };
    if is_blind {
        Role::OrderBlind
    } else {
        Role::Plain
    }
}

pub(super) fn role_of_comparison(
    comparison: Comparison,
    operands: [&PyObject; 2],
    vm: &VirtualMachine,
) -> Role {
    let is_plain = |it: &PyObject| match it.downcast_ref_if_exact::<PyDict>(vm) {
        Some(dict) => (dict.items_vec().iter())
            .all(|(key, value)| is_like(key, key, vm) && is_like(value, value, vm)),
        None => it.class().is(vm.ctx.types.set_type) && has_alike_items(it, vm),
    };
    if comparison == Comparison::Equal && operands.into_iter().all(is_plain) {
        Role::OrderBlind
    } else {
        Role::Plain
    }
}

/// Each step that `work` begins has the role, unless it goes on to touch something else.
#[inline]
pub(super) fn in_role(role: impl FnOnce() -> Role, work: impl FnOnce() -> PyResult) -> PyResult {
    let matters = mode::get() == Mode::Stepping && run::with(|run| run.concurrent());
    let role = if matters { role() } else { Role::Plain };
    if role == Role::Plain {
        return work();
    }
    run::with(|run| run.thread().role = role);
    let result = work();
    run::with(|run| {
        run.thread().role = Role::Plain;
        let made = run.accesses().0.len();
        run.step.role_covers.get_or_insert(made);
    });
    result
}

fn is_built_in(container: &PyObject, vm: &VirtualMachine) -> bool {
    let types = &vm.ctx.types;
    let views = [
        types.dict_keys_type,
        types.dict_values_type,
        types.dict_items_type,
    ];
    let mut classes = [types.list_type, types.set_type, types.dict_type]
        .into_iter()
        .chain(views);
    classes.any(|class| container.class().is(class))
}

/// Any two such items can be compared, and cannot be told apart if they are equal.
fn has_alike_items(container: &PyObject, vm: &VirtualMachine) -> bool {
    let items = || -> Option<Vec<PyObjectRef>> {
        container
            .length(vm)
            .ok()
            .filter(|&length| length <= MOST_ITEMS)?;
        container.try_to_value(vm).ok()
    };
    let items = is_built_in(container, vm)
        .then(|| mode::unobserved(items))
        .flatten();
    items.is_some_and(|items| items.iter().all(|item| is_like(item, &items[0], vm)))
}

/// Whether both are integers, or text, or flat tuples that are alike in each place.
fn is_like(one: &PyObject, other: &PyObject, vm: &VirtualMachine) -> bool {
    let are_atoms = |one: &PyObject, other: &PyObject| {
        let mut classes = [vm.ctx.types.int_type, vm.ctx.types.str_type].into_iter();
        classes.any(|class| one.class().is(class) && other.class().is(class))
    };
    match [one, other].map(|it| it.downcast_ref_if_exact::<PyTuple>(vm)) {
        [Some(one), Some(other)] => {
            let (one, other) = (one.as_slice(), other.as_slice());
            one.len() == other.len()
                && one
                    .iter()
                    .zip(other)
                    .all(|(one, other)| are_atoms(one, other))
        }
        _ => are_atoms(one, other),
    }
}
