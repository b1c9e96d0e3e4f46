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
use crate::mode::Mode;
use crate::objects::{self, Kind, kind_of};
use crate::{frames, mode, run};

/// Whether `object` is reached with no hook, by code that does not report for itself.
#[inline]
pub(super) fn is_unexpected(object: &PyObject) -> bool {
    mode::observed()
        && run::with(|run| {
            let thread = run.thread();
            let expected = [&mut thread.expected_callee, &mut thread.expected];
            let found = expected
                .into_iter()
                .find(|address| **address == object.get_id());
            let is_expected = found.map(std::mem::take).is_some();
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
    mode::observed()
        && frames::find(|frame| Some(frame.globals().is(namespace))) == Some(true)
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
    as_stray(|| operation::announce_as(&[(object, usage)], true, Telling::default(), vm))
}

/// Built-in code may keep the iterator, so if making it is a stray, so is each of its turns.
pub(super) fn iterate(
    object: PyObjectRef,
    original: fn(PyObjectRef, &VirtualMachine) -> PyResult,
    vm: &VirtualMachine,
) -> PyResult {
    let is_stray = container(&object, Use::Look, Some(Part::Shape), vm)?;
    if mode::observed() && kind_of(&object, vm) == Kind::Set {
        objects::arrange_set(&object, false, vm);
    }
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
    as_stray(|| attributes::stray(owner, name, vm))?;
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
    let subject = receiver.as_ref().or(arguments.args.first());
    if subject.is_some_and(|subject| is_announced_item(callee, subject, vm)) {
        return None;
    }
    // A stream closes itself as it dies, by when it is in no table.
    let is_dying =
        |it: &PyObjectRef| mode::get() == Mode::Finalising && objects::lookup(it).is_none();
    if is_lock
        || subject.is_some_and(is_dying)
        || given.all(|it| is_atom(it))
        || !calls::is_native(callee, vm)
    {
        return None;
    }
    Some(as_stray(|| {
        calls::call(callee, None, std::mem::take(arguments), vm)
    }))
}

/// Whether it is how the interpreter carries out, for a subclass, the subscript that a hook reported.
fn is_announced_item(callee: &PyObject, container: &PyObject, vm: &VirtualMachine) -> bool {
    let name = || {
        mode::unobserved(|| callee.get_attr("__name__", vm))
            .ok()?
            .downcast::<PyStr>()
            .ok()
    };
    let is_item =
        |name: &[u8]| name.ends_with(b"item__") || matches!(name, b"__contains__" | b"__missing__");
    run::with(|run| run.thread().expected_container == container.get_id())
        && operation::is_under_way()
        && operation::is_reported()
        && name().is_some_and(|name| is_item(name.as_bytes()))
}

/// CPython takes a mapping at once for a pattern, where the interpreter would go key by key.
fn as_stray<R>(work: impl FnOnce() -> R) -> R {
    if run::with(|run| run.thread().is_in_pattern) && mode::get() == Mode::Stepping {
        run::with(|run| run.step.coarse = true);
        return mode::within(Mode::Atomic, work);
    }
    pause::adding(work)
}
