//! Shapes that lie in which side of a change a read fell. The change may not have happened yet when
//! the run ends, so these also ask the passing run.
//!
//! An event's *twin* is the same event in the other run. A read is blamed only if its twin saw
//! something else. If the main thread reads `result` as `None` here, and its twin read 42 from a
//! worker's write that comes later here, or never, then the read is [`Reordering::Early`].

use photofinish_report::recording::{Call, Op, Path, ThreadIndex};

use super::chain::Chain;
use crate::diagnose::site::{Party, Site};
use crate::diagnose::timeline::Timeline;

/// A change that a read came too early to see.
#[derive(Debug, Clone)]
pub struct Missed {
    /// `None` if it never happened in this run.
    pub at: Option<usize>,
    pub author: Party,
    pub site: Site,
    pub path: Path,
    /// It gives a variable, attribute or item a value, rather than calls a method.
    pub assigns: bool,
}

impl Missed {
    /// The change is an event of `within`, which is `run` or the passing run.
    fn of(run: &Timeline<'_>, within: &Timeline<'_>, change: usize, at: Option<usize>) -> Self {
        let thread = within.events[change].thread;
        let here = at
            .map(|at| run.events[at].thread)
            .or_else(|| within.thread_in(run, thread));
        Self {
            at,
            author: here.map_or(Party::InPassingRun(thread), Party::Here),
            site: within.site(change),
            path: within.path(change),
            assigns: within.call(change).is_none(),
        }
    }

    pub fn pending(&self) -> Option<(ThreadIndex, u32)> {
        let thread = self.author.here()?;
        (self.at.is_none() && self.site.line > 0).then_some((thread, self.site.line))
    }
}

#[derive(Debug, Clone)]
pub enum Reordering {
    /// One read is before the other thread's update, and one is after it.
    Torn {
        old: usize,
        missed: Missed,
        new: usize,
        seen: usize,
    },
    Early {
        read: usize,
        missed: Missed,
    },
    /// In the passing run, the read came before this change.
    Late {
        read: usize,
        change: usize,
    },
    /// In the passing run, these two changes came the other way round.
    Swapped {
        first: usize,
        second: usize,
    },
}

/// How many of the chain's last reads are examined.
const MOST_READS: usize = 60;

/// How many of the changes to a container are looked through for one that a read missed.
const MOST_PARTS: usize = 20;

pub struct Comparison<'a> {
    pub run: &'a Timeline<'a>,
    pub passing: Option<&'a Timeline<'a>>,
    pub chain: &'a Chain,
}

impl Comparison<'_> {
    /// Reads in the chain, the nearest to the symptom first. A call such as `pop` reads too.
    fn reads(&self) -> Vec<usize> {
        let run = self.run;
        let looks = |at: usize| {
            let takes =
                run.events[at].result.is_some() || run.call(at).is_some_and(Call::takes_an_item);
            run.is_data(at)
                && !run.is_event_loops(at)
                && (run.reads(at) || run.events[at].raised || takes)
        };
        let changing: Vec<&Path> = self.passing.map_or(Vec::new(), |passing| {
            let places = passing.recording.places.iter().zip(0..);
            let contended = places.filter(|&(_, index)| {
                let cell = passing.cell_of(photofinish_report::recording::PlaceIndex(index));
                passing
                    .uses(cell)
                    .first()
                    .is_some_and(|&at| passing.contended(at))
            });
            contended.map(|(place, _)| &place.path).take(1000).collect()
        });
        let shared = |at: usize| {
            run.contended(at)
                || self.chain.statement.contains(&at)
                || run
                    .place_of(at)
                    .is_some_and(|place| changing.contains(&&place.path))
        };
        let all = (0..self.chain.symptom.after.min(run.events.len())).rev();
        let all = all.filter(|&at| self.chain.includes(run, at) && looks(at) && shared(at));
        all.take(MOST_READS).collect()
    }

    /// The other thread's change that the read would have seen, had it come later.
    fn missed(&self, read: usize) -> Option<Missed> {
        let run = self.run;
        let Some(passing) = self.passing else {
            return self.next_change(read);
        };
        let twin = run.twin_in(passing, read)?;
        let is_foreign = |&at: &usize| passing.events[at].thread != passing.events[twin].thread;
        // A whole container holds what several threads put in it, and any of them may be missing.
        let depth = if run.is_whole(read) { MOST_PARTS } else { 1 };
        let uses = passing.uses(passing.cell(twin)?).iter().rev().copied();
        let sources =
            uses.filter(|&at| at < twin && passing.changes(at) && passing.overlap(at, twin));
        let is_over = |source: usize| {
            let author = passing.thread_in(run, passing.events[source].thread);
            let last = author.and_then(|it| run.between(it, 0, read).last());
            last.is_some_and(|&at| run.events[at].op == Op::End)
        };
        let (source, here) = (sources.take(depth).take_while(is_foreign).enumerate())
            .filter(|&(nth, source)| nth == 0 || !is_over(source))
            .map(|(_, source)| (source, passing.twin_in(run, source)))
            .find(|(_, here)| here.is_none_or(|change| change >= read))?;
        let mut missed = Missed::of(run, passing, source, here);
        // Of several threads that run the same code, the one to name is the one paused just short of it.
        let switches = run.events[..=read]
            .iter()
            .rev()
            .filter_map(|event| event.preempted);
        let mut paused = switches.filter(|&(thread, span)| {
            thread != run.events[read].thread && run.first_line(span.line) == missed.site.line
        });
        if let (None, Some((thread, _))) = (here, paused.next()) {
            missed.author = Party::Here(thread);
        }
        Some(missed)
    }

    fn next_change(&self, read: usize) -> Option<Missed> {
        let run = self.run;
        let change = run
            .next_change(read)
            .filter(|&change| run.concurrent(read, change))?;
        Some(Missed::of(run, run, change, Some(change)))
    }

    /// The other thread's change that the read saw.
    fn seen(&self, read: usize) -> Option<usize> {
        self.run
            .last_change(read)
            .filter(|&change| self.run.concurrent(change, read))
    }

    pub fn torn(&self) -> Option<Reordering> {
        const NEAR: usize = 40;
        let run = self.run;
        let reads = self.reads();
        reads.iter().find_map(|&old| {
            let missed = self.missed(old).or_else(|| self.next_change(old))?;
            let victim = run.events[old].thread;
            reads.iter().find_map(|&new| {
                let seen = self
                    .seen(new)
                    .filter(|&seen| Party::Here(run.events[seen].thread) == missed.author)?;
                let between = run.between(victim, old.min(new), old.max(new));
                let writes = between
                    .iter()
                    .any(|&at| run.changes(at) && run.is_data(at) && run.contended(at));
                let mixed = run.events[new].thread == victim
                    && !run.overlap(old, new)
                    && between.len() <= NEAR;
                // A write further up the same function belongs to the next turn, and so to another update.
                let is_next_turn = missed.at.is_none_or(|at| at > seen)
                    && missed.site.line < run.line(seen)
                    && run
                        .source
                        .enclosing(missed.site.span, run.events[seen].span)
                        .is_some();
                (mixed && !writes && !is_next_turn).then(|| Reordering::Torn {
                    old,
                    missed: missed.clone(),
                    new,
                    seen,
                })
            })
        })
    }

    /// The read nearest the symptom that fell on the other side of a change than in the passing run.
    pub fn misplaced(&self) -> Option<Reordering> {
        let run = self.run;
        let reads = self.reads();
        let early = |&read: &usize| {
            Some(Reordering::Early {
                read,
                missed: self.missed(read)?,
            })
        };
        let Some(passing) = self.passing else {
            return reads
                .iter()
                .filter(|read| self.chain.statement.contains(read))
                .find_map(early);
        };
        let late = |&read: &usize| {
            let change = self.seen(read)?;
            let twin = run.twin_in(passing, read)?;
            let was_later = run
                .twin_in(passing, change)
                .is_none_or(|there| there > twin);
            was_later.then_some(Reordering::Late { read, change })
        };
        let differs = |&&read: &&usize| {
            let (here, there) = (
                &run.events[read],
                run.twin_in(passing, read).map(|twin| &passing.events[twin]),
            );
            there.is_some_and(|there| {
                here.value.is_none()
                    || (&here.value, &here.result, here.raised)
                        != (&there.value, &there.result, there.raised)
            })
        };
        let misplaced = reads
            .iter()
            .filter(differs)
            .find_map(|read| early(read).or_else(|| late(read)));
        misplaced.or_else(|| self.swapped(passing))
    }

    fn swapped(&self, passing: &Timeline<'_>) -> Option<Reordering> {
        let run = self.run;
        let changes = (0..run.events.len()).rev().filter(|&at| {
            run.changes(at)
                && run.contended(at)
                && run.line(at) > 0
                && !run.is_event_loops(at)
                && self.chain.includes(run, at)
                && (run.is_data(at) || run.events[at].value.is_some())
        });
        changes.take(MOST_READS).find_map(|second| {
            let first = self.seen(second)?;
            let reversed = run.twin_in(passing, first)? > run.twin_in(passing, second)?;
            reversed.then_some(Reordering::Swapped { first, second })
        })
    }
}
