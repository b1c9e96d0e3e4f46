//! Finds the smallest patch that a check accepts.
//!
//! A *candidate* is a patched script. Candidates are *tried*, which is to say checked, smallest
//! first. One that shows another bug is diagnosed in its turn, and the patches for that join the
//! queue. A first trial is brief, so that one candidate that cannot be decided does not use up the
//! time of the rest. If none is proved, those that were undecided get a full trial.
//!
//! Invariant: what is accepted has been tried, and no run of it failed, stuck or showed a race. Its
//! outcomes are ones that the original has in runs that pass.
//!
//! A script updates `total` and then `count`, with no lock. The first candidate locks `total`, and
//! its trial loses an update of `count`. The second widens that lock, and is proved.

use std::collections::BTreeSet;

use photofinish_explain::diagnose::clues::Clues;
use photofinish_report::{Finding, Pattern, Report, Verdict};

use crate::candidate::Candidate;
use crate::rewrite::patches;

const MOST_TRIALS: usize = 30;
/// How many patches one candidate may be made of.
const MOST_ROUNDS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Brief,
    Full,
}

pub struct Trial {
    pub report: Report,
    /// Of what is wrong with it, if anything is.
    pub clues: Option<Clues>,
}

pub trait Judge {
    /// `None` once there is no time for it, or the user has stopped the search.
    fn check(&mut self, source: &str, length: Length) -> Option<Trial>;

    /// Whether each outcome of the script that was last checked is one of the original's. True if
    /// no run of the original passes.
    fn keeps_outcomes(&mut self) -> bool;

    /// Hears of all that has been accepted, whenever there is more.
    fn accept(&mut self, best_first: &[Accepted]);
}

#[derive(Debug, Clone)]
pub struct Accepted {
    pub title: String,
    pub advice: String,
    pub source: String,
    pub report: Report,
}

struct Search<'a> {
    original: &'a str,
    before: &'a Report,
    queue: Vec<Candidate>,
    /// Nothing was wrong with these in a brief trial, or in a full one if they have a report.
    undecided: Vec<(Candidate, Option<Report>)>,
    seen: BTreeSet<String>,
    proved: Vec<Candidate>,
    accepted: Vec<Accepted>,
}

/// Looks for up to `wanted` fixes of `original`, of which a check said `before`. The judge hears of them.
pub fn search(
    original: &str,
    before: &Report,
    clues: &Clues,
    wanted: usize,
    judge: &mut dyn Judge,
) {
    let mut search = Search {
        original,
        before,
        queue: Vec::new(),
        undecided: Vec::new(),
        seen: BTreeSet::from([original.to_owned()]),
        proved: Vec::new(),
        accepted: Vec::new(),
    };
    search.extend(&Candidate::default(), before, clues);
    for _ in 0..MOST_TRIALS {
        if search.accepted.len() == wanted || search.try_next(judge).is_none() {
            break;
        }
    }
    if search.accepted.is_empty() {
        let tested = search.undecided.iter_mut();
        let mut tested = tested.filter_map(|(it, report)| Some((it.clone(), report.take()?)));
        if let Some((candidate, report)) = tested.next() {
            search.accept(&candidate, report, judge);
        }
    }
}

impl Search<'_> {
    fn extend(&mut self, parent: &Candidate, found: &Report, clues: &Clues) {
        let source = parent.source().unwrap_or(self.original);
        for patch in patches(source, clues, &parent.new_locks()) {
            if parent.can_take(&patch, found) && self.seen.insert(patch.source.clone()) {
                self.queue.push(parent.with(patch, self.original));
            }
        }
        self.queue.sort_by_key(|it| it.size);
    }

    fn next(&mut self) -> Option<(Candidate, Length)> {
        // Once there is a fix, only another idea is worth a trial, and not another way to spell that one.
        let is_new = |it: &Candidate| {
            self.proved.is_empty()
                || it.patches.len() == 1 && !self.proved.iter().any(|known| known.is_like(it))
        };
        self.queue.retain(is_new);
        if !self.queue.is_empty() {
            let is_only = self.queue.len() == 1 && self.undecided.is_empty();
            let is_needed = is_only && self.accepted.is_empty();
            let length = if is_needed {
                Length::Full
            } else {
                Length::Brief
            };
            return Some((self.queue.remove(0), length));
        }
        self.undecided.sort_by_key(|(it, _)| it.size);
        let (_, report) = self.undecided.first()?;
        (report.is_none() && self.accepted.is_empty())
            .then(|| (self.undecided.remove(0).0, Length::Full))
    }

    fn try_next(&mut self, judge: &mut dyn Judge) -> Option<()> {
        let (candidate, length) = self.next()?;
        let Trial { report, clues } = judge.check(candidate.source()?, length)?;
        let is_sound = is_sound(&report, clues.is_some(), self.before);
        if let Some(clues) = clues
            && self.accepted.is_empty()
            && candidate.patches.len() < MOST_ROUNDS
        {
            self.extend(&candidate, &report, &clues);
        }
        if !is_sound || !(candidate.only_waits() || judge.keeps_outcomes()) {
            return Some(());
        }
        if report.verdict == Verdict::Safe {
            self.accept(&candidate, report, judge);
            self.proved.push(candidate);
        } else {
            let is_final = length == Length::Full || !report.search.can_go_on;
            self.undecided.push((candidate, is_final.then_some(report)));
        }
        Some(())
    }

    fn accept(&mut self, candidate: &Candidate, report: Report, judge: &mut dyn Judge) {
        let (title, advice) = candidate.words();
        self.accepted.push(Accepted {
            title,
            advice,
            source: candidate.source().unwrap_or(self.original).into(),
            report,
        });
        judge.accept(&self.accepted);
    }
}

/// Whether nothing is wrong with a patched script, as far as its check went.
fn is_sound(after: &Report, has_clues: bool, before: &Report) -> bool {
    let finishes = !after.outcomes.is_empty();
    // A patch can hide a bug by keeping the script from getting that far.
    let gets_as_far =
        finishes || before.outcomes.is_empty() && after.search.executions + after.search.states > 0;
    let is_clean = match after.verdict {
        Verdict::Safe | Verdict::Inconclusive => !has_clues,
        Verdict::Varies | Verdict::Timing => after.findings.iter().all(|it| {
            it.orderly || only_shows_order(it) && !before.findings.iter().all(only_shows_order)
        }),
        _ => false,
    };
    is_clean && gets_as_far && after.sequential.is_none()
}

/// Whether it comes to no more than a line that depends on how far another thread had got.
pub fn only_shows_order(finding: &Finding) -> bool {
    !finding.breaks()
        && finding
            .pattern
            .is_none_or(|it| it == Pattern::OrderViolation)
}
