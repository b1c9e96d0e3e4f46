//! The transitions that have been learnt.
//!
//! A *node* is one standing of one thread. Its transitions, the *edges*, hang from a tree with a
//! *branch* for each place that the step reads, and a child for each value that was found there.
//! Values are numbered as they are learnt, so nothing here depends on the digests themselves.
//!
//! A standing between two turns of an open loop has two nodes. The first goes on, and the next leaves.
//! In a path or a crowd, leaving is a step of the thread's *double*.
//!
//! Invariant: a step that does not fit its node's tree shows something that was not described. The
//! model is then of no further use.
//!
//! A thread stands before `if ready:`. Its tree reads `ready`, and has an edge for `False`. With
//! `True` there, the way down ends at no edge, and a run has to show what happens.

use photofinish_program::{self as program, Effect, Part, Standing, ThreadId};
use rustc_hash::FxHashMap;

pub type Place = u32;
pub type Node = u32;
/// A bit for each thread.
pub type Crowd = u64;

/// A thread's double has a number so much higher.
pub const DOUBLE: u32 = Crowd::BITS / 2;
/// Smaller values stand for themselves, as the bits of gates must.
const FIRST_NUMBERED: u64 = 256;

#[derive(Debug, Default)]
pub struct Model {
    pub places: Vec<PlaceFacts>,
    pub nodes: Vec<NodeFacts>,
    pub branches: Vec<Branch>,
    pub edges: Vec<Edge>,
    /// How many places have been written.
    pub slots: usize,
    /// Some thread sleeps, or waits with a timeout.
    pub is_timed: bool,
    has_doubles: bool,
    threads: Crowd,
    first: Option<(Standing, Vec<Node>)>,
    place_numbers: FxHashMap<program::Place, Place>,
    node_numbers: FxHashMap<(ThreadId, Standing), Node>,
    value_numbers: FxHashMap<u64, u64>,
    values: u64,
    listed: usize,
}

#[derive(Debug, Default)]
pub struct PlaceFacts {
    /// The place for all of its object, which may be itself.
    pub whole: Place,
    /// Where a state keeps its value, if it can have one.
    pub slot: Option<u32>,
    /// The nodes whose steps use it, each way.
    pub users: Vec<(Use, Crowd, Vec<Node>)>,
    /// For a whole with gates, the place of their bits, and those that are known to be open at first.
    pub gates: Option<(Place, u8)>,
    pub is_lock: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    Reads,
    Writes,
    /// Either, but only once this gate of the object is open.
    Awaits(u8),
}

#[derive(Debug)]
pub struct NodeFacts {
    pub thread: ThreadId,
    pub wait: Wait,
    pub root: u32,
    pub predecessors: Vec<Node>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Nothing,
    Gate {
        whole: Place,
        bit: u8,
        timeout: Option<u64>,
    },
    Sleep(u64),
    Turn,
    Ended,
}

#[derive(Debug)]
pub enum Branch {
    Unknown,
    /// The children are sorted by value.
    Read {
        place: Place,
        children: Vec<(u64, u32)>,
    },
    Leaf(u32),
}

#[derive(Debug)]
pub struct Edge {
    pub reads: Vec<Place>,
    /// For a coarse step, its reads as it lists them.
    pub listed: Vec<Place>,
    /// Only those that change anything.
    pub writes: Vec<(Place, u64)>,
    pub next: Node,
    pub started: Vec<Node>,
    pub output: u64,
    pub works: bool,
    pub turns_for_ever: bool,
    pub ends: bool,
}

pub fn only(thread: ThreadId) -> Crowd {
    1 << thread.0
}

pub fn members(mut crowd: Crowd) -> impl Iterator<Item = ThreadId> + Clone {
    std::iter::from_fn(move || {
        let lowest = (crowd != 0).then(|| ThreadId(crowd.trailing_zeros()));
        crowd &= crowd.wrapping_sub(1);
        lowest
    })
}

pub fn child(children: &[(u64, u32)], value: u64) -> Option<u32> {
    let found = children.binary_search_by_key(&value, |&(value, _)| value);
    found.ok().map(|at| children[at].1)
}

impl Model {
    /// Where the threads stand once the first has been started.
    pub fn first(&self) -> Option<&[Node]> {
        Some(&self.first.as_ref()?.1)
    }

    /// Grows with whatever is learnt.
    pub fn size(&self) -> usize {
        self.edges.len() + self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        240 * self.nodes.len()
            + 100 * self.branches.len()
            + 300 * self.edges.len()
            + 8 * self.listed
    }

    /// The step of a node's thread, given each place's value.
    #[inline]
    pub fn edge(&self, node: Node, value_of: impl Fn(Place) -> u64) -> Option<&Edge> {
        let mut at = self.nodes[node as usize].root;
        loop {
            match &self.branches[at as usize] {
                Branch::Unknown => return None,
                Branch::Read { place, children } => at = child(children, value_of(*place))?,
                Branch::Leaf(edge) => return Some(&self.edges[*edge as usize]),
            }
        }
    }

    /// Says whether this run begins as the others did. `None` if it has too many threads.
    pub fn begin(&mut self, effect: &Effect) -> Option<bool> {
        if self.first.is_none() {
            let all = [(ThreadId::MAIN, effect.next)]
                .into_iter()
                .chain(effect.started.iter().copied());
            let nodes = all.map(|(thread, standing)| self.node(thread, standing));
            self.first = Some((effect.next, nodes.collect::<Option<_>>()?));
        }
        Some(self.first.as_ref()?.0 == effect.next)
    }

    /// Takes in the step of a node's thread. `None` if it does not fit.
    pub fn learn(
        &mut self,
        node: Node,
        effect: &Effect,
        value_of: impl Fn(&Self, Place) -> u64,
    ) -> Option<()> {
        let listed: Vec<Place> = effect
            .reads
            .iter()
            .map(|&place| self.place(place))
            .collect();
        let mut seen = rustc_hash::FxHashSet::default();
        let reads: Vec<Place> = listed
            .iter()
            .copied()
            .filter(|&place| seen.insert(place))
            .collect();
        let mut at = self.nodes[node as usize].root;
        for &place in &reads {
            at = self.descend(at, place, value_of(self, place))?;
        }
        let known = match self.branches[at as usize] {
            Branch::Read { .. } => return None,
            Branch::Leaf(edge) => Some(edge as usize),
            Branch::Unknown => None,
        };
        let mut writes = Vec::new();
        for &(place, value) in &effect.writes {
            let place = self.place(place);
            let earlier =
                known.and_then(|edge| self.edges[edge].writes.iter().find(|it| it.0 == place));
            let value = match (value, earlier) {
                (None, Some(&(_, earlier))) => earlier,
                (value, _) => self.value(value),
            };
            writes.retain(|&(other, _)| other != place);
            writes.extend((value != value_of(self, place)).then_some((place, value)));
        }
        let thread = self.nodes[node as usize].thread;
        let next = match (known, effect.next.digest) {
            (Some(edge), None) => self.edges[edge].next,
            _ => self.node(thread, effect.next)?,
        };
        let started = effect
            .started
            .iter()
            .map(|&(thread, standing)| self.node(thread, standing));
        let edge = Edge {
            started: started.collect::<Option<_>>()?,
            listed: effect.coarse.map_or(Vec::new(), |_| listed),
            reads,
            writes,
            next,
            output: effect.output,
            works: effect.works,
            turns_for_ever: effect.turns_for_ever,
            ends: effect.ends,
        };
        match known {
            Some(known) => self.edges[known].is_like(edge).then_some(()),
            None => {
                self.branches[at as usize] = Branch::Leaf(self.edges.len() as u32);
                self.add(node, edge);
                Some(())
            }
        }
    }

    fn descend(&mut self, at: u32, place: Place, value: u64) -> Option<u32> {
        let (fresh, branch) = (self.branches.len() as u32, &mut self.branches[at as usize]);
        if matches!(branch, Branch::Unknown) {
            *branch = Branch::Read {
                place,
                children: Vec::with_capacity(1),
            };
        }
        let children = match branch {
            Branch::Read {
                place: read,
                children,
            } if *read == place => children,
            _ => return None,
        };
        child(children, value)
            .or_else(|| {
                children.insert(
                    children.partition_point(|&(other, _)| other < value),
                    (value, fresh),
                );
                None
            })
            .or_else(|| {
                self.branches.push(Branch::Unknown);
                Some(fresh)
            })
    }

    fn add(&mut self, node: Node, edge: Edge) {
        let awaited = match self.nodes[node as usize].wait {
            Wait::Gate {
                whole,
                timeout: None,
                ..
            } => Some(whole),
            _ => None,
        };
        for &place in edge.reads.iter().filter(|&&place| Some(place) != awaited) {
            self.add_user(place, Use::Reads, node);
        }
        for &(cell, _) in &edge.writes {
            let whole = self.places[cell as usize].whole;
            for place in [cell, whole] {
                let slot = &mut self.places[place as usize].slot;
                if slot.is_none() {
                    *slot = Some(self.slots as u32);
                    self.slots += 1;
                }
                if Some(whole) != awaited {
                    self.add_user(place, Use::Writes, node);
                }
            }
        }
        for &next in edge.started.iter().chain([&edge.next]) {
            let predecessors = &mut self.nodes[next as usize].predecessors;
            if predecessors.last() != Some(&node) {
                predecessors.push(node);
            }
        }
        self.listed += edge.reads.len() + edge.listed.len() + 2 * edge.writes.len();
        self.edges.push(edge);
    }

    fn add_user(&mut self, place: Place, usage: Use, node: Node) {
        let users = &mut self.places[place as usize].users;
        let at = users
            .iter()
            .position(|(known, ..)| *known == usage)
            .unwrap_or_else(|| {
                users.push((usage, 0, Vec::new()));
                users.len() - 1
            });
        let (_, threads, nodes) = &mut users[at];
        *threads |= only(self.nodes[node as usize].thread);
        if nodes.last() != Some(&node) {
            nodes.push(node);
        }
    }

    fn place(&mut self, place: program::Place) -> Place {
        if let Some(&known) = self.place_numbers.get(&place) {
            return known;
        }
        let whole = (place.part != Part::Whole).then(|| {
            self.place(program::Place {
                part: Part::Whole,
                ..place
            })
        });
        let number = self.places.len() as u32;
        self.places.push(PlaceFacts {
            whole: whole.unwrap_or(number),
            ..PlaceFacts::default()
        });
        self.place_numbers.insert(place, number);
        number
    }

    fn value(&mut self, digest: Option<u64>) -> u64 {
        let mut fresh = || {
            self.values += 1;
            FIRST_NUMBERED + self.values
        };
        match digest {
            Some(small @ ..FIRST_NUMBERED) => small,
            Some(digest) => *self.value_numbers.entry(digest).or_insert_with(fresh),
            None => fresh(),
        }
    }

    fn node(&mut self, thread: ThreadId, standing: Standing) -> Option<Node> {
        if let Some(&known) = self.node_numbers.get(&(thread, standing)) {
            return Some(known);
        }
        let wait = match standing.wait {
            _ if thread.0 >= Crowd::BITS => return None,
            program::Wait::Nothing => Wait::Nothing,
            program::Wait::Sleep(time) => Wait::Sleep(time),
            program::Wait::Turn => Wait::Turn,
            program::Wait::Ended => Wait::Ended,
            program::Wait::Gate {
                object,
                bit,
                open_at_first,
                is_lock,
                timeout,
            } => {
                let bits = self.place(program::Place {
                    object,
                    part: Part::Shape,
                });
                let whole = self.places[bits as usize].whole;
                self.places[whole as usize].is_lock = is_lock;
                let (_, open) = self.places[whole as usize].gates.get_or_insert((bits, 0));
                *open |= if open_at_first { bit } else { 0 };
                Wait::Gate {
                    whole,
                    bit,
                    timeout,
                }
            }
        };
        let node = self.nodes.len() as u32;
        self.is_timed |= wait.delay().is_some();
        self.has_doubles |= wait == Wait::Turn;
        self.threads |= only(thread);
        if self.has_doubles && self.threads >> DOUBLE != 0 {
            return None;
        }
        self.add_node(thread, wait, Vec::new());
        if wait == Wait::Turn {
            self.add_node(thread, Wait::Nothing, vec![node]);
        }
        if let Wait::Gate {
            whole,
            bit,
            timeout: None,
        } = wait
        {
            self.add_user(whole, Use::Awaits(bit), node);
        }
        if standing.digest.is_some() {
            self.node_numbers.insert((thread, standing), node);
        }
        Some(node)
    }

    fn add_node(&mut self, thread: ThreadId, wait: Wait, predecessors: Vec<Node>) {
        self.nodes.push(NodeFacts {
            thread,
            wait,
            root: self.branches.len() as u32,
            predecessors,
        });
        self.branches.push(Branch::Unknown);
    }

    /// The place of an object's bits, and whether a value of it has this gate open.
    #[inline]
    pub fn gate(&self, whole: Place, bit: u8) -> (Place, impl Fn(u64) -> bool) {
        let (bits, first) = self.places[whole as usize]
            .gates
            .expect("a node waits at it");
        (bits, move |value| (value as u8 ^ first) & bit != 0)
    }
}

impl Wait {
    pub fn delay(self) -> Option<u64> {
        match self {
            Self::Sleep(time) => Some(time),
            Self::Gate { timeout, .. } => timeout,
            Self::Nothing | Self::Turn | Self::Ended => None,
        }
    }
}

impl Edge {
    /// Takes in what another run of the same step adds: whether it works depends on its loop's past.
    fn is_like(&mut self, again: Self) -> bool {
        self.works &= again.works;
        let is_same =
            (&self.writes, self.next, &self.started) == (&again.writes, again.next, &again.started);
        is_same
            && (self.output, self.ends, &self.listed) == (again.output, again.ends, &again.listed)
    }
}
