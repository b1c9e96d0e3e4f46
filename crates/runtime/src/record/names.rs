//! Names places as the user would: by the shortest steady path from one of their variables.
//!
//! A *link* leads from one object to another: a variable, an attribute or an item. [`Reachable`]
//! holds the links that one walk from the globals, or from a stack's locals, came upon. A link is
//! *steady* if it led to one object throughout the run. Names are chosen only when the run is over,
//! so an object has one name in all its events.
//!
//! After `for account in accounts: ...`, both `account` and `accounts[1]` lead to the last account.
//! `account` is shorter, but it has meant two objects, so the place is `accounts[1].balance`.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use photofinish_program::ObjectId;
use photofinish_report::recording::{
    Flavour, Part, Path, Place, PlaceIndex, PlaceKind, Recording, State, SyncKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use rustpython_vm::builtins::{
    PyDict, PyFunction, PyList, PyModule, PyStr, PyStrInterned, PyTuple, PyType,
};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, VirtualMachine};

use super::show;
use super::stacks::Variables;
use crate::mode;
use crate::objects::{self, Kind, is_heap, kind_of};
use crate::run::REGISTRY;

/// Objects that one walk visits, and items of each.
const WALK_BUDGET: usize = 3_000;
const MOST_ITEMS: usize = 300;
/// A name that has meant several objects is worth less than a longer one that has meant one.
const UNSTEADY: u32 = 40;
const STEP: u32 = 10;

/// Which part of an object a place is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Label {
    Variable(&'static PyStrInterned),
    Cell(&'static PyStrInterned),
    Attribute(&'static PyStrInterned),
    Index(i64),
    /// A key as it is shown, and its text if it is a string.
    Key(Rc<str>, Option<Rc<str>>),
    Whole,
    Sync(Rc<str>),
    /// By its path.
    File(Rc<str>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Node {
    /// Where the script's locals start from.
    Root,
    Known(ObjectId),
    /// An object that no hook has touched, by the order it was met in.
    Other(usize),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Link {
    /// A local variable, with its function, and how much worse it is than a global.
    Local(String, String, u32),
    Field(String),
    Item(String),
    /// From an object to the dict of its attributes.
    Inside,
}

pub struct Edge(Node, Link, Node);

/// The objects that some variables lead to at one moment, and the links on the way.
#[derive(Default)]
pub struct Reachable {
    edges: Vec<Edge>,
    descriptions: Vec<(Node, String)>,
    modules: Vec<Node>,
}

pub struct Names {
    globals: Node,
    places: Vec<(ObjectId, Label)>,
    indices: FxHashMap<(ObjectId, Label), PlaceIndex>,
    /// In the order they were learned, which breaks ties.
    links: Vec<(Node, Link, Vec<Node>)>,
    link_indices: FxHashMap<(Node, Link), usize>,
    /// For an object that no variable leads to.
    descriptions: FxHashMap<Node, String>,
    /// The same, for the dict of an object's attributes.
    owners: FxHashMap<Node, String>,
    namespaces: FxHashSet<Node>,
    /// A module that another one imports still goes by its own name.
    modules: FxHashSet<Node>,
    strangers: FxHashSet<ObjectId>,
}

impl Label {
    pub fn of_key(key: &PyObject, vm: &VirtualMachine) -> Self {
        let text = key.downcast_ref::<PyStr>().and_then(|text| text.to_str());
        Self::Key(show::value(key, vm).text.into(), text.map(Rc::from))
    }
}

fn node(object: &PyObject) -> Node {
    objects::lookup(object).map_or(Node::Other(object.get_id()), |known| Node::Known(known.id))
}

fn description(object: &PyObject) -> String {
    match object.downcast_ref::<PyType>() {
        Some(class) => class.name().to_owned(),
        None if let Some(name) = module_name(object) => name,
        None if &*object.class().name() == "lock" => "<Lock>".to_owned(),
        None => format!("<{}>", object.class().name()),
    }
}

fn module_name(object: &PyObject) -> Option<String> {
    let entries = object.downcast_ref::<PyModule>()?.dict().items_vec();
    let text = |it: &PyObject| Some(it.downcast_ref::<PyStr>()?.to_str()?.to_owned());
    let is_name = |key: &PyObject| text(key).as_deref() == Some("__name__");
    text(&entries.iter().find(|(key, _)| is_name(key))?.1)
}

fn is_worth_naming(object: &PyObject, vm: &VirtualMachine) -> bool {
    kind_of(object, vm) != Kind::Atom
        || objects::lookup(object).is_some()
        || object.class().is(vm.ctx.types.bound_method_type)
}

/// An instance's attributes, in its dict and its slots.
pub fn attributes_of(object: &PyObject, vm: &VirtualMachine) -> Vec<(String, PyObjectRef)> {
    let text = |name: &PyObject| Some(name.downcast_ref::<PyStr>()?.to_str()?.to_owned());
    let mut found = Vec::new();
    for class in object
        .class()
        .iter_base_chain()
        .filter(|class| is_heap(class))
    {
        for (name, member) in class.attributes.entries() {
            if let (true, Some(get)) = (
                member.class().is(vm.ctx.types.member_descriptor_type),
                member.class().slots.descr_get.load(),
            ) {
                found.extend(text(&name).zip(get(&member, Some(object), None, vm).ok()));
            }
        }
    }
    let own = object
        .dict()
        .map(|dict| dict.items_vec())
        .unwrap_or_default();
    found.extend(
        own.into_iter()
            .filter_map(|(name, value)| Some((text(&name)?, value))),
    );
    found.retain(|(name, _)| !name.starts_with("__"));
    found
}

/// What an object leads to directly.
fn links_of(
    object: &PyObject,
    as_namespace: bool,
    vm: &VirtualMachine,
) -> Vec<(Link, PyObjectRef)> {
    let indexed = |items: &[PyObjectRef]| {
        let items = items.iter().take(MOST_ITEMS).enumerate();
        items
            .map(|(index, item)| (Link::Item(index.to_string()), item.clone()))
            .collect()
    };
    let fields = |entries: Vec<(PyObjectRef, PyObjectRef)>| {
        let named = entries.into_iter().filter_map(|(name, value)| {
            let name = name
                .downcast_ref::<PyStr>()?
                .to_str()
                .filter(|name| !name.starts_with("__"))?;
            Some((Link::Field(name.to_owned()), value))
        });
        named.collect()
    };
    let mut links: Vec<(Link, PyObjectRef)> = if let Some(dict) = object.downcast_ref::<PyDict>() {
        if as_namespace {
            return fields(dict.items_vec());
        }
        let entries = dict
            .items_vec()
            .into_iter()
            .take(MOST_ITEMS)
            .filter(|(_, value)| is_worth_naming(value, vm));
        entries
            .map(|(key, value)| (Link::Item(show::value(&key, vm).text), value))
            .collect()
    } else if let Some(list) = object.downcast_ref::<PyList>() {
        indexed(&list.borrow_vec())
    } else if let Some(tuple) = object.downcast_ref::<PyTuple>() {
        indexed(tuple.as_slice())
    } else if let Some(class) = object.downcast_ref::<PyType>() {
        return if show::is_scripts_own(class, vm) {
            fields(class.attributes.entries())
        } else {
            Vec::new()
        };
    } else if kind_of(object, vm) == Kind::Deque {
        indexed(&objects::deque_items(object, vm))
    } else if object.downcastable::<PyModule>() {
        return Vec::new();
    } else if object.downcastable::<PyFunction>() {
        Vec::new()
    } else {
        attributes_of(object, vm)
            .into_iter()
            .map(|(name, value)| (Link::Field(name), value))
            .collect()
    };
    links.extend(
        object
            .dict()
            .map(|attributes| (Link::Inside, attributes.into())),
    );
    links
}

fn explore(
    reachable: &mut Reachable,
    mut pending: VecDeque<(PyObjectRef, bool)>,
    vm: &VirtualMachine,
) {
    let mut seen: FxHashSet<usize> = pending.iter().map(|(object, _)| object.get_id()).collect();
    while let Some((object, as_namespace)) = pending.pop_front() {
        let from = node(&object);
        reachable.descriptions.push((from, description(&object)));
        (reachable.modules).extend(object.downcastable::<PyModule>().then_some(from));
        for (link, inner) in links_of(&object, as_namespace, vm) {
            if !is_worth_naming(&inner, vm) {
                continue;
            }
            // Of a library's object, only what the script could write itself names anything.
            let private = matches!(&link, Link::Field(name) if name.starts_with('_'));
            if private
                && !as_namespace
                && !object.downcastable::<PyType>()
                && !show::is_scripts_own(object.class(), vm)
            {
                continue;
            }
            if seen.len() < WALK_BUDGET && seen.insert(inner.get_id()) {
                let is_plain_dict = link == Link::Inside && !object.downcastable::<PyFunction>();
                if !is_plain_dict {
                    pending.push_back((inner.clone(), link == Link::Inside));
                }
            }
            if link == Link::Inside {
                reachable
                    .descriptions
                    .push((node(&inner), description(&object)));
            }
            reachable.edges.push(Edge(from, link, node(&inner)));
        }
    }
}

pub fn from_globals(globals: &PyObject, vm: &VirtualMachine) -> Reachable {
    let mut reachable = Reachable::default();
    explore(&mut reachable, [(globals.to_owned(), true)].into(), vm);
    reachable
}

pub fn from_locals(variables: Variables, actor: usize, vm: &VirtualMachine) -> Reachable {
    mode::unobserved(|| {
        let (mut reachable, mut pending) = (Reachable::default(), VecDeque::new());
        for (function, name, value) in variables
            .into_iter()
            .filter(|(.., value)| is_worth_naming(value, vm))
        {
            // The variables of whoever set things up are the ones that the user thinks in.
            let handicap =
                5 + if actor == 0 { 0 } else { 12 } + if name == "self" { 30 } else { 0 };
            reachable.edges.push(Edge(
                Node::Root,
                Link::Local(function, name, handicap),
                node(&value),
            ));
            pending.push_back((value, false));
        }
        explore(&mut reachable, pending, vm);
        reachable
    })
}

impl Names {
    pub fn new(globals: &PyObject) -> Self {
        let globals = node(globals);
        Self {
            globals,
            places: Vec::new(),
            indices: FxHashMap::default(),
            links: Vec::new(),
            link_indices: FxHashMap::default(),
            descriptions: FxHashMap::default(),
            namespaces: [globals].into_iter().collect(),
            modules: FxHashSet::default(),
            owners: FxHashMap::default(),
            strangers: FxHashSet::default(),
        }
    }

    pub fn place(&mut self, object: ObjectId, label: Label) -> PlaceIndex {
        *self
            .indices
            .entry((object, label))
            .or_insert_with_key(|key| {
                self.places.push(key.clone());
                PlaceIndex(self.places.len() as u32 - 1)
            })
    }

    pub fn is_variable(&self, place: PlaceIndex) -> bool {
        matches!(
            self.places[place.0 as usize].1,
            Label::Variable(_) | Label::Cell(_)
        )
    }

    /// Whether no walk has met this object, and it has not been asked about before.
    pub fn is_stranger(&mut self, object: ObjectId) -> bool {
        let at = Node::Known(object);
        let met = self.descriptions.contains_key(&at) || at == self.globals;
        !met && self.strangers.len() < MOST_ITEMS && self.strangers.insert(object)
    }

    fn link(&mut self, Edge(from, link, to): Edge) {
        if link == Link::Inside {
            self.namespaces.insert(to);
        }
        let index = *self
            .link_indices
            .entry((from, link))
            .or_insert_with_key(|(from, link)| {
                self.links.push((*from, link.clone(), Vec::new()));
                self.links.len() - 1
            });
        let targets = &mut self.links[index].2;
        if targets.len() < MOST_ITEMS && !targets.contains(&to) {
            targets.push(to);
        }
    }

    pub fn learn(&mut self, reachable: Reachable) {
        reachable.edges.into_iter().for_each(|edge| self.link(edge));
        self.descriptions.extend(reachable.descriptions);
        self.modules.extend(reachable.modules);
    }

    pub fn describe(&mut self, object: &PyObject, id: ObjectId) {
        self.descriptions
            .entry(Node::Known(id))
            .or_insert_with(|| description(object));
    }

    /// For an object that is known by this name, whatever leads to it.
    pub fn call(&mut self, object: &PyObject, name: &str) {
        self.descriptions.insert(node(object), name.into());
    }

    pub fn holds_attributes(&mut self, owner: &PyObject, attributes: ObjectId) {
        self.owners
            .entry(Node::Known(attributes))
            .or_insert_with(|| description(owner));
        self.link(Edge(node(owner), Link::Inside, Node::Known(attributes)));
    }

    /// A place has held this value.
    pub fn saw(
        &mut self,
        place: PlaceIndex,
        value: &PyObject,
        in_library: bool,
        vm: &VirtualMachine,
    ) {
        let (object, label) = &self.places[place.0 as usize];
        let from = Node::Known(*object);
        let (from, link) = match label {
            Label::Whole => return self.describe(value, *object),
            _ if !is_worth_naming(value, vm) => return,
            Label::Variable(name) | Label::Attribute(name) => (from, Link::Field(name.to_string())),
            Label::Cell(_) if in_library => return,
            Label::Cell(name) => (Node::Root, Link::Local(String::new(), name.to_string(), 4)),
            Label::Index(index) => (from, Link::Item(index.to_string())),
            Label::Key(shown, _) => (from, Link::Item(shown.to_string())),
            Label::Sync(_) | Label::File(_) => return,
        };
        self.descriptions
            .entry(node(value))
            .or_insert_with(|| description(value));
        (self.modules).extend(value.downcastable::<PyModule>().then(|| node(value)));
        self.link(Edge(from, link, node(value)));
    }

    /// The best name of each object that a variable leads to.
    fn shortest_names(&self) -> FxHashMap<Node, Path> {
        let mut outgoing: FxHashMap<Node, Vec<usize>> = FxHashMap::default();
        self.links
            .iter()
            .enumerate()
            .for_each(|(index, (from, ..))| outgoing.entry(*from).or_default().push(index));
        let mut names = FxHashMap::default();
        let mut frontier = BinaryHeap::from(
            [self.globals, Node::Root].map(|start| Reverse((0, 0, Path::default(), start))),
        );
        while let Some(Reverse((cost, _, name, at))) = frontier.pop() {
            if names.contains_key(&at) {
                continue;
            }
            let is_indirect = self.modules.contains(&at) && !name.parts.is_empty();
            let own = self.descriptions.get(&at).filter(|_| is_indirect);
            let name = own.map_or(name, Path::of);
            for &index in outgoing.get(&at).into_iter().flatten() {
                let (_, link, targets) = &self.links[index];
                let (extra, longer) = match link {
                    Link::Local(_, local, handicap) => (STEP + handicap, Path::of(local)),
                    Link::Field(field) => (STEP, join(name.clone(), field)),
                    Link::Item(key) => (STEP, name.clone().then(Part::Item(key.clone()))),
                    Link::Inside => (0, name.clone()),
                };
                // One object may have been met both before and after it was numbered.
                let meanings = targets
                    .iter()
                    .filter(|target| matches!(target, Node::Known(_)))
                    .count();
                let unsteady = if meanings > 1 && *link != Link::Inside {
                    UNSTEADY
                } else {
                    0
                };
                frontier.extend(
                    targets
                        .iter()
                        .map(|&to| Reverse((cost + extra + unsteady, index, longer.clone(), to))),
                );
            }
            names.insert(at, name);
        }
        names
    }

    /// Names every place, and merges those that turn out to be one.
    pub fn places(&self, recording: &mut Recording) -> Vec<Place> {
        let names = self.shortest_names();
        let (mut places, mut merged, mut numbers) =
            (Vec::new(), FxHashMap::default(), FxHashMap::default());
        let mut renumbered = Vec::new();
        for (object, label) in &self.places {
            let next_number = numbers.len() as u32;
            let place = self.name_place(
                *object,
                label,
                *numbers.entry(*object).or_insert(next_number),
                &names,
            );
            let key = (
                *object,
                place.name.clone(),
                matches!(label, Label::Sync(_)).then(|| label.clone()),
            );
            renumbered.push(*merged.entry(key).or_insert_with(|| {
                places.push(place);
                PlaceIndex(places.len() as u32 - 1)
            }));
        }
        let blocked = recording
            .threads
            .iter_mut()
            .filter_map(|thread| match &mut thread.state {
                State::Blocked { on, .. } => Some(on),
                _ => None,
            });
        for place in recording
            .events
            .iter_mut()
            .filter_map(|event| event.place.as_mut())
            .chain(blocked)
        {
            *place = renumbered[place.0 as usize];
        }
        // The script has text where `os.environ` keeps bytes.
        for event in &mut recording.events {
            let place = event.place.map(|it| &places[it.0 as usize]);
            if place.is_some_and(|it| it.name.starts_with("os.environ["))
                && let Some(value) = event.value.as_mut().filter(|it| it.text.starts_with("b'"))
            {
                value.text.remove(0);
            }
        }
        places
    }

    fn name_place(
        &self,
        id: ObjectId,
        label: &Label,
        object: u32,
        names: &FxHashMap<Node, Path>,
    ) -> Place {
        let at = Node::Known(id);
        let fallback = || match label {
            _ if id == REGISTRY => "the running threads".to_owned(),
            Label::Sync(kind) => format!("<{kind}>"),
            Label::Variable(_) => String::new(),
            _ => self
                .owners
                .get(&at)
                .or(self.descriptions.get(&at))
                .cloned()
                .unwrap_or_else(|| "<object>".to_owned()),
        };
        let owner = names
            .get(&at)
            .cloned()
            .unwrap_or_else(|| Path::of(fallback()));
        let member = if at == self.globals {
            PlaceKind::Variable
        } else {
            PlaceKind::Attribute
        };
        let (path, kind) = match label {
            Label::Cell(name) => (Path::of(name.to_string()), PlaceKind::Variable),
            Label::Variable(name) => (join(owner, &name.to_string_lossy()), PlaceKind::Variable),
            Label::Attribute(name) => (join(owner, &name.to_string_lossy()), member),
            Label::Key(_, Some(name)) if self.namespaces.contains(&at) => {
                (join(owner, name), member)
            }
            Label::Key(key, _) if owner.to_string() == "os.environ._data" => {
                let key = Part::Item(key.trim_start_matches('b').into());
                let environ = Path::of("os").then(Part::Attribute("environ".into()));
                (environ.then(key), PlaceKind::Item)
            }
            Label::Key(key, _) => (owner.then(Part::Item(key.to_string())), PlaceKind::Item),
            Label::Index(index) => (owner.then(Part::Item(index.to_string())), PlaceKind::Item),
            Label::Whole if at == self.globals => (Path::of("globals()"), PlaceKind::Whole),
            Label::Whole if self.namespaces.contains(&at) => {
                (join(owner, "__dict__"), PlaceKind::Whole)
            }
            Label::Whole => (owner, PlaceKind::Whole),
            Label::Sync(kind) => (owner, modelled(kind)),
            Label::File(path) => (Path::of(&**path), PlaceKind::File),
        };
        Place {
            name: path.to_string(),
            path,
            object,
            kind,
            named: names.contains_key(&at) || matches!(label, Label::Cell(_) | Label::File(_)),
        }
    }
}

/// `class` is what the runtime's Python calls the object when it makes its gates.
fn modelled(class: &str) -> PlaceKind {
    let (class, flavour) = match class.strip_prefix("asyncio.") {
        Some(class) => (class, Flavour::Asyncio),
        None => (class, Flavour::Threading),
    };
    let kind = match class {
        "lru_cache" => return PlaceKind::Cache,
        "Lock" => SyncKind::Lock,
        "RLock" => SyncKind::RLock,
        "Condition" => SyncKind::Condition,
        "Event" => SyncKind::Event,
        "Semaphore" => SyncKind::Semaphore,
        "Barrier" => SyncKind::Barrier,
        "Queue" => SyncKind::Queue,
        "Future" => SyncKind::Future,
        "ThreadPoolExecutor" => SyncKind::Executor,
        "Thread" | "Task" => SyncKind::Thread,
        "EventLoop" => SyncKind::EventLoop,
        _ => SyncKind::Internal,
    };
    PlaceKind::Sync(kind, flavour)
}

fn join(owner: Path, name: &str) -> Path {
    // Python stores `self.__count` as `_Counter__count`.
    let private = name
        .strip_prefix('_')
        .filter(|rest| rest.starts_with(char::is_uppercase))
        .and_then(|rest| rest.find("__").map(|at| &rest[at..]));
    let name = private.unwrap_or(name);
    if owner == Path::default() {
        Path::of(name)
    } else {
        owner.then(Part::Attribute(name.to_owned()))
    }
}
