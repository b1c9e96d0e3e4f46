//! Globals and closure variables.

use photofinish_program::{Part, Role};
use photofinish_report::recording::Op;
use photofinish_syntax::site::{When, is_settled_builtin};
use rustpython_vm::builtins::{PyDict, PyDictRef};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::control::same_value;
use super::{Action, Name, Telling, items, patching, pause};
use crate::mode::{self, Mode};
use crate::objects::{self, Known};
use crate::record::{self, Label};
use crate::{frames, run};

pub(super) fn global(
    name: Name,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult {
    let globals = vm.current_globals();
    let note = if mode::observed() {
        pause::before([globals.as_object()], vm)?;
        let known = touch_namespace(&globals, name, action, vm);
        record::event(
            op_of(action),
            known.id,
            || Label::Variable(name.text),
            telling,
            vm,
        )
    } else {
        None
    };
    let result = match action {
        Action::Load => match globals.get_item_opt(name.text, vm)? {
            Some(value) => Ok(value),
            None => {
                patching::note_read(name, vm);
                builtin(name, vm)
            }
        },
        Action::Store(value) => globals
            .set_item(name.text, value.clone(), vm)
            .map(|()| value.clone()),
        Action::Delete => globals
            .pop_item(name.text, vm)?
            .ok_or_else(|| undefined(name, vm)),
    };
    note.inspect(|note| note.outcome(&result, vm));
    result
}

pub(super) fn op_of(action: Action<'_>) -> Op {
    if action.writes() { Op::Write } else { Op::Read }
}

/// Adds an access to one name in a dict of globals or attributes to the current step.
#[inline]
pub(super) fn touch_namespace(
    namespace: &PyDictRef,
    name: Name,
    action: Action<'_>,
    vm: &VirtualMachine,
) -> Known {
    let known = objects::identify(namespace.as_object());
    if !action.writes() {
        run::with(|run| run.touch(known.id, name.part, false));
        return known;
    }
    let old = items::peek_dict(namespace, name.text.as_object(), vm);
    let (reshapes, changes) = match action {
        Action::Store(new) => {
            objects::keep_item(
                namespace,
                known,
                name.text.as_object(),
                name.part,
                old.as_ref(),
            );
            note_restatement(old.as_ref(), new);
            (old.is_none(), differs(old.as_ref(), new, vm))
        }
        _ => {
            objects::keep_contents(namespace.as_object(), known, vm);
            (true, true)
        }
    };
    run::with(|run| {
        run.touch(known.id, name.part, true);
        if reshapes {
            run.touch(known.id, Part::Shape, true);
        }
        if changes {
            run.changed(known.birth());
        }
    });
    known
}

#[inline]
fn note_restatement(old: Option<&PyObjectRef>, new: &PyObject) {
    if old.is_some_and(|old| old.is(new)) && mode::get() == Mode::Stepping {
        run::with(|run| {
            if run.step.role == Role::Plain && run.accesses().0.iter().all(|it| !it.kind.changes())
            {
                run.step.role = Role::Restate;
            }
        });
    }
}

/// True also where it cannot matter, to save comparing.
#[inline]
pub(super) fn differs(old: Option<&PyObjectRef>, new: &PyObject, vm: &VirtualMachine) -> bool {
    !(run::with(|run| run.in_unchanged_turn()) && old.is_some_and(|old| same_value(old, new, vm)))
}

fn builtin(name: Name, vm: &VirtualMachine) -> PyResult {
    let builtins =
        frames::find(|frame| Some(frame.builtins().to_owned())).expect("a running frame");
    match builtins.downcast_ref::<PyDict>() {
        Some(dict) => dict.get_item_opt(name.text, vm)?,
        None => vm.get_attribute_opt(&builtins, name.text)?,
    }
    .ok_or_else(|| undefined(name, vm))
}

fn undefined(name: Name, vm: &VirtualMachine) -> rustpython_vm::builtins::PyBaseExceptionRef {
    vm.new_name_error(
        format!("name '{}' is not defined", name.as_str()),
        name.text.to_owned(),
    )
}

/// Flags a write that changes what a built-in's name means, since those are read without a step.
pub(super) fn check_shadowing(namespace: &PyObject, name: &str, vm: &VirtualMachine) {
    let is_globals = || frames::find(|frame| frame.globals().is(namespace).then_some(())).is_some();
    let is_unseen = match namespace.is(&vm.builtins.dict()) {
        true => !patching::note_replacement(name),
        false => is_globals() && is_settled_builtin(name),
    };
    if is_unseen {
        run::with(|run| {
            run.untracked_if_concurrent("replaces a built-in while threads are running")
        });
    }
}

/// A name in a class body, or at the top of code given to `exec`.
pub(super) fn name(
    name: Name,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult {
    let locals = frames::find(|frame| Some(frame.locals.into_object(vm))).expect("a running frame");
    if locals.is(&vm.current_globals()) {
        if action.writes() {
            check_shadowing(&locals, name.as_str(), vm);
        }
        return global(name, action, telling, vm);
    }
    match items::access(&locals, name.text.as_object(), action, telling, vm) {
        Err(error) if error.fast_isinstance(vm.ctx.exceptions.key_error) => match action {
            Action::Load => global(name, action, telling, vm),
            _ => Err(undefined(name, vm)),
        },
        result => result,
    }
}

fn touch_cell(
    cell: &PyObject,
    action: Action<'_>,
    old: Option<&PyObjectRef>,
    vm: &VirtualMachine,
) -> Known {
    let known = objects::identify(cell);
    let changes = match action {
        Action::Load => false,
        Action::Store(new) => {
            note_restatement(old, new);
            differs(old, new, vm)
        }
        Action::Delete => true,
    };
    if action.writes() {
        objects::keep_attribute(cell, known, vm.ctx.intern_str("cell_contents"), old);
    }
    run::with(|run| {
        run.touch(known.id, Part::Whole, action.writes());
        if changes {
            run.changed(known.birth());
        }
    });
    known
}

pub(super) fn cell(
    name: Name,
    own: bool,
    cell: &PyObject,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult {
    let contents = vm.ctx.intern_str("cell_contents");
    if mode::observed() {
        pause::before([cell], vm)?;
    }
    let old = cell.get_attr(contents, vm).ok();
    let note = mode::observed()
        .then(|| touch_cell(cell, action, old.as_ref(), vm))
        .and_then(|known| {
            record::event(
                op_of(action),
                known.id,
                || Label::Cell(name.text),
                telling,
                vm,
            )
        });
    let result = match (action, old) {
        (Action::Store(value), _) => cell
            .set_attr(contents, value.clone(), vm)
            .map(|()| value.clone()),
        (Action::Load, Some(value)) => Ok(value),
        (Action::Delete, Some(value)) => cell.del_attr(contents, vm).map(|()| value),
        (_, None) => Err(unbound(name, own, vm)),
    };
    note.inspect(|note| note.outcome(&result, vm));
    result
}

fn unbound(
    name: Name,
    own: bool,
    vm: &VirtualMachine,
) -> rustpython_vm::builtins::PyBaseExceptionRef {
    let text = name.as_str();
    if own {
        let message = format!(
            "cannot access local variable '{text}' where it is not associated with a value"
        );
        return vm.new_exception_msg(
            vm.ctx.exceptions.unbound_local_error.to_owned(),
            message.into(),
        );
    }
    let message = format!(
        "cannot access free variable '{text}' where it is not associated with a value in enclosing scope"
    );
    vm.new_name_error(message, name.text.to_owned())
}

/// A write that the interpreter makes by itself, just before or after this.
pub(super) fn binding(
    name: Name,
    when: When,
    cell: &PyObject,
    vm: &VirtualMachine,
) -> PyResult<()> {
    if !mode::observed() {
        return Ok(());
    }
    if when == When::Before {
        pause::before([cell], vm)?;
    }
    let (known, label) = match Some(cell).filter(|cell| !vm.is_none(cell)) {
        Some(cell) => {
            // A comprehension's cell is first met here.
            if when == When::After && objects::lookup(cell).is_none() {
                objects::born(cell);
            }
            let old = cell.get_attr("cell_contents", vm).ok();
            (
                touch_cell(cell, Action::Delete, old.as_ref(), vm),
                Label::Cell(name.text),
            )
        }
        None => {
            let locals = frames::find(|frame| {
                let optimised = frame
                    .code()
                    .code
                    .flags
                    .contains(rustpython_vm::bytecode::CodeFlags::OPTIMIZED);
                Some(
                    (!optimised)
                        .then(|| frame.locals.into_object(vm).downcast().ok())
                        .flatten(),
                )
            });
            let namespace = locals.flatten().unwrap_or_else(|| vm.current_globals());
            let unlike_any = vm.ctx.not_implemented();
            let known = touch_namespace(&namespace, name, Action::Store(&unlike_any), vm);
            run::with(|run| run.touch(known.id, Part::Shape, true));
            (known, Label::Variable(name.text))
        }
    };
    if when == When::After {
        pause::after("binds a shared variable where it cannot be paused");
    }
    if when != When::Again {
        record::event(Op::Write, known.id, || label, Telling::default(), vm);
    }
    Ok(())
}
