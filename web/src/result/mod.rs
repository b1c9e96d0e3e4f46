//! The result pane. A view computes nothing that the report lacks.

mod backtrace;
mod chapters;
mod diff;
mod finding;
mod fix;
mod graph;
mod moment;
mod named;
mod play;
mod seed;
mod status;
mod story;
mod summary;
mod timeline;

use photofinish_report::Tone;
use photofinish_report::lines::{file_of, own, said};
use photofinish_report::moment::MOST_STEPS;
use photofinish_report::recording::Span;
use yew::prelude::*;

pub use fix::Offer;

use crate::bridge;
use crate::state::{Action, Dispatch, Phase, Playing, Reading, Shown, Store, on};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub on_stop: Callback<()>,
    /// Set while an embed shows only the sentence.
    pub on_more: Option<Callback<()>>,
    pub offer: Offer,
}

#[component]
pub fn ResultPane(
    Props {
        store,
        on_stop,
        on_more,
        offer,
    }: &Props,
) -> Html {
    let pane = use_node_ref();
    let width = use_width(&pane);
    use_scrolling(store);
    let dispatch = store.dispatcher();
    let body = match (&store.playing, &store.shown) {
        (Some(playing), _) if bridge::has_fibers() => {
            let key = format!("{} {:?}", store.script.opened, playing.schedule);
            let (source, playing) = (store.script.text.clone(), playing.clone());
            let found = store.finding().filter(|_| !store.is_stale());
            let goal = found.map(|found| AttrValue::from(found.schedule.clone()));
            let hold_up = store.hold_up().map(|it| AttrValue::from(it.to_owned()));
            html! { <play::Play {key} {source} world={store.script.world.clone()} {playing} {goal} {hold_up} {width} {dispatch} /> }
        }
        (_, Some(shown)) => {
            let offer = if store.is_stale() {
                Offer::Nothing
            } else {
                offer.clone()
            };
            html! { <Explanation shown={shown.clone()} reading={store.reading} {offer} {width} {dispatch} /> }
        }
        _ if !bridge::has_fibers() => summary::unsupported(),
        _ if store.phase == Phase::Idle => Html::default(),
        _ => skeleton(),
    };
    // A schedule that stalls is an error too, and its box must stay for it to be put right.
    let runs = store
        .shown
        .as_ref()
        .is_some_and(|shown| shown.replayed || shown.report.error.is_none());
    let stale = store.is_stale() && store.playing.is_none();
    let orderly = store.playing.is_none() && store.finding().is_some_and(|found| found.orderly);
    html! {
        <section class="result" aria-label="Result" ref={pane}>
            { status::bar(store, on_stop) }
            <div class={classes!("sheet", stale.then_some("stale"), orderly.then_some("orderly"))} tabindex="0" role="group" aria-label="Explanation">
                <div class="body">{ body }</div>
                if runs && store.playing.is_none() && bridge::has_fibers() {
                    <named::OwnSchedule dispatch={store.dispatcher()} />
                    <seed::Seed seed={store.seed} dispatch={store.dispatcher()} />
                }
                if let Some(on_more) = on_more.as_ref().filter(|_| runs) {
                    <button class="primary more" onclick={on_more.reform(|_| bridge::focus(".sheet"))}>
                        { if store.finding().is_some() { "Show how it happens" } else { "Show more" } }
                    </button>
                }
            </div>
        </section>
    }
}

/// Another result is read from its top, or from the step that its link chose.
#[hook]
fn use_scrolling(store: &Store) {
    let result = store
        .shown
        .as_ref()
        .map(|it| (it.source.clone(), it.world.clone(), it.replayed));
    let step = store.reading.step;
    let (result, is_playing) = (
        result.filter(|_| store.playing.is_none()),
        store.playing.is_some(),
    );
    use_effect_with(
        (store.script.opened, result, is_playing, store.seed),
        move |_| {
            bridge::scroll_to_top(".result .sheet");
            if let Some(step) = step {
                bridge::reveal(&format!(".app:not(.embedded) [data-step='{step}']"));
            }
        },
    );
}

fn skeleton() -> Html {
    html! { <div class="skeleton" aria-hidden="true"><i /><i /><i /></div> }
}

/// The element's width in rem, so that larger text counts as less room.
#[hook]
fn use_width(node: &NodeRef) -> u32 {
    let width = use_state_eq(|| u32::MAX);
    let (node, setter) = (node.clone(), width.setter());
    use_effect_with((), move |()| {
        let element = node
            .cast::<web_sys::Element>()
            .expect("effects run after rendering");
        bridge::watch_size(&element, move |width, _| {
            setter.set((width / bridge::rem()) as u32)
        })
    });
    *width
}

#[derive(Properties, PartialEq)]
struct ExplanationProps {
    shown: Shown,
    reading: Reading,
    offer: Offer,
    width: u32,
    dispatch: Dispatch,
}

#[component]
fn Explanation(
    ExplanationProps {
        shown,
        reading,
        offer,
        width,
        dispatch,
    }: &ExplanationProps,
) -> Html {
    let report = &*shown.report;
    html! {
        <>
            { summary::findings(report, reading.finding, dispatch) }
            { match report.findings.get(reading.finding) {
                Some(found) => html! {
                    <>{ finding::view(found, shown, reading, offer, *width, dispatch) }{ summary::notes(report) }</>
                },
                None => html! {
                    <>{ summary::without_finding(shown, dispatch) }{ fix::view(None, offer, dispatch) }</>
                },
            } }
        </>
    }
}

/// A button that marks `span` in the editor.
pub fn spot(dispatch: &Dispatch, span: Span, tone: Tone, class: &'static str, label: Html) -> Html {
    html! {
        <button {class} onclick={on(dispatch, move || Action::ChooseSpot(span, tone))}>{ label }</button>
    }
}

/// "line 12" or "line 12 of cache.py", as a button that marks the line.
fn line_link(dispatch: &Dispatch, line: u32, file: Option<&str>) -> Html {
    line_button(dispatch, line, file, format!("line {}", said(line, file)))
}

fn line_button(dispatch: &Dispatch, line: u32, file: Option<&str>, label: String) -> Html {
    let file = file.map(str::to_owned);
    html! {
        <button class="link" onclick={on(dispatch, move || Action::ChooseLine(line, file.clone()))}>{ label }</button>
    }
}

/// A line of the script or of a module, with its number.
fn code_line(line: u32, file: Option<&str>, code: &str) -> Html {
    html! {
        <>
            <span class="code">
                if line > 0 { <span class="number"><span class="unseen">{ "line " }</span>{ line }</span>{ " " } }
                <code>{ code }</code>
            </span>
            if let Some(file) = file {
                { " " }<span class="in-file"><span class="unseen">{ "in " }</span>{ file }</span>
            }
        </>
    }
}

/// The same, for the line that a span starts on.
fn code_at(span: Span, code: &str) -> Html {
    code_line(own(span.line), file_of(span.line).as_deref(), code)
}

/// A button that steps through the run of `schedule`, or from scratch.
fn play_button(dispatch: &Dispatch, schedule: Option<&str>, label: &'static str) -> Html {
    let playing = Playing {
        schedule: schedule.map(Into::into),
        ..Playing::default()
    };
    html! {
        <button disabled={!bridge::has_fibers()}
            onclick={on(dispatch, move || Action::Play(Some(playing.clone())))}>
            { label }
        </button>
    }
}

fn can_be_played(length: u64) -> bool {
    length <= MOST_STEPS as u64
}
