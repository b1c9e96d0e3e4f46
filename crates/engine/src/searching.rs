//! Runs a search within its limits.

use std::mem;

use photofinish_protocol::Reply;
use photofinish_report::{Doubt, Report};
use photofinish_search::{Deadline, SamplerSeed, Search, Unproved};

use crate::effort::Effort;
use crate::host::Host;
use crate::loaded::Loaded;
use crate::reporter::Reporter;

/// Seconds between calls to the host.
const TICK: f64 = 0.05;
/// How long after the time limit a run may still finish. One that is cut short has to be made again.
const SLACK: f64 = 0.1;
/// How long after the time limit a finding may still be simplified.
const GRACE: f64 = 0.5;
/// Seconds after which a search has gone on long enough that it might be lost.
const GUARDS_WAIT: f64 = 0.25;

/// The reporter can tell more of what was found.
pub fn search(
    loaded: &mut Loaded<'_, '_>,
    effort: &mut Effort,
    host: &mut dyn Host,
) -> (Report, Reporter) {
    let options = loaded.options;
    let clock = host.clock();
    let began = clock() - effort.earlier;
    let after = |extra: f64| {
        let at = options.seconds? + began + extra;
        Some(Deadline { clock, at })
    };
    effort.runner.deadline = after(SLACK);
    let mut reporter = Reporter::new(after(GRACE), SamplerSeed(options.seed));
    let (mut ticked, mut bugs_told, mut guards_told) = (began, 0, false);
    let (mut has_news, mut loss_told) = (false, false);
    let stopped = loop {
        let now = clock();
        let so_far = effort.progress(now - began);
        if let Some(limit) = options.seconds.filter(|&limit| now - began >= limit) {
            break Some(Doubt::TimeLimit(limit));
        }
        let runs = so_far.executions + so_far.abandoned;
        if let Some(limit) = options.executions.filter(|&limit| runs >= limit) {
            break Some(Doubt::RunLimit(limit));
        }
        if has_news {
            let report = reporter.report(loaded, &effort.search, so_far, None);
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
            let report = reporter.report(loaded, &effort.search, so_far, Some(Doubt::Unfinished));
            host.send(Reply::Fallback(report.into()));
        }
        effort
            .search
            .advance(&mut effort.runner, &mut loaded.script);
        let search = &effort.search;
        let bugs = search.total(|it| it.results().bugs.len() as u64);
        has_news = mem::replace(&mut bugs_told, bugs) != bugs;
        if has_news {
            let progress = effort.progress(clock() - began);
            reporter.hand_over(loaded, search, progress, &mut |reply| host.send(reply));
        }
        let lost = search.searches().find_map(Search::lost_update);
        if let Some(lost) = lost.filter(|_| bugs == 0 && !mem::replace(&mut loss_told, true))
            && let Some(report) = Reporter::preview(loaded, lost, effort.progress(clock() - began))
        {
            guards_told = true;
            host.send(Reply::Partial(report.into()));
        }
        let cut = (effort.runner.deadline).is_some_and(|deadline| deadline.has_passed());
        if search.is_over() && !(cut && search.unproved() == Some(Unproved::Unfinished)) {
            break None;
        }
    };
    effort.runner.forget_run();
    let mut report = reporter.report(
        loaded,
        &effort.search,
        effort.progress(clock() - began),
        stopped,
    );
    report.search.seconds = clock() - began;
    (report, reporter)
}
