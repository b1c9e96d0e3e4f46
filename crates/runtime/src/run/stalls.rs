//! What happens when no thread can run: a spinning one tries again, or the clock moves.
//!
//! That moment is a *stall*, which the search is told of as a barrier.
//!
//! Invariant: the clock moves only at a stall, and never past a deadline.
//!
//! The main thread sleeps for 2 s while a worker spins on a flag that has not changed. Trying the
//! worker again would be no use, so the clock moves to 2 s, and both are ready, in either order.

use photofinish_program::Ending;

use super::{RunState, Time, Wait};

impl RunState {
    /// When each thread that sleeps, or waits with a timeout, will wake.
    pub(super) fn deadlines(&self) -> impl Iterator<Item = (Time, usize)> {
        self.threads
            .iter()
            .enumerate()
            .filter_map(|(index, thread)| match thread.wait {
                Wait::Until(time)
                | Wait::Gate {
                    deadline: Some(time),
                    ..
                } if !self.is_enabled(index) => Some((time, index)),
                _ => None,
            })
    }

    pub(super) fn unstall(&mut self) -> Result<(), Ending> {
        // A retry that failed has withdrawn its mark by now.
        self.redundant_from = self.redundant_from.or(self.retry_from.take());
        let spins = |index: &usize| self.threads[*index].wait == Wait::Spin;
        if let Some(spinner) = (0..self.threads.len())
            .filter(spins)
            .find(|&at| !self.is_settled(at))
        {
            self.barrier();
            self.threads[spinner].wait = Wait::Nothing;
            self.retry_from = Some(self.steps as usize);
            return Ok(());
        }
        let release = self.prolong_hold()?;
        if release.is_none() && self.only_polls_remain() {
            return Err(self.stuck());
        }
        self.barrier();
        let wakes = self.deadlines().map(|(time, _)| time).chain(release);
        self.clock = wakes.min().expect("a deadline that matters");
        // They may now race with whoever wakes.
        for thread in self
            .threads
            .iter_mut()
            .filter(|thread| thread.wait == Wait::Spin)
        {
            thread.wait = Wait::Nothing;
        }
        Ok(())
    }

    fn barrier(&mut self) {
        if let (Some(scheduler), true) = (&self.scheduler, self.concurrent()) {
            scheduler.borrow_mut().barrier(&self.pending(false));
        }
    }

    /// Whether all that time could bring is more turns that change nothing.
    fn only_polls_remain(&self) -> bool {
        let will_be_freed = |index: usize| {
            let Wait::Gate { gate, .. } = self.threads[index].wait else {
                return false;
            };
            let lock = &self.gates[gate.0 as usize];
            lock.holder.is_some_and(|holder| {
                self.deadlines().any(|(_, sleeper)| sleeper == holder)
                    && self.threads[holder]
                        .habits
                        .turn_began()
                        .is_some_and(|step| lock.taken_at > step)
            })
        };
        self.deadlines().all(|(_, index)| self.is_settled(index))
            && !(0..self.threads.len()).any(|index| !self.is_settled(index) && will_be_freed(index))
    }
}
