//! Short texts for values, made without running any Python.

use rustpython_vm::builtins::{
    PyBaseException, PyDict, PyFrozenSet, PyFunction, PyInt, PyList, PyModule, PySet, PyStr,
    PyTuple, PyType,
};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use crate::objects::{self, Kind, is_heap, kind_of, native_base};

const LONGEST: usize = 80;
const LONGEST_TEXT: usize = 60;
const MOST_ITEMS: usize = 8;
const DEEPEST: usize = 3;
/// About 60 digits.
const WIDEST_INTEGER: u64 = 200;

pub fn value(object: &PyObject, vm: &VirtualMachine) -> String {
    let mut shown = String::new();
    // Less depth, until it fits.
    for depth in (1..=DEEPEST).rev() {
        shown = nested(object, depth, vm);
        if shown.chars().count() <= LONGEST {
            break;
        }
    }
    cut(&shown)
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
        || opaque(object),
        |text| text.to_string_lossy().into_owned(),
    )
}

fn opaque(object: &PyObject) -> String {
    match &*object.class().name() {
        "lock" => "<Lock>".to_owned(),
        name => format!("<{name}>"),
    }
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

fn nested(object: &PyObject, depth: usize, vm: &VirtualMachine) -> String {
    let class = object.class().name().to_owned();
    let items = |items: &[PyObjectRef]| match depth {
        0 if !items.is_empty() => "…".to_owned(),
        _ => list(items.iter().map(|item| nested(item, depth - 1, vm))),
    };
    if let Some(member) = enum_member(object, vm) {
        return format!("{class}.{member}");
    }
    if let Some(text) = object.downcast_ref::<PyStr>() {
        let start: String = text.to_string_lossy().chars().take(LONGEST_TEXT).collect();
        let more = if text.char_len() > LONGEST_TEXT {
            "…"
        } else {
            ""
        };
        return own_repr(vm.ctx.new_str(start + more).as_object(), vm);
    }
    if let Some(number) = object
        .downcast_ref::<PyInt>()
        .filter(|number| number.as_bigint().bits() > WIDEST_INTEGER)
    {
        return format!("<int of {} bits>", number.as_bigint().bits());
    }
    if let Some(tuple) = object.downcast_ref::<PyTuple>() {
        let name = if is_heap(object.class()) {
            class.as_str()
        } else {
            ""
        };
        let comma = if tuple.as_slice().len() == 1 && name.is_empty() {
            ","
        } else {
            ""
        };
        return format!("{name}({}{comma})", items(tuple.as_slice()));
    }
    if let Some(elements) = object.downcast_ref::<PyList>() {
        return format!("[{}]", items(&elements.borrow_vec()));
    }
    if let Some(dict) = object.downcast_ref::<PyDict>() {
        // What it holds depends on the scripts that this interpreter has run before.
        let modules = vm.sys_module.dict().get_item_opt("modules", vm);
        if modules.is_ok_and(|modules| modules.is_some_and(|modules| modules.is(object))) {
            return "<sys.modules>".to_owned();
        }
        if depth == 0 && !dict.is_empty() {
            return "{…}".to_owned();
        }
        let mut position = 0;
        let pairs = (0..dict.__len__()).map(|_| {
            let Some((next, key, value)) = dict.next_entry(position) else {
                return String::new();
            };
            position = next;
            format!(
                "{}: {}",
                nested(&key, depth - 1, vm),
                nested(&value, depth - 1, vm)
            )
        });
        return format!("{{{}}}", list(pairs));
    }
    let set = object.downcast_ref::<PySet>().map(|set| set.elements());
    if let Some(elements) = set.or_else(|| {
        object
            .downcast_ref::<PyFrozenSet>()
            .map(|set| set.elements())
    }) {
        return if elements.is_empty() {
            format!("{class}()")
        } else {
            format!("{{{}}}", items(&elements))
        };
    }
    match (kind_of(object, vm), &*native_base(object.class()).name()) {
        (Kind::Deque, _) => format!("deque([{}])", items(&objects::deque_items(object, vm))),
        (Kind::Instance, _) => instance(object, depth, items, vm),
        (
            _,
            "int" | "bool" | "float" | "complex" | "NoneType" | "range" | "bytes" | "bytearray"
            | "ellipsis",
        ) => cut(&own_repr(object, vm)),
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

fn named(object: &PyObject, vm: &VirtualMachine) -> Option<String> {
    if let Some(class) = object.downcast_ref::<PyType>() {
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
    }
}

/// Whether the script defined the class.
pub fn is_scripts_own(class: &rustpython_vm::Py<PyType>, vm: &VirtualMachine) -> bool {
    let module = class.get_direct_attr(vm.ctx.intern_str("__module__"));
    module.is_some_and(|module| {
        module
            .downcast_ref::<PyStr>()
            .is_some_and(|name| name.as_bytes() == b"__main__")
    })
}

fn instance(
    object: &PyObject,
    depth: usize,
    items: impl Fn(&[PyObjectRef]) -> String,
    vm: &VirtualMachine,
) -> String {
    let class = object.class();
    if let Some(name) = named(object, vm) {
        return name;
    }
    if let Some(error) = object.downcast_ref::<PyBaseException>() {
        return format!("{}({})", class.name(), items(error.args().as_slice()));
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
            Some(name) => format!("<{} {name}>", class.name()),
            None => opaque(object),
        };
    }
    let fields = fields
        .iter()
        .map(|(name, value)| format!("{name}={}", nested(value, depth - 1, vm)));
    format!("{}({})", class.name(), list(fields))
}
