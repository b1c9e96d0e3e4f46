//! Accesses that no hook announced, as the objects themselves report them.
//!
//! A hook predicts what built-in code will touch, and may be wrong. A *stray* is a use of a mutable
//! built-in object, a read of an attribute, or a call of a built-in that the current step has not
//! reported. It gets a step of its own, or joins that of the operation that made it.
//!
//! Invariant: nothing is known of what else the caller does with a stray container, so it counts as
//! read piecemeal. If it races, the other order is still run, but there is no proof.
//!
//! `filter(jobs.get, names)` tests the truth of each list that `get` gives. No rule says so, but the
//! list is asked for its length, which is then a step that conflicts with an `append`.

use photofinish_program::Part;
use photofinish_syntax::site::is_settled_builtin;
use rustpython_vm::builtins::PyStr;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::protocol::{PyIter, PyIterReturn};
use rustpython_vm::types::{IterNext, Iterable, SelfIter};
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, Traverse, VirtualMachine, pyclass,
};

use super::usage::Use;
use super::{Name, Telling, attributes, calls, operation, pause};
use crate::objects::{self, Kind, kind_of};
use crate::{frames, mode, run};

/// Whether `object` is reached with no hook, by code that does not report for itself.
#[inline]
pub(super) fn is_unexpected(object: &PyObject) -> bool {
    mode::observed()
        && run::with(|run| {
            let is_expected = run.thread().expected == object.get_id();
            if is_expected {
                run.thread().expected = 0;
            }
            !is_expected && !run.alone() && run.ending.is_none()
        })
        && is_for_hooked_code()
}

#[inline]
pub(super) fn could_be_made() -> bool {
    mode::observed() && !run::with(|run| run.alone()) && is_for_hooked_code()
}

fn is_for_hooked_code() -> bool {
    operation::is_under_way() || !frames::in_runtime()
}

/// Whether a module's own code is looking in its globals for a name such as `print`. That needs no
/// step, as binding one while threads run rules out a proof.
pub(super) fn seeks_built_in(namespace: &PyObject, key: &PyObject) -> bool {
    let name = key.downcast_ref::<PyStr>().and_then(|name| name.to_str());
    frames::find(|frame| Some(frame.globals().is(namespace))) == Some(true)
        && name.is_some_and(is_settled_builtin)
        && !operation::is_under_way()
}

/// `part` is what the step must have touched, or `None` if any part will do. Says whether it
/// is a stray.
#[inline]
pub(super) fn container(
    object: &PyObject,
    usage: Use,
    part: Option<Part>,
    vm: &VirtualMachine,
) -> PyResult<bool> {
    if !mode::observed() || run::with(|run| run.alone() || run.ending.is_some()) {
        return Ok(false);
    }
    let is_reported = match objects::lookup(object) {
        // Built-in code has just made it, and keeps it to itself.
        None => object.strong_count() == 1,
        Some(known) => run::with(|run| {
            let id = known.cover.map_or(known.id, |gate| run.gate(gate).object);
            run.has_touched(id, part)
        }),
    };
    if is_reported || !kind_of(object, vm).is_mutable() || !is_for_hooked_code() {
        return Ok(false);
    }
    pause::adding(|| operation::announce_as(&[(object, usage)], true, Telling::default(), vm))
}

/// Built-in code may keep the iterator, so if making it is a stray, so is each of its turns.
pub(super) fn iterate(
    object: PyObjectRef,
    original: fn(PyObjectRef, &VirtualMachine) -> PyResult,
    vm: &VirtualMachine,
) -> PyResult {
    let is_stray = container(&object, Use::Look, Some(Part::Shape), vm)?;
    let iterator = original(object.clone(), vm)?;
    Ok(if is_stray {
        StrayIterator { object, iterator }.into_pyobject(vm)
    } else {
        iterator
    })
}

#[pyclass(module = "_photofinish", name = "iterator", traverse)]
#[derive(Debug, PyPayload)]
pub struct StrayIterator {
    object: PyObjectRef,
    iterator: PyObjectRef,
}

#[pyclass(with(IterNext, Iterable), flags(DISALLOW_INSTANTIATION))]
impl StrayIterator {}

impl SelfIter for StrayIterator {}

impl IterNext for StrayIterator {
    fn next(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        container(&zelf.object, Use::Look, Some(Part::Whole), vm)?;
        PyIter::new(&*zelf.iterator).next(vm)
    }
}

pub(super) fn attribute(
    owner: &PyObject,
    name: &Py<PyStr>,
    vm: &VirtualMachine,
    get: impl FnOnce() -> PyResult,
) -> PyResult {
    // The interpreter reads special names all the time, and setting one rules out a proof.
    let is_special = |name: &[u8]| name.starts_with(b"__") && name.ends_with(b"__");
    if !is_unexpected(owner) || is_special(name.as_bytes()) {
        return get();
    }
    let name = Name::new(vm.ctx.intern_str(name.as_wtf8()));
    let is_reported = owner
        .dict()
        .and_then(|it| objects::lookup(it.as_object()))
        .is_some_and(|known| {
            owner.class().is(vm.ctx.types.module_type)
                && run::with(|run| run.has_touched(known.id, Some(name.part)))
        });
    if is_reported {
        return get();
    }
    pause::adding(|| attributes::stray(owner, name, vm))?;
    get()
}

/// `None` if there is nothing to track.
pub(super) fn call(
    callee: &PyObject,
    arguments: &mut FuncArgs,
    vm: &VirtualMachine,
) -> Option<PyResult> {
    let is_atom = |object: &PyObject| kind_of(object, vm) == Kind::Atom;
    let receiver = mode::unobserved(|| vm.get_attribute_opt(callee, "__self__"))
        .ok()
        .flatten();
    let mut given = receiver
        .iter()
        .chain(&arguments.args)
        .chain(arguments.kwargs.values());
    let is_lock = receiver
        .as_ref()
        .is_some_and(|it| it.class().slot_name().starts_with("_photofinish."));
    if is_lock || given.all(|it| is_atom(it)) || !calls::is_native(callee, vm) {
        return None;
    }
    Some(pause::adding(|| {
        calls::call(callee, None, std::mem::take(arguments), vm)
    }))
}
