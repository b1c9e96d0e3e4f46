//! Runs a search within its limits.

use photofinish_protocol::Reply;
use photofinish_report::options::{self, Options, Progress};
use photofinish_report::{Doubt, Report};
use photofinish_search::{
    Config, Deadline, Results, Runner, SamplerSeed, Search, Strategy, Unproved, ValuesSeed,
};

use crate::host::Host;
use crate::loaded::{Loaded, report_on};
use crate::reporter::Reporter;

/// Seconds between calls to the host.
const TICK: f64 = 0.05;
/// How long after the time limit a finding may still be simplified.
const GRACE: f64 = 0.5;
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
    let mut search = Search::new(Config {
        strategy: strategy(options.strategy),
        sampler: SamplerSeed(options.seed),
        values: ValuesSeed(options.seed),
        all: options.all,
    });
    let mut reporter = Reporter::new(after(GRACE), SamplerSeed(options.seed));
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
            break Some(Doubt::TimeLimit(limit));
        }
        let runs = results.executions + results.abandoned;
        if let Some(limit) = options.executions.filter(|&limit| runs >= limit) {
            break Some(Doubt::RunLimit(limit));
        }
        if results.bugs.len() > bugs_told {
            bugs_told = results.bugs.len();
            let report = reporter.report(loaded, &search, progress(results), None);
            host.send(Reply::Partial(report.into()));
        }
        if now - ticked >= TICK {
            ticked = now;
            host.send(Reply::Progress(progress(results)));
            if !host.keep_going() {
                break Some(Doubt::StoppedByUser);
            }
        }
        search.advance(&mut runner, &mut loaded.script);
        let cut = runner
            .deadline
            .is_some_and(|deadline| deadline.has_passed());
        if search.is_over() && !(cut && search.unproved() == Some(Unproved::Unfinished)) {
            break None;
        }
    };
    drop(runner);
    let mut report = reporter.report(loaded, &search, progress(search.results()), stopped);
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
