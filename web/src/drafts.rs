//! Edited scripts, kept in local storage.
//!
//! Each draft has its own key. A tab writes only to a draft that it began and that still holds what
//! it last wrote, and otherwise begins another, so no tab overwrites what another typed.

use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::state::{Script, Store, notify};
use crate::storage::{self, Damaged, Refused};

const PREFIX: &str = "photofinish.draft.v1.";
/// In session storage: the key of this tab's draft.
const OWN: &str = "photofinish.tab.v1";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub source: String,
    /// Milliseconds since 1970.
    pub saved: f64,
    #[serde(default)]
    pub lesson: Option<String>,
    #[serde(skip)]
    pub key: String,
}

fn read(key: String) -> Result<Option<Draft>, Damaged> {
    Ok(storage::read::<Draft>(&key)?.map(|draft| Draft { key, ..draft }))
}

/// The draft that this tab had before it was reloaded.
pub fn own() -> Result<Option<Draft>, Damaged> {
    storage::session()
        .and_then(|session| session.get_item(OWN).ok()?)
        .map_or(Ok(None), read)
}

/// Those that can be read, latest first.
pub fn all() -> Vec<Draft> {
    let keys = storage::keys(PREFIX).into_iter();
    let mut drafts: Vec<_> = keys.filter_map(|key| read(key).ok()?).collect();
    drafts.sort_unstable_by(|a, b| b.saved.total_cmp(&a.saved));
    drafts
}

pub fn any_damaged() -> bool {
    storage::keys(PREFIX)
        .into_iter()
        .any(|key| read(key).is_err())
}

/// Saves the script at every edit.
#[hook]
pub fn use_drafts(store: &Store, enabled: bool) {
    let writer = use_mut_ref(Writer::default);
    let dispatch = store.dispatcher();
    use_effect_with(store.script.clone(), move |script| {
        let mut writer = writer.borrow_mut();
        if enabled && writer.save(script).is_err() && !std::mem::replace(&mut writer.warned, true) {
            let notice = "This draft is not being saved, as the browser's storage is full or \
                          forbidden. Use Share to keep a copy.";
            notify(&dispatch, notice);
        }
    });
}

#[derive(Default)]
struct Writer {
    /// The draft's key, and the text that it should hold.
    last: Option<(String, AttrValue)>,
    warned: bool,
}

impl Writer {
    fn save(&mut self, script: &Script) -> Result<(), Refused> {
        if !script.edited {
            self.last = script.draft.clone().map(|key| (key, script.text.clone()));
            return Ok(());
        }
        let untouched = |(key, text): &&(String, AttrValue)| matches!(read(key.clone()), Ok(Some(draft)) if draft.source == text.as_str());
        let saved = js_sys::Date::now();
        let key = match self.last.as_ref().filter(untouched) {
            Some((key, _)) => key.clone(),
            None => format!(
                "{PREFIX}{}-{}",
                saved as u64,
                (js_sys::Math::random() * 1e9) as u32
            ),
        };
        let lesson = script.lesson.as_ref().map(ToString::to_string);
        let draft = Draft {
            source: script.text.to_string(),
            saved,
            lesson,
            key,
        };
        storage::write(&draft.key, &draft)?;
        self.warned = false;
        if self.last.as_ref().is_none_or(|(key, _)| *key != draft.key) {
            claim(&draft.key);
        }
        self.last = Some((draft.key, script.text.clone()));
        Ok(())
    }
}

/// Makes a reload open this draft, rather than the link that the script came from.
fn claim(key: &str) {
    if let Some(session) = storage::session() {
        session.set_item(OWN, key).ok();
    }
    leave_link();
}

pub fn leave_link() {
    let location = gloo::utils::window().location();
    if let (Ok(path), Ok(query)) = (location.pathname(), location.search()) {
        let address = path + &query;
        gloo::utils::history()
            .replace_state_with_url(&JsValue::NULL, "", Some(&address))
            .ok();
    }
}
