//! From a remedy to the patches that might carry it out.
//!
//! A rewrite only proposes. It gives nothing where the code is not of a shape that it knows, and
//! whether its patch works is for a check to say. What no check would notice is its own duty: it
//! never drops an assertion or a thread, hides an exception, or puts whole threads in a row.

mod cycles;
mod endings;
mod guard;
mod holding;
mod home;
mod moving;
mod ordering;
mod queues;
mod sections;
mod signals;
mod taking;
mod tasks;
mod values;
mod wrong_locks;

use photofinish_explain::diagnose::clues::Clues;
use photofinish_explain::diagnose::remedy::{Alternative, Remedy};
use ruff_python_parser::parse_module;

use crate::imports::without_unused;
use crate::patch::Patch;
use crate::script::Script;

/// `made` names the locks that earlier patches brought in.
pub fn patches(source: &str, clues: &Clues, made: &[String]) -> Vec<Patch> {
    let (Ok(parsed), Some(remedy)) = (parse_module(source), &clues.remedy) else {
        return Vec::new();
    };
    let script = &Script::new(source, parsed.suite());
    let mut all = for_remedy(script, clues, remedy);
    if let Some(exclusion) = remedy.exclusion() {
        match values::slow_part_first(script, clues, exclusion) {
            Some(patch) => all.push(patch),
            None => all.extend(guard::patches(script, clues, exclusion, made)),
        }
    }
    let tidied = |patch: Patch| {
        let parsed = parse_module(&patch.source).ok()?;
        let source = without_unused(script, &Script::new(&patch.source, parsed.suite()));
        (source != script.text).then_some(Patch { source, ..patch })
    };
    all.into_iter().filter_map(tidied).collect()
}

/// Those that are more than a lock.
fn for_remedy<'a>(script: &'a Script<'a>, clues: &Clues, remedy: &Remedy) -> Vec<Patch> {
    let found = match remedy {
        Remedy::GuardOr(it, Alternative::LoopOverCopy) => {
            return values::snapshots(script, it.region.first);
        }
        Remedy::GuardOr(it, Alternative::AllowExisting) => {
            vec![values::allow_existing(script, it.region)]
        }
        Remedy::Order(precedence, motive) => {
            return ordering::patches(script, clues, precedence, motive, None);
        }
        Remedy::ReplaceSleep { sleep, with } => match &**with {
            Remedy::Order(precedence, motive) => {
                return ordering::patches(script, clues, precedence, motive, Some(*sleep));
            }
            other => return for_remedy(script, clues, other),
        },
        Remedy::SetUpBeforeStart {
            place,
            set_up,
            start,
            ..
        } => {
            vec![moving::set_up_first(script, clues, place, *set_up, *start)]
        }
        Remedy::SetUpBeforeSignal {
            place,
            set_up,
            signalled,
            ..
        } => {
            vec![moving::set_up_first(
                script, clues, place, *set_up, *signalled,
            )]
        }
        Remedy::PublishLast { published, .. } => vec![values::publish_last(script, *published)],
        Remedy::BindLoopVariable { variable, read, .. } => {
            vec![values::bind(script, &variable.root, *read)]
        }
        Remedy::DeclareGlobal { variable, assigned } => {
            vec![values::declare_global(script, &variable.root, *assigned)]
        }
        Remedy::OrderLocks { sites, .. } => return cycles::patches(script, clues, sites),
        Remedy::ReleaseBeforeJoin {
            taken, join: wait, ..
        }
        | Remedy::ReleaseBeforeWait { taken, wait, .. } => {
            vec![holding::release_before(script, clues, Some(*taken), *wait)]
        }
        Remedy::ReleaseBeforeLibrary { call, .. } => {
            vec![holding::release_before(script, clues, None, *call)]
        }
        Remedy::ReleaseBeforeRetaking {
            lock,
            taken,
            again,
            may_be_reentrant,
        } => vec![
            (may_be_reentrant.then(|| holding::reentrant(script, lock, *taken))).flatten(),
            holding::release_before(script, clues, Some(*taken), *again),
        ],
        Remedy::UseWith { taken, .. } => vec![holding::use_with(script, *taken)],
        Remedy::WaitInLoop { wait, .. } => vec![signals::wait_in_loop(script, *wait)],
        Remedy::TestUnderCondition { test, wait, .. } => {
            vec![signals::test_under_condition(script, *test, *wait)]
        }
        Remedy::RememberSignal {
            condition,
            signal,
            wait,
        } => {
            vec![signals::remember(script, condition, *signal, *wait)]
        }
        Remedy::NotifyAll { notifies } => vec![signals::notify_all(script, notifies)],
        Remedy::HandleTimeout { wait } => vec![signals::without_timeout(script, *wait)],
        Remedy::TryWithoutWaiting { check, call, .. } => {
            vec![queues::get_without_waiting(script, *check, *call)]
        }
        Remedy::MarkDone { get, .. } => vec![queues::mark_done(script, *get)],
        Remedy::UseSecondPool { submit, .. } => vec![queues::second_pool(script, *submit)],
        Remedy::JoinDaemon { .. } => vec![queues::drain(script, clues)],
        Remedy::UseRealLock { gate, .. } => vec![moving::claim_first(script, *gate)],
        Remedy::InitialiseBeforeStart { assigned, .. } => {
            vec![moving::initialise_first(script, *assigned)]
        }
        Remedy::AwaitInstead { call, on: None } => vec![tasks::await_sleep(script, *call)],
        Remedy::AwaitInstead { call, .. } => vec![tasks::await_lock(script, *call)],
        _ => Vec::new(),
    };
    found.into_iter().flatten().collect()
}
