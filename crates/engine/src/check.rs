//! Runs a search within its limits, and reports on it.

use photofinish_explain as explain;
use photofinish_report::options::{self, Progress};
use photofinish_report::{self as report, Outcome, Report, Verdict};
use photofinish_search::{
    Bug, Config, Deadline, Gap, Group, Limit, Results, Runner, Search, Strategy, Symptom,
};

use crate::case::{Case, simplify};
use crate::host::Host;
use crate::subject::{Subject, error, shown_output};

/// Seconds between calls to the host.
const TICK: f64 = 0.05;
/// How long after the time limit a finding may still be simplified.
const GRACE: f64 = 0.5;
/// How many outcomes get a story, and how long their runs may be.
const STORIES: usize = 6;
const STORY_LENGTH: u64 = 5_000;
/// The longest run that is recorded to see what guards each variable.
const GUARDS_LENGTH: u64 = 50_000;

pub fn check(subject: &mut Subject<'_, '_>, host: &mut dyn Host) -> Report {
    let options = subject.options;
    let clock = host.clock();
    let began = clock();
    let after = |extra: f64| {
        let at = options.seconds? + began + extra;
        Some(Deadline { clock, at })
    };
    let mut runner = Runner::until(after(0.0));
    let mut search = Search::new(Config {
        strategy: strategy(options.strategy),
        seed: options.seed,
        all: options.all,
    });
    let mut reporter = Reporter {
        runner: Runner::until(after(GRACE)),
        cases: Vec::new(),
    };
    let progress = |results: &Results| Progress {
        executions: results.executions,
        abandoned: results.abandoned,
        seconds: clock() - began,
    };
    let (mut ticked, mut bugs_told) = (began, 0);
    let stopped = loop {
        let results = search.results();
        let now = clock();
        if let Some(limit) = options.seconds.filter(|&limit| now - began >= limit) {
            break Some(format!("the time limit of {limit} s was reached"));
        }
        let runs = results.executions + results.abandoned;
        if let Some(limit) = options.executions.filter(|&limit| runs >= limit) {
            let unit = if limit == 1 { "run" } else { "runs" };
            break Some(format!("the limit of {limit} {unit} was reached"));
        }
        if results.bugs.len() > bugs_told {
            bugs_told = results.bugs.len();
            host.partial(&reporter.report(subject, &search, progress(results), None));
        }
        if now - ticked >= TICK {
            ticked = now;
            host.progress(progress(results));
            if !host.keep_going() {
                break Some("you stopped it".into());
            }
        }
        search.advance(&mut runner, &mut subject.script);
        let cut = runner
            .deadline
            .is_some_and(|deadline| deadline.has_passed());
        if search.is_over() && !(cut && search.gap() == Some(Gap::Unfinished)) {
            break None;
        }
    };
    drop(runner);
    let mut report = reporter.report(subject, &search, progress(search.results()), stopped);
    report.search.seconds = progress(search.results()).seconds;
    report
}

fn strategy(strategy: options::Strategy) -> Strategy {
    match strategy {
        options::Strategy::Auto => Strategy::Auto,
        options::Strategy::Dpor => Strategy::Dpor,
        options::Strategy::Pct => Strategy::Pct,
        options::Strategy::Random => Strategy::Random,
    }
}

/// The only source of `safe`: the search left no gap, and saw nothing wrong.
fn is_safe(search: &Search) -> bool {
    let results = search.results();
    search.gap().is_none()
        && results.error.is_none()
        && results.bugs.is_empty()
        && results.outcomes.len() == 1
}

struct Reporter {
    /// Apart from the search's, so that explaining a finding changes nothing that follows.
    runner: Runner,
    /// One for each of the search's bugs that has been looked at.
    cases: Vec<Option<Case>>,
}

impl Reporter {
    fn report(
        &mut self,
        subject: &mut Subject<'_, '_>,
        search: &Search,
        progress: Progress,
        stopped: Option<String>,
    ) -> Report {
        let results = search.results();
        let mut report = Report::new(subject.options.seed);
        let why = |gap| match (gap, stopped) {
            (Gap::Unfinished, Some(limit)) => limit,
            (Gap::Unfinished, None) if !results.bugs.is_empty() => "it found a bug".into(),
            (gap @ (Gap::Sampled | Gap::TooLarge), Some(limit)) => format!("{gap}, and {limit}"),
            (gap, _) => gap.to_string(),
        };
        report.search = report::Search {
            exhaustive: search.gap().is_none(),
            executions: progress.executions,
            abandoned: progress.abandoned,
            seconds: progress.seconds,
            stopped: search.gap().map(why),
        };
        if let Some(error) = error_of(search) {
            (report.verdict, report.error) = (Verdict::Error, Some(error));
            report.search.exhaustive = false;
            return subject.finish(report);
        }
        let outcome = |group: &Group| Outcome {
            output: shown_output(&group.simplest.run.outcome),
            schedule: subject.schedule(&group.simplest),
            runs: group.runs,
            story: None,
        };
        report.outcomes = results.outcomes.iter().map(outcome).collect();
        self.add_findings(subject, results, &mut report);
        report.verdict = match report.findings.first() {
            Some(finding) => finding.kind,
            None if is_safe(search) => Verdict::Safe,
            None => Verdict::Inconclusive,
        };
        add_stories(subject, results, &mut report);
        if results.more_outcomes {
            let kept = results.outcomes.len();
            report.notes.push(format!(
                "There are more outcomes than the {kept} that are listed."
            ));
        }
        let too_long = matches!(search.gap(), Some(Gap::TooLarge | Gap::Limit(Limit::Steps)));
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
        subject.finish(report)
    }

    fn add_findings(
        &mut self,
        subject: &mut Subject<'_, '_>,
        results: &Results,
        report: &mut Report,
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
            let Some(case) = self.case(subject, results, index) else {
                let gap = Gap::Diverged;
                report
                    .notes
                    .push(format!("One run went wrong, but is not shown, as {gap}."));
                report.search.exhaustive = false;
                report.search.stopped = Some(gap.to_string());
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
            case.add_to(report, subject);
            if !subject.options.all {
                break;
            }
        }
        report.findings.sort_by_key(|finding| finding.kind);
    }

    /// Made once for each bug, and again only if the search has since come on a simpler run.
    fn case(
        &mut self,
        subject: &mut Subject<'_, '_>,
        results: &Results,
        index: usize,
    ) -> Option<&mut Case> {
        let Bug { symptom, group } = &results.bugs[index];
        let case = &mut self.cases[index];
        let outdone = |case: &Case| group.simplest.preemptions < case.witness.preemptions;
        if case.as_ref().is_none_or(outdone) {
            let usual = results.outcomes.first().map(|group| &group.simplest);
            let shrunk = simplify(subject, &mut self.runner, *symptom, &group.simplest, usual);
            *case = Case::prepare(subject, &mut self.runner, *symptom, shrunk, usual);
        }
        case.as_mut()
    }
}

fn error_of(search: &Search) -> Option<report::Error> {
    let results = search.results();
    let too_many = search.limit() == Some(Limit::Threads) && results.bugs.is_empty();
    match &results.error {
        Some((message, line)) => Some(error(message, *line)),
        None => too_many.then(too_many_threads),
    }
}

fn too_many_threads() -> report::Error {
    let message = "The script passed the limit of 1,000 threads and tasks in one run.";
    error(message, None)
}

/// How each outcome came about or, if nothing was found, what keeps the threads apart.
fn add_stories(subject: &mut Subject<'_, '_>, results: &Results, report: &mut Report) {
    let runs = results.outcomes.iter().map(|group| &group.simplest);
    if report.verdict == Verdict::Varies {
        for (outcome, witness) in report.outcomes.iter_mut().zip(runs).take(STORIES) {
            if witness.run.length <= STORY_LENGTH
                && let Some(recording) = subject.record(witness)
            {
                outcome.story = Some(explain::outcome_story(&subject.source_facts, &recording));
            }
        }
    } else if report.findings.is_empty()
        && let Some(witness) = runs.take(1).find(|run| run.run.length <= GUARDS_LENGTH)
    {
        match subject.record(witness) {
            Some(recording) => {
                report.guards = explain::guards(
                    &subject.source_facts,
                    &recording,
                    report.verdict == Verdict::Safe,
                );
                explain::observe(&mut report.observed, &recording);
            }
            None => {
                report.verdict = Verdict::Inconclusive;
                report.search.exhaustive = false;
                report.search.stopped = Some(Gap::Diverged.to_string());
            }
        }
    }
}
