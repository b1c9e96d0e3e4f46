//! The file system in memory. It knows nothing of Python or of scheduling: a [`SystemCall`] changes
//! the disk, and leaves a [`Trace`] of what it depended on.
//!
//! A *node* is a file or a folder, and an *entry* is a name in a folder. A *stream* is an open file,
//! with its position and with the buffers that CPython would keep for it.
//!
//! Invariant: all that a call reads or changes is a [`Cell`] in its trace, and each cell has the same
//! name in every run. So a node is named after the entry that it was made at and that entry's count
//! of nodes, and a stream after its thread and that thread's count.
//!
//! Two threads call `mkdir("logs")`. Both read the entry `logs`, and the first writes it, so the two
//! conflict. Whichever it was, the folder is the same node. Each then makes a file of its own there,
//! and those calls do not conflict.

mod cells;
mod leftovers;
mod paths;
mod streams;
mod told;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use photofinish_program::{Access, ObjectId, Part};
use rustc_hash::{FxHashMap, FxHashSet};

pub use cells::{LEFT_BEHIND, LOOSE, is_on_disk};
pub use paths::Target;
pub use told::Told;

use self::cells::Cell;
use self::streams::Stream;
use crate::digest;

/// The working folder at the start, which holds the script and the files that it was given.
const PROJECT: &str = "/project";
const MOST_BYTES: usize = 64_000_000;
const MOST_NODES: usize = 20_000;
pub const FULL: &str = "The script's files are kept in memory, and have passed the limit of 64 MB or \
                        20,000 files. Give it less to write.";

/// Has one entry, with no name, which is the root.
const TOP: NodeId = NodeId(0);

/// Linux's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Errno {
    NotPermitted = 1,
    NoEntry = 2,
    BadDescriptor = 9,
    Busy = 16,
    Exists = 17,
    NotFolder = 20,
    IsFolder = 21,
    Invalid = 22,
    NoSpace = 28,
    NameTooLong = 36,
    NotEmpty = 39,
}

pub type Descriptor = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct NodeId(u64);

#[derive(Clone)]
struct Node {
    data: Data,
    permissions: u32,
    /// On the virtual clock. It is in no cell, so a script that looks at it has no proof.
    modified: i64,
    /// The entries and streams that lead to it.
    users: u32,
    /// What stories call it.
    path: Rc<str>,
}

#[derive(Clone)]
enum Data {
    File(Rc<Vec<u8>>),
    Folder(Rc<BTreeMap<Rc<str>, Entry>>),
    /// `/dev/null`
    Null,
}

#[derive(Debug, Clone, Copy, Default, Hash)]
struct Entry {
    node: Option<NodeId>,
    /// How many nodes have been made here.
    made: u32,
    /// It was made by an `open` for appending, which another thread's might have come before.
    is_for_appending: bool,
}

#[derive(Clone)]
pub struct Disk {
    nodes: FxHashMap<NodeId, Node>,
    /// Those that are open.
    streams: BTreeMap<Descriptor, Stream>,
    working_folder: Rc<str>,
    /// By a thread's signature, how many streams and temporary names it has had.
    counts: FxHashMap<u64, u64>,
    bytes: usize,
    /// The streams that have data to write, and that no `with` is going to close.
    loose: BTreeSet<Descriptor>,
    /// Those of them that the script has just let go of.
    dropped: Vec<Descriptor>,
    temporary_names: Vec<String>,
    /// The paths that were looked for in vain, and those that the run has made or removed.
    sought: BTreeSet<String>,
    altered: FxHashSet<String>,
    /// In a surveyed run, the cell behind each place that has been written.
    written: FxHashMap<(ObjectId, Part), Cell>,
}

/// Who makes a call, and in what kind of run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Caller {
    /// The thread's signature.
    pub thread: u64,
    pub clock: i64,
    /// No other thread may be running.
    pub is_alone: bool,
    pub is_surveyed: bool,
    pub is_recorded: bool,
    /// The order of a file's lines is a part of the outcome.
    pub orders_lines: bool,
}

#[derive(Default)]
pub struct Trace {
    pub accesses: Vec<Access>,
    /// What it changed: a stream, by when that was opened, or with `None` anything else.
    pub changes: Vec<Option<ObjectId>>,
    /// CPython makes more than one system call for it.
    pub is_coarse: bool,
    pub told: Vec<Told>,
}

pub struct SystemCall<'a> {
    disk: &'a mut Disk,
    caller: Caller,
    pub trace: Trace,
}

impl Disk {
    /// `files` are by their paths from the working folder.
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, Vec<u8>)>) -> Self {
        let top = Node::new(Data::Folder(Rc::default()), 0o755, "");
        let mut disk = Self {
            nodes: FxHashMap::from_iter([(TOP, top)]),
            streams: BTreeMap::new(),
            working_folder: PROJECT.into(),
            counts: FxHashMap::default(),
            bytes: 0,
            loose: BTreeSet::new(),
            dropped: Vec::new(),
            temporary_names: Vec::new(),
            sought: BTreeSet::new(),
            altered: FxHashSet::default(),
            written: FxHashMap::default(),
        };
        disk.provide(PROJECT, Data::Folder(Rc::default()));
        disk.provide("/tmp", Data::Folder(Rc::default()));
        disk.provide("/dev/null", Data::Null);
        for (name, contents) in files {
            disk.bytes += contents.len();
            disk.provide(&format!("{PROJECT}/{name}"), Data::File(contents.into()));
        }
        disk
    }

    /// Makes what is at a path, and the folders on the way there.
    fn provide(&mut self, path: &str, data: Data) {
        let (mut folder, mut start) = (TOP, 0);
        for (end, _) in path.match_indices('/') {
            let name = &path[start..end];
            folder = self.entry(folder, name).node.unwrap_or_else(|| {
                let node = Node::new(Data::Folder(Rc::default()), 0o755, &path[..end]);
                self.make(folder, name, node)
            });
            start = end + 1;
        }
        let is_folder = matches!(data, Data::Folder(_));
        let permissions = if is_folder { 0o755 } else { 0o644 };
        self.make(folder, &path[start..], Node::new(data, permissions, path));
    }

    pub fn call(&mut self, caller: Caller) -> SystemCall<'_> {
        SystemCall {
            disk: self,
            caller,
            trace: Trace::default(),
        }
    }

    pub fn has_loose_streams(&self) -> bool {
        !self.loose.is_empty()
    }

    pub fn has_dropped_streams(&self) -> bool {
        !self.dropped.is_empty()
    }

    pub fn take_dropped(&mut self) -> Vec<Descriptor> {
        std::mem::take(&mut self.dropped)
    }

    fn node(&mut self, id: NodeId) -> &mut Node {
        self.nodes.get_mut(&id).expect("a node that is in use")
    }

    fn entries(&self, folder: NodeId) -> Option<&BTreeMap<Rc<str>, Entry>> {
        match &self.nodes.get(&folder)?.data {
            Data::Folder(entries) => Some(entries),
            _ => None,
        }
    }

    /// What a folder holds, in order of name.
    fn children(&self, folder: NodeId) -> impl Iterator<Item = (&Rc<str>, NodeId)> {
        let entries = self.entries(folder).into_iter().flatten();
        entries.filter_map(|(name, entry)| Some((name, entry.node?)))
    }

    fn is_folder(&self, node: NodeId) -> bool {
        self.entries(node).is_some()
    }

    /// Empty for anything but a file.
    fn contents(&self, node: NodeId) -> &[u8] {
        match self.nodes.get(&node).map(|node| &node.data) {
            Some(Data::File(contents)) => contents,
            _ => &[],
        }
    }

    fn entry(&self, folder: NodeId, name: &str) -> Entry {
        let entry = self.entries(folder).and_then(|entries| entries.get(name));
        entry.copied().unwrap_or_default()
    }

    fn entry_mut(&mut self, folder: NodeId, name: &str) -> &mut Entry {
        let Data::Folder(entries) = &mut self.node(folder).data else {
            unreachable!("a path leads only through folders");
        };
        Rc::make_mut(entries).entry(name.into()).or_default()
    }

    fn make(&mut self, folder: NodeId, name: &str, node: Node) -> NodeId {
        let entry = self.entry_mut(folder, name);
        entry.made += 1;
        let place = digest::mix(folder.0, digest::of_bytes(name.as_bytes()));
        let id = NodeId(digest::mix(place, entry.made.into()));
        self.nodes.insert(id, node);
        self.point(folder, name, Some(id));
        id
    }

    /// Has an entry lead to a node, or to none.
    fn point(&mut self, folder: NodeId, name: &str, node: Option<NodeId>) {
        node.inspect(|&node| self.node(node).users += 1);
        let entry = self.entry_mut(folder, name);
        entry.is_for_appending = false;
        if let Some(old) = std::mem::replace(&mut entry.node, node) {
            self.release(old);
        }
    }

    fn release(&mut self, node: NodeId) {
        self.node(node).users -= 1;
        if self.node(node).users == 0 {
            self.bytes -= self.contents(node).len();
            self.nodes.remove(&node);
        }
    }
}

impl Node {
    fn new(data: Data, permissions: u32, path: &str) -> Self {
        Self {
            data,
            permissions,
            modified: 0,
            users: 0,
            path: path.into(),
        }
    }
}

/// A path as the script would most likely write it.
fn shown(path: &str) -> &str {
    match path.strip_prefix(PROJECT) {
        Some("") => ".",
        Some(rest) => rest.strip_prefix('/').unwrap_or(path),
        None if path.is_empty() => "/",
        None => path,
    }
}
