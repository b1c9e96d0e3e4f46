//! `*items`, and targets that unpack, where the interpreter runs through an iterable by itself.

use photofinish_syntax::site::Taker;
use rustpython_vm::builtins::{PyDict, PyTuple, PyType};
use rustpython_vm::types::Iterable;
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, pyclass,
};

use super::iteration::{self, Targets};
use super::usage::Use;
use super::{Place, Telling, manners, operation, pause, walk};
use crate::objects::{Kind, is_heap, kind_of};
use crate::{mode, switching};

/// What to unpack in place of `iterable`.
pub(super) fn spread(
    iterable: &PyObject,
    taker: Taker,
    place: Place,
    tested: bool,
    vm: &VirtualMachine,
) -> PyResult {
    let (kind, plain) = (kind_of(iterable, vm), !is_heap(iterable.class()));
    let iterates = iterable.class().slots.iter.load().is_some();
    if !mode::observed() || !iterates || matches!(kind, Kind::Atom | Kind::Tuple) {
        return Ok(iterable.to_owned());
    }
    if !(plain && kind.is_container()) && kind != Kind::Opaque {
        return iteration::iterate(iterable, Targets::default(), place, vm);
    }
    // A call only looks at `*arguments` after its keywords, which may take steps.
    let copy = |items: &PyObject| Ok(vm.ctx.new_list(items.try_to_value(vm)?).into());
    let (uses, telling) = ([(iterable, Use::Items)], Telling { call: None, tested });
    if manners::takes_at_once(taker, iterable, vm) {
        operation::perform(&uses, Use::Nothing, telling, vm, || copy(iterable)).result
    } else {
        walk::perform(&uses, 0, Use::Nothing, telling, vm, |walk| copy(&walk)).result
    }
}

/// What to unpack with `**` in place of `mapping`. CPython copies at once any dict that iterates as
/// a plain one does, where the interpreter would go through a subclass key by key.
pub(super) fn merge(mapping: &PyObject, telling: Telling<'_>, vm: &VirtualMachine) -> PyResult {
    operation::announce(&[(mapping, Use::Look)], telling, vm)?;
    let iterate = |class: &Py<PyType>| class.get_attr(vm.ctx.names.__iter__).map(|it| it.get_id());
    let is_plain = || iterate(mapping.class()) == iterate(vm.ctx.types.dict_type);
    Ok(match mapping.downcast_ref::<PyDict>() {
        Some(dict) if !mapping.class().is(vm.ctx.types.dict_type) && is_plain() => {
            dict.copy().into_pyobject(vm)
        }
        _ => mapping.to_owned(),
    })
}

/// An item that a target inside another unpacks. It is read when the interpreter comes to that.
#[pyclass(module = "_photofinish", name = "iterable")]
#[derive(Debug, PyPayload)]
pub struct Inner {
    item: PyObjectRef,
    shape: &'static str,
    place: Place,
}

#[pyclass(with(Iterable), flags(DISALLOW_INSTANTIATION))]
impl Inner {}

impl Iterable for Inner {
    fn iter(zelf: PyRef<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.place.reach();
        let items =
            pause::adding(|| spread(&zelf.item, Taker::Other, zelf.place.added(), false, vm))?;
        let items = nest(&items, zelf.shape, zelf.place, vm)?;
        mode::unobserved(|| items.get_iter(vm)).map(Into::into)
    }
}

/// Each target of a shape, with the shape of its own targets if it has them.
fn targets(shape: &'static str) -> Vec<Option<&'static str>> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, mark) in shape.char_indices() {
        match (mark, depth) {
            ('(', 0) => (depth, start) = (1, at + 1),
            (')', 1) => {
                found.push(Some(&shape[start..at]));
                depth = 0;
            }
            ('(', _) => depth += 1,
            (')', _) => depth -= 1,
            ('*', 0) => found.push(Some("")),
            (_, 0) => found.push(None),
            _ => {}
        }
    }
    found
}

/// What to unpack in place of `items`, which have been read, for targets of this shape.
pub(super) fn nest(
    items: &PyObject,
    shape: &'static str,
    place: Place,
    vm: &VirtualMachine,
) -> PyResult {
    let iterates = |object: &PyObject| object.class().slots.iter.load().is_some();
    if !shape.contains('(') || !iterates(items) || !switching::adds_steps() {
        return Ok(items.to_owned());
    }
    let targets = targets(shape);
    let star = targets.iter().position(|target| *target == Some(""));
    let most = if star.is_some() {
        usize::MAX
    } else {
        targets.len() + 1
    };
    let iterator = items.get_iter(vm)?;
    let mut items: Vec<PyObjectRef> = iterator.iter(vm)?.take(most).collect::<PyResult<_>>()?;
    let surplus = items.len().wrapping_sub(targets.len());
    for (at, shape) in targets.into_iter().enumerate() {
        let at = if star.is_some_and(|star| star < at) {
            at.wrapping_add(surplus)
        } else {
            at
        };
        if let Some((item, shape)) = items.get_mut(at).zip(shape.filter(|it| !it.is_empty()))
            && iterates(item)
            && (shape.contains('(') || !item.downcastable::<PyTuple>())
        {
            *item = Inner {
                item: item.clone(),
                shape,
                place,
            }
            .into_pyobject(vm);
        }
    }
    Ok(vm.new_tuple(items).into())
}
