//! Which state the threads really share.

use photofinish_report::recording::{Event, PlaceIndex, PlaceKind, Recording, ThreadIndex};
use rustc_hash::FxHashMap;

use super::order::Order;

/// A place, or a container together with its items.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u32);

pub struct Sharing {
    cell_of: Vec<Cell>,
    cells: Vec<Usage>,
}

#[derive(Default, Clone)]
struct Usage {
    uses: Vec<usize>,
    changes: Vec<usize>,
    users: Vec<User>,
    contended: bool,
}

#[derive(Clone)]
struct User {
    thread: ThreadIndex,
    first: usize,
    last: usize,
    last_change: Option<usize>,
}

impl Sharing {
    pub fn of(recording: &Recording, order: &Order) -> Self {
        let mut parts = FxHashMap::default();
        let places = recording.places.iter().zip(0..);
        let cell_of: Vec<Cell> = places
            .map(|(place, index)| match place.kind {
                PlaceKind::Item | PlaceKind::Whole => *parts
                    .entry((place.object, PlaceKind::Whole))
                    .or_insert(Cell(index)),
                PlaceKind::Sync(..) | PlaceKind::Cache => *parts
                    .entry((place.object, place.kind))
                    .or_insert(Cell(index)),
                _ => Cell(index),
            })
            .collect();
        let mut cells = vec![Usage::default(); cell_of.len()];
        let events = &recording.events;
        for (at, event) in events.iter().enumerate() {
            let Some(place) = event.place else { continue };
            let usage = &mut cells[cell_of[place.0 as usize].0 as usize];
            let changes = event.changes();
            usage.uses.push(at);
            usage.changes.extend(changes.then_some(at));
            usage.contended = usage.contended
                || usage.users.iter().any(|user| {
                    let conflicting = if changes {
                        Some(user.last)
                    } else {
                        user.last_change
                    };
                    conflicting.is_some_and(|earlier| !order.forces(events, earlier, at))
                });
            match usage
                .users
                .iter_mut()
                .rfind(|user| user.thread == event.thread)
            {
                Some(user) => {
                    user.last = at;
                    user.last_change = changes.then_some(at).or(user.last_change);
                }
                None => {
                    let last_change = changes.then_some(at);
                    usage.users.push(User {
                        thread: event.thread,
                        first: at,
                        last: at,
                        last_change,
                    });
                }
            }
        }
        Self { cell_of, cells }
    }

    pub fn cell(&self, place: PlaceIndex) -> Cell {
        self.cell_of[place.0 as usize]
    }

    pub fn uses(&self, cell: Cell) -> &[usize] {
        &self.cells[cell.0 as usize].uses
    }

    pub fn changes(&self, cell: Cell) -> &[usize] {
        &self.cells[cell.0 as usize].changes
    }

    pub fn is_contended(&self, cell: Cell) -> bool {
        self.cells[cell.0 as usize].contended
    }

    pub fn exposes(&self, cell: Cell, at: usize, events: &[Event], order: &Order) -> bool {
        let usage = &self.cells[cell.0 as usize];
        let meanwhile = |user: &User| {
            user.thread != events[at].thread
                && !(user.last < at && order.forces(events, user.last, at))
                && !(at < user.first && order.forces(events, at, user.first))
        };
        usage.contended && usage.users.iter().any(meanwhile)
    }
}
