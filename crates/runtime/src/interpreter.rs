//! Starts the interpreter, and loads a script.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use photofinish_program::Threads;
use photofinish_report::world::{SCRIPT, World};
use photofinish_syntax::Origin;
use photofinish_syntax::site::may_patch;
use rustpython_vm::builtins::PyBaseExceptionRef;
use rustpython_vm::{AsObject, Settings, VirtualMachine};

use crate::between::{self, begin_run};
use crate::preamble::Preamble;
use crate::script::Script;
use crate::{
    LoadError, ahead, code, hooks, library, mode, module, native, objects, replacements, sources,
    state, survey,
};

/// The compiler's time is the square of a piece's length, in top-level statements.
const PIECE: usize = 250;

pub type Started = Option<Rc<ManuallyDrop<rustpython_vm::Interpreter>>>;

lend!(fn started -> Started = ENGINE.interpreter);

pub struct Interpreter<'vm> {
    vm: &'vm VirtualMachine,
}

/// Lends this OS thread's interpreter, starting it the first time.
pub fn with_interpreter<R>(using: impl FnOnce(&mut Interpreter<'_>) -> R) -> R {
    let interpreter = started(|it| it.clone()).unwrap_or_else(|| {
        let interpreter = Rc::new(ManuallyDrop::new(start()));
        started(|it| it.insert(interpreter).clone())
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
        between::freeze(vm);
    });
    interpreter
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
        code::check(source, SCRIPT)?;
        Preamble::release_objects(vm);
        let had_kept = objects::release_kept(vm);
        let had_groundwork = survey::groundwork(|it| it.is_some());
        state::begin_script(source, world);
        let plan = ahead::plan(source);
        // Through its own module it could see that it has been cut: each piece has its annotations.
        let piece = if plan.sees_modules { usize::MAX } else { PIECE };
        let pieces = code::compile_in_pieces(source, origin, piece, vm)?;
        let may_patch = may_patch(source);
        let can_share = origin == Origin::Script && plan.can_keep() && !may_patch;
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
                between::forget_modules(vm);
            } else if had_groundwork {
                between::collect_all(vm);
            }
            if !plan.trial.is_empty() {
                let wanted = plan
                    .trial
                    .into_iter()
                    .map(|(name, names)| vm.new_pyobj((name, strings(names))));
                ahead::try_imports(boot.get_attr("run_imports", vm)?, wanted.collect(), vm);
            }
            let run_preamble = boot.get_attr("run_preamble", vm)?;
            let preamble = can_share.then(|| Preamble::new(source, run_preamble));
            Ok((boot.get_attr("run_main", vm)?, preamble))
        };
        let (run_main, preamble) = prepare().map_err(|error| LoadError {
            message: own_fault(&error, vm),
            line: None,
            column: None,
        })?;
        begin_run(None, Threads::default());
        Ok(Script {
            vm,
            pieces,
            may_patch,
            run_main,
            preamble,
            paths: Threads::default(),
        })
    }
}
