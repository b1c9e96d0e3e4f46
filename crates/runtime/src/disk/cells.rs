//! The parts of the disk that a call can depend on, as accesses and as values.
//!
//! Each *cell* is an object of its own. An entry is also a key of its folder's listing, so that
//! different names do not conflict with each other, and each conflicts with `listdir`.
//!
//! Whole lines that go to the end of a file are *additions*. An outcome has a file's lines sorted, so
//! a proof by commuting may take additions in any order, as it does items of a list that nobody
//! reads. They write the cell's shape, which is how that proof knows them.
//!
//! Invariant: any other use of a cell is of its whole, and so conflicts with an addition.
//!
//! Ten threads each append a line to a log, and one run proves it. If the main thread then reads the
//! log, that read could see their order, and each order has to be searched.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use photofinish_program::{Access, AccessKind, ObjectId, Part};

use super::{Descriptor, Disk, NodeId, SystemCall};

/// The disk's objects are named as if by threads with these two bits, which no thread has.
const MARK: u32 = 0b10;

/// In a survey, it has a key for each cell that could show in the outcome.
pub const LEFT_BEHIND: ObjectId = object(0);
/// In a survey, it has a key for each loose stream.
pub const LOOSE: ObjectId = object(1);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    Entry(NodeId, Rc<str>),
    Listing(NodeId),
    Contents(NodeId),
    /// Holds nothing. An addition at a position writes it and one that appends reads it, since the
    /// first could overwrite the second.
    End(NodeId),
    Permissions(NodeId),
    IsOpen(Descriptor),
    Stream(Descriptor),
    IsLoose(Descriptor),
    Count(u64),
    WorkingFolder,
}

const fn object(name: u64) -> ObjectId {
    ObjectId::Made {
        thread: MARK << 30 | (name >> 34) as u32,
        serial: name as u32,
    }
}

pub fn is_on_disk(object: ObjectId) -> bool {
    matches!(object, ObjectId::Made { thread, .. } if thread >> 30 == MARK)
}

pub(super) fn object_for(value: impl Hash) -> ObjectId {
    object(digest(value))
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Disk {
    /// A digest of what a surveyed run has written at this place.
    pub fn value_at(&self, object: ObjectId, part: Part) -> Option<u64> {
        Some(match self.written.get(&(object, part))? {
            Cell::Entry(folder, name) => {
                let entry = self.entry(*folder, name);
                digest((entry, entry.node.map(|node| self.is_folder(node))))
            }
            Cell::Contents(node) => digest(self.contents(*node)),
            Cell::Permissions(node) => digest(self.nodes.get(node).map(|it| it.permissions)),
            Cell::IsOpen(stream) => digest(self.streams.contains_key(stream)),
            Cell::Stream(stream) => digest(self.streams.get(stream).map(|it| it.state())),
            Cell::IsLoose(stream) => self.loose.contains(stream).into(),
            Cell::Count(thread) => digest(self.counts.get(thread)),
            Cell::WorkingFolder => digest(&self.working_folder),
            Cell::Listing(_) | Cell::End(_) => return None,
        })
    }
}

impl SystemCall<'_> {
    fn touch(&mut self, object: ObjectId, part: Part, kind: AccessKind) {
        self.trace.accesses.push(Access {
            object,
            part,
            kind,
            open_gates: 0,
        });
    }

    fn write_at(&mut self, object: ObjectId, part: Part, cell: &Cell) {
        self.touch(object, part, AccessKind::Write);
        if self.caller.is_surveyed {
            self.disk.written.insert((object, part), cell.clone());
        }
    }

    pub(super) fn reads(&mut self, cell: Cell) {
        self.touch(object_for(cell), Part::Whole, AccessKind::Read);
    }

    pub(super) fn writes(&mut self, cell: Cell) {
        self.write_at(object_for(&cell), Part::Whole, &cell);
        let key = Part::Key(digest(&cell));
        if let Cell::Entry(folder, _) = cell {
            self.write_at(object_for(Cell::Listing(folder)), key, &cell);
        }
        if self.caller.is_surveyed && matches!(cell, Cell::Entry(..) | Cell::Contents(_)) {
            self.write_at(LEFT_BEHIND, key, &cell);
        }
    }

    /// For a cell that no other thread can race for, though it is a part of the state.
    pub(super) fn writes_privately(&mut self, cell: Cell) {
        match cell {
            _ if !self.caller.is_surveyed => {}
            Cell::IsLoose(stream) => self.write_at(LOOSE, Part::Key(stream), &cell),
            _ => self.writes(cell),
        }
    }

    /// Whether additions are told from other writes. A survey goes by values, and needs no such thing.
    pub(super) fn knows_additions(&self) -> bool {
        !self.caller.is_surveyed && !self.caller.orders_lines
    }

    pub(super) fn adds_to(&mut self, cell: Cell) {
        self.touch(object_for(cell), Part::Shape, AccessKind::Write);
    }

    /// In another order of additions, this call would have made one to the cell. That only matters
    /// to a reader.
    pub(super) fn might_add_to(&mut self, cell: Cell) {
        self.touch(object_for(cell), Part::Shape, AccessKind::Midway);
    }
}
