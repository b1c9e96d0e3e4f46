//! The states that a walk has kept, and the steps between them.

use std::ops::Range;

use photofinish_program::ThreadId;

use crate::states::model::Crowd;

pub type State = u32;

/// Before any step, and after the program's last.
pub const START: State = 0;
pub const END: State = 1;

#[derive(Debug, Clone, Default)]
pub struct Arc {
    pub from: State,
    pub to: State,
    pub steps: Range<u32>,
    pub moved: Crowd,
    /// The threads that were ready or asleep at any point.
    pub willing: Crowd,
    pub living: Crowd,
    pub output: u64,
    pub works: bool,
    pub turns_for_ever: bool,
    /// It takes a turn of an open loop, which no real run does for ever.
    pub counts_down: bool,
}

#[derive(Debug)]
pub struct Graph {
    /// In order of `from`.
    pub arcs: Vec<Arc>,
    /// For each state, the arc by which it was first reached.
    parents: Vec<Option<u32>>,
    /// For each state up to the last that has arcs, the first of them.
    firsts: Vec<u32>,
    steps: Vec<u8>,
}

impl Graph {
    pub fn new() -> Self {
        Self {
            arcs: Vec::new(),
            parents: vec![None; 2],
            firsts: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn states(&self) -> usize {
        self.parents.len()
    }

    /// With room for its vectors to grow, and for what is worked out from it.
    pub fn bytes(&self) -> usize {
        3 * size_of_val(&self.arcs[..]) + 2 * self.steps.len() + 120 * self.states()
    }

    pub fn add_state(&mut self) -> State {
        self.parents.push(None);
        self.parents.len() as u32 - 1
    }

    pub fn add_arc(&mut self, arc: Arc, steps: &[ThreadId]) {
        let first = self.steps.len() as u32;
        self.firsts
            .resize(arc.from as usize + 1, self.arcs.len() as u32);
        self.steps.extend(steps.iter().map(|thread| thread.0 as u8));
        self.parents[arc.to as usize].get_or_insert(self.arcs.len() as u32);
        self.arcs.push(Arc {
            steps: first..self.steps.len() as u32,
            ..arc
        });
    }

    /// The indexes of the arcs that leave a state.
    pub fn leaving(&self, state: State) -> Range<u32> {
        let first = |state| {
            *self
                .firsts
                .get(state as usize)
                .unwrap_or(&(self.arcs.len() as u32))
        };
        first(state)..first(state + 1)
    }

    pub fn steps_of(&self, arcs: impl IntoIterator<Item = u32>) -> Vec<ThreadId> {
        let ranges = arcs
            .into_iter()
            .map(|arc| self.arcs[arc as usize].steps.clone());
        ranges
            .flatten()
            .map(|at| ThreadId(self.steps[at as usize].into()))
            .collect()
    }

    /// One with the fewest arcs.
    pub fn path_to(&self, state: State) -> Vec<ThreadId> {
        let before = |&arc: &u32| self.parents[self.arcs[arc as usize].from as usize];
        let arcs = Vec::from_iter(std::iter::successors(self.parents[state as usize], before));
        self.steps_of(arcs.into_iter().rev())
    }

    /// For each state, whether any path leads from it to the program's end.
    pub fn can_end(&self) -> Vec<bool> {
        let mut arriving: Vec<_> = self.arcs.iter().map(|arc| (arc.to, arc.from)).collect();
        arriving.sort_unstable();
        let (mut found, mut pending) = (vec![false; self.states()], vec![END]);
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut found[state as usize], true) {
                let rest = &arriving[arriving.partition_point(|&(to, _)| to < state)..];
                pending.extend(
                    rest.iter()
                        .take_while(|&&(to, _)| to == state)
                        .map(|&(_, from)| from),
                );
            }
        }
        found
    }
}
