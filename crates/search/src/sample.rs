//! Random schedules. Each method aims at another kind of bug.

use std::mem;

use fastrand::Rng;

use crate::order::Order;
use crate::policy::{Offer, Policy, slot};
use crate::program::{Choice, Point, Position, Program, Run, Setup};
use crate::runner::Runner;
use crate::survey::{Site, Survey};
use crate::threads::ThreadId;
use crate::trace::Trace;

/// The most switches that a run aims for, however long it is.
const MOST_SWITCHES: u32 = 200;
/// The first runs try only the commonest bug: one preemption, at a step that races.
const EARLY_RUNS: u64 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// Priorities that change at a few steps, for bugs that need a few threads in one order.
    Pct,
    /// One switch, at any step that races, for bugs that need one value among many.
    Single,
    /// Every thread gives way at the same places, for bugs that need them all in one state.
    Lockstep,
    /// Random switches.
    Walk,
    /// Random switches in the first and last turns of loops, whose length then does not matter.
    Edges,
}

/// Which steps count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Among {
    All,
    Racing,
    Edges,
    At(Position),
}

/// When the running thread gives way.
#[derive(Debug)]
enum Pauses {
    /// After so many more steps of each sort.
    Counted(Vec<(Among, u32)>),
    /// At these places, in one turn of their loop or in every turn.
    Everyone {
        places: Vec<Position>,
        turn: Option<u32>,
    },
    /// At one such step in so many.
    Chance(Among, u32),
}

impl Default for Pauses {
    fn default() -> Self {
        Self::Counted(Vec::new())
    }
}

/// Which thread goes when the last one does not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Ranking {
    #[default]
    AsStarted,
    Reversed,
    Shuffled,
    /// Nine threads that do the same get as much of a chance, between them, as one that differs.
    ByRole,
    /// Drawn anew each time.
    Unranked,
}

#[derive(Debug, Default)]
struct Plan {
    pauses: Pauses,
    ranking: Ranking,
    /// A thread gives way as soon as a better one is ready.
    yields: bool,
    /// After a pause, a role is drawn and one of its threads goes.
    hands_over: bool,
    priorities: Vec<Option<i64>>,
    reranked: i64,
}

/// Draws only `u32`s, so that it makes the same choices on every platform.
#[derive(Debug)]
pub(crate) struct Sampler {
    pub survey: Survey,
    rng: Rng,
    runs: u64,
    order: Order,
    plan: Plan,
}

pub(crate) fn draw<T: Copy>(rng: &mut Rng, among: &[T]) -> T {
    among[rng.u32(0..among.len() as u32) as usize]
}

impl Sampler {
    pub fn new(seed: u64) -> Self {
        Self {
            survey: Survey::default(),
            rng: Rng::with_seed(seed),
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
        let trace = &runner.trace;
        // Seven, so that every method has its turn.
        if (self.runs <= 16 || self.runs.is_multiple_of(7))
            && setup.hold_up.is_none()
            && self.order.analyse(trace, trace.len()).is_ok()
        {
            self.survey.learn(trace, &self.order);
        }
        run
    }

    fn draw_plan(&mut self, method: Method) -> Plan {
        use Ranking::{AsStarted, ByRole, Reversed, Shuffled, Unranked};
        // With nothing learnt yet, this is the serial run.
        if self.survey.sites.is_empty() {
            return Plan::default();
        }
        let (pauses, rankings): (_, &[Ranking]) = match method {
            Method::Pct if self.runs < EARLY_RUNS => {
                (self.draw_changes(), &[AsStarted, Reversed, ByRole])
            }
            Method::Pct => (
                self.draw_changes(),
                &[AsStarted, Reversed, Shuffled, Shuffled, ByRole, ByRole],
            ),
            Method::Single => {
                let step = self.rng.u32(1..=self.survey.racing_visits().max(1));
                (Pauses::Counted(vec![(Among::Racing, step)]), &[AsStarted])
            }
            Method::Lockstep => (self.draw_places(), &[AsStarted, Shuffled]),
            Method::Walk => (self.draw_chance(), &[Unranked]),
            Method::Edges => {
                let one_in = draw(&mut self.rng, &[2, 3, 3, 4, 8]);
                (Pauses::Chance(Among::Edges, one_in), &[Unranked])
            }
        };
        let ranking = draw(&mut self.rng, rankings);
        Plan {
            pauses,
            ranking,
            yields: matches!(ranking, Shuffled | ByRole) && self.rng.u32(0..4) == 0,
            hands_over: method == Method::Single
                || method == Method::Pct && self.rng.u32(0..2) == 0,
            ..Plan::default()
        }
    }

    fn draw_changes(&mut self) -> Pauses {
        let count = match self.rng.u32(0..8) {
            _ if self.runs < EARLY_RUNS => 1,
            0 => 0,
            1..=3 => 1,
            4 | 5 => 2,
            6 => 3,
            _ => self.rng.u32(3..7),
        };
        Pauses::Counted((0..count).map(|_| self.draw_change()).collect())
    }

    fn draw_change(&mut self) -> (Among, u32) {
        let survey = &self.survey;
        let (among, count) = match (self.rng.u32(0..8), survey.racing_visits()) {
            (0, _) if self.runs >= EARLY_RUNS => (Among::All, survey.length),
            (1 | 2, visits @ 1..) => (Among::Racing, visits),
            _ => {
                // A long loop must not crowd out a line that runs once, nor its own first turns.
                let site = self.draw_site();
                let halvings = self.rng.u32(0..=site.visits.ilog2());
                (Among::At(site.position), site.visits >> halvings)
            }
        };
        (among, self.rng.u32(1..=count.max(1)))
    }

    /// Mostly one that has raced. A lock that is taken later can hide a race from the runs so far.
    fn draw_site(&mut self) -> Site {
        let Survey { sites, racing, .. } = &self.survey;
        if racing.is_empty() || (self.runs >= EARLY_RUNS && self.rng.u32(0..5) == 0) {
            draw(&mut self.rng, sites)
        } else {
            sites[draw(&mut self.rng, racing)]
        }
    }

    fn draw_places(&mut self) -> Pauses {
        let first = self.draw_site();
        let others = draw(&mut self.rng, &[0, 0, 1, 3]);
        let mut places = vec![first.position];
        places.extend((0..others).map(|_| self.draw_site().position));
        let turn = match self.rng.u32(0..4) {
            0 => Some(0),
            1 => Some(self.rng.u32(0..first.turns)),
            _ => None,
        };
        Pauses::Everyone { places, turn }
    }

    fn draw_chance(&mut self) -> Pauses {
        let one_in = (1 << self.rng.u32(0..5)).max(self.survey.length / MOST_SWITCHES);
        match self.rng.u32(0..3) {
            // Which thread goes when one blocks is then all that varies.
            0 => Pauses::default(),
            1 => Pauses::Chance(Among::Racing, one_in),
            _ => Pauses::Chance(Among::All, one_in),
        }
    }

    fn pauses(&mut self, thread: ThreadId, at: Point) -> bool {
        let survey = &self.survey;
        let counts = |among| match among {
            Among::All => true,
            Among::Racing => survey.races_at(at.position),
            Among::Edges => survey.races_at(at.position) && survey.is_at_edge(thread, at),
            Among::At(position) => position == at.position,
        };
        match &mut self.plan.pauses {
            Pauses::Counted(changes) => {
                let before = changes.len();
                changes.retain_mut(|(among, left)| {
                    *left -= u32::from(counts(*among));
                    *left > 0
                });
                changes.len() < before
            }
            Pauses::Everyone { places, turn } => {
                places.contains(&at.position)
                    && turn.map_or(at.occurrence < MOST_SWITCHES, |turn| turn == at.occurrence)
            }
            Pauses::Chance(among, one_in) => counts(*among) && self.rng.u32(0..*one_in) == 0,
        }
    }

    /// Moves a thread above (1) or below (-1) all the others.
    fn rerank(&mut self, thread: ThreadId, direction: i64) {
        self.plan.reranked += 1;
        let priority = direction * (i64::from(u32::MAX) + self.plan.reranked);
        *slot(&mut self.plan.priorities, thread) = Some(priority);
    }

    fn best(&mut self, ready: &[ThreadId]) -> Option<ThreadId> {
        let (plan, rng, survey) = (&mut self.plan, &mut self.rng, &self.survey);
        if plan.ranking == Ranking::Unranked {
            return Some(draw(rng, ready));
        }
        ready.iter().copied().min_by_key(|&thread| {
            let first = || match plan.ranking {
                Ranking::AsStarted | Ranking::Unranked => 0,
                Ranking::Reversed => thread.0.into(),
                Ranking::Shuffled => rng.u32(..).into(),
                Ranking::ByRole => shared_priority(rng, survey.peers(thread)),
            };
            -*slot(&mut plan.priorities, thread).get_or_insert_with(first)
        })
    }

    /// One of `others`, with each of their roles as likely as the next.
    fn draw_by_role(&mut self, mut others: Vec<ThreadId>) -> ThreadId {
        let survey = &self.survey;
        let mut roles: Vec<_> = others.iter().map(|&thread| survey.role(thread)).collect();
        roles.sort_unstable();
        roles.dedup();
        let role = draw(&mut self.rng, &roles);
        others.retain(|&thread| survey.role(thread) == role);
        draw(&mut self.rng, &others)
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
        let &Choice { last, ready, .. } = choice;
        if let Some(thread) = offer.overdue {
            self.rerank(thread, 1);
            return Some(thread);
        }
        if !choice.at.is_some_and(|at| self.pauses(last, at)) {
            let goes_on = choice.can_continue && !self.plan.yields;
            return if goes_on {
                Some(last)
            } else {
                self.best(ready)
            };
        }
        self.rerank(last, -1);
        let others: Vec<_> = ready.iter().copied().filter(|&it| it != last).collect();
        if others.is_empty() {
            return Some(last);
        }
        if self.plan.hands_over {
            let thread = self.draw_by_role(others);
            self.rerank(thread, 1);
            return Some(thread);
        }
        self.best(&others)
    }
}
