//! What happens when no thread can run: a spinning one tries again, or the clock moves.
//!
//! That moment is a *stall*, which the search is told of as a barrier. A *hold* is the run's hold-up
//! once its thread has come to the step. Its *period* is settled at the next stall.
//!
//! Invariant: the clock moves only at a stall, and only to the earliest deadline.
//!
//! At 1 s a worker is held before its write, and the main thread sleeps until 2 s. That stall settles
//! the period as 1 s to 2 s. The clock moves there, and both are ready, in either order.

use photofinish_program::Ending;

use super::{HOLD_UP_REACH, RunState, Time, Wait};

/// The run's hold-up, once its thread has come to the step.
#[derive(Debug, Clone, Copy)]
pub struct Hold {
    pub thread: usize,
    pub(super) deadline: u32,
    /// Settled when the thread is the only one that could run.
    pub period: Option<Period>,
}

#[derive(Debug, Clone, Copy)]
pub struct Period {
    pub from: Time,
    pub until: Time,
    /// Whose deadline it waits for.
    pub past: usize,
}

impl RunState {
    #[inline]
    pub(super) fn held(&self) -> Option<usize> {
        let hold = self.hold.as_ref()?;
        hold.period
            .is_none_or(|period| period.until > self.clock)
            .then_some(hold.thread)
    }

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
        self.settle_hold()?;
        let release = self
            .hold
            .and_then(|hold| hold.period)
            .map(|period| period.until);
        let release = release.filter(|&time| time > self.clock);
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

    fn settle_hold(&mut self) -> Result<(), Ending> {
        let Some(hold) = self.hold.filter(|hold| hold.period.is_none()) else {
            return Ok(());
        };
        if !self.is_enabled(hold.thread) {
            return Ok(());
        }
        let mut near: Vec<_> = self.deadlines().collect();
        near.retain(|(time, _)| time - self.clock <= HOLD_UP_REACH);
        near.sort_unstable();
        near.dedup_by_key(|(time, _)| *time);
        self.facts.deadlines = near.len() as u32;
        let &(until, past) = near.get(hold.deadline as usize).ok_or(Ending::Void)?;
        self.hold = Some(Hold {
            period: Some(Period {
                from: self.clock,
                until,
                past,
            }),
            ..hold
        });
        Ok(())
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
