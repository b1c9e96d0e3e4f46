//! The sentence for threads that are blocked for good, or loop for ever.

use photofinish_report::recording::ThreadIndex;

use crate::diagnose::cause::{Blocked, Member, Silence, Spin, Stall, Wanted};
use crate::tell::named::Named;
use crate::tell::phrases::{bracketed, called, changed, expression};
use crate::tell::waits::awaited;
use crate::tell::words::{self, on_line};

pub fn summary(run: &Named<'_>, stall: &Stall) -> String {
    let (who, what, on) = (|at| run.who(at), |at| run.what(at), |at| run.on_line(at));
    match *stall {
        Stall::Cycle(ref members) => cycle(run, members),
        Stall::OwnLock { taken, again_line } => {
            let took = format!("{} took {}{}", who(taken), what(taken), on(taken));
            match run.line(taken) == again_line {
                true => format!(
                    "{took}, and came back to that line while still holding it, so it waits \
                     for itself."
                ),
                false => format!(
                    "{took} and asks for it again{}, so it waits for itself.",
                    on_line(again_line)
                ),
            }
        }
        Stall::NeverReleased {
            taken,
            holder_ended,
            cancelled,
            waiter,
            line,
        } => {
            let left = match cancelled {
                Some(it) => format!("was cancelled at the await{}", on(it.awaited)),
                None if holder_ended => "ended".into(),
                None => "moved on".into(),
            };
            let waiter = if waiter == run.events[taken].thread {
                "it"
            } else {
                run.name(waiter)
            };
            format!(
                "{} took {}{} and {left} without releasing it, so {waiter} waits for ever{}.",
                who(taken),
                what(taken),
                on(taken),
                on_line(line)
            )
        }
        Stall::QueueChecked {
            ref wait,
            check,
            change,
        } => format!(
            "{waiter} checked {}{}, but {} {} first, so {waiter} waits for ever in {}(){}.",
            expression(run, check),
            on(check),
            who(change),
            changed(run, change, what(check)),
            wait.call.name(),
            on_line(wait.line),
            waiter = who(check)
        ),
        Stall::StarvedPool { submit, line } => format!(
            "Every worker of {} is waiting{} for a job that is queued in the same pool, so no \
             worker is free to run it.",
            what(submit),
            on_line(line)
        ),
        Stall::MissedSignal {
            ref wait,
            signal,
            cleared,
        } => {
            let gone = cleared.map_or(String::new(), |at| {
                format!(", and it was cleared{}", on(at))
            });
            format!(
                "{} called {}{}{gone} before {waiter} began to wait{}, so {waiter} waits for ever.",
                who(signal),
                called(run, signal),
                on(signal),
                on_line(wait.line),
                waiter = run.name(wait.thread)
            )
        }
        Stall::PassedOver {
            ref wait,
            signal,
            woken,
            in_vain,
        } => {
            let vain = if in_vain {
                ", which could not go on,"
            } else {
                ""
            };
            format!(
                "{}{} woke {}{vain} instead of {}, which waits for ever{}.",
                called(run, signal),
                on(signal),
                who(woken),
                run.name(wait.thread),
                on_line(wait.line)
            )
        }
        Stall::BlockedLoop { ref wait, holder } => format!(
            "{} waits{} for {} with a call that blocks the whole event loop, so {}.",
            run.name(wait.thread),
            on_line(wait.line),
            match holder {
                Some(_) => run.place(wait.on).name.clone(),
                None => awaited(run, wait.on, &wait.call),
            },
            holder.map_or("no other task can run".into(), |it| {
                format!("{}, which holds it, never runs again", run.name(it))
            })
        ),
        Stall::WrongThread { ref wait, signal } => format!(
            "{} called {}{} from outside the thread of {waiter}'s event loop. That does not wake \
             the loop, so {waiter} waits for ever{}.",
            who(signal),
            called(run, signal),
            on(signal),
            on_line(wait.line),
            waiter = run.name(wait.thread)
        ),
        Stall::TakenForCancelled { submit, taken } => format!(
            "{} was cancelled while it waited{} for a job in {}. That does not stop a job which has \
             begun: {} went on to take {}, and nothing released it.",
            who(submit),
            on(submit),
            what(submit),
            who(taken),
            what(taken)
        ),
        Stall::Unanswered { ref wait, why } => unanswered(run, wait, why),
        Stall::Unexplained => {
            format!(
                "Every {} that has not ended is waiting, and none can go on.",
                run.actor()
            )
        }
    }
}

fn cycle(run: &Named<'_>, members: &[Member]) -> String {
    let clause = |one: &Member| {
        let holds = one.holds.map_or(String::new(), |lock| {
            format!("holds {} and ", run.place(lock).name)
        });
        let wanted = match one.wants {
            Wanted::Lock(lock) => run.place(lock).name.clone(),
            Wanted::EndOf(thread) => format!("{} to end", run.name(thread)),
        };
        format!("{} {holds}waits for {wanted}", run.name(one.thread))
    };
    let locks: Option<Vec<&String>> = members
        .iter()
        .map(|one| Some(&run.place(one.holds?).name))
        .collect();
    match (members, locks) {
        ([one, other], _) => format!(
            "{}, while {}, so neither can go on.",
            clause(one),
            clause(other)
        ),
        (_, Some(mut locks)) => {
            locks.sort_unstable_by_key(|name| (name.len(), *name));
            format!(
                "{} each hold one of {} and wait for the next, in a ring, so none can go on.",
                words::count(members.len(), run.actor()),
                words::list(locks)
            )
        }
        (_, None) => format!(
            "{}, so none can go on.",
            words::list(members.iter().map(clause))
        ),
    }
}

fn unanswered(run: &Named<'_>, wait: &Blocked, why: Silence) -> String {
    let actor = words::actor(run.flavour(wait.thread));
    let rest = match why {
        Silence::Holding(lock) => format!(
            " while holding {}, which the other {actor}s need before they can go on",
            run.place(lock).name
        ),
        Silence::ItemsNotDone { done, put } => format!(
            ", but task_done() was called {} for {}",
            words::count(done, "time"),
            words::count(put, "item")
        ),
        Silence::QueueEmpty => {
            format!(", but it is empty, and no {actor} is left that will put one")
        }
        Silence::QueueFull => {
            format!(", but it is full, and no {actor} is left that will take an item")
        }
        Silence::TooFewParties { arrived } => format!(", but only {} will", words::number(arrived)),
        Silence::OthersWaitToo => format!(", but every other {actor} has ended or is waiting too"),
        Silence::NobodyLeft => format!(", but no {actor} is left that will do it"),
    };
    format!(
        "{} waits{} for {}{rest}.",
        run.name(wait.thread),
        on_line(wait.line),
        awaited(run, wait.on, &wait.call)
    )
}

pub fn spin(run: &Named<'_>, thread: ThreadIndex, line: u32, why: Spin) -> String {
    let (who, line) = (run.name(thread), on_line(line));
    match why {
        Spin::Idle => {
            format!("{who} never leaves the loop{line}, which waits for nothing that could change.")
        }
        Spin::Mutual { read, theirs } => format!(
            "{who} loops until {other} changes {}, while {other} loops until {who} changes \
             {}, so neither goes on.",
            run.what(read),
            run.what(theirs),
            other = run.who(theirs)
        ),
        Spin::Undone { read, theirs, own } => format!(
            "{} set {}{}{} before {who} set it{}{}, so the first value was lost and {who} \
             loops for ever{line}.",
            run.who(theirs),
            run.what(read),
            bracketed(run, theirs),
            run.on_line(theirs),
            bracketed(run, own),
            run.on_line(own)
        ),
        Spin::NeverChanged { read } => format!(
            "{who} loops for ever{line}, testing {}, and no {} is left that will change it.",
            expression(run, read),
            run.actor()
        ),
    }
}

pub fn livelock(run: &Named<'_>, loops: &[(ThreadIndex, u32)], backs_off: bool) -> String {
    let lines = words::lines(loops.iter().map(|&(_, line)| line));
    let who = match loops {
        &[(thread, _)] => {
            return format!(
                "{} goes round the loop on {lines} for ever, and keeps coming back to where it was.",
                run.name(thread)
            );
        }
        [_, _] | [_, _, _] => words::list(loops.iter().map(|&(thread, _)| run.name(thread))),
        _ => words::count(loops.len(), run.actor()),
    };
    let how = if backs_off {
        "backing off and trying again"
    } else {
        "going round"
    };
    format!(
        "{who} can keep {how} on {lines} for ever. All of them run, but they come back to where they \
         were, and none gets through."
    )
}
