//! All that the runtime keeps, grouped by how long it lives. Hooks are called by the interpreter with
//! nothing but a machine, so this belongs to the OS thread, as the interpreter does.
//!
//! | Group | Begins with | Ends with |
//! |---|---|---|
//! | [`Engine`] | The first use of the interpreter | Nothing: the interpreter may be gone by then |
//! | [`Script`] | Loading a script | Loading the next |
//! | [`Run`] | A run's first step | The clean-up after its last |
//! | [`Thread`] | A switch to a thread | The next switch, which keeps it on that thread's own stack |
//!
//! What a thread keeps while others run is in [`crate::run::Thread`].
//!
//! Invariant: nothing that could run Python, even by dropping an object, happens while a part is
//! lent. Each part has a cell of its own, so that one can be used while another is lent.
//!
//! So `drop(run::with(RunState::take_threads))` takes the threads out first. Dropping them inside
//! could run a finaliser, whose first hook would ask for the run again and panic.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use photofinish_report::world::World;
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::PyTypeRef;

use crate::mode::Mode;
use crate::{
    between, disk, fibers, interpreter, objects, record, replacements, run, sources, survey,
};

#[derive(Default)]
pub struct Engine {
    pub interpreter: RefCell<interpreter::Started>,
    pub lasting: RefCell<between::Lasting>,
    pub run_over_class: RefCell<Option<PyTypeRef>>,
    /// By the address of a built-in class.
    pub kinds: RefCell<FxHashMap<usize, objects::Kind>>,
    pub fibers: RefCell<fibers::Pool>,
    pub stacks: RefCell<fibers::Stacks>,
}

/// The script's modules have the same life, and `_boot` keeps those.
#[derive(Default)]
pub struct Script {
    pub sources: RefCell<sources::Sources>,
    pub kept: RefCell<objects::Kept>,
    pub disk: RefCell<Option<Rc<disk::Disk>>>,
    pub compiled: RefCell<replacements::Compiled>,
    pub groundwork: RefCell<Option<Box<survey::Groundwork>>>,
}

#[derive(Default)]
pub struct Run {
    pub progress: RefCell<run::RunState>,
    pub objects: RefCell<objects::Table>,
    pub journal: RefCell<objects::Journal>,
    pub recorder: RefCell<Option<record::Recorder>>,
    /// Whether there is a recorder, which can be asked while that is lent.
    pub is_recorded: Cell<bool>,
    pub sheet: RefCell<Option<Box<survey::Sheet>>>,
    pub is_surveyed: Cell<bool>,
}

pub struct Thread {
    pub mode: Cell<Mode>,
}

thread_local! {
    pub static ENGINE: ManuallyDrop<Engine> = ManuallyDrop::default();
    pub static SCRIPT: ManuallyDrop<Script> = ManuallyDrop::default();
    pub static RUN: ManuallyDrop<Run> = ManuallyDrop::default();
    pub static THREAD: Thread = const { Thread { mode: Cell::new(Mode::Unobserved) } };
}

/// Declares a function that lends one part.
macro_rules! lend {
    ($visibility:vis fn $name:ident -> $part:ty = $group:ident.$field:ident) => {
        #[inline]
        $visibility fn $name<R>(using: impl FnOnce(&mut $part) -> R) -> R {
            $crate::state::$group.with(|group| using(&mut group.$field.borrow_mut()))
        }
    };
}

/// Forgets the last script.
pub fn begin_script(text: &str, world: &World) {
    let _last = SCRIPT.with(|script| {
        let Script {
            sources,
            kept,
            disk,
            compiled,
            groundwork,
        } = &**script;
        let next = sources.borrow().succeeding(text, world);
        (
            sources.replace(next),
            kept.take(),
            disk.take(),
            compiled.take(),
            groundwork.take(),
        )
    });
}
