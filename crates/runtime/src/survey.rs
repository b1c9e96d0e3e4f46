//! Describes each step of a surveyed run by value: see [`photofinish_program::Effect`].
//!
//! An object is *shared* once another thread could reach it, and from then on has a *name*, and
//! cells. Any other is *private*, and is described by its contents as a part of its thread's standing.
//! What was there before the run is named by its address, what the main thread made before it started
//! another by its number, and anything later by where it was first put and what it then held.
//!
//! Invariant: a step only writes to objects that have names, or that its own thread made and nothing
//! shared refers to. Wherever that is not known, the survey gives up.
//!
//! A worker makes the list `[1]`, which is private, and puts it in a queue. That shares it, as the
//! first thing that the queue was given. The consumer that takes it stands with that name in hand,
//! whichever worker made it.

mod cells;
mod describe;
mod groundwork;
mod liveness;
mod names;
mod natives;
mod open_loops;
mod sheet;
mod standing;

use photofinish_program::{Effect, Manner, ObjectId, Obstacle, Setup};
use rustpython_vm::{PyObject, PyObjectRef, VirtualMachine};

pub use groundwork::Groundwork;
pub use natives::{Native, in_call, in_hook, in_method, operands_of_call};
pub use open_loops::{opens_loop, takes_another_turn};
pub use sheet::Sheet;

use crate::run::{self, Wait};
use crate::state::RUN;
use crate::{mode, objects};

lend!(pub fn groundwork -> Option<Box<Groundwork>> = SCRIPT.groundwork);
lend!(fn sheet -> Option<Box<Sheet>> = RUN.sheet);

#[inline]
fn is_on() -> bool {
    RUN.with(|run| run.is_surveyed.get())
}

/// Comes before the run has made anything.
pub fn begin_run(setup: &Setup, vm: &VirtualMachine) {
    if matches!(setup.manner, Manner::Surveyed | Manner::Sketched) {
        let known = groundwork(Option::take).unwrap_or_else(|| Groundwork::lay(vm).into());
        sheet(|sheet| *sheet = Some(Sheet::new(known, setup).into()));
        RUN.with(|run| run.is_surveyed.set(true));
    }
}

pub fn end_run() {
    RUN.with(|run| run.is_surveyed.set(false));
    if let Some(sheet) = sheet(Option::take) {
        let known = sheet.names.groundwork;
        groundwork(|groundwork| *groundwork = Some(known));
    }
}

#[inline]
fn note(noting: impl FnOnce(&mut Sheet)) {
    if is_on() {
        sheet(|sheet| sheet.as_deref_mut().map(noting));
    }
}

#[inline]
pub fn numbered(id: ObjectId, object: &PyObject) {
    note(|sheet| sheet.names.number(id, object));
}

pub fn gates_made(id: ObjectId, gates: &PyObject, contents: Option<PyObjectRef>) {
    note(|sheet| {
        sheet.names.number(id, gates);
        sheet.names.give_contents(gates, contents);
    });
}

/// The current step puts this in an attribute, which may be kept where no cell shows it.
#[inline]
pub fn stored(value: &PyObject) {
    note(|sheet| sheet.stored.push(value.to_owned()));
}

/// Gates that a thread makes for one wait have the same name each time, so its states can repeat.
pub fn borrow(gates: &PyObject, vm: &VirtualMachine) {
    using_sheet(|sheet| sheet.borrow(gates, vm));
}

pub fn give_back(gates: &PyObject) {
    note(|sheet| sheet.returned.push(gates.to_owned()));
}

/// Reports the running thread's step, which ends as it begins to `wait`.
#[inline]
pub fn end_step(wait: Wait, vm: &VirtualMachine) {
    if is_on() {
        report(|sheet| sheet.effect(Some(wait), vm));
    }
}

pub fn end_last_step(vm: &VirtualMachine) {
    if is_on() {
        report(|sheet| sheet.effect(None, vm));
    }
}

fn report(describe: impl FnOnce(&mut Sheet) -> Result<Effect, Obstacle>) {
    let is_due = |run: &mut run::RunState| run.concurrent() && run.ending.is_none();
    let Some(scheduler) = run::with(|run| is_due(run).then(|| run.scheduler.clone())).flatten()
    else {
        return;
    };
    // The sheet keeps every object alive, and a list that is half sorted is in no cell.
    let is_obscure = objects::watches_deaths()
        || run::with(|run| run.trail.is_obscure || !run.midway.is_empty())
        || run::with(|run| run.facts.is_sketch && run.facts.knows_worker);
    let effect = (!is_obscure).then(|| using_sheet(describe)).flatten();
    let effect = effect.unwrap_or(Err(Obstacle::Indescribable));
    scheduler
        .borrow_mut()
        .surveyed(effect.as_ref().map_err(|it| *it));
}

/// Describing runs Python, so the sheet is taken out meanwhile.
fn using_sheet<R>(using: impl FnOnce(&mut Sheet) -> R) -> Option<R> {
    let mut taken = sheet(Option::take)?;
    let result = mode::unobserved(|| using(&mut taken));
    sheet(|sheet| *sheet = Some(taken));
    Some(result)
}
