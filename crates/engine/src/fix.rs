//! Looks for a patch that a check accepts. The `fix` crate proposes, and this judges.

use photofinish_explain::diagnose::clues::Clues;
use photofinish_fix::{Accepted, Judge, Length, Trial, as_pasted, only_shows_order, unified_diff};
use photofinish_protocol::{Mending, Reply};
use photofinish_report::Report;
use photofinish_report::fix::{Fix, Fixes};
use photofinish_report::options::Options;
use photofinish_search::{Deadline, Outcome};
use photofinish_syntax::{paste, with_few_turns};

use crate::effort::Effort;
use crate::host::Host;
use crate::loaded::{report_on, with_loaded};
use crate::searching::search;

/// A brief trial has this many times less time, or fewer runs, than a check.
const BRIEFER: f64 = 5.0;

/// Sends the host the fixes so far, whenever there are more.
pub fn fix(
    source: &str,
    mending: &Mending,
    options: &Options,
    host: &mut (dyn Host + Send),
) -> Fixes {
    let clock = host.clock();
    let mut court = Court {
        deadline: (options.seconds).map(|limit| clock() + Mending::CHECKS * limit),
        pasted: source,
        tidied: paste::tidy(source).map_or_else(|_| source.into(), |it| it.source),
        name: &mending.name,
        options,
        host,
        stopped: false,
        outcomes: Vec::new(),
        fixes: Fixes::default(),
    };
    let original = court.tidied.clone();
    let small = mending.is_broken.then(|| court.race_when_small(&original));
    let Trial { report, clues } =
        (small.flatten()).unwrap_or_else(|| court.try_script(source, Length::Full));
    if let Some(error) = report.error {
        return Fixes::of_error(error);
    }
    court.fixes.verdict = report.verdict;
    court.fixes.needed = clues.is_some() || report.findings.iter().any(|it| !it.orderly);
    if let Some(clues) = clues {
        court
            .host
            .send(Reply::FixesSoFar(court.fixes.clone().into()));
        photofinish_fix::search(&original, &report, &clues, mending.wanted, &mut court);
    }
    if court.fixes.fixes.is_empty() {
        court.fixes.reason = reason(&report, court.fixes.tried, court.stopped);
    }
    court.fixes
}

fn reason(report: &Report, tried: u32, stopped: bool) -> String {
    match (tried, report.findings.first()) {
        _ if stopped => Fixes::STOPPED.into(),
        (0, None) => format!("Nothing was found to fix. {}", report.coverage),
        (0, Some(found)) if found.orderly => format!("No race was found. {}", found.summary),
        (0, _) => "No patch is known for this kind of bug.".into(),
        (1, _) => "One patch was tried, and its check did not pass.".into(),
        (many, _) => format!("{many} patches were tried, and none passed its check."),
    }
}

struct Court<'a> {
    pasted: &'a str,
    tidied: String,
    name: &'a str,
    options: &'a Options,
    host: &'a mut (dyn Host + Send),
    deadline: Option<f64>,
    stopped: bool,
    /// Those of the last trial.
    outcomes: Vec<Outcome>,
    fixes: Fixes,
}

impl Court<'_> {
    /// The trial of a smaller size of the script, if that shows a race. Its lines are the same, so the
    /// race is a lead for the script itself, where it may take far longer to find.
    fn race_when_small(&mut self, source: &str) -> Option<Trial> {
        let trial = self.try_script(&with_few_turns(source)?, Length::Brief);
        let found = trial.report.findings.first()?;
        let is_race = found.diff.is_some() && found.pattern.is_some() && !only_shows_order(found);
        is_race.then_some(trial)
    }

    fn limits(&self, length: Length) -> Options {
        let left = self.deadline.map(|deadline| deadline - self.host.clock()());
        let share = if length == Length::Brief {
            BRIEFER
        } else {
            1.0
        };
        Options {
            seconds: (self.options.seconds.zip(left)).map(|(limit, left)| left.min(limit / share)),
            executions: (self.options.executions).map(|limit| (limit as f64 / share).ceil() as u64),
            all: false,
            resume: false,
            ..self.options.clone()
        }
    }

    fn try_script(&mut self, source: &str, length: Length) -> Trial {
        let options = self.limits(length);
        let mut clues: Option<Clues> = None;
        let mut host = UntilRace {
            host: self.host,
            stopped: &mut self.stopped,
            raced: false,
        };
        let report = report_on(source, &options, |loaded| {
            let mut effort = Effort::new(loaded);
            let (report, reporter) = search(loaded, &mut effort, &mut host);
            clues = reporter.clues(loaded, report.verdict);
            let first = effort.search.searches().take(1);
            let groups = first.flat_map(|it| &it.results().outcomes);
            self.outcomes = groups.map(|it| it.simplest.run.outcome.clone()).collect();
            Ok(report)
        });
        Trial { report, clues }
    }
}

impl Judge for Court<'_> {
    fn check(&mut self, source: &str, length: Length) -> Option<Trial> {
        self.stopped |= !self.host.keep_going();
        let has_time = self.limits(length).seconds.is_none_or(|left| left > 0.0);
        (has_time && !self.stopped).then_some(())?;
        let trial =
            (self.race_when_small(source)).unwrap_or_else(|| self.try_script(source, length));
        self.fixes.tried += 1;
        (!self.stopped).then_some(trial)
    }

    fn keeps_outcomes(&mut self) -> bool {
        let options = Options {
            all: true,
            ..self.limits(Length::Brief)
        };
        let clock = self.host.clock();
        let kept = with_loaded(&self.tidied, &options, |loaded| {
            let mut effort = Effort::new(loaded);
            let deadline = options.seconds.map(|limit| clock() + limit);
            effort.runner.deadline = deadline.map(|at| Deadline { clock, at });
            loop {
                effort
                    .search
                    .advance(&mut effort.runner, &mut loaded.script);
                let first = effort.search.searches().next();
                let results = first.expect("there is a first set of values").results();
                if self.outcomes.iter().all(|it| results.has_outcome(it)) {
                    return Ok(true);
                }
                let so_far = effort.progress(0.0);
                let is_spent = deadline.is_some_and(|at| clock() >= at)
                    || (options.executions)
                        .is_some_and(|limit| so_far.executions + so_far.abandoned >= limit);
                if is_spent || effort.search.is_over() {
                    return Ok(results.outcomes.is_empty());
                }
            }
        });
        kept.unwrap_or(false)
    }

    fn accept(&mut self, best_first: &[Accepted]) {
        let fix = |it: &Accepted| {
            let source = as_pasted(self.pasted, &self.tidied, &it.source);
            Fix {
                title: it.title.clone(),
                advice: it.advice.clone(),
                diff: unified_diff(self.name, self.pasted, &source),
                source,
                verdict: it.report.verdict,
                coverage: coverage(&it.report),
                assumes: it.report.assumes.clone(),
                report: Some(it.report.clone().into()),
            }
        };
        self.fixes.fixes = best_first.iter().map(fix).collect();
        self.host.send(Reply::FixesSoFar(self.fixes.clone().into()));
    }
}

fn coverage(report: &Report) -> String {
    match report.findings.first() {
        Some(found) => format!(
            "No run failed or got stuck, but the output can still differ. {} {}",
            found.summary, report.coverage
        ),
        None => report.coverage.clone(),
    }
}

/// Ends a trial at its first race, where a check would go on to look for something worse.
struct UntilRace<'a> {
    host: &'a mut (dyn Host + Send),
    stopped: &'a mut bool,
    raced: bool,
}

impl Host for UntilRace<'_> {
    fn clock(&self) -> fn() -> f64 {
        self.host.clock()
    }

    fn send(&mut self, reply: Reply) {
        if let Reply::Partial(report) = reply {
            self.raced = report.findings.iter().any(|it| !only_shows_order(it));
        }
    }

    fn keep_going(&mut self) -> bool {
        *self.stopped |= !self.host.keep_going();
        !(*self.stopped || self.raced)
    }
}
