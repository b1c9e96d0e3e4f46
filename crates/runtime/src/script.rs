//! A script that has been loaded, and its runs.

use std::mem;

use photofinish_program::{Program, Run, Setup, SharedScheduler, Threads};
use photofinish_report::recording::Recording;
use rustpython_vm::builtins::PyCode;
use rustpython_vm::{PyObjectRef, PyRef, VirtualMachine};

use crate::between::{self, begin_run, clean_up};
use crate::preamble::{Preamble, Start, Steps};
use crate::record::{self, Detail};
use crate::{objects, run, sources, survey, switching};

/// A script that is ready to be run, any number of times.
pub struct Script<'a> {
    pub(crate) vm: &'a VirtualMachine,
    pub(crate) pieces: Vec<PyRef<PyCode>>,
    pub(crate) may_patch: bool,
    pub(crate) run_main: PyObjectRef,
    /// `None` if its runs can share none.
    pub(crate) preamble: Option<Preamble>,
    pub(crate) paths: Threads,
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
            paths: mem::take(&mut self.paths),
            groundwork: survey::groundwork(Option::take),
            imports: between::imports(),
        }
    }

    /// This must be the same script, and must not have been run.
    pub fn resume(&mut self, suspended: Suspended) {
        self.paths = suspended.paths;
        // It names the objects of the modules that were loaded then.
        if suspended.imports == between::imports() {
            let _none = survey::groundwork(|it| mem::replace(it, suspended.groundwork));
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
        let (run, recording) = self.execute(None, setup, scheduler, Some(detail));
        (run, recording.unwrap_or_default())
    }

    /// Has later runs skip the script's preamble, if it did at least so much `work`. Gives the
    /// number of its statements. A script does this by itself, once it has been run often enough.
    pub fn share_preamble(&mut self, setup: &Setup, work: u64) -> usize {
        let Some(mut preamble) = self.preamble.take() else {
            return 0;
        };
        let paths = mem::take(&mut self.paths);
        let statements = preamble.find(work, self.vm);
        let agrees = statements > 0 && {
            let setup = Steps::setup_like(setup, &preamble);
            let whole = Steps::of(|steps| self.execute(None, &setup, steps, None).0);
            // The second would show what the first had left behind.
            (0..2).all(|_| {
                preamble.start(self.vm).is_some_and(|start| {
                    whole == Steps::of(|steps| self.execute(Some(start), &setup, steps, None).0)
                })
            })
        };
        self.paths = paths;
        self.preamble = agrees.then_some(preamble);
        if agrees { statements } else { 0 }
    }

    /// From the first line, unless it has a later start.
    fn execute(
        &mut self,
        later: Option<Start>,
        setup: &Setup,
        scheduler: SharedScheduler,
        detail: Option<Detail>,
    ) -> (Run, Option<Recording>) {
        let vm = self.vm;
        if later.is_none() {
            Preamble::release_objects(vm);
        }
        begin_run(Some((setup.clone(), scheduler)), mem::take(&mut self.paths));
        objects::reset();
        run::with(|run| run.patches = self.may_patch.then(Default::default));
        survey::begin_run(setup, vm);
        let start = later.unwrap_or_else(|| Start::afresh(&self.pieces, vm));
        start.give_to_main_thread(self.run_main.clone(), vm);
        if let Some(detail) = detail {
            record::start(detail, start.globals());
        }
        switching::drive(vm);
        run::with(|run| run.flush(record::unfinished_line));
        let recording = record::finish(vm);
        if objects::watches_deaths() {
            self.preamble = None;
        }
        start.end_run();
        let summary = run::with(|run| {
            self.paths = mem::take(&mut run.paths);
            run.summary()
        });
        // Finalisers that run now find the run over, and stop at their first hook.
        start.globals().clear();
        clean_up(summary.length, vm);
        (summary, recording)
    }
}

impl Program for Script<'_> {
    fn run(&mut self, setup: &Setup, scheduler: SharedScheduler) -> Run {
        if (self.preamble.as_ref()).is_some_and(|it| it.is_worth_finding(setup)) {
            self.share_preamble(setup, Preamble::WORTHWHILE);
        }
        let later = (self.preamble.as_mut()).and_then(|it| it.start_if_due(setup, self.vm));
        let run = self.execute(later, setup, scheduler, None).0;
        if let Some(preamble) = &mut self.preamble {
            preamble.count(&run);
        }
        run
    }

    fn threads(&mut self) -> &mut Threads {
        &mut self.paths
    }
}
