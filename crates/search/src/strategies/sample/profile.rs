//! What earlier runs show of a program's shape, to aim random schedules by.

use photofinish_program::{Point, Position, ThreadId};
use rustc_hash::FxHashMap;

use crate::causality::order::Order;
use crate::running::per_thread::slot;
use crate::running::trace::Trace;

/// How many steps tell what a thread does.
const OPENING: usize = 3;

/// A place where steps are taken.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Site {
    pub position: Position,
    /// By all threads together, in the last run that came here.
    pub visits: u32,
    /// By the thread that came most often.
    pub turns: u32,
    pub races: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Profile {
    pub sites: Vec<Site>,
    /// Indexes of the sites that have been seen in a race.
    pub racing: Vec<usize>,
    /// The steps of the last run that was looked at.
    pub length: u32,
    /// The most races in one run. The number of classes grows exponentially with it.
    pub most_races: usize,
    index: FxHashMap<Position, usize>,
    last_turns: FxHashMap<(ThreadId, Position), u32>,
    /// Of each thread. Threads have the same role if their first steps are at the same places.
    roles: Vec<usize>,
    role_sizes: Vec<u32>,
}

impl Profile {
    pub fn learn(&mut self, trace: &Trace, order: &Order) {
        self.length = trace.len();
        self.most_races = self.most_races.max(order.races.len());
        self.learn_roles(trace);
        self.learn_visits(trace);
        for position in order.racing_positions(trace) {
            if let Some(&index) = self.index.get(&position)
                && !std::mem::replace(&mut self.sites[index].races, true)
            {
                self.racing.push(index);
            }
        }
    }

    /// How many steps of a run are at sites that race.
    pub fn racing_visits(&self) -> u32 {
        self.racing
            .iter()
            .map(|&site| self.sites[site].visits)
            .sum()
    }

    pub fn races_at(&self, position: Position) -> bool {
        (self.index.get(&position)).is_some_and(|&index| self.sites[index].races)
    }

    /// Whether a thread is in the first two turns of its loop, or in the last.
    pub fn is_at_edge(&self, thread: ThreadId, at: Point) -> bool {
        at.occurrence < 2 || self.last_turns.get(&(thread, at.position)) == Some(&at.occurrence)
    }

    pub fn role(&self, thread: ThreadId) -> Option<usize> {
        self.roles.get(thread.index()).copied()
    }

    /// How many threads have this one's role, itself included.
    pub fn peers(&self, thread: ThreadId) -> u32 {
        self.role(thread).map_or(1, |role| self.role_sizes[role])
    }

    fn learn_visits(&mut self, trace: &Trace) {
        let mut counts = vec![(0, 0); self.sites.len()];
        for step in &trace.steps {
            let Point {
                position,
                occurrence,
            } = step.point;
            self.last_turns.insert((step.thread, position), occurrence);
            let index = *self.index.entry(position).or_insert_with(|| {
                counts.push((0, 0));
                self.sites.push(Site {
                    position,
                    visits: 0,
                    turns: 0,
                    races: false,
                });
                self.sites.len() - 1
            });
            let (visits, turns) = &mut counts[index];
            (*visits, *turns) = (*visits + 1, (occurrence + 1).max(*turns));
        }
        for (site, (visits, turns)) in self.sites.iter_mut().zip(counts) {
            if visits > 0 {
                (site.visits, site.turns) = (visits, turns);
            }
        }
    }

    fn learn_roles(&mut self, trace: &Trace) {
        let mut openings: Vec<Vec<Position>> = Vec::new();
        for step in &trace.steps {
            let opening = slot(&mut openings, step.thread);
            if opening.len() < OPENING {
                opening.push(step.point.position);
            }
        }
        let mut known = FxHashMap::default();
        self.roles.clear();
        self.role_sizes.clear();
        for opening in openings {
            let role = *known.entry(opening).or_insert_with(|| {
                self.role_sizes.push(0);
                self.role_sizes.len() - 1
            });
            self.role_sizes[role] += 1;
            self.roles.push(role);
        }
    }
}
