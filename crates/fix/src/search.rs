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
use photofinish_report::{Report, Verdict};

use crate::presenting::size;
use crate::patch::{Outcomes, Patch};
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
    /// Of its first finding.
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

#[derive(Clone, Default)]
struct Candidate {
    /// Each is a patch of the one before.
    patches: Vec<Patch>,
    size: (usize, usize),
}

impl Candidate {
    fn source(&self) -> &str {
        self.patches.last().map_or("", |patch| &patch.source)
    }

    /// What its patches say, without repeats.
    fn words(&self, of: fn(&Patch) -> &String) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let all = self.patches.iter().map(|patch| of(patch).as_str());
        all.filter(|&it| seen.insert(it)).collect()
    }

    fn title(&self) -> String {
        self.words(|patch| &patch.title).join(". ")
    }
}

struct Search<'a> {
    original: &'a str,
    before: &'a Report,
    queue: Vec<Candidate>,
    /// Nothing was wrong with these in a brief trial, or in a full one if they have a report.
    undecided: Vec<(Candidate, Option<Report>)>,
    seen: BTreeSet<String>,
    accepted: Vec<Accepted>,
}

/// Looks for up to `wanted` fixes of `original`, of which a check said `before`. The judge hears of them.
pub fn search(original: &str, before: &Report, clues: &Clues, wanted: usize, judge: &mut dyn Judge) {
    let mut search = Search {
        original,
        before,
        queue: Vec::new(),
        undecided: Vec::new(),
        seen: BTreeSet::from([original.to_owned()]),
        accepted: Vec::new(),
    };
    search.extend(&Candidate::default(), clues);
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
    fn extend(&mut self, parent: &Candidate, clues: &Clues) {
        let source = parent.patches.last().map_or(self.original, |it| &it.source);
        let made: Vec<String> = (parent.patches.iter())
            .filter_map(|patch| patch.lock.clone())
            .collect();
        for patch in patches(source, clues, &made) {
            if self.seen.insert(patch.source.clone()) {
                let mut child = parent.clone();
                child.patches.push(patch);
                let (lines, moved) = size(self.original, child.source());
                let handicap: usize = child.patches.iter().map(|it| it.handicap).sum();
                child.size = (lines + handicap, moved);
                self.queue.push(child);
            }
        }
        self.queue.sort_by_key(|it| it.size);
    }

    fn next(&mut self) -> Option<(Candidate, Length)> {
        let is_new = |it: &Candidate| self.accepted.iter().all(|known| known.title != it.title());
        self.queue.retain(is_new);
        if !self.queue.is_empty() {
            let is_only = self.queue.len() == 1 && self.undecided.is_empty();
            let is_needed = is_only && self.accepted.is_empty();
            let length = if is_needed { Length::Full } else { Length::Brief };
            return Some((self.queue.remove(0), length));
        }
        self.undecided.sort_by_key(|(it, _)| it.size);
        let (_, report) = self.undecided.first()?;
        (report.is_none() && self.accepted.is_empty())
            .then(|| (self.undecided.remove(0).0, Length::Full))
    }

    fn try_next(&mut self, judge: &mut dyn Judge) -> Option<()> {
        let (candidate, length) = self.next()?;
        let Trial { report, clues } = judge.check(candidate.source(), length)?;
        if let Some(clues) = clues
            && self.accepted.is_empty()
            && candidate.patches.len() < MOST_ROUNDS
        {
            self.extend(&candidate, &clues);
        }
        let is_subset = (candidate.patches.iter()).all(|it| it.outcomes == Outcomes::Fewer);
        if !is_sound(&report, self.before) || !(is_subset || judge.keeps_outcomes()) {
            return Some(());
        }
        if report.verdict == Verdict::Safe {
            self.accept(&candidate, report, judge);
        } else {
            let is_final = length == Length::Full || !report.search.can_go_on;
            self.undecided.push((candidate, is_final.then_some(report)));
        }
        Some(())
    }

    fn accept(&mut self, candidate: &Candidate, report: Report, judge: &mut dyn Judge) {
        self.accepted.push(Accepted {
            title: candidate.title(),
            advice: candidate.words(|patch| &patch.advice).join(" "),
            source: candidate.source().into(),
            report,
        });
        judge.accept(&self.accepted);
    }
}

/// Whether nothing is wrong with a patched script, as far as its check went.
fn is_sound(after: &Report, before: &Report) -> bool {
    let finishes = !after.outcomes.is_empty();
    // A patch can hide a bug by keeping the script from getting that far.
    let gets_as_far = finishes
        || before.outcomes.is_empty() && after.search.executions + after.search.states > 0;
    let is_clean = match after.verdict {
        Verdict::Safe | Verdict::Inconclusive => true,
        Verdict::Varies => after.findings.iter().all(|finding| finding.orderly),
        _ => false,
    };
    is_clean && gets_as_far && after.sequential.is_none()
}
