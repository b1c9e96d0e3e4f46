//! What stands in for an object's address, in `id`, default hashes and reprs.

use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{PyFunction, PyStr, PyType};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::{kept, table};
use crate::{digest, mode, run};

/// The labels of objects that were not seen being made.
#[derive(Clone, Default)]
pub struct Assigned {
    by_address: FxHashMap<usize, (PyObjectRef, u64)>,
    lookalikes: FxHashMap<u64, u64>,
}

pub fn born_label(object: &PyObject) -> Option<u64> {
    table(|table| {
        let entry = table.entries.get_mut(&object.get_id())?;
        entry.is_labelled = true;
        entry.known.born.then_some(entry.label)
    })
    .or_else(|| kept::label_of(object))
    .map(as_address)
}

/// A survey's states do not say which thread made a shared object, so its label must not either.
pub fn relabel(object: &PyObject, label: u64) {
    table(|table| {
        let entry = table.entries.get_mut(&object.get_id());
        if let Some(entry) = entry.filter(|it| !it.is_labelled) {
            entry.label = label;
        }
    });
}

pub fn label(object: &PyObject, vm: &VirtualMachine) -> u64 {
    run::with(|run| run.facts.shows_address = true);
    if let Some(label) = born_label(object) {
        return label;
    }
    if !mode::observed() {
        return object.get_id() as u64;
    }
    // By what it is, not by who asks first, which the schedule decides.
    let seed = digest::mix(
        digest::of_bytes(object.class().name().as_bytes()),
        description(object, vm),
    );
    table(|table| {
        let Assigned {
            by_address,
            lookalikes,
        } = &mut table.labels;
        let assigned = by_address.entry(object.get_id()).or_insert_with(|| {
            let count = lookalikes.entry(seed).or_default();
            *count += 1;
            (object.to_owned(), as_address(digest::mix(seed, *count)))
        });
        assigned.1
    })
}

fn description(object: &PyObject, vm: &VirtualMachine) -> u64 {
    if let Some(class) = object.downcast_ref::<PyType>() {
        return digest::of_bytes(class.name().as_bytes());
    }
    let name = object
        .downcastable::<PyFunction>()
        .then(|| object.get_attr("__qualname__", vm).ok());
    match name.flatten().as_deref().unwrap_or(object) {
        text if text.downcastable::<PyStr>() || super::list_index(text).is_some() => {
            match super::part_of_key(text, vm) {
                photofinish_program::Part::Key(key) => key,
                _ => 0,
            }
        }
        _ => 0,
    }
}

fn as_address(label: u64) -> u64 {
    0x7000_0000_0000 | (label & 0x0fff_ffff_fff0)
}
