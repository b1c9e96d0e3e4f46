//! Aims a run at each update that no one lock guards.
//!
//! An *update* is a write of a place that its thread has just read. One is *suspect* if no lock is
//! held at all of the place's updates, and another thread or task of a pool updates it too. A worker that
//! only reads it later counts as well, since it may only have come too late to update it. The suspect's
//! thread is paused between the read and the write, for as long as any other can go on.
//!
//! Invariant: these runs are ordinary samples, and prove nothing.
//!
//! One turn in a thousand skips the lock. The other turns' locking orders it after everything, so no
//! run shows a race there, but its lack of the lock shows in any.

use photofinish_program::{
    Held, HoldUp, ObjectId, Part, Point, Program, Role, Run, Setup, ThreadId,
};
use rustc_hash::FxHashMap;

use crate::running::lost::is_to_data;
use crate::running::per_thread::slot;
use crate::running::policy::{Offer, Policy};
use crate::running::runner::Runner;
use crate::running::trace::Trace;

const MOST_SUSPECTS: usize = 6;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Suspect {
    thread: ThreadId,
    write: Point,
    /// It is held past the others' sleeps too.
    is_held_up: bool,
}

struct Updates {
    common_locks: Vec<ObjectId>,
    /// The thread of the first, and how many tasks it had taken.
    author: (ThreadId, u32),
    is_shared: bool,
    /// The first at each position, with how many locks it held.
    firsts: Vec<(usize, u32)>,
}

/// Those of a run. The likeliest is last.
pub(crate) fn suspects(trace: &Trace, run: &Run) -> Vec<Suspect> {
    let mut places = FxHashMap::<(ObjectId, Part), Updates>::default();
    let mut threads: Vec<(Vec<ObjectId>, Option<u32>, u32)> = Vec::new();
    for (step, index) in trace.steps.iter().zip(0..) {
        let (locks, last, tasks) = slot(&mut threads, step.thread);
        let accesses = trace.accesses(index);
        let before = last
            .replace(index)
            .map_or(&[][..], |last| trace.accesses(last));
        match (step.role, accesses.first()) {
            (Role::Enter { last: true }, Some(lock)) => locks.push(lock.object),
            (Role::Leave, Some(lock)) => locks.retain(|&held| held != lock.object),
            (Role::Take(_), _) => *tasks += 1,
            _ => {}
        }
        let author = (step.thread, *tasks);
        for access in accesses.iter().filter(|_| step.thread != ThreadId::MAIN) {
            if let Some(updates) = places.get_mut(&(access.object, access.part)) {
                updates.is_shared |= updates.author != author;
            }
        }
        let writes = accesses
            .iter()
            .filter(|it| it.kind.changes() && is_to_data(trace, index, it));
        for write in writes.filter(|it| {
            before
                .iter()
                .any(|read| !read.kind.changes() && read.conflicts_with(it))
        }) {
            let updates = places
                .entry((write.object, write.part))
                .or_insert_with(|| Updates {
                    common_locks: locks.clone(),
                    author,
                    is_shared: false,
                    firsts: Vec::new(),
                });
            let mut earlier = updates.firsts.iter().map(|&(_, first)| trace.step(first));
            updates.is_shared |= updates.author != author;
            updates.common_locks.retain(|lock| locks.contains(lock));
            if earlier.all(|it| it.point.position != step.point.position) {
                updates.firsts.push((locks.len(), index));
            }
        }
    }
    let unguarded = places
        .into_values()
        .filter(|it| it.is_shared && it.common_locks.is_empty());
    let mut firsts: Vec<_> = unguarded.flat_map(|it| it.firsts).collect();
    firsts.sort_unstable();
    firsts.truncate(MOST_SUSPECTS);
    let manners = [true, false]
        .into_iter()
        .filter(|&is_held_up| run.timed || !is_held_up);
    let each = |is_held_up| {
        let steps = firsts.iter().rev().map(|&(_, index)| trace.step(index));
        steps.map(move |step| Suspect {
            thread: step.thread,
            write: step.point,
            is_held_up,
        })
    };
    manners.flat_map(each).collect()
}

impl Suspect {
    /// Puts its hold-up in `setup`.
    pub fn run(self, runner: &mut Runner, program: &mut dyn Program, setup: &mut Setup) -> Run {
        setup.hold_up = self.is_held_up.then_some(HoldUp {
            thread: self.thread,
            what: Held::Step(self.write),
            deadline: HoldUp::LONGEST,
        });
        runner
            .run(
                program,
                setup,
                Pausing {
                    suspect: self,
                    is_paused: false,
                },
            )
            .0
    }
}

struct Pausing {
    suspect: Suspect,
    is_paused: bool,
}

impl Policy for Pausing {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let (choice, Suspect { thread, write, .. }) = (offer.choice, self.suspect);
        if choice.last == thread {
            self.is_paused = choice.at == Some(write);
        }
        let is_free = |other: &ThreadId| !self.is_paused || *other != thread;
        let free = [offer.usual]
            .into_iter()
            .chain(choice.ready.iter().copied())
            .find(is_free);
        offer.overdue.or(free).or(Some(thread))
    }
}
