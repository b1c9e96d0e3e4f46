//! The bar at the top, and its menus.

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::drafts::{self, Draft, Kept};
use crate::lessons::{self, Lessons};
use crate::opening::{EXAMPLES, Opening, open};
use crate::settings::{self, Settings};
use crate::share::Share;
use crate::state::{Dispatch, Store};
use crate::words::shortened;
use crate::world::{Aim, Taken, picker};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub settings: UseStateHandle<Settings>,
    pub lessons: Lessons,
    pub on_taken: Callback<Taken>,
}

#[component]
pub fn Header(
    Props {
        store,
        settings,
        lessons,
        on_taken,
    }: &Props,
) -> Html {
    // A menu's contents exist only while it is open, so they are fresh and cost nothing otherwise.
    let shown = use_state(|| None::<&'static str>);
    let menu = |id: &'static str, contents: &dyn Fn() -> Html| {
        let setter = shown.setter();
        let toggle = {
            let shown = shown.clone();
            move |event: Event| {
                let opened = event
                    .target_unchecked_into::<web_sys::Element>()
                    .matches(":popover-open");
                if opened != Ok(true) && *shown == Some(id) {
                    shown.set(None);
                }
            }
        };
        html! {
            <>
                <button popovertarget={id} onclick={move |_| setter.set(Some(id))}>{ id }</button>
                <div {id} class="menu" popover="auto" role="group" aria-label={id} ontoggle={toggle}>
                    if *shown == Some(id) { { contents() } }
                </div>
            </>
        }
    };
    let dispatch = store.dispatcher();
    html! {
        <header>
            <h1 class="brand"><span class="logo" aria-hidden="true" />{ "Photofinish" }</h1>
            <p class="tagline">{ "Find the race in your Python, and see who got there first." }</p>
            <nav aria-label="Menus">
                { menu("Lessons", &|| lessons::menu(lessons, &dispatch)) }
                { menu("Open", &|| html! { <Open dispatch={dispatch.clone()} on_taken={on_taken.clone()} /> }) }
                { menu("Share", &|| html! { <Share store={store.clone()} /> }) }
                { menu("Settings", &|| settings::menu(settings)) }
            </nav>
        </header>
    }
}

/// A row of the menu `within`, which opens a script and closes the menu.
pub fn item(
    within: &'static str,
    dispatch: &Dispatch,
    opening: impl Fn() -> Opening + 'static,
    label: Html,
) -> Html {
    let dispatch = dispatch.clone();
    html! {
        <button class="item" popovertarget={within} popovertargetaction="hide"
            onclick={move |_| open(&dispatch, opening())}>
            { label }
        </button>
    }
}

#[derive(Properties, PartialEq)]
struct OpenProps {
    dispatch: Dispatch,
    on_taken: Callback<Taken>,
}

#[component]
fn Open(OpenProps { dispatch, on_taken }: &OpenProps) -> Html {
    let drafts = use_state(drafts::all);
    let picked = |aim| {
        picker(aim, on_taken).reform(|event: Event| {
            let input = event.target_unchecked_into::<HtmlElement>();
            if let Ok(Some(menu)) = input.closest("[popover]") {
                wasm_bindgen::JsCast::unchecked_into::<HtmlElement>(menu)
                    .hide_popover()
                    .ok();
            }
            event
        })
    };
    let examples = EXAMPLES.map(|(title, source)| {
        item(
            "Open",
            dispatch,
            move || Opening::of_source(source),
            title.into(),
        )
    });
    let rows = drafts.iter().map(|draft| {
        let (key, drafts, title) = (draft.key.clone(), drafts.setter(), title(draft));
        let delete = move |_| {
            drafts::delete(&key);
            drafts.set(drafts::all());
        };
        let date = js_sys::Date::new(&draft.saved.into());
        let saved = String::from(date.to_locale_string("default", &js_sys::Object::new()));
        let more = if draft.world == Kept::Whole { ", with files or input" } else { "" };
        let label = html! { <><code>{ &title }</code><small>{ saved }{ more }</small></> };
        html! {
            <li>
                { item("Open", dispatch, { let draft = draft.clone(); move || Opening::of_draft(draft.clone()) }, label) }
                <button class="quiet" aria-label={format!("Delete the draft {title}")} onclick={delete}>
                    { "Delete" }
                </button>
            </li>
        }
    });
    html! {
        <>
            <label class="item file">
                { "A .py file…" }<small>{ "or drop one on the page" }</small>
                <input type="file" accept=".py,.ipynb,.txt,text/*" onchange={picked(Aim::Script)} />
            </label>
            <label class="item file">
                { "A wheel, modules or data…" }<small>{ "to add to this script" }</small>
                <input type="file" multiple=true onchange={picked(Aim::Files)} />
            </label>
            <h2>{ "Examples" }</h2>
            { for examples }
            if !drafts.is_empty() {
                <h2>{ "Your drafts" }</h2>
                <ul class="drafts">{ for rows }</ul>
            }
        </>
    }
}

fn title(draft: &Draft) -> String {
    let telling = |line: &&str| !line.is_empty() && !line.starts_with("import ");
    shortened(
        draft
            .source
            .lines()
            .map(str::trim)
            .find(telling)
            .unwrap_or("(empty)"),
        32,
    )
}
