//! One finding: what went wrong, how it happened, and what to do.

use photofinish_report::{Failure, Finding, Gil, Story, Tone, Verdict, Wait};
use yew::prelude::*;

use super::story::Layout;
use super::{
    backtrace, can_be_played, chapters, code_at, diff, fix, graph, line_link, play_button, spot,
    story, summary,
};
use crate::state::{Action, Dispatch, Level, Reading, Shown, View, on};
use crate::words::{capitalised, count};

/// The least room, in rem, in which a thread's column reads well.
const COLUMN_WIDTH: u32 = 14;

pub fn view(
    finding: &Finding,
    shown: &Shown,
    reading: &Reading,
    offer: &fix::Offer,
    width: u32,
    dispatch: &Dispatch,
) -> Html {
    let story = if reading.counts_every_step() {
        &finding.trace
    } else {
        &finding.story
    };
    let view = reading.view.unwrap_or(usual_view(story, width));
    let report = &*shown.report;
    let told = reading.level != Level::Sentence;
    html! {
        <>
            { headline(finding) }
            { summary::guards("Also unguarded", report.guards.iter().filter(|guard| guard.unguarded), dispatch) }
            if finding.orderly {
                { any_order(dispatch) }
                if told { { summary::outcomes(report, dispatch) } }
            }
            if told { { graph::view(finding) } }
            <section class="how" aria-label="How it happened">
                { controls(told.then_some(view), reading.level, dispatch) }
                if told {
                    { lay_out(finding, story, view, reading.step, dispatch) }
                    { for finding.failure.iter().map(|failure| ending(failure, dispatch)) }
                    { waits(&finding.waits, dispatch) }
                    { chosen_step(story, reading.step, dispatch) }
                }
            </section>
            if told {
                if finding.kind == Verdict::Varies && !finding.orderly { { summary::outcomes(report, dispatch) } }
                if !finding.orderly { { fix::view(finding.advice.as_deref(), offer, dispatch) } }
                { gil(finding) }
                { for finding.failure.iter().map(|failure| backtrace::of_failure(failure, dispatch)) }
                { printed(finding) }
                { summary::files("What this run left in", &finding.files) }
                <section>
                    <h4>{ "The search" }</h4>
                    <p>{ &report.coverage }{ " " }{ how_found(finding) }</p>
                    if finding.confirmed { <p>{ Finding::CONFIRMED }</p> }
                    <div class="actions">
                        if can_be_played(finding.length) { { play_button(dispatch, Some(&finding.schedule), "Step through this run") } }
                        { play_button(dispatch, None, "Be the scheduler") }
                        if !report.search.exhaustive {
                            <button onclick={on(dispatch, || Action::FindAll)}>{ if finding.orderly { "Look for bugs" } else { "Look for other bugs" } }</button>
                        }
                    </div>
                </section>
            }
        </>
    }
}

/// For a run that the reader steered to its end.
pub fn brief(finding: &Finding, width: u32, dispatch: &Dispatch) -> Html {
    let story = &finding.story;
    html! {
        <>
            { headline(finding) }
            { graph::view(finding) }
            <section class="how" aria-label="How it happened">
                { lay_out(finding, story, usual_view(story, width), None, dispatch) }
                { for finding.failure.iter().map(|failure| ending(failure, dispatch)) }
                { waits(&finding.waits, dispatch) }
            </section>
        </>
    }
}

fn usual_view(story: &Story, width: u32) -> View {
    let fits = (story::in_columns(story).1 as u32).saturating_mul(COLUMN_WIDTH) + 4 <= width;
    if fits { View::Columns } else { View::Lines }
}

fn headline(finding: &Finding) -> Html {
    html! {
        <div class="headline">
            <h3>{ &finding.title }</h3>
            <p>{ &finding.summary }</p>
            { for finding.remarks.iter().map(|remark| html! { <p class="remark">{ remark }</p> }) }
        </div>
    }
}

fn any_order(dispatch: &Dispatch) -> Html {
    html! {
        <div class="actions">
            <button onclick={on(dispatch, || Action::IgnoreOutput)} disabled={!crate::bridge::has_fibers()}>
                { "Any order will do" }
            </button>
            <span class="remark">{ "Looks only for failures and stuck threads." }</span>
        </div>
    }
}

fn controls(view: Option<View>, level: Level, dispatch: &Dispatch) -> Html {
    let views = View::ALL.map(|each| {
        html! {
            <button aria-pressed={(Some(each) == view).to_string()} disabled={view.is_none()}
                onclick={on(dispatch, move || Action::ShowView(each))}>
                { capitalised(each.name()) }
            </button>
        }
    });
    let levels = [
        (Level::Sentence, "Sentence"),
        (Level::Story, "Story"),
        (Level::Everything, "Everything"),
    ];
    let levels = levels.map(|(each, name)| {
        html! {
            <button aria-pressed={(each == level).to_string()}
                onclick={on(dispatch, move || Action::ShowLevel(each))}>
                { name }
            </button>
        }
    });
    html! {
        <div class="controls">
            <div class="tabs" role="group" aria-label="View">{ for views }</div>
            <div class="choices" role="group" aria-label="Detail">{ for levels }</div>
        </div>
    }
}

fn lay_out(
    finding: &Finding,
    story: &Story,
    view: View,
    chosen: Option<u32>,
    dispatch: &Dispatch,
) -> Html {
    match view {
        View::Columns => story::table(story, Layout::Columns, chosen, dispatch),
        View::Lines => story::table(story, Layout::Lines, chosen, dispatch),
        View::Chapters => chapters::view(finding, chosen, dispatch),
        View::Diff => diff::view(
            finding.diff.as_ref(),
            can_be_played(finding.length),
            dispatch,
        ),
        View::Schedule => html! {
            <>
                { story::table(story, Layout::Schedule, chosen, dispatch) }
                <p class="raw">{ "Schedule: " }<code>{ &finding.schedule }</code></p>
            </>
        },
    }
}

fn ending(failure: &Failure, dispatch: &Dispatch) -> Html {
    let exception = &failure.exception;
    let values = failure.values.iter().map(|part| {
        html! { <span class="chip plain">{ &part.name }{ " is " }<b>{ &part.value }</b></span> }
    });
    html! {
        <div class="ending">
            <p>
                <strong>{ &exception.class }</strong>
                if !exception.message.is_empty() { <span class="verbatim">{ ": " }{ &exception.message }</span> }
                <span class="who">
                    { " in " }{ &failure.thread }
                    if failure.unread { { ", and nobody read it" } }
                </span>
            </p>
            if let Some(span) = failure.span {
                <div class="line">
                    { spot(dispatch, span, Tone::Write, "bare", code_at(span, &failure.code)) }
                    <span class="chips">{ for values }</span>
                </div>
            }
        </div>
    }
}

fn waits(waits: &[Wait], dispatch: &Dispatch) -> Html {
    let rows = waits.iter().map(|wait| {
        let holds = wait.holds.iter().map(|hold| {
            html! { <>{ " It holds " }<code>{ &hold.lock }</code>{ ", taken on " }{ line_link(dispatch, hold.line, hold.file.as_deref()) }{ "." }</> }
        });
        html! {
            <li>
                <p><strong>{ &wait.thread }</strong>{ " " }{ &wait.text }{ "." }{ for holds }</p>
                if !wait.backtrace.is_empty() {
                    <details>
                        <summary>{ code_at(wait.span.unwrap_or_default(), &wait.code) }<span class="who">{ " backtrace" }</span></summary>
                        { backtrace::view(&wait.backtrace, dispatch) }
                    </details>
                }
            </li>
        }
    });
    html! { if !waits.is_empty() { <ul class="ending waits">{ for rows }</ul> } }
}

fn chosen_step(story: &Story, chosen: Option<u32>, dispatch: &Dispatch) -> Html {
    let Some(step) = story.steps.iter().find(|step| Some(step.number) == chosen) else {
        return Html::default();
    };
    let started = story
        .threads
        .get(step.column)
        .map_or(&[][..], |column| &column.started);
    html! {
        if !step.backtrace.is_empty() || !started.is_empty() {
            <div class="chosen-step">
                if !step.backtrace.is_empty() {
                    <h4>{ format!("Backtrace at step {}", step.number) }</h4>
                    { backtrace::view(&step.backtrace, dispatch) }
                }
                if !started.is_empty() {
                    <details>
                        <summary>{ format!("Where {} was started", step.thread) }</summary>
                        { backtrace::view(started, dispatch) }
                    </details>
                }
            </div>
        }
    }
}

fn gil(finding: &Finding) -> Html {
    let (class, with_gil) = match finding.gil {
        Gil::Possible => ("write", "can happen"),
        Gil::Impossible => ("plain", "hidden"),
        Gil::Unknown => ("plain", "not known"),
    };
    html! {
        if !finding.gil_note.is_empty() {
            <section class="gil">
                <h4>{ "Doesn't the GIL prevent this?" }</h4>
                <p class="chips">
                    <span class={classes!("chip", class)}>{ "With the GIL, 3.10+: " }<b>{ with_gil }</b></span>
                    <span class="chip write">{ "Free-threaded: " }<b>{ "can happen" }</b></span>
                </p>
                <p>{ &finding.gil_note }</p>
            </section>
        }
    }
}

fn printed(finding: &Finding) -> Html {
    let lines: Vec<_> = finding
        .output
        .iter()
        .map(|line| line.text.as_str())
        .collect();
    html! {
        if !lines.is_empty() {
            <section class="printed"><h4>{ "What this run printed" }</h4>{ summary::output(&lines.join("\n")) }</section>
        }
    }
}

fn how_found(finding: &Finding) -> String {
    let fewest = if finding.minimal && finding.preemptions > 0 {
        ", the fewest that will do"
    } else {
        ""
    };
    format!(
        "This run has {}{fewest}.",
        count(finding.preemptions.into(), "forced pause")
    )
}
