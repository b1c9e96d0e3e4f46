//! `_photofinish`: the scheduler, as the runtime's own Python sees it. Its stub file says what
//! each part does.

mod disk;
mod gates;
mod handle;
mod lock;
mod own_modules;
mod stream;
mod trials;
mod unobserving;
mod voice;

use rustpython_vm::builtins::PyModuleDef;
use rustpython_vm::function::{ArgIntoFloat, OptionalOption};
use rustpython_vm::{Context, PyObject, pymodule};

pub use gates::Gates;
pub use stream::{Stream, send as send_output};

use crate::run::{self, GateSlot, Time};

pub fn definitions(ctx: &Context) -> [&'static PyModuleDef; 4] {
    [
        _photofinish::module_def(ctx),
        own_modules::definition(ctx),
        trials::definition(ctx),
        disk::definition(ctx),
    ]
}

pub fn is_lock(object: &PyObject) -> bool {
    object.downcastable::<lock::Lock>() || object.downcastable::<lock::RLock>()
}

/// The slot of a lock, of a thread's handle or of any other gates.
pub fn gate_slot(object: &PyObject) -> Option<&GateSlot> {
    (object.downcast_ref::<lock::Lock>().map(|it| &it.slot))
        .or_else(|| object.downcast_ref::<lock::RLock>().map(|it| &it.slot))
        .or_else(|| object.downcast_ref::<handle::Handle>().map(|it| &it.slot))
        .or_else(|| object.downcast_ref::<Gates>().map(|it| &it.slot))
}

type Timeout = OptionalOption<ArgIntoFloat>;

fn duration(timeout: Timeout) -> Option<Time> {
    timeout
        .flatten()
        .map(|seconds| run::nanoseconds(seconds.into()))
}

#[pymodule]
mod _photofinish {
    use photofinish_program::{Assumption, Ending, Fingerprint, Held, HoldUp, Part, Skew};
    use photofinish_report::recording::Op;
    use rustpython_vm::builtins::{PyBaseExceptionRef, PyDictRef, PyTypeRef, PyUtf8StrRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::{ArgIntoFloat, FuncArgs, OptionalArg, OptionalOption, PosArgs};
    use rustpython_vm::{AsObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

    use super::gates::{Atomic, Gates, op_named};
    use super::handle::Handle;
    use super::lock::{Lock, RLock};
    use super::stream::Stream;
    use super::unobserving::Unobserving;
    use crate::hooks::{self, Telling, Use};
    use crate::mode::{self, Mode};
    use crate::run::{self, BRIEF, REGISTRY, SECOND, Wait};
    use crate::{digest, frames, objects, record, sources, switching};

    /// The library's code that reads the clock for its caller.
    const CLOCK_READERS: [&str; 7] = [
        "<library>/_pydatetime.py",
        "<library>/sched.py",
        "<library>/timeit.py",
        "<runtime>/_boot/patches.py",
        "<runtime>/_civil_time.py",
        "<runtime>/asyncio/base_events.py",
        "<runtime>/time.py",
    ];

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
    fn source(path: PyUtf8StrRef) -> Option<String> {
        Some(sources::text(sources::number(path.as_str())?)?.text.clone())
    }

    #[pyfunction]
    fn given_input() -> Option<String> {
        Some(sources::world().input.clone()).filter(|text| !text.is_empty())
    }

    #[pyfunction]
    fn is_harness() -> bool {
        sources::world().harness
    }

    #[pyfunction]
    fn given_arguments(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        let world = sources::world();
        world
            .arguments
            .iter()
            .map(|it| vm.new_pyobj(it.as_str()))
            .collect()
    }

    #[pyfunction]
    fn given_replies() -> String {
        let world = sources::world();
        Some(world.replies.trim())
            .filter(|it| !it.is_empty())
            .unwrap_or("[]")
            .into()
    }

    #[pyfunction]
    fn given_files(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        let world = sources::world();
        world
            .files
            .keys()
            .map(|it| vm.new_pyobj(it.as_str()))
            .collect()
    }

    #[pyfunction]
    fn given_file(name: PyUtf8StrRef) -> Option<Vec<u8>> {
        sources::world().files.get(name.as_str())?.bytes()
    }

    #[pyfunction]
    fn remark(sentence: PyUtf8StrRef) {
        run::with(|run| {
            if !run.facts.remarks.iter().any(|it| it == sentence.as_str()) {
                run.facts.remarks.push(sentence.as_str().into());
            }
        });
    }

    #[pyfunction]
    fn drew(value: PyObjectRef) -> PyObjectRef {
        record::route::drew(&value);
        value
    }

    #[pyfunction]
    fn returned(function: PyUtf8StrRef) {
        record::route::returned(function.as_str());
    }

    #[pyfunction]
    fn become_main(handle: PyRef<Handle>) {
        handle.stand_for_main();
    }

    #[pyfunction]
    fn current() -> Option<PyObjectRef> {
        run::with(|run| {
            run.identify_thread();
            run.thread().owner.clone()
        })
    }

    #[pyfunction]
    fn get_ident() -> u64 {
        let for_script = frames::is_for_script(&[]);
        run::with(|run| {
            run.facts.read_ident |= for_script;
            run.identify_thread();
            run.thread().ident()
        })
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
        hooks::as_usual();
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
        let deadline = switching::set_deadline(delay, false, vm)?;
        run::with(run::RunState::rested);
        record::sleeping(seconds, vm);
        switching::wait(Wait::Until(deadline), vm)
    }

    #[pyfunction]
    fn clock(vm: &VirtualMachine) -> PyResult<f64> {
        switching::step(vm)?;
        let for_script = frames::is_for_script(&CLOCK_READERS);
        Ok(run::with(|run| {
            if mode::observed() {
                run.read_clock(for_script);
            }
            if run.is_surveyed() {
                run.thread().readings += u32::from(for_script);
                return f64::from(run.thread().readings) / 1000.0;
            }
            let by_steps = run.thread().steps * SECOND / 811;
            let drift = match run.setup.as_ref().and_then(|setup| setup.skew) {
                None => 0,
                Some(Skew::Slight) => run.clock / 9 + by_steps,
                // It begins a day, an hour, a minute and a second late, to show in a timestamp.
                Some(Skew::Steep) => run
                    .clock
                    .saturating_add(run.clock / 7 + by_steps + 90_061 * SECOND),
            };
            run::seconds(run.clock.saturating_add(drift))
        }))
    }

    #[pyfunction]
    fn now() -> f64 {
        run::with(|run| run::seconds(run.clock))
    }

    #[pyfunction]
    fn follow_clock() {
        run::with(|run| run.facts.follows_clock = true);
    }

    #[pyfunction]
    fn is_surveyed() -> bool {
        run::with(|run| run.is_surveyed())
    }

    #[pyfunction]
    fn just_made(made: PyObjectRef) -> PyObjectRef {
        if run::with(|run| run.is_surveyed()) {
            crate::objects::born(&made);
        }
        made
    }

    #[pyfunction]
    fn sketches() -> bool {
        run::with(|run| {
            run.facts.is_sketch |= run.is_sketched();
            run.is_sketched()
        })
    }

    #[pyfunction]
    fn depend_on_workers() {
        run::with(|run| run.facts.knows_worker = true);
    }

    #[pyfunction]
    fn holds_a_lock() -> bool {
        run::with(|run| run.held_locks().next().is_some())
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
            let is_current = run.is_current_edition();
            let delays = deadlines
                .iter()
                .map(|&at| run::nanoseconds(at).saturating_sub(clock));
            let near: Vec<_> = delays
                .take_while(|&delay| is_current || delay <= BRIEF)
                .collect();
            run.facts.deadlines = near.len() as u32;
            let index = match hold_up.deadline {
                HoldUp::LONGEST => near.len().saturating_sub(1),
                index => index as usize,
            };
            match near.get(index) {
                Some(&delay) => run.lateness = delay,
                None => run.end(Ending::Void),
            }
            Some(index)
        });
        switching::go_on_if(run::with(|run| run.ending.is_none()), vm)?;
        Ok(late.inspect(|&index| record::timer_late(deadlines[index])))
    }

    #[pyfunction]
    fn lateness() -> f64 {
        run::with(|run| run::seconds(run.lateness))
    }

    #[pyfunction]
    fn dismiss(vm: &VirtualMachine) -> PyResult<()> {
        run::with(|run| run.end(Ending::Void));
        Err(switching::run_over(vm))
    }

    #[pyfunction]
    fn current_edition() -> bool {
        run::with(run::RunState::is_current_edition)
    }

    #[pyfunction]
    fn assume(name: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<()> {
        let assumption = match name.as_str() {
            "random-values" => Assumption::RandomValues,
            "long-timeouts" => Assumption::LongTimeouts,
            "set-order" => Assumption::SetOrder,
            "idle-workers" => Assumption::IdleWorkers,
            "replies" => Assumption::Replies,
            "imports" => Assumption::Imports,
            "idents" => Assumption::Idents,
            _ => return Err(vm.new_value_error("no such assumption")),
        };
        run::with(|run| match assumption {
            Assumption::Idents => run.facts.read_ident = true,
            other => run.facts.assumes.add(other),
        });
        Ok(())
    }

    #[pyfunction]
    fn suppose(clause: PyUtf8StrRef) {
        run::with(|run| run.facts.supposed = Some(clause.as_str().to_owned()));
    }

    #[pyfunction]
    fn suspect(message: PyUtf8StrRef) {
        run::with(|run| run.facts.suspect = Some(message.as_str().to_owned()));
    }

    #[pyfunction]
    fn came_from_raise(error: PyBaseExceptionRef) -> bool {
        record::came_from_raise(&error)
    }

    #[pyfunction]
    fn watches_deaths() -> bool {
        objects::watches_deaths()
    }

    #[pyfunction]
    fn collect_cycles(vm: &VirtualMachine) -> PyResult<usize> {
        let found = objects::collect_cycles(vm);
        switching::go_on_if(run::with(|run| run.ending.is_none()), vm).map(|()| found)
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
    fn task_cancelled(vm: &VirtualMachine) {
        record::task_cancelled(vm);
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
        run::with(|run| {
            run.thread().task = None;
            run.finished_tasks += usize::from(done);
        });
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
        hooks::as_usual();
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
        hooks::as_usual();
        hooks::announce(&uses, Telling::default(), vm).map(drop)
    }

    #[pyfunction]
    fn write(
        target: PyObjectRef,
        call: PyUtf8StrRef,
        item: OptionalArg,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let telling = Telling {
            call: Some(call.as_str()),
            tested: false,
        };
        let item = item.unwrap_or_none(vm);
        hooks::as_usual();
        hooks::announce(&[(&*target, Use::Change), (&*item, Use::Deep)], telling, vm).map(drop)
    }

    #[pyfunction]
    fn look(container: PyObjectRef, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let is_list = container.class().is(vm.ctx.types.list_type);
        let usage = if is_list { Use::Items } else { Use::Deep };
        hooks::as_usual();
        let uses = [(&*container, usage), (&*item, Use::Deep)];
        hooks::announce(&uses, Telling::default(), vm).map(drop)
    }

    #[pyfunction]
    fn compares(first: PyObjectRef, second: PyObjectRef, vm: &VirtualMachine) {
        hooks::add_to_step(&[(&*first, Use::Deep), (&*second, Use::Deep)], vm);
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
    fn value_set() -> u32 {
        run::with(|run| run.setup.as_ref().map_or(0, |setup| setup.value_set))
    }

    #[pyfunction]
    fn thread_seed() -> u64 {
        run::with(|run| {
            let seed = run.setup.as_ref().map_or(0, |setup| match setup.value_set {
                0 => setup.values.0,
                set => digest::mix(setup.values.0, set.into()),
            });
            let deal = run.thread().deal.filter(|_| run.deals_values());
            digest::mix(seed, deal.unwrap_or(run.thread().signature))
        })
    }

    #[pyfunction]
    fn thread_state(vm: &VirtualMachine) -> PyDictRef {
        // Any value can come to any thread, so its sequence does not tell which it is.
        let is_for_chance =
            frames::find(|frame| Some(frames::path(frame.code()) == "<runtime>/_random.py"));
        run::with(|run| {
            if is_for_chance != Some(true) {
                run.identify_thread();
            }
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

    #[pyfunction]
    fn unobserving(function: PyObjectRef, vm: &VirtualMachine) -> PyObjectRef {
        let _ = Unobserving::make_static_type();
        Unobserving { function }.into_pyobject(vm)
    }
}
