//! Joins the results of two searches of one program, under the same values.
//!
//! Each search numbers threads as it meets them, so the other's are renumbered by their paths. The
//! *usual* outcome is the first that a search saw, and [`Symptom::Differs`] is relative to it.
//!
//! Invariant: the counts, outcomes and symptoms are those of one search that made this one's runs
//! and then the other's.
//!
//! One search only ever saw "2" printed, and the other only "1". Neither has a bug. Together they
//! have two outcomes, so the runs that printed "1" become one that differs.

use photofinish_program::{ThreadId, Threads};

use crate::findings::symptom::Symptom;
use crate::results::tally::{Bug, Group, Results};
use crate::running::witness::Witness;

impl Results {
    /// `ours` and `theirs` name the threads of these results and of `later`.
    pub fn merge(&mut self, ours: &mut Threads, later: Self, theirs: &Threads) {
        let runs_before = self.executions;
        let mut adopt = |mut group: Group| {
            group.found_on += runs_before;
            renumber(&mut group.simplest, |id| ours.find(&theirs.path(id)));
            group
        };
        let their_usual = later.outcomes.first();
        let usual_changes = their_usual.is_some_and(|it| self.differs(&it.simplest.run.outcome));
        for group in later.outcomes.into_iter().map(&mut adopt) {
            if usual_changes && self.differs(&group.simplest.run.outcome) {
                self.join_bug(Symptom::Differs, group.clone());
            }
            self.join_outcome(group);
        }
        for bug in later.bugs {
            let is_counted = usual_changes && bug.symptom == Symptom::Differs && !bug.is_timing();
            if !is_counted {
                self.join_bug(bug.symptom, adopt(bug.group));
            }
        }
        match (&mut self.overlong, later.overlong.map(adopt)) {
            (Some(known), Some(group)) => known.join(group),
            (known, group) => *known = known.take().or(group),
        }
        self.executions += later.executions;
        self.abandoned += later.abandoned;
        self.more_outcomes |= later.more_outcomes;
        self.assumes.add_all(later.assumes);
        self.incidentals.extend(later.incidentals);
        self.remarks.extend(later.remarks);
        self.concurrent |= later.concurrent;
        self.error = self.error.take().or(later.error);
        self.untracked = self.untracked.take().or(later.untracked);
        self.longest = self.longest.max(later.longest);
        self.blame_overlong();
    }

    /// Of several races behind one symptom, it joins the one that pauses on the same lines, or else
    /// the first.
    fn join_bug(&mut self, symptom: Symptom, group: Group) {
        let bug = Bug { symptom, group };
        let is_alike =
            |known: &&mut Bug| (known.symptom, known.is_timing()) == (bug.symptom, bug.is_timing());
        let pauses_elsewhere =
            |known: &&mut Bug| known.group.simplest.pauses != bug.group.simplest.pauses;
        let is_full = self.is_full();
        match (self.bugs.iter_mut().filter(is_alike)).min_by_key(pauses_elsewhere) {
            Some(known) => known.group.join(bug.group),
            None if is_full => {}
            None => self.bugs.push(bug),
        }
    }
}

fn renumber(witness: &mut Witness, mut ours: impl FnMut(ThreadId) -> ThreadId) {
    let held = witness.setup.hold_up.iter_mut().map(|it| &mut it.thread);
    let switched = (witness.switches.iter_mut()).flat_map(|it| [&mut it.from, &mut it.to]);
    let ran = witness.stints.iter_mut().map(|stint| &mut stint.thread);
    let delayed = witness.run.inner_delays.iter_mut().map(|it| &mut it.0);
    for thread in held.chain(switched).chain(ran).chain(delayed) {
        *thread = ours(*thread);
    }
}
