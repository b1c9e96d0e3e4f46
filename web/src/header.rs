//! The bar at the top, and its menus.

use web_sys::HtmlElement;
use yew::prelude::*;

use crate::course::LessonMenu;
use crate::draft_list::DraftList;
use crate::opening::{EXAMPLES, Opening, open};
use crate::settings::{self, Settings};
use crate::share::Share;
use crate::state::{Dispatch, Store};
use crate::storage::Removed;
use crate::world::{Aim, Taken, picker};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub settings: UseStateHandle<Settings>,
    pub on_taken: Callback<Taken>,
}

#[component]
pub fn Header(
    Props {
        store,
        settings,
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
                { menu("Lessons", &|| html! { <LessonMenu dispatch={dispatch.clone()} on_taken={on_taken.clone()} /> }) }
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
    let picked = |aim| picker_in_menu(aim, on_taken);
    let examples = EXAMPLES.iter().enumerate().map(|(index, (title, _))| {
        item(
            "Open",
            dispatch,
            move || Opening::of_example(index),
            (*title).into(),
        )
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
            <DraftList dispatch={dispatch.clone()} />
        </>
    }
}

/// The listener for a file input, which closes its menu.
pub fn picker_in_menu(aim: Aim, on_taken: &Callback<Taken>) -> Callback<Event> {
    picker(aim, on_taken).reform(|event: Event| {
        let input = event.target_unchecked_into::<HtmlElement>();
        if let Ok(Some(menu)) = input.closest("[popover]") {
            wasm_bindgen::JsCast::unchecked_into::<HtmlElement>(menu)
                .hide_popover()
                .ok();
        }
        event
    })
}

#[derive(Properties, PartialEq)]
pub struct DeletableProps {
    pub name: AttrValue,
    pub delete: Callback<(), Removed>,
    pub children: Html,
}

/// A row that keeps its place and its size once deleted, so that a second click hits nothing else.
#[component]
pub fn Deletable(props: &DeletableProps) -> Html {
    let removed = use_state(|| None::<Removed>);
    let is_lost = use_state(|| false);
    let onclick = {
        let (removed, is_lost, delete) = (removed.clone(), is_lost.setter(), props.delete.clone());
        move |click: MouseEvent| match &*removed {
            _ if click.detail() > 1 => {}
            None => removed.set(Some(delete.emit(()))),
            Some(kept) if kept.put_back().is_ok() => removed.set(None),
            Some(_) => is_lost.set(true),
        }
    };
    let (label, verb) = match *removed {
        None => ("Delete", "Delete"),
        Some(_) => ("Undo", "Undo deleting"),
    };
    html! {
        <li class={classes!(removed.is_some().then_some("deleted"))}>
            <div inert={removed.is_some()}>{ props.children.clone() }</div>
            if *is_lost { <small role="alert">{ "Storage is full." }</small> }
            <button class="quiet" aria-label={format!("{verb} {}", props.name)} {onclick}>{ label }</button>
        </li>
    }
}
