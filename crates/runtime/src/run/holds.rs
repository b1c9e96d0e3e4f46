//! How long a hold-up lasts.
//!
//! A *hold* is the run's hold-up once its thread has come to the step. From the first stall at which
//! only that thread could run, the clock moves from one *stop* to the next, and the thread is let go
//! at the stop that the hold-up names. The stops are the other threads' deadlines and, if the script
//! has read the clock, the moment 2 s into the hold. A thread with a longer timeout than that is
//! *patient*: it is taken to be as late as the held one.
//!
//! Invariant: no patient thread's timeout fires because of the hold.
//!
//! A worker is held before its write. The main thread sleeps 1 s, twice, and then reads. The first
//! stop is at 1 s, where its second sleep begins, and the next at 2 s, where the read can come first.

use photofinish_program::{Assumption, Ending, HoldUp};

use super::{BRIEF, RunState, Time, Wait};

#[derive(Debug, Clone, Copy)]
pub struct Hold {
    pub thread: usize,
    last_stop: u32,
    stops: u32,
    pub period: Option<Period>,
}

#[derive(Debug, Clone, Copy)]
pub struct Period {
    pub from: Time,
    /// Its latest stop.
    pub until: Time,
    /// Whose deadline that is.
    pub past: Option<usize>,
    goes_on: bool,
}

impl Hold {
    pub(super) fn new(thread: usize, last_stop: u32) -> Self {
        Self {
            thread,
            last_stop,
            stops: 0,
            period: None,
        }
    }
}

impl RunState {
    #[inline]
    pub(super) fn held(&self) -> Option<usize> {
        let hold = self.hold.as_ref()?;
        let lasts = |period: Period| period.goes_on || period.until > self.clock;
        hold.period.is_none_or(lasts).then_some(hold.thread)
    }

    /// When the running thread's sleep or timeout ends.
    pub fn set_deadline(&mut self, delay: Time, is_timeout: bool) -> Time {
        let patient = is_timeout && delay > BRIEF;
        (self.facts.timed, self.step.timed, self.thread().patient) = (true, true, patient);
        let mut deadline = self.clock.saturating_add(delay);
        if patient {
            self.facts.assumes.add(Assumption::LongTimeouts);
            if self.held().is_none() && self.lateness > 0 && self.is_current_edition() {
                deadline = deadline.saturating_add(self.lateness);
            }
        } else if let Some(hold) = self.hold.filter(|hold| hold.thread != self.current)
            && hold.period.is_some_and(|period| period.until == self.clock)
        {
            // The hold could have waited for this one too.
            self.facts.deadlines = self.facts.deadlines.max(hold.stops + 1);
        }
        deadline
    }

    /// At a stall: the time past which the clock must not move, for the hold's sake.
    pub(super) fn prolong_hold(&mut self) -> Result<Option<Time>, Ending> {
        let Some(mut hold) = self.hold.filter(|_| self.held().is_some()) else {
            return Ok(None);
        };
        let period = match hold.period {
            None if !self.is_enabled(hold.thread) => return Ok(None),
            None if !self.is_current_edition() => self.first_edition_period(hold)?,
            Some(period) if !period.goes_on => period,
            _ => self.go_to_next_stop(&mut hold)?,
        };
        hold.period = Some(period);
        self.hold = Some(hold);
        Ok(Some(period.until))
    }

    fn go_to_next_stop(&mut self, hold: &mut Hold) -> Result<Period, Ending> {
        let from = hold.period.map_or(self.clock, |period| period.from);
        let sleepers = || (self.deadlines()).filter(|&(_, index)| !self.threads[index].patient);
        // Polls that find nothing new would give stops without end.
        let matter = hold.stops == 0 || sleepers().any(|(_, index)| !self.is_settled(index));
        let deadlines = sleepers()
            .filter(|_| matter)
            .map(|(time, index)| (time, Some(index)));
        let mark = (self.facts.clock_reader).map(|_| (from + BRIEF, None));
        let stops: Vec<_> = deadlines
            .chain(mark.filter(|mark| mark.0 > self.clock))
            .collect();
        let Some(&(until, past)) = stops
            .iter()
            .min_by_key(|(time, past)| (time, past.is_none()))
        else {
            let so_far = hold.period.filter(|_| hold.last_stop == HoldUp::LONGEST);
            return so_far
                .map(|period| Period {
                    goes_on: false,
                    ..period
                })
                .ok_or(Ending::Void);
        };
        let delay = until - self.clock;
        self.lateness += delay;
        for thread in self.threads.iter_mut().filter(|thread| thread.patient) {
            if let Wait::Gate {
                deadline: Some(deadline),
                ..
            } = &mut thread.wait
            {
                *deadline = deadline.saturating_add(delay);
            }
        }
        hold.stops += 1;
        self.facts.deadlines = hold.stops + u32::from(stops.iter().any(|stop| stop.0 > until));
        let goes_on = hold.stops <= hold.last_stop.min(HoldUp::LONGEST);
        Ok(Period {
            from,
            until,
            past,
            goes_on,
        })
    }

    /// It chose among the deadlines that were pending at the first stall, and at most 2 s away.
    fn first_edition_period(&mut self, hold: Hold) -> Result<Period, Ending> {
        let mut near: Vec<_> = self.deadlines().collect();
        near.retain(|(time, _)| time - self.clock <= BRIEF);
        near.sort_unstable();
        near.dedup_by_key(|(time, _)| *time);
        self.facts.deadlines = near.len() as u32;
        let &(until, past) = near.get(hold.last_stop as usize).ok_or(Ending::Void)?;
        Ok(Period {
            from: self.clock,
            until,
            past: Some(past),
            goes_on: false,
        })
    }
}
