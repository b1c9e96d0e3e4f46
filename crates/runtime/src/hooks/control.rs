//! Entering and leaving functions, the heads of loops, and `match`.

use rustpython_vm::builtins::{PyFloat, PyInt, PyStr, PyTuple};
use rustpython_vm::{AsObject, Py, PyObject, PyResult, VirtualMachine};

use super::usage::Use;
use super::{Site, Telling, operation, operators};
use crate::mode::{self, Mode};
use crate::objects::{self, is_heap};
use crate::run::{self, Pace, Snapshot, Wait};
use crate::{frames, record, switching};

#[inline]
pub(super) fn enter(cells: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    if let Some(cells) = cells.downcast_ref::<PyTuple>() {
        cells.as_slice().iter().for_each(|cell| objects::born(cell));
    }
    resume(vm)
}

#[inline]
pub(super) fn resume(vm: &VirtualMachine) -> PyResult<()> {
    let observed = mode::observed();
    let going = run::with(|run| {
        if observed {
            run.thread().pass_gil_check_in_python();
        }
        run.beat()
    });
    switching::go_on_if(going, vm)
}

#[inline]
pub(super) fn leave(value: &PyObject, yields: bool, vm: &VirtualMachine) -> PyResult<()> {
    if !mode::observed() {
        return Ok(());
    }
    let frame = frames::current();
    let (in_operation, _left) = run::with(|run| {
        let left = (!yields).then(|| {
            let subjects = &mut run.thread().subjects;
            (
                subjects.pop_if(|(owner, _)| *owner == frame),
                run.leave_loops(|(owner, _)| owner == frame),
            )
        });
        (
            run.ending.is_none() && !run.thread().operations.is_empty(),
            left,
        )
    });
    if !in_operation {
        return Ok(());
    }
    operation::hand_back(value, vm);
    operation::return_into(vm)
}

/// A turn of a loop that cannot be a spin.
#[inline]
pub(super) fn loop_back(vm: &VirtualMachine) -> PyResult<()> {
    let (going, pace) = run::with(|run| {
        run.thread().pass_gil_check_in_python();
        (run.advance(), run.pace())
    });
    switching::go_on_if(going, vm)?;
    keep_pace(pace, vm)
}

#[inline]
fn keep_pace(pace: Pace, vm: &VirtualMachine) -> PyResult<()> {
    match pace {
        _ if mode::get() != Mode::Stepping => Ok(()),
        Pace::Nap(_) | Pace::Spin if !run::with(|run| run.paces_loops()) => Ok(()),
        Pace::GoOn => {
            objects::sweep();
            Ok(())
        }
        Pace::Nap(nap) => {
            switching::wait(Wait::Until(switching::set_deadline(nap, false, vm)?), vm)
        }
        Pace::Spin => switching::wait(Wait::Spin, vm),
    }
}

pub(super) fn while_head(
    site: &Py<Site>,
    (suspends, endless): (bool, bool),
    entering: bool,
    vm: &VirtualMachine,
) -> PyResult<()> {
    if !mode::observed() {
        return switching::go_on_if(run::with(run::RunState::beat), vm);
    }
    // Other code runs in the middle of such a loop's turns.
    if suspends {
        return loop_back(vm);
    }
    let place = (frames::current(), site.get_id());
    if entering {
        let _left = run::with(|run| run.enter_loop(place));
        return Ok(());
    }
    let (mut left, look) = run::with(|run| run.close_turn(place));
    let (names, first) = (site.name.as_str(), run::with(|run| run.turn_is_first()));
    // A look at the locals leaves a copy of them in the frame, where a survey would find it.
    let now = (names.is_empty() || (look && run::with(|run| run.paces_loops())))
        .then(|| snapshot(names, vm))
        .transpose()?;
    let same_locals = left
        .pop()
        .flatten()
        .zip(now.as_ref())
        .is_some_and(|(before, now)| {
            before.iter().zip(now).all(|pair| match pair {
                (Some(old), Some(new)) => same_value(old, new, vm),
                (old, new) => old.is_none() && new.is_none(),
            })
        });
    let (going, pace) = run::with(|run| {
        let thread = run.thread();
        if !first {
            thread.pass_gil_check();
        }
        let line = thread.position.line;
        if endless {
            run.turn_for_ever();
        }
        (run.advance(), run.judge_turn(same_locals, line))
    });
    switching::go_on_if(going, vm)?;
    keep_pace(pace, vm)?;
    let mark = record::mark();
    run::with(|run| run.open_turn(now, mark));
    Ok(())
}

fn snapshot(names: &str, vm: &VirtualMachine) -> PyResult<Snapshot> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let locals = vm.current_locals()?;
    let namespace = locals
        .obj()
        .downcast_ref::<rustpython_vm::builtins::PyDict>();
    let values = names.split(' ').map(|name| match namespace {
        Some(namespace) => namespace.get_item_opt(name, vm),
        // Unlike any earlier value, as nothing is known.
        None => Ok(Some(vm.ctx.new_list(Vec::new()).into())),
    });
    values.collect()
}

/// Whether nothing but `is` could tell two values apart.
pub(super) fn same_value(old: &PyObject, new: &PyObject, vm: &VirtualMachine) -> bool {
    fn same_scalar(old: &PyObject, new: &PyObject, vm: &VirtualMachine) -> bool {
        if old.is(new) {
            return true;
        }
        if let (Some(old), Some(new)) = (
            old.downcast_ref_if_exact::<PyFloat>(vm),
            new.downcast_ref_if_exact::<PyFloat>(vm),
        ) {
            return old.to_f64().to_bits() == new.to_f64().to_bits();
        }
        let plain = old.class().is(new.class()) && !is_heap(old.class());
        plain
            && (old.downcastable::<PyInt>() || old.downcastable::<PyStr>())
            && vm.bool_eq(old, new).unwrap_or(false)
    }
    match (
        old.downcast_ref_if_exact::<PyTuple>(vm),
        new.downcast_ref_if_exact::<PyTuple>(vm),
    ) {
        (Some(old), Some(new)) => {
            let (old, new) = (old.as_slice(), new.as_slice());
            old.len() == new.len()
                && old
                    .iter()
                    .zip(new)
                    .all(|(old, new)| same_scalar(old, new, vm))
        }
        _ => same_scalar(old, new, vm),
    }
}

pub(super) fn subject(subject: &PyObject) {
    if mode::observed() {
        let frame = frames::current();
        let _earlier = run::with(|run| {
            let subjects = &mut run.thread().subjects;
            let earlier = subjects.pop_if(|(owner, _)| *owner == frame);
            subjects.push((frame, subject.to_owned()));
            earlier
        });
    }
}

/// Comes just before a pattern that looks inside the subject. `peeked` has an item for each dotted
/// name in it.
pub(super) fn case(peeked: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    let frame = frames::current();
    let subject = run::with(|run| {
        let mut subjects = run.thread().subjects.iter().rev();
        subjects
            .find(|(owner, _)| *owner == frame)
            .map(|(_, subject)| subject.clone())
    });
    let Some(subject) = subject.filter(|_| mode::observed()) else {
        return Ok(());
    };
    let telling = Telling {
        call: Some("match"),
        tested: true,
    };
    match peeked.length(vm)? {
        0 => {
            if !operators::loose(&subject, Use::Attributes, telling, vm)? {
                switching::added_step(vm)?;
            }
        }
        _ => {
            // The pattern reads the names again, so it has to be in the same step as they are.
            mode::within(Mode::Atomic, || {
                operators::loose(&subject, Use::Attributes, telling, vm)
            })?;
        }
    }
    run::with(|run| (run.step.joinable, run.thread().is_in_pattern) = (true, true));
    Ok(())
}
