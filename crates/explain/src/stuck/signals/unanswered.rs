//! The words for a wait that nobody is left to end.

use photofinish_report::Pattern;
use photofinish_report::recording::Op;

use super::{Waiter, awaited};
use crate::diagnosis::{Diagnosis, Key};
use crate::stuck::{Reason, Standstill};
use crate::words::{self, on_line};

impl Waiter<'_> {
    pub(super) fn never_signalled(&self, all: &Standstill) -> Diagnosis {
        let run = self.run;
        let (who, name, class) = (self.who(), self.name(), run.class(self.on));
        let calls = |call: &str| {
            self.uses
                .iter()
                .filter(|&&at| run.call(at).starts_with(call) && run.changes(at))
                .count()
        };
        let mut keys: Vec<Key> = self.enrolled().map(Key::plain).into_iter().collect();
        let actor = if run.thread(self.stuck.thread).is_task {
            "task"
        } else {
            "thread"
        };
        let nobody = match all.stuck.len() > 1 {
            true => format!("every other {actor} has ended or is waiting too"),
            false => format!("no {actor} is left that will do it"),
        };
        let signal = match class.rsplit('.').next() {
            Some("Event") => format!("{name}.set()"),
            Some("Condition") => format!("{name}.notify()"),
            Some("Semaphore" | "BoundedSemaphore") => format!("{name}.release()"),
            _ => format!("the code that completes {name}"),
        };
        let (why, advice) = match self.call {
            "join" if class.ends_with("Queue") => {
                let takes: Vec<usize> = self.with(Op::Take).collect();
                let next_use = |take: usize| {
                    self.uses
                        .iter()
                        .copied()
                        .find(|&at| at > take && run.events[at].thread == run.events[take].thread)
                };
                let forgotten = takes
                    .iter()
                    .copied()
                    .find(|&take| next_use(take).is_none_or(|at| run.call(at) != "task_done"));
                keys.extend(
                    forgotten
                        .map(|take| Key::noted(take, "task_done() is never called for this item")),
                );
                let why = format!(
                    "task_done() was called {} for {}",
                    words::count(calls("task_done"), "time"),
                    words::count(calls("put"), "item")
                );
                let advice = match forgotten {
                    Some(take) => format!(
                        "Call {name}.task_done() once for every get(){}, in a finally block.",
                        on_line(run.line(take))
                    ),
                    None => format!(
                        "Keep a worker taking items from {name} until it is empty, and call task_done() for each."
                    ),
                };
                (why, advice)
            }
            "get" => (
                format!("it is empty, and no {actor} is left that will put one"),
                format!(
                    "When the work is over, put one sentinel, such as None, in {name} for each thread that reads it, and have the thread stop at it."
                ),
            ),
            "put" => (
                format!("it is full, and no {actor} is left that will take an item"),
                format!(
                    "Keep a thread taking from {name} until the last put(), or give {name} more room."
                ),
            ),
            _ if class.ends_with("Barrier") => (
                format!("only {} will", words::number(all.stuck.iter().filter(|other| matches!(other.reason, Reason::Signal { on, .. } if on == self.on)).count())),
                format!(
                    "Make as many threads call {name}.wait() as it has parties, on every path."
                ),
            ),
            _ => (
                nobody,
                format!(
                    "Make sure that {signal} is reached on every path, errors and early returns too, and by a {actor} that is not itself waiting."
                ),
            ),
        };
        if keys.len() <= 1 {
            keys.extend(
                self.uses
                    .iter()
                    .rev()
                    .filter(|&&at| run.changes(at) && run.line(at) > 0)
                    .take(2)
                    .map(|&at| Key::plain(at)),
            );
        }
        let held = run.locks.still_held().find(|section| {
            section.thread == self.stuck.thread
                && all.stuck.iter().any(|other| matches!(other.reason, Reason::Lock { lock, .. } if lock == section.lock))
        });
        let waits = format!(
            "{who} waits{} for {}",
            on_line(self.stuck.line()),
            awaited(run, self.on, self.call)
        );
        let (summary, advice) = match held {
            Some(section) => {
                let lock = &run.place(section.lock).name;
                keys.push(Key::noted(section.taken, "still held during the wait"));
                (
                    format!(
                        "{waits} while holding {lock}, which the other threads need before they can go on."
                    ),
                    format!(
                        "Release {lock}, taken{}, before the wait{}.",
                        on_line(run.line(section.taken)),
                        on_line(self.stuck.line())
                    ),
                )
            }
            None => (format!("{waits}, but {why}."), advice),
        };
        Diagnosis {
            pattern: Some(Pattern::NeverSignalled),
            summary,
            advice: Some(advice),
            keys,
            ..Diagnosis::default()
        }
    }
}
