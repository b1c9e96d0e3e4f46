//! What built-in code touches, worked out before it runs.
//!
//! A built-in has no hooks, so its *footprint* is measured from its arguments and from the [`Use`]
//! that its rule gives each. An iterator or a view is followed to its *sources*, the objects that it
//! reads from.
//!
//! Invariant: the footprint holds all that the built-in could touch. One that is too wide only costs
//! runs, but one that is too narrow gives a false `safe`.
//!
//! `sum(d.values())` makes a `Deep` use of a view. That reads the view, then the whole of its source
//! `d`, then any container among the values. Which those are depends on what `d` holds, so the step
//! is marked as following values.

use photofinish_program::{AccessKind, Part};
use rustc_hash::FxHashSet;
use rustpython_vm::builtins::{PyBaseException, PyDict, PyList, PyTuple, PyType, object_get_dict};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};
use smallvec::SmallVec;

use super::manners::{self, Manner};
use super::usage::Use;
use crate::objects::{self, Kind, Known, kind_of};
use crate::run::{self, RunState};

#[derive(Debug, Clone, Copy)]
pub struct Touch {
    pub known: Known,
    pub part: Part,
    pub write: bool,
    manner: Manner,
}

#[derive(Debug, Clone, Default)]
pub struct Footprint {
    pub touches: SmallVec<[Touch; 3]>,
    pub follows_values: bool,
    /// Its touches are not made together.
    pub is_coarse: bool,
    /// CPython reads a list for it without the list's lock.
    pub takes_no_lock: bool,
    /// The built-in holds a lock while it calls Python, which therefore must not be paused.
    pub locks: bool,
}

/// Iterators that call Python with a lock held.
const LOCKING: [&str; 4] = ["iterator", "reversed", "count", "TextIOWrapper"];

/// Whether a use could touch anything. No other thread can change the answer.
#[inline]
pub fn matters(object: &PyObject, usage: Use, vm: &VirtualMachine) -> bool {
    usage != Use::Nothing
        && match kind_of(object, vm) {
            Kind::Atom => false,
            Kind::Instance if object.downcastable::<PyBaseException>() => {
                usage.reaches_inside_or_changes()
            }
            Kind::Instance => usage.reads_attributes(),
            Kind::Tuple => usage.reaches_inside() && tuple_matters(object, usage, vm),
            Kind::Generator => usage.advances(),
            _ => true,
        }
}

fn tuple_matters(tuple: &PyObject, usage: Use, vm: &VirtualMachine) -> bool {
    let items = tuple
        .downcast_ref::<PyTuple>()
        .map_or(&[][..], |tuple| tuple.as_slice());
    // A nested tuple is taken to matter, to keep this from recursing.
    items
        .iter()
        .any(|item| kind_of(item, vm) == Kind::Tuple || matters(item, usage, vm))
}

impl Footprint {
    #[inline]
    pub fn push(&mut self, known: Known, part: Part, write: bool) {
        self.touches.push(Touch {
            known,
            part,
            write,
            manner: Manner::AtOnce,
        });
    }

    /// Says how the touches from the `first` on are made.
    pub fn make_from(&mut self, first: usize, manner: Manner) {
        if manner != Manner::AtOnce {
            self.is_coarse = true;
            let touches = self.touches[first..].iter_mut();
            let affected = touches.filter(|touch| touch.write || manner == Manner::Piecemeal);
            affected.for_each(|touch| touch.manner = manner);
        }
    }

    pub fn writes(&self) -> bool {
        self.touches.iter().any(|touch| touch.write)
    }

    /// Adds it to the current step.
    pub fn report(&self, run: &mut RunState) {
        run.step.follows_values |= self.follows_values;
        run.step.coarse |= self.is_coarse;
        for touch in &self.touches {
            let (object, part) = (touch.known.id, touch.part);
            let needs_lock = touch.write || (part == Part::Whole && !self.takes_no_lock);
            run.step.is_void |= needs_lock && run.midway.contains(&object);
            match touch.known.cover {
                None => {
                    run.touch(object, part, touch.write);
                    match touch.manner {
                        Manner::AtOnce => {}
                        Manner::Piecemeal => run.touch(object, part, touch.write),
                        Manner::Midway => run.touch_as(object, part, AccessKind::Midway),
                    }
                }
                Some(gate) => {
                    run.touch_gate(gate, touch.write);
                    if touch.write {
                        run.untracked_if_concurrent(
                            "changes the inside of a synchronisation object",
                        );
                    }
                }
            }
        }
    }

    pub fn mark_changed(&self, run: &mut RunState) {
        for touch in self.touches.iter().filter(|touch| touch.write) {
            run.changed(touch.known.birth());
        }
    }

    pub fn add(&mut self, object: &PyObject, usage: Use, vm: &VirtualMachine) {
        if !matters(object, usage, vm) {
            return;
        }
        let mut pending = Vec::new();
        self.visit(object, usage, &mut pending, vm);
        let mut seen = FxHashSet::default();
        while let Some((inner, usage)) = pending.pop() {
            if seen.insert((inner.get_id(), usage)) {
                let first = self.touches.len();
                self.visit(&inner, usage, &mut pending, vm);
                self.is_coarse = true;
                if usage.reaches_inside()
                    && manners::is_shown_piecemeal(&inner, kind_of(&inner, vm))
                {
                    self.make_from(first, Manner::Piecemeal);
                }
            }
        }
    }

    fn whole(&mut self, object: &PyObject, write: bool, vm: &VirtualMachine) {
        let known = objects::identify(object);
        if write {
            objects::keep_contents(object, known, vm);
        }
        self.push(known, Part::Whole, write);
    }

    fn visit(
        &mut self,
        object: &PyObject,
        usage: Use,
        pending: &mut Vec<(PyObjectRef, Use)>,
        vm: &VirtualMachine,
    ) {
        let kind = kind_of(object, vm);
        let usage = match usage {
            Use::Pairs if kind == Kind::Dict => Use::Items,
            Use::Pairs => Use::Deep,
            Use::Within(_) if matches!(kind, Kind::Iterator | Kind::Opaque) => Use::Attributes,
            other => other,
        };
        let inner = match usage {
            Use::Rearrange => Use::Deep,
            Use::Deep | Use::Attributes | Use::Unknown => usage,
            // An object and the dict of its attributes are one level.
            Use::Within(_) if kind == Kind::Instance => usage,
            Use::Within(levels @ 2..) => Use::Within(levels - 1),
            _ => Use::Nothing,
        };
        let mut follow = |item: &PyObject, usage: Use| {
            if matters(item, usage, vm) {
                pending.push((item.to_owned(), usage));
            }
        };
        let changes = usage.changes();
        if kind.is_container() {
            // A lookup in a `defaultdict` can insert.
            let inserts = usage.reads_attributes()
                && &*objects::native_base(object.class()).name() == "defaultdict";
            match usage {
                Use::Size => self.push(objects::identify(object), Part::Shape, false),
                _ => self.whole(object, changes || inserts, vm),
            }
            self.follows_values |= inner != Use::Nothing && kind != Kind::Set;
        }
        match kind {
            Kind::Set if usage.advances() && !changes => {
                objects::arrange_set(object, false, vm);
            }
            Kind::Atom | Kind::Set => {}
            Kind::Tuple | Kind::List | Kind::Dict | Kind::Deque => {
                if inner != Use::Nothing {
                    for_each_item(object, vm, |item| follow(item, inner));
                }
            }
            Kind::Generator => self.whole(object, true, vm),
            Kind::Instance if let Some(exception) = object.downcast_ref::<PyBaseException>() => {
                // Its text is made from its arguments.
                self.follows_values = true;
                follow(exception.args().as_object(), inner);
                if let Ok(attributes) = object_get_dict(object.to_owned(), vm) {
                    match usage {
                        _ if usage.reads_attributes() => follow(attributes.as_object(), usage),
                        Use::Change => self.whole(attributes.as_object(), true, vm),
                        _ => self.push(
                            objects::identify(attributes.as_object()),
                            objects::part_of_name(b"args"),
                            false,
                        ),
                    }
                }
            }
            Kind::Instance => {
                self.follows_values = true;
                let class = object.downcast_ref::<PyType>();
                let classes = class.unwrap_or(object.class()).mro_collect();
                for class in classes.iter().filter(|class| objects::is_heap(class)) {
                    self.whole(class.as_object(), false, vm);
                }
                match object.dict().filter(|_| class.is_none()) {
                    // A module or a function leads to everything.
                    Some(attributes) if !objects::is_heap(object.class()) => {
                        self.whole(attributes.as_object(), false, vm);
                    }
                    Some(attributes) => follow(attributes.as_object(), inner),
                    None => self.whole(object, changes && class.is_none(), vm),
                }
            }
            Kind::Iterator | Kind::Opaque => {
                let advances = kind == Kind::Iterator && usage.advances();
                self.whole(object, changes || advances, vm);
                let name = objects::native_base(object.class()).name();
                // Two threads that advance one iterator can get the same item.
                if advances && &*name != "count" {
                    self.make_from(self.touches.len() - 1, Manner::Piecemeal);
                }
                self.locks |= LOCKING.contains(&&*name);
                let sources = sources_of(object, &name);
                let reading = match inner {
                    _ if kind == Kind::Iterator && !advances => Use::Look,
                    // A memoryview writes through.
                    _ if changes && &*name == "memoryview" => Use::Change,
                    Use::Nothing if !sources.deep => Use::Items,
                    Use::Attributes => Use::Attributes,
                    _ => Use::Deep,
                };
                for source in &sources.objects {
                    follow(
                        source,
                        if source.downcastable::<PyType>() {
                            Use::Attributes
                        } else {
                            reading
                        },
                    );
                }
                if let Some(attributes) = object.dict() {
                    follow(attributes.as_object(), reading);
                }
            }
        }
    }
}

fn sources_of(object: &PyObject, class: &str) -> objects::Sources {
    objects::sources(object).unwrap_or_else(|| {
        let objects = object.gc_get_referents();
        let hides_container = ["dict_", "set_", "odict_"]
            .iter()
            .any(|prefix| class.starts_with(prefix));
        if hides_container && objects.is_empty() {
            run::with(|run| {
                run.untracked_if_concurrent("uses a view or an iterator that the library made")
            });
        }
        objects::Sources {
            objects,
            deep: false,
        }
    })
}

fn for_each_item(container: &PyObject, vm: &VirtualMachine, mut visit: impl FnMut(&PyObject)) {
    if let Some(tuple) = container.downcast_ref::<PyTuple>() {
        tuple.as_slice().iter().for_each(|item| visit(item));
    } else if let Some(list) = container.downcast_ref::<PyList>() {
        list.borrow_vec().iter().for_each(|item| visit(item));
    } else if let Some(dict) = container.downcast_ref::<PyDict>() {
        dict.values_vec().iter().for_each(|value| visit(value));
    } else if kind_of(container, vm) == Kind::Deque {
        objects::deque_items(container, vm)
            .iter()
            .for_each(|item| visit(item));
    }
}
