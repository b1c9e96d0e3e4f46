//! Schedules that fit any script, for generating and shrinking: in `turns 1x2 2x1`, the first
//! thread to be started takes two steps, then the second takes one.

use std::collections::VecDeque;

use photofinish_report::Error;
use photofinish_report::schedule::{MAX_LENGTH, ScheduleError};
use photofinish_search::{Choice, Guide, Runner, ThreadId, Witness};

use crate::stored;
use crate::subject::{Subject, error};

pub fn is_turns(text: &str) -> bool {
    text.split_whitespace().next() == Some("turns")
}

pub fn run(subject: &mut Subject<'_, '_>, text: &str) -> Result<Witness, Error> {
    if text.len() > MAX_LENGTH {
        return Err(error(ScheduleError::TooLong.to_string(), None));
    }
    let turns = text.split_whitespace().skip(1).map(read_turn);
    let guide = Turns {
        left: turns.collect::<Result<_, _>>()?,
        started: vec![ThreadId::MAIN],
    };
    let setup = stored::plain_setup(subject.options.seed);
    let (witness, _) = Runner::default().follow(&mut subject.script, &setup, guide);
    Ok(witness)
}

struct Turn {
    thread: usize,
    steps: u32,
}

fn read_turn(word: &str) -> Result<Turn, Error> {
    let numbers = word.split_once('x');
    let turn = numbers.and_then(|(thread, steps)| {
        Some(Turn {
            thread: thread.parse().ok()?,
            steps: steps.parse().ok()?,
        })
    });
    let why = || format!("\"{word}\" is not a turn. Write 1x3 for three steps of thread 1.");
    turn.ok_or_else(|| error(why(), None))
}

struct Turns {
    left: VecDeque<Turn>,
    started: Vec<ThreadId>,
}

impl Guide for Turns {
    fn pick(&mut self, choice: &Choice<'_>, usual: ThreadId) -> Option<ThreadId> {
        if self.left.is_empty() {
            return Some(usual);
        }
        for thread in choice.ready {
            if !self.started.contains(thread) {
                self.started.push(*thread);
            }
        }
        while let Some(turn) = self.left.front_mut() {
            match self.started.get(turn.thread) {
                Some(thread) if turn.steps > 0 && choice.ready.contains(thread) => {
                    turn.steps -= 1;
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
