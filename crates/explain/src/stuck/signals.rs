//! The words for a thread that waits for a signal, an item or a result.

mod unanswered;

use photofinish_report::Pattern;
use photofinish_report::recording::{Op, PlaceIndex};

use super::{Reason, Standstill, Stuck};
use crate::diagnosis::{Diagnosis, Key, Pair};
use crate::phrases::{changed, expression};
use crate::run::Run;
use crate::words::{self, on_line};

/// Follows "waits for".
pub fn awaited(run: &Run<'_>, on: PlaceIndex, call: &str) -> String {
    let (name, class) = (&run.place(on).name, run.class(on));
    match call {
        "get" => format!("an item from {name}"),
        "put" => format!("room in {name}"),
        "join" if class.ends_with("Queue") => format!("every item of {name} to be marked done"),
        _ if class.ends_with("Event") => format!("{name} to be set"),
        _ if class.ends_with("Condition") => format!("{name} to be notified"),
        _ if class.ends_with("Barrier") => format!("more threads to reach {name}"),
        _ if class.ends_with("Semaphore") => format!("{name} to be released"),
        _ if class.ends_with("EventLoop") => "its event loop to have something to do".into(),
        _ if class.ends_with("Executor") => format!("the jobs of {name} to finish"),
        _ if is_result(run, on, call) => format!("the result of {name}"),
        _ => name.clone(),
    }
}

/// The wait is for other threads' work to finish.
pub fn is_result(run: &Run<'_>, on: PlaceIndex, call: &str) -> bool {
    ["Future", "Task", "Executor", "Thread"]
        .iter()
        .any(|class| run.class(on).ends_with(class))
        || call == "result"
}

pub fn diagnose(
    run: &Run<'_>,
    passing: Option<&Run<'_>>,
    stuck: &Stuck,
    all: &Standstill,
) -> Option<Diagnosis> {
    let Reason::Signal { on, call } = &stuck.reason else {
        return None;
    };
    let waiter = Waiter {
        run,
        stuck,
        on: *on,
        call,
        uses: run.uses(run.cell_of(*on)),
    };
    let found = (waiter.checked_first())
        .or_else(|| waiter.starved_pool(all))
        .or_else(|| waiter.missed_signal())
        .or_else(|| waiter.passed_over(passing.is_some()))
        .unwrap_or_else(|| waiter.never_signalled(all));
    Some(Diagnosis {
        variable: found.variable.or_else(|| Some(waiter.name().into())),
        ..found
    })
}

struct Waiter<'a> {
    run: &'a Run<'a>,
    stuck: &'a Stuck,
    on: PlaceIndex,
    call: &'a str,
    uses: &'a [usize],
}

impl Waiter<'_> {
    fn who(&self) -> &str {
        self.run.name(self.stuck.thread)
    }

    fn name(&self) -> &str {
        &self.run.place(self.on).name
    }

    fn is_own(&self, at: usize) -> bool {
        self.run.events[at].thread == self.stuck.thread
    }

    fn with(&self, op: Op) -> impl DoubleEndedIterator<Item = usize> {
        self.uses
            .iter()
            .copied()
            .filter(move |&at| self.run.events[at].op == op)
    }

    /// The event with which the present wait began.
    fn enrolled(&self) -> Option<usize> {
        let own = self
            .uses
            .iter()
            .copied()
            .rfind(|&at| self.is_own(at) && self.run.events[at].op != Op::Release);
        own.filter(|&at| self.run.events[at].op == Op::Wait)
    }

    /// `if not jobs.empty(): jobs.get()`
    fn checked_first(&self) -> Option<Diagnosis> {
        let run = self.run;
        let own = self
            .uses
            .iter()
            .copied()
            .rfind(|&at| self.is_own(at) && run.events[at].op != Op::Wait);
        let check = own.filter(|&at| run.reads(at) && matches!(self.call, "get" | "put"))?;
        let rival = if self.call == "get" {
            Op::Take
        } else {
            Op::Signal
        };
        let change = self.with(rival).rfind(|&at| at > check)?;
        let (who, name, call) = (self.who(), self.name(), self.call);
        let error = if call == "get" { "Empty" } else { "Full" };
        Some(Diagnosis {
            pattern: Some(Pattern::CheckThenAct),
            summary: format!(
                "{who} checked {}{}, but {} {} first, so {who} waits for ever in {call}(){}.",
                expression(run, check),
                on_line(run.line(check)),
                run.who(change),
                changed(run, change, name),
                on_line(self.stuck.line())
            ),
            remarks: vec!["Each call on a queue is thread-safe by itself, but another thread can run between two of them.".into()],
            advice: Some(format!(
                "Drop the check{}. Call {call}_nowait(){} instead, and catch queue.{error}.",
                on_line(run.line(check)),
                on_line(self.stuck.line())
            )),
            keys: vec![Key::plain(check), Key::citing(change, "outdates the check in", check)],
            pair: Some(Pair::new(change, "changes what", check, format!("checked: {name}"))),
            ..Diagnosis::default()
        })
    }

    /// A pool's worker waits for a job that it gave to its own pool.
    fn starved_pool(&self, all: &Standstill) -> Option<Diagnosis> {
        let run = self.run;
        let worker = run.thread(self.stuck.thread);
        let in_pool = worker.stack.iter().any(|frame| {
            frame
                .library
                .as_deref()
                .is_some_and(|name| name.starts_with("concurrent"))
        });
        let on_pool = |at: usize| {
            run.events[at]
                .place
                .is_some_and(|place| run.class(place).ends_with("Executor"))
        };
        let own = run.events_of(self.stuck.thread);
        let submit = own
            .iter()
            .copied()
            .find(|&at| on_pool(at) && run.call(at) == "submit")?;
        let works_there = own
            .iter()
            .any(|&at| run.events[at].op == Op::Take && run.overlap(at, submit));
        let started_there = worker.name.starts_with("ThreadPoolExecutor") || in_pool || works_there;
        let unfinished =
            is_result(run, self.on, self.call) && self.with(Op::Signal).next().is_none();
        if !started_there || !unfinished || all.stuck.iter().any(|other| !other.bystander && !matches!(&other.reason, Reason::Signal { on, call } if is_result(run, *on, call))) {
            return None;
        }
        let pool = run.what(submit);
        let submits = all.stuck.iter().filter_map(|other| {
            let own = run.events_of(other.thread).iter().copied();
            own.into_iter().find(|&at| {
                run.overlap(at, submit)
                    && run.call(at) == "submit"
                    && run.line(at) == run.line(submit)
            })
        });
        Some(Diagnosis {
            pattern: Some(Pattern::SelfDeadlock),
            variable: Some(pool.into()),
            summary: format!(
                "Every worker of {pool} is waiting{} for a job that is queued in the same pool, so no worker is free to run it.",
                on_line(self.stuck.line())
            ),
            advice: Some(format!(
                "Do not wait inside {pool} for its own jobs. Give the jobs{} to a second pool, or call them directly.",
                on_line(run.line(submit))
            )),
            keys: submits.map(Key::plain).collect(),
            ..Diagnosis::default()
        })
    }

    /// The signal came before the wait, and the waiter did not look whether it had.
    fn missed_signal(&self) -> Option<Diagnosis> {
        let run = self.run;
        let class = run.class(self.on);
        let own_events = run.events_of(self.stuck.thread);
        let wait = self.enrolled();
        let began = wait.or(own_events.last().map(|last| last + 1)).unwrap_or(0);
        let (who, name, line) = (self.who(), self.name(), self.stuck.line());
        let signals = || self.with(Op::Signal).filter(|&at| !self.is_own(at));
        let (signal, cleared, advice) = if class.ends_with("Condition") {
            let signal = signals().rfind(|&at| at < began)?;
            let since = run.between(self.stuck.thread, signal, began).iter().rev();
            let mut locked = since.take_while(|&&at| run.events[at].op != Op::Acquire);
            let checked = self.call == "wait_for"
                || locked
                    .any(|&at| run.reads(at) && run.events[at].tested && !run.events[at].library);
            if checked || self.with(Op::Wake).any(|at| at > signal && self.is_own(at)) {
                return None;
            }
            let advice = match self.last_test(signal) {
                Some(test) => format!(
                    "Move the test of {}{} inside `with {name}:`, as a while loop around the wait, so that no signal can come between them.",
                    run.what(test),
                    on_line(run.line(test))
                ),
                None => format!(
                    "A Condition does not remember a signal. Set a flag{}, and{} write `while not flag: {name}.wait()`. Or use an Event, which stays set.",
                    on_line(run.line(signal)),
                    on_line(line)
                ),
            };
            (signal, None, advice)
        } else if class.ends_with("Event") {
            let signal = signals().rfind(|&at| run.call(at) == "set")?;
            let cleared = self
                .uses
                .iter()
                .copied()
                .rfind(|&at| run.call(at) == "clear" && at > signal)?;
            if self
                .uses
                .iter()
                .any(|&at| at > signal && at < cleared && self.is_own(at) && run.call(at) == "wait")
            {
                return None;
            }
            let advice = format!(
                "An event that is cleared{} forgets that it was set. Use a Queue or a Semaphore, which count their signals, or leave {name} set.",
                on_line(run.line(cleared))
            );
            (signal, Some(cleared), advice)
        } else {
            return None;
        };
        let gone = cleared.map_or(String::new(), |at| {
            format!(", and it was cleared{}", on_line(run.line(at)))
        });
        let mut keys = vec![Key::noted(signal, format!("{who} is not waiting yet"))];
        keys.extend(cleared.map(Key::plain));
        keys.extend(wait.map(|wait| Key::citing(wait, "too late for", signal)));
        keys.extend(self.last_test(signal).map(Key::plain));
        Some(Diagnosis {
            pattern: Some(Pattern::LostWakeup),
            summary: format!(
                "{} called {name}.{}(){}{gone} before {who} began to wait{}, so {who} waits for ever.",
                run.who(signal),
                run.call(signal),
                on_line(run.line(signal)),
                on_line(line)
            ),
            advice: Some(advice),
            keys,
            pair: wait.filter(|&wait| wait > signal).map(|wait| {
                Pair::new(
                    wait,
                    "waits for the signal that",
                    signal,
                    "has already given",
                )
            }),
            ..Diagnosis::default()
        })
    }

    fn last_test(&self, before: usize) -> Option<usize> {
        let run = self.run;
        run.recent(self.stuck.thread, before)
            .find(|&at| run.events[at].tested && run.contended(at))
    }

    /// `notify` woke one waiter, and not this one.
    fn passed_over(&self, sometimes_passes: bool) -> Option<Diagnosis> {
        let run = self.run;
        let wait = self.enrolled()?;
        let signal = self
            .with(Op::Signal)
            .rfind(|&at| at > wait && run.call(at) == "notify")?;
        let woken = self.with(Op::Wake).find(|&at| at > signal)?;
        let next = self.uses.iter().copied().find(|&at| {
            at > woken
                && run.events[at].thread == run.events[woken].thread
                && matches!(run.events[at].op, Op::Wait | Op::Signal)
        });
        let in_vain = next.filter(|&at| run.events[at].op == Op::Wait);
        if in_vain.is_none()
            && !sometimes_passes
            && run.line(woken) == self.stuck.line()
            && self.tests_in_a_loop(wait)
        {
            return None;
        }
        let (who, name) = (self.who(), self.name());
        let vain = if in_vain.is_some() {
            ", which could not go on,"
        } else {
            ""
        };
        let mut keys = vec![
            Key::plain(wait),
            Key::noted(signal, format!("wakes {}, not {who}", run.who(woken))),
            Key::plain(woken),
        ];
        keys.extend(in_vain.map(Key::plain));
        Some(Diagnosis {
            pattern: Some(Pattern::LostWakeup),
            summary: format!(
                "{name}.notify(){} woke {}{vain} instead of {who}, which waits for ever{}.",
                on_line(run.line(signal)),
                run.who(woken),
                on_line(self.stuck.line())
            ),
            advice: Some(format!(
                "Call notify_all() in place of notify() on {}, or give each kind of waiter its own Condition.",
                words::lines(
                    self.with(Op::Signal)
                        .filter(|&at| run.call(at) == "notify")
                        .map(|at| run.line(at))
                )
            )),
            keys,
            pair: Some(Pair::new(
                signal,
                "passes over the wait in",
                wait,
                format!("for {name}"),
            )),
            ..Diagnosis::default()
        })
    }

    fn tests_in_a_loop(&self, wait: usize) -> bool {
        let before = self
            .run
            .between(self.stuck.thread, 0, wait)
            .iter()
            .rev()
            .take(6);
        before.into_iter().any(|&at| self.run.events[at].tested)
    }
}
