//! The script, and its link with the story in both directions.

use std::cell::Cell;

use photofinish_report::recording::Span;
use photofinish_report::{Step, Tone};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::bridge;
use crate::references::References;
use crate::state::{Action, Label, State, Store};
use crate::words::{shortened, tone_class};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub read_only: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Happened {
    Edit(String),
    Cursor(Cursor),
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Cursor {
    pub line: u32,
    pub column: u32,
}

#[derive(Default, PartialEq, Serialize)]
struct Marks {
    lines: Vec<u32>,
    chosen: Option<Chosen>,
    labels: Vec<Label>,
}

#[derive(PartialEq, Serialize)]
struct Chosen {
    span: Span,
    tone: &'static str,
}

#[component]
pub fn Editor(Props { store, read_only }: &Props) -> Html {
    let host = use_node_ref();
    let editor = use_mut_ref(|| None::<bridge::Editor>);
    let cursor = use_state_eq(Cursor::default);
    let latest = use_mut_ref(|| store.clone());
    *latest.borrow_mut() = store.clone();

    use_effect_with((), {
        let (host, editor, read_only) = (host.clone(), editor.clone(), *read_only);
        let set_cursor = cursor.setter();
        move |()| {
            let source = latest.borrow().script.text.clone();
            // A cursor that typing moved chooses no step.
            let typed = Cell::new(false);
            let listener = Closure::<dyn Fn(JsValue)>::new(move |happened| {
                let store = latest.borrow().clone();
                match serde_wasm_bindgen::from_value(happened) {
                    Ok(Happened::Edit(text)) => {
                        typed.set(true);
                        store.dispatch(Action::Edit(text.into()));
                    }
                    Ok(Happened::Cursor(cursor)) => {
                        set_cursor.set(cursor);
                        if !typed.take() {
                            follow(&store, cursor);
                        }
                    }
                    Err(_) => {}
                }
            });
            let host = host
                .cast::<HtmlElement>()
                .expect("effects run after rendering");
            editor.replace(Some(bridge::Editor::new(
                &host,
                &source,
                read_only,
                listener.as_ref(),
            )));
            move || {
                editor.take().inspect(bridge::Editor::destroy);
                drop(listener);
            }
        }
    });
    use_effect_with((store.script.opened, store.script.rewritten), {
        let (editor, source) = (editor.clone(), store.script.text.clone());
        move |_| {
            editor
                .borrow()
                .as_ref()
                .inspect(|editor| editor.load(&source));
        }
    });
    use_effect_with((store.script.opened, marks(store)), move |(_, marks)| {
        // The marks of a stale result stay where the edits have carried them.
        let (Some(editor), Some(marks)) = (&*editor.borrow(), marks) else {
            return;
        };
        editor.mark(serde_wasm_bindgen::to_value(marks).unwrap_or_default());
        if let Some(Chosen { span, .. }) = &marks.chosen {
            editor.reveal(serde_wasm_bindgen::to_value(span).unwrap_or_default());
        }
    });
    html! {
        <>
            <div class="editor" ref={host} />
            if !read_only && bridge::has_fibers() { <References store={store.clone()} cursor={*cursor} /> }
        </>
    }
}

fn steps(state: &State) -> &[Step] {
    match state.finding() {
        Some(finding) if state.reading.counts_every_step() => &finding.trace.steps,
        Some(finding) => &finding.story.steps,
        None => &[],
    }
}

/// Chooses the story's step on the cursor's line, preferring one that is part of the bug.
fn follow(store: &Store, cursor: Cursor) {
    let here = || steps(store).iter().filter(|step| step.line == cursor.line);
    let already = here().any(|step| Some(step.number) == store.reading.step);
    if already || store.is_stale() || store.playing.is_some() {
        return;
    }
    if let Some(step) = here().find(|step| step.marked).or_else(|| here().next()) {
        store.dispatch(Action::ChooseStep(step.number));
    }
}

fn marks(state: &State) -> Option<Marks> {
    let chosen = |(span, tone): (Span, Tone)| Chosen {
        span,
        tone: tone_class(tone),
    };
    if state.playing.is_some() {
        let (labels, chosen) = (state.positions.to_vec(), state.reading.spot.map(chosen));
        return Some(Marks {
            labels,
            chosen,
            ..Marks::default()
        });
    }
    if state.is_stale() {
        return state.reading.spot.map(|spot| Marks {
            chosen: Some(chosen(spot)),
            ..Marks::default()
        });
    }
    let step = steps(state)
        .iter()
        .find(|step| Some(step.number) == state.reading.step);
    let spot = state
        .reading
        .spot
        .or(step.map(|step| (step.span, step.op.tone())));
    let error = state
        .shown
        .as_ref()
        .and_then(|shown| shown.report.error.as_ref());
    let label = error.and_then(|error| {
        Some(Label {
            line: error.line?,
            span: None,
            text: shortened(&error.message, 48),
            kind: "error",
        })
    });
    Some(Marks {
        lines: state
            .finding()
            .map(|finding| finding.lines.clone())
            .unwrap_or_default(),
        chosen: spot.map(chosen),
        labels: label.into_iter().collect(),
    })
}
