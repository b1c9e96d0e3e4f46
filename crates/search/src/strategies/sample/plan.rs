//! Draws the plan of a sampled run: where threads give way, and who goes then.

use fastrand::Rng;
use photofinish_program::Position;

use crate::strategies::sample::profile::{Profile, Site};
use crate::strategies::sample::random::draw;

/// The most switches that a run aims for, however long it is.
pub(crate) const MOST_SWITCHES: u32 = 200;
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

impl Method {
    /// That of the nth sample. Nothing is known of the bug, so each gets an equal share.
    pub fn in_rotation(nth: u64) -> Self {
        let all = [
            Self::Pct,
            Self::Lockstep,
            Self::Walk,
            Self::Edges,
            Self::Single,
        ];
        all[(nth % all.len() as u64) as usize]
    }
}

/// Which steps count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Among {
    All,
    Racing,
    Edges,
    At(Position),
}

/// When the running thread gives way.
#[derive(Debug)]
pub(crate) enum Pauses {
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
pub(crate) enum Ranking {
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
pub(crate) struct Plan {
    pub pauses: Pauses,
    pub ranking: Ranking,
    /// A thread gives way as soon as a better one is ready.
    pub yields: bool,
    /// After a pause, a role is drawn and one of its threads goes.
    pub hands_over: bool,
    pub priorities: Vec<Option<i64>>,
    pub reranked: i64,
}

pub(crate) struct Planner<'a> {
    pub profile: &'a Profile,
    pub rng: &'a mut Rng,
    /// How many have been sampled so far.
    pub runs: u64,
}

impl Planner<'_> {
    pub fn draw(&mut self, method: Method) -> Plan {
        use Ranking::{AsStarted, ByRole, Reversed, Shuffled, Unranked};
        // With nothing learnt yet, this is the serial run.
        if self.profile.sites.is_empty() {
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
                let step = self.rng.u32(1..=self.profile.racing_visits().max(1));
                (Pauses::Counted(vec![(Among::Racing, step)]), &[AsStarted])
            }
            Method::Lockstep => (self.draw_places(), &[AsStarted, Shuffled]),
            Method::Walk => (self.draw_chance(), &[Unranked]),
            Method::Edges => {
                let one_in = draw(self.rng, &[2, 3, 3, 4, 8]);
                (Pauses::Chance(Among::Edges, one_in), &[Unranked])
            }
        };
        let ranking = draw(self.rng, rankings);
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
        let profile = self.profile;
        let (among, count) = match (self.rng.u32(0..8), profile.racing_visits()) {
            (0, _) if self.runs >= EARLY_RUNS => (Among::All, profile.length),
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
        let Profile { sites, racing, .. } = self.profile;
        if racing.is_empty() || (self.runs >= EARLY_RUNS && self.rng.u32(0..5) == 0) {
            draw(self.rng, sites)
        } else {
            sites[draw(self.rng, racing)]
        }
    }

    fn draw_places(&mut self) -> Pauses {
        let first = self.draw_site();
        let others = draw(self.rng, &[0, 0, 1, 3]);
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
        let one_in = (1 << self.rng.u32(0..5)).max(self.profile.length / MOST_SWITCHES);
        match self.rng.u32(0..3) {
            // Which thread goes when one blocks is then all that varies.
            0 => Pauses::default(),
            1 => Pauses::Chance(Among::Racing, one_in),
            _ => Pauses::Chance(Among::All, one_in),
        }
    }
}
