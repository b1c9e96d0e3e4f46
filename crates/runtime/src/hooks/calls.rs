//! Calls of built-in code. Python code needs nothing here, as it has hooks of its own.

use photofinish_program::Role;
use rustpython_vm::builtins::descriptor::PyMethodDescriptor;
use rustpython_vm::builtins::{
    PyBoundMethod, PyBytes, PyFunction, PyStr, PyStrRef, PyTuple, PyType,
};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::{Callable, GetAttr, Representable};
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, Traverse, VirtualMachine, pyclass,
};
use smallvec::SmallVec;

use super::items::{self, Keyed};
use super::manners::Manner;
use super::rules::{self, Calls, Effects, Fresh, Rule, Verb};
use super::usage::Use;
use super::{
    Action, Name, Place, Telling, attributes, collecting, manners, midway, operation, pause,
    quirks, walk,
};
use crate::module::{Stream, send_output};
use crate::objects::{self, Kind, Sources, is_heap, kind_of, native_base};
use crate::{frames, mode, record, run, survey, switching};

const CALLBACK_KEYWORDS: [&str; 4] = ["key", "func", "repl", "fget"];

/// Stands in for a built-in callable, so that its arguments are seen before it is called.
#[pyclass(module = "_photofinish", name = "builtin_function_or_method", traverse)]
#[derive(Debug, PyPayload)]
pub struct NativeCall {
    callee: PyObjectRef,
    #[pytraverse(skip)]
    place: Place,
    #[pytraverse(skip)]
    tested: bool,
    /// It is Python with no hook at which the GIL could change hands, as it would in CPython.
    #[pytraverse(skip)]
    is_python: bool,
}

#[pyclass(with(Callable, GetAttr, Representable), flags(DISALLOW_INSTANTIATION))]
impl NativeCall {}

impl GetAttr for NativeCall {
    fn getattro(zelf: &Py<Self>, name: &Py<PyStr>, vm: &VirtualMachine) -> PyResult {
        // `copy` comes upon one in a `partial`, and would take its callee as it is.
        if name.as_bytes() == b"__deepcopy__" {
            let callee = zelf.callee.clone();
            return Ok(vm
                .new_function("__deepcopy__", move |_: FuncArgs| callee.clone())
                .into());
        }
        zelf.callee.get_attr(name, vm)
    }
}

impl Representable for NativeCall {
    fn repr_str(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<String> {
        Ok(zelf.callee.repr(vm)?.to_string_lossy().into_owned())
    }
}

impl Callable for NativeCall {
    type Args = FuncArgs;

    fn call(zelf: &Py<Self>, arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        if !mode::observed() {
            return zelf.callee.call(arguments, vm);
        }
        record::route::call();
        let result = if zelf.is_python && is_function(&zelf.callee, vm) {
            zelf.callee.call(arguments, vm)
        } else {
            let operands = survey::operands_of_call(&zelf.callee, &arguments, vm);
            survey::in_call(
                0,
                || operands,
                || {
                    if zelf.is_python {
                        return zelf.callee.call(arguments, vm);
                    }
                    zelf.place.reach();
                    call(&zelf.callee, Some(zelf), arguments, vm)
                },
            )
        };
        run::with(|run| {
            run.thread().grain = zelf.place.grain;
            run.thread().pass_gil_check_in_python();
        });
        result
    }
}

/// What to call in place of `callee`.
#[inline]
pub(super) fn prepare(
    callee: &PyObject,
    place: Place,
    tested: bool,
    vm: &VirtualMachine,
) -> PyObjectRef {
    if !mode::observed() {
        return callee.to_owned();
    }
    let is_python = !is_native(callee, vm);
    // A survey must know that the interpreter keeps something of its own while it makes an instance.
    let hides_state =
        || run::with(|run| run.is_surveyed()) && !is_function(callee, vm) && callee.is_callable();
    if is_python && (run::with(|run| run.alone()) || !lacks_gil_check(callee, vm)) && !hides_state()
    {
        return callee.to_owned();
    }
    let callee = callee.to_owned();
    NativeCall {
        callee,
        place,
        tested,
        is_python,
    }
    .into_pyobject(vm)
}

/// Whether a call of it goes straight to a frame.
fn is_function(callee: &PyObject, vm: &VirtualMachine) -> bool {
    callee.downcastable::<PyFunction>()
        || (callee.downcastable::<PyBoundMethod>() && !is_native(callee, vm))
}

/// Whether calling it might enter no function whose first hook stands for a check of the GIL.
fn lacks_gil_check(callee: &PyObject, vm: &VirtualMachine) -> bool {
    let names = &vm.ctx.names;
    let function = match callee.downcast_ref::<PyType>() {
        _ if callee.downcastable::<NativeCall>() => return false,
        _ if callee.downcastable::<PyFunction>() => Some(callee.to_owned()),
        _ if callee.downcastable::<PyBoundMethod>() => member(callee, "__func__", vm),
        Some(class) => class.get_attr(names.__init__),
        None => match callee.class().get_attr(names.__call__) {
            None => return false,
            method => method,
        },
    };
    let path = function.and_then(|function| frames::function_path(&function, vm));
    path.is_none_or(|path| path.starts_with("<runtime>") || path.starts_with("<library>/_pyd"))
}

pub(super) fn is_native(callee: &PyObject, vm: &VirtualMachine) -> bool {
    if callee.downcastable::<PyFunction>() || callee.downcastable::<NativeCall>() {
        false
    } else if callee.downcastable::<PyBoundMethod>() {
        !member(callee, "__func__", vm)
            .is_some_and(|function| function.downcastable::<PyFunction>())
    } else if let Some(class) = callee.downcast_ref::<PyType>() {
        !is_heap(class) || !native_base(class).is(vm.ctx.types.object_type)
    } else {
        callee.is_callable() && !native_base(callee.class()).is(vm.ctx.types.object_type)
    }
}

#[inline]
fn member(object: &PyObject, name: &'static str, vm: &VirtualMachine) -> Option<PyObjectRef> {
    object
        .get_attr(vm.ctx.intern_str(name), vm)
        .ok()
        .filter(|value| !vm.is_none(value))
}

fn text_member(object: &PyObject, name: &'static str, vm: &VirtualMachine) -> Option<PyStrRef> {
    member(object, name, vm)?.downcast().ok()
}

fn text_of(text: Option<&PyStrRef>) -> &str {
    text.and_then(|text| text.to_str()).unwrap_or_default()
}

struct Callee {
    rule: Rule,
    name: Option<PyStrRef>,
    /// The object that a method is bound to.
    receiver: Option<PyObjectRef>,
}

fn examine(callee: &PyObject, arguments: &FuncArgs, vm: &VirtualMachine) -> Callee {
    let (class, types) = (callee.class(), &vm.ctx.types);
    if let Some(made) = callee.downcast_ref::<PyType>() {
        let base = native_base(made);
        let rule = if base.fast_issubclass(vm.ctx.exceptions.base_exception_type) {
            let is_group = base.fast_issubclass(vm.ctx.exceptions.base_exception_group);
            rules::of_function("builtins", if is_group { "tuple" } else { "object" }, 0)
        } else {
            let module = base
                .__module__(vm)
                .ok()
                .and_then(|module| module.downcast().ok());
            rules::of_function(text_of(module.as_ref()), &base.name(), arguments.args.len())
        };
        return Callee {
            rule,
            name: Some(made.__name__(vm)),
            receiver: None,
        };
    }
    let unbound =
        callee.downcastable::<PyMethodDescriptor>() || class.is(types.wrapper_descriptor_type);
    let bound = class.fast_issubclass(types.builtin_function_or_method_type)
        || class.is(types.method_wrapper_type)
        || class.is(types.bound_method_type);
    if !unbound && !bound {
        let rule = rules::of_callable(&native_base(class).name(), || most_dots(callee, vm));
        return Callee {
            rule,
            name: None,
            receiver: Some(callee.to_owned()),
        };
    }
    let name = text_member(callee, "__name__", vm);
    let receiver = bound.then(|| member(callee, "__self__", vm)).flatten();
    let receiver = receiver.filter(|receiver| !receiver.class().is(types.module_type));
    let rule = match receiver
        .as_ref()
        .or(arguments.args.first().filter(|_| unbound))
    {
        Some(subject) => rules::of_method(
            kind_of(subject, vm),
            &native_base(subject.class()).name(),
            text_of(name.as_ref()),
        ),
        None => match text_of(name.as_ref()) {
            name @ ("__new__" | "maketrans") => rules::of_method(Kind::Instance, "type", name),
            name => rules::of_function(
                text_of(text_member(callee, "__module__", vm).as_ref()),
                name,
                arguments.args.len(),
            ),
        },
    };
    Callee {
        rule,
        name,
        receiver,
    }
}

fn most_dots(getter: &PyObject, vm: &VirtualMachine) -> Option<u8> {
    let recipe = mode::unobserved(|| vm.call_method(getter, "__reduce__", ())).ok()?;
    let names = recipe.downcast_ref::<PyTuple>()?.as_slice().get(1)?;
    let dots = names
        .downcast_ref::<PyTuple>()?
        .as_slice()
        .iter()
        .map(|name| {
            let name = name.downcast_ref::<PyStr>()?.as_bytes();
            u8::try_from(name.iter().filter(|&&byte| byte == b'.').count()).ok()
        });
    dots.collect::<Option<Vec<_>>>()?.into_iter().max()
}

/// `site` is `None` if other built-in code, or the interpreter, calls it.
pub(super) fn call(
    callee: &PyObject,
    site: Option<&NativeCall>,
    mut arguments: FuncArgs,
    vm: &VirtualMachine,
) -> PyResult {
    let Callee {
        rule,
        name,
        receiver,
    } = examine(callee, &arguments, vm);
    let telling = Telling {
        call: name.as_ref().and_then(|name| name.to_str()),
        tested: site.is_some_and(|site| site.tested),
    };
    let calls = match rule {
        Rule::General(effects) => effects.calls,
        _ => Calls::None,
    };
    if let Some(site) = site {
        hook_callbacks(calls, site, &mut arguments, vm);
    }
    let receivers = usize::from(receiver.is_some());
    let positional: SmallVec<[PyObjectRef; 4]> = receiver
        .into_iter()
        .chain(arguments.args.iter().cloned())
        .collect();
    let mut keywords: SmallVec<[PyObjectRef; 2]> = arguments.kwargs.values().cloned().collect();
    if calls == Calls::Unknown {
        let given = arguments.args.iter().chain(arguments.kwargs.values());
        let methods = given.filter(|given| is_native(given, vm));
        let owners = methods.filter_map(|method| member(method, "__self__", vm));
        keywords.extend(owners.filter(|owner| kind_of(owner, vm).is_mutable()));
    }
    // Until a view is freed, which takes no step, the array cannot be resized.
    if callee.is(vm.ctx.types.memoryview_type)
        && (positional.iter().chain(&keywords)).any(|viewed| !viewed.downcastable::<PyBytes>())
    {
        run::with(|run| run.untracked("makes a memoryview of something that can change"));
    }
    let is_plain_call = site.is_some() && arguments.kwargs.is_empty();
    let key = arguments.kwargs.get("key").filter(|_| site.is_some());
    let has_key = calls == Calls::Keyword && key.is_some_and(|key| !vm.is_none(key));
    let file = arguments.kwargs.get("file").cloned();
    let given: SmallVec<[&PyObject; 4]> = positional[receivers..].iter().map(|it| &**it).collect();
    let walked =
        (telling.call).and_then(|call| manners::walked_argument(call, receivers > 0, &given, vm));
    let call_with = |stand_in: Option<PyObjectRef>| {
        if let Some((index, stand_in)) = walked.zip(stand_in) {
            arguments.args[index] = stand_in;
        }
        run::with(|run| run.thread().expected_callee = callee.get_id());
        let result = callee.call(arguments, vm);
        run::with(|run| run.thread().expected_callee = 0);
        result
    };
    let given = Given {
        positional: &positional,
        keywords: &keywords,
        walked: walked.map(|index| index + receivers),
    };
    if let Rule::General(mut effects) = rule {
        // Stored schedules count a step for a tuple only by what is inside it.
        if has_key && matches!(&positional[..], [only] if !only.downcastable::<PyTuple>()) {
            effects = rules::with_key(effects);
        }
        let role = || match telling.call.filter(|_| is_plain_call) {
            Some(name) => collecting::role_of_call(name, receivers > 0, &positional, vm),
            None => Role::Plain,
        };
        return collecting::in_role(role, || general(effects, given, telling, vm, call_with));
    }
    let work = || call_with(None);
    match (rule, &positional[..]) {
        (Rule::Locals, _) => {
            run::with(|run| run.trail.is_obscure |= run.concurrent());
            let has_cells = frames::find(|frame| {
                let code = &frame.code().code;
                let mut cells = code.cellvars.iter().chain(&code.freevars);
                Some(cells.any(|name| !name.as_bytes().starts_with(b"__class")))
            });
            if has_cells == Some(true) && switching::added_step(vm)? {
                run::with(|run| run.untracked("reads shared variables through locals() or eval()"));
            }
            general(rules::KEEPING, given, telling, vm, |_| work())
        }
        (Rule::WeakReference, _) => {
            if frames::is_for_script(&["<library>/weakref.py", "<library>/_weakrefset.py"]) {
                objects::watch_deaths();
            }
            general(rules::KEEPING, given, telling, vm, |_| work())
        }
        (Rule::Print, _) => print(&positional, file, telling, vm, work),
        (Rule::Partial, [partial, ..]) => {
            if let Some(bound) = member(partial, "keywords", vm) {
                operation::announce(&[(&bound, Use::Look)], telling, vm)?;
            }
            operation::perform(&[], Use::Nothing, telling, vm, work).result
        }
        (Rule::Untracked(clause), _) => {
            run::with(|run| run.untracked_if_concurrent(clause));
            work()
        }
        (Rule::Attribute(verb), [owner, name, rest @ ..]) if name.downcastable::<PyStr>() => {
            let action = match (verb, rest.first()) {
                (Verb::Store, Some(value)) => Action::Store(value),
                (Verb::Remove, _) => Action::Delete,
                _ => Action::Load,
            };
            let name = name
                .downcast_ref::<PyStr>()
                .map(|name| vm.ctx.intern_str(name.as_wtf8()));
            attributes::around(
                owner,
                Name::new(name.expect("a string")),
                action,
                telling,
                vm,
                work,
            )
        }
        (Rule::Item(verb), [container, key, rest @ ..]) => {
            let keyed = match (verb, rest.first()) {
                (Verb::Store, Some(value)) => Keyed::Store(value),
                (Verb::Insert, _) => Keyed::Insert,
                (Verb::Remove, _) => Keyed::Remove,
                (Verb::Test, _) => Keyed::Test,
                (Verb::Load, _) => Keyed::Load,
                _ => Keyed::Get,
            };
            items::around(container, key, keyed, telling, vm, work)
        }
        // The key is a keyword, or the call is a mistake.
        (_, all) => {
            let uses: Vec<_> = all.iter().map(|given| (&**given, Use::Change)).collect();
            operation::perform(&uses, Use::Nothing, telling, vm, work).result
        }
    }
}

/// Built-in code would call these with no hook.
fn hook_callbacks(calls: Calls, site: &NativeCall, arguments: &mut FuncArgs, vm: &VirtualMachine) {
    let positional = match calls {
        Calls::None | Calls::Unknown => return,
        Calls::Keyword => None,
        Calls::At(index) => arguments.args.get_mut(index),
    };
    let named = arguments.kwargs.iter_mut().filter(|(name, _)| {
        CALLBACK_KEYWORDS
            .iter()
            .any(|keyword| name.as_bytes() == keyword.as_bytes())
    });
    // `partial(sorted, key=len)` hands `len` on to a call that is hooked in its turn.
    let named = named.map(|(_, given)| given).filter(|_| !hands_on(site));
    for given in positional
        .into_iter()
        .chain(named)
        .filter(|given| is_native(given, vm))
    {
        *given = prepare(given, site.place, site.tested, vm);
    }
}

fn hands_on(site: &NativeCall) -> bool {
    let class = site.callee.downcast_ref::<PyType>();
    class.is_some_and(|class| &*native_base(class).name() == "partial")
}

/// What `partial.func` and the like give, where they hold a stand-in.
#[inline]
pub(super) fn original(value: PyObjectRef) -> PyObjectRef {
    match value.downcast_ref::<NativeCall>() {
        Some(stand_in) => stand_in.callee.clone(),
        None => value,
    }
}

/// The arguments of a call.
#[derive(Clone, Copy)]
struct Given<'a> {
    /// After the object whose method it is, if any.
    positional: &'a [PyObjectRef],
    keywords: &'a [PyObjectRef],
    /// The index of the one that it takes item by item.
    walked: Option<usize>,
}

/// `work` is given what stands in for the argument that is walked.
fn general(
    effects: Effects,
    Given {
        positional,
        keywords,
        walked,
    }: Given<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce(Option<PyObjectRef>) -> PyResult,
) -> PyResult {
    // A daemon's output conflicts with the script's end.
    if positional
        .first()
        .is_some_and(|first| first.downcastable::<Stream>())
        && run::with(|run| run.thread().daemon)
    {
        pause::before([], vm)?;
    }
    let usage = |index: usize| {
        if index == 0 && !positional.is_empty() {
            effects.first
        } else {
            effects.others
        }
    };
    let all = positional.iter().chain(keywords);
    let uses: SmallVec<[_; 4]> = all
        .clone()
        .enumerate()
        .map(|(index, given)| (&**given, usage(index)))
        .collect();
    let done = match walked {
        Some(index) => walk::perform(&uses, index, effects.callbacks, telling, vm, |it| {
            work(Some(it))
        }),
        None => operation::perform(&uses, effects.callbacks, telling, vm, || {
            if let Some((list, call)) = positional.first().zip(telling.call) {
                if let Some(result) = quirks::result(call, positional, vm) {
                    return result;
                }
                midway::show(list, call, vm)?;
            }
            work(None)
        }),
    };
    let result = done.result?;
    if effects.result != Fresh::No {
        let sources = || {
            all.filter(|given| !given.downcastable::<PyType>())
                .cloned()
                .chain(done.given)
                .collect()
        };
        adopt(&result, sources, effects.result == Fresh::Deep, vm);
    }
    Ok(result)
}

/// Numbers a result that built-in code has just made, and notes what it reads from.
pub(super) fn adopt(
    result: &PyObject,
    sources: impl FnOnce() -> Vec<PyObjectRef>,
    deep: bool,
    vm: &VirtualMachine,
) {
    let kind = kind_of(result, vm);
    if !mode::observed() || kind == Kind::Atom || result.strong_count() > 1 {
        return;
    }
    let reads = matches!(kind, Kind::Iterator | Kind::Opaque) || deep;
    let sources = reads.then(|| Sources {
        objects: sources(),
        deep,
    });
    let number = |made: &PyObject| {
        objects::born_whole(made);
        sources
            .iter()
            .for_each(|sources| objects::set_sources(made, sources.clone()));
    };
    match result.downcast_ref::<PyTuple>() {
        // `tee` gives its iterators in a tuple.
        Some(copies) if deep => copies.as_slice().iter().for_each(|copy| number(copy)),
        Some(_) => {}
        None => number(result),
    }
}

fn print(
    values: &[PyObjectRef],
    file: Option<PyObjectRef>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce() -> PyResult,
) -> PyResult {
    operation::begin(values.iter().map(|value| &**value), vm)?;
    let began = run::with(|run| run.thread().steps);
    let file = file.filter(|file| !vm.is_none(file)).or_else(|| {
        let (namespace, name) = (vm.sys_module.dict(), Name::new(vm.ctx.intern_str("stdout")));
        super::variables::touch_namespace(&namespace, name, Action::Load, vm);
        items::peek_dict(&namespace, name.text.as_object(), vm)
    });
    let mut footprint = super::footprint::Footprint::default();
    for value in values {
        let first = footprint.touches.len();
        footprint.add(value, Use::Deep, vm);
        footprint.is_coarse |= first > 0;
        if manners::is_shown_piecemeal(value, kind_of(value, vm)) {
            footprint.make_from(first, Manner::Piecemeal);
        }
    }
    file.iter()
        .for_each(|file| footprint.add(file, Use::Change, vm));
    let notes = operation::tell(&footprint, None, telling, vm);
    run::with(|run| run.thread().printing += 1);
    let done = operation::carry_out(footprint, Use::Nothing, work);
    let within_step = run::with(|run| {
        done.footprint.mark_changed(run);
        run.thread().printing -= 1;
        run.thread().steps == began
    });
    operation::conclude(&notes, &done.result, vm);
    send_output(within_step, vm)?;
    done.result
}
