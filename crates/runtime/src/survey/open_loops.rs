//! The open loops of a sketched run: see [`photofinish_program::Manner::Sketched`].

use rustpython_vm::bytecode::CodeFlags;
use rustpython_vm::{AsObject, PyObject, PyResult, VirtualMachine};

use super::{in_hook, is_on, using_sheet};
use crate::mode::{self, Mode};
use crate::{frames, run, switching};

/// The states of a shorter loop can be counted out.
const FEWEST_TURNS: usize = 20;
/// For one thread. With no limit, a livelock could hide in turns that are taken to come to an end.
const MOST_OPENED: u8 = 8;

/// Asked before the first turn of the running frame's loop.
#[inline]
pub fn opens_loop(iterator: &PyObject, vm: &VirtualMachine) -> bool {
    is_on() && iterator.class().is(vm.ctx.types.range_iterator_type) && opens_range(iterator, vm)
}

#[cold]
fn opens_range(iterator: &PyObject, vm: &VirtualMachine) -> bool {
    let may_open = |run: &mut run::RunState| {
        run.is_sketched() && !run.alone() && run.thread().opened_loops < MOST_OPENED
    };
    let is_long = || {
        let turns = mode::unobserved(|| vm.length_hint_opt(iterator.to_owned()));
        turns.is_ok_and(|turns| turns >= Some(FEWEST_TURNS))
    };
    let opens = mode::get() == Mode::Stepping
        && run::with(may_open)
        && is_long()
        && ignores_item() == Some(true);
    run::with(|run| {
        run.thread().opened_loops += u8::from(opens);
        run.facts.is_sketch |= opens;
    });
    opens
}

fn ignores_item() -> Option<bool> {
    // These may be resumed where no step can be taken.
    let resumes = CodeFlags::GENERATOR | CodeFlags::COROUTINE | CodeFlags::ASYNC_GENERATOR;
    let (code, unit) = frames::find(|it| Some((it.code().to_owned(), frames::instruction(it))))?;
    using_sheet(|sheet| {
        let name = sheet.names.of_code(&code)?;
        let liveness = sheet.names.groundwork.liveness_of(name, &code)?;
        let (index, _) = liveness.instruction(unit)?;
        Some(liveness.ignores_item(index) && !code.code.flags.intersects(resumes))
    })?
}

/// Takes the step between two turns of an open loop.
#[cold]
pub fn takes_another_turn(vm: &VirtualMachine) -> PyResult<bool> {
    run::with(|run| run.thread().is_at_turn = true);
    in_hook(Vec::new, || switching::step(vm))?;
    let scheduler = run::with(|run| {
        run.thread().is_at_turn = false;
        run.scheduler.clone()
    });
    Ok(scheduler.is_some_and(|it| !it.borrow_mut().leaves_loop()))
}
