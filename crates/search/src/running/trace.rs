//! What one run did, on flat arrays that the next run reuses.

use photofinish_program::{Access, ObjectId, Pending, Point, Role, Step, ThreadId};

/// Past this many steps, or twice as many accesses, a trace keeps only its stints and switches.
const MAX_STEPS: usize = 2_000_000;
const LONG_STEPS: usize = 1 << 17;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Taken {
    pub thread: ThreadId,
    pub point: Point,
    /// The bit of the gate that it needed, or 0. The gate's object is that of its first access.
    pub gate: u8,
    pub follows_values: bool,
    pub coarse: bool,
    pub timed: bool,
    pub role: Role,
    /// Found objects with a lower serial had been numbered before this step.
    pub numbered: u32,
    first_access: u32,
}

/// A step that still waited once `after` steps had been taken.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Waiting {
    pub after: u32,
    pub step: Pending,
}

/// Steps that one thread took with no switch between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stint {
    pub thread: ThreadId,
    pub steps: u32,
    /// The thread could have gone on.
    pub preempted: bool,
}

/// A departure from the default policy: when `from` stands `at` a step, or has ended, `to` goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Switch {
    pub from: ThreadId,
    pub at: Option<Point>,
    pub to: ThreadId,
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub steps: Vec<Taken>,
    accesses: Vec<Access>,
    /// How many steps came before each barrier.
    pub barriers: Vec<u32>,
    pub waiting: Vec<Waiting>,
    pub stints: Vec<Stint>,
    pub switches: Vec<Switch>,
    pub preemptions: u32,
    /// The lines before which a thread was preempted, each once.
    pub pauses: Vec<u32>,
    /// Some thread is preempted or held up away from a yield point.
    pub off_yield_points: bool,
    /// More than one thread was ready at some point.
    pub had_choice: bool,
    /// The run was too long for `steps` to hold all of it.
    pub truncated: bool,
    numbered: u32,
}

impl Trace {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.accesses.clear();
        self.barriers.clear();
        self.waiting.clear();
        self.stints.clear();
        self.switches.clear();
        self.preemptions = 0;
        self.pauses.clear();
        self.off_yield_points = false;
        self.had_choice = false;
        self.truncated = false;
        self.numbered = 0;
    }

    pub fn len(&self) -> u32 {
        self.steps.len() as u32
    }

    pub fn step(&self, index: u32) -> &Taken {
        &self.steps[index as usize]
    }

    pub fn accesses(&self, index: u32) -> &[Access] {
        let next = self.steps.get(index as usize + 1);
        let end = next.map_or(self.accesses.len(), |next| next.first_access as usize);
        &self.accesses[self.step(index).first_access as usize..end]
    }

    pub fn push(&mut self, step: &Step<'_>) {
        self.truncated |= self.steps.len() >= MAX_STEPS || self.accesses.len() >= 2 * MAX_STEPS;
        if self.truncated {
            return;
        }
        if self.steps.len() == LONG_STEPS {
            // Growing by doubling would leave as much again behind, in copies.
            self.steps.reserve_exact(7 * LONG_STEPS);
            self.accesses.reserve_exact(7 * LONG_STEPS);
        }
        let first_access = self.accesses.len();
        self.accesses.extend_from_slice(step.accesses);
        if let Some(gate) = step.needs {
            let own = &mut self.accesses[first_access..];
            let at = own.iter().position(|access| access.object == gate.object);
            own[..=at.expect("a gated step touches its gate's object")].rotate_right(1);
        }
        self.steps.push(Taken {
            thread: step.thread,
            point: step.point,
            gate: step.needs.map_or(0, |gate| gate.bit),
            follows_values: step.follows_values,
            coarse: step.coarse,
            timed: step.timed,
            role: step.role,
            numbered: self.numbered,
            first_access: first_access as u32,
        });
        for access in step.accesses {
            if let ObjectId::Found { serial, .. } = access.object {
                self.numbered = self.numbered.max(serial + 1);
            }
        }
    }

    pub fn push_waiting(&mut self, steps: &[Pending]) {
        self.truncated |= self.waiting.len() >= MAX_STEPS;
        if !self.truncated {
            let after = self.len();
            self.waiting
                .extend(steps.iter().map(|&step| Waiting { after, step }));
        }
    }

    pub fn push_barrier(&mut self) {
        if !self.truncated && self.barriers.last() != Some(&self.len()) {
            self.barriers.push(self.len());
        }
    }
}
