//! Names for threads that hold from one run to the next.

use rustc_hash::FxHashMap;

/// A small number that stands for a thread's path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ThreadId(pub u32);

impl ThreadId {
    pub const MAIN: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Gives each path an id. The main thread's path is empty; `[2, 1]` is the first thread started by
/// the second thread that it started.
#[derive(Debug, Default)]
pub struct Threads {
    ids: FxHashMap<(ThreadId, u32), ThreadId>,
    origins: Vec<(ThreadId, u32)>,
}

impl Threads {
    /// The `nth` (from 1) thread started by `parent`.
    pub fn child(&mut self, parent: ThreadId, nth: u32) -> ThreadId {
        *self.ids.entry((parent, nth)).or_insert_with(|| {
            self.origins.push((parent, nth));
            ThreadId(self.origins.len() as u32)
        })
    }

    /// How many have an id, the main thread aside.
    pub fn count(&self) -> usize {
        self.origins.len()
    }

    pub fn find(&mut self, path: &[u32]) -> ThreadId {
        path.iter()
            .fold(ThreadId::MAIN, |parent, &nth| self.child(parent, nth))
    }

    pub fn path(&self, mut thread: ThreadId) -> Vec<u32> {
        let mut path = Vec::new();
        while thread != ThreadId::MAIN {
            let (parent, nth) = self.origins[thread.index() - 1];
            path.push(nth);
            thread = parent;
        }
        path.reverse();
        path
    }
}
