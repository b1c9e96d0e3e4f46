//! Goes through the model's states, breadth first.
//!
//! From each state that is *kept*, every ready thread takes a step. A *chain* of independent steps
//! follows, in one order, until no step is independent. Only the state that it ends at is kept.
//!
//! Invariant: a chain never takes a thread past a node that it has been at in that chain. So every
//! cycle has a kept state, where no thread is passed over.
//!
//! One thread takes a free lock, which another could have. Its read, its write and its release are
//! then independent, as is all that follows up to its next acquire. That is one arc.

use std::collections::VecDeque;

use photofinish_program::{Cycle, ThreadId};
use rustc_hash::FxHashMap;

use crate::states::cursor::{Clock, Cursor};
use crate::states::graph::{Arc, END, Graph, START, State};
use crate::states::independence::Judge;
use crate::states::model::{Crowd, Edge, Model, members, only};

/// How many steps of the model, and how many of the judge's visits, take as long as a step of a run.
const STEPS_PER_WORK: u64 = 4;
const VISITS_PER_WORK: u64 = 40;

/// Why a walk does not go on. A path is the thread of each step from the start.
#[derive(Debug)]
pub enum Halt {
    Paused,
    /// The model lacks the path's last step.
    Unknown(Vec<ThreadId>),
    Stuck(Vec<ThreadId>),
    /// A coarse step has two accesses that race.
    Coarse,
    Full,
    Done,
}

#[derive(Debug)]
pub struct Walk {
    pub graph: Graph,
    kept: FxHashMap<u128, State>,
    /// Each with the threads that have yet to take their step from it.
    frontier: VecDeque<(State, Cursor, Crowd)>,
    frontier_bytes: usize,
    judge: Judge,
    /// For each node, the last chain that left it.
    left_in: Vec<u64>,
    chains: u64,
    steps: u64,
    known: usize,
}

struct Chain {
    cursor: Cursor,
    arc: Arc,
    steps: Vec<ThreadId>,
}

impl Walk {
    pub fn new(model: &Model, clock: Clock) -> Self {
        let first = Cursor::first(model, clock);
        Self {
            graph: Graph::new(),
            kept: FxHashMap::default(),
            frontier_bytes: first.bytes(),
            frontier: [(START, first, only(ThreadId::MAIN))].into(),
            judge: Judge::default(),
            left_in: Vec::new(),
            chains: 0,
            steps: 0,
            known: model.size(),
        }
    }

    pub fn has_learnt(&self, model: &Model) -> bool {
        model.size() != self.known
    }

    /// Also gives the work that it did. `room` is in bytes.
    pub fn go_on(&mut self, model: &Model, most_work: u64, room: usize) -> (Halt, u64) {
        let work = |walk: &Self| walk.steps / STEPS_PER_WORK + walk.judge.effort / VISITS_PER_WORK;
        let before = work(self);
        self.left_in.resize(model.nodes.len(), 0);
        let halt = loop {
            if self.graph.bytes() + self.frontier_bytes + self.judge.bytes(model) > room {
                break Halt::Full;
            }
            if work(self) - before > most_work {
                break Halt::Paused;
            }
            if let Err(halt) = self.add_arc(model) {
                break halt;
            }
        };
        (halt, 1 + work(self) - before)
    }

    fn add_arc(&mut self, model: &Model) -> Result<(), Halt> {
        let (from, cursor, waiting) = self.frontier.front().ok_or(Halt::Done)?;
        let (from, Some(thread)) = (*from, members(*waiting).next()) else {
            self.frontier_bytes -= cursor.bytes();
            self.frontier.pop_front();
            return Ok(());
        };
        let mut chain = Chain {
            cursor: cursor.clone(),
            arc: Arc {
                from,
                ..Arc::default()
            },
            steps: Vec::with_capacity(32),
        };
        self.chains += 1;
        // Nothing has been chosen at the start, so its chain needs no first step.
        if from != START {
            let edge = self.edge(model, &chain, thread)?;
            self.take(model, &mut chain, thread, edge)?;
        }
        chain.arc.to = self.extend(model, &mut chain, thread)?;
        self.graph.add_arc(chain.arc, &chain.steps);
        self.frontier[0].2 &= !only(thread);
        Ok(())
    }

    /// Gives the state that the chain ends at.
    fn extend(
        &mut self,
        model: &Model,
        chain: &mut Chain,
        mut last: ThreadId,
    ) -> Result<State, Halt> {
        'steps: while !chain.cursor.has_ended {
            let ready = chain.cursor.ready;
            if ready == 0 {
                return Err(Halt::Stuck(self.path(chain)));
            }
            if ready & only(last) != 0 && self.take_if_independent(model, chain, last, ready)? {
                continue;
            }
            let hash = chain.cursor.hash();
            if let Some(&known) = self.kept.get(&hash) {
                return Ok(known);
            }
            for thread in members(ready & !only(last)) {
                if self.take_if_independent(model, chain, thread, ready)? {
                    last = thread;
                    continue 'steps;
                }
            }
            let state = self.graph.add_state();
            self.kept.insert(hash, state);
            self.frontier_bytes += chain.cursor.bytes();
            self.frontier
                .push_back((state, chain.cursor.clone(), ready));
            return Ok(state);
        }
        // Daemons that are deadlocked do not keep the program from ending.
        match chain.cursor.may_have_lock_cycle(model) {
            true => Err(Halt::Stuck(self.path(chain))),
            false => Ok(END),
        }
    }

    fn take_if_independent(
        &mut self,
        model: &Model,
        chain: &mut Chain,
        thread: ThreadId,
        ready: Crowd,
    ) -> Result<bool, Halt> {
        let node = chain.cursor.node(thread).expect("it is ready");
        if self.left_in[node as usize] == self.chains {
            return Ok(false);
        }
        let edge = self.edge(model, chain, thread)?;
        let is_independent = ready == only(thread)
            || self
                .judge
                .is_independent(model, &chain.cursor, thread, edge);
        if is_independent {
            self.take(model, chain, thread, edge)?;
        }
        Ok(is_independent)
    }

    fn edge<'m>(
        &mut self,
        model: &'m Model,
        chain: &Chain,
        thread: ThreadId,
    ) -> Result<&'m Edge, Halt> {
        self.steps += 1;
        let unknown = || Halt::Unknown([self.path(chain), vec![thread]].concat());
        chain.cursor.edge(model, thread).ok_or_else(unknown)
    }

    fn take(
        &mut self,
        model: &Model,
        chain: &mut Chain,
        thread: ThreadId,
        edge: &Edge,
    ) -> Result<(), Halt> {
        let Chain { cursor, arc, steps } = chain;
        if !edge.listed.is_empty() && self.judge.could_be_split(model, cursor, thread, edge) {
            return Err(Halt::Coarse);
        }
        self.left_in[cursor.node(thread).expect("it is ready") as usize] = self.chains;
        note_step(arc, cursor, thread, edge);
        steps.push(thread);
        cursor.take(model, edge);
        Ok(())
    }

    fn path(&self, chain: &Chain) -> Vec<ThreadId> {
        [&self.graph.path_to(chain.arc.from)[..], &chain.steps].concat()
    }
}

fn note_step(arc: &mut Arc, cursor: &Cursor, thread: ThreadId, edge: &Edge) {
    arc.moved |= only(thread);
    arc.willing |= cursor.ready | cursor.sleepers;
    arc.living = cursor.living;
    arc.output = arc.output.wrapping_add(edge.output);
    arc.works |= edge.works;
    arc.counts_down |= cursor.is_at_turn(thread);
    arc.turns_for_ever |= edge.turns_for_ever;
}

/// Whether a path ends with this cycle, and that is a livelock.
pub fn goes_round(model: &Model, path: &[ThreadId], cycle: Cycle) -> bool {
    let (mut cursor, mut round, mut began) =
        (Cursor::first(model, Clock::Punctual), Arc::default(), None);
    for (&thread, taken) in path.iter().zip(0..) {
        if taken == cycle.from {
            (round, began) = (Arc::default(), Some(cursor.hash()));
        }
        let Some(edge) = cursor.edge(model, thread) else {
            return false;
        };
        note_step(&mut round, &cursor, thread, edge);
        cursor.take(model, edge);
    }
    began == Some(cursor.hash()) && round.willing == round.moved && !round.turns_for_ever
}
