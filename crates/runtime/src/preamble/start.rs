//! Where a run's main thread begins: at the script's first line, or after its preamble.

use photofinish_report::world::SCRIPT;
use rustpython_vm::builtins::{PyCode, PyDictRef, PyModule};
use rustpython_vm::{AsObject, PyObjectRef, PyRef, VirtualMachine};

use crate::mode::{self, Mode};
use crate::run::{self, Bookmark};
use crate::{code, objects};

pub struct Start {
    pub(super) module: PyRef<PyModule>,
    pieces: Vec<PyRef<PyCode>>,
    bookmark: Option<Bookmark>,
}

impl Start {
    pub fn afresh(pieces: &[PyRef<PyCode>], vm: &VirtualMachine) -> Self {
        let globals = vm.ctx.new_dict();
        let module = vm.new_module("__main__", globals.clone(), None);
        let file = vm.ctx.intern_str(SCRIPT).to_owned();
        let filled = (globals.set_item("__builtins__", vm.builtins.clone().into(), vm))
            .and_then(|()| globals.set_item("__file__", file.into(), vm));
        filled.expect("a fresh module can be filled in");
        Self {
            module,
            pieces: pieces.into(),
            bookmark: None,
        }
    }

    pub(super) fn at(bookmark: Bookmark, module: PyRef<PyModule>, rest: &[PyRef<PyCode>]) -> Self {
        Self {
            module,
            pieces: rest.into(),
            bookmark: Some(bookmark),
        }
    }

    pub fn globals(&self) -> PyDictRef {
        self.module.dict()
    }

    /// `body` is one of `_boot`'s functions.
    pub fn give_to_main_thread(&self, body: PyObjectRef, vm: &VirtualMachine) {
        let serial = objects::kept_serial();
        run::with(|run| run.thread().serial = serial);
        if self.bookmark.is_none() {
            let outer = mode::replace(Mode::Stepping);
            objects::born(self.globals().as_object());
            mode::replace(outer);
        } else {
            // The globals are kept under this number.
            run::with(|run| run.thread().next_id());
        }
        let pieces = self.pieces.iter().map(|it| code::fresh(it, vm).into());
        let arguments = [self.module.clone().into()].into_iter().chain(pieces);
        let (body, bookmark) = ((body, arguments.collect()), self.bookmark.clone());
        run::with(|run| (run.thread().body, run.bookmark) = (Some(body), bookmark));
    }

    /// A kept object never dies, nor does what it holds.
    pub fn end_run(&self) {
        if self.bookmark.is_some() && objects::watches_deaths() {
            let clause = "can tell when objects die, but only in some of its runs";
            run::with(|run| {
                run.facts.untracked.get_or_insert_with(|| clause.into());
            });
        }
    }
}
