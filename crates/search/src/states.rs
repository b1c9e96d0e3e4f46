//! Proves a program by its states, and runs it only to learn what its threads do.
//!
//! The *model* holds each transition that a surveyed run has shown: from this standing, having read
//! these values, a thread writes those and stands there. A *walk* follows the model through every
//! state, at no cost in runs. Where it needs a transition that the model lacks, one run is steered
//! there, and goes on to learn more. A *lead* is a path to something wrong, which only counts once an
//! ordinary run has shown it.
//!
//! Invariant: a proof is a whole walk during which nothing was learnt. The steps that it took in one
//! order alone were then judged by all that any thread can do.
//!
//! The first try is a *sketch*, in which a long loop that ignores its count may end after any turn, and
//! a pool's tasks have a thread each. That has every run of the program and more, in far fewer states.
//! So it can prove, but gives no leads: if it shows anything wrong, or grows, the search begins again.
//!
//! Two threads add to a counter ten times each, under a lock. That has 184,756 orders, which DPOR
//! would run one by one. They pass through 121 pairs of turns, and each thread has 110 ways to add.
//!
//! See Kähkönen and Heljanko, "Lightweight State Capturing for Automated Testing of Multithreaded
//! Programs".

mod cursor;
mod cycles;
mod graph;
mod independence;
mod learning;
mod model;
mod outputs;
mod walk;

use photofinish_program::{Cycle, Ending, Manner, Obstacle, Program, Run, Setup, ThreadId};

use crate::running::lost::lost_lines;
use crate::running::runner::Runner;
use crate::running::steering::Steering;
use crate::running::witness::Witness;
use crate::states::cursor::Clock;
use crate::states::learning::Learning;
use crate::states::model::Model;
use crate::states::walk::{Halt, Walk};

/// What the model and the walk may take together, in bytes.
pub const MOST_BYTES: usize = 300 << 20;
/// A state that is further than this from the start is not run to.
const LONGEST_PATH: usize = 30_000;
const SURVEY_BOUND: u64 = 300_000;
/// How many ordinary steps take as long as one that is surveyed.
const SURVEY_COST: u64 = 8;
/// A sketch that has had more work than this is taken to keep a count of its own.
const SKETCH_WORK: u64 = 1_000_000;
/// The work of walking between two chances to stop.
const STRIDE: u64 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conclusion {
    /// Nothing fails or sticks, and there are so many outcomes. Each has had a run, if they are several.
    Covered {
        outcomes: usize,
    },
    Failed,
}

/// The run that a move took, if any.
pub(crate) enum Made {
    Nothing,
    Survey(Run),
    Ordinary(Setup, Run),
}

#[derive(Debug)]
struct Lead {
    path: Vec<ThreadId>,
    manner: Manner,
}

#[derive(Debug)]
pub(crate) struct StateSearch {
    model: Model,
    walk: Option<Walk>,
    clock: Clock,
    most_bytes: usize,
    /// The work so far, until the sketch is given up.
    sketching: Option<u64>,
    /// It has come to an open loop or a pool. Until then, it is like any other search.
    is_sketch: bool,
    knows_worker: bool,
    /// The last is tried first.
    leads: Vec<Lead>,
    /// What holds once no lead is left.
    conclusion: Option<Conclusion>,
    /// In the latest walk.
    pub states: u64,
}

impl StateSearch {
    pub fn new(most_bytes: usize) -> Self {
        Self {
            model: Model::default(),
            walk: None,
            clock: Clock::Loose,
            most_bytes,
            sketching: Some(0),
            is_sketch: false,
            knows_worker: false,
            leads: Vec::new(),
            conclusion: None,
            states: 0,
        }
    }

    pub fn conclusion(&self) -> Option<Conclusion> {
        self.conclusion.filter(|_| self.leads.is_empty())
    }

    /// `watched` are the lines on which a lost update counts by itself.
    pub fn advance(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        watched: &[u32],
    ) -> Made {
        let before = runner.work;
        let made = self.make_move(runner, program, setup, watched);
        self.sketching = self.sketching.map(|work| work + runner.work - before);
        let has_failed = self.conclusion == Some(Conclusion::Failed)
            || !self.leads.is_empty()
            || self.knows_worker
            || self.clock == Clock::Punctual
            || (self.conclusion.is_none() && self.sketching > Some(SKETCH_WORK));
        if self.is_sketch && has_failed {
            *self = Self {
                sketching: None,
                ..Self::new(self.most_bytes)
            };
        }
        made
    }

    fn make_move(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        watched: &[u32],
    ) -> Made {
        if let Some(Lead { path, manner }) = self.leads.pop() {
            let setup = Setup {
                manner,
                step_bound: setup.step_bound.max(4 * path.len() as u64),
                ..setup.clone()
            };
            let (run, _) = runner.run(program, &setup, Steering::along(path));
            return Made::Ordinary(setup, run);
        }
        if self.model.first().is_none() {
            return self.learn(runner, program, setup, Vec::new(), watched);
        }
        let walk = self
            .walk
            .get_or_insert_with(|| Walk::new(&self.model, self.clock));
        let room = self.most_bytes.saturating_sub(self.model.bytes());
        let (halt, work) = walk.go_on(&self.model, STRIDE, room);
        runner.work += work;
        self.states = walk.graph.states() as u64;
        match halt {
            Halt::Paused => {}
            Halt::Unknown(path) if path.len() <= LONGEST_PATH => {
                return self.learn(runner, program, setup, path, watched);
            }
            Halt::Unknown(_) | Halt::Full | Halt::Coarse => self.conclude(Conclusion::Failed),
            Halt::Stuck(path) => self.follow(vec![path]),
            Halt::Done if walk.has_learnt(&self.model) => self.walk = None,
            Halt::Done => self.judge(),
        }
        Made::Nothing
    }

    fn learn(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        path: Vec<ThreadId>,
        watched: &[u32],
    ) -> Made {
        let setup = Setup {
            manner: self
                .sketching
                .map_or(Manner::Surveyed, |_| Manner::Sketched),
            stop_at_failure: true,
            step_bound: SURVEY_BOUND,
            ..setup.clone()
        };
        let known = self.model.size();
        let learning = Learning::new(std::mem::take(&mut self.model), self.clock, path);
        let (run, learning) = runner.run(program, &setup, learning);
        runner.work += (SURVEY_COST - 1) * run.length;
        self.model = learning.model;
        self.is_sketch |= run.is_sketch;
        self.knows_worker |= run.knows_worker;
        let loses_update =
            !watched.is_empty() && lost_lines(&runner.trace).any(|line| watched.contains(&line));
        let is_cut = runner.deadline.is_some_and(|at| at.has_passed());
        match (learning.obstacle, &run.ending) {
            _ if run.untracked.is_some() || run.follows_clock => self.conclude(Conclusion::Failed),
            _ if learning.starts_elsewhere => (self.model, self.walk) = (Model::default(), None),
            (Some(Obstacle::Indescribable), _) => self.conclude(Conclusion::Failed),
            (Some(Obstacle::Unprepared), _) => {}
            (None, Ending::Failed(_) | Ending::Deadlock(_) | Ending::Error { .. }) => {
                self.follow(vec![learning.taken])
            }
            (None, Ending::Finished | Ending::Stopped) if loses_update => {
                self.conclude(Conclusion::Failed);
                self.follow(vec![learning.taken]);
            }
            (None, Ending::Finished | Ending::Stopped) if is_cut || self.model.size() > known => {}
            (None, _) => self.conclude(Conclusion::Failed),
        }
        Made::Survey(run)
    }

    /// Says what a whole walk has shown.
    fn judge(&mut self) {
        let graph = self.walk.take().expect("the walk that has ended").graph;
        let cyclic = cycles::cyclic_arcs(&graph);
        if let Some((path, cycle)) = cycles::livelock(&graph, &cyclic) {
            // If its threads only spin, an ordinary run says so more plainly.
            let manner = Manner::Cycling(cycle);
            let is_real = self.clock == Clock::Punctual || !self.model.is_timed;
            self.leads.extend(is_real.then(|| Lead {
                path: path.clone(),
                manner,
            }));
            return self.follow(vec![path]);
        }
        if let Some(path) = cycles::dead_end(&graph, &cyclic) {
            return self.follow(vec![path]);
        }
        let (mut paths, is_complete) = outputs::paths_to_each(&graph);
        let outcomes = paths.len();
        if outcomes == 1 {
            paths.clear();
        }
        let is_complete = is_complete && (outcomes == 1 || !self.is_sketch);
        if is_complete && self.clock == Clock::Loose && (outcomes <= 1 || !self.model.is_timed) {
            self.conclude(Conclusion::Covered { outcomes });
        }
        self.follow(paths);
    }

    /// A path that is found with a loose clock may need a hold-up, so a punctual walk comes next.
    fn follow(&mut self, paths: Vec<Vec<ThreadId>>) {
        let lead = |path| Lead {
            path,
            manner: Manner::Usual,
        };
        self.leads.extend(paths.into_iter().rev().map(lead));
        match (self.conclusion, self.clock) {
            (Some(_), _) => {}
            (None, Clock::Loose) if self.model.is_timed => {
                (self.clock, self.walk) = (Clock::Punctual, None)
            }
            (None, _) => self.conclude(Conclusion::Failed),
        }
    }

    fn conclude(&mut self, conclusion: Conclusion) {
        (self.model, self.walk, self.conclusion) = (Model::default(), None, Some(conclusion));
    }
}

/// Whether the steps of a run that ended with a cycle really do come back to where they began, with
/// every thread that could go on taking one, and none turning in a loop that has no way out.
pub fn is_livelock(program: &mut dyn Program, witness: &Witness, cycle: Cycle) -> bool {
    let setup = Setup {
        manner: Manner::Surveyed,
        ..witness.setup.clone()
    };
    let stints = witness.stints.iter();
    let path: Vec<_> = stints
        .flat_map(|it| std::iter::repeat_n(it.thread, it.steps as usize))
        .collect();
    // Each run that is unprepared prepares the next for one more object.
    let mut tries = std::iter::repeat_with(|| {
        let learning =
            Learning::new(Model::default(), Clock::Punctual, path.clone()).and_no_further();
        Runner::default().run(program, &setup, learning).1
    });
    let learning = tries
        .by_ref()
        .take(100)
        .find(|it| it.obstacle != Some(Obstacle::Unprepared));
    learning.is_some_and(|it| it.obstacle.is_none() && walk::goes_round(&it.model, &path, cycle))
}
