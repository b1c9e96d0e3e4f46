//! What is behind an uncaught exception: a race, or whatever else is known.

use photofinish_report::recording::{
    Call, Exception, ExceptionKind, Failure, Flavour, Op, PlaceKind, State, SyncKind, ValueKind,
};

use super::case::Case;
use super::cause::{Cause, Crash, Fault};
use super::diagnosis::{Clash, Diagnosis, Key, Note, Pair};
use super::origin::{Origin, innermost_frame, origin};
use super::prescribe::{isolate, precede};
use super::race::{self, Chain, Symptom};
use super::remedy::{Extent, Motive, Remedy};
use super::site::Site;
use super::timeline::Timeline;

pub fn diagnose(case: &Case<'_>, failed: &Failure) -> Diagnosis {
    let (run, passing) = (&case.run, case.passing.as_ref());
    let span = innermost_frame(failed).map(|frame| frame.span);
    let raise = Raise {
        run,
        exception: &failed.exception,
        site: run.site_of(span.unwrap_or_default()),
        origin: origin(run, failed),
    };
    let (thread, after) = (raise.origin.thread, raise.origin.after);
    (raise.busy_generator())
        .or_else(|| {
            race::diagnose(
                run,
                passing,
                &Chain::to(run, Symptom { thread, after }),
                true,
            )
        })
        .or_else(|| raise.timed_out())
        .or_else(|| raise.bad_target())
        .unwrap_or_else(|| match passing {
            Some(_) => raise.in_this_order(),
            None => (raise.overtook_a_sleeper())
                .unwrap_or_else(|| raise.in_any_order(case.facts.every_schedule)),
        })
}

struct Raise<'a> {
    run: &'a Timeline<'a>,
    exception: &'a Exception,
    site: Site,
    origin: Origin,
}

impl Raise<'_> {
    fn because(&self, why: Fault) -> Diagnosis {
        Diagnosis::of(Cause::Crash(Crash {
            thread: self.origin.thread,
            line: self.site.line,
            class: self.exception.class.clone(),
            kind: self.exception.kind,
            why,
        }))
    }

    /// The last such event of the statement that raised.
    fn last(&self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        self.origin
            .statement
            .iter()
            .copied()
            .rfind(|&at| wanted(at))
    }

    /// The last shared thing that the statement used.
    fn culprit(&self) -> Option<usize> {
        self.last(|at| self.run.contended(at) && self.run.is_named(at))
    }

    fn rival(&self, at: usize) -> Option<usize> {
        let mut uses = self.run.uses(self.run.cell(at)?).iter().copied();
        uses.rfind(|&other| other < at && self.run.concurrent(other, at))
    }

    fn busy_generator(&self) -> Option<Diagnosis> {
        let run = self.run;
        let asked = self
            .last(|at| run.events[at].raised && run.value_kind(at) == Some(ValueKind::Generator))
            .filter(|_| self.exception.kind == ExceptionKind::Value)?;
        let rival = self.rival(asked)?;
        Some(Diagnosis {
            place: run.events[asked].place,
            remedy: Some(Remedy::Guard(isolate(run, asked, &[rival], Extent::Resume))),
            keys: vec![
                Key::plain(rival),
                Key::citing(asked, Note::StillRunning, rival),
            ],
            pair: Some(Pair::new(asked, Clash::ResumesRunning, rival, asked)),
            ..self.because(Fault::BusyGenerator { asked, rival })
        })
    }

    fn timed_out(&self) -> Option<Diagnosis> {
        let run = self.run;
        let gave_up = |at: usize| {
            run.events[at].op == Op::GiveUp
                && !matches!(run.call(at), Some(Call::GetNowait | Call::PutNowait))
        };
        let on_barrier = |at: usize| {
            run.place_kind(at) == Some(PlaceKind::Sync(SyncKind::Barrier, Flavour::Threading))
        };
        // One thread's timeout breaks a barrier for all.
        let broke_barrier = || {
            (0..self.origin.after)
                .filter(|_| self.exception.kind == ExceptionKind::BrokenBarrier)
                .rfind(|&at| on_barrier(at) && gave_up(at))
        };
        let wait = self.last(gave_up).or_else(broke_barrier)?;
        run.recording.hold_up.as_ref().map(|_| Diagnosis {
            place: run.events[wait].place,
            keys: vec![Key::noted(wait, Note::TimesOut)],
            ..self.because(Fault::TimedOut { wait })
        })
    }

    fn bad_target(&self) -> Option<Diagnosis> {
        let mut started_at = self.run.thread(self.origin.thread).started_at.iter();
        let start = Site::at(started_at.find(|frame| frame.library.is_none())?.span);
        (self.site.line == 0 && self.exception.kind == ExceptionKind::Type).then(|| Diagnosis {
            remedy: Some(Remedy::PassTargetProperly { start }),
            ..self.because(Fault::BadTarget {
                start_line: start.line,
            })
        })
    }

    /// No schedule passes, as the thread that might have prepared things is always still asleep.
    fn overtook_a_sleeper(&self) -> Option<Diagnosis> {
        let run = self.run;
        let read = self.last(|at| run.is_named(at) && run.is_data(at))?;
        let children = |state: State| {
            run.threads().filter(move |&thread| {
                run.thread(thread).state == state
                    && !run.thread(thread).daemon
                    && run.start_by(self.origin.thread, thread).is_some()
            })
        };
        let sleep =
            children(State::Sleeping).find_map(|thread| run.events_of(thread).last().copied());
        let child = sleep
            .map(|at| run.events[at].thread)
            .or_else(|| children(State::Ready).next())?;
        let start = run.start_by(self.origin.thread, child);
        run.is_blank(read).then(|| Diagnosis {
            place: run.events[read].place,
            remedy: Some(Remedy::Order(
                precede(run, Some(child), Site::default(), read),
                Motive::MayFill(run.path(read), child),
            )),
            keys: start
                .into_iter()
                .chain(sleep)
                .chain([read])
                .map(Key::plain)
                .collect(),
            ..self.because(Fault::DidNotWait { child })
        })
    }

    fn in_this_order(&self) -> Diagnosis {
        let (run, culprit) = (self.run, self.culprit());
        let rival = culprit.and_then(|at| self.rival(at));
        let on_data = culprit.filter(|&at| run.is_data(at)).zip(rival);
        Diagnosis {
            place: culprit.and_then(|at| run.events[at].place),
            remedy: on_data
                .map(|(at, rival)| Remedy::Guard(isolate(run, at, &[rival], Extent::Use))),
            keys: culprit.into_iter().chain(rival).map(Key::plain).collect(),
            ..self.because(Fault::ThisOrder)
        }
    }

    fn in_any_order(&self, every_schedule: bool) -> Diagnosis {
        let (run, culprit) = (self.run, self.culprit());
        // A sleep can force one order of steps that nothing else keeps in order.
        let sleeps = (run.events.iter()).any(|event| matches!(event.op, Op::Sleep | Op::Suspend));
        let unguarded = |at: usize| {
            run.is_data(at)
                && run.is_named(at)
                && run.exposed(at)
                && run.changes(at)
                && !run.is_locked(at)
        };
        let forced = sleeps && (0..self.origin.after).any(unguarded);
        let why = match run.recording.threads.len() {
            1 => Fault::NoOtherThread,
            _ if every_schedule && !forced => Fault::EveryOrder,
            _ => Fault::EveryOrderTried,
        };
        Diagnosis {
            place: culprit.and_then(|at| run.events[at].place),
            remedy: Some(Remedy::CheckLogic {
                raised: self.site,
                certain: why != Fault::EveryOrderTried,
            }),
            keys: culprit.map(Key::plain).into_iter().collect(),
            ..self.because(why)
        }
    }
}
