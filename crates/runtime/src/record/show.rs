//! Short texts and kinds for values, made without running any Python.

use photofinish_report::recording::{Value, ValueKind, Variable};
use rustpython_vm::builtins::{
    PyBaseException, PyDict, PyFloat, PyFrozenSet, PyFunction, PyInt, PyList, PyModule, PySet,
    PyStr, PyTuple, PyType,
};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use crate::mode;
use crate::objects::{self, Kind, is_heap, kind_of, native_base};

const LONGEST: usize = 80;
const LONGEST_TEXT: usize = 60;
const MOST_ITEMS: usize = 8;
const MOST_VARIABLES: usize = 200;
const DEEPEST: usize = 3;
/// About 60 digits.
const WIDEST_INTEGER: u64 = 200;

pub fn value(object: &PyObject, vm: &VirtualMachine) -> Value {
    mode::unobserved(|| {
        let mut shown = nested(object, DEEPEST, vm);
        // Less depth, until it fits. With none, its items would all look alike, so some are cut instead.
        for (depth, room) in [(DEEPEST - 1, LONGEST), (1, LONGEST + LONGEST / 2)] {
            if shown.text.chars().count() <= room {
                break;
            }
            shown = nested(object, depth, vm);
        }
        Value::new(cut(&shown.text), shown.kind)
    })
}

pub fn variables(namespace: &rustpython_vm::Py<PyDict>, vm: &VirtualMachine) -> Vec<Variable> {
    let variable = |(name, held): (PyObjectRef, PyObjectRef)| {
        let name = name.downcast_ref::<PyStr>()?.to_str()?;
        (!name.starts_with("__")).then(|| Variable {
            name: name.into(),
            value: value(&held, vm),
        })
    };
    let all = namespace.items_vec().into_iter();
    all.take(MOST_VARIABLES).filter_map(variable).collect()
}

pub fn cut(text: &str) -> String {
    match text.char_indices().nth(LONGEST + LONGEST / 2) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn own_repr(object: &PyObject, vm: &VirtualMachine) -> String {
    let repr = native_base(object.class())
        .slots
        .repr
        .load()
        .and_then(|repr| repr(object, vm).ok());
    repr.map_or_else(
        || opaque(object).text,
        |text| text.to_string_lossy().into_owned(),
    )
}

fn opaque(object: &PyObject) -> Value {
    let class = object.class().name();
    let (name, kind) = match &*class {
        "lock" => ("Lock", ValueKind::Opaque),
        name @ "generator" => (name, ValueKind::Generator),
        name @ "object" => (name, ValueKind::Sentinel),
        name @ ("builtin_function_or_method" | "builtin_method") => (name, ValueKind::Code),
        name => (name, ValueKind::Opaque),
    };
    Value::new(format!("<{name}>"), kind)
}

fn scalar_kind(object: &PyObject, vm: &VirtualMachine) -> ValueKind {
    if vm.is_none(object) {
        return ValueKind::None;
    }
    if object.class().is(vm.ctx.types.bool_type) {
        return ValueKind::Bool(object.is(&vm.ctx.true_value));
    }
    let integer = object
        .downcast_ref::<PyInt>()
        .and_then(|number| i64::try_from(number.as_bigint()).ok());
    let real = object
        .downcast_ref::<PyFloat>()
        .map(|number| number.to_f64());
    (integer.map(ValueKind::Integer))
        .or(real.filter(|real| real.is_finite()).map(ValueKind::Real))
        .unwrap_or(ValueKind::Other)
}

/// The items without their brackets, and the kind of a list that holds them.
fn items(all: &[PyObjectRef], depth: usize, vm: &VirtualMachine) -> Value {
    if all.is_empty() {
        return Value::new("", ValueKind::EmptyContainer);
    }
    if depth == 0 {
        return Value::new("…", ValueKind::Other);
    }
    let mut first = None;
    let text = list(all.iter().map(|item| {
        let item = nested(item, depth - 1, vm);
        first.get_or_insert(item.kind);
        item.text
    }));
    match first {
        Some(kind) if kind.is_opaque() || kind == ValueKind::OpaqueItems => {
            Value::new(text, ValueKind::OpaqueItems)
        }
        _ => Value::new(text, ValueKind::Other),
    }
}

fn container(text: String, is_empty: bool) -> Value {
    Value::new(
        text,
        if is_empty {
            ValueKind::EmptyContainer
        } else {
            ValueKind::Other
        },
    )
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let (count, mut shown, mut width) = (items.len(), Vec::new(), 0);
    for item in items.take(MOST_ITEMS) {
        width += item.len() + 2;
        shown.push(item);
        if width > LONGEST {
            break;
        }
    }
    if shown.len() < count {
        shown.push(format!("… {} more", count - shown.len()));
    }
    shown.join(", ")
}

fn nested(object: &PyObject, depth: usize, vm: &VirtualMachine) -> Value {
    let class = object.class().name().to_owned();
    let items = |all: &[PyObjectRef]| items(all, depth, vm);
    if let Some(member) = enum_member(object, vm) {
        return Value::new(format!("{class}.{member}"), ValueKind::Other);
    }
    if let Some(text) = object.downcast_ref::<PyStr>() {
        let start: String = text.to_string_lossy().chars().take(LONGEST_TEXT).collect();
        let more = if text.char_len() > LONGEST_TEXT {
            "…"
        } else {
            ""
        };
        let kind = if start.is_empty() {
            ValueKind::EmptyText
        } else {
            ValueKind::Other
        };
        return Value::new(own_repr(vm.ctx.new_str(start + more).as_object(), vm), kind);
    }
    if let Some(number) = object
        .downcast_ref::<PyInt>()
        .filter(|number| number.as_bigint().bits() > WIDEST_INTEGER)
    {
        return Value::new(
            format!("<int of {} bits>", number.as_bigint().bits()),
            ValueKind::Opaque,
        );
    }
    if let Some(tuple) = object.downcast_ref::<PyTuple>() {
        let Value { text, kind } = items(tuple.as_slice());
        return match tuple.as_slice() {
            _ if is_heap(object.class()) => {
                Value::new(format!("{class}({text})"), ValueKind::Other)
            }
            [_] => Value::new(format!("({text},)"), kind),
            _ => Value::new(format!("({text})"), kind),
        };
    }
    if let Some(elements) = object.downcast_ref::<PyList>() {
        let Value { text, kind } = items(&elements.borrow_vec());
        return Value::new(format!("[{text}]"), kind);
    }
    if let Some(dict) = object.downcast_ref::<PyDict>() {
        // What it holds depends on the scripts that this interpreter has run before.
        let modules = vm.sys_module.dict().get_item_opt("modules", vm);
        if modules.is_ok_and(|modules| modules.is_some_and(|modules| modules.is(object))) {
            return Value::new("<sys.modules>", ValueKind::Opaque);
        }
        if depth == 0 && !dict.is_empty() {
            return Value::new("{…}", ValueKind::Other);
        }
        let mut position = 0;
        let pairs = (0..dict.__len__()).map(|_| {
            let Some((next, key, value)) = dict.next_entry(position) else {
                return String::new();
            };
            position = next;
            format!(
                "{}: {}",
                nested(&key, depth - 1, vm).text,
                nested(&value, depth - 1, vm).text
            )
        });
        return container(format!("{{{}}}", list(pairs)), dict.is_empty());
    }
    let set = object.downcast_ref::<PySet>().map(|set| set.elements());
    if let Some(elements) = set.or_else(|| {
        object
            .downcast_ref::<PyFrozenSet>()
            .map(|set| set.elements())
    }) {
        return if elements.is_empty() {
            container(format!("{class}()"), true)
        } else {
            container(format!("{{{}}}", items(&elements).text), false)
        };
    }
    match (kind_of(object, vm), &*native_base(object.class()).name()) {
        (Kind::Deque, _) => {
            let all = objects::deque_items(object, vm);
            container(format!("deque([{}])", items(&all).text), all.is_empty())
        }
        (Kind::Instance, _) => instance(object, depth, vm),
        (
            _,
            "int" | "bool" | "float" | "complex" | "NoneType" | "range" | "bytes" | "bytearray"
            | "ellipsis",
        ) => Value::new(cut(&own_repr(object, vm)), scalar_kind(object, vm)),
        (_, "method") => named(
            &object
                .get_attr("__func__", vm)
                .unwrap_or_else(|_| vm.ctx.none()),
            vm,
        )
        .unwrap_or_else(|| opaque(object)),
        _ => opaque(object),
    }
}

fn attribute(object: &PyObject, name: &str, vm: &VirtualMachine) -> Option<String> {
    let text = object.dict()?.get_item_opt(name, vm).ok()??;
    Some(text.downcast_ref::<PyStr>()?.to_string_lossy().into_owned())
}

fn enum_member(object: &PyObject, vm: &VirtualMachine) -> Option<String> {
    let is_member =
        is_heap(object.class()) && object.class().has_attr(vm.ctx.intern_str("_member_map_"));
    is_member.then(|| attribute(object, "_name_", vm)).flatten()
}

fn named(object: &PyObject, vm: &VirtualMachine) -> Option<Value> {
    let text = if let Some(class) = object.downcast_ref::<PyType>() {
        Some(format!("<class {}>", class.name()))
    } else if object.downcastable::<PyFunction>() {
        let name = object.get_attr("__qualname__", vm).ok()?;
        Some(format!(
            "<function {}>",
            name.downcast_ref::<PyStr>()?.to_string_lossy()
        ))
    } else {
        object
            .downcastable::<PyModule>()
            .then(|| Some(format!("<module {}>", attribute(object, "__name__", vm)?)))?
    };
    Some(Value::new(text?, ValueKind::Code))
}

/// Whether the script or one of its own modules defined the class.
pub fn is_scripts_own(class: &rustpython_vm::Py<PyType>, vm: &VirtualMachine) -> bool {
    let module = class.get_direct_attr(vm.ctx.intern_str("__module__"));
    let name = module
        .as_ref()
        .and_then(|it| it.downcast_ref::<PyStr>()?.to_str());
    name.is_some_and(|name| name == "__main__" || crate::ahead::is_own_module(name, vm))
}

fn instance(object: &PyObject, depth: usize, vm: &VirtualMachine) -> Value {
    let class = object.class();
    if let Some(name) = named(object, vm) {
        return name;
    }
    if let Some(error) = object.downcast_ref::<PyBaseException>() {
        let arguments = items(error.args().as_slice(), depth, vm).text;
        return Value::new(format!("{}({arguments})", class.name()), ValueKind::Other);
    }
    let has_library_base = class
        .iter_base_chain()
        .any(|base| is_heap(base) && !is_scripts_own(base, vm));
    let fields = super::names::attributes_of(object, vm);
    let fields: Vec<_> = fields
        .into_iter()
        .filter(|(name, _)| !(has_library_base && name.starts_with('_')))
        .collect();
    if !is_scripts_own(class, vm) || fields.is_empty() || depth == 0 {
        return match attribute(object, "_name", vm).filter(|_| has_library_base) {
            Some(name) => Value::new(format!("<{} {name}>", class.name()), ValueKind::Opaque),
            None => opaque(object),
        };
    }
    let fields = fields
        .iter()
        .map(|(name, value)| format!("{name}={}", nested(value, depth - 1, vm).text));
    Value::new(
        format!("{}({})", class.name(), list(fields)),
        ValueKind::Instance,
    )
}
