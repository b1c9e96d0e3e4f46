//! Which part of an object a name, an index or a key means.

use photofinish_program::{ObjectId, Part};
use rustpython_vm::builtins::{PyBytes, PyFloat, PyInt, PyStr, PyTuple};
use rustpython_vm::{AsObject, PyObject, VirtualMachine};

use super::is_heap;
use crate::{digest, run};

const TUPLE_DEPTH: u32 = 8;

/// The same as that of the string, so `vars(x)["a"]` conflicts with `x.a`.
pub fn part_of_name(name: &[u8]) -> Part {
    Part::Key(digest::of_bytes(name))
}

/// Equal keys have the same part. A key that compares in some other way could equal any.
pub fn part_of_key(key: &PyObject, vm: &VirtualMachine) -> Part {
    digest_of(key, TUPLE_DEPTH, vm).map_or(Part::Whole, Part::Key)
}

pub fn list_index(key: &PyObject) -> Option<i64> {
    i64::try_from(key.downcast_ref::<PyInt>()?.as_bigint()).ok()
}

pub fn has_default_hash(object: &PyObject, vm: &VirtualMachine) -> bool {
    inherits(object, "__hash__", vm.ctx.types.object_type.as_object(), vm)
}

fn inherits(object: &PyObject, method: &str, base: &PyObject, vm: &VirtualMachine) -> bool {
    let name = vm.ctx.intern_str(method);
    let original = base
        .downcast_ref::<rustpython_vm::builtins::PyType>()
        .and_then(|base| base.get_attr(name));
    object
        .class()
        .get_attr(name)
        .zip(original)
        .is_some_and(|(own, original)| own.is(&original))
}

fn digest_of(key: &PyObject, depth: u32, vm: &VirtualMachine) -> Option<u64> {
    if is_heap(key.class()) {
        let base = super::native_base(key.class()).as_object();
        if !inherits(key, "__hash__", base, vm) || !inherits(key, "__eq__", base, vm) {
            return None;
        }
    }
    if let Some(text) = key.downcast_ref::<PyStr>() {
        Some(digest::of_bytes(text.as_bytes()))
    } else if let Some(number) = key.downcast_ref::<PyInt>() {
        i64::try_from(number.as_bigint())
            .ok()
            .map(|number| number as u64)
    } else if let Some(number) = key.downcast_ref::<PyFloat>() {
        let number = number.to_f64();
        (number.abs() < 1e18).then(|| {
            if number.fract() == 0.0 {
                number as i64 as u64
            } else {
                number.to_bits()
            }
        })
    } else if let Some(bytes) = key.downcast_ref::<PyBytes>() {
        Some(digest::of_bytes(bytes.as_bytes()))
    } else if let Some(tuple) = key.downcast_ref::<PyTuple>() {
        let inner = depth.checked_sub(1)?;
        let mut items = tuple.as_slice().iter();
        items.try_fold(1, |all, item| {
            Some(digest::mix(all, digest_of(item, inner, vm)?))
        })
    } else if vm.is_none(key) || has_default_hash(key, vm) {
        // One that was not seen being made has no name that holds in every run.
        // Nor has any in a survey, where runs that made more or fewer objects come to one state.
        let birth = super::lookup(key).and_then(super::Known::birth);
        Some(
            match birth.filter(|_| !run::with(|run| run.is_surveyed())) {
                Some(ObjectId::Made { thread, serial }) => {
                    digest::mix(thread.into(), serial.into())
                }
                _ => u64::MAX,
            },
        )
    } else {
        None
    }
}
