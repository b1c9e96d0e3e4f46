//! Starts the interpreter, loads a script, and makes each run of it independent of the last.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use photofinish_program::{Program, Run, Setup, SharedScheduler, Threads};
use photofinish_report::recording::Recording;
use photofinish_syntax::{Origin, check_nesting};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyCode, PyModule};
use rustpython_vm::compiler::Mode;
use rustpython_vm::gc_state::gc_state;
use rustpython_vm::vm::thread;
use rustpython_vm::{AsObject, PyObjectRef, PyRef, PyResult, Settings, VirtualMachine};

use crate::record::{self, Detail};
use crate::{
    LoadError, code, fibers, frames, hooks, mode, module, native, objects, replacements, run,
    state, survey, switching,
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
    definitions.push(module::definition(&builder.ctx));
    let builder = builder
        .add_native_modules(&definitions)
        .add_frozen_modules(code::frozen_modules());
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

pub fn source() -> Rc<str> {
    state::SCRIPT.with(|script| script.source.borrow().clone())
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
        self.load_as(source, Origin::Script)
    }

    /// Loads a script with no hooks, to show that they change nothing.
    pub fn load_plain(&mut self, source: &str) -> Result<Script<'_>, LoadError> {
        self.load_as(source, Origin::Plain)
    }

    fn load_as(&mut self, source: &str, origin: Origin) -> Result<Script<'_>, LoadError> {
        let vm = self.vm;
        check_nesting(source)?;
        fibers::on_large_stack(|| check_syntax(source))?;
        let (code, imports) = code::compile(source, frames::SCRIPT, Mode::Exec, origin, vm)?;
        state::begin_script(source);
        let prepare = || {
            let boot = vm.import("_boot", 0)?;
            let names = imports
                .into_iter()
                .map(|name| vm.ctx.new_str(name).into())
                .collect();
            let dropped = vm.call_method(&boot, "begin_script", (vm.ctx.new_list(names),))?;
            if dropped.is(&vm.ctx.true_value) {
                lasting(|lasting| lasting.imports += 1);
                collect_cycles(OLDEST, vm);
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
            run_main,
            paths: Threads::default(),
        })
    }
}

/// The interpreter's own compiler has CPython's messages.
fn check_syntax(source: &str) -> Result<(), LoadError> {
    let options = rustpython_vm::compiler::CompileOpts::default();
    rustpython_vm::compiler::compile(source, Mode::Exec, frames::SCRIPT, options)
        .map(drop)
        .map_err(|error| {
            let (line, column) = error.python_location();
            let column = (column > 0).then(|| column as u32 - 1);
            LoadError {
                message: format!("SyntaxError: {error}"),
                line: (line > 0).then_some(line as u32),
                column,
            }
        })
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
        self.clean_up(&module, summary.length);
        (summary, recording)
    }

    fn main_module(&self) -> PyResult<PyRef<PyModule>> {
        let (vm, globals) = (self.vm, self.vm.ctx.new_dict());
        let module = vm.new_module("__main__", globals.clone(), None);
        globals.set_item("__builtins__", vm.builtins.clone().into(), vm)?;
        globals.set_item(
            "__file__",
            vm.ctx.intern_str(frames::SCRIPT).to_owned().into(),
            vm,
        )?;
        let outer = mode::replace(mode::Mode::Stepping);
        objects::born(globals.as_object());
        mode::replace(outer);
        Ok(module)
    }

    fn clean_up(&self, module: &PyRef<PyModule>, length: u64) {
        let vm = self.vm;
        // Finalisers that run now find the run over, and stop at their first hook.
        module.dict().clear();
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
