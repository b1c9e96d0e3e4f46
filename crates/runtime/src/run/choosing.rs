//! From one step to the next.

use photofinish_program::{Choice, Ending, Held, Limit, Part, Pending, Point, Role, Step};

use super::gil::GilWindow;
use super::holds::Hold;
use super::{END, RunState, Time, Wait};

/// Operations between two chances to stop.
const PULSE: u32 = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Thread(usize),
    Over,
}

impl RunState {
    /// Ends the running thread's step, and says who takes the next.
    pub fn arrive(&mut self, wait: Wait) -> Next {
        if self.step.is_void {
            self.end(Ending::Void);
        }
        if self.ending.is_some() || (wait != Wait::Ended && !self.advance()) {
            return Next::Over;
        }
        self.report_step();
        self.come_to_step(self.current, wait);
        match self.choose() {
            Ok(next) => {
                self.begin_step(next);
                Next::Thread(next)
            }
            Err(ending) => {
                self.end(ending);
                Next::Over
            }
        }
    }

    /// Counts a step or a loop turn. False if the run is over.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.length += 1;
        self.threads[self.current].habits.busy += 1;
        if self
            .setup
            .as_ref()
            .is_some_and(|setup| self.length > setup.step_bound)
        {
            self.end(Ending::Limit(Limit::Steps));
        }
        self.beat()
    }

    /// Counts an operation. False if the run is over.
    #[inline]
    pub fn beat(&mut self) -> bool {
        if let Some(fuel) = &mut self.fuel {
            *fuel = fuel.saturating_sub(1);
            return *fuel > 0 && self.ending.is_none();
        }
        self.pulse += 1;
        if self.pulse >= PULSE {
            self.pulse = 0;
            if self
                .scheduler
                .as_ref()
                .is_some_and(|scheduler| !scheduler.borrow_mut().keep_going())
            {
                self.end(Ending::Stopped);
            }
        }
        self.ending.is_none()
    }

    pub(super) fn come_to_step(&mut self, index: usize, wait: Wait) {
        let thread = &mut self.threads[index];
        thread.wait = wait;
        thread.steps += 1;
        if wait == Wait::Ended {
            return;
        }
        let count = thread.occurrences.entry(thread.position).or_default();
        thread.point = Point {
            position: thread.position,
            occurrence: *count,
        };
        *count += 1;
        if let Some(hold_up) = self.setup.as_ref().and_then(|setup| setup.hold_up)
            && hold_up.thread == thread.id
            && hold_up.what == Held::Step(thread.point)
        {
            self.hold = Some(Hold::new(index, hold_up.deadline));
        }
    }

    pub(super) fn report_step(&mut self) {
        let step = &mut self.step;
        if let (true, Some(scheduler)) = (std::mem::take(&mut step.chosen), &self.scheduler) {
            scheduler.borrow_mut().stepped(&Step {
                thread: self.threads[self.current].id,
                point: step.point,
                accesses: &step.accesses,
                needs: step.needs,
                follows_values: step.follows_values,
                coarse: step.coarse,
                timed: step.timed,
                role: match (step.role, step.role_covers) {
                    (Role::Collect | Role::OrderBlind, Some(made))
                        if made != step.accesses.len() =>
                    {
                        Role::Plain
                    }
                    (role, _) => role,
                },
            });
        }
    }

    /// Whether a thread could take its step, were it not held up.
    #[inline]
    pub fn is_enabled(&self, index: usize) -> bool {
        match self.threads[index].wait {
            Wait::Nothing => true,
            Wait::Gate {
                gate,
                bit,
                deadline,
            } => self.is_open(gate, bit) || deadline.is_some_and(|time| self.has_come(time)),
            Wait::Until(time) => self.has_come(time),
            Wait::Spin | Wait::Ended => false,
        }
    }

    #[inline]
    fn has_come(&self, time: Time) -> bool {
        time <= self.clock || self.is_surveyed()
    }

    fn choose(&mut self) -> Result<usize, Ending> {
        self.follow_cycle()?;
        let mut stalled = false;
        loop {
            self.ready.clear();
            let held = self.held();
            for index in 0..self.threads.len() {
                if self.is_enabled(index) && held != Some(index) {
                    self.ready.push(self.threads[index].id);
                }
            }
            if !self.ready.is_empty() {
                break;
            }
            stalled = true;
            self.unstall()?;
        }
        let (Some(scheduler), true) = (&self.scheduler, self.concurrent()) else {
            return Ok(self.current);
        };
        let operation = self.threads[self.current].hook.take();
        let last = &self.threads[self.current];
        let can_continue = !stalled && self.ready.contains(&last.id);
        let choice = Choice {
            ready: &self.ready,
            last: last.id,
            can_continue,
            at: (last.wait != Wait::Ended).then_some(last.point),
            operation,
            is_added: last.is_at_added_step,
            at_yield_point: last.gil.is_open() || !can_continue,
        };
        let chosen = scheduler
            .borrow_mut()
            .choose(&choice)
            .ok_or(Ending::Stopped)?;
        assert!(
            self.ready.contains(&chosen),
            "the scheduler chose a thread that cannot run"
        );
        self.steps += 1;
        self.step.chosen = true;
        if chosen == last.id {
            return Ok(self.current);
        }
        if can_continue {
            self.step.preempted = Some(self.current);
        }
        Ok(self
            .threads
            .iter()
            .position(|thread| thread.id == chosen)
            .expect("a ready thread"))
    }

    fn begin_step(&mut self, index: usize) {
        self.current = index;
        let thread = &mut self.threads[index];
        let wait = std::mem::take(&mut thread.wait);
        thread.gil = GilWindow::after(wait);
        (thread.is_at_added_step, thread.is_in_pattern) = (false, false);
        let (daemon, role) = (thread.daemon, thread.role);
        self.step.point = thread.point;
        self.step.accesses.clear();
        self.step.role_covers = None;
        (self.step.follows_values, self.step.coarse) = (false, false);
        (self.step.joinable, self.step.indexed) = (false, 0);
        self.step.timed = matches!(
            wait,
            Wait::Until(_)
                | Wait::Gate {
                    deadline: Some(_),
                    ..
                }
        );
        (self.step.needs, self.step.role) = (None, role);
        if let Wait::Gate {
            gate,
            bit,
            deadline,
        } = wait
        {
            if deadline.is_none_or(|time| time > self.clock) {
                self.step.needs = Some(self.as_need(gate, bit));
            }
            self.touch_gate(gate, false);
        }
        if daemon {
            self.touch(END, Part::Whole, false);
        }
    }

    /// The steps that wait for a shut gate and, if `ready_too`, those that could be taken.
    pub(super) fn pending(&self, ready_too: bool) -> Vec<Pending> {
        let others = self.threads.iter().enumerate();
        let pending = others.filter_map(|(index, thread)| {
            let needs = match thread.wait {
                Wait::Nothing if index == self.current => return None,
                _ if self.is_enabled(index) => {
                    (ready_too && self.held() != Some(index)).then_some(None)?
                }
                Wait::Gate { gate, bit, .. } => Some(self.as_need(gate, bit)),
                _ => return None,
            };
            Some(Pending {
                thread: thread.id,
                point: thread.point,
                needs,
            })
        });
        pending.collect()
    }
}
