//! What the search and the clock add to a diagnosis: why the bug is so rare, or is not.

use photofinish_report::recording::{Op, Span, ThreadIndex};
use photofinish_report::{Pattern, Verdict};

use super::case::Case;
use super::cause::Cause;
use super::diagnosis::{Diagnosis, Remark};
use super::remedy::{Means, Precedence, Remedy, Timer};
use super::site::Site;
use super::timeline::Timeline;

pub fn add(case: &Case<'_>, diagnosis: &mut Diagnosis) {
    let (run, pattern) = (&case.run, diagnosis.pattern);
    if let Some((Remedy::Order(precedence, _), passing)) =
        diagnosis.remedy.as_mut().zip(case.passing.as_ref())
        && precedence.means.awaits_end()
        && waits_afterwards(run, passing, precedence)
    {
        precedence.means = Means::Event(run.flavour(precedence.waiter));
    }
    let remarks = &mut diagnosis.remarks;
    match &run.recording.hold_up {
        _ if diagnosis.in_usual_run => remarks.push(Remark::UsuallyLosesUpdates),
        Some(delay) if delay.timer => remarks.push(Remark::LateLoop(delay.clone())),
        Some(delay) => {
            let timer = delay.past.map(|(thread, span)| timer(run, thread, span));
            remarks.push(Remark::HeldUp(delay.clone(), timer));
            if let Some(timer) = timer {
                diagnosis.remedy = Some(without_timer(timer, pattern, diagnosis.remedy.take()));
            }
        }
        None if (case.passing.as_ref()).is_some_and(|it| it.recording.hold_up.is_some()) => {
            remarks.push(Remark::RightOnlyWhenLate);
        }
        None => {}
    }
    let threads = &run.recording.threads;
    if case.facts.every_schedule
        && threads.len() > 1
        && (pattern.is_some() || case.kind != Verdict::Fails)
    {
        let sleeps = run.events.iter().any(|event| event.op == Op::Sleep);
        let given_its_sleeps = sleeps && pattern.is_some_and(|it| it <= Pattern::LockCycle);
        remarks.push(Remark::EverySchedule { given_its_sleeps });
    }
    if (run.recording.failure.as_ref()).is_some_and(|failure| failure.unread) {
        remarks.push(Remark::Unread);
    }
    let among_tasks = diagnosis.keys.iter().all(|key| run.by_task(key.at));
    if among_tasks && diagnosis.pair.is_some() {
        remarks.retain(|it| {
            !matches!(
                it,
                Remark::SeparatelyAtomic | Remark::QueueCallsSeparatelyAtomic
            )
        });
        remarks.push(Remark::AmongTasks);
    }
    diagnosis.gil_matters = threads.iter().filter(|thread| !thread.is_task).count() > 1
        && !case.facts.every_schedule
        && !matches!(diagnosis.cause, Cause::Order { .. })
        && (case.passing.is_some() || pattern.is_some());
}

/// Whether the thread that must go first then waits for another, so that its end may never come.
fn waits_afterwards(run: &Timeline<'_>, passing: &Timeline<'_>, precedence: &Precedence) -> bool {
    let first = precedence.first.and_then(|it| run.thread_in(passing, it));
    let own = first.map_or(&[][..], |it| passing.events_of(it)).iter();
    let mut later = own.skip_while(|&&at| passing.events[at].span != precedence.after.span);
    later.any(|&at| {
        passing.is_named(at) && matches!(passing.events[at].op, Op::Wait | Op::Wake | Op::GiveUp)
    })
}

fn timer(run: &Timeline<'_>, thread: ThreadIndex, span: Span) -> Timer {
    let slept = |&at: &usize| run.line(at) == span.line && run.events[at].op == Op::Sleep;
    let is_sleep = run.events_of(thread).iter().any(slept)
        || run.source.calls(span.line, "sleep").next().is_some();
    Timer {
        thread,
        site: Site::at(span),
        is_sleep,
    }
}

/// A script that leans on a timer for its order must stop doing so, whatever else it needs.
fn without_timer(timer: Timer, pattern: Option<Pattern>, remedy: Option<Remedy>) -> Remedy {
    let about_order = matches!(pattern, None | Some(Pattern::OrderViolation));
    match remedy {
        _ if about_order && !timer.is_sleep => Remedy::HandleTimeout { wait: timer.site },
        Some(remedy) if about_order => Remedy::ReplaceSleep {
            sleep: timer.site,
            with: remedy.into(),
        },
        Some(remedy) => remedy,
        None => Remedy::WaitForThread { timer },
    }
}
