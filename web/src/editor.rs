//! The script or one of its files, and its link with the story in both directions.

use std::cell::Cell;

use photofinish_report::Tone;
use photofinish_report::lines::{own, source_of};
use photofinish_report::recording::Span;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::bridge;
use crate::references::References;
use crate::state::{Action, Label, State, Store};
use crate::words::{count, shortened, tone_class};
use crate::world::Inputs;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub read_only: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Happened {
    Edit {
        file: Option<String>,
        text: String,
        whole: bool,
    },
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
    /// What to scroll to, if nothing is chosen.
    #[serde(skip)]
    followed: Option<Span>,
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
                    Ok(Happened::Edit { file, text, whole }) => {
                        typed.set(true);
                        store.dispatch(Action::Edit {
                            file,
                            text,
                            is_whole: whole,
                        });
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
    use_effect_with((store.script.rewritten, store.file.clone()), {
        let (editor, store, cursor) = (editor.clone(), store.clone(), cursor.setter());
        move |(_, file)| {
            let text = match store.contents() {
                Some(contents) => contents.text().unwrap_or_default(),
                None => &store.script.text,
            };
            editor
                .borrow()
                .as_ref()
                .inspect(|editor| editor.load(file.as_deref(), text, store.script.patched));
            cursor.set(Cursor::default());
        }
    });
    use_effect_with(store.script.opened, {
        let editor = editor.clone();
        let is_harness = store.script.lesson.is_some() && store.script.world.harness;
        move |_| {
            editor
                .borrow()
                .as_ref()
                .inspect(|editor| editor.begin(is_harness));
        }
    });
    use_effect_with(
        (store.script.opened, store.file.clone(), marks(store)),
        move |(.., marks)| {
            // The marks of a stale result stay where the edits have carried them.
            let (Some(editor), Some(marks)) = (&*editor.borrow(), marks) else {
                return;
            };
            editor.mark(serde_wasm_bindgen::to_value(marks).unwrap_or_default());
            if let Some(span) = &marks.chosen.as_ref().map(|it| it.span).or(marks.followed) {
                editor.reveal(serde_wasm_bindgen::to_value(span).unwrap_or_default());
            }
        },
    );
    let binary = store
        .contents()
        .filter(|contents| contents.text().is_none());
    html! {
        <>
            <div class="editor" ref={host} hidden={binary.is_some()} />
            if let Some(contents) = binary {
                <p class="not-text remark">
                    { format!("This file is not UTF-8 text, so it is not shown. The script can read it: about {}.", count(contents.size() as u64, "byte")) }
                </p>
            }
            <Inputs store={store.clone()} read_only={*read_only} />
            if !read_only && bridge::has_fibers() { <References store={store.clone()} cursor={*cursor} /> }
        </>
    }
}

/// Chooses the story's step on the cursor's line, preferring one that is part of the bug.
fn follow(store: &Store, cursor: Cursor) {
    let here = || {
        store.steps().iter().filter(|step| {
            step.line == cursor.line && step.file.as_deref() == store.file.as_deref()
        })
    };
    let already = here().any(|step| Some(step.number) == store.reading.step);
    if already || store.is_stale() || store.playing.is_some() {
        return;
    }
    if let Some(step) = here().find(|step| step.marked).or_else(|| here().next()) {
        store.dispatch(Action::ChooseStep(step.number));
    }
}

/// Those of the file that is showing.
fn marks(state: &State) -> Option<Marks> {
    let is_here = |line: u32| Some(source_of(line)) == state.source();
    let chosen = |spot: Option<(Span, Tone)>| {
        let (span, tone) = spot.filter(|(span, _)| is_here(span.line))?;
        let tone = tone_class(tone);
        Some(Chosen { span, tone })
    };
    if state.playing.is_some() {
        let labels = state.positions.iter().filter(|label| is_here(label.line));
        let labels = labels.map(|label| Label {
            line: own(label.line),
            ..label.clone()
        });
        return Some(Marks {
            labels: labels.collect(),
            followed: state.reached.filter(|it| is_here(it.line)),
            chosen: chosen(state.reading.spot),
            ..Marks::default()
        });
    }
    if state.is_stale() {
        return state.reading.spot.map(|spot| Marks {
            chosen: chosen(Some(spot)),
            ..Marks::default()
        });
    }
    let step = state.chosen_step().map(|step| (step.span, step.op.tone()));
    let file = state.file.as_deref();
    let error = state
        .shown
        .as_ref()
        .and_then(|shown| shown.report.error.as_ref());
    let label = error
        .filter(|error| error.file.as_deref() == file)
        .and_then(|error| {
            Some(Label {
                line: error.line?,
                span: None,
                text: shortened(&error.message, 48),
                kind: "error",
            })
        });
    let lines = state
        .finding()
        .filter(|found| !found.orderly)
        .map(|found| match file {
            None => found.lines.clone(),
            Some(file) => {
                let here = found.elsewhere.iter().filter(|it| it.file == file);
                here.map(|it| it.line).collect()
            }
        });
    Some(Marks {
        lines: lines.unwrap_or_default(),
        chosen: chosen(state.reading.spot.or(step)),
        labels: label.into_iter().collect(),
        followed: None,
    })
}
