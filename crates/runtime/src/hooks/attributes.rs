//! Attributes of instances, classes and modules.

use photofinish_program::Part;
use rustpython_vm::builtins::{
    PyBaseException, PyCode, PyStr, PyStrInterned, PyTuple, PyType, PyTypeRef, object_get_dict,
};
use rustpython_vm::types::PyTypeFlags;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::footprint::Footprint;
use super::usage::Use;
use super::variables::{check_shadowing, differs, op_of, touch_namespace};
use super::{Action, Name, Telling, calls, items, operation, pause};
use crate::objects::{self, Kind, Sources, is_heap, kind_of};
use crate::record::{self, Label, Note};
use crate::{frames, mode, run, survey, switching};

/// The interpreter reads these without a hook.
const IMPLICIT: [&str; 6] = [
    "__bases__",
    "__class__",
    "__code__",
    "__defaults__",
    "__dict__",
    "__kwdefaults__",
];

#[inline]
pub(super) fn access(
    owner: &PyObject,
    name: Name,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult {
    around(owner, name, action, telling, vm, || match action {
        Action::Load => owner.get_attr(name.text, vm).map(calls::original),
        Action::Store(value) => owner
            .set_attr(name.text, value.clone(), vm)
            .map(|()| vm.ctx.none()),
        Action::Delete => owner.del_attr(name.text, vm).map(|()| vm.ctx.none()),
    })
}

/// A step for a read that the interpreter is about to make.
pub(super) fn peek(owner: &PyObject, name: Name, vm: &VirtualMachine) -> PyResult<()> {
    let telling = Telling {
        call: None,
        tested: true,
    };
    around(owner, name, Action::Load, telling, vm, || {
        Ok(vm.ctx.ellipsis.clone().into())
    })
    .map(drop)
}

/// Takes the step for an access that `work` makes.
#[inline]
pub(super) fn around(
    owner: &PyObject,
    name: Name,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce() -> PyResult,
) -> PyResult {
    if !mode::observed() {
        return work();
    }
    let class = owner.class();
    let has_attributes = is_heap(class) || class.slots.flags.has_feature(PyTypeFlags::HAS_DICT);
    let as_class = owner.downcast_ref::<PyType>();
    if as_class.is_some_and(|class| !is_heap(class)) {
        return work();
    }
    if !has_attributes && as_class.is_none() && !class.is(vm.ctx.types.super_type) {
        return built_in(owner, name, action, telling, vm, work);
    }
    pause::before([owner], vm)?;
    // Each call reads that dict with no hook.
    if name.as_str() == "__kwdefaults__" && frames::is_for_script(&[]) {
        run::with(|run| run.untracked("gets hold of a function's __kwdefaults__"));
    }
    let note = match as_class {
        Some(owner) => of_class(owner, name, action, telling, vm),
        None => of_instance(owner, name, action, telling, vm)?,
    };
    if name.as_str() == "modules" && owner.is(&vm.sys_module) && frames::is_for_script(&[]) {
        run::with(|run| run.facts.saw_modules = true);
    }
    if let Action::Store(value) = action {
        survey::stored(value);
    }
    run::with(|run| run.thread().expected = owner.get_id());
    let result = work();
    run::with(|run| run.thread().expected = 0);
    if let (Ok(view), Some(_), "__dict__") = (&result, as_class, name.as_str()) {
        objects::set_sources(
            view,
            Sources {
                objects: vec![owner.to_owned()],
                deep: false,
            },
        );
    }
    if let Some(note) = note {
        match action {
            Action::Load if telling.call != Some("hasattr") => note.outcome(&result, vm),
            Action::Store(value) if result.is_ok() => note.outcome(&Ok(value.clone()), vm),
            _ => note.result(&result, vm),
        }
    }
    result
}

/// Takes the step for a read that built-in code is about to make.
pub(super) fn stray(owner: &PyObject, name: Name, vm: &VirtualMachine) -> PyResult<()> {
    let (action, telling) = (Action::Load, Telling::default());
    match owner.downcast_ref::<PyType>() {
        Some(class) if !is_heap(class) => {}
        Some(class) => {
            operation::begin([owner], vm)?;
            of_class(class, name, action, telling, vm);
        }
        None => {
            operation::begin([owner], vm)?;
            of_instance(owner, name, action, telling, vm)?;
        }
    }
    Ok(())
}

/// An object with no attributes of its own has only methods, and views of its state.
fn built_in(
    owner: &PyObject,
    name: Name,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce() -> PyResult,
) -> PyResult {
    let (class, types) = (owner.class(), &vm.ctx.types);
    if class.is(types.weakproxy_type) || class.is(types.weakcallableproxy_type) {
        run::with(|run| run.untracked_if_concurrent("reaches an object through a weak proxy"));
    }
    if name.as_str() == "f_locals" && frames::is_for_script(&[]) {
        run::with(|run| run.untracked_if_concurrent("looks at the variables of a frame"));
    }
    if !kind_of(owner, vm).is_mutable()
        || !class
            .get_attr(name.text)
            .is_some_and(|found| is_data_descriptor(&found))
    {
        return work();
    }
    // A generator's state only shows to a use that could advance it.
    let usage = if action.writes() || kind_of(owner, vm) == Kind::Generator {
        Use::Change
    } else {
        Use::Look
    };
    operation::perform(&[(owner, usage)], Use::Nothing, telling, vm, work).result
}

fn is_data_descriptor(found: &PyObject) -> bool {
    found.class().slots.descr_set.load().is_some()
}

/// Reads the name in each class that it could be found in.
#[inline]
fn read_classes(class: &Py<PyType>, name: Name) {
    if !is_heap(class) {
        return;
    }
    for base in class.mro.read().iter().filter(|base| is_heap(base)) {
        let known = objects::identify(base.as_object());
        run::with(|run| run.touch(known.id, name.part, false));
    }
}

fn defining_class(
    class: &Py<PyType>,
    name: &'static PyStrInterned,
) -> Option<(PyTypeRef, PyObjectRef)> {
    class
        .mro_collect()
        .into_iter()
        .find_map(|base| base.get_direct_attr(name).map(|found| (base, found)))
}

fn check_implicit(name: Name, on_class: bool, is_dict: bool) {
    let name = name.as_str();
    let special =
        name.starts_with("__") && (IMPLICIT.contains(&name) || on_class && name.ends_with("__"));
    if special || name == "default_factory" && !on_class && is_dict {
        run::with(|run| {
            run.untracked_if_concurrent("sets a special attribute while threads are running")
        });
    }
}

fn of_class(
    class: &Py<PyType>,
    name: Name,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Option<Note> {
    read_classes(class, name);
    read_classes(class.class(), name);
    if !action.writes() {
        return tell_of_classes(class, class.as_object(), name, telling, vm);
    }
    check_implicit(name, true, false);
    if name.text.is(vm.ctx.names.__del__) {
        objects::watch_deaths();
    }
    record::class_named(class.as_object(), objects::identify(class.as_object()).id);
    let old = match has_native_setter(class.class(), name, vm) {
        true => mode::unobserved(|| class.as_object().get_attr(name.text, vm).ok()),
        false => class.get_direct_attr(name.text),
    };
    touch_slot(class.as_object(), name, action, old, telling, vm)
}

/// As `__class__` and `__defaults__` have, whose values are in no dict.
fn has_native_setter(class: &Py<PyType>, name: Name, vm: &VirtualMachine) -> bool {
    let is_native = |found: PyObjectRef| found.class().is(vm.ctx.types.getset_type);
    name.as_str().starts_with("__") && class.get_attr(name.text).is_some_and(is_native)
}

fn of_instance(
    owner: &PyObject,
    name: Name,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult<Option<Note>> {
    let class = owner.class();
    if class.is(vm.ctx.types.super_type) {
        let bound = owner.get_attr("__self_class__", vm)?;
        bound
            .downcast_ref::<PyType>()
            .inspect(|class| read_classes(class, name));
        // A slot is found in a class, and its value in the instance.
        let instance = owner.get_attr("__self__", vm)?;
        let is_slot = |found: PyObjectRef| found.class().is(vm.ctx.types.member_descriptor_type);
        if (instance.class().mro_collect().iter())
            .any(|it| it.get_direct_attr(name.text).is_some_and(is_slot))
        {
            return of_instance(&instance, name, Action::Load, telling, vm);
        }
        return Ok(None);
    }
    read_classes(class, name);
    touch_inside(owner, name, action, vm);
    let inherited = (action.writes() || record::is_on())
        .then(|| class.get_attr(name.text))
        .flatten();
    let in_slot = inherited
        .as_ref()
        .is_some_and(|found| found.class().is(vm.ctx.types.member_descriptor_type));
    if action.writes() {
        check_implicit(name, false, kind_of(owner, vm) == Kind::Dict);
        // A property's own code takes the steps, and no other thread sees a thread's locals.
        let delegates = inherited.as_ref().is_some_and(|found| {
            found.fast_isinstance(vm.ctx.types.property_type) && !is_modelled(found, vm)
        });
        if delegates || (!in_slot && class.has_attr(vm.ctx.intern_str("_photofinish_local"))) {
            return Ok(None);
        }
    }
    let is_held_natively = action.writes() && (in_slot || has_native_setter(class, name, vm));
    // Some objects only get their dict when it is first needed.
    let lazy = class.slots.flags.has_feature(PyTypeFlags::HAS_DICT);
    let attributes = owner.dict().or_else(|| {
        lazy.then(|| object_get_dict(owner.to_owned(), vm).ok())
            .flatten()
    });
    if let Some(attributes) = &attributes {
        if action.writes() && kind_of(owner, vm) == Kind::Instance {
            check_shadowing(attributes.as_object(), name.as_str(), vm);
        }
        if is_held_natively {
            let old = owner.generic_getattr(name.text, vm).ok();
            objects::keep_attribute(owner, objects::identify(owner), name.text, old.as_ref());
        }
        let known = touch_namespace(attributes, name, action, vm);
        if !record::is_on() {
            return Ok(None);
        }
        record::holds_attributes(owner, known.id);
        let own = || items::peek_dict(attributes, name.text.as_object(), vm).is_some();
        if action.writes() || in_slot || inherited.is_none() || own() {
            return Ok(record::event(
                op_of(action),
                known.id,
                || Label::Attribute(name.text),
                telling,
                vm,
            ));
        }
    } else if action.writes() {
        let old = is_held_natively
            .then(|| owner.generic_getattr(name.text, vm).ok())
            .flatten();
        return Ok(touch_slot(owner, name, action, old, telling, vm));
    } else {
        let known = objects::identify(owner);
        run::with(|run| run.touch(known.id, name.part, false));
        if in_slot {
            return Ok(record::event(
                op_of(action),
                known.id,
                || Label::Attribute(name.text),
                telling,
                vm,
            ));
        }
    }
    Ok(tell_of_classes(class, owner, name, telling, vm))
}

/// An attribute such as `StringIO.closed` shows the state of a built-in object.
#[inline]
fn touch_inside(owner: &PyObject, name: Name, action: Action<'_>, vm: &VirtualMachine) {
    let is_built_in = || {
        let found = objects::native_base(owner.class()).get_attr(name.text);
        !name.as_str().starts_with("__") && found.is_some_and(|found| is_data_descriptor(&found))
    };
    if kind_of(owner, vm).is_mutable() && is_built_in() {
        let mut footprint = Footprint::default();
        footprint.add(
            owner,
            if action.writes() {
                Use::Change
            } else {
                Use::Look
            },
            vm,
        );
        run::with(|run| footprint.report(run));
    }
}

/// Whether a property is the runtime's own, as `Thread.name` is, and so takes no step for its value.
fn is_modelled(property: &PyObject, vm: &VirtualMachine) -> bool {
    let code = property
        .get_attr("fset", vm)
        .and_then(|setter| setter.get_attr("__code__", vm));
    code.is_ok_and(|code| {
        code.downcast_ref::<PyCode>()
            .is_some_and(|code| frames::path(code).starts_with("<runtime>"))
    })
}

/// The step of raising an exception that already exists, which changes it.
pub(super) fn raising(exception: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    if mode::observed() && exception.downcastable::<PyBaseException>() {
        pause::before([exception], vm)?;
        let known = objects::identify(object_get_dict(exception.to_owned(), vm)?.as_object());
        for name in [
            "__cause__",
            "__context__",
            "__suppress_context__",
            "__traceback__",
        ] {
            run::with(|run| run.touch(known.id, objects::part_of_name(name.as_bytes()), true));
        }
    }
    Ok(())
}

/// The step of what `from module import name` is about to read. `is_seen` says that its entry
/// in `sys.modules` has had a step of its own.
pub fn imported(
    module: &PyObject,
    names: &PyObject,
    is_seen: bool,
    vm: &VirtualMachine,
) -> PyResult<()> {
    if frames::in_runtime() {
        return Ok(());
    }
    let by_script = frames::is_for_script(&["<runtime>/importlib/__init__.py"]);
    run::with(|run| run.facts.imported_beside_threads |= by_script && !is_seen && !run.alone());
    let (Some(namespace), Some(names)) = (module.dict(), names.downcast_ref::<PyTuple>()) else {
        return Ok(());
    };
    if !names.as_slice().is_empty() {
        switching::added_step(vm)?;
    }
    let known = objects::identify(namespace.as_object());
    for name in names
        .as_slice()
        .iter()
        .filter_map(|name| name.downcast_ref::<PyStr>())
    {
        let part = match name.as_bytes() {
            b"*" => Part::Whole,
            name => objects::part_of_name(name),
        };
        run::with(|run| {
            run.touch(known.id, part, false);
            run.step.coarse = true;
        });
    }
    Ok(())
}

/// A write to an attribute that no dict holds.
fn touch_slot(
    owner: &PyObject,
    name: Name,
    action: Action<'_>,
    old: Option<PyObjectRef>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Option<Note> {
    let known = objects::identify(owner);
    objects::keep_attribute(owner, known, name.text, old.as_ref());
    let changes = !matches!(action, Action::Store(new) if !differs(old.as_ref(), new, vm));
    run::with(|run| {
        run.touch(known.id, name.part, true);
        if changes {
            run.changed(known.birth());
        }
    });
    record::event(
        op_of(action),
        known.id,
        || Label::Attribute(name.text),
        telling,
        vm,
    )
}

/// Tells a story of a read from a class, unless it only finds a method.
fn tell_of_classes(
    class: &Py<PyType>,
    owner: &PyObject,
    name: Name,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Option<Note> {
    if !record::is_on() {
        return None;
    }
    let holder = match defining_class(class, name.text) {
        Some((_, found)) if found.class().slots.descr_get.load().is_some() => return None,
        Some((base, _)) => base.into(),
        None => owner.to_owned(),
    };
    let known = objects::lookup(&holder)?;
    record::class_named(&holder, known.id);
    record::event(
        op_of(Action::Load),
        known.id,
        || Label::Attribute(name.text),
        telling,
        vm,
    )
}
