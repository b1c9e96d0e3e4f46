//! One item of a list, a dict or a set.

use photofinish_program::Part;
use photofinish_report::recording::Op;
use rustpython_vm::builtins::{PyDict, PyList, PyStr};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::footprint::Footprint;
use super::usage::Use;
use super::variables::{check_shadowing, differs};
use super::{Action, Telling, operation};
use crate::objects::{self, Kind, kind_of};
use crate::record::{self, Label};
use crate::{mode, run};

/// What is done with one key.
#[derive(Debug, Clone, Copy)]
pub(super) enum Keyed<'a> {
    /// `in`.
    Test,
    /// `get`.
    Get,
    /// A subscript, which a `defaultdict` may answer by inserting.
    Load,
    Store(&'a PyObjectRef),
    /// `setdefault`.
    Insert,
    /// `del` or `pop`.
    Remove,
}

#[inline]
pub(super) fn access(
    container: &PyObject,
    key: &PyObject,
    action: Action<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> PyResult {
    match action {
        Action::Load => around(container, key, Keyed::Load, telling, vm, || {
            container.get_item(key, vm)
        }),
        Action::Store(value) => around(container, key, Keyed::Store(value), telling, vm, || {
            container
                .set_item(key, value.clone(), vm)
                .map(|()| vm.ctx.none())
        }),
        Action::Delete => around(container, key, Keyed::Remove, telling, vm, || {
            container.del_item(key, vm).map(|()| vm.ctx.none())
        }),
    }
}

/// Runs no subclass's code.
pub(super) fn peek_dict(
    dict: &Py<PyDict>,
    key: &PyObject,
    vm: &VirtualMachine,
) -> Option<PyObjectRef> {
    dict.inner_getitem_opt(key, vm).ok().flatten()
}

/// Takes the step for an access that `work` makes.
pub(super) fn around(
    container: &PyObject,
    key: &PyObject,
    keyed: Keyed<'_>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
    work: impl FnOnce() -> PyResult,
) -> PyResult {
    let kind = kind_of(container, vm);
    let reads = matches!(keyed, Keyed::Test | Keyed::Get | Keyed::Load);
    if !mode::observed() || (!kind.is_mutable() && !matches!(keyed, Keyed::Test)) {
        return work();
    }
    let has_part = match (kind, keyed) {
        (Kind::List, Keyed::Load | Keyed::Store(_)) => objects::list_index(key).is_some(),
        (Kind::Dict, _) | (Kind::Set, Keyed::Test) => objects::part_of_key(key, vm) != Part::Whole,
        _ => false,
    };
    if !has_part {
        let (of_container, of_other) = match keyed {
            Keyed::Test if matches!(kind, Kind::Dict | Kind::Set) => {
                ((container, Use::Look), (key, Use::Look))
            }
            Keyed::Test => ((container, Use::Deep), (key, Use::Deep)),
            Keyed::Load if inserts_on_miss(container, kind) => {
                ((container, Use::Change), (key, Use::Nothing))
            }
            // A slice is assigned the items of its value.
            Keyed::Store(value) if key.class().is(vm.ctx.types.slice_type) => {
                ((container, Use::Change), (&**value, Use::Items))
            }
            _ => (
                (container, if reads { Use::Look } else { Use::Change }),
                (key, Use::Nothing),
            ),
        };
        let callbacks = if matches!(keyed, Keyed::Test) {
            Use::Deep
        } else {
            of_other.1
        };
        let result =
            operation::perform(&[of_container, of_other], callbacks, telling, vm, work).result;
        if let (Ok(copy), true) = (&result, key.class().is(vm.ctx.types.slice_type)) {
            super::calls::adopt(copy, || vec![container.to_owned()], false, vm);
        }
        return result;
    }
    operation::begin([container], vm)?;
    let known = objects::identify(container);
    let mut footprint = Footprint::default();
    let plan = match container.downcast_ref::<PyList>() {
        Some(list) => plan_for_list(list, known, key, keyed, &mut footprint, vm),
        None => plan_for_key(container, known, key, keyed, &mut footprint, vm),
    };
    let label = || match plan.index {
        Some(index) => Label::Index(index),
        None => Label::of_key(key, vm),
    };
    let tell = |op| match known.cover {
        Some(gate) => record::gate_event(op, gate, telling, vm),
        None if kind == Kind::Set => record::event(op, known.id, || Label::Whole, telling, vm),
        None => record::event(op, known.id, label, telling, vm),
    };
    let note = tell(
        if reads || !plan.changes && !matches!(keyed, Keyed::Store(_)) {
            Op::Read
        } else {
            Op::Write
        },
    );
    run::with(|run| run.thread().expected_container = container.get_id());
    let done = operation::carry_out(footprint, Use::Nothing, work);
    run::with(|run| run.thread().expected_container = 0);
    if plan.changes {
        run::with(|run| run.changed(known.birth()));
    }
    if let Some(note) = note {
        match keyed {
            Keyed::Store(value) if done.result.is_ok() => note.outcome(&Ok(value.clone()), vm),
            Keyed::Load if plan.changes => {
                tell(Op::Write).inspect(|insertion| insertion.outcome(&done.result, vm));
            }
            Keyed::Load | Keyed::Get | Keyed::Insert => note.outcome(&done.result, vm),
            _ => note.result(&done.result, vm),
        }
    }
    done.result
}

struct Plan {
    changes: bool,
    /// From the start of a list.
    index: Option<i64>,
}

fn inserts_on_miss(container: &PyObject, kind: Kind) -> bool {
    kind == Kind::Dict && &*objects::native_base(container.class()).name() == "defaultdict"
}

fn plan_for_list(
    list: &Py<PyList>,
    known: objects::Known,
    key: &PyObject,
    keyed: Keyed<'_>,
    footprint: &mut Footprint,
    vm: &VirtualMachine,
) -> Plan {
    let given = objects::list_index(key).unwrap_or_default();
    let index = if given < 0 {
        given.saturating_add(list.borrow_vec().len() as i64)
    } else {
        given
    };
    if given < 0 {
        footprint.push(known, Part::Shape, false);
        footprint.follows_values = true;
    }
    footprint.push(
        known,
        Part::Key(index as u64),
        matches!(keyed, Keyed::Store(_)),
    );
    let changes = matches!(keyed, Keyed::Store(new) if {
        objects::keep_contents(list.as_object(), known, vm);
        let old = usize::try_from(index).ok().and_then(|index| list.borrow_vec().get(index).cloned());
        differs(old.as_ref(), new, vm)
    });
    Plan {
        changes,
        index: Some(if index < 0 { given } else { index }),
    }
}

fn plan_for_key(
    container: &PyObject,
    known: objects::Known,
    key: &PyObject,
    keyed: Keyed<'_>,
    footprint: &mut Footprint,
    vm: &VirtualMachine,
) -> Plan {
    let part = objects::part_of_key(key, vm);
    let may_write = match keyed {
        Keyed::Test | Keyed::Get => false,
        Keyed::Load => inserts_on_miss(container, kind_of(container, vm)),
        _ => true,
    };
    let Some(dict) = container.downcast_ref::<PyDict>().filter(|_| may_write) else {
        footprint.push(known, part, false);
        return Plan {
            changes: false,
            index: None,
        };
    };
    let old = mode::within(mode::Mode::Unobserved, || peek_dict(dict, key, vm));
    let (writes, reshapes) = match keyed {
        Keyed::Store(_) => (true, old.is_none()),
        Keyed::Remove => (old.is_some(), old.is_some()),
        _ => (old.is_none(), old.is_none()),
    };
    footprint.push(known, part, writes);
    if reshapes {
        footprint.push(known, Part::Shape, true);
        key.downcast_ref::<PyStr>()
            .and_then(|name| name.to_str())
            .inspect(|name| check_shadowing(container, name, vm));
    }
    match keyed {
        Keyed::Remove if writes => objects::keep_contents(container, known, vm),
        _ if writes => objects::keep_item(&dict.to_owned(), known, key, part, old.as_ref()),
        _ => {}
    }
    let changes = match keyed {
        Keyed::Store(new) => differs(old.as_ref(), new, vm),
        _ => writes,
    };
    Plan {
        changes,
        index: None,
    }
}
