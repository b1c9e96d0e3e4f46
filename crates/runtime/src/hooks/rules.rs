//! What each built-in function and method does with its arguments.

use super::usage::Use;
use crate::objects::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    General(Effects),
    /// Its first argument has the attribute that its second names.
    Attribute(Verb),
    /// Its first argument holds the item that its second is the key of.
    Item(Verb),
    Print,
    /// A call of a `functools.partial`.
    Partial,
    /// It reads the variables of the calling frame.
    Locals,
    /// It makes or looks for weak references, and leaves its arguments alone.
    WeakReference,
    /// What it finds depends on steps that do not conflict with it. The clause follows "the script".
    Untracked(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Test,
    Get,
    Load,
    Store,
    Insert,
    Remove,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Effects {
    /// The object whose method it is, or else the first argument.
    pub first: Use,
    pub others: Use,
    /// What it does with the values that Python code gives back to it.
    pub callbacks: Use,
    pub calls: Calls,
    pub result: Fresh,
}

/// Which of its arguments it calls, now or later. The others may be functions or classes too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Calls {
    None,
    /// The one given by one of the usual keywords, such as `key`.
    Keyword,
    /// As `Keyword`, or the one at this position, not counting a method's own object.
    At(usize),
    Unknown,
}

/// Whether a result that nothing else holds is sure to be new.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fresh {
    No,
    Yes,
    /// It is an iterator that may look inside the items of the arguments.
    Deep,
}

const fn effects(first: Use, others: Use) -> Effects {
    Effects {
        first,
        others,
        callbacks: Use::of_callbacks(first, others),
        calls: Calls::None,
        result: Fresh::Yes,
    }
}

const fn all(usage: Use) -> Effects {
    effects(usage, usage)
}

const fn calling(calls: Calls, effects: Effects) -> Effects {
    Effects { calls, ..effects }
}

/// Its result may be an object that already was.
const fn fetching(effects: Effects) -> Effects {
    Effects {
        result: Fresh::No,
        ..effects
    }
}

/// Only keeps its arguments, or hands them on.
pub(super) const KEEPING: Effects = fetching(all(Use::Nothing));
const FIRST: Calls = Calls::At(0);
const UNKNOWN: Effects = calling(Calls::Unknown, fetching(all(Use::Unknown)));
/// Makes an iterator over its arguments, and at most notes their lengths.
const LAZY: Effects = Effects {
    callbacks: Use::Look,
    ..all(Use::Size)
};
const LAZY_DEEP: Effects = Effects {
    result: Fresh::Deep,
    ..LAZY
};

/// A function, or a class being called, with `count` positional arguments.
pub(super) fn of_function(module: &str, name: &str, count: usize) -> Rule {
    Rule::General(match (module, name) {
        ("builtins", _) => return of_builtin(name, count),
        ("sys", "getrefcount") => return Rule::Untracked("counts references"),
        ("sys", "getsizeof") => all(Use::Look),
        ("_weakref" | "weakref", _) => return Rule::WeakReference,
        ("_operator" | "operator", _) => return of_operator(name),
        ("_photofinish" | "_abc" | "_typing" | "typing" | "_warnings" | "sys", _) => KEEPING,
        (
            "itertools",
            "product" | "permutations" | "combinations" | "combinations_with_replacement",
        ) => all(Use::Items),
        ("itertools", "dropwhile" | "filterfalse" | "starmap" | "takewhile") => {
            calling(FIRST, LAZY_DEEP)
        }
        ("itertools", "accumulate" | "groupby") => calling(Calls::At(1), LAZY_DEEP),
        ("itertools", _) => LAZY_DEEP,
        ("_functools" | "functools", "reduce") => calling(FIRST, fetching(all(Use::Deep))),
        ("_functools" | "functools", _) => calling(FIRST, all(Use::Nothing)),
        ("_collections" | "collections", "deque") => all(Use::Items),
        ("_collections" | "collections", "defaultdict" | "OrderedDict") => all(Use::Pairs),
        ("_collections" | "collections", "_count_elements") => effects(Use::Change, Use::Items),
        ("types", "SimpleNamespace") => effects(Use::Pairs, Use::Nothing),
        ("types", _) => all(Use::Nothing),
        ("_binary", _) => all(Use::Deep),
        ("math" | "_sre" | "_string" | "_codecs" | "_io" | "_mersenne" | "_digests", _) => {
            all(Use::Deep)
        }
        _ => UNKNOWN,
    })
}

fn of_builtin(name: &str, count: usize) -> Rule {
    Rule::General(match name {
        "getattr" | "hasattr" => return Rule::Attribute(Verb::Load),
        "setattr" => return Rule::Attribute(Verb::Store),
        "delattr" => return Rule::Attribute(Verb::Remove),
        "print" => return Rule::Print,
        "dir" | "vars" if count == 0 => return Rule::Locals,
        "eval" | "exec" if count == 1 => return Rule::Locals,
        "locals" => return Rule::Locals,
        "__build_class__" | "__import__" | "aiter" | "anext" | "callable" | "compile" | "eval"
        | "exec" | "globals" | "hash" | "id" | "isinstance" | "issubclass" | "super" | "vars" => {
            KEEPING
        }
        "classmethod" | "mappingproxy" | "memoryview" | "object" | "range" | "slice"
        | "staticmethod" => all(Use::Nothing),
        "type" => effects(Use::Nothing, Use::Items),
        "property" => calling(FIRST, all(Use::Nothing)),
        "len" | "bool" => all(Use::Size),
        "filter" | "map" => calling(FIRST, LAZY),
        "iter" if count == 2 => calling(FIRST, LAZY),
        "enumerate" | "iter" | "reversed" | "zip" => LAZY,
        "next" => Effects {
            callbacks: Use::Nothing,
            ..fetching(effects(Use::Items, Use::Nothing))
        },
        "bytearray" | "bytes" | "frozenset" | "list" | "set" | "tuple" => all(Use::Items),
        "dict" => effects(Use::Pairs, Use::Nothing),
        "max" | "min" => calling(Calls::Keyword, fetching(all(Use::Deep))),
        "sorted" => calling(Calls::Keyword, all(Use::Deep)),
        "abs" | "all" | "any" | "ascii" | "bin" | "chr" | "complex" | "divmod" | "float"
        | "format" | "hex" | "int" | "oct" | "ord" | "pow" | "repr" | "round" | "str" | "sum" => {
            all(Use::Deep)
        }
        "dir" => all(Use::Attributes),
        _ => UNKNOWN,
    })
}

fn of_operator(name: &str) -> Rule {
    Rule::General(match name {
        "getitem" => return Rule::Item(Verb::Load),
        "setitem" => return Rule::Item(Verb::Store),
        "delitem" => return Rule::Item(Verb::Remove),
        "contains" => return Rule::Item(Verb::Test),
        "attrgetter" | "itemgetter" | "methodcaller" | "is_" | "is_not" | "is_none"
        | "is_not_none" => all(Use::Nothing),
        "call" => UNKNOWN,
        "index" | "indexOf" | "inv" | "invert" => all(Use::Deep),
        _ if name.starts_with('i') => effects(Use::Change, Use::Deep),
        _ => all(Use::Deep),
    })
}

/// An object that is called: `itemgetter(1)(pair)`. `dots` is the most in a name of an `attrgetter`.
pub(super) fn of_callable(class: &str, dots: impl FnOnce() -> Option<u8>) -> Rule {
    Rule::General(match class {
        "partial" => return Rule::Partial,
        "ReferenceType" | "unobserving" | "staticmethod" | "GenericAlias" => {
            fetching(all(Use::Nothing))
        }
        "itemgetter" => fetching(all(Use::Within(1))),
        "attrgetter" => {
            let levels = dots().and_then(|dots| dots.checked_add(1));
            fetching(all(levels.map_or(Use::Attributes, Use::Within)))
        }
        _ => UNKNOWN,
    })
}

/// Given a `key`, it compares what that returns, and only hands the items on.
pub(super) fn with_key(effects: Effects) -> Effects {
    let first = match effects.first {
        Use::Deep => Use::Items,
        Use::Rearrange => Use::Change,
        other => other,
    };
    Effects { first, ..effects }
}

/// A method of an object whose built-in class is `class`.
pub(super) fn of_method(kind: Kind, class: &str, name: &str) -> Rule {
    use Use::{Attributes, Change, Deep, Items, Look, Nothing, Pairs, Rearrange, Size};
    let keyed = kind.is_container();
    Rule::General(match (kind, name) {
        (_, "__getattribute__") => return Rule::Attribute(Verb::Load),
        (_, "__setattr__") => return Rule::Attribute(Verb::Store),
        (_, "__delattr__") => return Rule::Attribute(Verb::Remove),
        (_, "__getitem__") if keyed => return Rule::Item(Verb::Load),
        (_, "__setitem__") if keyed => return Rule::Item(Verb::Store),
        (_, "__delitem__") if keyed => return Rule::Item(Verb::Remove),
        (_, "__contains__") if keyed => return Rule::Item(Verb::Test),
        (Kind::Dict, "get") => return Rule::Item(Verb::Get),
        (Kind::Dict, "setdefault") => return Rule::Item(Verb::Insert),
        (Kind::Dict, "pop") => return Rule::Item(Verb::Remove),
        (
            _,
            "__new__" | "__init_subclass__" | "__class_getitem__" | "__hash__" | "__subclasshook__",
        ) => effects(Nothing, if name == "__new__" { Items } else { Nothing }),
        (_, "__len__" | "__bool__") => all(Size),
        (_, "__iter__" | "__reversed__") => LAZY,
        (
            _,
            "__repr__" | "__str__" | "__format__" | "__eq__" | "__ne__" | "__lt__" | "__le__"
            | "__gt__" | "__ge__",
        ) => all(Deep),
        (_, "__reduce__" | "__reduce_ex__" | "__getstate__" | "__dir__") => all(Attributes),

        (Kind::Atom, "format" | "format_map") => all(Attributes),
        (Kind::Atom, "__get__") => fetching(all(Attributes)),
        (Kind::Atom, "__set__" | "__delete__" | "__call__") => UNKNOWN,
        (Kind::Atom, "sub" | "subn") => calling(FIRST, all(Deep)),
        (Kind::Atom, "__exit__") => all(Nothing),
        (Kind::Atom | Kind::Tuple, _) => all(Deep),
        (Kind::Instance, "fromkeys" | "from_bytes" | "fromhex" | "maketrans") => {
            effects(Nothing, Items)
        }
        (Kind::Instance, "from_iterable") => LAZY_DEEP,
        (Kind::Instance, "__subclasses__") => return Rule::Untracked("lists a class's subclasses"),
        (
            Kind::Instance,
            "__init__" | "__prepare__" | "mro" | "__instancecheck__" | "__subclasscheck__",
        ) => all(Nothing),
        (Kind::Instance, "add_note" | "with_traceback") => effects(Change, Nothing),
        (Kind::Instance, "__call__") => fetching(effects(Nothing, Deep)),
        (Kind::Generator, _) => Effects {
            callbacks: Nothing,
            ..fetching(effects(Change, Nothing))
        },
        (Kind::Iterator, "__next__") => Effects {
            callbacks: Nothing,
            ..fetching(all(Items))
        },

        (Kind::Dict, "keys" | "values" | "items") => all(Nothing),
        (Kind::Dict, "update" | "__init__" | "__ior__") => effects(Change, Pairs),
        (_, "copy" | "__copy__" | "getvalue" | "tell" | "keys" | "values" | "items") => all(Look),
        (Kind::Opaque, "get" | "__getitem__") => fetching(all(Look)),
        (
            _,
            "append" | "appendleft" | "insert" | "add" | "discard" | "clear" | "reverse" | "rotate"
            | "move_to_end" | "write",
        ) => effects(Change, if name == "write" { Look } else { Nothing }),
        (_, "pop" | "popleft" | "popitem" | "__missing__") => fetching(effects(Change, Nothing)),
        (Kind::List, "sort") => calling(Calls::Keyword, effects(Rearrange, Nothing)),
        (Kind::Set, "remove") => effects(Change, Look),
        (_, "remove") => effects(Rearrange, Deep),
        (_, "count" | "index") => all(Deep),
        (
            _,
            "union"
            | "intersection"
            | "difference"
            | "symmetric_difference"
            | "issubset"
            | "issuperset"
            | "isdisjoint",
        ) => all(Items),
        (_, "__add__" | "__mul__" | "__rmul__" | "__or__" | "__and__" | "__sub__" | "__xor__") => {
            all(Items)
        }
        _ if keyed => fetching(effects(Change, Items)),
        _ if class == "StringIO" || class == "bytearray" => effects(Change, Deep),
        _ => UNKNOWN,
    })
}
