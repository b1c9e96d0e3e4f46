//! The parts of a report that belong to no one finding.

use std::collections::BTreeMap;

use photofinish_report::world::Comparison;
use photofinish_report::{Error, Guard, Outcome, Report, Sequential, Verdict};
use yew::prelude::*;

use super::{can_be_played, line_button, line_link, play_button};
use crate::state::{Action, Dispatch, Shown, on};
use crate::words::count;

/// More outcomes than this would bury the page.
const MOST_OUTCOMES: usize = 50;
const MOST_LINES: usize = 40;

pub fn unsupported() -> Html {
    html! {
        <div class="headline">
            <h3>{ "This browser cannot run the engine" }</h3>
            <p>
                { "Photofinish pauses Python threads with WebAssembly's JavaScript Promise Integration. \
                   It works in Chrome and Edge 137, Firefox 153 and Safari 27, or later." }
            </p>
            <p class="remark">{ "You can still edit and share the script here, or check it with the photofinish command." }</p>
        </div>
    }
}

pub fn without_finding(shown: &Shown, dispatch: &Dispatch) -> Html {
    let (report, replayed) = (&*shown.report, shown.replayed);
    if let Some(error) = &report.error {
        return html! { <>{ failure_to_run(error, dispatch) }{ notes(report) }</> };
    }
    let safe = report.verdict == Verdict::Safe;
    let title = match (safe, replayed) {
        (true, _) if report.sequential.is_some() => "Nothing concurrent ran",
        (true, _) => "No order breaks it",
        (false, true) => "That schedule shows no bug",
        (false, false) if report.guards.iter().any(|it| it.unguarded) => {
            "Nothing found, but not all is guarded"
        }
        (false, false) if !report.guards.is_empty() => "Guarded, but not proved",
        (false, false) => "Nothing found so far",
    };
    let smaller = report
        .smaller
        .as_ref()
        .filter(|it| it.apply(&shown.source).is_some());
    html! {
        <>
            <div class="headline">
                <h3>{ title }</h3>
                <p>{ report.coverage.trim_start_matches(&format!("{title}. ")) }</p>
                if let Some(smaller) = &report.smaller { <p class="remark">{ &smaller.advice }</p> }
                if !report.assumes.is_empty() {
                    <div class="assumes">
                        <h4>{ "This assumes" }</h4>
                        <ul>{ for report.assumes.iter().map(|each| html! { <li>{ each }</li> }) }</ul>
                    </div>
                }
            </div>
            { guards("Unguarded", report.guards.iter().filter(|guard| guard.unguarded), dispatch) }
            if let Some(driver) = report.sequential.as_ref().and_then(|it| it.driver.as_ref()) {
                <section class="printed"><p>{ Sequential::INVITATION }</p>{ output(driver) }</section>
            }
            <div class="actions">
                if smaller.is_some() {
                    <button class="primary" onclick={on(dispatch, || Action::TrySmaller)}>{ "Try the smaller script" }</button>
                }
                if report.search.can_go_on && !replayed {
                    <button class={classes!(smaller.is_none().then_some("primary"))} onclick={on(dispatch, || Action::KeepSearching)}>{ "Keep searching" }</button>
                }
                { play_button(dispatch, None, "Be the scheduler") }
            </div>
            { notes(report) }
            { guards("What protects each shared variable", report.guards.iter().filter(|guard| !guard.unguarded), dispatch) }
            if report.outcomes.iter().any(|outcome| outcome.lines().next().is_some()) {
                { outcomes(report, dispatch) }
            }
        </>
    }
}

fn failure_to_run(error: &Error, dispatch: &Dispatch) -> Html {
    html! {
        <div class="headline">
            <h3>{ if error.internal { "Photofinish went wrong" } else { "This script cannot be run" } }</h3>
            <p class="verbatim">{ &error.message }</p>
            if let Some(line) = error.line {
                <p class="remark">{ "See " }{ line_link(dispatch, line, error.file.as_deref()) }{ "." }</p>
            }
            if error.internal {
                <p class="remark">{ "Your script is as you left it, and Check starts a new engine." }</p>
            }
        </div>
    }
}

pub fn guards<'a>(
    title: &str,
    guards: impl Iterator<Item = &'a Guard>,
    dispatch: &Dispatch,
) -> Html {
    let rows = Vec::from_iter(guards.map(|each| guard(each, dispatch)));
    html! {
        if !rows.is_empty() {
            <section><h4>{ title }</h4><ul class="guards">{ for rows }</ul></section>
        }
    }
}

fn guard(guard: &Guard, dispatch: &Dispatch) -> Html {
    let modules = guard
        .elsewhere
        .chunk_by(|one, next| one.file == next.file)
        .map(|own| {
            let links = own.iter().map(|it| {
                line_button(
                    dispatch,
                    it.line,
                    Some(&it.file),
                    format!("line {}", it.line),
                )
            });
            html! { <>{ for links }<span>{ "of " }{ &own[0].file }</span></> }
        });
    html! {
        <li class={classes!(guard.unguarded.then_some("unguarded"))}>
            <span><code class="name">{ &guard.variable }</code>{ " " }{ &guard.protection }</span>
            <span class="lines">
                { for guard.lines.iter().map(|&line| line_link(dispatch, line, None)) }
                { for modules }
            </span>
        </li>
    }
}

pub fn outcomes(report: &Report, dispatch: &Dispatch) -> Html {
    // Lines that every outcome begins with would push those that differ out of sight.
    let alike = Some(Outcome::lines_in_common(&report.outcomes)).filter(|&it| it > MOST_LINES / 4);
    let rows = report.outcomes.iter().take(MOST_OUTCOMES).map(|outcome| {
        html! {
            <tr>
                <td>{ printed_and_left(outcome, alike.unwrap_or(0)) }</td>
                <td class="amount">{ count(outcome.runs, "run") }</td>
                <td class="amount">
                    if can_be_played(outcome.length) { { play_button(dispatch, Some(&outcome.schedule), "Open a run") } }
                </td>
            </tr>
        }
    });
    let heading = match (&report.outcomes[..], report.comparison) {
        ([only], _) if report.harmless_differences || report.comparison == Comparison::Ignored => {
            photofinish_explain::only_outcome(report, only.lines().count()).trim_end_matches(':')
        }
        (_, Comparison::Ordered) => "Output, in order",
        _ => "Output, with its lines sorted",
    };
    let more = report.outcomes.len().saturating_sub(MOST_OUTCOMES);
    html! {
        <section>
            <h4>{ count(report.outcomes.len() as u64, "outcome") }</h4>
            <table class="plain outcomes">
                <thead><tr>
                    <th>{ heading }</th>
                    <th class="amount">{ "Seen in" }</th>
                    <th><span class="unseen">{ "Example" }</span></th>
                </tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
            if more > 0 {
                <p class="remark">{ format!("The JSON has {}.", count(more as u64, "more outcome")) }</p>
            }
        </section>
    }
}

/// Without its first `skipped` lines.
fn printed_and_left(outcome: &Outcome, skipped: usize) -> Html {
    let printed = outcome.output.lines().chain(outcome.standard_error.lines());
    let left = outcome
        .files
        .lines()
        .skip(skipped.saturating_sub(printed.clone().count()));
    let (printed, left) = (Vec::from_iter(printed.skip(skipped)), Vec::from_iter(left));
    html! {
        <>
            if skipped > 0 {
                <p class="who">{ format!("After {} that every outcome has:", count(skipped as u64, "line")) }</p>
            }
            if !printed.is_empty() {
                { output(&printed.join("\n")) }
            } else if left.is_empty() {
                <i>{ "nothing" }</i>
            }
            if !left.is_empty() {
                <p class="who">{ "Files left behind" }</p>
                { output(&left.join("\n")) }
            }
        </>
    }
}

/// Each file's contents, under `title` and its name.
pub fn files(title: &str, files: &BTreeMap<String, String>) -> Html {
    let sections = files.iter().map(|(name, text)| {
        html! {
            <section class="printed left">
                <h4>{ title }{ " " }<code>{ name }</code></h4>
                if text.is_empty() { <p class="remark">{ "Nothing: it is empty." }</p> } else { { output(text) } }
            </section>
        }
    });
    sections.collect()
}

/// What a script printed, cut to what a page can lay out at once.
pub fn output(text: &str) -> Html {
    let kept: Vec<_> = text
        .lines()
        .take(MOST_LINES)
        .map(|line| crate::words::shortened(line, 400))
        .collect();
    let more = text.lines().count() - kept.len();
    html! {
        <pre>
            { kept.join("\n") }
            if more > 0 { <i>{ format!("\nand {}", count(more as u64, "more line")) }</i> }
        </pre>
    }
}

/// A choice between findings, if there are several.
pub fn findings(report: &Report, current: usize, dispatch: &Dispatch) -> Html {
    let buttons = report.findings.iter().enumerate().map(|(index, finding)| {
        html! {
            <button aria-pressed={(index == current).to_string()}
                onclick={on(dispatch, move || Action::ShowFinding(index))}>
                { &finding.title }<small>{ count(finding.runs, "run") }</small>
            </button>
        }
    });
    html! {
        if report.findings.len() > 1 {
            <div class="choices findings" role="group" aria-label="Findings">{ for buttons }</div>
        }
    }
}

pub fn notes(report: &Report) -> Html {
    html! {
        if !report.notes.is_empty() {
            <section>
                <h4>{ "Notes" }</h4>
                { for report.notes.iter().map(|note| html! { <p>{ note }</p> }) }
            </section>
        }
    }
}
