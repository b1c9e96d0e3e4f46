//! A digest of some values, which goes by their contents as far as the first shared object.
//!
//! Values that cannot change are alike if they are equal and of one class. Any other private object
//! is numbered as it is met, so the digest also says which references are to the same one.
//!
//! Invariant: a description is only *clear* if every private object in it is of a kind whose whole
//! state is known here. Two with one digest that are clear then behave alike.
//!
//! `[a, a]` and `[a, b]`, where `a` and `b` are empty private lists, have different digests. With a
//! generator in place of `b` there is no clear one.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{
    PyBoundMethod, PyBytes, PyCode, PyDict, PyFloat, PyFrozenSet, PyFunction, PyInt, PyList,
    PyRange, PySet, PyStr, PyTuple, PyType,
};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::names::Names;
use crate::hooks::{NativeCall, Site, SteppedIterator};
use crate::native::mersenne;
use crate::objects::{self, Kind, is_heap, kind_of, native_base};
use crate::{module, run};

const MOST_VALUES: u32 = 20_000;
const DEEPEST: u32 = 60;
/// The iterators whose `__reduce__` has all of their state.
const REDUCIBLE: [&str; 8] = [
    "enumerate",
    "list_iterator",
    "list_reverseiterator",
    "range_iterator",
    "str_ascii_iterator",
    "str_iterator",
    "tuple_iterator",
    "zip",
];

pub struct Description<'a> {
    pub names: &'a mut Names,
    vm: &'a VirtualMachine,
    hasher: DefaultHasher,
    /// The private objects, as they were met.
    pub private: Vec<PyObjectRef>,
    numbers: FxHashMap<usize, u32>,
    pub is_clear: bool,
    values: u32,
    depth: u32,
}

/// Whether it cannot change, and refers to nothing that can.
pub fn is_scalar(object: &PyObject, vm: &VirtualMachine) -> bool {
    let (class, types) = (object.class(), &vm.ctx.types);
    [
        types.str_type,
        types.int_type,
        types.none_type,
        types.bool_type,
        types.float_type,
        types.bytes_type,
        types.range_type,
    ]
    .iter()
    .any(|&scalar| class.is(scalar))
}

impl<'a> Description<'a> {
    pub fn new(names: &'a mut Names, vm: &'a VirtualMachine) -> Self {
        Self {
            names,
            vm,
            hasher: DefaultHasher::new(),
            private: Vec::new(),
            numbers: FxHashMap::default(),
            is_clear: true,
            values: 0,
            depth: 0,
        }
    }

    pub fn digest(&self) -> u64 {
        self.hasher.finish()
    }

    pub fn fact(&mut self, fact: impl Hash) {
        fact.hash(&mut self.hasher);
    }

    pub fn all<'o>(&mut self, values: impl IntoIterator<Item = &'o PyObjectRef>) {
        self.fact(b'(');
        values.into_iter().for_each(|value| self.value(value));
        self.fact(b')');
    }

    pub fn value(&mut self, object: &PyObject) {
        (self.values, self.depth) = (self.values + 1, self.depth + 1);
        if self.values > MOST_VALUES || self.depth > DEEPEST {
            self.is_clear = false;
        } else if self.unchanging(object).is_none() {
            self.with_identity(object);
        }
        self.depth -= 1;
    }

    /// `None` if it is not of such a class.
    fn unchanging(&mut self, object: &PyObject) -> Option<()> {
        let (vm, class) = (self.vm, object.class());
        let attribute = |name: &'static str| object.get_attr(name, vm).ok();
        if is_heap(class) {
            return None;
        }
        self.fact((b'=', class.get_id()));
        if let Some(text) = object.downcast_ref::<PyStr>() {
            self.fact(text.as_bytes());
        } else if let Some(number) = object.downcast_ref::<PyInt>() {
            self.fact(number.as_bigint());
        } else if let Some(number) = object.downcast_ref::<PyFloat>() {
            self.fact(number.to_f64().to_bits());
        } else if let Some(tuple) = object.downcast_ref::<PyTuple>() {
            self.all(tuple.as_slice());
        } else if vm.is_none(object) {
        } else if let Some(bytes) = object.downcast_ref::<PyBytes>() {
            self.fact(bytes.as_bytes());
        } else if let Some(range) = object.downcast_ref::<PyRange>() {
            self.fact([&range.start, &range.stop, &range.step].map(|it| it.as_bigint()));
        } else if let Some(site) = object.downcast_ref::<Site>() {
            self.fact(site.signature());
        } else if let Some(set) = object.downcast_ref::<PyFrozenSet>() {
            self.all(&set.elements());
        } else if let Some(code) = object.downcast_ref::<PyCode>() {
            let name = self.names.of_code(code);
            self.is_clear &= name.is_some();
            self.fact(name);
        } else if object.downcastable::<PyBoundMethod>() || object.downcastable::<NativeCall>() {
            self.all(&object.gc_get_referents());
        } else if class.fast_issubclass(vm.ctx.types.builtin_function_or_method_type)
            && !self.names.is_old(object)
        {
            let parts = [attribute("__qualname__"), attribute("__self__")];
            self.is_clear &= parts
                .iter()
                .all(|it| it.as_ref().is_some_and(|it| !vm.is_none(it)));
            self.all(parts.iter().flatten());
        } else {
            return None;
        }
        Some(())
    }

    fn with_identity(&mut self, object: &PyObject) {
        let is_built_in = || {
            object
                .downcast_ref::<PyType>()
                .is_some_and(|class| !is_heap(class))
        };
        if let Some(name) = self
            .names
            .of(object)
            .or_else(|| is_built_in().then(|| object.get_id() as u64))
        {
            return self.fact((b'@', name));
        }
        let number = self.private.len() as u32;
        let known = *self.numbers.entry(object.get_id()).or_insert(number);
        self.fact((b'#', known));
        if known == number {
            self.private.push(object.to_owned());
            self.value(object.class().as_object());
            self.is_clear &= self.contents(object).is_some();
        }
    }

    /// `None` if not all of them are known.
    fn contents(&mut self, object: &PyObject) -> Option<()> {
        let (vm, class) = (self.vm, object.class());
        let (base, types) = (native_base(class), &vm.ctx.types);
        let attribute = |name: &'static str| object.get_attr(name, vm).ok();
        if base.is(types.object_type) {
            // These are its class, its dict and those of its slots that are filled.
            let parts = object.gc_get_referents();
            self.all(&parts);
            let usual = usize::from(is_heap(class)) + usize::from(object.dict().is_some());
            return (parts.len() == usual + class.slots.member_count).then_some(());
        }
        if is_heap(class) && class.slots.member_count > 0 {
            return None;
        }
        self.all(&object.dict().map(PyObjectRef::from));
        if let Some(list) = object.downcast_ref::<PyList>() {
            let items = list.borrow_vec().to_vec();
            self.all(&items);
        } else if let Some(tuple) = object.downcast_ref::<PyTuple>() {
            self.all(tuple.as_slice());
        } else if base.is(types.dict_type) || &*base.name() == "defaultdict" {
            let entries = object.downcast_ref::<PyDict>()?.items_vec();
            self.all(entries.iter().flat_map(|(key, value)| [key, value]));
            self.all(
                &(!base.is(types.dict_type))
                    .then(|| attribute("default_factory"))
                    .flatten(),
            );
        } else if let Some(set) = object.downcast_ref::<PySet>() {
            self.all(&set.elements());
        } else if kind_of(object, vm) == Kind::Deque {
            self.all(&objects::deque_items(object, vm));
            self.value(&*attribute("maxlen")?);
        } else if object.downcastable::<PyFunction>() {
            self.value(&*attribute("__code__")?);
            self.all(&object.gc_get_referents());
        } else if class.is(types.cell_type) {
            self.all(&object.gc_get_referents());
        } else if let Some(iterator) = object.downcast_ref::<SteppedIterator>() {
            self.fact(iterator.flags());
            self.all(&object.gc_get_referents());
        } else if let Some(slot) = module::gate_slot(object) {
            let state = |run: &mut run::RunState| {
                let gate = slot.get(run).map(|gate| run.gate(gate));
                gate.map_or((run::FREE, 0), |gate| (gate.open, gate.depth))
            };
            self.fact(run::with(state));
        } else if let Some(state) = mersenne::state_of(object) {
            self.fact(state);
        } else if !is_heap(class) && REDUCIBLE.contains(&&*class.name()) {
            self.value(&*vm.call_method(object, "__reduce__", ()).ok()?);
        } else {
            return None;
        }
        Some(())
    }
}
