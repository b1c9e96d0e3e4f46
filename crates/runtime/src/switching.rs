//! Pauses the running thread, and runs whichever goes next.
//!
//! The *driver* is the stack that called the interpreter. A thread *arrives* at a step with what it
//! waits for, and the run's state says who goes next. A thread gets a fiber when it first runs.
//!
//! Invariant: once a run has ended, every hook raises `RunOver`, so no handler in the script can keep
//! a thread alive, and every fiber is idle before the next run.
//!
//! Thread 1 fails while thread 2 is parked at a lock. Thread 1 unwinds, and goes back to the driver.
//! The driver switches to thread 2, whose wait raises. Its `finally` raises again at its first hook.

use photofinish_program::{Ending, Part, Role};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyTypeRef};
use rustpython_vm::{PyResult, VirtualMachine};

use crate::disk::Descriptor;
use crate::fibers::{self, DRIVER, Fiber};
use crate::mode::{self, Mode};
use crate::run::{self, END, GateIndex, MAIN, NOT_RUNNING, Next, Time, Wait};
use crate::{files, objects, record, survey};

const DEFAULT_RECURSION_LIMIT: usize = 1000;

lend!(fn run_over_class -> Option<PyTypeRef> = ENGINE.run_over_class);

/// The exception that unwinds each thread once the run has ended.
#[cold]
pub fn run_over(vm: &VirtualMachine) -> PyBaseExceptionRef {
    // The stack is whole only now, before the first `finally`.
    if run::with(|run| run.fuel.is_none()) {
        record::last_look(vm);
    }
    let class = run_over_class(|class| class.clone()).unwrap_or_else(|| {
        let bases = vec![vm.ctx.exceptions.base_exception_type.to_owned()];
        let made = vm
            .ctx
            .new_exception_type("_photofinish", "RunOver", Some(bases));
        run_over_class(|class| class.insert(made).clone())
    });
    vm.new_exception_empty(class)
}

#[inline]
pub fn go_on_if(going: bool, vm: &VirtualMachine) -> PyResult<()> {
    if going { Ok(()) } else { Err(run_over(vm)) }
}

/// Begins a step, unless the thread may not be paused.
#[inline]
pub fn step(vm: &VirtualMachine) -> PyResult<()> {
    match mode::get() {
        Mode::Stepping => wait(Wait::Nothing, vm),
        Mode::Unobserved => Ok(()),
        joined => {
            let going = run::with(|run| {
                run.step.follows_values = true;
                if joined == Mode::Finalising {
                    run.untracked_if_concurrent("touches shared state in a finaliser");
                }
                run.beat()
            });
            go_on_if(going, vm)
        }
    }
}

/// As [`step`], for one that the first edition lacks. Says whether it was taken.
///
/// None is needed while no other thread may be running. It must not be used to synchronise.
#[inline]
pub fn added_step(vm: &VirtualMachine) -> PyResult<bool> {
    if !mode::observed() || run::with(|run| run.alone()) {
        return Ok(false);
    }
    if mode::get() != Mode::Stepping {
        return step(vm).map(|()| false);
    }
    if !adds_steps() {
        return Ok(false);
    }
    run::with(|run| run.thread().is_at_added_step = true);
    wait(Wait::Nothing, vm)?;
    run::with(|run| run.step.joinable = true);
    Ok(true)
}

/// Whether [`added_step`] would take one.
pub fn adds_steps() -> bool {
    mode::get() == Mode::Stepping
        && run::with(|run| {
            let is_needed = !run.alone();
            if is_needed && !run.is_current_edition() {
                run.untracked("is replayed with the fewer steps of an earlier release");
                return false;
            }
            is_needed
        })
}

/// Begins a step that stands for Python code in CPython's library.
pub fn library_step(vm: &VirtualMachine) -> PyResult<()> {
    run::with(|run| run.thread().pass_gil_check());
    step(vm)
}

/// As [`wait_for`], in the library's method `call`.
pub fn library_wait(
    call: &str,
    gate: GateIndex,
    bit: u8,
    timeout: Option<Time>,
    vm: &VirtualMachine,
) -> PyResult<bool> {
    run::with(|run| run.thread().pass_gil_check());
    record::about_to_wait(call);
    // An event loop waits for its next timer, which may well be a sleep.
    wait_at(gate, bit, timeout, call != "run", vm)
}

/// Begins a step once `wait` is over.
pub fn wait(wait: Wait, vm: &VirtualMachine) -> PyResult<()> {
    survey::end_step(wait, vm);
    objects::sweep();
    for file in files::dropped() {
        flush_dropped(file, vm)?;
    }
    give_way(wait, vm)
}

/// Takes a step of its own, before the one that the thread has come to.
#[cold]
fn flush_dropped(file: Descriptor, vm: &VirtualMachine) -> PyResult<()> {
    let is_added = run::with(|run| {
        run.thread().pass_gil_check();
        std::mem::take(&mut run.thread().is_at_added_step)
    });
    give_way(Wait::Nothing, vm)?;
    files::close_dropped(file, vm);
    run::with(|run| {
        (run.step.role, run.thread().is_at_added_step) = (Role::Plain, is_added);
        run.thread().pass_gil_check();
        run.trail.is_obscure = true;
    });
    survey::end_step(Wait::Nothing, vm);
    Ok(())
}

#[inline]
fn give_way(wait: Wait, vm: &VirtualMachine) -> PyResult<()> {
    record::arriving(wait);
    let (me, next) = run::with(|run| (run.current, run.arrive(wait)));
    record::chosen();
    match next {
        Next::Over => Err(run_over(vm)),
        Next::Thread(next) if next == me => Ok(()),
        Next::Thread(next) => {
            let mode = mode::get();
            fibers::switch(fiber_of(next, vm));
            mode::replace(mode);
            go_on_if(run::with(|run| run.ending.is_none()), vm)
        }
    }
}

/// Begins a step once a gate is open. False if time ran out first.
pub fn wait_for(
    gate: GateIndex,
    bit: u8,
    timeout: Option<Time>,
    vm: &VirtualMachine,
) -> PyResult<bool> {
    wait_at(gate, bit, timeout, true, vm)
}

fn wait_at(
    gate: GateIndex,
    bit: u8,
    timeout: Option<Time>,
    is_timeout: bool,
    vm: &VirtualMachine,
) -> PyResult<bool> {
    let is_open = || run::with(|run| run.is_open(gate, bit));
    let must_wait = timeout != Some(0) && (mode::get() == Mode::Stepping || !is_open());
    if must_wait {
        let deadline = timeout
            .map(|timeout| set_deadline(timeout, is_timeout, vm))
            .transpose()?;
        wait(
            Wait::Gate {
                gate,
                bit,
                deadline,
            },
            vm,
        )?;
    } else {
        step(vm)?;
    }
    Ok(is_open())
}

/// Takes the step in which a sleep or a timeout starts to count.
pub fn set_deadline(delay: Time, is_timeout: bool, vm: &VirtualMachine) -> PyResult<Time> {
    step(vm)?;
    Ok(run::with(|run| run.set_deadline(delay, is_timeout)))
}

/// Waits, in the main thread, for every thread that is not a daemon.
pub fn join_all(vm: &VirtualMachine) -> PyResult<()> {
    // A thread's children are only known for sure once it has been joined.
    let mut pending = run::with(|run| run.threads[MAIN].children.clone());
    pending.reverse();
    while let Some(index) = pending.pop() {
        let handle = run::with(|run| {
            run.threads[index]
                .handle
                .filter(|_| !run.threads[index].daemon)
        });
        if let Some(handle) = handle {
            wait_for(handle, NOT_RUNNING, None, vm)?;
            run::with(|run| {
                run.note_join(handle);
                pending.extend(run.threads[index].children.iter().rev());
            });
        }
    }
    Ok(())
}

/// Runs the current run from its main thread's start until every thread has been unwound.
pub fn drive(vm: &VirtualMachine) {
    fibers::switch(fiber_of(MAIN, vm));
    for index in 0..run::with(|run| run.threads.len()) {
        let parked = run::with(|run| {
            run.current = index;
            run.threads[index].fiber
        });
        if let Some(fiber) = parked {
            fibers::switch(fiber);
        }
    }
    mode::replace(Mode::Unobserved);
}

/// A fiber's whole life: it runs the current thread, and then any other that it is given.
pub fn serve(vm: &VirtualMachine) {
    loop {
        let limit = run::with(|run| run.recursion_limit);
        vm.recursion_limit
            .set(limit.unwrap_or(DEFAULT_RECURSION_LIMIT));
        mode::replace(Mode::Stepping);
        let (me, body) = run::with(|run| (run.current, run.thread().body.take()));
        record::thread_began(vm);
        let result = body.map_or(Ok(()), |(body, arguments)| {
            body.call(arguments, vm).map(drop)
        });
        if let Err(error) = result.and_then(|()| if me == MAIN { exit(vm) } else { finish(vm) }) {
            escaped(&error, vm);
        }
        survey::end_step(Wait::Ended, vm);
        let (next, fresh) = run::with(|run| {
            run.threads[me].fiber = None;
            let Next::Thread(next) = run.arrive(Wait::Ended) else {
                return (None, false);
            };
            let fresh = run.threads[next].fiber.is_none();
            run.threads[next].fiber.get_or_insert_with(fibers::current);
            (run.threads[next].fiber, fresh)
        });
        record::chosen();
        if !fresh {
            fibers::rest(next.unwrap_or(DRIVER));
        }
    }
}

fn fiber_of(index: usize, vm: &VirtualMachine) -> Fiber {
    run::with(|run| run.threads[index].fiber).unwrap_or_else(|| {
        let fiber = fibers::take(vm);
        run::with(|run| *run.threads[index].fiber.insert(fiber))
    })
}

/// A thread's last step. Until then it is alive.
fn finish(vm: &VirtualMachine) -> PyResult<()> {
    survey::in_call(0, Vec::new, || library_step(vm))?;
    run::with(run::RunState::mark_ended);
    record::thread_ended(vm);
    Ok(())
}

/// The script's last step, which drops the daemon threads.
fn exit(vm: &VirtualMachine) -> PyResult<()> {
    loop {
        files::look_for_dropped();
        library_step(vm)?;
        // A daemon or an exit handler may have started one that is not a daemon.
        let straggler = run::with(|run| {
            run.touch(END, Part::Whole, true);
            let mut others = run
                .living()
                .into_iter()
                .skip(1)
                .map(|index| &run.threads[index]);
            others
                .find(|thread| !thread.daemon)
                .and_then(|thread| thread.handle)
        });
        match straggler {
            Some(handle) => wait_for(handle, NOT_RUNNING, None, vm)?,
            None => break,
        };
    }
    objects::finalise_survivors(vm);
    files::flush_at_exit(vm);
    survey::end_last_step(vm);
    run::with(|run| run.end(Ending::Finished));
    record::thread_ended(vm);
    Ok(())
}

/// Only the exception that ends a run should leave a thread's body.
fn escaped(error: &PyBaseExceptionRef, vm: &VirtualMachine) {
    if run::with(|run| run.ending.is_none()) {
        let message = crate::interpreter::own_fault(error, vm);
        run::with(|run| {
            run.end(Ending::Error {
                message,
                line: None,
            })
        });
    }
}
