//! Where the reader is in a run, and how each move changes that.

use std::collections::VecDeque;
use std::rc::Rc;

use photofinish_protocol::Request;
use photofinish_report::moment::{MOST_STEPS, Moment, Status};
use yew::{AttrValue, Reducible};

use crate::state::Playing;
use crate::world::Given;

#[derive(Clone, Default, PartialEq)]
pub struct Timeline {
    pub place: Place,
    /// The places from before each move made by hand.
    pub undo: Vec<Place>,
    /// The latest that the engine gave, which may lag behind `place`.
    pub moment: Option<Rc<Moment>>,
    pub problem: Option<String>,
    /// The run's own choices have yet to come from the engine.
    awaits_run: bool,
    /// The move under way goes on to the end of its line.
    finishing_line: bool,
    /// Moves made before the engine had answered the last one.
    queued: VecDeque<(u32, bool)>,
    hinting: bool,
    /// The choices of a run that goes wrong: the search's, or the last that was found from the reader's.
    goal: Option<Vec<u32>>,
    /// The reader's choices, when none was found to follow from them.
    dead_end: Option<Vec<u32>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Place {
    /// The thread chosen at each step, past and future.
    pub choices: Vec<u32>,
    /// How many are past.
    pub at: usize,
    /// How many were past before the latest move.
    since: usize,
}

pub enum Change {
    Travel(Travel),
    Choose { thread: u32, by_line: bool },
    Undo,
    AskHint,
    Learn(Vec<u32>),
    Arrive(Rc<Moment>),
    Fail(String),
}

pub enum Travel {
    Back,
    Forward,
    To(usize),
}

impl Timeline {
    pub fn starting(playing: &Playing) -> Self {
        let awaits_run = playing.schedule.is_some() && playing.choices.is_none();
        let mut place = Place {
            choices: playing.choices.clone().unwrap_or_default(),
            ..Place::default()
        };
        place.at = playing.step as usize;
        if !awaits_run {
            place.go(place.at);
        }
        Self {
            place,
            awaits_run,
            ..Self::default()
        }
    }

    /// What to ask the engine next, if anything.
    pub fn request(
        &self,
        (source, world): &(AttrValue, Given),
        schedule: Option<String>,
        goal: Option<&str>,
    ) -> Option<Request> {
        if self.awaits_run {
            Some(Request::Choices {
                source: source.to_string(),
                world: world.to_world(),
                schedule: schedule?,
            })
        } else if !self.has_arrived() {
            let (choices, since) = (self.place.past().to_vec(), self.place.since);
            Some(Request::Step {
                source: source.to_string(),
                world: world.to_world(),
                schedule,
                choices,
                since,
                by_line: self.finishing_line,
            })
        } else if self.hinting && self.goal.is_none() {
            Some(Request::Choices {
                source: source.to_string(),
                world: world.to_world(),
                schedule: goal?.into(),
            })
        } else if self.hinting && self.is_off_goal() {
            Some(Request::Hint {
                source: source.to_string(),
                world: world.to_world(),
                schedule,
                choices: self.place.past().to_vec(),
            })
        } else {
            None
        }
    }

    /// The reader has left the goal's run, and may be on the way to another.
    fn is_off_goal(&self) -> bool {
        let past = self.place.past();
        (self.goal.as_ref()).is_some_and(|it| !it.starts_with(past))
            && self.dead_end.as_deref() != Some(past)
    }

    pub fn hint(&self) -> Option<String> {
        let (goal, moment) = (
            self.goal
                .as_ref()
                .filter(|_| self.hinting && !self.is_off_goal())?,
            self.moment.as_ref()?,
        );
        let agreed = goal
            .iter()
            .zip(&moment.choices)
            .take_while(|(a, b)| a == b)
            .count();
        let name = goal
            .get(agreed)
            .and_then(|&thread| moment.threads.get(thread as usize));
        Some(match name.map(|runner| &runner.name) {
            None => "Hint: this run has gone wrong already.".into(),
            Some(name) if agreed == moment.choices.len() => {
                format!("Hint: move {name} by one access.")
            }
            Some(name) => format!(
                "Hint: no way to break it was found from here. Go back to step {agreed}, and move {name}."
            ),
        })
    }

    pub fn has_arrived(&self) -> bool {
        !self.finishing_line
            && self
                .moment
                .as_ref()
                .is_some_and(|now| now.choices == self.place.past())
    }

    fn make_queued_move(&mut self) {
        while self.has_arrived() {
            let Some((thread, by_line)) = self.queued.pop_front() else {
                return;
            };
            let runner = self
                .moment
                .as_ref()
                .and_then(|now| now.threads.get(thread as usize));
            if runner.is_some_and(|runner| runner.status == Status::Ready)
                && self.place.at < MOST_STEPS
            {
                self.undo.push(self.place.clone());
                self.place.since = self.place.at;
                self.place.extend(&[self.place.past(), &[thread]].concat());
                self.finishing_line = by_line;
            }
        }
    }

    fn interrupt(&mut self) {
        (self.finishing_line, self.hinting) = (false, false);
        self.queued.clear();
    }
}

impl Place {
    fn past(&self) -> &[u32] {
        &self.choices[..self.at]
    }

    fn go(&mut self, at: usize) {
        self.at = at.min(self.choices.len());
        self.since = self.at.saturating_sub(1);
    }

    /// The future is kept as long as it follows from the new past.
    fn extend(&mut self, past: &[u32]) {
        if !self.choices.starts_with(past) {
            self.choices = past.to_vec();
        }
        self.at = past.len();
    }
}

impl Reducible for Timeline {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let mut next = Rc::unwrap_or_clone(self);
        match change {
            Change::Travel(travel) => {
                next.interrupt();
                next.place.go(match travel {
                    Travel::Back => next.place.at.saturating_sub(1),
                    Travel::Forward => next.place.at + 1,
                    Travel::To(at) => at,
                });
            }
            Change::Choose { thread, by_line } => {
                next.hinting = false;
                next.queued.push_back((thread, by_line));
            }
            Change::Undo => {
                next.interrupt();
                if let Some(place) = next.undo.pop() {
                    next.place = place;
                }
            }
            Change::AskHint => next.hinting = true,
            Change::Learn(choices) if next.awaits_run => {
                (next.place.choices, next.awaits_run) = (choices, false);
                next.place.go(next.place.at);
            }
            Change::Learn(choices) if choices.is_empty() && next.goal.is_some() => {
                next.dead_end = Some(next.place.past().to_vec());
            }
            Change::Learn(choices) => next.goal = Some(choices),
            Change::Arrive(moment) => {
                next.place.extend(&moment.choices);
                (next.moment, next.finishing_line) = (Some(moment), false);
            }
            Change::Fail(problem) => next.problem = Some(problem),
        }
        next.make_queued_move();
        Rc::new(next)
    }
}
