//! Backtraces, and the chains of exceptions that have them.

use photofinish_report::lines::said;
use photofinish_report::{Exception, Failure, Frame, Row, Tone, Value};
use yew::prelude::*;

use super::spot;
use crate::state::Dispatch;

pub fn of_failure(failure: &Failure, dispatch: &Dispatch) -> Html {
    html! {
        <section class="failure">
            <h4>{ "Backtrace, innermost first" }</h4>
            { exception(&failure.exception, dispatch) }
        </section>
    }
}

fn exception(raised: &Exception, dispatch: &Dispatch) -> Html {
    let related = |relation: &str, other: &Exception| {
        let colon = if other.message.is_empty() { "" } else { ": " };
        html! {
            <div class="related">
                <p>{ relation }<strong>{ &other.class }</strong><span class="verbatim">{ colon }{ &other.message }</span></p>
                { exception(other, dispatch) }
            </div>
        }
    };
    html! {
        <>
            { view(&raised.backtrace, dispatch) }
            { for raised.members.iter().map(|member| related("It holds ", member)) }
            { for raised.cause.iter().map(|cause| related("Caused by ", cause)) }
            { for raised.context.iter().map(|context| related("While handling ", context)) }
        </>
    }
}

pub fn view(rows: &[Row], dispatch: &Dispatch) -> Html {
    let items = rows.iter().map(|row| match row {
        Row::Frame(each) => frame(each, dispatch),
        Row::Gap { text, .. } => html! { <li class="gap">{ text }</li> },
        Row::Library { text, frames } => html! {
            <li class="gap">
                <details>
                    <summary>{ text }</summary>
                    <ul class="frames">{ for frames.iter().map(|each| frame(each, dispatch)) }</ul>
                </details>
            </li>
        },
    });
    html! { if !rows.is_empty() { <ul class="frames">{ for items }</ul> } }
}

fn frame(frame: &Frame, dispatch: &Dispatch) -> Html {
    let place = match &frame.module {
        Some(module) => format!("{module}, line {}", frame.line),
        None => format!("line {}", said(frame.line, frame.file.as_deref())),
    };
    html! {
        <li>
            <span class="number">{ "#" }{ frame.number }</span>
            <div>
                <code class="call">
                    <b>{ &frame.function }</b>
                    if frame.function != "<module>" { { "(" }{ assignments(&frame.arguments) }{ ")" } }
                </code>
                <span class="who">{ " " }{ place }</span>
                if !frame.code.is_empty() { { spot(dispatch, frame.span, Tone::Plain, "bare source", underlined(frame)) } }
                if !frame.locals.is_empty() { <code class="locals">{ assignments(&frame.locals) }</code> }
            </div>
        </li>
    }
}

fn assignments(values: &[Value]) -> String {
    let pairs: Vec<_> = values
        .iter()
        .map(|each| format!("{}={}", each.name, each.value))
        .collect();
    pairs.join(", ")
}

fn underlined(frame: &Frame) -> Html {
    let code = frame.code.as_str();
    let offset = |column: u32| {
        code.char_indices()
            .nth(column as usize)
            .map_or(code.len(), |(at, _)| at)
    };
    let from = offset(frame.underline.0);
    let to = offset(frame.underline.1).max(from);
    html! { <code>{ &code[..from] }<u>{ &code[from..to] }</u>{ &code[to..] }</code> }
}
