//! The names of the objects that one surveyed run has shared.

use std::hash::{DefaultHasher, Hash, Hasher};

use photofinish_program::ObjectId;
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::PyCode;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef};

use super::groundwork::Groundwork;
use crate::frames;

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Its tables are by address, and keep their objects alive.
pub struct Names {
    pub groundwork: Box<Groundwork>,
    shared: FxHashMap<usize, (PyObjectRef, u64)>,
    /// Each object that the run has numbered, in that order.
    pub numbered: Vec<PyObjectRef>,
    by_id: FxHashMap<ObjectId, usize>,
    /// For gates, the function that lists what they guard.
    contents: FxHashMap<usize, PyObjectRef>,
    codes: FxHashMap<usize, (PyObjectRef, u64)>,
}

impl Names {
    pub fn new(groundwork: Box<Groundwork>) -> Self {
        Self {
            groundwork,
            shared: FxHashMap::default(),
            numbered: Vec::new(),
            by_id: FxHashMap::default(),
            contents: FxHashMap::default(),
            codes: FxHashMap::default(),
        }
    }

    pub fn number(&mut self, id: ObjectId, object: &PyObject) {
        self.by_id.insert(id, self.numbered.len());
        self.numbered.push(object.to_owned());
    }

    pub fn object(&self, id: ObjectId) -> Option<PyObjectRef> {
        Some(self.numbered[*self.by_id.get(&id)?].clone())
    }

    pub fn give_contents(&mut self, gates: &PyObject, contents: Option<PyObjectRef>) {
        self.contents
            .extend(contents.map(|it| (gates.get_id(), it)));
    }

    pub fn contents(&self, gates: &PyObject) -> Option<&PyObjectRef> {
        self.contents.get(&gates.get_id())
    }

    pub fn is_old(&self, object: &PyObject) -> bool {
        self.groundwork.old.contains_key(&object.get_id())
    }

    pub fn of(&self, object: &PyObject) -> Option<u64> {
        let shared = self.shared.get(&object.get_id()).map(|(_, name)| *name);
        shared.or_else(|| self.is_old(object).then(|| object.get_id() as u64))
    }

    pub fn share(&mut self, object: &PyObject, name: u64) {
        self.shared
            .insert(object.get_id(), (object.to_owned(), name));
    }

    pub fn unshare(&mut self, object: &PyObject) {
        self.shared.remove(&object.get_id());
    }

    /// Each run has its own copy of the script's code. `None` for code that was compiled from text,
    /// which need not differ from other such code in where it is.
    pub fn of_code(&mut self, code: &Py<PyCode>) -> Option<u64> {
        if let Some((_, known)) = self.codes.get(&code.get_id()) {
            return Some(*known);
        }
        let path = frames::path(code);
        let is_filed = frames::in_script(code)
            || path.starts_with("<library>")
            || path.starts_with("<runtime>");
        let places = code
            .code
            .locations
            .iter()
            .flat_map(|(start, end)| [start, end]);
        let places: Vec<_> = places
            .map(|at| (at.line.get(), at.character_offset.get()))
            .collect();
        let name = is_filed.then(|| digest((path, code.code.qualname.as_bytes(), places)))?;
        self.codes
            .insert(code.get_id(), (code.to_owned().into(), name));
        Some(name)
    }
}
