//! Random schedules: PCT, whose priorities change at a few contended steps, and a random walk.

use std::mem;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::order::{Order, Second};
use crate::policy::{Offer, Policy, slot};
use crate::program::{Choice, Position, Program, Run, Setup};
use crate::runner::Runner;
use crate::threads::ThreadId;
use crate::trace::Trace;

/// The most switches that a random walk aims for, however long the run.
const WALK_SWITCHES: u32 = 200;
/// How many steps tell what a thread does.
const OPENING: usize = 3;
/// The first runs try only the commonest bug: one preemption, at a step that races.
const EARLY_RUNS: u64 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Pct,
    Walk,
}

/// Which steps a change point counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Among {
    All,
    Contended,
    Site(usize),
}

#[derive(Debug, Default)]
struct Plan {
    /// For a walk: one choice in this many is made at random.
    one_in: Option<u32>,
    /// Threads are ranked as they were started, which gives runs close to the serial one.
    in_order: bool,
    /// Nine threads that do the same get as much of a chance, between them, as one that differs.
    by_role: bool,
    /// A thread goes on until it blocks or is demoted, even if a better one becomes ready.
    sticky: bool,
    /// How many more steps of each sort pass before the running thread is demoted.
    changes: Vec<(Among, u32)>,
    priorities: Vec<Option<i64>>,
    reranked: i64,
}

/// Draws only `u32`s, so that it makes the same choices on every platform.
#[derive(Debug)]
pub(crate) struct Sampler {
    rng: Rng,
    /// The places that have been seen in a race, as indexes into `visits`.
    sites: FxHashMap<Position, usize>,
    /// How many steps the last run that was looked at took at each site.
    visits: Vec<u32>,
    /// How many threads share each one's role, itself included.
    peers: Vec<u32>,
    length: u32,
    runs: u64,
    order: Order,
    plan: Plan,
}

impl Sampler {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            sites: FxHashMap::default(),
            visits: Vec::new(),
            peers: Vec::new(),
            length: 0,
            runs: 0,
            order: Order::default(),
            plan: Plan::default(),
        }
    }

    pub fn run(
        &mut self,
        method: Method,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
    ) -> Run {
        self.plan = self.draw_plan(method);
        let (run, this) = runner.run(program, setup, Box::new(mem::replace(self, Self::new(0))));
        *self = *this;
        self.runs += 1;
        if self.runs <= 16 || self.runs.is_multiple_of(16) {
            let mut order = mem::take(&mut self.order);
            if order.analyse(&runner.trace, runner.trace.len()).is_ok() {
                self.learn(&runner.trace, &order);
            }
            self.order = order;
        }
        run
    }

    pub fn learn(&mut self, trace: &Trace, order: &Order) {
        for race in &order.races {
            let second = match race.second {
                Second::Taken(step) => trace.step(step).point,
                Second::Waiting(waiting) => waiting.step.point,
            };
            for point in [trace.step(race.first).point, second] {
                let next = self.sites.len();
                self.sites.entry(point.position).or_insert(next);
            }
        }
        self.learn_roles(trace);
        self.length = trace.len();
        self.visits.clear();
        self.visits.resize(self.sites.len(), 0);
        for step in &trace.steps {
            if let Some(&site) = self.sites.get(&step.point.position) {
                self.visits[site] += 1;
            }
        }
    }

    fn draw_plan(&mut self, method: Method) -> Plan {
        // With nothing learnt yet, this is the serial run.
        let serial = self.length == 0;
        if method == Method::Walk && !serial {
            let one_in = (1 << self.rng.u32(0..5)).max(self.length / WALK_SWITCHES);
            return Plan {
                one_in: Some(one_in),
                ..Plan::default()
            };
        }
        let early = self.runs < EARLY_RUNS;
        let changes = match self.rng.u32(0..8) {
            _ if serial => 0,
            _ if early => 1,
            0 => 0,
            1..=3 => 1,
            4 | 5 => 2,
            6 => 3,
            _ => self.rng.u32(3..7),
        };
        let in_order = serial || self.rng.u32(0..if early { 2 } else { 6 }) == 0;
        Plan {
            in_order,
            by_role: self.rng.u32(0..3) != 0,
            sticky: in_order || self.rng.u32(0..3) != 0,
            changes: (0..changes).map(|_| self.draw_change()).collect(),
            ..Plan::default()
        }
    }

    fn draw_change(&mut self) -> (Among, u32) {
        let (among, count) = match self.rng.u32(0..8) {
            _ if self.visits.is_empty() => (Among::All, self.length),
            0 if self.runs >= EARLY_RUNS => (Among::All, self.length),
            0..=3 => (Among::Contended, self.visits.iter().sum()),
            _ => {
                // A long loop must not crowd out a line that runs once, nor its own first turns.
                let site = self.rng.u32(0..self.visits.len() as u32) as usize;
                let visits = self.visits[site].max(1);
                let halvings = self.rng.u32(0..=visits.ilog2());
                (Among::Site(site), visits >> halvings)
            }
        };
        (among, self.rng.u32(1..=count.max(1)))
    }

    fn reaches_change(&mut self, choice: &Choice<'_>) -> bool {
        let Some(at) = choice.at.filter(|_| !self.plan.changes.is_empty()) else {
            return false;
        };
        let site = self.sites.get(&at.position).copied();
        let before = self.plan.changes.len();
        self.plan.changes.retain_mut(|(among, left)| {
            *left -= u32::from(match *among {
                Among::All => true,
                Among::Contended => site.is_some(),
                Among::Site(wanted) => site == Some(wanted),
            });
            *left > 0
        });
        self.plan.changes.len() < before
    }

    /// Moves a thread above (1) or below (-1) all the others.
    fn rerank(&mut self, thread: ThreadId, direction: i64) {
        self.plan.reranked += 1;
        let priority = direction * (i64::from(u32::MAX) + self.plan.reranked);
        *slot(&mut self.plan.priorities, thread) = Some(priority);
    }

    fn best(&mut self, ready: &[ThreadId]) -> Option<ThreadId> {
        let (plan, rng, peers) = (&mut self.plan, &mut self.rng, &self.peers);
        ready.iter().copied().min_by_key(|&thread| {
            let draw = || match peers.get(thread.index()) {
                _ if plan.in_order => 0,
                Some(&peers) if plan.by_role => shared_priority(rng, peers),
                _ => rng.u32(..).into(),
            };
            -*slot(&mut plan.priorities, thread).get_or_insert_with(draw)
        })
    }

    /// Threads have the same role if their first few steps are at the same places.
    fn learn_roles(&mut self, trace: &Trace) {
        let mut openings: Vec<Vec<Position>> = Vec::new();
        for step in &trace.steps {
            let opening = slot(&mut openings, step.thread);
            if opening.len() < OPENING {
                opening.push(step.point.position);
            }
        }
        let mut sizes: FxHashMap<_, u32> = FxHashMap::default();
        for opening in &openings {
            *sizes.entry(opening).or_default() += 1;
        }
        self.peers = openings.iter().map(|opening| sizes[opening]).collect();
    }
}

/// Low enough that the best of `peers` such priorities is like one ordinary priority.
fn shared_priority(rng: &mut Rng, peers: u32) -> i64 {
    let fraction = u64::from(rng.u32(..));
    (1..peers.min(64)).fold(fraction, |power, _| (power * fraction) >> 32) as i64
}

impl Policy for Box<Sampler> {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let choice = offer.choice;
        if let Some(thread) = offer.overdue {
            self.rerank(thread, 1);
            return Some(thread);
        }
        if let Some(one_in) = self.plan.one_in {
            if choice.can_continue && self.rng.u32(0..one_in) != 0 {
                return Some(choice.last);
            }
            return Some(choice.ready[self.rng.u32(0..choice.ready.len() as u32) as usize]);
        }
        if self.reaches_change(choice) {
            self.rerank(choice.last, -1);
        } else if self.plan.sticky && choice.can_continue {
            return Some(choice.last);
        }
        self.best(choice.ready)
    }
}
