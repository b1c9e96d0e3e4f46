//! Starts the interpreter, loads a script, and makes each run of it independent of the last.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use photofinish_program::{Program, Run, Setup, SharedScheduler, Threads, ValuesSeed};
use photofinish_report::recording::Recording;
use photofinish_report::world::{SCRIPT, World};
use photofinish_syntax::Origin;
use photofinish_syntax::site::may_patch;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyCode, PyModule};
use rustpython_vm::gc_state::gc_state;
use rustpython_vm::vm::thread;
use rustpython_vm::{AsObject, PyObjectRef, PyRef, PyResult, Settings, VirtualMachine};

use crate::record::{self, Detail};
use crate::{
    LoadError, ahead, code, hooks, library, mode, module, native, objects, replacements, run,
    sources, state, survey, switching,
};

/// Objects left by runs that call for a collection. So few are still in the processor's cache.
const OBJECTS_PER_COLLECTION: usize = 2_000;
/// A run can leave a few large objects in a cycle.
const RUNS_PER_COLLECTION: u64 = 256;
const STEPS_PER_RUN_COLLECTED: u64 = 2_000;
/// The collector's generations: what runs leave is young, and a script's modules are old.
const YOUNGEST: usize = 0;
const OLDEST: usize = 2;

#[derive(Default)]
pub struct Lasting {
    interpreter: Option<Rc<ManuallyDrop<rustpython_vm::Interpreter>>>,
    epoch: u32,
    garbage: u64,
    /// How many times a script has been given its modules afresh.
    imports: u64,
}

lend!(fn lasting -> Lasting = ENGINE.lasting);

pub struct Interpreter<'vm> {
    vm: &'vm VirtualMachine,
}

/// A script that is ready to be run, any number of times.
pub struct Script<'a> {
    vm: &'a VirtualMachine,
    code: PyRef<PyCode>,
    may_patch: bool,
    run_main: PyObjectRef,
    paths: Threads,
}

/// Lends this OS thread's interpreter, starting it the first time.
pub fn with_interpreter<R>(using: impl FnOnce(&mut Interpreter<'_>) -> R) -> R {
    let interpreter = lasting(|lasting| lasting.interpreter.clone()).unwrap_or_else(|| {
        let started = Rc::new(ManuallyDrop::new(start()));
        lasting(|lasting| lasting.interpreter.insert(started).clone())
    });
    interpreter.enter(|vm| using(&mut Interpreter { vm }))
}

fn start() -> rustpython_vm::Interpreter {
    let mut settings = Settings::default();
    settings.hash_seed = Some(0);
    settings.import_site = false;
    settings.install_signal_handlers = false;
    let builder = rustpython_vm::Interpreter::builder(settings);
    let mut definitions = native::definitions(&builder.ctx);
    definitions.extend(module::definitions(&builder.ctx));
    let builder = builder
        .add_native_modules(&definitions)
        .add_frozen_modules(library::frozen_modules());
    // Collecting reads the host's clock, and would run finalisers at any moment.
    let interpreter = builder.init_hook(|vm| vm.state.gc.disable()).build();
    begin_run(None, Threads::default());
    interpreter.enter(|vm| {
        hooks::make_classes();
        let booted = replacements::install(vm).and_then(|()| vm.import("_boot", 0));
        if let Err(error) = booted {
            panic!("{}", own_fault(&error, vm));
        }
    });
    interpreter
}

/// The result is the run before.
fn begin_run(plan: Option<(Setup, SharedScheduler)>, paths: Threads) -> run::RunState {
    let epoch = lasting(|lasting| {
        lasting.epoch = lasting.epoch.checked_add(1).unwrap_or(1);
        lasting.epoch
    });
    run::with(|run| std::mem::replace(run, run::RunState::new(epoch, plan, paths)))
}

pub fn own_fault(error: &PyBaseExceptionRef, vm: &VirtualMachine) -> String {
    let mut text = String::new();
    let _ = mode::within(mode::Mode::Unobserved, || {
        vm.write_exception(&mut text, error)
    });
    format!(
        "Photofinish failed while running this script. That is its own fault.\n{}",
        text.trim_end()
    )
}

impl Interpreter<'_> {
    pub fn load(&mut self, source: &str) -> Result<Script<'_>, LoadError> {
        self.load_in(source, &World::default())
    }

    /// Loads a script with its files and whatever else it is given.
    pub fn load_in(&mut self, source: &str, world: &World) -> Result<Script<'_>, LoadError> {
        self.load_as(source, world, Origin::Script)
    }

    /// Loads a script with no hooks, to show that they change nothing.
    pub fn load_plain(&mut self, source: &str) -> Result<Script<'_>, LoadError> {
        self.load_as(source, &World::default(), Origin::Plain)
    }

    fn load_as(
        &mut self,
        source: &str,
        world: &World,
        origin: Origin,
    ) -> Result<Script<'_>, LoadError> {
        let vm = self.vm;
        let code = code::compile_checked(source, SCRIPT, origin, vm)?;
        let had_kept = objects::release_kept(vm);
        state::begin_script(source, world);
        let plan = ahead::plan(source);
        sources::follow_imports(!plan.late.is_empty());
        let strings = |all: Vec<String>| {
            vm.ctx
                .new_list(all.into_iter().map(|it| vm.new_pyobj(it)).collect())
        };
        let prepare = || {
            let boot = vm.import("_boot", 0)?;
            let dropped = vm.call_method(
                &boot,
                "begin_script",
                (strings(plan.library), strings(plan.late)),
            )?;
            if had_kept || dropped.is(&vm.ctx.true_value) {
                lasting(|lasting| lasting.imports += 1);
                collect_cycles(OLDEST, vm);
            }
            if !plan.trial.is_empty() {
                let wanted = plan
                    .trial
                    .into_iter()
                    .map(|(name, names)| vm.new_pyobj((name, strings(names))));
                try_imports(boot.get_attr("run_imports", vm)?, wanted.collect(), vm);
            }
            boot.get_attr("run_main", vm)
        };
        let run_main = prepare().map_err(|error| LoadError {
            message: own_fault(&error, vm),
            line: None,
            column: None,
        })?;
        begin_run(None, Threads::default());
        Ok(Script {
            vm,
            code,
            may_patch: may_patch(source),
            run_main,
            paths: Threads::default(),
        })
    }
}

/// Makes the trial that [`ahead`] describes, and keeps it if it can.
fn try_imports(run_imports: PyObjectRef, wanted: Vec<PyObjectRef>, vm: &VirtualMachine) {
    let setup = Setup::plain(ValuesSeed(0), ahead::TRIAL_LENGTH);
    let scheduler = Rc::new(RefCell::new(ahead::Alone));
    begin_run(Some((setup.clone(), scheduler)), Threads::default());
    objects::reset();
    survey::begin_run(&setup, vm);
    run::with(|run| run.thread().body = Some((run_imports, wanted)));
    switching::drive(vm);
    let trial = run::with(|run| {
        run.flush(|_, _, _| {});
        run.summary()
    });
    if mode::unobserved(|| ahead::is_inert(&trial, vm)) {
        objects::keep_all(run::with(|run| run.thread().serial));
    }
    clean_up(trial.length, vm);
}

/// What a search that has been left needs of its script, to go on when that is loaded again.
pub struct Suspended {
    paths: Threads,
    groundwork: Option<Box<survey::Groundwork>>,
    imports: u64,
}

impl Script<'_> {
    pub fn suspend(&mut self) -> Suspended {
        Suspended {
            paths: std::mem::take(&mut self.paths),
            groundwork: survey::groundwork(Option::take),
            imports: lasting(|lasting| lasting.imports),
        }
    }

    /// This must be the same script, and must not have been run.
    pub fn resume(&mut self, suspended: Suspended) {
        self.paths = suspended.paths;
        // It names the objects of the modules that were loaded then.
        if suspended.imports == lasting(|lasting| lasting.imports) {
            let _none = survey::groundwork(|it| std::mem::replace(it, suspended.groundwork));
        }
    }

    /// The numbers of the sources of its modules, with all those that a run has imported among them.
    pub fn imported_sources(&self) -> Vec<u32> {
        sources::compiled()
    }

    /// Makes a run with its names and values.
    pub fn record(
        &mut self,
        setup: &Setup,
        scheduler: SharedScheduler,
        detail: Detail,
    ) -> (Run, Recording) {
        let (run, recording) = self.execute(setup, scheduler, Some(detail));
        (run, recording.unwrap_or_default())
    }

    fn execute(
        &mut self,
        setup: &Setup,
        scheduler: SharedScheduler,
        detail: Option<Detail>,
    ) -> (Run, Option<Recording>) {
        let vm = self.vm;
        begin_run(
            Some((setup.clone(), scheduler)),
            std::mem::take(&mut self.paths),
        );
        objects::reset();
        let serial = objects::kept_serial();
        run::with(|run| {
            run.thread().serial = serial;
            run.patches = self.may_patch.then(Default::default);
        });
        survey::begin_run(setup, vm);
        let module = self.main_module().expect("a fresh module can be filled in");
        let body = (
            self.run_main.clone(),
            vec![code::fresh(&self.code, vm).into(), module.clone().into()],
        );
        run::with(|run| run.thread().body = Some(body));
        if let Some(detail) = detail {
            record::start(detail, module.dict());
        }
        switching::drive(vm);
        run::with(|run| run.flush(record::unfinished_line));
        let recording = record::finish(vm);
        let summary = run::with(|run| {
            self.paths = std::mem::take(&mut run.paths);
            run.summary()
        });
        // Finalisers that run now find the run over, and stop at their first hook.
        module.dict().clear();
        clean_up(summary.length, vm);
        (summary, recording)
    }

    fn main_module(&self) -> PyResult<PyRef<PyModule>> {
        let (vm, globals) = (self.vm, self.vm.ctx.new_dict());
        let module = vm.new_module("__main__", globals.clone(), None);
        globals.set_item("__builtins__", vm.builtins.clone().into(), vm)?;
        globals.set_item("__file__", vm.ctx.intern_str(SCRIPT).to_owned().into(), vm)?;
        let outer = mode::replace(mode::Mode::Stepping);
        objects::born(globals.as_object());
        mode::replace(outer);
        Ok(module)
    }
}

fn clean_up(length: u64, vm: &VirtualMachine) {
    survey::end_run();
    drop(run::with(run::RunState::take_threads));
    let objects = objects::reset();
    let ending = run::with(|run| run.ending.take());
    objects::restore(vm);
    for undo in run::with(|run| std::mem::take(&mut run.undo))
        .into_iter()
        .rev()
    {
        if let Err(error) = undo.call((), vm) {
            panic!("{}", own_fault(&error, vm));
        }
    }
    run::with(|run| run.ending = ending);
    drop(objects);
    begin_run(None, Threads::default());
    let due = lasting(|lasting| {
        lasting.garbage += 1 + length / STEPS_PER_RUN_COLLECTED;
        lasting.garbage >= RUNS_PER_COLLECTION
    });
    if due || gc_state().get_count().0 >= OBJECTS_PER_COLLECTION {
        collect_cycles(YOUNGEST, vm);
    }
}

fn collect_cycles(generation: usize, vm: &VirtualMachine) {
    lasting(|lasting| lasting.garbage = 0);
    // With no machine attached it reads no clock and runs no finaliser.
    let saved = thread::save_current_thread();
    vm.state.gc.collect_force(generation);
    thread::restore_current_thread(saved);
    // Asking for a class's subclasses forgets those that have died.
    let _ = vm.call_method(vm.ctx.types.object_type.as_object(), "__subclasses__", ());
}

impl Program for Script<'_> {
    fn run(&mut self, setup: &Setup, scheduler: SharedScheduler) -> Run {
        self.execute(setup, scheduler, None).0
    }

    fn threads(&mut self) -> &mut Threads {
        &mut self.paths
    }
}
