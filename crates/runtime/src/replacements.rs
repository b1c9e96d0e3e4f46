//! Built-ins that would otherwise run code with no hooks, show an address, or make an object unseen.

mod extremes;

use std::sync::OnceLock;

use photofinish_syntax::Origin;
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::{PyCode, PyInt, PyStr, PyStrRef, PyTuple, PyType, PyTypeRef};
use rustpython_vm::compiler::Mode;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::PyComparisonOp;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use crate::mode::{self, Mode::Unobserved};
use crate::{code, digest, frames, hooks, library, objects, run, sources};

/// Scripts that make code with no end must not fill memory.
const MOST_CACHED: usize = 2_000;

type New = fn(PyTypeRef, FuncArgs, &VirtualMachine) -> PyResult;
type Allocate = fn(PyTypeRef, usize, &VirtualMachine) -> PyResult;
type Repr = fn(&PyObject, &VirtualMachine) -> PyResult<PyStrRef>;

/// The built-in classes are shared by all the interpreters of a process.
struct Slots {
    new: New,
    new_class: New,
    allocate: Allocate,
    object_repr: Repr,
    reprs: FxHashMap<usize, Repr>,
}

static ORIGINAL: OnceLock<Slots> = OnceLock::new();

/// Code that the script made, by its text, its path and whether it is an expression.
pub type Compiled = FxHashMap<(String, String, bool), PyRef<PyCode>>;

lend!(fn compiled -> Compiled = SCRIPT.compiled);

pub fn install(vm: &VirtualMachine) -> PyResult<()> {
    ORIGINAL.get_or_init(|| replace_slots(vm));
    hooks::watch_built_ins(vm)?;
    let builtins = vm.builtins.as_object();
    let compile = builtins.get_attr("compile", vm)?;
    for (name, mode) in [("exec", Mode::Exec), ("eval", Mode::Eval)] {
        let compile = compile.clone();
        replace(builtins, name, vm, move |original, arguments, vm| {
            original.call(with_code(arguments, mode, &compile, vm)?, vm)
        })?;
    }
    replace(builtins, "compile", vm, compile_with_hooks)?;
    replace(builtins, "__import__", vm, |original, arguments, vm| {
        let names = arguments.args.get(3).cloned().filter(|_| mode::observed());
        let own = import_own(&arguments, vm)?;
        let is_seen = own.is_some() && !sources::has_modules();
        let module = match own {
            Some(module) => module,
            None => mode::within(Unobserved, || original.call(arguments, vm))?,
        };
        if let Some(names) = names {
            hooks::imported(&module, &names, is_seen, vm)?;
        }
        Ok(module)
    })?;
    replace(
        builtins,
        "id",
        vm,
        |original, arguments, vm| match &arguments.args[..] {
            [object] if arguments.kwargs.is_empty() => {
                Ok(vm.ctx.new_int(objects::label(object, vm)).into())
            }
            _ => original.call(arguments, vm),
        },
    )?;
    replace(builtins, "hash", vm, |original, arguments, vm| {
        let stable = arguments
            .args
            .first()
            .map(|object| stable_hash(object, vm))
            .transpose()?
            .flatten();
        stable.map_or_else(
            || original.call(arguments, vm),
            |hash| Ok(vm.ctx.new_int(hash).into()),
        )
    })?;
    for (name, beats) in [("max", PyComparisonOp::Gt), ("min", PyComparisonOp::Lt)] {
        replace(builtins, name, vm, move |original, arguments, vm| {
            original.call(extremes::narrowed(arguments, beats, vm)?, vm)
        })?;
    }
    let importer = vm.import("_imp", 0)?;
    replace(
        &importer,
        "get_frozen_object",
        vm,
        |original, arguments, vm| {
            let name = arguments
                .args
                .first()
                .and_then(|name| name.downcast_ref::<PyStr>()?.to_str());
            let code = name.and_then(|name| library::bundled(name, vm));
            code.map_or_else(|| original.call(arguments, vm), |code| Ok(code.into()))
        },
    )
}

/// `None` unless the module is one of the script's own, or is hidden until it is imported.
fn import_own(arguments: &FuncArgs, vm: &VirtualMachine) -> PyResult<Option<PyObjectRef>> {
    if !mode::observed() || !sources::follows_imports() {
        return Ok(None);
    }
    let importer = mode::unobserved(|| vm.import("_boot", 0)?.get_attr("import_own", vm))?;
    let module = importer.call(arguments.clone(), vm)?;
    Ok((!vm.is_none(&module)).then_some(module))
}

fn replace(
    module: &PyObject,
    name: &'static str,
    vm: &VirtualMachine,
    replacement: impl Fn(&PyObject, FuncArgs, &VirtualMachine) -> PyResult + Send + Sync + 'static,
) -> PyResult<()> {
    let original = module.get_attr(name, vm)?;
    let home = original.get_attr("__module__", vm)?;
    let function: PyObjectRef = vm
        .new_function(name, move |arguments: FuncArgs, vm: &VirtualMachine| {
            replacement(&original, arguments, vm)
        })
        .into();
    function.set_attr("__module__", home, vm)?;
    module.set_attr(name, function, vm)
}

fn text_of(source: &PyObject, vm: &VirtualMachine) -> Option<String> {
    match source.downcast_ref::<PyStr>() {
        Some(text) => text.to_str().map(str::to_owned),
        None => source
            .try_bytes_like(vm, |bytes| String::from_utf8(bytes.to_vec()).ok())
            .ok()
            .flatten(),
    }
}

/// `check` raises what the interpreter's own compiler would.
fn instrumented(
    text: &str,
    path: &str,
    mode: Mode,
    vm: &VirtualMachine,
    check: impl FnOnce() -> PyResult,
) -> PyResult {
    let key = (text.to_owned(), path.to_owned(), matches!(mode, Mode::Eval));
    if let Some(code) = compiled(|cache| cache.get(&key).cloned()) {
        return Ok(code.into());
    }
    let syntax_error = |error: photofinish_syntax::SourceError| {
        vm.new_exception_msg(
            vm.ctx.exceptions.syntax_error.to_owned(),
            error.message.into(),
        )
    };
    photofinish_syntax::check_nesting(text).map_err(syntax_error)?;
    mode::within(Unobserved, check)?;
    // Its lines are not the script's, whatever it is called.
    let path = if sources::number(path).is_some() {
        "<string>"
    } else {
        path
    };
    let code = code::compile(text, path, mode, Origin::Dynamic, vm).map_err(syntax_error)?;
    let _evicted = compiled(|cache| {
        let evicted = (cache.len() >= MOST_CACHED).then(|| std::mem::take(cache));
        cache.insert(key, code.clone());
        evicted
    });
    Ok(code.into())
}

fn with_code(
    mut arguments: FuncArgs,
    mode: Mode,
    compile: &PyObject,
    vm: &VirtualMachine,
) -> PyResult<FuncArgs> {
    let Some(source) = arguments
        .args
        .first_mut()
        .filter(|source| !source.downcastable::<PyCode>())
    else {
        return Ok(arguments);
    };
    if let Some(text) = text_of(source, vm) {
        let (text, name) = match mode {
            Mode::Eval => (text.trim_start_matches([' ', '\t']), "eval"),
            _ => (text.as_str(), "exec"),
        };
        *source = instrumented(text, "<string>", mode, vm, || {
            compile.call((text, "<string>", name), vm)
        })?;
    } else {
        run::with(|run| run.untracked("runs code that is not UTF-8 text"));
    }
    Ok(arguments)
}

fn compile_with_hooks(original: &PyObject, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
    let given = |index: usize, name: &str| {
        arguments
            .args
            .get(index)
            .or(arguments.kwargs.get(name))
            .cloned()
    };
    let text = |index, name| text_of(&*given(index, name)?, vm);
    let mode = match text(2, "mode").as_deref() {
        Some("exec") => Some(Mode::Exec),
        Some("eval") => Some(Mode::Eval),
        _ => None,
    };
    let has_flags = given(3, "flags").is_some_and(|flags| objects::list_index(&flags) != Some(0));
    if let (Some(source), Some(path), Some(mode), false) =
        (text(0, "source"), text(1, "filename"), mode, has_flags)
    {
        return instrumented(&source, &path, mode, vm, || original.call(arguments, vm));
    }
    let result = original.call(arguments, vm)?;
    if result.downcastable::<PyCode>() && mode::observed() {
        run::with(|run| run.untracked("compiles code from a syntax tree, or with flags"));
    }
    Ok(result)
}

/// `None` where the built-in hash does not depend on the address of anything that a run made.
fn stable_hash(object: &PyObject, vm: &VirtualMachine) -> PyResult<Option<i64>> {
    if let Some(tuple) = object.downcast_ref_if_exact::<PyTuple>(vm) {
        let items = tuple.as_slice();
        let own = vm.with_recursion("in hash", || {
            items
                .iter()
                .map(|item| stable_hash(item, vm))
                .collect::<PyResult<Vec<_>>>()
        })?;
        if own.iter().all(Option::is_none) {
            return Ok(None);
        }
        let mut all = 0;
        for (item, own) in items.iter().zip(own) {
            all = digest::mix(all, own.map_or_else(|| item.hash(vm), Ok)? as u64);
        }
        return Ok(Some((all >> 4) as i64));
    }
    let label = (!object.downcastable::<PyInt>())
        .then(|| objects::born_label(object))
        .flatten();
    Ok(label
        .filter(|_| objects::has_default_hash(object, vm))
        .map(|label| (label >> 4) as i64))
}

fn original() -> &'static Slots {
    ORIGINAL.wait()
}

fn replace_slots(vm: &VirtualMachine) -> Slots {
    fn new(class: PyTypeRef, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        (original().new)(class, arguments, vm).inspect(|made| objects::born_whole(made))
    }
    fn new_class(metaclass: PyTypeRef, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        (original().new_class)(metaclass, arguments, vm).inspect(|made| {
            let finaliser = |class: &Py<PyType>| class.get_direct_attr(vm.ctx.names.__del__);
            if made.downcast_ref::<PyType>().and_then(finaliser).is_some() {
                objects::watch_deaths();
            }
            if let Some(class) = made
                .downcast_ref::<PyType>()
                .filter(|_| !frames::in_runtime())
            {
                hooks::watch_class(class, vm);
            }
        })
    }
    fn allocate(class: PyTypeRef, items: usize, vm: &VirtualMachine) -> PyResult {
        (original().allocate)(class, items, vm).inspect(|made| objects::born_whole(made))
    }
    fn repr(object: &PyObject, vm: &VirtualMachine) -> PyResult<PyStrRef> {
        let own = original()
            .reprs
            .get(&objects::native_base(object.class()).get_id());
        without_address(
            object,
            own.unwrap_or(&original().object_repr)(object, vm)?,
            vm,
        )
    }
    let types = &vm.ctx.types;
    let object = &types.object_type.slots;
    let mut slots = Slots {
        new: object.new.swap(Some(new)).expect("object has __new__"),
        new_class: (types.type_type.slots.new.swap(Some(new_class))).expect("type has __new__"),
        allocate: object
            .alloc
            .swap(Some(allocate))
            .expect("object can be allocated"),
        object_repr: object.repr.swap(Some(repr)).expect("object has __repr__"),
        reprs: FxHashMap::default(),
    };
    let shows_address = [
        types.function_type,
        types.generator_type,
        types.coroutine_type,
        types.async_generator,
        types.builtin_function_or_method_type,
        types.builtin_method_type,
        types.cell_type,
        types.weakref_type,
    ];
    // Classes that exist already have their own copy of each slot.
    let subclasses = types.object_type.subclasses.read().clone();
    let subclasses = subclasses
        .iter()
        .filter_map(|weak| weak.upgrade()?.downcast::<PyType>().ok());
    for class in subclasses.chain(shows_address.map(ToOwned::to_owned)) {
        let inherits = class
            .slots
            .repr
            .load()
            .is_some_and(|own| std::ptr::fn_addr_eq(own, slots.object_repr));
        if !slots.reprs.contains_key(&class.get_id())
            && (inherits || shows_address.iter().any(|it| it.is(&class)))
        {
            slots.reprs.extend(
                class
                    .slots
                    .repr
                    .swap(Some(repr))
                    .map(|own| (class.get_id(), own)),
            );
        }
    }
    // A class statement takes its slot from this.
    let method = vm.new_method(
        "__repr__",
        types.object_type,
        |object: PyObjectRef, vm: &VirtualMachine| {
            without_address(&object, (original().object_repr)(&object, vm)?, vm)
        },
    );
    types
        .object_type
        .set_attr(vm.ctx.intern_str("__repr__"), method.into());
    slots
}

/// Swaps each address in a repr for a label: the object's own, or none.
fn without_address(object: &PyObject, text: PyStrRef, vm: &VirtualMachine) -> PyResult<PyStrRef> {
    let text = text.to_string_lossy();
    let mut pieces = text.split(" at 0x");
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digits, rest) = piece.split_at(
            piece
                .find(|letter: char| !letter.is_ascii_hexdigit())
                .unwrap_or(piece.len()),
        );
        let address = usize::from_str_radix(digits, 16).unwrap_or_default();
        let meant = if address == object.get_id() {
            Some(object.to_owned())
        } else {
            objects::object_at(address)
        };
        let label = objects::label(meant.as_deref().unwrap_or(object), vm);
        shown += &format!(" at {label:#x}{rest}");
    }
    Ok(vm.ctx.new_str(shown))
}
