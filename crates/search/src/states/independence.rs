//! Whether a thread's next step may as well come before anything that the others do.
//!
//! With that thread standing still, the others' trees are followed through every value that is
//! *feasible*: one that a place has now, or that an edge which has been reached writes. That takes in
//! all that they can do, and more. The step is *independent* if none of it changes what the step
//! reads, or reads what the step changes. It is then a persistent set, as Godefroid calls them.
//!
//! Invariant: when in doubt, or when the search grows too long, a step is not independent.
//!
//! A thread holds a lock, and is about to write `counter`. The others could write it too, but only
//! past their own acquire, and no feasible value of the lock is free. So the write is independent.

use photofinish_program::ThreadId;
use rustc_hash::FxHashMap;

use crate::states::cursor::Cursor;
use crate::states::model::{
    Branch, Crowd, Edge, Model, Node, Place, Use, Wait, child, members, only,
};

/// The most branches and nodes to visit for one step.
const PATIENCE: u64 = 4_000;
const WASTE_PER_SKIP: u32 = 500;

#[derive(Debug, Default)]
pub struct Judge {
    /// For each use of a place, whether each node has any path to one. It is not brought up to date
    /// as more is learnt, which is one reason why a proof needs a walk that learns nothing.
    leads_to: FxHashMap<(Place, Use), Vec<bool>>,
    /// Whatever has another stamp than this is left from an earlier question.
    stamp: u32,
    places: Vec<Notes>,
    seen_nodes: Vec<u32>,
    seen_branches: Vec<u32>,
    pending: Vec<Visit>,
    included: Crowd,
    records: Vec<Record>,
    pub effort: u64,
}

/// How asking about one node has gone. Where that keeps being dear and in vain, it is done less often.
#[derive(Debug, Clone, Copy, Default)]
struct Record {
    /// The effort since its step was last found independent.
    wasted: u32,
    to_skip: u32,
}

impl Record {
    fn is_worth_asking(&mut self) -> bool {
        let is_due = self.to_skip == 0;
        self.to_skip = self.to_skip.saturating_sub(1);
        is_due
    }

    fn add(&mut self, is_independent: bool, effort: u64) {
        self.wasted = if is_independent {
            0
        } else {
            self.wasted.saturating_add(effort as u32)
        };
        self.to_skip = (self.wasted / WASTE_PER_SKIP).min(effort as u32 / 4);
    }
}

#[derive(Debug, Clone, Copy)]
enum Visit {
    Node(Node),
    Branch(u32),
}

#[derive(Debug, Clone, Default)]
struct Notes {
    stamp: u32,
    is_read: bool,
    is_changed: bool,
    /// Besides the one that it has now.
    feasible: Vec<u64>,
    /// For a whole, one of whose cells can change.
    is_wild: bool,
    /// To be taken up again if it gets another value.
    waiting: Vec<Visit>,
}

/// What the others must leave alone.
#[derive(Clone, Copy)]
struct Question<'a> {
    model: &'a Model,
    cursor: &'a Cursor,
    thread: ThreadId,
    reads: &'a [Place],
    writes: &'a [(Place, u64)],
    /// Writes of the step's own that they may already see.
    made: &'a [(Place, u64)],
}

impl Judge {
    pub fn is_independent(
        &mut self,
        model: &Model,
        cursor: &Cursor,
        thread: ThreadId,
        edge: &Edge,
    ) -> bool {
        let (reads, writes) = (&edge.reads[..], &edge.writes[..]);
        let node = cursor.node(thread).expect("it has a step") as usize;
        self.records.resize(model.nodes.len(), Record::default());
        // The last step takes away every other, known or not, and a turn takes away its double's.
        if edge.ends || cursor.is_at_turn(thread) || !self.records[node].is_worth_asking() {
            return false;
        }
        let before = self.effort;
        let is_independent = !self.is_disturbed(Question {
            model,
            cursor,
            thread,
            reads,
            writes,
            made: &[],
        });
        self.records[node].add(is_independent, self.effort - before);
        is_independent
    }

    /// Whether others could come between two accesses of a coarse step, and conflict with both.
    pub fn could_be_split(
        &mut self,
        model: &Model,
        cursor: &Cursor,
        thread: ThreadId,
        edge: &Edge,
    ) -> bool {
        let mut racing = edge.listed.iter().filter(|&place| {
            let is_within = |&&(cell, _): &&(Place, u64)| {
                [cell, model.places[cell as usize].whole].contains(place)
            };
            let writes = &Vec::from_iter(edge.writes.iter().filter(is_within).copied());
            let reads = std::slice::from_ref(place);
            self.is_disturbed(Question {
                model,
                cursor,
                thread,
                reads,
                writes,
                made: &edge.writes,
            })
        });
        edge.listed.len() > 1 && racing.nth(1).is_some()
    }

    fn is_disturbed(&mut self, question: Question<'_>) -> bool {
        let Question { model, cursor, .. } = question;
        let rivals = self.rivals(question);
        if rivals == 0 {
            return false;
        }
        self.stamp += 1;
        self.places.resize_with(model.places.len(), Notes::default);
        self.seen_nodes.resize(model.nodes.len(), 0);
        self.seen_branches.resize(model.branches.len(), 0);
        self.pending.clear();
        self.included = only(question.thread);
        for &place in question.reads {
            self.notes(place).is_read = true;
        }
        for &(cell, _) in question.writes {
            self.notes(cell).is_changed = true;
            self.notes(model.places[cell as usize].whole).is_changed = true;
        }
        (question.made.iter()).for_each(|&(cell, value)| self.make_feasible(question, cell, value));
        self.include(cursor, rivals);
        // Breadth first, as a conflict is most often near.
        let mut next = 0;
        while let Some(&visit) = self.pending.get(next) {
            next += 1;
            self.effort += 1;
            let conflicts = match visit {
                Visit::Node(node) => self.visit_node(question, node),
                Visit::Branch(branch) => self.visit_branch(question, branch),
            };
            if conflicts || next as u64 > PATIENCE {
                return true;
            }
        }
        false
    }

    /// The threads with any path at all to a conflict.
    fn rivals(&mut self, question: Question<'_>) -> Crowd {
        let Question {
            model,
            cursor,
            thread,
            ..
        } = question;
        let mut rivals = 0;
        let mut add = |place: Place, conflicts: &dyn Fn(Use) -> bool| {
            for (usage, threads, nodes) in &model.places[place as usize].users {
                if threads & !only(thread) != 0 && conflicts(*usage) {
                    let leads = self
                        .leads_to
                        .entry((place, *usage))
                        .or_insert_with(|| leading_to(model, nodes));
                    let leading = cursor
                        .nodes()
                        .filter(|&node| leads.get(node as usize) != Some(&false));
                    rivals |=
                        leading.fold(0, |all, node| all | only(model.nodes[node as usize].thread));
                }
            }
        };
        for &place in question.reads {
            add(place, &|usage| match usage {
                Use::Reads => false,
                Use::Writes => true,
                // Another must open a gate first, and so write here, or else the step has.
                Use::Awaits(bit) => cursor.is_open(model, place, bit) || !question.made.is_empty(),
            });
        }
        for &(cell, _) in question.writes {
            add(cell, &|usage| usage == Use::Reads);
            add(model.places[cell as usize].whole, &|usage| {
                usage == Use::Reads
            });
        }
        rivals & !only(thread)
    }

    #[inline]
    fn notes(&mut self, place: Place) -> &mut Notes {
        let notes = &mut self.places[place as usize];
        if notes.stamp != self.stamp {
            (notes.stamp, notes.is_read, notes.is_changed, notes.is_wild) =
                (self.stamp, false, false, false);
            notes.feasible.clear();
            notes.waiting.clear();
        }
        notes
    }

    /// One that has not been started can only come in with whoever starts it.
    fn include(&mut self, cursor: &Cursor, threads: Crowd) {
        let new = threads & !self.included;
        self.included |= new;
        for thread in members(new) {
            match cursor.node(thread) {
                Some(node) => self.pending.push(Visit::Node(node)),
                None => self.include(cursor, Crowd::MAX),
            }
        }
    }

    /// Only the threads that could change what has been read need to be followed.
    fn depend_on(&mut self, question: Question<'_>, place: Place, visit: Visit) {
        let places = &question.model.places;
        let own = places[place as usize]
            .users
            .iter()
            .filter(|it| it.0 == Use::Writes);
        let whole = &places[places[place as usize].whole as usize];
        let gated = whole
            .users
            .iter()
            .filter(|it| matches!(it.0, Use::Awaits(_)));
        self.include(
            question.cursor,
            own.chain(gated).fold(0, |all, it| all | it.1),
        );
        self.notes(place).waiting.push(visit);
    }

    /// Says whether it conflicts.
    fn visit_node(&mut self, question: Question<'_>, node: Node) -> bool {
        let Question { model, cursor, .. } = question;
        if self.seen_nodes[node as usize] == self.stamp {
            return false;
        }
        let facts = &model.nodes[node as usize];
        if let Wait::Gate {
            whole,
            bit,
            timeout: None,
        } = facts.wait
        {
            let (bits, opens) = model.gate(whole, bit);
            if !opens(cursor.value(model, bits))
                && !self.notes(bits).feasible.iter().any(|&it| opens(it))
            {
                self.depend_on(question, bits, Visit::Node(node));
                return false;
            }
            if self.notes(whole).is_changed {
                return true;
            }
        }
        self.seen_nodes[node as usize] = self.stamp;
        if facts.wait == Wait::Turn {
            self.pending.push(Visit::Node(node + 1));
        }
        self.visit_branch(question, facts.root)
    }

    fn visit_branch(&mut self, question: Question<'_>, mut branch: u32) -> bool {
        let Question { model, cursor, .. } = question;
        while std::mem::replace(&mut self.seen_branches[branch as usize], self.stamp) != self.stamp
        {
            let (place, children) = match &model.branches[branch as usize] {
                Branch::Unknown => break,
                Branch::Leaf(edge) => {
                    return self.visit_edge(question, &model.edges[*edge as usize]);
                }
                Branch::Read { place, children } => (*place, children),
            };
            if model.places[place as usize].slot.is_some() {
                if self.notes(place).is_changed {
                    return true;
                }
                self.depend_on(question, place, Visit::Branch(branch));
                let notes = &self.places[place as usize];
                let all = children
                    .iter()
                    .filter(|_| notes.is_wild)
                    .map(|&(_, child)| child);
                let feasible = notes
                    .feasible
                    .iter()
                    .filter_map(|&value| child(children, value));
                self.pending.extend(all.chain(feasible).map(Visit::Branch));
            }
            match child(children, cursor.value(model, place)) {
                Some(child) => branch = child,
                None => break,
            }
        }
        false
    }

    fn visit_edge(&mut self, question: Question<'_>, edge: &Edge) -> bool {
        for &(cell, value) in &edge.writes {
            if self.notes(cell).is_read
                || self
                    .notes(question.model.places[cell as usize].whole)
                    .is_read
            {
                return true;
            }
            self.make_feasible(question, cell, value);
        }
        let next = edge.started.iter().chain([&edge.next]);
        self.pending.extend(next.map(|&node| Visit::Node(node)));
        false
    }

    fn make_feasible(&mut self, question: Question<'_>, cell: Place, value: u64) {
        let Question { model, cursor, .. } = question;
        if value == cursor.value(model, cell) || self.notes(cell).feasible.contains(&value) {
            return;
        }
        let children = |branch: u32| match &model.branches[branch as usize] {
            Branch::Read { children, .. } => &children[..],
            _ => &[],
        };
        let notes = &mut self.places[cell as usize];
        notes.feasible.push(value);
        self.effort += notes.waiting.len() as u64 / 4;
        self.pending
            .extend(notes.waiting.iter().filter_map(|&visit| match visit {
                Visit::Branch(branch) => child(children(branch), value).map(Visit::Branch),
                node => Some(node),
            }));
        let whole = model.places[cell as usize].whole;
        if !std::mem::replace(&mut self.notes(whole).is_wild, true) {
            for &visit in &self.places[whole as usize].waiting {
                if let Visit::Branch(branch) = visit {
                    self.pending.extend(
                        children(branch)
                            .iter()
                            .map(|&(_, child)| Visit::Branch(child)),
                    );
                }
            }
        }
    }

    pub fn bytes(&self, model: &Model) -> usize {
        self.leads_to.len() * model.nodes.len()
    }
}

fn leading_to(model: &Model, nodes: &[Node]) -> Vec<bool> {
    let (mut leads, mut pending) = (vec![false; model.nodes.len()], nodes.to_vec());
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut leads[node as usize], true) {
            pending.extend(&model.nodes[node as usize].predecessors);
        }
    }
    leads
}
