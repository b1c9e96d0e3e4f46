//! Which hold-ups are worth trying, and the search of each.
//!
//! Holding a thread before a step that nothing later conflicts with is the same as holding it
//! before its next. Held runs can show new conflicts, so candidates are gathered from those too.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::access::Gate;
use crate::dpor::Dpor;
use crate::gap::Gap;
use crate::order::History;
use crate::program::{Held, HoldUp, Point, Program, Run, Setup};
use crate::runner::Runner;
use crate::threads::ThreadId;
use crate::trace::{Trace, Waiting};

const MAX_CANDIDATES: usize = 200_000;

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
    gap: Option<Gap>,
    history: History,
    sampled: usize,
}

impl HoldUps {
    /// Gathers candidates from the run that has just been made.
    pub fn learn(&mut self, trace: &Trace, setup: &Setup, run: &Run) {
        if let Some(hold_up) = setup.hold_up {
            for deadline in 0..run.deadlines {
                self.add(HoldUp {
                    deadline,
                    ..hold_up
                });
            }
        }
        if !run.timed {
            return;
        }
        for &(thread, count) in &run.timers {
            for nth in 0..count {
                self.add_first(thread, Held::Timer(nth));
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
            self.gap.get_or_insert(Gap::TooLarge);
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

    pub fn is_done(&self) -> bool {
        self.glanced == self.candidates.len() && self.searched == self.unfinished.len()
    }

    pub fn gap(&self) -> Option<Gap> {
        let unfinished = (!self.is_done()).then_some(Gap::Unfinished);
        self.gap.clone().or(unfinished)
    }

    /// Makes the next run, and puts its hold-up in `setup`.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &mut Setup,
    ) -> Run {
        let (run, gap);
        if let Some(&hold_up) = self.candidates.get(self.glanced) {
            setup.hold_up = Some(hold_up);
            self.glanced += 1;
            let mut dpor = Dpor::default();
            run = dpor.run(runner, program, setup);
            self.unfinished.extend((!dpor.done).then_some(hold_up));
            gap = dpor.gap;
        } else {
            setup.hold_up = Some(self.unfinished[self.searched]);
            run = self.dpor.run(runner, program, setup);
            gap = self.dpor.gap.clone();
            if self.dpor.done {
                self.searched += 1;
                self.dpor = Dpor::default();
            }
        }
        let untracked = run.untracked.clone().map(Gap::Untracked);
        self.gap = self.gap.take().or(gap).or(untracked);
        run
    }
}

/// If nothing that happened during a hold-up had to do with the held step, the run is also one
/// that is held a step later. Gives the next barrier, past which no step can change that.
pub(crate) fn idle_from(trace: &Trace, hold_up: HoldUp) -> Option<u32> {
    let mut own = (0..trace.len()).filter(|&step| trace.step(step).thread == hold_up.thread);
    let mut arrived = 0;
    let held = own.find(|&step| {
        let is_held = Held::Step(trace.step(step).point) == hold_up.what;
        arrived = if is_held { arrived } else { step + 1 };
        is_held
    })?;
    // A hold-up at a gate begins only once that is open, when other deadlines may be pending.
    if trace.step(held).timed || own.next().is_some_and(|next| trace.step(next).gate != 0) {
        return None;
    }
    let barrier_after = |step: u32| trace.barriers.iter().copied().find(|&at| at >= step);
    let (began, touched) = (barrier_after(arrived)?, trace.accesses(held));
    let conflicts = |step| {
        let clashes = |theirs| touched.iter().any(|mine| mine.conflicts_with(theirs));
        trace.accesses(step).iter().any(clashes)
    };
    let is_kept_waiting = |waiting: &Waiting| {
        let is_touched = |gate: Gate| touched.iter().any(|mine| mine.object == gate.object);
        (began..=held).contains(&waiting.after) && waiting.step.needs.is_some_and(is_touched)
    };
    // A thread that was spinning on it shows that only when it tries again, which may be later.
    let end = barrier_after(held + 1)?;
    let mut others = (began..end).filter(|&step| trace.step(step).thread != hold_up.thread);
    (!others.any(conflicts) && !trace.waiting.iter().any(is_kept_waiting)).then_some(end)
}

/// Where each step of one run came, to tell whether another run has two of them the other way round.
pub(crate) struct Sequence {
    /// `u32::MAX` for a step that the script's end cut off.
    ranks: FxHashMap<(ThreadId, Point), u32>,
}

impl Sequence {
    pub fn of(trace: &Trace) -> Self {
        let taken = trace.steps.iter().map(|step| (step.thread, step.point));
        let cut_off = cut_off(trace).map(|name| (name, u32::MAX));
        Self {
            ranks: taken.zip(0..).chain(cut_off).collect(),
        }
    }

    pub fn is_reversed_in(&self, trace: &Trace) -> bool {
        let rank = |step| {
            let step = trace.step(step);
            self.ranks.get(&(step.thread, step.point)).copied()
        };
        let was_taken = |name| self.ranks.get(&name).is_some_and(|&rank| rank != u32::MAX);
        let (mut history, mut earlier) = (History::default(), Vec::new());
        cut_off(trace).any(was_taken)
            || (0..trace.len()).any(|step| {
                earlier.clear();
                history.add(
                    trace.step(step).thread,
                    step,
                    trace.accesses(step),
                    &mut earlier,
                );
                rank(step).is_some_and(|own| earlier.iter().any(|&other| rank(other) > Some(own)))
            })
    }
}

fn cut_off(trace: &Trace) -> impl Iterator<Item = (ThreadId, Point)> {
    let left = trace
        .waiting
        .iter()
        .filter(|waiting| waiting.after == trace.len());
    left.map(|waiting| (waiting.step.thread, waiting.step.point))
}
