//! Numbers the objects that a run touches.
//!
//! An object is *born* if a hook saw it being made. It is then named after its thread and that
//! thread's count, which is alike in every run. Any other is *found*, and numbered when first
//! touched. The table keeps each alive, and a *sweep* lets go of those that nothing else holds.
//!
//! Invariant: within a run, no address means two objects. Finalisers run only in a sweep, which is
//! at a step's edge, where the interpreter holds no lock.
//!
//! A script drops a list that holds an object with `__del__`. The table still holds the list, and so
//! the object. Since defining that class made sweeps *prompt*, both die before the next step.

mod cycles;
mod journal;
mod kept;
mod keys;
mod kind;
mod labels;
mod reach;
mod set_order;
mod survivors;

use photofinish_program::ObjectId;
use photofinish_syntax::site::Grain;
use rustc_hash::FxHashMap;
use rustpython_vm::{AsObject, PyObject, PyObjectRef};

pub use cycles::collect_cycles;
pub use journal::{Journal, changed_objects, keep_attribute, keep_contents, keep_item, restore};
pub use kept::{
    Kept, has_kept_preamble, keep_imports, keep_preamble, kept_serial, release_kept,
    release_preamble, resume_preamble,
};
pub use keys::{has_default_hash, list_index, part_of_key, part_of_name};
pub use kind::{Kind, deque_items, is_heap, kind_of, kind_of_instances, native_base};
pub use labels::{born_label, label, relabel};
pub use reach::reach;
pub use set_order::{Arranged, arrange_set};
pub use survivors::finalise_survivors;

use crate::mode::{self, Mode};
use crate::run::{self, GateIndex};
use crate::{digest, survey};

/// The fewest objects that are worth a sweep.
const FIRST_SWEEP: usize = 20_000;
/// With more objects than this, a sweep before every step costs too much.
const PROMPT_SWEEP_LIMIT: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Known {
    pub id: ObjectId,
    pub address: usize,
    /// Made in this run, or in the preamble that it skipped.
    pub born: bool,
    /// Left by a trial, for many runs.
    pub is_kept: bool,
    /// Born outside the library's quiet code.
    pub scripts: bool,
    /// The synchronisation object that it is the inside of.
    pub cover: Option<GateIndex>,
}

/// What an iterator or a view reads from.
#[derive(Clone)]
pub struct Sources {
    pub objects: Vec<PyObjectRef>,
    /// It may look inside their items too.
    pub deep: bool,
}

#[derive(Clone)]
struct Entry {
    object: PyObjectRef,
    known: Known,
    label: u64,
    /// The label has been given out, and so must stay.
    is_labelled: bool,
    sources: Option<Box<Sources>>,
    /// For a set, since it last changed.
    arranged: Option<Arranged>,
}

#[derive(Default)]
pub struct Table {
    entries: FxHashMap<usize, Entry>,
    found: u32,
    /// The entries that have a finaliser.
    mortal: Vec<usize>,
    next_sweep: usize,
    /// The script can tell when any object dies.
    prompt: bool,
    labels: labels::Assigned,
    /// The run has skipped the preamble, and has its objects.
    has_resumed: bool,
}

lend!(fn table -> Table = RUN.objects);

impl Known {
    /// Whether a change to it needs undoing.
    #[inline]
    pub fn may_outlive_run(self) -> bool {
        !self.born || self.is_kept
    }

    #[inline]
    pub fn birth(self) -> Option<ObjectId> {
        self.born.then_some(self.id)
    }
}

/// The result holds the last run's objects.
pub fn reset() -> Table {
    table(|table| {
        let mut fresh = Table {
            next_sweep: FIRST_SWEEP,
            ..Table::default()
        };
        fresh.entries.reserve(table.entries.len().min(FIRST_SWEEP));
        std::mem::replace(table, fresh)
    })
}

/// The script has come by a way to tell when an object dies: a finaliser or a weak reference.
pub fn watch_deaths() {
    if mode::observed() {
        table(|table| table.prompt = true);
    }
}

pub fn watches_deaths() -> bool {
    table(|table| table.prompt)
}

/// Notes a change to a set.
pub fn disarrange(set: &PyObject) {
    table(|table| table.entries.get_mut(&set.get_id())?.arranged.take());
}

#[inline]
pub fn lookup(object: &PyObject) -> Option<Known> {
    table(|table| table.entries.get(&object.get_id()).map(|entry| entry.known))
        .or_else(|| kept::adopt(object))
}

pub fn object_at(address: usize) -> Option<PyObjectRef> {
    table(|table| {
        table
            .entries
            .get(&address)
            .map(|entry| entry.object.clone())
    })
}

#[inline]
pub fn identify(object: &PyObject) -> Known {
    lookup(object).unwrap_or_else(|| discover(object))
}

fn discover(object: &PyObject) -> Known {
    // Every run is the same until a second thread starts.
    let made = run::with(|run| (!run.concurrent()).then(|| run.thread().next_id()));
    table(|table| {
        let id = made.unwrap_or_else(|| {
            table.found += 1;
            let kind = digest::of_bytes(native_base(object.class()).slot_name().as_bytes()) as u32;
            ObjectId::Found {
                kind,
                serial: table.found,
            }
        });
        table.insert(
            object,
            Known {
                id,
                address: object.get_id(),
                born: false,
                is_kept: false,
                scripts: false,
                cover: None,
            },
            0,
        )
    })
}

/// Numbers an object that the running thread has just made.
pub fn born(object: &PyObject) {
    if !mode::observed() {
        return;
    }
    let (id, label, scripts) = run::with(|run| {
        let thread = run.thread();
        (
            thread.next_id(),
            digest::mix(thread.signature, thread.serial.into()),
            !matches!(thread.grain, Grain::Quiet | Grain::BuiltIn),
        )
    });
    table(|table| {
        table.insert(
            object,
            Known {
                id,
                address: object.get_id(),
                born: true,
                is_kept: false,
                scripts,
                cover: None,
            },
            label,
        )
    });
}

/// As `born`, with the dict that holds its attributes.
pub fn born_whole(object: &PyObject) {
    born(object);
    if let Some(attributes) = object.dict() {
        born(attributes.as_object());
    }
}

pub fn set_sources(object: &PyObject, sources: Sources) {
    identify(object);
    let _old = table(|table| {
        table
            .entries
            .get_mut(&object.get_id())?
            .sources
            .replace(sources.into())
    });
}

pub fn sources(object: &PyObject) -> Option<Sources> {
    table(|table| {
        table
            .entries
            .get(&object.get_id())?
            .sources
            .as_deref()
            .cloned()
    })
}

pub fn cover(object: &PyObject, gate: GateIndex) {
    identify(object);
    table(|table| {
        table
            .entries
            .entry(object.get_id())
            .and_modify(|entry| entry.known.cover = Some(gate));
    });
}

/// Lets go of the objects that nothing else holds. Only here do their finalisers run, where the
/// interpreter holds no lock.
#[inline]
pub fn sweep() {
    let due = |table: &mut Table| table.prompt || !table.mortal.is_empty() || table.is_full();
    if table(due) {
        drop_dead(false);
    }
}

/// As [`sweep`], and looks at every object.
pub fn sweep_all() {
    drop_dead(true);
}

/// Whether it is cheap to look at every object before each step.
pub fn are_few() -> bool {
    table(|table| table.entries.len() <= PROMPT_SWEEP_LIMIT)
}

fn drop_dead(looks_at_all: bool) {
    if mode::get() != Mode::Stepping {
        return;
    }
    loop {
        let dead = table(|table| table.take_dead(looks_at_all));
        if dead.is_empty() {
            return;
        }
        if dead
            .iter()
            .any(|entry| entry.object.weak_count().is_some_and(|count| count > 0))
        {
            run::with(|run| run.untracked_if_concurrent("lets a weakly referenced object die"));
        }
        mode::within(Mode::Finalising, || drop(dead));
    }
}

impl Table {
    fn insert(&mut self, object: &PyObject, known: Known, label: u64) -> Known {
        let entry = self.entries.entry(object.get_id()).or_insert_with(|| {
            survey::numbered(known.id, object);
            if object.class().slots.del.load().is_some() {
                self.mortal.push(object.get_id());
            }
            Entry {
                object: object.to_owned(),
                known,
                label,
                is_labelled: false,
                sources: None,
                arranged: None,
            }
        });
        entry.known
    }

    fn is_full(&self) -> bool {
        self.entries.len() > self.next_sweep
    }

    fn take_dead(&mut self, looks_at_all: bool) -> Vec<Entry> {
        let prompt = self.prompt;
        let is_dead = |entry: &Entry| {
            entry.object.strong_count() == 1
                && (prompt || entry.object.weak_count().unwrap_or(0) == 0)
        };
        let mut dead = Vec::new();
        if looks_at_all || self.is_full() || (prompt && self.entries.len() <= PROMPT_SWEEP_LIMIT) {
            dead.extend(
                self.entries
                    .extract_if(|_, entry| is_dead(entry))
                    .map(|(_, entry)| entry),
            );
            self.mortal
                .retain(|address| self.entries.contains_key(address));
            self.next_sweep = FIRST_SWEEP.max(2 * self.entries.len());
            // Finalisers must not run in the order of addresses.
            dead.sort_unstable_by_key(|entry| entry.known.id);
        } else {
            if prompt {
                run::with(|run| run.untracked("keeps too many objects to tell when each one dies"));
            }
            let recent = self.mortal.len().saturating_sub(PROMPT_SWEEP_LIMIT / 10);
            let gone = self
                .mortal
                .extract_if(recent.., |address| is_dead(&self.entries[address]));
            let gone: Vec<usize> = gone.collect();
            dead.extend(
                gone.iter()
                    .filter_map(|address| self.entries.remove(address)),
            );
        }
        dead
    }
}
