//! What all the surveyed runs of one script share.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use photofinish_program::Part;
use rustc_hash::{FxBuildHasher, FxHashMap};
use rustpython_vm::builtins::{PyCode, PyStr};
use rustpython_vm::frame::FrameObject;
use rustpython_vm::{AsObject, PyObjectRef, PyRef, VirtualMachine};

use super::liveness::Liveness;

/// A digest of each cell that is not empty.
pub type Cells = FxHashMap<Part, u64>;

pub struct Groundwork {
    /// Tells the names that rest on this from those that rest on another.
    pub salt: u64,
    /// All that was there before the first such run, by address. They are kept, so that no new object
    /// gets one of those.
    pub old: FxHashMap<usize, PyObjectRef>,
    /// The old objects that some run has written to while threads were running.
    pub written: Vec<PyObjectRef>,
    /// By name, as they were when they were first shared. `None` if they cannot be described.
    pub first_cells: FxHashMap<u64, Option<Rc<Cells>>>,
    /// By the digest of the code.
    liveness: FxHashMap<u64, Rc<Liveness>>,
    pub spare_frame: PyRef<FrameObject>,
    /// The globals of the module that holds a run's own state.
    pub run_state: PyObjectRef,
}

impl Groundwork {
    pub fn liveness_of(&mut self, name: u64, code: &PyCode) -> Option<Rc<Liveness>> {
        if let Some(known) = self.liveness.get(&name) {
            return Some(known.clone());
        }
        let found = Rc::new(Liveness::of(code)?);
        Some(self.liveness.entry(name).or_insert(found).clone())
    }

    pub fn lay(vm: &VirtualMachine) -> Self {
        static LAID: AtomicU64 = AtomicU64::new(0);
        let find = |module: &'static str, path: &[&'static str]| {
            let found =
                (path.iter()).fold(vm.import(module, 0), |it, &name| it?.get_attr(name, vm));
            found.expect("the runtime's own modules have these")
        };
        let spare_frame = find("_boot", &["spare_generator", "gi_frame"]).downcast();
        let tracked = crate::between::tracked_objects(vm);
        let mut old = FxHashMap::with_capacity_and_hasher(2 * tracked.len(), FxBuildHasher);
        let mut pending = tracked;
        while let Some(object) = pending.pop() {
            let is_unnamed = object.downcastable::<PyStr>() || object.downcastable::<PyCode>();
            if !is_unnamed && let Entry::Vacant(entry) = old.entry(object.get_id()) {
                pending.append(&mut object.gc_get_referents());
                entry.insert(object);
            }
        }
        Self {
            salt: LAID.fetch_add(1, Relaxed),
            old,
            written: Vec::new(),
            first_cells: FxHashMap::default(),
            liveness: FxHashMap::default(),
            spare_frame: spare_frame.expect("a generator's frame"),
            run_state: find("_run", &["__dict__"]),
        }
    }
}
