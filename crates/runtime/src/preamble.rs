//! The start of a script, run once for many runs.
//!
//! The *preamble* is as many of a script's first top-level statements as are [inert](crate::ahead).
//! While its objects are *kept*, a run *resumes* from a [`Bookmark`] at its end, and the journal undoes
//! what the run does to them. A recording or a survey has to see objects being made, so it *releases*
//! them and begins at the first line. The preamble is run again when usual runs are back.
//!
//! Invariant: a run that resumes takes the same steps, on objects with the same numbers, as one that
//! begins at the first line. So a search need not know which it got.
//!
//! A script defines a dataclass, builds a table, makes a `Queue` and starts its threads. Trials show
//! that the first two statements are inert and that the third is not. Runs then begin at the third.

mod start;
mod steps;

use photofinish_program::{Edition, Ending, Manner, Run, Setup};
use photofinish_syntax::Origin;
use rustpython_vm::builtins::{PyCode, PyModule};
use rustpython_vm::{PyObjectRef, PyRef, VirtualMachine};

pub use start::Start;
pub use steps::Steps;

use crate::run::{self, Bookmark};
use crate::{ahead, between, code, objects};

/// Finding it takes about ten runs. So it waits for this many, and for their prologues to add up.
const RUNS_BEFORE: u64 = 16;
const PROLOGUES_BEFORE: u64 = 10_000;
/// Usual runs in a row, after which it is likely that more will follow.
const STREAK: u32 = 2;

pub struct Preamble {
    source: String,
    run_preamble: PyObjectRef,
    runs: u64,
    prologues: u64,
    streak: u32,
    /// The whole script, a statement at a time. Empty until the preamble has been looked for.
    pieces: Vec<PyRef<PyCode>>,
    statements: usize,
    left: Option<Left>,
}

/// What the preamble left, the last time that it was run.
struct Left {
    module: PyRef<PyModule>,
    globals: Vec<(PyObjectRef, PyObjectRef)>,
    bookmark: Bookmark,
}

impl Preamble {
    /// A few imports, constants and functions do less work, and skipping them gains nothing.
    pub const WORTHWHILE: u64 = 50;

    pub fn new(source: &str, run_preamble: PyObjectRef) -> Self {
        Self {
            source: source.into(),
            run_preamble,
            runs: 0,
            prologues: 0,
            streak: 0,
            pieces: Vec::new(),
            statements: 0,
            left: None,
        }
    }

    pub fn count(&mut self, run: &Run) {
        self.runs += 1;
        self.prologues += run.prologue;
    }

    pub fn is_worth_finding(&self, setup: &Setup) -> bool {
        let is_due = self.runs >= RUNS_BEFORE && self.prologues >= PROLOGUES_BEFORE;
        self.pieces.is_empty() && is_due && is_usual(setup)
    }

    /// Gives the number of its statements, or 0 if it does less than so much `work`.
    pub fn find(&mut self, work: u64, vm: &VirtualMachine) -> usize {
        let pieces = code::compile_in_pieces(&self.source, Origin::Script, 1, vm);
        self.pieces = pieces.unwrap_or_default();
        // The last statement is always run, as it is the one that may be awaited.
        let (mut inert, mut too_many, mut done) = (0, self.pieces.len(), 0);
        while inert + 1 < too_many {
            self.statements = inert.midpoint(too_many);
            match self.keep(vm).map(|left| left.bookmark.work()) {
                Some(work) => (inert, done) = (self.statements, work),
                None => too_many = self.statements,
            }
        }
        Self::release_objects(vm);
        self.statements = if done >= work { inert } else { 0 };
        self.statements
    }

    /// As [`Self::start`], if that is right for such a run, and likely to pay.
    pub fn start_if_due(&mut self, setup: &Setup, vm: &VirtualMachine) -> Option<Start> {
        let suits = is_usual(setup) && self.left.as_ref()?.bookmark.suits(setup);
        let is_kept = objects::has_kept_preamble();
        self.streak = if suits && !is_kept {
            self.streak + 1
        } else {
            0
        };
        (suits && (is_kept || self.streak > STREAK)).then(|| self.start(vm))?
    }

    /// For a run that resumes.
    pub fn start(&mut self, vm: &VirtualMachine) -> Option<Start> {
        if !objects::has_kept_preamble() {
            self.keep(vm)?;
        }
        let left = self.left.as_ref()?;
        let globals = left.module.dict();
        // The journal has put some back, out of order.
        globals.clear();
        for (name, value) in &left.globals {
            globals.set_item(&**name, value.clone(), vm).ok()?;
        }
        let (rest, module) = (&self.pieces[self.statements..], left.module.clone());
        Some(Start::at(left.bookmark.clone(), module, rest))
    }

    /// Makes a trial of its statements, and keeps their objects if they are inert.
    fn keep(&mut self, vm: &VirtualMachine) -> Option<&Left> {
        Self::release_objects(vm);
        let start = Start::afresh(&self.pieces[..self.statements], vm);
        let trial = ahead::make_trial(
            || start.give_to_main_thread(self.run_preamble.clone(), vm),
            vm,
        );
        let bookmark = run::with(|run| run.bookmark.take());
        let bookmark = bookmark.filter(|_| ahead::is_inert(&trial, Some(start.globals()), vm));
        let left = bookmark.map(|bookmark| {
            objects::keep_preamble(bookmark.serial);
            Left {
                module: start.module.clone(),
                globals: start.globals().items_vec(),
                bookmark,
            }
        });
        start.globals().clear();
        between::clean_up(trial.length, vm);
        Some(self.left.insert(left?))
    }

    /// Undoes what the preamble did to the library, if it is kept.
    pub fn release_objects(vm: &VirtualMachine) {
        if objects::has_kept_preamble() {
            let objects = objects::release_preamble(vm);
            // A generator that is closed now must stop at its first hook.
            run::with(|run| run.ending = Some(Ending::Stopped));
            drop(objects);
            run::with(|run| run.ending = None);
        }
    }
}

fn is_usual(setup: &Setup) -> bool {
    (setup.manner, setup.edition) == (Manner::Usual, Edition::Current)
}
