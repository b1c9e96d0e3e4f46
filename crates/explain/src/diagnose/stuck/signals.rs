//! The diagnosis of a wait whose signal, item or worker was there, but went elsewhere.

use photofinish_report::Pattern;
use photofinish_report::recording::{Call, Naming, Op, Package, SyncKind};

use super::standstill::Standstill;
use super::unanswered::unanswered;
use super::waiter::Waiter;
use super::waiting::Stuck;
use crate::diagnose::cause::{Cause, Stall};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair, Remark};
use crate::diagnose::remedy::{QueueEnd, Remedy};
use crate::diagnose::timeline::Timeline;

pub fn diagnose(
    run: &Timeline<'_>,
    passing: Option<&Timeline<'_>>,
    stuck: &Stuck,
    all: &Standstill,
) -> Option<Diagnosis> {
    let waiter = &Waiter::of(run, stuck)?;
    let mut found = checked_first(waiter)
        .or_else(|| starved_pool(waiter, all))
        .or_else(|| missed_signal(waiter))
        .or_else(|| passed_over(waiter, passing.is_some()))
        .unwrap_or_else(|| unanswered(waiter, all));
    found.place.get_or_insert(waiter.on);
    Some(found)
}

/// `if not jobs.empty(): jobs.get()`
fn checked_first(waiter: &Waiter<'_>) -> Option<Diagnosis> {
    let run = waiter.run;
    let (end, rival) = match waiter.call {
        Call::Get => (QueueEnd::Get, Op::Take),
        Call::Put => (QueueEnd::Put, Op::Signal),
        _ => return None,
    };
    let check = waiter.last_but(Op::Wait).filter(|&at| run.reads(at))?;
    let change = waiter.with(rival).rfind(|&at| at > check)?;
    Some(Diagnosis {
        pattern: Some(Pattern::CheckThenAct),
        remarks: vec![Remark::QueueCallsSeparatelyAtomic],
        remedy: Some(Remedy::TryWithoutWaiting {
            check: run.site(check),
            call: waiter.stuck.site(),
            end,
        }),
        keys: vec![
            Key::plain(check),
            Key::citing(change, Note::OutdatesCheck, check),
        ],
        pair: Some(Pair::new(change, Clash::ChangesChecked, check, check)),
        ..Diagnosis::of(Cause::Stall(Stall::QueueChecked {
            wait: waiter.wait(),
            check,
            change,
        }))
    })
}

/// A pool's worker waits for a job that it gave to its own pool.
fn starved_pool(waiter: &Waiter<'_>, all: &Standstill) -> Option<Diagnosis> {
    let Waiter { run, stuck, .. } = *waiter;
    let (worker, own) = (run.thread(stuck.thread), run.events_of(stuck.thread));
    let submits = |at: usize| run.is_on(at, SyncKind::Executor) && run.calls(at, Call::Submit);
    let submit = own.iter().copied().find(|&at| submits(at))?;
    let is_worker = matches!(worker.naming, Naming::Worker { .. })
        || (worker.stack.iter()).any(|frame| frame.is_in(Package::Concurrent))
        || (own.iter()).any(|&at| run.events[at].op == Op::Take && run.overlap(at, submit));
    let unfinished = stuck.awaits_result(run) && waiter.with(Op::Signal).next().is_none();
    let all_alike = (all.stuck.iter()).all(|other| other.bystander || other.awaits_result(run));
    let their_submits = all.stuck.iter().filter_map(|other| {
        let mut own = run.events_of(other.thread).iter().copied();
        own.find(|&at| submits(at) && run.overlap(at, submit) && run.line(at) == run.line(submit))
    });
    (is_worker && unfinished && all_alike).then(|| Diagnosis {
        pattern: Some(Pattern::SelfDeadlock),
        place: run.events[submit].place,
        remedy: Some(Remedy::UseSecondPool {
            pool: run.path(submit),
            submit: run.site(submit),
        }),
        keys: their_submits.map(Key::plain).collect(),
        ..Diagnosis::of(Cause::Stall(Stall::StarvedPool {
            submit,
            line: stuck.line(),
        }))
    })
}

/// The signal came before the wait, and the waiter did not look whether it had.
fn missed_signal(waiter: &Waiter<'_>) -> Option<Diagnosis> {
    let Waiter { run, stuck, .. } = *waiter;
    let (signal, cleared) = match waiter.kind {
        SyncKind::Condition => (unheard_notify(waiter)?, None),
        SyncKind::Event => unseen_pulse(waiter).map(|(set, cleared)| (set, Some(cleared)))?,
        _ => return None,
    };
    let test =
        (run.recent(stuck.thread, signal)).find(|&at| run.events[at].tested && run.contended(at));
    let remedy = match (cleared, test) {
        (Some(cleared), _) => Remedy::CountSignals {
            event: waiter.path(),
            cleared: run.site(cleared),
        },
        (_, Some(test)) => Remedy::TestUnderCondition {
            condition: waiter.path(),
            place: run.path(test),
            test: run.site(test),
            wait: stuck.site(),
        },
        _ => Remedy::RememberSignal {
            condition: waiter.path(),
            signal: run.site(signal),
            wait: stuck.site(),
        },
    };
    let wait = waiter.enrolled();
    let mut keys = vec![Key::noted(signal, Note::NotWaitingYet(stuck.thread))];
    keys.extend(cleared.map(Key::plain));
    keys.extend(wait.map(|wait| Key::citing(wait, Note::TooLateForSignal, signal)));
    keys.extend(test.map(Key::plain));
    Some(Diagnosis {
        pattern: Some(Pattern::LostWakeup),
        remedy: Some(remedy),
        keys,
        pair: wait
            .filter(|&wait| wait > signal)
            .map(|wait| Pair::new(wait, Clash::WaitsAfterSignal, signal, signal)),
        ..Diagnosis::of(Cause::Stall(Stall::MissedSignal {
            wait: waiter.wait(),
            signal,
            cleared,
        }))
    })
}

/// The last notify before the wait, unless the waiter heard it or tested its state since.
fn unheard_notify(waiter: &Waiter<'_>) -> Option<usize> {
    let Waiter { run, stuck, .. } = *waiter;
    let end = run.events_of(stuck.thread).last().map(|last| last + 1);
    let began = waiter.enrolled().or(end).unwrap_or(0);
    let signal = waiter
        .with(Op::Signal)
        .rfind(|&at| !waiter.is_own(at) && at < began)?;
    let since = run.between(stuck.thread, signal, began).iter().rev();
    let checked = since
        .map(|&at| &run.events[at])
        .take_while(|event| event.op != Op::Acquire)
        .any(|event| event.reads() && event.tested && !event.library);
    let heard = waiter
        .with(Op::Wake)
        .any(|at| at > signal && waiter.is_own(at));
    (!checked && !heard).then_some(signal)
}

/// The last `set` of an event and the `clear` after it, unless the waiter waited in between.
fn unseen_pulse(waiter: &Waiter<'_>) -> Option<(usize, usize)> {
    let run = waiter.run;
    let set = waiter
        .with(Op::Signal)
        .rfind(|&at| !waiter.is_own(at) && run.calls(at, Call::Set))?;
    let cleared = waiter
        .uses()
        .rfind(|&at| run.calls(at, Call::Clear) && at > set)?;
    let seen = waiter
        .uses()
        .any(|at| set < at && at < cleared && waiter.is_own(at) && run.calls(at, Call::Wait));
    (!seen).then_some((set, cleared))
}

/// `notify` woke one waiter, and not this one.
fn passed_over(waiter: &Waiter<'_>, sometimes_passes: bool) -> Option<Diagnosis> {
    let Waiter { run, stuck, .. } = *waiter;
    let notifies = || {
        waiter
            .with(Op::Signal)
            .filter(|&at| run.calls(at, Call::Notify))
    };
    let wait = waiter.enrolled()?;
    let signal = notifies().rfind(|&at| at > wait)?;
    let woken = waiter.with(Op::Wake).find(|&at| at > signal)?;
    let other = run.events[woken].thread;
    let next = waiter.uses().find(|&at| {
        at > woken
            && run.events[at].thread == other
            && matches!(run.events[at].op, Op::Wait | Op::Signal)
    });
    let in_vain = next.filter(|&at| run.events[at].op == Op::Wait);
    let tests_first = (run.recent(stuck.thread, wait).take(6)).any(|at| run.events[at].tested);
    // Like waiters that each test first are only short of something to wake up to.
    if in_vain.is_none() && !sometimes_passes && run.line(woken) == stuck.line() && tests_first {
        return None;
    }
    let mut keys = vec![
        Key::plain(wait),
        Key::noted(
            signal,
            Note::WakesAnother {
                woken: other,
                waiter: stuck.thread,
            },
        ),
        Key::plain(woken),
    ];
    keys.extend(in_vain.map(Key::plain));
    Some(Diagnosis {
        pattern: Some(Pattern::LostWakeup),
        remedy: Some(Remedy::NotifyAll {
            notifies: notifies().map(|at| run.site(at)).collect(),
        }),
        keys,
        pair: Some(Pair::new(signal, Clash::PassesOver, wait, wait)),
        ..Diagnosis::of(Cause::Stall(Stall::PassedOver {
            wait: waiter.wait(),
            signal,
            woken,
            in_vain: in_vain.is_some(),
        }))
    })
}
