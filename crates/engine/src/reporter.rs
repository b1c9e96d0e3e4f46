//! Reports on a search, as far as it has got.

use photofinish_explain as explain;
use photofinish_explain::diagnose::clues::Clues;
use photofinish_protocol::Reply;
use photofinish_report::options::Progress;
use photofinish_report::recording::Recording;
use photofinish_report::{self as report, Doubt, Finding, Report, Verdict};
use photofinish_search::{
    Bug, Deadline, Found, Limit, Reduction, Results, Runner, SamplerSeed, Search, Symptom,
    ValueSets, Witness,
};
use rustc_hash::FxHashMap;

use crate::case::{self, Case, Inquiry};
use crate::loaded::{Loaded, error};
use crate::{assumes, behind_order, cut_short, doubts, harness, notes, spread};

/// How many outcomes get a story, and how long their runs may be.
const STORIES: usize = 6;
const STORY_LENGTH: u64 = 5_000;
/// The longest run that is recorded to see what guards each variable.
const GUARDS_LENGTH: u64 = 50_000;

pub struct Reporter {
    /// Apart from the search's, so that explaining a finding changes nothing that follows.
    runner: Runner,
    sampler: SamplerSeed,
    /// By the key of each of the search's bugs that has been looked at.
    cases: FxHashMap<(usize, usize), Option<Case>>,
    /// The keys of those that were found behind a difference in order, and are not the simplest.
    races: Vec<(usize, usize)>,
    /// Of a run that finished, or of the start of a long one. `Some(None)` if it did not happen again.
    usual: Option<Option<Recording>>,
    /// The last that was handed over, with its key, so that its run need not be recorded again.
    as_found: Option<((usize, usize), Case)>,
    /// The findings of the last report.
    told: Vec<Finding>,
    /// The key of the first of them that is more than a difference in order.
    lead: Option<(usize, usize)>,
}

impl Reporter {
    /// Findings are simplified until `deadline`.
    pub fn new(deadline: Option<Deadline>, sampler: SamplerSeed) -> Self {
        Self {
            runner: Runner::until(deadline),
            sampler,
            cases: FxHashMap::default(),
            races: Vec::new(),
            usual: None,
            as_found: None,
            told: Vec::new(),
            lead: None,
        }
    }

    /// For the bug that the last report leads with. One with no proof may still have seen an update lost.
    pub fn clues(&self, loaded: &Loaded<'_, '_>, verdict: Verdict) -> Option<Clues> {
        match verdict {
            Verdict::Inconclusive => {
                Clues::of_lost_update(&loaded.source_facts, self.usual.as_ref()?.as_ref()?)
            }
            _ => Some(self.cases.get(&self.lead?)?.as_ref()?.clues(loaded)),
        }
    }

    /// Sends the most serious bug at once if it is new, as explaining it might never end: first with
    /// no more than its schedule, and then with the story of the run as it was found.
    pub fn hand_over(
        &mut self,
        loaded: &mut Loaded<'_, '_>,
        search: &ValueSets,
        progress: Progress,
        send: &mut dyn FnMut(Reply),
    ) {
        let bugs = search.bugs();
        let Some(found) = bugs.first().filter(|it| !self.cases.contains_key(&it.key)) else {
            return;
        };
        let Bug { symptom, group } = found.bug;
        if cut_short::is_in_vain(loaded, &group.simplest) {
            return;
        }
        let mut report = blank(loaded, progress);
        report.findings.clone_from(&self.told);
        let mut bare = report.clone();
        let kind = case::kind(*symptom, &group.simplest);
        let schedule = loaded.schedule(&group.simplest);
        bare.findings
            .insert(0, explain::unexplained(kind, schedule, found.found_on));
        send(Reply::Fallback(
            loaded.finish(bare, &[Doubt::Unfinished]).into(),
        ));
        if let Some(mut case) = Case::as_found(loaded, *symptom, &group.simplest)
            && case.gap().is_none()
        {
            (case.facts.found_on, case.facts.runs) = (Some(found.found_on), group.runs);
            case.add_to(&mut report, loaded);
            report.findings.sort_by_key(|finding| finding.kind);
            let is_named = report.findings.iter().all(|it| it.pattern.is_some());
            let report = loaded.finish(report, &[Doubt::Unfinished]).into();
            // Such a run can hardly be made simpler, and what is left to add takes several more.
            let is_worth_showing = is_named && case.is_long() && case.witness.preemptions <= 1;
            send(if is_worth_showing {
                Reply::Partial(report)
            } else {
                Reply::Fallback(report)
            });
            self.as_found = Some((found.key, case));
        }
    }

    /// A lost update that a short run has shown. The search's next runs are whole ones, and slow.
    pub fn preview(
        loaded: &mut Loaded<'_, '_>,
        lost: &Witness,
        so_far: Progress,
    ) -> Option<Report> {
        let symptom =
            Symptom::of(&lost.run.ending).filter(|_| !cut_short::is_in_vain(loaded, lost))?;
        let mut case = Case::as_found(loaded, symptom, lost)?;
        (case.facts.found_on, case.facts.runs) = (Some(so_far.executions), 1);
        let mut report = blank(loaded, so_far);
        case.add_to(&mut report, loaded);
        Some(loaded.finish(report, &[Doubt::Unfinished]))
    }

    /// `stop` is what ended the search from outside, if anything did.
    pub fn report(
        &mut self,
        loaded: &mut Loaded<'_, '_>,
        search: &ValueSets,
        progress: Progress,
        stop: Option<Doubt>,
    ) -> Report {
        let bugs = search.bugs();
        let mut doubts = doubts::of_search(search, stop);
        let mut report = blank(loaded, progress);
        report.search.checks = search.total(Search::checks);
        let preemptions = search.searches().map(Search::covered_preemptions);
        report.search.preemptions = preemptions.min().flatten();
        let reductions = search.searches().filter_map(Search::reduction);
        report.search.reduction = reductions
            .map(reduction)
            .max_by_key(|&it| it == report::Reduction::States);
        report.error = search
            .searches()
            .find_map(|it| error_of(it.results(), &bugs));
        if report.error.is_some() {
            return loaded.finish(report, &doubts);
        }
        // Outcomes under other values are not to be compared with these.
        let shown = bugs
            .first()
            .map(|found| found.search)
            .or(search.searches().next());
        let results = shown.expect("there is a first set of values").results();
        let groups = results.outcomes.iter();
        report.outcomes = groups
            .map(|it| loaded.outcome(&it.simplest, it.runs))
            .collect();
        self.add_findings(loaded, &bugs, &mut report, &mut doubts);
        if let Some(error) = report.error {
            return loaded.finish(Report::of_error(report.seed, error), &doubts);
        }
        if report.findings.is_empty() {
            report.endless_loop = results.endless_loop.filter(|_| results.outcomes.is_empty());
            report.assumes = assumes::of_search(search);
            harness::hold_to_its_end(loaded, search, &mut report, &mut doubts);
            let concurrent = search.searches().any(|it| it.results().concurrent);
            self.add_guards(loaded, results, concurrent, &mut report, &mut doubts);
        } else if report.verdict_given(&doubts) == Verdict::Varies {
            add_stories(loaded, results, &mut report);
        }
        notes::add(search, results, &mut report);
        self.told.clone_from(&report.findings);
        loaded.finish(report, &doubts)
    }

    fn add_findings(
        &mut self,
        loaded: &mut Loaded<'_, '_>,
        bugs: &[Found<'_>],
        report: &mut Report,
        doubts: &mut Vec<Doubt>,
    ) {
        self.lead = None;
        for found in bugs {
            let results = found.search.results();
            if cut_short::is_in_vain(loaded, &found.bug.group.simplest) {
                doubts.push(Doubt::Unfinished);
                continue;
            }
            let Some(case) = self.case(loaded, found) else {
                let doubt = Doubt::Diverged;
                let note = format!("One run went wrong, but is not shown, as {doubt}.");
                report.notes.push(note);
                doubts.insert(0, doubt);
                continue;
            };
            if report.findings.is_empty() && results.outcomes.is_empty() {
                report.error = case.gap();
            }
            let differing = case.late.as_ref().unwrap_or(&case.witness);
            if case.symptom == Symptom::Differs && !results.has_outcome(&differing.run.outcome) {
                // The search keeps no count of runs with a hold-up, so this one stands alone.
                report.outcomes.push(loaded.outcome(differing, 1));
            }
            if report.findings.is_empty() && case.witness.setup.value_set != 0 {
                let note =
                    "This run depends on the random values that it draws. Its schedule fixes them.";
                report.notes.push(note.into());
            }
            case.facts.found_on = Some(found.found_on);
            case.facts.runs = found.bug.group.runs;
            case.facts.outcomes = report.outcomes.len();
            case.facts.every_schedule &= results.outcomes.is_empty();
            case.add_to(report, loaded);
            report.guards = case.unguarded(loaded, &report.findings);
            // Behind a difference that is only one of order, there may be a race.
            let is_bug = report.findings.iter().any(|it| !it.orderly);
            self.lead = self.lead.or(is_bug.then_some(found.key));
            if !loaded.options.all && is_bug {
                report.findings.retain(|finding| !finding.orderly);
                break;
            }
        }
        if !loaded.options.all {
            report.findings.truncate(1);
        }
        report
            .findings
            .sort_by_key(|finding| (finding.orderly, finding.kind));
    }

    /// Made once for each bug, and again only if the search has since come on a simpler run.
    fn case(&mut self, loaded: &mut Loaded<'_, '_>, found: &Found<'_>) -> Option<&mut Case> {
        let Bug { symptom, group } = found.bug;
        let results = found.search.results();
        let case = self.cases.entry(found.key).or_default();
        let outdone = |case: &Case| {
            group.simplest.preemptions < case.witness.preemptions
                && !self.races.contains(&found.key)
        };
        if case.as_ref().is_none_or(outdone) {
            let usual = results.outcomes.first();
            let mut inquiry = Inquiry {
                loaded,
                runner: &mut self.runner,
                sampler: self.sampler,
                symptom: *symptom,
                usual: usual.map(|group| &group.simplest),
            };
            let shrunk = inquiry.simplify(&group.simplest);
            let as_found = self.as_found.take().filter(|(key, _)| *key == found.key);
            *case = inquiry.prepare_from(shrunk, as_found.map(|(_, case)| case));
        }
        let is_open =
            *symptom == Symptom::Differs && !found.bug.is_timing() && results.outcomes.len() > 2;
        if is_open
            && case
                .as_ref()
                .is_some_and(|it| !behind_order::shows_race(it, loaded))
            && let Some(race) =
                behind_order::find_race(loaded, &mut self.runner, self.sampler, results)
        {
            *case = Some(race);
            self.races.push(found.key);
        }
        case.as_mut()
    }

    /// What keeps the threads apart, or what no thread ran.
    fn add_guards(
        &mut self,
        loaded: &mut Loaded<'_, '_>,
        results: &Results,
        concurrent: bool,
        report: &mut Report,
        doubts: &mut Vec<Doubt>,
    ) {
        let whole = results.outcomes.first().map(|group| &group.simplest);
        if whole.is_some() && !concurrent {
            report.sequential = Some(explain::sequential(&[]));
        }
        let mut runs = whole.into_iter().chain(&results.glimpse);
        let Some(witness) = runs.find(|it| it.run.length <= GUARDS_LENGTH) else {
            return;
        };
        let Some(recording) = self.usual.get_or_insert_with(|| loaded.record(witness)) else {
            return doubts.insert(0, Doubt::Diverged);
        };
        if report.sequential.is_some() {
            let uncalled = photofinish_syntax::uncalled(loaded.source, &recording.entered);
            report.sequential = Some(explain::sequential(&uncalled));
        }
        let proved = report.verdict_given(doubts) == Verdict::Safe;
        report.guards = explain::guards(&loaded.source_facts, recording, proved);
        let spread = concurrent
            .then(|| spread::record(loaded, witness))
            .flatten();
        let shares_nothing = report.guards.is_empty();
        if let Some(spread) = &spread {
            let mut more = explain::guards(&loaded.source_facts, spread, proved);
            more.retain(|new| report.guards.iter().all(|it| it.variable != new.variable));
            report.guards.extend(more);
            report.guards.sort_by_key(|guard| !guard.unguarded);
        }
        let is_unexplained = (report.guards.iter()).any(|it| it.unguarded && !it.loses_update);
        if proved && is_unexplained && spread::has_update(recording) {
            for lost in spread::lost_updates(loaded, witness) {
                report.guards.retain(|it| it.variable != lost.variable);
                report.guards.insert(0, lost);
            }
        }
        if !proved {
            let seen = spread.as_ref().filter(|_| shares_nothing);
            report.known = explain::known(&loaded.source_facts, seen.unwrap_or(recording), report);
        }
        explain::observe(&mut report.observed, recording);
    }
}

fn blank(loaded: &Loaded<'_, '_>, progress: Progress) -> Report {
    let mut report = Report::new(loaded.options.seed);
    report.search.executions = progress.executions;
    report.search.abandoned = progress.abandoned;
    report.search.states = progress.states;
    report.search.seconds = progress.seconds;
    report
}

fn reduction(reduction: Reduction) -> report::Reduction {
    match reduction {
        Reduction::Commuting => report::Reduction::Commuting,
        Reduction::States => report::Reduction::States,
    }
}

fn error_of(results: &Results, bugs: &[Found<'_>]) -> Option<report::Error> {
    let too_many = results.limit() == Some(Limit::Threads) && bugs.is_empty();
    let crowded = "The script passed the limit of 1,000 threads and unfinished tasks in one run.";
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
