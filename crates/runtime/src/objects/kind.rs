//! What built-in code can find inside an object.

use rustc_hash::FxHashMap;
use rustpython_vm::builtins::PyType;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, VirtualMachine};

use crate::mode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Nothing that can change.
    Atom,
    /// Attributes alone: an instance, a class, a module, a function, an exception.
    Instance,
    Tuple,
    List,
    Dict,
    Set,
    Deque,
    /// A generator or a coroutine. What it runs has hooks of its own.
    Generator,
    /// Any other built-in iterator.
    Iterator,
    /// Any other built-in object: a view, a buffer, a cell.
    Opaque,
}

const ATOMS: &str = "NoneType NotImplementedType ellipsis bool int float complex str bytes range \
    frozenset code traceback property staticmethod classmethod method method-wrapper \
    builtin_function_or_method builtin_method method_descriptor classmethod_descriptor \
    wrapper_descriptor getset_descriptor member_descriptor super Pattern Match GenericAlias Union \
    TypeVar TypeVarTuple ParamSpec TypeAliasType Generic ReferenceType attrgetter itemgetter \
    methodcaller _tuplegetter";

lend!(fn cache -> FxHashMap<usize, Kind> = ENGINE.kinds);

impl Kind {
    pub fn is_container(self) -> bool {
        matches!(self, Self::List | Self::Dict | Self::Set | Self::Deque)
    }

    /// Whether built-in code that is given one can see anything change.
    pub fn is_mutable(self) -> bool {
        !matches!(self, Self::Atom | Self::Instance | Self::Tuple)
    }
}

/// Whether a class statement made it.
#[inline]
pub fn is_heap(class: &Py<PyType>) -> bool {
    class.heaptype_ext.is_some()
}

#[inline]
pub fn native_base(class: &Py<PyType>) -> &Py<PyType> {
    class
        .iter_base_chain()
        .find(|base| !is_heap(base))
        .unwrap_or(class)
}

#[inline]
pub fn kind_of(object: &PyObject, vm: &VirtualMachine) -> Kind {
    kind_of_instances(object.class(), vm)
}

#[inline]
pub fn kind_of_instances(class: &Py<PyType>, vm: &VirtualMachine) -> Kind {
    let (base, types) = (native_base(class), &vm.ctx.types);
    if base.is(types.int_type) || base.is(types.str_type) || base.is(types.none_type) {
        Kind::Atom
    } else if base.is(types.object_type) {
        Kind::Instance
    } else if base.is(types.list_type) {
        Kind::List
    } else {
        cache(|cache| {
            *cache
                .entry(base.get_id())
                .or_insert_with(|| classify(base, vm))
        })
    }
}

fn classify(base: &Py<PyType>, vm: &VirtualMachine) -> Kind {
    let (types, name) = (&vm.ctx.types, base.name());
    let derives =
        |classes: &[&Py<PyType>]| classes.iter().any(|class| base.fast_issubclass(*class));
    let exception = vm.ctx.exceptions.base_exception_type;
    if ATOMS.split(' ').any(|atom| atom == &*name) || base.slot_name().starts_with("_photofinish.")
    {
        Kind::Atom
    } else if derives(&[
        types.type_type,
        types.module_type,
        types.function_type,
        exception,
    ]) {
        Kind::Instance
    } else if derives(&[types.tuple_type]) {
        Kind::Tuple
    } else if derives(&[types.dict_type]) {
        Kind::Dict
    } else if derives(&[types.set_type]) {
        Kind::Set
    } else if &*name == "deque" {
        Kind::Deque
    } else if derives(&[
        types.generator_type,
        types.coroutine_type,
        types.async_generator,
    ]) {
        Kind::Generator
    } else if base.slots.iternext.load().is_some() {
        Kind::Iterator
    } else {
        Kind::Opaque
    }
}

/// Runs no subclass's code.
pub fn deque_items(deque: &PyObject, vm: &VirtualMachine) -> Vec<PyObjectRef> {
    let iterate = native_base(deque.class()).slots.iter.load();
    let items = || iterate?(deque.to_owned(), vm).ok()?.try_to_value(vm).ok();
    mode::unobserved(items).unwrap_or_default()
}
