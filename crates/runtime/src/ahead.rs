//! Imports that are made once for a script, and not in each run.
//!
//! The library's modules are imported unobserved. The script's own may do anything, so those that it
//! begins by importing get a *trial*: a run of those imports alone. It is *inert* if it only defined
//! things, of kinds whose changes the journal can undo. Then it is kept, and every run starts from it.
//!
//! Invariant: a run that starts from a kept trial can do exactly what one that imports could.
//!
//! A module with `cache = {}` and `lock = Lock()` is kept. One that prints, makes a `Queue` or holds an
//! `itertools.count()` is imported in every run.

use std::cell::RefCell;
use std::rc::Rc;

use photofinish_program::{
    Assumptions, Choice, Ending, Run, Scheduler, Setup, ThreadId, Threads, ValuesSeed,
};
use photofinish_syntax::imports::{Import, Standing, imports};
use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{PyBaseException, PyDictRef, PyFunction, PyStr};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use crate::objects::{self, Kind};
use crate::{between, frames, library, mode, module, run, sources, survey, switching};

/// The most steps and loop turns of a trial.
const TRIAL_LENGTH: u64 = 500_000;
/// With these a script could tell that a kept object never dies.
const SEE_DEATHS: [&str; 2] = ["gc", "weakref"];
/// Built-in objects that the journal does not cover, and that nothing changes.
const STEADY: [&str; 5] = ["_abc_data", "cell", "mappingproxy", "partial", "slice"];

#[derive(Default)]
pub struct Plan {
    /// What the script and the modules that it leads to import from the library.
    pub library: Vec<String>,
    /// Those of them that a script which looks at `sys.modules` does not begin with.
    pub late: Vec<String>,
    /// The imports to try, each with the names that it takes.
    pub trial: Vec<(String, Vec<String>)>,
    pub sees_modules: bool,
    sees_deaths: bool,
}

impl Plan {
    /// Whether the script could not tell a kept object from a new one.
    pub fn can_keep(&self) -> bool {
        !self.sees_modules && !self.sees_deaths
    }
}

fn top(name: &str) -> &str {
    name.split(['.', '/']).next().unwrap_or_default()
}

pub fn plan(script: &str) -> Plan {
    let (modules, of_script) = (sources::modules(), imports(script));
    let tops: FxHashSet<_> = modules.iter().map(|it| top(&it.path)).collect();
    let is_own = |name: &str| tops.contains(top(name)) && !library::is_bundled(top(name));
    let is_plain = |import: &&Import| import.level == 0 && import.standing != Standing::Named;
    let mut plan = Plan {
        sees_modules: of_script.sees_modules,
        sees_deaths: (of_script.all.iter()).any(|it| SEE_DEATHS.contains(&it.module.as_str())),
        ..Plan::default()
    };
    let leading = of_script.all.iter().filter(is_plain);
    let leading = leading.filter(|it| it.standing == Standing::Leading && is_own(&it.module));
    if plan.can_keep() {
        plan.trial = leading
            .map(|it| (it.module.clone(), it.names.clone()))
            .collect();
    }
    if of_script.sees_modules {
        let is_leading = |name: &str| {
            (of_script.all.iter()).any(|it| it.module == name && it.standing == Standing::Leading)
        };
        let names = of_script.all.iter().filter(is_plain).map(|it| &it.module);
        plan.late = names
            .filter(|it| !is_leading(it) && !is_own(it))
            .cloned()
            .collect();
    }
    let (mut all, mut next, mut seen) = (of_script.all, 0, FxHashSet::default());
    while let Some(import) = all.get(next) {
        next += 1;
        let name = import.module.clone();
        if !is_plain(&import) {
            continue;
        } else if !is_own(&name) {
            plan.library.push(name);
        } else if seen.insert(top(&name).to_owned()) {
            let package = modules.iter().filter(|it| top(&it.path) == top(&name));
            let readable = package.filter(|it| photofinish_syntax::check_nesting(&it.text).is_ok());
            let theirs = readable.flat_map(|it| imports(&it.text).all);
            all.extend(theirs.filter(|it| it.standing != Standing::InFunction));
        }
    }
    plan
}

/// Whether the module of this name has been imported, from the script's own files.
pub fn is_own_module(name: &str, vm: &VirtualMachine) -> bool {
    let file = || {
        let modules = vm.sys_module.dict().get_item("modules", vm).ok()?;
        let globals = modules.get_item(name, vm).ok()?.dict()?;
        let file = globals.get_item("__file__", vm).ok()?;
        sources::number(
            file.downcast_ref::<PyStr>()?
                .to_str()?
                .strip_prefix("/project/")?,
        )
    };
    sources::has_modules() && file().is_some()
}

pub fn try_imports(run_imports: PyObjectRef, wanted: Vec<PyObjectRef>, vm: &VirtualMachine) {
    let begin = || run::with(|run| run.thread().body = Some((run_imports, wanted)));
    let trial = make_trial(begin, vm);
    if is_inert(&trial, None, vm) {
        objects::keep_imports(run::with(|run| run.thread().serial));
    }
    between::clean_up(trial.length, vm);
}

/// `begin` gives the main thread its body. The caller cleans up.
pub fn make_trial(begin: impl FnOnce(), vm: &VirtualMachine) -> Run {
    let setup = Setup::plain(ValuesSeed(0), TRIAL_LENGTH);
    let scheduler = Rc::new(RefCell::new(Alone));
    between::begin_run(Some((setup.clone(), scheduler)), Threads::default());
    objects::reset();
    survey::begin_run(&setup, vm);
    begin();
    switching::drive(vm);
    run::with(|run| {
        run.flush(|_, _, _| {});
        run.summary()
    })
}

/// Ends a trial that starts a thread.
struct Alone;

impl Scheduler for Alone {
    fn choose(&mut self, _choice: &Choice<'_>) -> Option<ThreadId> {
        None
    }
}

/// Judges a trial that is over, and has not been cleaned up.
pub fn is_inert(trial: &Run, globals: Option<PyDictRef>, vm: &VirtualMachine) -> bool {
    let is_quiet = trial.ending == Ending::Finished
        && trial.outcome.bytes() == 0
        && !(trial.concurrent || trial.timed || trial.read_clock)
        && trial.untracked.is_none()
        && trial.suspect.is_none()
        && trial.remarks.is_empty()
        && trial.assumes == Assumptions::default();
    let is_tidy = run::with(|run| {
        // Every run has the one undo that forgets its own state.
        run.undo.len() == 1
            && run.facts.is_vouched_for
            && !run.facts.saw_modules
            && !run.holds_any_lock()
            && !run.has_changed_disk()
    });
    let state = run::with(|run| run.thread().state.clone());
    let mut roots = objects::changed_objects();
    roots.extend(globals.map(PyObjectRef::from));
    is_quiet
        && is_tidy
        && state.is_none_or(|state| state.is_empty())
        && !objects::watches_deaths()
        && mode::unobserved(|| (objects::reach(roots, vm).iter()).all(|it| can_be_kept(it, vm)))
}

/// The runtime's own Python has no hooks, so the journal misses what that changes.
fn can_be_kept(object: &PyObject, vm: &VirtualMachine) -> bool {
    let is_runtimes = |it: &PyObjectRef| {
        frames::function_path(it, vm).is_some_and(|it| it.starts_with("<runtime>"))
    };
    let class = object.class();
    if object.downcastable::<PyFunction>() {
        let has_closure = || {
            object
                .get_attr("__closure__", vm)
                .is_ok_and(|it| !vm.is_none(&it))
        };
        return !(is_runtimes(&object.to_owned()) && has_closure());
    }
    let is_from_runtime = || {
        let mut bases = class
            .iter_base_chain()
            .filter(|base| objects::is_heap(base));
        bases.any(|base| base.as_object().gc_get_referents().iter().any(is_runtimes))
    };
    match objects::kind_of(object, vm) {
        Kind::Generator | Kind::Iterator => false,
        // Raising one gives it a traceback, with no hook.
        _ if object.downcastable::<PyBaseException>() => false,
        Kind::Opaque => STEADY.contains(&&*objects::native_base(class).name()),
        _ if module::gate_slot(object).is_some() => module::is_lock(object),
        _ => !is_from_runtime(),
    }
}
