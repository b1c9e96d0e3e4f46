//! The page's frame: the script on one side and the result on the other.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::checking::use_checking;
use crate::drafts::use_drafts;
use crate::editor::Editor;
use crate::embed::{Embed, use_host};
use crate::fixing::use_fixing;
use crate::header::Header;
use crate::lessons::{LessonPanel, use_lessons};
use crate::opening::{Opening, use_links};
use crate::result::{Offer, ResultPane};
use crate::settings::Settings;
use crate::share::FullPageLink;
use crate::state::{Action, Dispatch, Fixing, State, on};
use crate::world::{FileTabs, use_taking};

#[component]
pub fn App() -> Html {
    let embed = use_memo((), |()| Embed::of_address());
    let embed = (*embed).as_ref();
    let read_only = embed.is_some_and(|embed| embed.read_only);
    let store = use_reducer(|| {
        let mut state = State::default();
        state.open(Opening::first(embed));
        state
    });
    let dispatch = store.dispatcher();
    let settings = use_state(|| embed.map_or_else(Settings::stored, Embed::settings));
    use_effect_with((*settings).clone(), Settings::apply);
    let stop_checking = use_checking(&store, settings.as_you_type);
    // A lesson's answer is the reader's to find, and a page of embeds would start an engine for each.
    let offers_fix = store.script.lesson.is_none() && (embed.is_none() || store.script.edited);
    let stop_fixing = use_fixing(&store, offers_fix);
    let on_stop = Callback::from({
        let stop_fixing = stop_fixing.clone();
        move |()| {
            [&stop_checking, &stop_fixing]
                .into_iter()
                .for_each(|stop| stop.emit(()))
        }
    });
    let offer = match store.current_fixing().filter(|_| offers_fix) {
        Some(Fixing {
            fixes: Some(fixes), ..
        }) => Offer::Found(fixes.clone()),
        Some(_) => Offer::Searching(stop_fixing),
        None => Offer::Nothing,
    };
    use_links(dispatch.clone());
    let on_taken = use_taking(&store, read_only);
    let lessons = use_lessons(embed.is_none());
    use_drafts(&store, embed.is_none());
    use_host(embed, &store, settings.setter());
    use_shortcut(dispatch.clone());

    let lesson = lessons
        .iter()
        .position(|lesson| Some(&*lesson.name) == store.script.lesson.as_deref());
    // An embed and a lesson are about one script, unless they come with more.
    let has_tabs = embed.is_none() && lesson.is_none() || !store.script.world.files.is_empty();
    html! {
        <div class={classes!("app", embed.map(|_| "embedded"))}>
            if embed.is_none() {
                <Header store={store.clone()} {settings} lessons={lessons.clone()} on_taken={on_taken.clone()} />
            }
            <main>
                <section class="script" aria-label="Script">
                    <div class="bar">
                        if embed.is_some() {
                            <h1 class="brand"><FullPageLink store={store.clone()} /></h1>
                        } else {
                            <h2>{ "Script" }</h2>
                            <span class="hint">{ "Paste any threaded Python" }</span>
                        }
                        if !read_only {
                            <button class="primary" aria-keyshortcuts="Control+Enter Meta+Enter"
                                disabled={!crate::bridge::has_fibers()}
                                onclick={on(&dispatch, || Action::Check)}>
                                { "Check" }<kbd aria-hidden="true">{ shortcut() }</kbd>
                            </button>
                        }
                    </div>
                    if let Some(index) = lesson {
                        <LessonPanel key={index} store={store.clone()} {lessons} {index} />
                    }
                    if has_tabs { <FileTabs store={store.clone()} {read_only} {on_taken} /> }
                    <Editor store={store.clone()} {read_only} />
                </section>
                <ResultPane store={store.clone()} {on_stop} {offer} />
                <div class="notices" role="alert">
                    if let Some(notice) = &store.notice {
                        <p>
                            <span>{ notice }</span>
                            if store.undo.is_some() {
                                <button onclick={on(&dispatch, || Action::Undo)}>{ "Undo" }</button>
                            }
                            <button onclick={on(&dispatch, || Action::Notify(None))}>{ "Dismiss" }</button>
                        </p>
                    }
                </div>
            </main>
        </div>
    }
}

fn shortcut() -> &'static str {
    let platform = gloo::utils::window()
        .navigator()
        .platform()
        .unwrap_or_default();
    if platform.starts_with("Mac") {
        "⌘ Enter"
    } else {
        "Ctrl Enter"
    }
}

#[hook]
fn use_shortcut(dispatch: Dispatch) {
    use_effect_with((), move |()| {
        let (window, options) = (
            gloo::utils::window(),
            EventListenerOptions::enable_prevent_default(),
        );
        let listener = EventListener::new_with_options(&window, "keydown", options, move |event| {
            let Some(key) = event.dyn_ref::<KeyboardEvent>() else {
                return;
            };
            if key.key() == "Enter" && (key.ctrl_key() || key.meta_key()) {
                key.prevent_default();
                dispatch.dispatch(Action::Check);
            }
        });
        move || drop(listener)
    });
}
