//! Every file of the script, by folder, with the ways to add, rename and remove them.

use photofinish_report::world::Contents;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::layout::top;
use super::{Aim, Change, Taken, is_record, picker};
use crate::address::Entry;
use crate::bridge;
use crate::state::{Action, Store, on};
use crate::words::count;

/// With more files than this, folders start closed and there is a box to search by name.
const FEW: usize = 8;
/// Of one folder, or of the folders and files beside the script.
const MOST_ROWS: usize = 100;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub read_only: bool,
    pub on_taken: Callback<Taken>,
}

/// What a name is being typed for.
#[derive(Clone, PartialEq)]
enum Naming {
    New,
    Existing(String),
}

#[component]
pub fn FileList(
    Props {
        store,
        read_only,
        on_taken,
    }: &Props,
) -> Html {
    let sought = use_state(String::new);
    let rows = Rows {
        store,
        read_only: *read_only,
        naming: use_state(|| None),
        unfolded: use_state(|| None),
    };
    let files = &store.script.world.files;
    let is_many = files.len() > FEW;
    let part = if is_many {
        sought.to_lowercase()
    } else {
        String::new()
    };
    let names = files.keys().map(String::as_str);
    let names = Vec::from_iter(names.filter(|name| name.to_lowercase().contains(&part)));
    let mut groups = Vec::from_iter(names.chunk_by(|one, next| top(one) == top(next)));
    groups.sort_by_key(|names| is_record(names[0]));
    let can_fold = is_many && part.is_empty();
    let listed = groups.iter().take(MOST_ROWS).map(|names| match names {
        [only] if !only.contains('/') => rows.file(only, only),
        [only] if is_record(only) => rows.record(top(only)),
        _ => rows.folder(names, can_fold),
    });
    let seek = {
        let sought = sought.setter();
        move |event: InputEvent| {
            sought.set(event.target_unchecked_into::<HtmlInputElement>().value())
        }
    };
    html! {
        <div class="file-list" role="group" aria-label="Files">
            if !read_only {
                <div class="actions">
                    <button class="new" onclick={rows.name(Some(Naming::New))}>{ "New file" }</button>
                    <label class="file">
                        { "Files or a wheel…" }
                        <input type="file" multiple=true onchange={picker(Aim::Files, on_taken)} />
                    </label>
                    <label class="file">
                        { "A folder…" }
                        <input type="file" webkitdirectory=true onchange={picker(Aim::Files, on_taken)} />
                    </label>
                </div>
            }
            if let Some(naming) = &*rows.naming {
                <NameForm key={naming.path()} store={store.clone()} naming={naming.clone()} on_done={rows.name(None)} />
            }
            if is_many {
                <input aria-label="Find a file" placeholder="Find a file" spellcheck="false" value={(*sought).clone()} oninput={seek} />
            }
            if files.is_empty() {
                <p class="fine">
                    { "The script can import the modules and pure-Python packages that you add, and open any \
                       other file. You can also drop them here. They stay in this browser." }
                </p>
            } else if names.is_empty() {
                <p class="fine">{ "No file has such a name." }</p>
            } else {
                <ul class="rows">{ for listed }{ left_out(groups.len()) }</ul>
            }
        </div>
    }
}

impl Naming {
    fn path(&self) -> &str {
        match self {
            Self::New => "",
            Self::Existing(path) => path,
        }
    }
}

struct Rows<'a> {
    store: &'a Store,
    read_only: bool,
    naming: UseStateHandle<Option<Naming>>,
    /// The one folder that is open, among many files.
    unfolded: UseStateHandle<Option<String>>,
}

impl Rows<'_> {
    fn name<E>(&self, naming: Option<Naming>) -> Callback<E> {
        let setter = self.naming.setter();
        Callback::from(move |_| setter.set(naming.clone()))
    }

    fn folder(&self, names: &[&str], can_fold: bool) -> Html {
        let folder = top(names[0]);
        let is_open = !can_fold || self.unfolded.as_deref() == Some(folder);
        let toggle = {
            let (unfolded, next) = (
                self.unfolded.setter(),
                (!is_open).then(|| folder.to_owned()),
            );
            move |_| unfolded.set(next.clone())
        };
        let inside = names.iter().take(MOST_ROWS);
        let label = html! { <><code>{ folder }{ "/" }</code>{ " " }<small>{ count(names.len() as u64, "file") }</small></> };
        html! {
            <li>
                <div class="row">
                    if can_fold {
                        <button class="bare" aria-expanded={is_open.to_string()} onclick={toggle}>{ label }</button>
                    } else {
                        <span>{ label }</span>
                    }
                    <span>{ self.changes(folder) }</span>
                </div>
                if is_open {
                    <ul>
                        { for inside.map(|name| self.file(name, &name[folder.len() + 1..])) }
                        { left_out(names.len()) }
                    </ul>
                }
            </li>
        }
    }

    fn record(&self, folder: &str) -> Html {
        html! {
            <li class="row">
                <span><code>{ folder }</code>{ " " }<small>{ "tells the package its version" }</small></span>
                <span>{ self.changes(folder) }</span>
            </li>
        }
    }

    fn file(&self, name: &str, label: &str) -> Html {
        let file = AttrValue::from(name.to_owned());
        let is_shown = self.store.file.as_ref() == Some(&file);
        let show = on(&self.store.dispatcher(), move || {
            Action::ShowFile(Some(file.clone()))
        });
        html! {
            <li class="row">
                <button class="bare" aria-pressed={is_shown.to_string()} onclick={show}><code>{ label }</code></button>
                <span>
                    if is_shown && !self.read_only { { self.uses(name) } }
                    { self.changes(name) }
                </span>
            </li>
        }
    }

    fn uses(&self, name: &str) -> Html {
        let Some(Contents::Text(_)) = self.store.script.world.files.get(name) else {
            return Html::default();
        };
        let save = {
            let (world, name) = (self.store.script.world.clone(), name.to_owned());
            let text = move |name: &str| world.files[name].text().unwrap_or_default().to_owned();
            move |_| bridge::save_file(name.rsplit('/').next().unwrap_or_default(), &text(&name))
        };
        let promote = {
            let (dispatch, name) = (self.store.dispatcher(), name.to_owned());
            move |_| {
                Entry::Other.make_current();
                dispatch.dispatch(Action::UseAsScript(name.clone()));
            }
        };
        html! {
            <>
                if name.ends_with(".py") { <button class="quiet" onclick={promote}>{ "Use as script" }</button> }
                <button class="quiet" aria-label={format!("Save {name}")} onclick={save}>{ "Save" }</button>
            </>
        }
    }

    fn changes(&self, path: &str) -> Html {
        let remove = {
            let (dispatch, removal) = (self.store.dispatcher(), Change::Remove(path.into()));
            // The second click of a double click would land on the row that moves up.
            move |event: MouseEvent| {
                if event.detail() <= 1 {
                    dispatch.dispatch(Action::ChangeFiles(removal.clone()));
                }
            }
        };
        html! {
            if !self.read_only {
                <button class="quiet" aria-label={format!("Rename {path}")} onclick={self.name(Some(Naming::Existing(path.into())))}>
                    { "Rename" }
                </button>
                <button class="quiet" aria-label={format!("Remove {path}")} onclick={remove}>{ "Remove" }</button>
            }
        }
    }
}

fn left_out(rows: usize) -> Html {
    html! {
        if rows > MOST_ROWS {
            <li class="fine">{ format!("And {} more. Find them by name.", rows - MOST_ROWS) }</li>
        }
    }
}

#[derive(Properties, PartialEq)]
struct NameProps {
    store: Store,
    naming: Naming,
    on_done: Callback<()>,
}

#[component]
fn NameForm(
    NameProps {
        store,
        naming,
        on_done,
    }: &NameProps,
) -> Html {
    let (input, fault) = (use_node_ref(), use_state(|| None::<String>));
    use_effect_with(naming.clone(), {
        let input = input.clone();
        move |naming| {
            if let Some(input) = input.cast::<HtmlInputElement>() {
                input.set_value(naming.path());
                input.focus().ok();
            }
        }
    });
    let close = on_done.reform(|()| bridge::focus(".file-list .new"));
    let onsubmit = {
        let (store, naming, input) = (store.clone(), naming.clone(), input.clone());
        let (fault, close) = (fault.setter(), close.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let typed = input.cast::<HtmlInputElement>().map(|input| input.value());
            let to = typed.unwrap_or_default().trim().to_owned();
            let change = match naming.clone() {
                Naming::New => Change::Create(to),
                Naming::Existing(from) => Change::Rename { from, to },
            };
            match change.apply(&store.script.world) {
                Ok(_) => {
                    close.emit(());
                    store.dispatch(Action::ChangeFiles(change));
                }
                Err(why) => fault.set(Some(why)),
            }
        }
    };
    let onkeydown =
        close.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    let (label, verb) = match naming {
        Naming::New => ("Name of the new file".into(), "Create"),
        Naming::Existing(path) => (format!("New name for {path}"), "Rename"),
    };
    html! {
        <form class="actions" {onsubmit} onkeydown={move |event| { onkeydown.emit(event); }}>
            <input ref={input} aria-label={label} placeholder="bank.py, or data/prices.csv" required=true
                spellcheck="false" autocomplete="off" autocapitalize="off" />
            <button>{ verb }</button>
            <button type="button" class="quiet" onclick={close.reform(|_| ())}>{ "Cancel" }</button>
            if let Some(fault) = &*fault { <p class="fault" role="alert">{ fault }</p> }
        </form>
    }
}
