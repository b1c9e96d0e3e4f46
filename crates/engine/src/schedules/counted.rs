//! Schedules that fit any script, for generating and shrinking: in `turns 1x2 2x1`, the first
//! thread to be started takes two steps, then the second takes one.

use std::collections::VecDeque;

use photofinish_report::Error;
use photofinish_report::schedule::{MAX_LENGTH, ScheduleError};
use photofinish_search::{Choice, Guide, Runner, ThreadId, Witness};

use crate::loaded::{Loaded, error};
use crate::schedules::stored;

pub fn run(loaded: &mut Loaded<'_, '_>, text: &str) -> Result<Witness, Error> {
    if text.len() > MAX_LENGTH {
        return Err(error(ScheduleError::TooLong.to_string(), None));
    }
    let stints = text.split_whitespace().skip(1).map(read_stint);
    let guide = Stints {
        left: stints.collect::<Result<_, _>>()?,
        started: vec![ThreadId::MAIN],
    };
    let setup = stored::plain_setup(loaded.options.seed);
    let (witness, _) = Runner::default().follow(&mut loaded.script, &setup, guide);
    Ok(witness)
}

struct Stint {
    thread: usize,
    steps: u32,
}

fn read_stint(word: &str) -> Result<Stint, Error> {
    let numbers = word.split_once('x');
    let stint = numbers.and_then(|(thread, steps)| {
        Some(Stint {
            thread: thread.parse().ok()?,
            steps: steps.parse().ok()?,
        })
    });
    let why = || format!("\"{word}\" is not a turn. Write 1x3 for three steps of thread 1.");
    stint.ok_or_else(|| error(why(), None))
}

struct Stints {
    left: VecDeque<Stint>,
    started: Vec<ThreadId>,
}

impl Guide for Stints {
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId> {
        if self.left.is_empty() {
            return Some(usual);
        }
        // Such a schedule names no edition, so it counts the steps that all of them have.
        if choice.is_added && choice.can_continue {
            return Some(choice.last);
        }
        for thread in choice.ready {
            if !self.started.contains(thread) {
                self.started.push(*thread);
            }
        }
        while let Some(stint) = self.left.front_mut() {
            match self.started.get(stint.thread) {
                Some(thread) if stint.steps > 0 && choice.ready.contains(thread) => {
                    stint.steps -= 1;
                    return Some(*thread);
                }
                // The main thread may yet start it.
                None if choice.ready.contains(&ThreadId::MAIN) => return Some(ThreadId::MAIN),
                _ => self.left.pop_front(),
            };
        }
        Some(usual)
    }
}
