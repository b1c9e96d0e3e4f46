//! `_photofinish`: the scheduler, as the runtime's own Python sees it. Its stub file says what
//! each part does.

mod gates;
mod handle;
mod lock;
mod stream;

use rustpython_vm::builtins::PyModuleDef;
use rustpython_vm::function::{ArgIntoFloat, OptionalOption};
use rustpython_vm::{Context, pymodule};

pub use stream::Stream;

use crate::run::{self, Time};

pub fn definition(ctx: &Context) -> &'static PyModuleDef {
    _photofinish::module_def(ctx)
}

type Timeout = OptionalOption<ArgIntoFloat>;

fn duration(timeout: Timeout) -> Option<Time> {
    timeout
        .flatten()
        .map(|seconds| run::nanoseconds(seconds.into()))
}

#[pymodule]
mod _photofinish {
    use photofinish_program::{Ending, Fingerprint, Held, Part};
    use photofinish_report::recording::Op;
    use rustpython_vm::builtins::{PyBaseExceptionRef, PyDictRef, PyTypeRef, PyUtf8StrRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::{ArgIntoFloat, FuncArgs, OptionalArg, OptionalOption, PosArgs};
    use rustpython_vm::{AsObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

    use super::gates::{Atomic, Gates, op_named};
    use super::handle::Handle;
    use super::lock::{Lock, RLock};
    use super::stream::Stream;
    use crate::hooks::{self, Telling, Use};
    use crate::mode::{self, Mode};
    use crate::run::{self, HOLD_UP_REACH, REGISTRY, SECOND, Wait};
    use crate::{digest, frames, interpreter, objects, record, switching};

    #[pyattr(name = "Gates")]
    fn gates_class(_vm: &VirtualMachine) -> PyTypeRef {
        Gates::make_static_type()
    }

    #[pyattr(name = "Lock")]
    fn lock_class(_vm: &VirtualMachine) -> PyTypeRef {
        Lock::make_static_type()
    }

    #[pyattr(name = "RLock")]
    fn rlock_class(_vm: &VirtualMachine) -> PyTypeRef {
        RLock::make_static_type()
    }

    #[pyattr(name = "Handle")]
    fn handle_class(_vm: &VirtualMachine) -> PyTypeRef {
        Handle::make_static_type()
    }

    #[pyattr(name = "atomic")]
    fn atomic_class(_vm: &VirtualMachine) -> PyTypeRef {
        Atomic::make_static_type()
    }

    #[pyattr]
    fn stdout(vm: &VirtualMachine) -> PyObjectRef {
        let _ = Stream::make_static_type();
        Stream {
            standard_error: false,
        }
        .into_pyobject(vm)
    }

    #[pyattr]
    fn stderr(vm: &VirtualMachine) -> PyObjectRef {
        let _ = Stream::make_static_type();
        Stream {
            standard_error: true,
        }
        .into_pyobject(vm)
    }

    #[pyfunction]
    fn source() -> String {
        interpreter::source().to_string()
    }

    #[pyfunction]
    fn become_main(handle: PyRef<Handle>) {
        handle.stand_for_main();
    }

    #[pyfunction]
    fn current() -> Option<PyObjectRef> {
        run::with(|run| run.thread().owner.clone())
    }

    #[pyfunction]
    fn get_ident() -> u64 {
        run::with(|run| run.thread().ident())
    }

    #[pyfunction]
    fn living(vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        switching::step(vm)?;
        let owners: Vec<_> = run::with(|run| {
            run.touch(REGISTRY, Part::Whole, false);
            run.thread().pass_gil_check();
            run.living()
                .into_iter()
                .filter_map(|index| run.threads[index].owner.clone())
                .collect()
        });
        record::threads_counted(owners.len(), vm);
        Ok(owners)
    }

    #[pyfunction]
    fn finish_main(vm: &VirtualMachine) -> PyResult<()> {
        switching::library_step(vm)?;
        run::with(run::RunState::mark_ended);
        record::main_exiting();
        switching::join_all(vm)
    }

    #[pyfunction]
    fn fail(
        error: PyBaseExceptionRef,
        unread: OptionalArg<bool>,
        actor: OptionalOption<usize>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        if run::with(|run| run.ending.is_some() || run.failure.is_some()) {
            return Ok(());
        }
        let class = digest::of_bytes(error.class().name().as_bytes());
        let lines = record::script_lines(&error).into_iter().rev().take(3);
        let fingerprint = Fingerprint(lines.map(u64::from).fold(class, digest::mix) as u32);
        record::failure(&error, unread.unwrap_or(false), actor.flatten(), vm);
        run::with(|run| {
            run.failure = Some(fingerprint);
            if run
                .setup
                .as_ref()
                .is_some_and(|setup| setup.stop_at_failure)
            {
                run.end(Ending::Failed(fingerprint));
            }
        });
        switching::go_on_if(run::with(|run| run.ending.is_none()), vm)
    }

    #[pyfunction]
    fn unsupported(message: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<()> {
        let raised_on = || record::script_lines(&vm.current_exception()?).pop();
        let line = frames::script_line().or_else(raised_on);
        run::with(|run| {
            run.end(Ending::Error {
                message: message.as_str().to_owned(),
                line,
            })
        });
        Err(switching::run_over(vm))
    }

    #[pyfunction]
    fn untracked(clause: PyUtf8StrRef) {
        run::with(|run| run.untracked(clause.as_str()));
    }

    #[pyfunction]
    fn untracked_if_concurrent(clause: PyUtf8StrRef) {
        if mode::observed() {
            run::with(|run| run.untracked_if_concurrent(clause.as_str()));
        }
    }

    #[pyfunction]
    fn share_recursion_limit(vm: &VirtualMachine) {
        run::with(|run| run.recursion_limit = Some(vm.recursion_limit.get()));
    }

    #[pyfunction]
    fn sleep(seconds: ArgIntoFloat, vm: &VirtualMachine) -> PyResult<()> {
        let seconds = f64::from(seconds);
        let delay = run::nanoseconds(seconds);
        if delay == 0 || !mode::observed() {
            return switching::library_step(vm);
        }
        let deadline = switching::set_deadline(delay, vm)?;
        run::with(run::RunState::rested);
        record::sleeping(seconds, vm);
        switching::wait(Wait::Until(deadline), vm)
    }

    #[pyfunction]
    fn clock(vm: &VirtualMachine) -> PyResult<f64> {
        switching::step(vm)?;
        Ok(run::with(|run| {
            if mode::observed() {
                run.read_clock();
            }
            let skewed = run.setup.as_ref().is_some_and(|setup| setup.skew_clock);
            // Slow enough to show in every digit of a duration, without reordering deadlines.
            let drift = if skewed {
                run.clock / 9 + run.thread().steps * SECOND / 811
            } else {
                0
            };
            run::seconds(run.clock.saturating_add(drift))
        }))
    }

    #[pyfunction]
    fn now() -> f64 {
        run::with(|run| run::seconds(run.clock))
    }

    #[pyfunction]
    fn late_timer(deadlines: Vec<f64>, vm: &VirtualMachine) -> PyResult<Option<usize>> {
        let late = run::with(|run| {
            let (id, nth, clock) = (run.thread().id, run.thread().timers, run.clock);
            run.thread().timers += 1;
            run.facts.timed = true;
            let hold_up = run
                .setup
                .as_ref()?
                .hold_up
                .filter(|it| it.thread == id && it.what == Held::Inner(nth))?;
            let times = deadlines.iter().map(|&deadline| run::nanoseconds(deadline));
            let near = times
                .take_while(|&time| time <= clock.saturating_add(HOLD_UP_REACH))
                .count();
            run.facts.deadlines = near as u32;
            if hold_up.deadline as usize >= near {
                run.end(Ending::Void);
            }
            Some(hold_up.deadline as usize)
        });
        switching::go_on_if(run::with(|run| run.ending.is_none()), vm)?;
        Ok(late.inspect(|&index| record::timer_late(deadlines[index])))
    }

    #[pyfunction]
    fn actor() -> usize {
        run::with(|run| run.thread().speaker())
    }

    #[pyfunction]
    fn new_task(
        task: PyObjectRef,
        _coroutine: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult<usize> {
        let actor = run::with(run::RunState::new_actor).ok_or_else(|| switching::run_over(vm))?;
        record::started(&task, objects::identify(&task).id, None, vm);
        Ok(actor)
    }

    #[pyfunction]
    fn enter_task(task: usize, vm: &VirtualMachine) {
        run::with(|run| run.thread().task = Some(task));
        record::task_resumed(task, vm);
    }

    #[pyfunction]
    fn leave_task(
        done: bool,
        awaits: OptionalOption<PyObjectRef>,
        kind: OptionalArg<PyUtf8StrRef>,
        call: OptionalArg<PyUtf8StrRef>,
        vm: &VirtualMachine,
    ) {
        let (kind, call) = (kind.into_option(), call.into_option());
        let awaits = awaits.flatten().zip(kind).zip(call);
        let awaits = awaits
            .as_ref()
            .map(|((owner, kind), call)| (&**owner, kind.as_str(), call.as_str()));
        record::task_left(done, awaits, vm);
        run::with(|run| run.thread().task = None);
    }

    #[pyfunction]
    fn note(
        op: PyUtf8StrRef,
        owner: PyObjectRef,
        kind: PyUtf8StrRef,
        call: PyUtf8StrRef,
        value: OptionalArg,
        vm: &VirtualMachine,
    ) {
        // It is numbered in every run, so that recording changes no number.
        let id = objects::identify(&owner).id;
        let op: Op = op_named(op.as_str());
        let telling = Telling {
            call: Some(call.as_str()),
            tested: false,
        };
        if let Some(note) = record::event(
            op,
            id,
            || record::Label::Sync(kind.as_str().into()),
            telling,
            vm,
        ) {
            value.into_option().inspect(|value| note.value(value, vm));
        }
    }

    #[pyfunction]
    fn read(containers: PosArgs, vm: &VirtualMachine) -> PyResult<()> {
        let uses: Vec<_> = containers
            .iter()
            .map(|container| (&**container, Use::Deep))
            .collect();
        hooks::announce(&uses, Telling::default(), vm).map(drop)
    }

    #[pyfunction]
    fn write(target: PyObjectRef, call: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<()> {
        let telling = Telling {
            call: Some(call.as_str()),
            tested: false,
        };
        hooks::announce(&[(&*target, Use::Rearrange)], telling, vm).map(drop)
    }

    #[pyfunction]
    fn changed() {
        run::with(run::RunState::changed_privately);
    }

    #[pyfunction]
    fn steps_taken() -> u64 {
        run::with(|run| run.thread().steps)
    }

    #[pyfunction]
    fn drew_random() {
        run::with(|run| run.facts.drew_random = true);
    }

    #[pyfunction]
    fn thread_seed() -> u64 {
        run::with(|run| {
            digest::mix(
                run.setup.as_ref().map_or(0, |setup| setup.values.0),
                run.thread().signature,
            )
        })
    }

    #[pyfunction]
    fn thread_state(vm: &VirtualMachine) -> PyDictRef {
        run::with(|run| {
            run.thread()
                .state
                .get_or_insert_with(|| vm.ctx.new_dict())
                .clone()
        })
    }

    #[pyfunction]
    fn after_run(undo: PyObjectRef) {
        if mode::observed() {
            run::with(|run| run.undo.push(undo));
        }
    }

    #[pyfunction]
    fn importing() -> bool {
        !mode::observed()
    }

    #[pyfunction]
    fn unobserved(mut arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let function = arguments
            .take_positional()
            .ok_or_else(|| vm.new_type_error("expected a function"))?;
        mode::within(Mode::Unobserved, || function.call(arguments, vm))
    }
}
