//! The words for a remedy.

use photofinish_report::lines::Said;
use photofinish_report::recording::{Call, Flavour, Path, SyncKind};

use super::named::Named;
use super::words::{self, on_line};
use super::{locking, remarks};
use crate::diagnose::Site;
use crate::diagnose::remedy::{Means, Motive, Precedence, QueueEnd, Remedy};

pub fn advice(run: &Named<'_>, remedy: &Remedy) -> String {
    let (on, actor) = (|site: &Site| on_line(site.line), run.actor());
    let lines = |sites: &[Site]| words::lines(sites.iter().map(|site| site.line));
    match remedy {
        Remedy::Guard(exclusion) => locking::guard(run, exclusion),
        Remedy::GuardOr(exclusion, alternative) => locking::guard_or(run, exclusion, *alternative),
        Remedy::FlagAndGuard {
            exclusion,
            replaced,
        } => format!(
            "Set a flag{} that is checked before line {} makes a new one. {}",
            on(&exclusion.region.first),
            Said(replaced.line),
            locking::guard(run, exclusion)
        ),

        Remedy::UseRealLock {
            exclusion, flags, ..
        } => locking::in_place_of(flags, exclusion),

        Remedy::Order(precedence, motive) => order(run, precedence, motive),
        Remedy::SetUpBeforeStart {
            place,
            set_up,
            thread,
            start,
        } => {
            format!(
                "Set up {place}{} before starting {}{}.",
                on(set_up),
                run.name(*thread),
                on(start)
            )
        }
        Remedy::PublishLast { place, published } => format!(
            "Line {} lets other {actor}s see {place} before it is ready. Build it in a local \
             variable, and assign {place} last.",
            Said(published.line)
        ),
        Remedy::SetUpBeforeSignal {
            place,
            set_up,
            signal,
            signalled,
            waiter,
        } => format!(
            "Line {} tells {} to go ahead, through {signal}, before {place} is ready. Run \
             line {} first.",
            Said(signalled.line),
            run.name(*waiter),
            Said(set_up.line)
        ),
        Remedy::BindLoopVariable {
            variable,
            flavour: Flavour::Asyncio,
            ..
        } => format!(
            "Give each task its own value of {variable}: pass it to the coroutine as an argument."
        ),
        Remedy::BindLoopVariable { variable, .. } => format!(
            "Give each thread its own value of {variable}: pass it with args=({variable},), \
             or bind it as a default, {variable}={variable}."
        ),
        Remedy::CloseFirst {
            file,
            signal,
            signalled,
        } => format!(
            "What is written only reaches {file} when that is closed or flushed, so do so before {}.",
            match signalled {
                Some(site) => format!("the signal through {signal}{}", on(site)),
                None => format!("{signal} is released: put `with open(...)` inside its block"),
            }
        ),
        Remedy::KeepOpen {
            user,
            close,
            is_with,
        } => format!(
            "Wait for {} to finish, with join() or result(), {}{}.",
            run.name(*user),
            match is_with {
                true => "inside the with block that begins",
                false => "before the file is closed",
            },
            on(close)
        ),
        Remedy::JoinDaemon { daemon } => format!(
            "If the work of {} matters, join it before the script ends, or do not make it a \
             daemon.",
            run.party(*daemon)
        ),

        Remedy::OrderLocks {
            locks,
            sites,
            picked_at_run_time,
        } => order_locks(locks, actor, &lines(sites), *picked_at_run_time),
        Remedy::ReleaseBeforeJoin {
            lock, joined, join, ..
        } => {
            format!(
                "Release {lock} before waiting for {}{}.",
                run.name(*joined),
                on(join)
            )
        }
        Remedy::ReleaseBeforeWait { lock, taken, wait } => format!(
            "Release {lock}, taken{}, before the wait{}.",
            on(taken),
            on(wait)
        ),
        Remedy::ReleaseBeforeLibrary {
            lock,
            library_lock,
            call,
        } => format!(
            "The library takes {library_lock} for itself, and calls your code while it holds \
             it. Do not call it{} while holding {}.",
            on(call),
            lock.as_ref()
                .map_or("your own lock".into(), Path::to_string)
        ),
        Remedy::ReleaseBeforeRetaking {
            lock,
            again,
            may_be_reentrant,
            ..
        } => {
            let release = format!(
                "Release {lock} before the call that leads to {}.",
                lines(&[*again])
            );
            match may_be_reentrant {
                true => format!(
                    "{release} Or make {lock} a threading.RLock, which its holder may take again."
                ),
                false => release,
            }
        }
        Remedy::RemoveOneJoin { joins } => format!(
            "Two {actor}s cannot each wait for the other to end. Remove one of the waits on {}.",
            lines(joins)
        ),
        Remedy::UseWith {
            lock,
            spelling,
            taken,
            flavour,
        } => {
            let with = match flavour {
                Flavour::Threading => "with",
                Flavour::Asyncio => "async with",
            };
            format!(
                "Take it with `{with} {}:`{}. That releases it on every way out, a return or \
                 an exception too.",
                spelling.clone().unwrap_or_else(|| lock.to_string()),
                on(taken)
            )
        }

        Remedy::WaitInLoop { place, check, wait } => format!(
            "Test with while, not if,{}, so that {place} is checked again after the wait{}.",
            on(check),
            on(wait)
        ),
        Remedy::TestUnderCondition {
            condition,
            place,
            test,
            ..
        } => format!(
            "Move the test of {place}{} inside `with {condition}:`, as a while loop around \
             the wait, so that no signal can come between them.",
            on(test)
        ),
        Remedy::RememberSignal {
            condition,
            signal,
            wait,
        } => format!(
            "A Condition does not remember a signal. Set a flag{}, and{} write `while not \
             flag: {condition}.wait()`. Or use an Event, which stays set.",
            on(signal),
            on(wait)
        ),
        Remedy::CountSignals { event, cleared } => format!(
            "An event that is cleared{} forgets that it was set. Use a Queue or a Semaphore, \
             which count their signals, or leave {event} set.",
            on(cleared)
        ),
        Remedy::NotifyAll { notifies } => format!(
            "Call notify_all() in place of notify() on {}, or give each kind of waiter its \
             own Condition.",
            lines(notifies)
        ),
        Remedy::AlwaysSignal { on, kind, waiter } => format!(
            "Make sure that {} is reached on every path, errors and early returns too, and by \
             a {} that is not itself waiting.",
            signal(on, *kind),
            words::actor(*waiter)
        ),
        Remedy::FillBarrier { barrier } => {
            format!("Make as many {actor}s call {barrier}.wait() as it has parties, on every path.")
        }

        Remedy::TryWithoutWaiting { check, call, end } => {
            let (method, error) = match end {
                QueueEnd::Get => ("get_nowait", "Empty"),
                QueueEnd::Put => ("put_nowait", "Full"),
            };
            format!(
                "Drop the check{}. Call {method}(){} instead, and catch queue.{error}.",
                on(check),
                on(call)
            )
        }
        Remedy::MarkDone { queue, get } => format!(
            "Call {queue}.task_done() once for every get(){}, in a finally block.",
            on(get)
        ),
        Remedy::DrainQueue { queue } => format!(
            "Keep a worker taking items from {queue} until it is empty, and call task_done() \
             for each."
        ),
        Remedy::SendSentinels { queue } => format!(
            "When the work is over, put one sentinel, such as None, in {queue} for each \
             {actor} that reads it, and have the {actor} stop at it."
        ),
        Remedy::KeepTaking { queue } => format!(
            "Keep a {actor} taking from {queue} until the last put(), or give {queue} more \
             room."
        ),
        Remedy::UseSecondPool { pool, submit } => format!(
            "Do not wait inside {pool} for its own jobs. Give the jobs{} to a second pool, or \
             call them directly.",
            on(submit)
        ),

        Remedy::LeaveLoop { spin } => format!("Give the loop{} a way out.", on(spin)),
        Remedy::BreakTie {
            loop_heads,
            backs_off: true,
        } => format!(
            "In place of trying again on {}, have every {actor} take its locks in the same order, and \
             wait for each.",
            lines(loop_heads)
        ),
        Remedy::BreakTie { loop_heads, .. } => format!(
            "Break the tie on {}: let one {actor} keep its place while the others give way, or use a \
             threading.Lock.",
            lines(loop_heads)
        ),
        Remedy::LockForFlags { spins } => format!(
            "Use a threading.Lock in place of the flags on {}, or break the tie so that one \
             thread backs off.",
            lines(spins)
        ),
        Remedy::InitialiseBeforeStart { place, assigned } => format!(
            "Give {place} its first value before the {actor} starts, and not{}. A \
             threading.Event suits a request to stop.",
            on(assigned)
        ),
        Remedy::DeclareGlobal { variable, assigned } => format!(
            "Line {} assigns a local variable called {variable}, which the loop cannot see. \
             Declare `global {variable}` in that function.",
            Said(assigned.line)
        ),
        Remedy::AlwaysChange { place, spin } => format!(
            "Make sure that some {actor} changes {place} on every path, so that the loop{} can end.",
            on(spin)
        ),

        Remedy::HandleTimeout { wait } => format!(
            "The wait{} can run out. Handle that case, or wait with no timeout.",
            on(wait)
        ),
        Remedy::ReplaceSleep { sleep, with } => format!(
            "The sleep{} only makes the right order likely. {}",
            on(sleep),
            advice(run, with)
        ),
        Remedy::WaitForThread { timer } => format!(
            "Do not rely on the {}: wait for the other {actor} itself, with {} or an Event.",
            remarks::timer_at(*timer),
            match run.usual_flavour() {
                Flavour::Threading => "join()",
                Flavour::Asyncio => "await",
            }
        ),

        Remedy::AwaitInstead { call, on: None } => format!(
            "Use `await asyncio.sleep(...)`{}. Give real work that blocks to asyncio.to_thread.",
            on(call)
        ),
        Remedy::AwaitInstead {
            call,
            on: Some((object, kind)),
        } => match twin(*kind) {
            Some(twin) => format!(
                "If only tasks use {object}, make it an asyncio.{twin} and await it{}. Otherwise make \
                 the call through asyncio.to_thread.",
                on(call)
            ),
            None => format!(
                "Make the call{} through asyncio.to_thread, and await that.",
                on(call)
            ),
        },
        Remedy::SignalThroughLoop {
            on: object,
            call,
            signal,
        } => format!(
            "Have the waiter's own loop do it{}: loop.call_soon_threadsafe({object}.{}).",
            on(signal),
            match call {
                Call::Put => "put_nowait, item",
                other => other.name(),
            }
        ),
        Remedy::OutliveCancellation { lock, submit } => format!(
            "If only tasks use {lock}, make it an asyncio.Lock. Otherwise, if the wait{} is cancelled, \
             release {lock} once the job has taken it.",
            on(submit)
        ),
        Remedy::UndoOnCancellation { change, awaited } => format!(
            "Any await can be cancelled. Make the change{} after the await{}, or undo it in `except \
             asyncio.CancelledError` and raise again.",
            on(change),
            on(awaited)
        ),

        Remedy::PassTargetProperly { .. } => {
            "Pass the function itself as the target, and its arguments as a tuple. One \
             argument needs a comma: args=(x,)."
                .into()
        }
        Remedy::CheckLogic { raised, certain } => {
            let check = format!("Check the logic that leads to {}", lines(&[*raised]));
            match certain {
                true => format!("{check}. No lock will change this."),
                false => format!("{check}. No race was found behind it."),
            }
        }
    }
}

fn order(run: &Named<'_>, precedence: &Precedence, motive: &Motive) -> String {
    let (waiter, how) = (run.name(precedence.waiter), means(precedence));
    match motive {
        Motive::Unready => format!("Make {waiter} wait for it: {how}."),
        Motive::Unawaited(first) => format!("Make {waiter} wait for {}: {how}.", run.name(*first)),
        Motive::MayFill(place, first) => {
            format!("If {place} comes from {}, {how}.", run.name(*first))
        }
        Motive::MayComeFirst(first) => format!(
            "If {} must come first, make {waiter} wait: {how}.",
            run.name(*first)
        ),
        Motive::OrderMayMatter => format!(
            "A lock does not decide the order. If it matters, {how}. If not, sort the \
             results, or give each {} its own slot.",
            run.actor()
        ),
    }
}

fn means(precedence: &Precedence) -> String {
    let (after, before) = (Said(precedence.after.line), Said(precedence.before.line));
    match &precedence.means {
        Means::Join(Some(thread)) => format!("call {thread}.join() before line {before}"),
        Means::Join(None) => format!("call the thread's join() before line {before}"),
        Means::JoinEach(start) => format!(
            "keep the threads that line {} starts, and join each before line {before}",
            Said(start.line)
        ),
        Means::AwaitTask => format!("await the task before line {before}"),
        Means::FutureResult => format!("call result() on the job's future before line {before}"),
        Means::StartLater => {
            "let the one that must go first finish before starting the other".into()
        }
        Means::Event(flavour) => {
            let event = match flavour {
                Flavour::Threading => "a threading.Event",
                Flavour::Asyncio => "an asyncio.Event",
            };
            format!("set {event} after line {after}, and wait for it before line {before}")
        }
    }
}

fn order_locks(locks: &[Path], actor: &str, lines: &str, picked_at_run_time: bool) -> String {
    let example = (locks.first().zip(locks.last())).map_or(String::new(), |(first, last)| {
        format!(": for example, always {first} before {last}")
    });
    let how = match picked_at_run_time {
        true => " Where the locks are picked at run time, sort them by a fixed key first.",
        false => "",
    };
    format!("Take the locks in the same order in every {actor} ({lines}){example}.{how}")
}

fn signal(on: &Path, kind: SyncKind) -> String {
    match kind {
        SyncKind::Event => format!("{on}.set()"),
        SyncKind::Condition => format!("{on}.notify()"),
        SyncKind::Semaphore | SyncKind::Lock => format!("{on}.release()"),
        _ => format!("the code that completes {on}"),
    }
}

/// The class of asyncio's that does the same job.
fn twin(kind: SyncKind) -> Option<&'static str> {
    Some(match kind {
        SyncKind::Lock => "Lock",
        SyncKind::Condition => "Condition",
        SyncKind::Event => "Event",
        SyncKind::Semaphore => "Semaphore",
        SyncKind::Barrier => "Barrier",
        SyncKind::Queue => "Queue",
        _ => return None,
    })
}
