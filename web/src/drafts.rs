//! Edited scripts, kept in local storage.
//!
//! Each draft has its own key. A tab writes only to a draft that no other tab has open and that still
//! holds what it last saw, and otherwise begins another, so no tab overwrites what another typed.
//! Replacing the whole script begins another too.
//!
//! A draft's world has a key of its own. Typing in the script then writes no files again, and files that
//! do not fit in storage do not take the script with them.

use std::cell::Cell;
use std::rc::Rc;

use photofinish_report::world::{Contents, World};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::address::Entry;
use crate::bridge;
use crate::state::{Action, Script, Store};
use crate::storage::{self, Damaged, Refused, Removed};
use crate::world::Given;

const PREFIX: &str = "photofinish.draft.v1.";
const WORLD_PREFIX: &str = "photofinish.world.v1.";
/// In session storage: the key of this tab's draft.
const OWN: &str = "photofinish.tab.v1";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub source: String,
    /// Milliseconds since 1970.
    pub saved: f64,
    #[serde(default)]
    pub lesson: Option<String>,
    #[serde(default)]
    pub world: Kept,
    #[serde(skip)]
    pub key: String,
}

/// How much of a draft's world is in storage.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kept {
    /// It has none.
    #[default]
    None,
    Whole,
    /// Storage refused it, and has an earlier one or nothing.
    Outdated,
}

impl Draft {
    /// With what to tell the reader, if that is not all of it.
    pub fn read_world(&self) -> (World, Option<&'static str>) {
        let outdated = "This draft's latest files and input did not fit in the browser's storage. \
                        Add again any that are missing or old.";
        let damaged = "This draft's files and input are damaged, and could not be opened.";
        match (self.world, storage::read(&world_key(&self.key))) {
            (Kept::None, _) => (World::default(), None),
            (Kept::Whole, Ok(Some(world))) => (world, None),
            (Kept::Outdated, Ok(world)) => (world.unwrap_or_default(), Some(outdated)),
            _ => (World::default(), Some(damaged)),
        }
    }
}

fn world_key(key: &str) -> String {
    key.replacen(PREFIX, WORLD_PREFIX, 1)
}

/// The result brings it back.
pub fn delete(key: &str) -> Removed {
    storage::remove_all([key.into(), world_key(key)])
}

pub fn read(key: String) -> Result<Option<Draft>, Damaged> {
    Ok(storage::read::<Draft>(&key)?.map(|draft| Draft { key, ..draft }))
}

/// The draft that this tab last wrote to.
pub fn own() -> Option<Draft> {
    read(storage::session()?.get_item(OWN).ok()??).ok()?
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
        let warning = match enabled.then(|| writer.save(script)) {
            Some(Err(Refused)) => Some(NOT_SAVED),
            Some(Ok(Kept::Outdated)) => Some(WORLD_NOT_SAVED),
            _ => None,
        };
        if std::mem::replace(&mut writer.warning, warning) != warning
            && let Some(warning) = warning
        {
            dispatch.dispatch(Action::Warn(warning));
        }
    });
}

const NOT_SAVED: &str = "This draft is not being saved, as the browser's storage is full or \
                         forbidden. Use Share to keep a copy.";
const WORLD_NOT_SAVED: &str = "The script is being saved, but its files and input are not: they \
    pass 2 MB, or the browser's storage is full. They last until you leave this page. To make room, \
    remove files, or delete drafts under Open.";

#[derive(Default)]
struct Writer {
    /// The [`Script::opened`] that `last` is of.
    opened: u32,
    /// This tab's draft as it should be in storage, and the world that it was last given.
    last: Option<(Draft, Given)>,
    /// No other tab has that draft open.
    is_free: Rc<Cell<bool>>,
    warning: Option<&'static str>,
}

impl Writer {
    fn save(&mut self, script: &Script) -> Result<Kept, Refused> {
        if std::mem::replace(&mut self.opened, script.opened) != script.opened {
            let opened = script.draft.clone().and_then(|key| read(key).ok()?);
            self.hold(opened.as_ref().map(|it| it.key.as_str()));
            self.last = opened.map(|draft| (draft, script.world.clone()));
        }
        let is_blank = script.text.trim().is_empty() && script.world.is_empty();
        let is_replaced = |(last, _): &mut (Draft, Given)| {
            is_blank || (script.pasted && script.lesson.is_none() && last.source != *script.text)
        };
        self.last.take_if(is_replaced);
        if !script.edited || is_blank {
            return Ok(Kept::None);
        }
        let is_untouched = |(last, _): &&(Draft, Given)| matches!(read(last.key.clone()), Ok(Some(draft)) if draft == *last);
        let last = (self.last.as_ref()).filter(|it| self.is_free.get() && is_untouched(it));
        let saved = js_sys::Date::now();
        let key = match last {
            Some((last, _)) => last.key.clone(),
            None => storage::new_key(PREFIX),
        };
        let (is_new, unchanged) = (
            last.is_none(),
            last.filter(|(last, world)| last.world != Kept::Outdated && *world == script.world),
        );
        let mut draft = Draft {
            source: script.text.to_string(),
            saved,
            lesson: script.lesson.as_ref().and_then(|it| it.stored_as()),
            world: unchanged.map_or(Kept::Outdated, |(last, _)| last.world),
            key,
        };
        // The script goes first, as it is what cannot be had again.
        storage::write(&draft.key, &draft)?;
        if unchanged.is_none() {
            draft.world = write_world(&draft.key, &script.world);
            storage::write(&draft.key, &draft)?;
        }
        claim(&draft.key);
        if is_new {
            drop_copies_of(&draft);
            self.hold(Some(&draft.key));
        }
        let kept = draft.world;
        self.last = Some((draft, script.world.clone()));
        Ok(kept)
    }

    /// Tells other tabs that this one has the draft open, and learns whether one of them has.
    fn hold(&mut self, key: Option<&str>) {
        self.is_free = Rc::new(Cell::new(
            own().is_some_and(|it| Some(it.key.as_str()) == key),
        ));
        let is_free = self.is_free.clone();
        bridge::hold_lock(key, move || is_free.set(true));
    }
}

fn drop_copies_of(draft: &Draft) {
    let is_copy = |it: &Draft| {
        (it.world, draft.world) == (Kept::None, Kept::None)
            && (&it.source, &it.lesson) == (&draft.source, &draft.lesson)
    };
    for copy in all().iter().filter(|it| it.key != draft.key && is_copy(it)) {
        delete(&copy.key);
    }
}

fn write_world(key: &str, world: &World) -> Kept {
    if world.is_empty() {
        storage::remove(&world_key(key));
        return Kept::None;
    }
    // It is tried again at every edit, so one that cannot fit must fail quickly.
    if world.files.values().map(Contents::size).sum::<usize>() > storage::MAX_BYTES {
        return Kept::Outdated;
    }
    storage::write(&world_key(key), world).map_or(Kept::Outdated, |()| Kept::Whole)
}

/// Makes a reload open this draft, rather than the link that the script came from.
fn claim(key: &str) {
    if let Some(session) = storage::session() {
        session.set_item(OWN, key).ok();
    }
    // Browsers limit how often an entry may be replaced.
    let entry = Entry::Draft(key.into());
    if Entry::current() != entry {
        entry.make_current();
    }
}
