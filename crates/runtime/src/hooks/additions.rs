//! Gives their roles to the two steps of adding one integer to another.

use photofinish_program::Role;
use photofinish_syntax::site::Hook;
use rustpython_vm::builtins::{PyFunction, PyInt};
use rustpython_vm::{AsObject, PyObject, PyResult, VirtualMachine};

use super::{Action, Site};
use crate::mode::{self, Mode};
use crate::objects::is_heap;
use crate::{frames, run};

fn is_integer(value: &PyObject) -> bool {
    value.downcastable::<PyInt>() && !is_heap(value.class())
}

/// `work` makes the access. One that takes several steps has run other code, which saw the value,
/// unless that was a property's getter or setter that only relays it in the last of them.
#[inline]
pub(super) fn around(
    site: &Site,
    owner: &PyObject,
    action: Action<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce() -> PyResult,
) -> PyResult {
    if !(site.adds || site.relays) || mode::get() != Mode::Stepping {
        return work();
    }
    let before = run::with(|run| run.thread().steps);
    let result = work();
    let (after, relayed) = run::with(|run| (run.thread().steps, run.thread().relayed.take()));
    let is_one_step = after == before + 1;
    if !site.adds {
        let relayed = frames::caller().filter(|_| is_one_step).zip(Some(after));
        run::with(|run| run.thread().relayed = relayed);
        return result;
    }
    let is_unseen = is_one_step
        || (after > before
            && relayed == Some((frames::current(), after))
            && is_plain_property(site, owner, action, vm));
    run::with(|run| {
        let was_adding = std::mem::take(&mut run.thread().is_adding);
        match (action, &result) {
            _ if !is_unseen => {}
            (Action::Load, Ok(value)) if is_integer(value) => {
                (run.step.role, run.thread().is_adding) = (Role::Addend, true);
            }
            (Action::Store(_), Ok(_)) if was_adding => run.step.role = Role::Sum,
            _ => {}
        }
    });
    result
}

/// No built-in code stands between the attribute and the function.
fn is_plain_property(
    site: &Site,
    owner: &PyObject,
    action: Action<'_>,
    vm: &VirtualMachine,
) -> bool {
    let is_attribute = matches!(
        site.hook,
        Hook::Attribute | Hook::BeginAttribute | Hook::FinishAttribute(_)
    );
    let function = || {
        let found = owner.class().get_attr(site.name.text);
        let property = found.filter(|it| it.class().is(vm.ctx.types.property_type))?;
        let accessor = if action.writes() { "fset" } else { "fget" };
        property.get_attr(accessor, vm).ok()
    };
    is_attribute && mode::unobserved(function).is_some_and(|it| it.downcastable::<PyFunction>())
}

#[inline]
pub(super) fn note_operand(site: &Site, operand: &PyObject) {
    if site.adds && !is_integer(operand) {
        run::with(|run| run.thread().is_adding = false);
    }
}
