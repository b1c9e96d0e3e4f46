//! What is behind an uncaught exception: a race, or whatever else is known.

use photofinish_report::recording::{
    Call, Exception, ExceptionKind, Failure, Flavour, Op, Path, PlaceKind, State, SyncKind,
    ThreadIndex, ValueKind,
};

use super::case::Case;
use super::cause::{Cause, Crash, Fault};
use super::diagnosis::{Clash, Diagnosis, Key, Note, Pair};
use super::origin::{Origin, innermost_frame, origin};
use super::prescribe::{isolate, precede, region_between};
use super::race::{self, Chain, Symptom};
use super::remedy::{Exclusion, Extent, Motive, Remedy};
use super::site::{Site, own_frames};
use super::timeline::Timeline;

/// Seconds within which the virtual clock has only been read.
const INSTANT: f64 = 0.001;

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
                case.evidence(),
                &Chain::to(run, Symptom { thread, after }),
                true,
            )
        })
        .or_else(|| raise.timed_out())
        .or_else(|| raise.bad_target())
        .or_else(|| raise.reentered())
        .or_else(|| raise.blocked_loop())
        .or_else(|| raise.cancelled())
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

    /// Another thread is paused inside a call from the same expression, which the library refuses.
    fn reentered(&self) -> Option<Diagnosis> {
        let run = self.run;
        let is_inside = |&rival: &ThreadIndex| {
            let mut own = own_frames(&run.thread(rival).stack);
            rival != self.origin.thread
                && own.next().is_some()
                && own.any(|it| it.span == self.site.span)
        };
        let rival = run.threads().find(is_inside);
        let rival = rival.filter(|_| self.exception.kind == ExceptionKind::Runtime)?;
        let last = *run.events_of(rival).last()?;
        let exclusion = Exclusion {
            place: Path::default(),
            region: region_between(run, self.site, self.site),
            ..isolate(run, last, &[], Extent::Use)
        };
        Some(Diagnosis {
            remedy: Some(Remedy::Guard(exclusion)),
            keys: vec![Key::plain(last)],
            ..self.because(Fault::Reentered { rival })
        })
    }

    /// A timeout of asyncio's fired as soon as a task's blocking sleep was over.
    fn blocked_loop(&self) -> Option<Diagnosis> {
        let run = self.run;
        let raised = run.recording.failure.as_ref()?.after;
        let cancelled = (0..raised).find(|&at| run.is_cancellation(at));
        let cancelled = cancelled.filter(|_| self.exception.kind == ExceptionKind::Timeout)?;
        let sleep = (0..cancelled).rfind(|&at| run.is_blocking_sleep(at))?;
        let Some(ValueKind::Real(length)) = run.value_kind(sleep) else {
            return None;
        };
        let waited = run.events[cancelled].time - run.events[sleep].time;
        (waited < length + INSTANT).then(|| Diagnosis {
            remedy: Some(Remedy::AwaitInstead {
                call: run.site(sleep),
                on: None,
            }),
            keys: vec![Key::noted(sleep, Note::StopsLoop), Key::plain(cancelled)],
            ..self.because(Fault::BlockedLoop { sleep })
        })
    }

    /// The last change to what the statement looks at was by a task that was then cancelled.
    fn cancelled(&self) -> Option<Diagnosis> {
        let run = self.run;
        let looks = self
            .origin
            .statement
            .iter()
            .rev()
            .filter(|&&at| run.is_named(at));
        let (change, cancelled) =
            looks
                .filter_map(|&at| run.last_change(at))
                .find_map(|change| {
                    let cancelled = run.cancellation(run.events[change].thread, change)?;
                    (cancelled.at < self.origin.after).then_some((change, cancelled))
                })?;
        let request = run
            .last_change(cancelled.at)
            .filter(|&at| run.by_task(at) && run.calls(at, Call::Cancel));
        Some(Diagnosis {
            place: run.events[change].place,
            remedy: Some(Remedy::UndoOnCancellation {
                change: run.site(change),
                awaited: run.site(cancelled.awaited),
            }),
            keys: [change, cancelled.at]
                .into_iter()
                .chain(request)
                .map(Key::plain)
                .collect(),
            ..self.because(Fault::Cancelled { change, cancelled })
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
        // By the end of the run, the loop has cancelled it.
        let is_pending = |&task: &ThreadIndex| {
            let mut own = run.between(task, 0, self.origin.after).iter();
            run.thread(task).is_task
                && run.thread(task).parent == Some(self.origin.thread)
                && !own.any(|&at| run.events[at].op == Op::End)
        };
        let task = run.threads().find(is_pending);
        let child = (task.or(sleep.map(|at| run.events[at].thread)))
            .or_else(|| children(State::Ready).next())?;
        let start = run.start_by(self.origin.thread, child);
        (run.is_blank(read) || task.is_some()).then(|| Diagnosis {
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
