//! Who held which lock, and when.

use photofinish_report::recording::{
    Call, Op, PlaceIndex, PlaceKind, Recording, SyncKind, ThreadIndex,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// From the event that took a lock to the one that released it.
#[derive(Debug, Clone, Copy)]
pub struct Section {
    pub lock: PlaceIndex,
    pub thread: ThreadIndex,
    pub taken: usize,
    pub released: Option<usize>,
}

pub struct Locks {
    /// In the order they were taken. A signal has none.
    pub sections: Vec<Section>,
    /// The locks and semaphores that one thread takes and another releases.
    pub signals: FxHashSet<PlaceIndex>,
}

impl Locks {
    pub fn of(recording: &Recording) -> Self {
        let mut sections: Vec<Section> = Vec::new();
        let mut open = FxHashMap::<PlaceIndex, Vec<usize>>::default();
        let mut signals = FxHashSet::default();
        for (at, event) in recording.events.iter().enumerate() {
            let (Some(lock), false) = (event.place, event.raised) else {
                continue;
            };
            let PlaceKind::Sync(kind, _) = recording.places[lock.0 as usize].kind else {
                continue;
            };
            let counted = kind == SyncKind::Semaphore;
            let open = open.entry(lock).or_default();
            match event.op {
                Op::Acquire => {
                    // A wait releases a re-entrant lock wholly, in one event.
                    if !counted
                        && open
                            .first()
                            .is_some_and(|&held| sections[held].thread != event.thread)
                    {
                        open.drain(..)
                            .for_each(|held| sections[held].released = Some(at));
                    }
                    open.push(sections.len());
                    sections.push(Section {
                        lock,
                        thread: event.thread,
                        taken: at,
                        released: None,
                    });
                }
                Op::Release => {
                    let own = open
                        .iter()
                        .rposition(|&held| sections[held].thread == event.thread);
                    if own.is_none() && (counted || kind == SyncKind::Lock && !open.is_empty()) {
                        signals.insert(lock);
                    }
                    let wholly = event.call == Some(Call::Wait);
                    let range = match own.or(open.len().checked_sub(1)) {
                        Some(_) if wholly => 0..open.len(),
                        Some(index) => index..index + 1,
                        None => 0..0,
                    };
                    open.drain(range)
                        .for_each(|held| sections[held].released = Some(at));
                }
                _ => {}
            }
        }
        sections.retain(|section| !signals.contains(&section.lock));
        Self { sections, signals }
    }

    /// What the thread held at that event, outermost first.
    pub fn held(&self, thread: ThreadIndex, at: usize) -> impl Iterator<Item = &Section> {
        let earlier = &self.sections[..self.sections.partition_point(|section| section.taken < at)];
        earlier.iter().filter(move |section| {
            section.thread == thread && section.released.is_none_or(|end| end > at)
        })
    }

    pub fn still_held(&self) -> impl Iterator<Item = &Section> {
        self.sections
            .iter()
            .filter(|section| section.released.is_none())
    }
}
