//! Above the editor: a tab for the script and for each of its files, and the way to the whole list.

use std::collections::BTreeSet;

use photofinish_report::world::SCRIPT;
use yew::prelude::*;

use super::Taken;
use super::change::is_record;
use super::list::FileList;
use crate::state::{Action, MOST_TABS, State, Store, on};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub store: Store,
    pub read_only: bool,
    pub on_taken: Callback<Taken>,
}

#[component]
pub fn FileTabs(
    Props {
        store,
        read_only,
        on_taken,
    }: &Props,
) -> Html {
    let listing = use_state(|| false);
    let (dispatch, all) = (store.dispatcher(), store.script.world.files.len());
    let (script_is_flagged, flagged) = flagged(store);
    let tab = |file: Option<&str>| {
        let is_flagged = file.map_or(script_is_flagged && all > 0, |it| flagged.contains(it));
        let name = AttrValue::from(file.unwrap_or(SCRIPT).to_owned());
        let is_harness = file.is_none() && store.script.world.harness;
        let file = file.map(|_| name.clone());
        html! {
            <button key={name.as_str()} title={name.clone()} aria-pressed={(file == store.file).to_string()}
                onclick={on(&dispatch, move || Action::ShowFile(file.clone()))}>
                if is_flagged { <span class="flag" title="It takes part in the finding" aria-hidden="true" /> }
                <span class="path">{ &name }{ is_harness.then_some(" (harness)") }</span>
            </button>
        }
    };
    let files = with_tabs(store, &flagged).into_iter().map(Some);
    let toggle = {
        let listing = listing.clone();
        move |_| listing.set(!*listing)
    };
    let label = match (all, read_only) {
        (0, _) => "Add files".into(),
        (all, false) => format!("Files ({all})"),
        (all, true) => format!("All files ({all})"),
    };
    html! {
        <div class="files">
            <div class="strip">
                <div class="file-tabs" role="group" aria-label="Open files">
                    { for [None].into_iter().chain(files).map(tab) }
                </div>
                if !read_only || all > MOST_TABS {
                    <button class="quiet" aria-expanded={listing.to_string()} onclick={toggle}>{ label }</button>
                }
            </div>
            if *listing {
                <FileList store={store.clone()} read_only={*read_only} on_taken={on_taken.clone()} />
            }
        </div>
    }
}

/// Whether the script takes part in the finding, and which modules do.
fn flagged(state: &State) -> (bool, BTreeSet<&str>) {
    match state.finding().filter(|found| !found.orderly) {
        Some(found) => {
            let modules = found.elsewhere.iter().map(|it| it.file.as_str());
            (!found.lines.is_empty(), modules.collect())
        }
        None => (false, BTreeSet::new()),
    }
}

/// A few files all have tabs. Of many, those that were looked at lately do, and those in the finding.
fn with_tabs<'a>(state: &'a State, flagged: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let files = &state.script.world.files;
    let own = (files.keys().map(String::as_str)).filter(|name| !is_record(name));
    let mut names: BTreeSet<&str> = own.take(MOST_TABS + 1).collect();
    if names.len() > MOST_TABS {
        names = flagged.iter().copied().take(MOST_TABS).collect();
    }
    names.extend(state.recent.iter().map(AttrValue::as_str));
    names.retain(|name| files.contains_key(*name));
    names
}
