//! Which built-ins another thread can interrupt, on free-threaded CPython 3.14.
//!
//! `tests/oracle/atomicity.py` has the experiments. What is not known to happen at once is taken not to.

use photofinish_syntax::site::Taker;
use rustpython_vm::{AsObject, PyObject, VirtualMachine};

use super::usage::{Use, Uses};
use crate::objects::{Kind, is_heap, kind_of, native_base};

/// How a built-in makes its use of one object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    AtOnce,
    /// Other threads can change the object meanwhile.
    Piecemeal,
    /// It holds the object's lock as it changes it, but not every reader takes that.
    Midway,
}

fn is_ordered_dict(object: &PyObject) -> bool {
    let name = native_base(object.class()).name();
    &*name == "OrderedDict" || name.starts_with("odict_")
}

/// Whether `taker` gets all the items of an iterable with no other thread in between.
pub fn takes_at_once(taker: Taker, object: &PyObject, vm: &VirtualMachine) -> bool {
    let (class, types) = (object.class(), &vm.ctx.types);
    let is_view = || {
        let views = [
            types.dict_keys_type,
            types.dict_values_type,
            types.dict_items_type,
        ];
        views.iter().any(|&view| class.is(view))
    };
    match (kind_of(object, vm), taker) {
        // A generator's own code takes the steps.
        (Kind::Atom | Kind::Tuple | Kind::Generator, _) | (Kind::Set, Taker::Set) => true,
        _ if is_heap(class) => false,
        (Kind::List, Taker::List | Taker::Tuple) | (Kind::Set, Taker::List) => true,
        (Kind::Dict, Taker::List | Taker::Set) => class.is(types.dict_type),
        (Kind::Opaque, Taker::List) => is_view(),
        _ => false,
    }
}

fn taker_named(call: &str) -> Taker {
    match call {
        "list" | "sorted" => Taker::List,
        "tuple"
        | "join"
        | "product"
        | "permutations"
        | "combinations"
        | "combinations_with_replacement" => Taker::Tuple,
        "set"
        | "frozenset"
        | "fromkeys"
        | "union"
        | "intersection"
        | "difference"
        | "symmetric_difference"
        | "issubset"
        | "issuperset"
        | "isdisjoint" => Taker::Set,
        _ => Taker::Other,
    }
}

/// The argument that a call takes item by item, and that an iterator can stand in for. `given` are
/// its positional arguments, after any object whose method it is.
pub fn walked_argument(
    call: &str,
    is_method: bool,
    given: &[&PyObject],
    vm: &VirtualMachine,
) -> Option<usize> {
    let index = match (call, is_method) {
        (
            "all" | "any" | "deque" | "frozenset" | "fsum" | "list" | "prod" | "set" | "sorted"
            | "sum" | "tuple",
            false,
        )
        | ("join", true) => 0,
        ("max" | "min", false) if given.len() == 1 => 0,
        ("reduce", false) => 1,
        _ => return None,
    };
    let argument = given.get(index)?;
    let iterates = argument.class().slots.iter.load().is_some();
    (iterates && !takes_at_once(taker_named(call), argument, vm)).then_some(index)
}

/// For `in`.
pub fn is_searched_item_by_item(object: &PyObject, vm: &VirtualMachine) -> bool {
    let (class, types) = (object.class(), &vm.ctx.types);
    class.is(types.list_type)
        || class.is(types.dict_values_type)
        || (kind_of(object, vm) == Kind::Iterator && !is_heap(class))
}

/// Whether `repr` and `==` go through it with no lock.
pub fn is_shown_piecemeal(object: &PyObject, kind: Kind) -> bool {
    kind == Kind::Deque || (matches!(kind, Kind::Dict | Kind::Opaque) && is_ordered_dict(object))
}

/// Of `uses[index]`, in the function, method or operator `call`.
pub fn manner(uses: &Uses<'_>, index: usize, call: Option<&str>, vm: &VirtualMachine) -> Manner {
    let ((object, usage), (subject, subjects_use)) = (uses[index], uses[0]);
    let (kind, call) = (kind_of(object, vm), call.unwrap_or_default());
    let piecemeal = match (usage, call) {
        (Use::Unknown, _) => true,
        // It counts as running meanwhile, even if none of its own code does.
        (_, "close" | "throw") if kind == Kind::Generator => true,
        (Use::Change | Use::Rearrange, _) if shows_midway(uses, kind, call, vm) => {
            return Manner::Midway;
        }
        (Use::Items, "next" | "__next__") => false,
        (Use::Deep, "count" | "in" | "index" | "__contains__") if index == 0 => {
            kind != Kind::Deque && !object.class().is(vm.ctx.types.bytearray_type)
        }
        (Use::Deep | Use::Attributes | Use::Within(_), _) => {
            kind == Kind::Iterator || is_shown_piecemeal(object, kind)
        }
        (Use::Pairs, _) => kind != Kind::Dict || is_ordered_dict(object),
        (Use::Items, _) if call.is_empty() || call.starts_with("__") || subjects_use.changes() => {
            let taker = match kind_of(subject, vm) {
                Kind::List => Taker::List,
                Kind::Set | Kind::Dict => Taker::Set,
                _ => Taker::Other,
            };
            is_ordered_dict(object) || (index > 0 && !takes_at_once(taker, object, vm))
        }
        (Use::Items, _) => !takes_at_once(taker_named(call), object, vm),
        _ => false,
    };
    if piecemeal {
        Manner::Piecemeal
    } else {
        Manner::AtOnce
    }
}

fn shows_midway(uses: &Uses<'_>, kind: Kind, call: &str, vm: &VirtualMachine) -> bool {
    let sources = || uses[1..].iter().map(|&(source, _)| source);
    let is_single = |source: &PyObject| match kind_of(source, vm) {
        Kind::Dict | Kind::List | Kind::Set | Kind::Tuple if !is_heap(source.class()) => {
            crate::mode::unobserved(|| source.length(vm)).is_ok_and(|length| length <= 1)
        }
        _ => false,
    };
    let adds_in_turn = |taker| {
        let is_lazy = |source| kind_of(source, vm) == Kind::Generator;
        sources().any(|it| !is_single(it) && (is_lazy(it) || !takes_at_once(taker, it, vm)))
    };
    match (kind, call) {
        (Kind::List, "sort" | "reverse") => true,
        (Kind::List, "extend" | "+=") => adds_in_turn(Taker::List),
        (Kind::Set, "update" | "|=") => adds_in_turn(Taker::Set),
        (Kind::Deque, "extend" | "extendleft" | "+=") => !sources().all(is_single),
        (Kind::Dict, "update" | "|=" | "_count_elements") => {
            uses.len() > 2
                || (uses[1..].iter())
                    .any(|&(it, _)| kind_of(it, vm) != Kind::Atom && !is_single(it))
        }
        _ => false,
    }
}
