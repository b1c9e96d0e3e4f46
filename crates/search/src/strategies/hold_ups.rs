//! Which hold-ups are worth trying, and the search of each.
//!
//! A *candidate* is a thread, what it is held before, and the deadline that it waits for. Each first
//! gets a *glance*, which is one run, and then a whole DPOR search if that run had races. A hold-up
//! that could have gone on gives a candidate for the next deadline. A thread that ticks for ever
//! has no last one, so after the first few only the longest hold-up gets its glance.
//!
//! Invariant: every hold-up of a length that is searched does what some candidate does. Holding a thread before a step that is
//! not timed or gated, and that nothing later conflicts with, is the same as holding it before its
//! next. Held runs can show new conflicts, so candidates are gathered from those too.
//!
//! A worker sleeps 1 s, and writes y and then x. The main thread sleeps 2 s and reads x. The write
//! of y is no candidate. The write of x is, and holding it past the 2 s shows the stale read.

use photofinish_program::{Held, HoldUp, Program, Run, Setup, ThreadId};
use rustc_hash::FxHashSet;

use crate::causality::history::History;
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::strategies::dpor::Dpor;
use crate::strategies::unproved::Unproved;

const MAX_CANDIDATES: usize = 200_000;
/// How many deadlines in a row each have their hold-ups searched.
pub const SEARCHED_DEADLINES: u32 = 8;

#[derive(Debug, Default)]
pub(crate) struct HoldUps {
    candidates: Vec<HoldUp>,
    known: FxHashSet<HoldUp>,
    /// The candidates that are in no later turn of a loop.
    firsts: Vec<HoldUp>,
    /// How many candidates have had one run. All get one before any is searched in full.
    glanced: usize,
    /// The candidates that need more than their one run.
    unfinished: Vec<HoldUp>,
    searched: usize,
    dpor: Dpor,
    unproved: Option<Unproved>,
    history: History,
    sampled: usize,
    /// Some lengths of hold-up were left out.
    pub skips_lengths: bool,
    only_glances: bool,
}

impl HoldUps {
    pub fn only_glancing() -> Self {
        Self {
            only_glances: true,
            ..Self::default()
        }
    }

    /// Gathers candidates from the run that has just been made.
    pub fn learn(&mut self, trace: &Trace, setup: &Setup, run: &Run) {
        if let Some(hold_up) = setup.hold_up {
            let longest = (run.deadlines > SEARCHED_DEADLINES).then_some(HoldUp::LONGEST);
            self.skips_lengths |= longest.is_some();
            for deadline in (0..run.deadlines.min(SEARCHED_DEADLINES)).chain(longest) {
                self.add(HoldUp {
                    deadline,
                    ..hold_up
                });
            }
            if hold_up.deadline == HoldUp::LONGEST {
                return;
            }
        }
        if !run.timed {
            // Only the readings of the clock can tell that time has passed.
            for step in trace.steps.iter().filter(|step| step.timed) {
                self.add_first(step.thread, Held::Step(step.point));
            }
            return;
        }
        for &(thread, count) in &run.inner_delays {
            for nth in 0..count {
                self.add_first(thread, Held::Inner(nth));
            }
        }
        let mut wanted: Vec<_> = (trace.steps.iter())
            .map(|step| step.timed || step.gate != 0)
            .collect();
        // Going backwards, the conflicts that are found are those with later steps.
        let mut later = Vec::new();
        self.history.clear();
        for step in (0..trace.len()).rev() {
            let thread = trace.step(step).thread;
            later.clear();
            self.history
                .add(thread, step, trace.accesses(step), &mut later);
            wanted[step as usize] |= later
                .iter()
                .any(|&other| trace.step(other).thread != thread);
        }
        for (step, _) in trace.steps.iter().zip(wanted).filter(|(_, wanted)| *wanted) {
            self.add_first(step.thread, Held::Step(step.point));
        }
    }

    fn add_first(&mut self, thread: ThreadId, what: Held) {
        self.add(HoldUp {
            thread,
            what,
            deadline: 0,
        });
    }

    fn add(&mut self, hold_up: HoldUp) {
        if self.candidates.len() >= MAX_CANDIDATES {
            self.unproved.get_or_insert(Unproved::TooLarge);
        } else if self.known.insert(hold_up) {
            self.candidates.push(hold_up);
            if !matches!(hold_up.what, Held::Step(point) if point.occurrence > 0) {
                self.firsts.push(hold_up);
            }
        }
    }

    /// Each candidate in turn, round and round. Every other one is from a loop's first turn.
    pub fn next_sample(&mut self) -> Option<HoldUp> {
        self.sampled += 1;
        let among = match self.sampled % 2 {
            0 => &self.candidates,
            _ => &self.firsts,
        };
        Some(among[(self.sampled / 2).checked_rem(among.len())?])
    }

    /// Starts again if a deadline cut a run short.
    pub fn resume(&mut self) {
        if self.unproved == Some(Unproved::Unfinished) {
            (self.glanced, self.searched, self.unproved) = (0, 0, None);
            (self.unfinished, self.dpor) = (Vec::new(), Dpor::default());
        }
    }

    pub fn is_done(&self) -> bool {
        self.glanced == self.candidates.len() && self.searched == self.unfinished.len()
    }

    pub fn unproved(&self) -> Option<Unproved> {
        let unfinished = (!self.is_done()).then_some(Unproved::Unfinished);
        self.unproved.clone().or(unfinished)
    }

    /// Makes the next run, and puts its hold-up in `setup`.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &mut Setup,
    ) -> Run {
        let (run, unproved);
        if let Some(&hold_up) = self.candidates.get(self.glanced) {
            setup.hold_up = Some(hold_up);
            self.glanced += 1;
            let mut dpor = Dpor::default();
            run = dpor.run(runner, program, setup);
            let is_searched = hold_up.deadline != HoldUp::LONGEST && !self.only_glances;
            self.unfinished
                .extend((is_searched && !dpor.done).then_some(hold_up));
            unproved = dpor.unproved.filter(|_| is_searched);
        } else {
            setup.hold_up = Some(self.unfinished[self.searched]);
            run = self.dpor.run(runner, program, setup);
            unproved = self.dpor.unproved.clone();
            if self.dpor.done {
                self.searched += 1;
                self.dpor = Dpor::default();
            }
        }
        let untracked = run.untracked.clone().map(Unproved::Untracked);
        self.unproved = self.unproved.take().or(unproved).or(untracked);
        run
    }
}
