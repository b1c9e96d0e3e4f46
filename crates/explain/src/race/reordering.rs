//! Shapes that lie in which side of a change a read fell. The change may not have happened yet when
//! the run ends, so these also ask the passing run.

use photofinish_report::recording::ThreadIndex;

use super::chain::Chain;
use crate::run::Run;

/// A change that a read came too early to see.
#[derive(Debug, Clone)]
pub struct Missed {
    /// `None` if it never happened in this run.
    pub at: Option<usize>,
    pub thread: Option<ThreadIndex>,
    pub who: String,
    pub line: u32,
    pub what: String,
    /// It gives a variable, attribute or item a value, rather than calls a method.
    pub assigns: bool,
}

impl Missed {
    pub fn pending(&self) -> Option<(ThreadIndex, u32)> {
        self.thread
            .filter(|_| self.at.is_none() && self.line > 0)
            .map(|thread| (thread, self.line))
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

pub struct Comparison<'a> {
    pub run: &'a Run<'a>,
    pub passing: Option<&'a Run<'a>>,
    pub chain: &'a Chain,
}

impl Comparison<'_> {
    /// Reads in the chain, the nearest to the symptom first. A call such as `pop` reads too.
    fn reads(&self) -> Vec<usize> {
        let run = self.run;
        let looks = |at: usize| {
            let takes = run.events[at].result.is_some() || run.call(at).contains("pop");
            run.is_data(at)
                && !super::is_event_loops(run, at)
                && (run.reads(at) || run.events[at].raised || takes)
        };
        let changing: Vec<&str> = self.passing.map_or(Vec::new(), |passing| {
            let places = passing.recording.places.iter().zip(0..);
            let contended = places.filter(|&(_, index)| {
                let cell = passing.cell_of(photofinish_report::recording::PlaceIndex(index));
                passing
                    .uses(cell)
                    .first()
                    .is_some_and(|&at| passing.contended(at))
            });
            contended
                .map(|(place, _)| place.name.as_str())
                .take(1000)
                .collect()
        });
        let shared = |at: usize| {
            run.contended(at)
                || self.chain.statement.contains(&at)
                || changing.contains(&run.what(at))
        };
        let all = (0..self.chain.symptom.after.min(run.events.len())).rev();
        let all = all.filter(|&at| self.chain.includes(run, at) && looks(at) && shared(at));
        all.take(MOST_READS).collect()
    }

    /// The other thread's change that the read would have seen, had it come later.
    fn missed(&self, read: usize) -> Option<Missed> {
        let run = self.run;
        let describe = |within: &Run<'_>, change: usize, at| Missed {
            at,
            thread: within.thread_in(run, within.events[change].thread),
            who: within.who(change).into(),
            line: within.line(change),
            what: within.what(change).into(),
            assigns: within.call(change).is_empty(),
        };
        let later = run
            .next_change(read)
            .filter(|&change| run.concurrent(read, change));
        let Some(passing) = self.passing else {
            return later.map(|change| describe(run, change, Some(change)));
        };
        let twin = run.twin_in(passing, read)?;
        let source = passing.last_change(twin)?;
        let here = passing.twin_in(run, source);
        let foreign = passing.events[source].thread != passing.events[twin].thread;
        if !foreign || here.is_some_and(|change| change < read) {
            return None;
        }
        let mut missed = describe(passing, source, here);
        // Of several threads that run the same code, the one to name is the one paused just short of it.
        let switches = run.events[..=read]
            .iter()
            .rev()
            .filter_map(|event| event.preempted);
        let mut paused = switches.filter(|&(thread, span)| {
            thread != run.events[read].thread && run.first_line(span.line) == missed.line
        });
        if let (None, Some((thread, _))) = (here, paused.next()) {
            missed.thread = Some(thread);
        }
        Some(missed)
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
            let later = run
                .next_change(old)
                .filter(|&change| run.concurrent(old, change));
            let missed = self.missed(old).or_else(|| {
                let change = later?;
                Some(Missed {
                    at: later,
                    thread: Some(run.events[change].thread),
                    who: run.who(change).into(),
                    line: run.line(change),
                    what: run.what(change).into(),
                    assigns: run.call(change).is_empty(),
                })
            })?;
            let victim = run.events[old].thread;
            reads.iter().find_map(|&new| {
                let seen = self
                    .seen(new)
                    .filter(|&seen| Some(run.events[seen].thread) == missed.thread)?;
                let between = run.between(victim, old.min(new), old.max(new));
                let writes = between
                    .iter()
                    .any(|&at| run.changes(at) && run.is_data(at) && run.contended(at));
                let mixed = run.events[new].thread == victim
                    && !run.overlap(old, new)
                    && between.len() <= NEAR;
                (mixed && !writes).then(|| Reordering::Torn {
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

    fn swapped(&self, passing: &Run<'_>) -> Option<Reordering> {
        let run = self.run;
        let changes = (0..run.events.len()).rev().filter(|&at| {
            run.changes(at)
                && run.contended(at)
                && run.line(at) > 0
                && !super::is_event_loops(run, at)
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
