//! A paused run: its threads, its variables, and how it ended.

use photofinish_report::Tone;
use photofinish_report::lines::Said;
use photofinish_report::moment::{Moment, Runner, Status};
use yew::prelude::*;

use super::{backtrace, code_at, finding, spot, story, summary};
use crate::state::Dispatch;

/// What the latest move did.
pub fn latest(moment: &Moment) -> Html {
    let Some(runner) = moment
        .choices
        .last()
        .and_then(|&last| moment.threads.get(last as usize))
    else {
        let text = match moment.report {
            Some(_) => {
                "The run is over: no two threads were ever ready, so there was nothing to choose."
            }
            None => "The script has run up to its first choice.",
        };
        return html! { <span class="remark">{ text }</span> };
    };
    html! {
        <span class="chips">
            <span>{ &runner.name }{ if moment.latest.is_empty() { unseen_move(runner) } else { ": ".into() } }</span>
            { for moment.latest.iter().map(story::chip) }
            if let Some(report) = &moment.report {
                <strong>
                    { " The run is over" }
                    { for report.findings.first().map(|found| format!(": {}", found.title.to_lowercase())) }
                    { "." }
                </strong>
            }
        </span>
    }
}

/// For a move that touched nothing shared.
fn unseen_move(runner: &Runner) -> String {
    match (runner.status, runner.span) {
        (Status::Ready, Some(span)) => format!(
            " is now about to run {} on line {}. ",
            runner.code,
            Said(span.line)
        ),
        (Status::Ready, None) => " has run its last line. ".into(),
        _ => format!(" {}. ", runner.state),
    }
}

pub fn threads(moment: &Moment, choose: &Callback<u32>, dispatch: &Dispatch) -> Html {
    let cards = moment.threads.iter().zip(0..).map(|(runner, index)| {
        card(
            runner,
            index,
            moment.choices.last() == Some(&index),
            choose,
            dispatch,
        )
    });
    html! { <ul class="runners">{ for cards }</ul> }
}

fn card(
    runner: &Runner,
    index: u32,
    moved_last: bool,
    choose: &Callback<u32>,
    dispatch: &Dispatch,
) -> Html {
    let class = match runner.status {
        Status::Ready => "ready",
        Status::Waiting => "waiting",
        Status::Done => "done",
    };
    html! {
        <li key={index} class={classes!(class, moved_last.then_some("last"))}>
            <div class="top">
                <strong>{ &runner.name }</strong>
                <button aria-disabled={(runner.status != Status::Ready).to_string()} onclick={choose.reform(move |_| index)}>
                    { "Move" }<span class="unseen">{ " " }{ &runner.name }</span>
                    if index < 10 { <kbd aria-hidden="true">{ index }</kbd> }
                </button>
            </div>
            <p class="state">
                { &runner.state }
                if !runner.holds.is_empty() { { format!("; holds {}", runner.holds.join(", ")) } }
            </p>
            if let Some(span) = runner.span {
                { spot(dispatch, span, Tone::Plain, "bare", code_at(span, &runner.code)) }
            }
            if !runner.backtrace.is_empty() {
                { locals(runner) }
                <details><summary>{ "Stack" }</summary>{ backtrace::view(&runner.backtrace, dispatch) }</details>
            }
        </li>
    }
}

/// Those of the innermost frame in the script.
fn locals(runner: &Runner) -> Html {
    let frame = runner.backtrace.iter().find_map(|row| match row {
        photofinish_report::Row::Frame(frame) if !frame.library => Some(frame),
        _ => None,
    });
    let values = frame
        .into_iter()
        .flat_map(|frame| frame.arguments.iter().chain(&frame.locals));
    let chips = values.filter(|each| each.name != "self").map(|each| {
        html! { <span class="chip plain">{ &each.name }{ " = " }{ &each.value }</span> }
    });
    html! { <span class="chips">{ for chips }</span> }
}

pub fn variables(moment: &Moment) -> Html {
    let rows = moment.variables.iter().map(|variable| {
        html! {
            <tr>
                <th scope="row"><code>{ &variable.name }</code></th>
                <td>
                    if variable.changed {
                        <span class="chip write marked">{ &variable.value }</span><span class="who">{ " just written" }</span>
                    } else {
                        <code>{ &variable.value }</code>
                    }
                </td>
            </tr>
        }
    });
    html! {
        if !moment.variables.is_empty() {
            <table class="plain variables">
                <thead><tr><th scope="col">{ "Shared variable" }</th><th scope="col">{ "Last seen as" }</th></tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
        }
    }
}

pub fn output(moment: &Moment) -> Html {
    html! {
        <>
            if !moment.output.is_empty() {
                <section class="printed"><h4>{ "Printed so far" }</h4>{ summary::output(&moment.output.join("\n")) }</section>
            }
            { summary::files("Now in", &moment.files) }
        </>
    }
}

pub fn ending(moment: &Moment, width: u32, dispatch: &Dispatch) -> Html {
    let Some(report) = &moment.report else {
        return Html::default();
    };
    match (report.findings.first(), &report.error) {
        (Some(found), _) => finding::brief(found, width, dispatch),
        (None, Some(error)) => html! { <p class="verbatim">{ &error.message }</p> },
        (None, None) => html! {
            <p class="advice">{ "This run ended with nothing wrong. Go back, and try another order." }</p>
        },
    }
}
