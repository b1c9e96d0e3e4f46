//! Proves from one run that every schedule goes the same way.
//!
//! A *section* lasts from taking a lock or a semaphore to giving it back. An *actor* is a thread, or
//! one task of a pool, whichever worker ran it. One step is *before* another if an actor's own order,
//! a start, a submission or a wait at a gate puts it there. Locks and the clock order nothing here.
//!
//! Invariant: the answer is yes only if
//! - of any two conflicting accesses one is before the other, unless both add to an integer within
//!   sections of one lock. So every read finds the same value in every schedule, as sums commute.
//!   A write of the value that is already there counts as a read;
//! - or both add an item to a container. That is then *shuffled*, and until it is sorted it is only
//!   read key by key, or by steps that are blind to its order;
//! - sections nest in one order, and neither they nor tasks wait for anything else. So none sticks.
//!
//! Two threads each run `with lock: counter += 1` many times, and the main thread joins them and
//! prints the counter. The sums commute, and the joins put them all before the print. Were a thread to
//! print the counter inside its section, that read would conflict with the other's sums.
//!
//! See Kokologiannakis, Raad and Vafeiadis, "Effective Lock Handling in Stateless Model Checking".

mod uses;

use photofinish_program::{Access, AccessKind, Ending, ObjectId, Part, Role, Run};
use rustc_hash::{FxHashMap, FxHashSet};

use self::uses::{Clock, Gates, Kind, Object, is_before, join};
use crate::running::per_thread::slot;
use crate::running::trace::Trace;

const MOST_ACTORS: usize = 3_000;

pub(crate) fn proves(trace: &Trace, run: &Run) -> bool {
    let is_left_over = trace.waiting.iter().any(|step| step.after == trace.len());
    run.ending == Ending::Finished && !is_left_over && commutes_so_far(trace, run)
}

/// Whether a run that was cut short has anything against it yet.
pub(crate) fn commutes_so_far(trace: &Trace, run: &Run) -> bool {
    let is_opaque =
        trace.truncated || run.follows_clock || run.knows_worker || run.untracked.is_some();
    !is_opaque
        && Analysis::of(trace).is_some_and(|mut it| {
            // One that is cut short may be in the middle of a section, or of a sum.
            it.nests_in_one_order() && (run.ending != Ending::Finished || it.has_left_all(trace))
        })
}

#[derive(Default)]
struct Actor {
    clock: Clock,
    is_task: bool,
    sections: Vec<Section>,
    /// The step that has read an addend, whose sum is yet to be written.
    addend: Option<u32>,
}

struct Section {
    lock: ObjectId,
    is_exclusive: bool,
    began: u32,
}

#[derive(Default)]
struct Analysis {
    actors: Vec<Actor>,
    /// For each thread, its own actor and that of the task that it is running.
    threads: Vec<(Option<usize>, Option<usize>)>,
    submitted: FxHashMap<u32, Clock>,
    /// The locks and pools, which only steps with their roles may touch.
    reserved: FxHashSet<ObjectId>,
    holders: FxHashMap<ObjectId, u32>,
    nestings: FxHashSet<(ObjectId, ObjectId)>,
    /// For each integer, the locks that every sum has held.
    guards: FxHashMap<(ObjectId, Part), Vec<ObjectId>>,
    objects: FxHashMap<ObjectId, Object>,
    written: FxHashSet<ObjectId>,
    gates: FxHashMap<ObjectId, Gates>,
}

impl Analysis {
    fn of(trace: &Trace) -> Option<Self> {
        let mut analysis = Self::default();
        for (step, index) in trace.steps.iter().zip(0..) {
            let accesses = trace.accesses(index);
            let written = accesses.iter().filter(|access| access.kind.changes());
            analysis.written.extend(written.map(|access| access.object));
            if !matches!(
                step.role,
                Role::Plain
                    | Role::Addend
                    | Role::Sum
                    | Role::Restate
                    | Role::Collect
                    | Role::OrderBlind
            ) {
                analysis.reserved.insert(accesses.first()?.object);
            } else if step.gate != 0 {
                analysis.gates.entry(accesses.first()?.object).or_default();
            }
        }
        (0..trace.len()).try_for_each(|index| analysis.add_step(trace, index))?;
        Some(analysis)
    }

    fn add_step(&mut self, trace: &Trace, index: u32) -> Option<()> {
        let (step, accesses) = (trace.step(index), trace.accesses(index));
        let actor = self.actor_of(trace, index)?;
        let is_sum = step.role == Role::Sum && self.add_sum(trace, actor, index)?;
        // What waits or signals must find the addend already read.
        if step.role != Role::Plain || step.gate != 0 || accesses.iter().any(|it| it.kind.changes())
        {
            self.drop_addend(trace, actor)?;
        }
        self.actors[actor].clock[actor] = index + 1;
        let own = accesses.first().map(|access| access.object);
        match step.role {
            // Under a hold-up, it could have timed out.
            _ if step.timed && step.gate != 0 => return None,
            Role::Addend => {
                self.actors[actor].addend = Some(index);
                return Some(());
            }
            Role::Sum if is_sum => return Some(()),
            Role::Restate
                if step.gate == 0
                    && accesses.iter().filter(|it| it.kind.changes()).count() == 1 =>
            {
                let read = |access: &Access| Access {
                    kind: AccessKind::Read,
                    ..*access
                };
                return accesses
                    .iter()
                    .try_for_each(|access| self.add_access(actor, &read(access)));
            }
            Role::Plain | Role::Sum | Role::Restate | Role::Collect | Role::OrderBlind => {
                if step.gate != 0 {
                    self.pass_gate(actor, accesses.first()?, step.gate)?;
                }
                return accesses
                    .iter()
                    .try_for_each(|access| self.add_in_role(actor, access, step.role));
            }
            Role::Enter { last } => self.enter(actor, own?, last, index),
            Role::Leave => {
                let sections = &mut self.actors[actor].sections;
                sections.remove(sections.iter().position(|it| Some(it.lock) == own)?);
                *self.holders.get_mut(&own?)? -= 1;
            }
            Role::Submit(task) => {
                self.submitted
                    .insert(task, self.actors[actor].clock.clone());
                self.record(actor, own?, Part::Whole, Kind::Read)?;
            }
            Role::Close => self.record(actor, own?, Part::Whole, Kind::Write)?,
            Role::Take(_) | Role::Idle => {}
        }
        let mut others = accesses.iter().filter(|access| Some(access.object) != own);
        others.try_for_each(|access| self.add_access(actor, access))
    }

    fn actor_of(&mut self, trace: &Trace, index: u32) -> Option<usize> {
        let step = trace.step(index);
        let (own, mut task) = *slot(&mut self.threads, step.thread);
        let own = own.or_else(|| self.add_actor(Clock::new(), false))?;
        if let (Role::Take(_) | Role::Idle, Some(ended)) = (step.role, task) {
            self.drop_addend(trace, ended)?;
            // It is before its worker's end, but not before that worker's next task.
            let clock = self.actors[ended].clock.clone();
            join(&mut self.actors[own].clock, &clock);
            task = None;
        }
        if let Role::Take(number) = step.role {
            // One that is not known was submitted before there was a second thread.
            let clock = self.submitted.remove(&number).unwrap_or_default();
            task = Some(self.add_actor(clock, true)?);
        }
        self.threads[step.thread.index()] = (Some(own), task);
        Some(task.unwrap_or(own))
    }

    fn add_actor(&mut self, mut clock: Clock, is_task: bool) -> Option<usize> {
        let index = self.actors.len();
        clock.resize(index + 1, 0);
        self.actors.push(Actor {
            clock,
            is_task,
            ..Actor::default()
        });
        (index < MOST_ACTORS).then_some(index)
    }

    fn enter(&mut self, actor: usize, lock: ObjectId, is_last: bool, began: u32) {
        let (holders, sections) = (
            self.holders.entry(lock).or_default(),
            &mut self.actors[actor].sections,
        );
        self.nestings
            .extend(sections.iter().map(|outer| (outer.lock, lock)));
        sections.push(Section {
            lock,
            is_exclusive: is_last && *holders == 0,
            began,
        });
        *holders += 1;
    }

    /// Says whether the step completes an addition within one section, which is then added whole.
    fn add_sum(&mut self, trace: &Trace, actor: usize, index: u32) -> Option<bool> {
        let Some(read) = self.actors[actor].addend else {
            return Some(false);
        };
        let both = || trace.accesses(read).iter().chain(trace.accesses(index));
        let mut writes = both().filter(|access| access.kind.changes());
        let (
            Some(&Access {
                object,
                part: part @ Part::Key(_),
                ..
            }),
            None,
        ) = (writes.next(), writes.next())
        else {
            return Some(false);
        };
        let is_it = |access: &Access| (access.object, access.part) == (object, part);
        let sections = self.actors[actor].sections.iter();
        let held = sections
            .filter(|it| it.is_exclusive && it.began < read)
            .map(|it| it.lock);
        if !trace.accesses(read).iter().any(is_it) || held.clone().next().is_none() {
            return Some(false);
        }
        let guards = self
            .guards
            .entry((object, part))
            .or_insert_with(|| held.clone().collect());
        guards.retain(|guard| held.clone().any(|lock| lock == *guard));
        guards.first()?;
        (self.actors[actor].addend, self.actors[actor].clock[actor]) = (None, index + 1);
        both()
            .filter(|it| !is_it(it))
            .try_for_each(|access| self.add_access(actor, access))?;
        let (summed, clock) = (
            self.objects.entry(object).or_default(),
            &self.actors[actor].clock,
        );
        summed.use_order(part, Kind::Sum, false, clock)?;
        self.record(actor, object, part, Kind::Sum).map(|()| true)
    }

    /// An addend that has led to no such sum is a read like any other.
    fn drop_addend(&mut self, trace: &Trace, actor: usize) -> Option<()> {
        let accesses = self.actors[actor]
            .addend
            .take()
            .map_or(&[][..], |step| trace.accesses(step));
        accesses
            .iter()
            .try_for_each(|access| self.add_access(actor, access))
    }

    fn pass_gate(&mut self, actor: usize, access: &Access, bit: u8) -> Option<()> {
        let (own, gates) = (&mut self.actors[actor], self.gates.get_mut(&access.object)?);
        let gate = bit.trailing_zeros() as usize;
        gates.catch_up(access.open_gates);
        // Otherwise it could have passed while the gate was open before.
        let was_shut = is_before(gates.shut[gate], &own.clock);
        join(&mut own.clock, &gates.opened[gate]);
        (was_shut && own.sections.is_empty() && !own.is_task).then_some(())
    }

    fn add_access(&mut self, actor: usize, access: &Access) -> Option<()> {
        self.add_in_role(actor, access, Role::Plain)
    }

    fn add_in_role(&mut self, actor: usize, access: &Access, role: Role) -> Option<()> {
        if !self.written.contains(&access.object) {
            return Some(());
        }
        let writes = access.kind.changes();
        if let Some(gates) = self.gates.get_mut(&access.object) {
            gates.catch_up(access.open_gates);
            if writes {
                gates.last = Some((self.actors[actor].clock.clone(), actor, access.open_gates));
            }
        }
        // A step that changes which keys there are also writes the key.
        let kind = match (writes, access.part) {
            (false, _) => Kind::Read,
            (true, Part::Shape) => Kind::Collect,
            (true, Part::Whole) if role == Role::Collect => Kind::Collect,
            (true, _) => Kind::Write,
        };
        let (object, clock) = (
            self.objects.entry(access.object).or_default(),
            &self.actors[actor].clock,
        );
        object.use_order(access.part, kind, role == Role::OrderBlind, clock)?;
        (!self.reserved.contains(&access.object))
            .then(|| self.record(actor, access.object, access.part, kind))?
    }

    /// `None` if it conflicts with an access that is not before it.
    fn record(&mut self, actor: usize, object: ObjectId, part: Part, kind: Kind) -> Option<()> {
        let (object, clock) = (
            self.objects.entry(object).or_default(),
            &self.actors[actor].clock,
        );
        let step = clock[actor];
        let is_ordered = object.whole.are_before(kind, clock)
            && if part == Part::Whole {
                object.whole.0[kind as usize].insert(actor, step);
                object.any_part.are_before(kind, clock)
            } else {
                let uses = object.parts.entry(part).or_default();
                object.any_part.0[kind as usize].insert(actor, step);
                uses.0[kind as usize].insert(actor, step);
                uses.are_before(kind, clock)
            };
        is_ordered.then_some(())
    }

    fn has_left_all(&mut self, trace: &Trace) -> bool {
        (0..self.actors.len()).all(|actor| {
            self.actors[actor].sections.is_empty() && self.drop_addend(trace, actor).is_some()
        })
    }

    fn nests_in_one_order(&self) -> bool {
        let mut left: Vec<_> = self.nestings.iter().copied().collect();
        loop {
            let (before, inner) = (
                left.len(),
                FxHashSet::from_iter(left.iter().map(|pair| pair.1)),
            );
            left.retain(|(outer, _)| inner.contains(outer));
            if left.len() == before {
                return left.is_empty();
            }
        }
    }
}
