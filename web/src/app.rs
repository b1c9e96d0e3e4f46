//! The page's frame: the script on one side and the result on the other.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::checking::use_checking;
use crate::course::{Author, LessonPanel};
use crate::drafts::use_drafts;
use crate::editor::Editor;
use crate::embed::{Embed, use_host};
use crate::fixing::use_fixing;
use crate::header::Header;
use crate::opening::{Opening, use_history};
use crate::result::{Offer, ResultPane};
use crate::settings::Settings;
use crate::share::FullPageLink;
use crate::state::{Action, Dispatch, Fixing, Reading, State, on};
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
    let lesson = store.script.lesson.clone();
    let offers_fix =
        lesson.is_none() && !store.script.world.harness && (embed.is_none() || store.script.edited);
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
    use_history(dispatch.clone(), embed.cloned());
    let on_taken = use_taking(&store, read_only);
    use_drafts(&store, embed.is_none());
    use_host(embed, &store, settings.setter());
    use_shortcut(dispatch.clone());

    // An embed whose link or attribute asks for some part of the story opens on that.
    let is_whole = use_state(|| embed.is_none() || store.reading != Reading::default());
    let is_brief = !*is_whole && store.playing.is_none();
    let on_more = is_brief.then(|| Callback::from(move |()| is_whole.set(true)));
    // The next thing to do is in the result, once there is one.
    let is_due = store.shown.is_none() || store.is_stale();
    // An embed and a lesson are about one script, unless they come with more.
    let has_tabs = embed.is_none() && lesson.is_none() || !store.script.world.files.is_empty();
    html! {
        <div class={classes!("app", embed.map(|_| "embedded"), is_brief.then_some("brief"))}>
            if embed.is_none() {
                <Header store={store.clone()} {settings} on_taken={on_taken.clone()} />
            }
            if let Some(writing) = store.writing.clone() { <Author store={store.clone()} {writing} /> }
            <main hidden={store.shows_author}>
                <section class="script" aria-label="Script">
                    <div class="bar">
                        if embed.is_some() {
                            <h1 class="brand"><FullPageLink store={store.clone()} /></h1>
                        } else {
                            <h2>{ "Script" }</h2>
                            <span class="hint">{ "Paste any threaded Python" }</span>
                        }
                        if !read_only {
                            <button class={classes!(is_due.then_some("primary"))} aria-keyshortcuts="Control+Enter Meta+Enter"
                                disabled={!crate::bridge::has_fibers()}
                                onclick={on(&dispatch, || Action::Check)}>
                                { "Check" }<kbd aria-hidden="true">{ shortcut() }</kbd>
                            </button>
                        }
                    </div>
                    if let Some(lesson) = lesson {
                        <LessonPanel key={lesson.key()} store={store.clone()} lesson={lesson.clone()} />
                    }
                    if has_tabs { <FileTabs store={store.clone()} {read_only} {on_taken} /> }
                    <Editor store={store.clone()} {read_only} />
                </section>
                <ResultPane store={store.clone()} {on_stop} {on_more} {offer} />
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
