//! The words for an uncaught exception: the race behind it, or what else is known.

use photofinish_report::recording::{Failure, Op, State};

use crate::diagnosis::{Diagnosis, Key, Pair};
use crate::failure::{self, Origin};
use crate::race::{self, Chain, Symptom};
use crate::run::Run;
use crate::symptom::Case;
use crate::words::{self, on_line};

pub fn diagnose(case: &Case<'_>, failed: &Failure) -> Diagnosis {
    let run = case.run;
    let origin = failure::origin(run, failed);
    let line = run.first_line(failure::frame(failed).map_or(0, |frame| frame.span.line));
    let crash = Crash {
        case,
        run,
        class: &failed.exception.class,
        line,
        origin,
    };
    let (thread, after) = (crash.origin.thread, crash.origin.after);
    (crash.busy_generator())
        .or_else(|| {
            race::diagnose(
                run,
                case.passing,
                &Chain::to(run, Symptom { thread, after }),
                true,
            )
        })
        .or_else(|| crash.timed_out())
        .or_else(|| crash.bad_target())
        .or_else(|| crash.overtook_a_sleeper())
        .unwrap_or_else(|| {
            if case.passing.is_some() {
                crash.in_this_order()
            } else {
                crash.in_any_order()
            }
        })
}

struct Crash<'a> {
    case: &'a Case<'a>,
    run: &'a Run<'a>,
    class: &'a str,
    line: u32,
    origin: Origin,
}

impl Crash<'_> {
    fn who(&self) -> &str {
        self.run.name(self.origin.thread)
    }

    fn raised(&self) -> String {
        match self.class {
            "AssertionError" => format!("The assert{} fails", on_line(self.line)),
            class => format!("{} raises {class}{}", self.who(), on_line(self.line)),
        }
    }

    /// The last shared thing that the statement used.
    fn culprit(&self) -> Option<usize> {
        let mut statement = self.origin.statement.iter().copied();
        statement.rfind(|&at| self.run.contended(at) && self.run.is_named(at))
    }

    fn rival(&self, at: usize) -> Option<usize> {
        let mut uses = self.run.uses(self.run.cell(at)?).iter().copied();
        uses.rfind(|&other| other < at && self.run.concurrent(other, at))
    }

    fn busy_generator(&self) -> Option<Diagnosis> {
        let run = self.run;
        let is_generator = |&at: &usize| {
            run.events[at].raised && run.events[at].value.as_deref() == Some("<generator>")
        };
        let at = self
            .origin
            .statement
            .iter()
            .copied()
            .rfind(is_generator)
            .filter(|_| self.class == "ValueError")?;
        let (rival, what) = (self.rival(at)?, run.what(at));
        Some(Diagnosis {
            title: Some("Shared generator"),
            variable: Some(what.into()),
            summary: format!(
                "{} asked {what} for a value{} while {} was still running it.",
                self.who(),
                on_line(self.line),
                run.who(rival)
            ),
            advice: Some(format!(
                "A generator serves one thread at a time. Hold one {} around each use of {what}, on {}.",
                race::lock_class(run, at),
                words::lines([run.line(at), run.line(rival)])
            )),
            keys: vec![
                Key::plain(rival),
                Key::citing(at, "it is still running for", rival),
            ],
            pair: Some(Pair::new(
                at,
                "resumes what",
                rival,
                format!("is still running: {what}"),
            )),
            ..Diagnosis::default()
        })
    }

    fn timed_out(&self) -> Option<Diagnosis> {
        let run = self.run;
        let gave_up =
            |&at: &usize| run.events[at].op == Op::GiveUp && !run.call(at).ends_with("nowait");
        let on_barrier = |&at: &usize| {
            run.events[at]
                .place
                .is_some_and(|place| run.class(place) == "Barrier")
        };
        let own = self.origin.statement.iter().copied().rfind(gave_up);
        // One thread's timeout breaks a barrier for all.
        let at = own.or_else(|| {
            (0..self.origin.after)
                .filter(|_| self.class == "BrokenBarrierError")
                .filter(on_barrier)
                .rfind(gave_up)
        })?;
        let what = run.what(at);
        run.recording.hold_up.as_ref().map(|_| Diagnosis {
            title: Some("Timeout"),
            variable: Some(what.into()),
            summary: format!(
                "{}'s wait for {what}{} ran out, and nothing handles the {}.",
                run.who(at),
                on_line(run.line(at)),
                self.class
            ),
            keys: vec![Key::noted(at, "the time runs out")],
            ..Diagnosis::default()
        })
    }

    /// The thread failed before it reached any of the script's code.
    fn bad_target(&self) -> Option<Diagnosis> {
        let started = self
            .run
            .thread(self.origin.thread)
            .started_at
            .iter()
            .find(|frame| frame.library.is_none())?;
        (self.line == 0 && self.class == "TypeError").then(|| Diagnosis {
            title: Some("Always fails"),
            summary: format!("{}, started{}, cannot call its target, so this is not a race.", self.who(), on_line(started.span.line)),
            advice: Some("Pass the function itself as the target, and its arguments as a tuple. One argument needs a comma: args=(x,).".into()),
            ..Diagnosis::default()
        })
    }

    /// No schedule passes, as the thread that might have prepared things is always still asleep.
    fn overtook_a_sleeper(&self) -> Option<Diagnosis> {
        let run = self.run;
        let read = self
            .origin
            .statement
            .iter()
            .copied()
            .rfind(|&at| run.is_named(at) && run.is_data(at))?;
        let sleep = run.threads().find_map(|thread| {
            let asleep = run.thread(thread).state == State::Sleeping
                && !run.thread(thread).daemon
                && run.start_by(self.origin.thread, thread).is_some();
            run.events_of(thread).last().copied().filter(|_| asleep)
        });
        let unstarted = || {
            run.threads().find(|&thread| {
                run.thread(thread).state == State::Ready
                    && !run.thread(thread).daemon
                    && run.start_by(self.origin.thread, thread).is_some()
            })
        };
        let other = sleep.map(|at| run.events[at].thread).or_else(unstarted)?;
        (self.case.passing.is_none() && race::is_blank(run, read)).then(|| Diagnosis {
            title: Some("Did not wait"),
            variable: Some(run.what(read).into()),
            summary: format!(
                "{} before {}, which it started, has finished.",
                self.raised(),
                run.name(other)
            ),
            advice: Some(format!(
                "If {} comes from {}, {}.",
                run.what(read),
                run.name(other),
                race::wait_for(run, Some(other), 0, read)
            )),
            keys: run
                .start_by(self.origin.thread, other)
                .into_iter()
                .chain(sleep)
                .chain([read])
                .map(Key::plain)
                .collect(),
            ..Diagnosis::default()
        })
    }

    fn in_this_order(&self) -> Diagnosis {
        let (run, culprit) = (self.run, self.culprit());
        let rival = culprit.and_then(|at| self.rival(at));
        let advice = culprit
            .zip(rival)
            .filter(|&(at, _)| run.is_data(at))
            .map(|(at, rival)| {
                format!(
                    "Let only one thread at a time use {}: hold one {} around {}.",
                    run.what(at),
                    race::lock_class(run, at),
                    words::lines([run.line(at), run.line(rival)])
                )
            });
        Diagnosis {
            variable: culprit.map(|at| run.what(at).into()),
            summary: format!(
                "{} when the threads take their steps in this order, and not in some others.",
                self.raised()
            ),
            advice,
            keys: culprit.into_iter().chain(rival).map(Key::plain).collect(),
            ..Diagnosis::default()
        }
    }

    fn in_any_order(&self) -> Diagnosis {
        let (run, raised, lines) = (self.run, self.raised(), words::lines([self.line]));
        let (alone, always) = (
            run.recording.threads.len() == 1,
            self.case.facts.every_schedule,
        );
        // A sleep can force one order of steps that nothing else keeps in order.
        let sleeps = run
            .events
            .iter()
            .any(|event| matches!(event.op, Op::Sleep | Op::Suspend));
        let forced = sleeps
            && (0..self.origin.after).any(|at| {
                run.is_data(at)
                    && run.is_named(at)
                    && run.exposed(at)
                    && run.changes(at)
                    && run.locks.held(run.events[at].thread, at).next().is_none()
            });
        let (summary, sure) = match (alone, always && !forced) {
            (true, _) => (
                format!("{raised} before any other thread has started, so this is not a race."),
                true,
            ),
            (_, true) => (
                format!("{raised} whichever way the threads interleave, so this is not a race."),
                true,
            ),
            _ => (
                format!("{raised}, and no schedule that was tried avoids a failure."),
                false,
            ),
        };
        Diagnosis {
            title: sure.then_some("Always fails"),
            variable: self.culprit().map(|at| run.what(at).into()),
            summary,
            advice: Some(match sure {
                true => format!("Check the logic that leads to {lines}. No lock will change this."),
                false => format!(
                    "Check the logic that leads to {lines} first: it may not be a race at all."
                ),
            }),
            keys: self.culprit().map(Key::plain).into_iter().collect(),
            ..Diagnosis::default()
        }
    }
}
