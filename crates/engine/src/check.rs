//! Runs a search within its limits.

use photofinish_protocol::Reply;
use photofinish_report::options::{self, Options, Progress};
use photofinish_report::{Doubt, Report};
use photofinish_search::{
    Config, Deadline, Runner, SamplerSeed, Strategy, Unproved, ValueSets, ValuesSeed,
};

use crate::host::Host;
use crate::loaded::{Loaded, report_on};
use crate::reporter::Reporter;

/// Seconds between calls to the host.
const TICK: f64 = 0.05;
/// How long after the time limit a finding may still be simplified.
const GRACE: f64 = 0.5;
/// Seconds after which a search has gone on long enough that it might be lost.
const GUARDS_WAIT: f64 = 0.25;

/// Searches the schedules of a script, as it was pasted.
pub fn check(source: &str, options: &Options, host: &mut (dyn Host + Send)) -> Report {
    report_on(source, options, |loaded| Ok(search(loaded, host)))
}

fn search(loaded: &mut Loaded<'_, '_>, host: &mut dyn Host) -> Report {
    let options = loaded.options;
    let clock = host.clock();
    let began = clock();
    let after = |extra: f64| {
        let at = options.seconds? + began + extra;
        Some(Deadline { clock, at })
    };
    let mut runner = Runner::until(after(0.0));
    let mut search = ValueSets::new(Config {
        strategy: strategy(options.strategy),
        sampler: SamplerSeed(options.seed),
        values: ValuesSeed(options.seed),
        all: options.all,
    });
    let mut reporter = Reporter::new(after(GRACE), SamplerSeed(options.seed));
    let progress = |search: &ValueSets| Progress {
        executions: search.total(|it| it.results().executions),
        abandoned: search.total(|it| it.results().abandoned),
        seconds: clock() - began,
    };
    let (mut ticked, mut bugs_told, mut guards_told) = (began, 0, false);
    let mut has_news = false;
    let stopped = loop {
        let so_far = progress(&search);
        let now = clock();
        if let Some(limit) = options.seconds.filter(|&limit| now - began >= limit) {
            break Some(Doubt::TimeLimit(limit));
        }
        let runs = so_far.executions + so_far.abandoned;
        if let Some(limit) = options.executions.filter(|&limit| runs >= limit) {
            break Some(Doubt::RunLimit(limit));
        }
        if has_news {
            let report = reporter.report(loaded, &search, so_far, None);
            host.send(Reply::Partial(report.into()));
        }
        if now - ticked >= TICK {
            ticked = now;
            host.send(Reply::Progress(so_far));
            if !host.keep_going() {
                break Some(Doubt::StoppedByUser);
            }
        }
        if !guards_told && bugs_told == 0 && so_far.executions > 0 && now - began >= GUARDS_WAIT {
            guards_told = true;
            let report = reporter.report(loaded, &search, so_far, Some(Doubt::Unfinished));
            host.send(Reply::Fallback(report.into()));
        }
        search.advance(&mut runner, &mut loaded.script);
        let bugs = search.total(|it| it.results().bugs.len() as u64);
        has_news = std::mem::replace(&mut bugs_told, bugs) != bugs;
        if has_news {
            let mut send = |report: Report| host.send(Reply::Fallback(report.into()));
            reporter.hand_over(loaded, &search, progress(&search), &mut send);
        }
        let cut = runner
            .deadline
            .is_some_and(|deadline| deadline.has_passed());
        if search.is_over() && !(cut && search.unproved() == Some(Unproved::Unfinished)) {
            break None;
        }
    };
    drop(runner);
    let mut report = reporter.report(loaded, &search, progress(&search), stopped);
    report.search.seconds = progress(&search).seconds;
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
