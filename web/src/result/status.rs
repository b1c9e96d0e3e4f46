//! The bar above the result: the verdict or the search's progress, and Stop.

use photofinish_report::lines::said;
use photofinish_report::{Report, Verdict};
use yew::prelude::*;

use crate::state::{Action, Phase, Shown, Store, on};
use crate::words::{count, duration};

pub fn bar(store: &Store, on_stop: &Callback<()>) -> Html {
    let busy = store.phase != Phase::Idle;
    let fresh = store.shown.as_ref().filter(|_| !store.is_stale());
    let clock = match (store.phase, fresh) {
        (Phase::Loading, _) => "Loading Python…".into(),
        (Phase::Searching(progress), _) => {
            effort(progress.executions, progress.states, progress.seconds)
        }
        (Phase::Idle, Some(shown)) if shown.replayed => "one run, replayed".into(),
        (Phase::Idle, Some(shown)) if shown.report.verdict != Verdict::Error => {
            let search = &shown.report.search;
            effort(search.executions, search.states, search.seconds)
        }
        (Phase::Idle, _) => String::new(),
    };
    let (class, verdict) = match fresh {
        Some(shown) if !busy || shown.report.verdict.is_finding() => {
            (shown.report.verdict.name(), shown.report.verdict.name())
        }
        _ if busy => ("searching", "searching"),
        _ if store.is_stale() => ("outdated", "out of date"),
        _ => ("outdated", "not checked"),
    };
    let is_orderly =
        |shown: &&Shown| (shown.report.findings.first()).is_some_and(|found| found.orderly);
    let orderly = fresh.filter(is_orderly).map(|_| "orderly");
    let spoken = fresh.filter(|_| !busy).map(|shown| spoken(&shown.report));
    html! {
        <div class={classes!("bar", busy.then_some("busy"))}>
            <h2 class={classes!("verdict", class, orderly)}>{ verdict }</h2>
            <span class="clock">{ clock }</span>
            <span class="unseen" role="status">{ spoken }</span>
            if busy {
                <button onclick={on_stop.reform(|_| ())}>{ "Stop" }</button>
            } else if store.playing.is_some() {
                <button onclick={on(&store.dispatcher(), || Action::Play(None))}>{ "Show the explanation" }</button>
            }
        </div>
    }
}

fn effort(runs: u64, states: u64, seconds: f64) -> String {
    let states = (states > 0).then(|| count(states, "state"));
    let parts = [Some(count(runs, "run")), states, Some(duration(seconds))];
    Vec::from_iter(parts.into_iter().flatten()).join(" · ")
}

/// What a screen reader says when a check ends.
fn spoken(report: &Report) -> String {
    match (report.findings.first(), &report.error) {
        (Some(finding), _) => format!("{}. {}", finding.title, finding.summary),
        (_, Some(error)) => {
            let line = error
                .line
                .map(|line| format!(" on line {}", said(line, error.file.as_deref())))
                .unwrap_or_default();
            format!("Error{line}. {}", error.message)
        }
        _ => {
            let assumes = report.assumes.iter().map(|it| format!(" Assumes: {it}"));
            format!(
                "{}. {}{}",
                report.verdict.name(),
                report.coverage,
                String::from_iter(assumes)
            )
        }
    }
}
