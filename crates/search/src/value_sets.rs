//! A search for each of several sets of random values.
//!
//! Outcomes are only compared between runs with the same values, so each *set* has a [`Search`] of
//! its own. A program that draws nothing has one. Otherwise the first few sets share the work
//! equally, and more follow while they are cheap.
//!
//! Invariant: a proof covers the ordinary schedules of every set that was begun, and the hold-ups of
//! the first. Under the others, each hold-up gets one run.
//!
//! A retry races, and is only reached when `random() < 0.1`. The first set never draws that, and is
//! proved. The second always draws its lowest, and fails.

use photofinish_program::{Assumption, Assumptions, Program};

use crate::results::tally::Bug;
use crate::running::runner::Runner;
use crate::search::{Config, Search};
use crate::strategies::unproved::Unproved;

const FEWEST_SETS: usize = 6;
const MOST_SETS: usize = 250;
/// The work after which no more than the fewest are begun.
const CHEAP: u64 = 250_000;
/// The first set's start over the others, which is enough for most bugs.
const HEAD_START: u64 = 5_000;

#[derive(Debug)]
pub struct ValueSets {
    config: Config,
    sets: Vec<Set>,
}

#[derive(Debug)]
struct Set {
    search: Search,
    work: u64,
    /// For each of its bugs, the run of the whole search that first showed it.
    found_on: Vec<u64>,
}

/// A bug, and the search that found it.
#[derive(Debug, Clone, Copy)]
pub struct Found<'a> {
    pub search: &'a Search,
    pub bug: &'a Bug,
    /// The indexes of the set and of the bug in it, which hold as the search goes on.
    pub key: (usize, usize),
    pub found_on: u64,
}

impl ValueSets {
    pub fn new(config: Config) -> Self {
        let mut sets = Self {
            config,
            sets: Vec::new(),
        };
        sets.begin_set();
        sets
    }

    pub fn searches(&self) -> impl Iterator<Item = &Search> {
        self.sets.iter().map(|set| &set.search)
    }

    /// The sum of some count of each set's.
    pub fn total(&self, count: impl Fn(&Search) -> u64) -> u64 {
        self.searches().map(count).sum()
    }

    pub fn assumes(&self) -> Assumptions {
        let mut all = Assumptions::default();
        (self.searches()).for_each(|search| all.add_all(search.results().assumes));
        all
    }

    /// Most serious first, and each only under the first set that shows it. One that needs a hold-up
    /// is left out if it also shows without.
    pub fn bugs(&self) -> Vec<Found<'_>> {
        let mut all = Vec::<Found<'_>>::new();
        for (
            at,
            Set {
                search, found_on, ..
            },
        ) in self.sets.iter().enumerate()
        {
            for (index, (bug, &found_on)) in search.results().bugs.iter().zip(found_on).enumerate()
            {
                let key = (at, index);
                all.push(Found {
                    search,
                    bug,
                    key,
                    found_on,
                });
            }
        }
        all.sort_by_key(|found| (found.bug.is_timing(), found.bug.symptom.rank()));
        let mut kept = Vec::<Found<'_>>::new();
        for found in all {
            let repeats = |known: &Found<'_>| {
                known.bug.symptom == found.bug.symptom
                    && (known.key.0 != found.key.0
                        || known.bug.is_timing() != found.bug.is_timing())
            };
            if !kept.iter().any(repeats) {
                kept.push(found);
            }
        }
        kept
    }

    pub fn unproved(&self) -> Option<Unproved> {
        let reasons = self.searches().filter_map(Search::unproved);
        reasons.min_by_key(|reason| *reason == Unproved::Unfinished)
    }

    /// Makes good whatever a deadline cut short.
    pub fn resume(&mut self) {
        self.sets.iter_mut().for_each(|set| set.search.resume());
    }

    pub fn is_over(&self) -> bool {
        self.next_set().is_none()
    }

    /// Makes one more move, unless the search is over.
    pub fn advance(&mut self, runner: &mut Runner, program: &mut dyn Program) {
        let Some(index) = self.next_set() else {
            return;
        };
        let before = runner.work;
        self.sets[index].search.advance(runner, program);
        let runs = self.total(|search| search.results().executions);
        let set = &mut self.sets[index];
        set.work += runner.work - before;
        set.found_on.resize(set.search.results().bugs.len(), runs);
        if set.search.results().assumes.has(Assumption::RandomValues) {
            while self.sets.len() < FEWEST_SETS {
                self.begin_set();
            }
        }
        let is_cheap = self.sets.iter().map(|set| set.work).sum::<u64>() < CHEAP;
        if (FEWEST_SETS..MOST_SETS).contains(&self.sets.len())
            && is_cheap
            && self.sets[index].search.is_over()
            && self
                .searches()
                .all(|it| it.is_over() && it.results().bugs.is_empty())
        {
            self.begin_set();
        }
    }

    fn begin_set(&mut self) {
        self.sets.push(Set {
            search: Search::of_value_set(self.config.clone(), self.sets.len() as u32),
            work: if self.sets.is_empty() { 0 } else { HEAD_START },
            found_on: Vec::new(),
        });
    }

    fn next_set(&self) -> Option<usize> {
        let bugs = || {
            let all = self.searches().flat_map(|search| &search.results().bugs);
            all.filter(|_| !self.config.all)
        };
        let breaks = |bug: &Bug| bug.symptom.breaks() && !bug.is_timing();
        if self
            .searches()
            .any(|search| search.results().error.is_some())
            || bugs().any(breaks)
        {
            return None;
        }
        // Another set's hold-ups could only add a finding that is no more serious.
        let is_settled = bugs().any(|bug| bug.symptom.breaks());
        let open = self.sets.iter().enumerate().filter(|(_, set)| {
            !set.search.is_over() && (!is_settled || set.search.has_ordinary_runs_left())
        });
        open.min_by_key(|(_, set)| set.work).map(|(index, _)| index)
    }
}
