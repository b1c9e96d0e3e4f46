//! The calls that go by a path. There are no symbolic links, so `..` is worked out from the text.

use std::rc::Rc;

use photofinish_report::recording::{Call, Op};

use super::cells::Cell;
use super::{Data, Descriptor, Errno, MOST_NODES, Node, NodeId, SystemCall, TOP};
use crate::digest;

const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 4095;
const UMASK: u32 = 0o022;
/// The kinds of node, as `st_mode` has them.
const FILE: u32 = 0o100_000;
const FOLDER: u32 = 0o040_000;
const DEVICE: u32 = 0o020_000;

#[derive(Debug, Clone, Copy)]
pub enum Target<'a> {
    Path(&'a str),
    Open(Descriptor),
}

/// Where a path leads: an entry, which may be empty, of a folder that is there.
pub(super) struct Spot {
    pub folder: NodeId,
    pub name: Rc<str>,
    /// From the root, which itself has the empty one.
    pub path: String,
    pub node: Option<NodeId>,
    /// It was written with a slash at its end.
    pub must_be_folder: bool,
}

impl Spot {
    pub fn cell(&self) -> Cell {
        Cell::Entry(self.folder, self.name.clone())
    }
}

impl SystemCall<'_> {
    fn absolute(&mut self, path: &str) -> Result<String, Errno> {
        if path.is_empty() {
            return Err(Errno::NoEntry);
        }
        let mut whole = String::new();
        if !path.starts_with('/') {
            self.reads(Cell::WorkingFolder);
            whole.push_str(&self.disk.working_folder);
        }
        for name in path.split('/') {
            match name {
                "" | "." => {}
                ".." => whole.truncate(whole.rfind('/').unwrap_or(0)),
                _ if name.len() > LONGEST_NAME => return Err(Errno::NameTooLong),
                _ => whole.extend(["/", name]),
            }
        }
        (whole.len() <= LONGEST_PATH)
            .then_some(whole)
            .ok_or(Errno::NameTooLong)
    }

    /// Reads each entry on the way, but not the last. `op` and `call` are for the story of a failure.
    pub(super) fn approach(&mut self, given: &str, op: Op, call: &Call) -> Result<Spot, Errno> {
        let path = self.absolute(given)?;
        let (mut folder, mut start) = (TOP, 0);
        for (end, _) in path.match_indices('/') {
            let name = &path[start..end];
            self.reads(Cell::Entry(folder, name.into()));
            match self.disk.entry(folder, name).node {
                Some(next) if self.disk.is_folder(next) => folder = next,
                Some(_) => return Err(Errno::NotFolder),
                None => {
                    // To make a file, it is only the folder that is needed.
                    let last = path.rfind('/').filter(|_| op == Op::Write);
                    let needed = &path[..last.unwrap_or(path.len())];
                    self.disk.sought.insert(needed.to_owned());
                    self.tell_failure(Op::Read, Call::Lookup, &path[..end], None);
                    self.tell_failure(op, call.clone(), &path, None);
                    return Err(Errno::NoEntry);
                }
            }
            start = end + 1;
        }
        Ok(Spot {
            folder,
            name: path[start..].into(),
            node: self.disk.entry(folder, &path[start..]).node,
            must_be_folder: given.ends_with('/'),
            path,
        })
    }

    fn reach(&mut self, path: &str, op: Op, call: &Call) -> Result<Spot, Errno> {
        let spot = self.approach(path, op, call)?;
        self.reads(spot.cell());
        Ok(spot)
    }

    /// What is at a spot whose entry has been read.
    pub(super) fn expect(&mut self, spot: &Spot, op: Op, call: &Call) -> Result<NodeId, Errno> {
        match spot.node {
            Some(node) if spot.must_be_folder && !self.disk.is_folder(node) => {
                Err(Errno::NotFolder)
            }
            Some(node) => Ok(node),
            None => {
                self.disk.sought.insert(spot.path.clone());
                self.tell_failure(op, call.clone(), &spot.path, None);
                Err(Errno::NoEntry)
            }
        }
    }

    fn find(&mut self, path: &str, op: Op, call: &Call) -> Result<(Spot, NodeId), Errno> {
        let spot = self.reach(path, op, call)?;
        let node = self.expect(&spot, op, call)?;
        Ok((spot, node))
    }

    fn look_at(&mut self, target: Target<'_>) -> Result<NodeId, Errno> {
        match target {
            Target::Open(descriptor) => self.node_of(descriptor),
            Target::Path(path) => {
                let (spot, node) = self.find(path, Op::Read, &Call::Stat)?;
                self.tell(Op::Read, Call::Stat, &spot.path, Some(node));
                Ok(node)
            }
        }
    }

    /// Makes a node at an empty spot. The caller says how that touches the entry.
    pub(super) fn create(&mut self, spot: &Spot, data: Data, mode: u32) -> Result<NodeId, Errno> {
        if self.disk.nodes.len() >= MOST_NODES {
            return Err(Errno::NoSpace);
        }
        let node = Node::new(data, mode & 0o7777 & !UMASK, &spot.path);
        let id = self.disk.make(spot.folder, &spot.name, node);
        self.writes_privately(Cell::Permissions(id));
        self.stamp(id);
        self.note_altered(spot);
        Ok(id)
    }

    fn repoint(&mut self, spot: &Spot, node: Option<NodeId>) {
        if let Some(old) = spot.node {
            self.disk.node(old).path = format!("{} (removed)", spot.path).into();
        }
        self.disk.point(spot.folder, &spot.name, node);
        self.writes(spot.cell());
        self.note_altered(spot);
    }

    fn note_altered(&mut self, spot: &Spot) {
        self.disk.altered.insert(spot.path.clone());
        self.stamp(spot.folder);
    }

    /// Notes a change to a node. Each has a later time than the last.
    pub(super) fn stamp(&mut self, node: NodeId) {
        let modified = &mut self.disk.node(node).modified;
        *modified = self.caller.clock.max(*modified).saturating_add(1_000);
        self.trace.changes.push(None);
    }

    fn kind_of(&mut self, node: NodeId) -> u32 {
        match self.disk.node(node).data {
            Data::File(_) => FILE,
            Data::Folder(_) => FOLDER,
            Data::Null => DEVICE,
        }
    }

    /// As much of `stat` as no write to the file changes.
    pub fn kind(&mut self, target: Target<'_>) -> Result<u32, Errno> {
        self.look_at(target).map(|node| self.kind_of(node))
    }

    /// The mode, the node's number, the size and the time of the last change.
    pub fn status(&mut self, target: Target<'_>) -> Result<(u32, u64, usize, i64), Errno> {
        let id = self.look_at(target)?;
        self.reads(Cell::Permissions(id));
        self.reads(Cell::Contents(id));
        let (kind, size) = (self.kind_of(id), self.disk.contents(id).len());
        let node = self.disk.node(id);
        let size = if kind == FOLDER { 4096 } else { size };
        Ok((kind | node.permissions, id.0 >> 16, size, node.modified))
    }

    pub fn set_permissions(&mut self, target: Target<'_>, mode: u32) -> Result<(), Errno> {
        let node = self.look_at(target)?;
        self.disk.node(node).permissions = mode & 0o7777;
        self.writes(Cell::Permissions(node));
        self.trace.changes.push(None);
        Ok(())
    }

    pub fn set_time(&mut self, target: Target<'_>, time: Option<i64>) -> Result<(), Errno> {
        let node = self.look_at(target)?;
        self.stamp(node);
        time.inspect(|&time| self.disk.node(node).modified = time);
        Ok(())
    }

    pub fn make_folder(&mut self, path: &str, mode: u32) -> Result<(), Errno> {
        let spot = self.reach(path, Op::Write, &Call::MakeFolder)?;
        self.expect_nothing(&spot, Call::MakeFolder)?;
        let node = self.create(&spot, Data::Folder(Rc::default()), mode)?;
        self.writes(spot.cell());
        self.tell(Op::Write, Call::MakeFolder, &spot.path, Some(node));
        Ok(())
    }

    pub(super) fn expect_nothing(&mut self, spot: &Spot, call: Call) -> Result<(), Errno> {
        if spot.node.is_some() {
            self.tell_failure(Op::Write, call, &spot.path, spot.node);
            return Err(Errno::Exists);
        }
        Ok(())
    }

    /// Whether a node can give way to a folder, or else to a file.
    fn check_removable(&mut self, spot: &Spot, node: NodeId, folder: bool) -> Result<(), Errno> {
        match (self.disk.is_folder(node), folder) {
            (false, false) => Ok(()),
            (false, true) => Err(Errno::NotFolder),
            (true, false) => Err(Errno::IsFolder),
            (true, true) if spot.folder == TOP => Err(Errno::Busy),
            (true, true) => {
                self.reads(Cell::Listing(node));
                if self.disk.children(node).next().is_some() {
                    self.tell_failure(Op::Write, Call::Unlink, &spot.path, Some(node));
                    return Err(Errno::NotEmpty);
                }
                Ok(())
            }
        }
    }

    pub fn remove(&mut self, path: &str, is_folder: bool) -> Result<(), Errno> {
        let (spot, node) = self.find(path, Op::Write, &Call::Unlink)?;
        self.check_removable(&spot, node, is_folder)?;
        self.repoint(&spot, None);
        self.tell(Op::Write, Call::Unlink, &spot.path, None);
        Ok(())
    }

    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), Errno> {
        let (from, node) = self.find(old, Op::Write, &Call::MoveAway)?;
        let to = self.reach(new, Op::Write, &Call::MoveIn)?;
        let is_folder = self.disk.is_folder(node);
        match to.node {
            Some(same) if same == node => return Ok(()),
            _ if to.path.starts_with(&format!("{}/", from.path)) => return Err(Errno::Invalid),
            Some(other) => self.check_removable(&to, other, is_folder)?,
            None if to.must_be_folder && !is_folder => return Err(Errno::NotFolder),
            None => {}
        }
        self.repoint(&to, Some(node));
        self.repoint(&from, None);
        self.follow_move(node, &from.path, &to.path);
        self.tell(Op::Write, Call::MoveAway, &from.path, None);
        self.tell(Op::Write, Call::MoveIn, &to.path, Some(node));
        Ok(())
    }

    /// Gives their new paths to a node and to all that is inside it.
    fn follow_move(&mut self, node: NodeId, old: &str, new: &str) {
        let mut pending = vec![(node, String::new())];
        while let Some((node, rest)) = pending.pop() {
            let inside = self.disk.children(node);
            pending.extend(inside.map(|(name, inner)| (inner, format!("{rest}/{name}"))));
            let paths = [old, new].map(|start| format!("{start}{rest}"));
            self.disk.node(node).path = paths[1].as_str().into();
            self.disk.altered.extend(paths);
        }
    }

    pub fn link(&mut self, old: &str, new: &str) -> Result<(), Errno> {
        let node = self.look_at(Target::Path(old))?;
        let to = self.reach(new, Op::Write, &Call::Create)?;
        self.expect_nothing(&to, Call::Create)?;
        if self.disk.is_folder(node) {
            return Err(Errno::NotPermitted);
        }
        self.repoint(&to, Some(node));
        self.tell(Op::Write, Call::Create, &to.path, Some(node));
        Ok(())
    }

    /// Each name in order, with the kind of what it leads to.
    pub fn list(&mut self, path: &str) -> Result<Vec<(Rc<str>, u32)>, Errno> {
        let (spot, folder) = self.find(path, Op::Read, &Call::ListFolder)?;
        self.disk.entries(folder).ok_or(Errno::NotFolder)?;
        self.reads(Cell::Listing(folder));
        self.tell(Op::Read, Call::ListFolder, &spot.path, Some(folder));
        let inside = self.disk.children(folder);
        let inside: Vec<_> = inside.map(|(name, node)| (name.clone(), node)).collect();
        let with_kind = |(name, node)| (name, self.kind_of(node));
        Ok(inside.into_iter().map(with_kind).collect())
    }

    pub fn working_folder(&mut self) -> String {
        self.reads(Cell::WorkingFolder);
        match &*self.disk.working_folder {
            "" => "/".to_owned(),
            path => path.to_owned(),
        }
    }

    pub fn change_folder(&mut self, path: &str) -> Result<(), Errno> {
        let (spot, folder) = self.find(path, Op::Read, &Call::Stat)?;
        self.disk.entries(folder).ok_or(Errno::NotFolder)?;
        self.disk.working_folder = spot.path.as_str().into();
        self.writes(Cell::WorkingFolder);
        self.trace.changes.push(None);
        self.tell_of_working_folder();
        Ok(())
    }

    /// How many times the thread has asked before.
    pub(super) fn count(&mut self) -> u64 {
        self.writes_privately(Cell::Count(self.caller.thread));
        let count = self.disk.counts.entry(self.caller.thread).or_default();
        *count += 1;
        *count - 1
    }

    /// Eight characters that look random, and that no schedule changes.
    pub fn temporary_name(&mut self) -> String {
        const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
        let bits = digest::mix(self.caller.thread, self.count());
        let letter = |at: u64| char::from(LETTERS[(bits >> (5 * at) & 31) as usize]);
        let name: String = (0..8).map(letter).collect();
        self.trace.changes.push(None);
        self.disk.temporary_names.push(name.clone());
        name
    }
}
