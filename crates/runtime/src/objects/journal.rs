//! Undoes what a run did to objects that may outlive it.

use photofinish_program::{ObjectId, Part};
use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{
    PyDict, PyDictRef, PyInt, PyList, PySet, PyStr, PyStrInterned, PyType,
};
use rustpython_vm::function::PySetterValue;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::{Kind, Known, deque_items, kind_of, native_base};

enum Undo {
    Contents(PyObjectRef, Vec<PyObjectRef>),
    Entries(PyDictRef, Vec<(PyObjectRef, PyObjectRef)>),
    Item(PyDictRef, PyObjectRef, Option<PyObjectRef>),
    /// Of a class, or in a slot.
    Attribute(PyObjectRef, &'static PyStrInterned, Option<PyObjectRef>),
}

#[derive(Default)]
pub struct Journal {
    kept: FxHashSet<(ObjectId, Part)>,
    undos: Vec<Undo>,
}

lend!(fn journal -> Journal = RUN.journal);

#[inline]
fn keep(known: Known, part: Part, undo: impl FnOnce() -> Option<Undo>) {
    if known.may_outlive_run() && journal(|journal| journal.kept.insert((known.id, part))) {
        let undo = undo();
        journal(|journal| journal.undos.extend(undo));
    }
}

pub fn keep_contents(object: &PyObject, known: Known, vm: &VirtualMachine) {
    keep(known, Part::Whole, || {
        let items = match kind_of(object, vm) {
            Kind::Dict => {
                let dict = object.downcast_ref::<PyDict>()?;
                return Some(Undo::Entries(dict.to_owned(), dict.items_vec()));
            }
            Kind::List => object.downcast_ref::<PyList>()?.borrow_vec().to_vec(),
            Kind::Set => object.downcast_ref::<PySet>()?.elements(),
            Kind::Deque => deque_items(object, vm),
            _ => return None,
        };
        Some(Undo::Contents(object.to_owned(), items))
    });
}

/// For a store. Only the one key is put back, so a module imported meanwhile stays in its package.
pub fn keep_item(
    dict: &PyDictRef,
    known: Known,
    key: &PyObject,
    part: Part,
    old: Option<&PyObjectRef>,
) {
    // Keys that share a part need not be equal, so only a string or an integer is kept just once.
    if part != Part::Whole && (key.downcastable::<PyStr>() || key.downcastable::<PyInt>()) {
        keep(known, part, || {
            Some(Undo::Item(dict.clone(), key.to_owned(), old.cloned()))
        });
    } else if known.may_outlive_run() {
        journal(|journal| {
            journal
                .undos
                .push(Undo::Item(dict.clone(), key.to_owned(), old.cloned()))
        });
    }
}

pub fn keep_attribute(
    owner: &PyObject,
    known: Known,
    name: &'static PyStrInterned,
    old: Option<&PyObjectRef>,
) {
    let part = super::part_of_name(name.as_bytes());
    keep(known, part, || {
        Some(Undo::Attribute(owner.to_owned(), name, old.cloned()))
    });
}

/// Each that has been changed and may outlive the run, as often as it was kept.
pub fn changed_objects() -> Vec<PyObjectRef> {
    let changed = |undo: &Undo| match undo {
        Undo::Contents(object, _) | Undo::Attribute(object, ..) => object.clone(),
        Undo::Entries(dict, _) | Undo::Item(dict, ..) => dict.clone().into(),
    };
    journal(|journal| journal.undos.iter().map(changed).collect())
}

pub(super) fn replace(other: Journal) -> Journal {
    journal(|journal| std::mem::replace(journal, other))
}

pub fn restore(vm: &VirtualMachine) {
    for undo in journal(std::mem::take).undos.into_iter().rev() {
        // A write that failed has nothing to undo, and undoing it fails too.
        let _ = apply(undo, vm);
    }
}

fn apply(undo: Undo, vm: &VirtualMachine) -> PyResult<()> {
    let call_base = |object: &PyObject, method: &'static str, mut arguments: Vec<PyObjectRef>| {
        arguments.insert(0, object.to_owned());
        native_base(object.class())
            .as_object()
            .get_attr(method, vm)?
            .call(arguments, vm)
            .map(drop)
    };
    match undo {
        Undo::Contents(object, items) => {
            let refill = if kind_of(&object, vm) == Kind::Set {
                "update"
            } else {
                "extend"
            };
            call_base(&object, "clear", Vec::new())?;
            call_base(&object, refill, vec![vm.ctx.new_tuple(items).into()])
        }
        Undo::Entries(dict, entries) => {
            call_base(dict.as_object(), "clear", Vec::new())?;
            let mut entries = entries.into_iter();
            entries.try_for_each(|(key, value)| {
                call_base(dict.as_object(), "__setitem__", vec![key, value])
            })
        }
        Undo::Item(dict, key, Some(old)) => {
            call_base(dict.as_object(), "__setitem__", vec![key, old])
        }
        Undo::Item(dict, key, None) => call_base(dict.as_object(), "__delitem__", vec![key]),
        Undo::Attribute(owner, name, old) => {
            let types = &vm.ctx.types;
            let base = if owner.downcastable::<PyType>() {
                types.type_type
            } else {
                types.object_type
            };
            let value = old.map_or(PySetterValue::Delete, PySetterValue::Assign);
            base.slots
                .setattro
                .load()
                .map_or(Ok(()), |set| set(&owner, name, value, vm))
        }
    }
}
