//! Reports on a search, as far as it has got.

use photofinish_explain as explain;
use photofinish_report::options::Progress;
use photofinish_report::{self as report, Doubt, Outcome, Report, Verdict};
use photofinish_search::{
    Bug, Deadline, Group, Limit, Results, Runner, SamplerSeed, Search, Symptom,
};

use crate::case::{Case, Inquiry};
use crate::doubts;
use crate::loaded::{Loaded, error, shown_output};

/// How many outcomes get a story, and how long their runs may be.
const STORIES: usize = 6;
const STORY_LENGTH: u64 = 5_000;
/// The longest run that is recorded to see what guards each variable.
const GUARDS_LENGTH: u64 = 50_000;

pub struct Reporter {
    /// Apart from the search's, so that explaining a finding changes nothing that follows.
    runner: Runner,
    sampler: SamplerSeed,
    /// One for each of the search's bugs that has been looked at.
    cases: Vec<Option<Case>>,
}

impl Reporter {
    /// Findings are simplified until `deadline`.
    pub fn new(deadline: Option<Deadline>, sampler: SamplerSeed) -> Self {
        Self {
            runner: Runner::until(deadline),
            sampler,
            cases: Vec::new(),
        }
    }

    /// `stop` is what ended the search from outside, if anything did.
    pub fn report(
        &mut self,
        loaded: &mut Loaded<'_, '_>,
        search: &Search,
        progress: Progress,
        stop: Option<Doubt>,
    ) -> Report {
        let results = search.results();
        let mut doubts = doubts::of_search(search, stop);
        let mut report = Report::new(loaded.options.seed);
        report.search.executions = progress.executions;
        report.search.abandoned = progress.abandoned;
        report.search.seconds = progress.seconds;
        report.error = error_of(results);
        if report.error.is_some() {
            return loaded.finish(report, &doubts);
        }
        let outcome = |group: &Group| Outcome {
            output: shown_output(&group.simplest.run.outcome),
            schedule: loaded.schedule(&group.simplest),
            runs: group.runs,
            story: None,
        };
        report.outcomes = results.outcomes.iter().map(outcome).collect();
        let too_long = matches!(doubts.first(), Some(Doubt::TooLarge | Doubt::StepLimit));
        self.add_findings(loaded, results, &mut report, &mut doubts);
        if report.findings.is_empty() {
            add_guards(loaded, results, &mut report, &mut doubts);
        } else if report.verdict_given(&doubts) == Verdict::Varies {
            add_stories(loaded, results, &mut report);
        }
        add_notes(results, too_long, &mut report);
        loaded.finish(report, &doubts)
    }

    fn add_findings(
        &mut self,
        loaded: &mut Loaded<'_, '_>,
        results: &Results,
        report: &mut Report,
        doubts: &mut Vec<Doubt>,
    ) {
        let bugs = &results.bugs;
        let needs_no_hold_up = |bug: &Bug| {
            (bugs.iter()).any(|other| other.symptom == bug.symptom && !other.is_timing())
        };
        let mut ranked: Vec<_> = bugs.iter().enumerate().collect();
        ranked.retain(|(_, bug)| !(bug.is_timing() && needs_no_hold_up(bug)));
        ranked.sort_by_key(|(_, bug)| (bug.is_timing(), bug.symptom.rank()));
        self.cases.resize_with(bugs.len(), || None);
        for (index, bug) in ranked {
            let Some(case) = self.case(loaded, results, index) else {
                let doubt = Doubt::Diverged;
                let note = format!("One run went wrong, but is not shown, as {doubt}.");
                report.notes.push(note);
                doubts.insert(0, doubt);
                continue;
            };
            let outcome = &case.witness.run.outcome;
            if case.symptom == Symptom::Differs && !results.has_outcome(outcome) {
                report.outcomes.push(Outcome {
                    output: shown_output(outcome),
                    schedule: case.facts.schedule.clone(),
                    runs: 0,
                    story: None,
                });
            }
            case.facts.found_on = Some(bug.group.found_on);
            case.facts.runs = bug.group.runs;
            case.facts.outcomes = report.outcomes.len();
            case.facts.every_schedule &= results.outcomes.is_empty();
            case.add_to(report, loaded);
            if !loaded.options.all {
                break;
            }
        }
        report.findings.sort_by_key(|finding| finding.kind);
    }

    /// Made once for each bug, and again only if the search has since come on a simpler run.
    fn case(
        &mut self,
        loaded: &mut Loaded<'_, '_>,
        results: &Results,
        index: usize,
    ) -> Option<&mut Case> {
        let Bug { symptom, group } = &results.bugs[index];
        let case = &mut self.cases[index];
        let outdone = |case: &Case| group.simplest.preemptions < case.witness.preemptions;
        if case.as_ref().is_none_or(outdone) {
            let usual = results.outcomes.first().map(|group| &group.simplest);
            let mut inquiry = Inquiry {
                loaded,
                runner: &mut self.runner,
                sampler: self.sampler,
                symptom: *symptom,
                usual,
            };
            let shrunk = inquiry.simplify(&group.simplest);
            *case = inquiry.prepare(shrunk);
        }
        case.as_mut()
    }
}

fn error_of(results: &Results) -> Option<report::Error> {
    let too_many = results.limit() == Some(Limit::Threads) && results.bugs.is_empty();
    let crowded = "The script passed the limit of 1,000 threads and tasks in one run.";
    match &results.error {
        Some((message, line)) => Some(error(message, *line)),
        None => too_many.then(|| error(crowded, None)),
    }
}

/// How each outcome came about.
fn add_stories(loaded: &mut Loaded<'_, '_>, results: &Results, report: &mut Report) {
    let runs = results.outcomes.iter().map(|group| &group.simplest);
    for (outcome, witness) in report.outcomes.iter_mut().zip(runs).take(STORIES) {
        if witness.run.length <= STORY_LENGTH
            && let Some(recording) = loaded.record(witness)
        {
            outcome.story = Some(explain::outcome_story(&loaded.source_facts, &recording));
        }
    }
}

/// What keeps the threads apart.
fn add_guards(
    loaded: &mut Loaded<'_, '_>,
    results: &Results,
    report: &mut Report,
    doubts: &mut Vec<Doubt>,
) {
    let usual = results.outcomes.first().map(|group| &group.simplest);
    let Some(witness) = usual.filter(|usual| usual.run.length <= GUARDS_LENGTH) else {
        return;
    };
    let Some(recording) = loaded.record(witness) else {
        return doubts.insert(0, Doubt::Diverged);
    };
    let proved = report.verdict_given(doubts) == Verdict::Safe;
    report.guards = explain::guards(&loaded.source_facts, &recording, proved);
    explain::observe(&mut report.observed, &recording);
}

fn add_notes(results: &Results, too_long: bool, report: &mut Report) {
    if results.more_outcomes {
        let kept = results.outcomes.len();
        report.notes.push(format!(
            "There are more outcomes than the {kept} that are listed."
        ));
    }
    if too_long && report.findings.is_empty() {
        report.notes.push(
            "Give its loops only a few turns. A race that takes millions to show on a real \
             machine needs one or two here."
                .into(),
        );
    }
    if results.drew_random && report.findings.is_empty() {
        report.notes.push(format!(
            "The script draws random values. Only those of seed {} were tried.",
            report.seed
        ));
    }
}
