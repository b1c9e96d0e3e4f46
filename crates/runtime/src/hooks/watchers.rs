//! Has objects report their own use, by standing in the slots of their classes.
//!
//! Built-in code reaches an object of unknown class through a slot: its length, an item, an iterator,
//! an attribute, a call. A *watcher* takes the place of each such slot, tells [`strays`], and then
//! calls the *original*. A class statement copies originals, so each new class is watched in its turn.
//!
//! Invariant: a watcher's original is always that of the object's nearest built-in class.
//!
//! `class Config(dict): __getattr__ = dict.get` has the interpreter call `dict.get` with no hook in
//! sight. That goes through the call slot of method descriptors, and is measured like any other call.

use std::sync::OnceLock;

use photofinish_program::Part;
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{PyStr, PyStrRef, PyType, PyTypeRef};
use rustpython_vm::function::{Either, FuncArgs, PyComparisonValue};
use rustpython_vm::protocol::{BufferFlags, PyBuffer, PyMapping, PyNumber, PySequence};
use rustpython_vm::types::PyComparisonOp;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::strays;
use super::usage::Use;
use crate::objects::{self, Kind, is_heap, native_base};

const WHOLE: Option<Part> = Some(Part::Whole);
const SHAPE: Option<Part> = Some(Part::Shape);

/// By the address of a built-in class. Those are shared by all the interpreters of a process.
static ORIGINALS: OnceLock<FxHashMap<usize, Slots>> = OnceLock::new();

fn originals(object: &PyObject) -> &'static Slots {
    // A built-in class that was made later has its watchers from a base.
    let mut bases = native_base(object.class()).iter_base_chain();
    (bases.find_map(|base| ORIGINALS.wait().get(&base.get_id()))).expect("`object` has originals")
}

/// What a class has watched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Contents,
    Attributes,
    Calls,
}

/// Each row is a slot's group, its place in a class, and its watcher, which ends by calling `original`.
macro_rules! watchers {
    ($(
        $group:ident, $($slot:ident).+:
        fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty
        where $original:ident of $object:expr => $body:block
    )*) => {
        #[derive(Default)]
        struct Slots {
            $($name: Option<fn($($type),*) -> $result>,)*
        }

        $(fn $name($($argument: $type),*) -> $result {
            let $original = originals($object).$name.expect("only a slot that is filled is watched");
            $body
        })*

        impl Slots {
            fn of(class: &Py<PyType>) -> Self {
                Self {
                    $($name: class.slots.$($slot).+.load(),)*
                }
            }

            /// Replaces each slot of `class` that is in `groups`, and is the same as in these.
            fn watch(&self, class: &Py<PyType>, groups: &[Group]) {
                $(
                    let slot = &class.slots.$($slot).+;
                    let pair = slot.load().zip(self.$name);
                    if groups.contains(&Group::$group)
                        && pair.is_some_and(|(own, original)| std::ptr::fn_addr_eq(own, original))
                    {
                        slot.store(Some($name));
                    }
                )*
            }
        }
    };
}

watchers! {
    Contents, as_number.boolean:
    fn truth(number: PyNumber<'_>, vm: &VirtualMachine) -> PyResult<bool>
    where original of number.obj => {
        strays::container(number.obj, Use::Look, SHAPE, vm)?;
        original(number, vm)
    }

    Contents, as_mapping.length:
    fn size(mapping: PyMapping<'_>, vm: &VirtualMachine) -> PyResult<usize>
    where original of mapping.obj => {
        strays::container(mapping.obj, Use::Look, SHAPE, vm)?;
        original(mapping, vm)
    }

    Contents, as_sequence.length:
    fn length(sequence: PySequence<'_>, vm: &VirtualMachine) -> PyResult<usize>
    where original of sequence.obj => {
        strays::container(sequence.obj, Use::Look, SHAPE, vm)?;
        original(sequence, vm)
    }

    Contents, as_mapping.subscript:
    fn subscript(mapping: PyMapping<'_>, key: &PyObject, vm: &VirtualMachine) -> PyResult
    where original of mapping.obj => {
        if !strays::seeks_built_in(mapping.obj, key) {
            strays::container(mapping.obj, Use::Look, None, vm)?;
        }
        original(mapping, key, vm)
    }

    Contents, as_mapping.ass_subscript:
    fn assign(mapping: PyMapping<'_>, key: &PyObject, value: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<()>
    where original of mapping.obj => {
        strays::container(mapping.obj, Use::Change, None, vm)?;
        original(mapping, key, value, vm)
    }

    Contents, as_sequence.item:
    fn item(sequence: PySequence<'_>, index: isize, vm: &VirtualMachine) -> PyResult
    where original of sequence.obj => {
        strays::container(sequence.obj, Use::Look, None, vm)?;
        original(sequence, index, vm)
    }

    Contents, as_sequence.contains:
    fn contains(sequence: PySequence<'_>, sought: &PyObject, vm: &VirtualMachine) -> PyResult<bool>
    where original of sequence.obj => {
        strays::container(sequence.obj, Use::Look, None, vm)?;
        original(sequence, sought, vm)
    }

    Contents, as_sequence.concat:
    fn concatenate(sequence: PySequence<'_>, other: &PyObject, vm: &VirtualMachine) -> PyResult
    where original of sequence.obj => {
        strays::container(sequence.obj, Use::Look, WHOLE, vm)?;
        strays::container(other, Use::Look, WHOLE, vm)?;
        original(sequence, other, vm)
    }

    Contents, richcompare:
    fn compare(object: &PyObject, other: &PyObject, op: PyComparisonOp, vm: &VirtualMachine) -> PyResult<Either<PyObjectRef, PyComparisonValue>>
    where original of object => {
        // Beside a number or a text, a container's contents do not matter.
        if objects::kind_of(other, vm) != Kind::Atom || objects::kind_of(object, vm) != Kind::List {
            strays::container(object, Use::Look, WHOLE, vm)?;
            strays::container(other, Use::Look, WHOLE, vm)?;
        }
        original(object, other, op, vm)
    }

    Contents, repr:
    fn repr(object: &PyObject, vm: &VirtualMachine) -> PyResult<PyStrRef>
    where original of object => {
        strays::container(object, Use::Look, WHOLE, vm)?;
        original(object, vm)
    }

    Contents, as_buffer:
    fn buffer(object: &PyObject, flags: BufferFlags, vm: &VirtualMachine) -> PyResult<PyBuffer>
    where original of object => {
        strays::container(object, Use::Look, WHOLE, vm)?;
        original(object, flags, vm)
    }

    Contents, iter:
    fn iterate(object: PyObjectRef, vm: &VirtualMachine) -> PyResult
    where original of &object => {
        strays::iterate(object, original, vm)
    }

    Attributes, getattro:
    fn attribute(owner: &PyObject, name: &Py<PyStr>, vm: &VirtualMachine) -> PyResult
    where original of owner => {
        strays::attribute(owner, name, vm, || original(owner, name, vm))
    }

    Calls, call:
    fn call(callee: &PyObject, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult
    where original of callee => {
        let mut arguments = arguments;
        let tracked = strays::is_unexpected(callee).then(|| strays::call(callee, &mut arguments, vm));
        tracked.flatten().unwrap_or_else(|| original(callee, arguments, vm))
    }

    Calls, vectorcall:
    fn vectorcall(callee: &PyObject, all: Vec<PyObjectRef>, positional: usize, names: Option<&[PyObjectRef]>, vm: &VirtualMachine) -> PyResult
    where original of callee => {
        if strays::could_be_made() {
            call(callee, FuncArgs::from_vectorcall_owned(all, positional, names), vm)
        } else {
            original(callee, all, positional, names, vm)
        }
    }
}

/// Watches the built-in classes, the first time that it is called in a process.
pub fn watch_built_ins(vm: &VirtualMachine) -> PyResult<()> {
    // Their classes are only made when they are imported.
    vm.import("_collections", 0)?;
    vm.import("_io", 0)?;
    let mut is_first = false;
    let classes = built_in_classes(vm);
    let originals = ORIGINALS.get_or_init(|| {
        is_first = true;
        classes
            .iter()
            .map(|class| (class.get_id(), Slots::of(class)))
            .collect()
    });
    let types = &vm.ctx.types;
    let callables = [
        types.builtin_function_or_method_type,
        types.builtin_method_type,
        types.method_descriptor_type,
        types.method_wrapper_type,
        types.wrapper_descriptor_type,
        types.type_type,
    ];
    for class in classes.iter().filter(|_| is_first) {
        let kind = objects::kind_of_instances(class, vm);
        let groups = [
            (kind.is_container() || kind == Kind::Opaque).then_some(Group::Contents),
            (kind == Kind::Instance && !class.is(types.object_type)
                || class.is(types.namespace_type))
            .then_some(Group::Attributes),
            callables
                .iter()
                .any(|it| it.is(class))
                .then_some(Group::Calls),
        ];
        originals[&class.get_id()].watch(class, &Vec::from_iter(groups.into_iter().flatten()));
    }
    Ok(())
}

/// Watches a class that a statement has just made.
pub fn watch_class(class: &Py<PyType>, vm: &VirtualMachine) {
    let base = native_base(class);
    if let Some(originals) = ORIGINALS.wait().get(&base.get_id()) {
        let groups = [Group::Attributes, Group::Contents];
        let has_contents = objects::kind_of_instances(base, vm).is_mutable();
        originals.watch(class, &groups[..1 + usize::from(has_contents)]);
    }
}

fn built_in_classes(vm: &VirtualMachine) -> Vec<PyTypeRef> {
    let mut found = vec![vm.ctx.types.object_type.to_owned()];
    let mut next = 0;
    while let Some(class) = found.get(next) {
        let subclasses = class.subclasses.read().clone();
        for weak in subclasses {
            let subclass = weak.upgrade().and_then(|it| it.downcast::<PyType>().ok());
            let is_new = |it: &PyTypeRef| !is_heap(it) && found.iter().all(|known| !known.is(it));
            let subclass = subclass.filter(is_new);
            found.extend(subclass);
        }
        next += 1;
    }
    found
}
