//! Steers a surveyed run to a step that the model lacks, and takes in each step that it makes.

use photofinish_program::{Effect, Obstacle, ThreadId};

use crate::running::policy::{Offer, Policy};
use crate::running::trace::Trace;
use crate::states::cursor::{Clock, Cursor};
use crate::states::model::{Model, members, only};

/// Past its path, a run stops after so many steps, or so many in a row that teach nothing.
const MOST_FURTHER: usize = 4_000;
const MOST_IDLE: usize = 120;

pub struct Learning {
    pub model: Model,
    pub taken: Vec<ThreadId>,
    pub obstacle: Option<Obstacle>,
    /// The program does not begin where the model does, and so names its objects in another way.
    pub starts_elsewhere: bool,
    clock: Clock,
    cursor: Option<Cursor>,
    path: Vec<ThreadId>,
    leaves_loop: bool,
    further: usize,
    idle: usize,
}

impl Learning {
    pub fn new(model: Model, clock: Clock, path: Vec<ThreadId>) -> Self {
        Self {
            model,
            taken: Vec::new(),
            obstacle: None,
            starts_elsewhere: false,
            clock,
            cursor: None,
            path,
            leaves_loop: false,
            further: MOST_FURTHER,
            idle: 0,
        }
    }

    pub fn and_no_further(self) -> Self {
        Self { further: 0, ..self }
    }

    /// A thread with something to teach, or else one that may come to that.
    fn wander(&mut self, cursor: &Cursor, last: ThreadId) -> Option<ThreadId> {
        let ready = cursor.ready;
        let later = ready & !(only(last) - 1);
        let mut threads = members(later).chain(members(ready & !later));
        let teacher = threads
            .clone()
            .find(|&thread| cursor.edge(&self.model, thread).is_none());
        self.idle = if teacher.is_some() { 0 } else { self.idle + 1 };
        let goes_on = self.taken.len() < self.path.len() + self.further && self.idle < MOST_IDLE;
        // Now and then the next thread goes, so that one which spins does not keep the others out.
        let turn = usize::from(self.idle % 8 == 7 && ready != only(last));
        teacher
            .or_else(|| threads.clone().nth(turn).or(threads.next()))
            .filter(|_| goes_on)
    }

    fn take_in(&mut self, effect: &Effect) -> Option<()> {
        let (Some(cursor), Some(&thread)) = (&mut self.cursor, self.taken.last()) else {
            self.starts_elsewhere = !self.model.begin(effect)?;
            self.cursor = (!self.starts_elsewhere).then(|| Cursor::first(&self.model, self.clock));
            return Some(());
        };
        self.model
            .learn(cursor.node(thread)?, effect, |model, place| {
                cursor.value(model, place)
            })?;
        cursor.take(&self.model, cursor.edge(&self.model, thread)?);
        Some(())
    }
}

impl Policy for Learning {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let cursor = self.cursor.take().filter(|_| self.obstacle.is_none())?;
        let ready = cursor.ready;
        let planned = self.path.get(self.taken.len()).copied();
        let thread = planned.or_else(|| self.wander(&cursor, offer.choice.last));
        let (own, doubles) = (thread.map(|it| cursor.own(it)), cursor.doubles);
        (self.cursor, self.leaves_loop) = (Some(cursor), own != thread);
        // The walk relies on the model to say who is ready.
        let offered = offer
            .choice
            .ready
            .iter()
            .fold(doubles, |all, &it| all | only(it));
        let agrees = if self.clock == Clock::Loose {
            ready == offered
        } else {
            ready & !offered == 0
        };
        if !agrees || thread.is_some_and(|thread| ready & only(thread) == 0) {
            self.obstacle = Some(Obstacle::Indescribable);
            return None;
        }
        self.taken.extend(thread);
        own
    }

    fn leaves_loop(&mut self) -> bool {
        self.leaves_loop
    }

    fn surveyed(&mut self, effect: Result<&Effect, Obstacle>) {
        if self.obstacle.is_none() {
            let taken =
                effect.and_then(|effect| self.take_in(effect).ok_or(Obstacle::Indescribable));
            self.obstacle = taken.err();
        }
    }
}
