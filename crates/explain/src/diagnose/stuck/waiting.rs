//! What one thread waits for.

use photofinish_report::recording::{Call, Op, PlaceIndex, Span, State, SyncKind, ThreadIndex};

use crate::diagnose::site::Site;
use crate::diagnose::timeline::{Section, Timeline};

#[derive(Debug, Clone)]
pub struct Stuck {
    pub thread: ThreadIndex,
    pub reason: Reason,
    /// The script's innermost expression.
    pub span: Option<Span>,
    /// It only waits for other stuck threads, or is an idle daemon.
    pub bystander: bool,
}

#[derive(Debug, Clone)]
pub enum Reason {
    Lock {
        lock: PlaceIndex,
        held: Option<Section>,
    },
    Join(ThreadIndex),
    Signal {
        on: PlaceIndex,
        call: Call,
    },
    /// The reads of its last turn, and the head of its loop.
    Spin {
        reads: Vec<usize>,
        head: Site,
    },
}

impl Stuck {
    pub fn site(&self) -> Site {
        match self.reason {
            Reason::Spin { head, .. } => head,
            _ => Site::at(self.span.unwrap_or_default()),
        }
    }

    pub fn line(&self) -> u32 {
        self.site().line
    }

    /// The section that keeps it from the lock that it waits for.
    pub fn obstacle(&self) -> Option<Section> {
        match self.reason {
            Reason::Lock { held, .. } => held,
            _ => None,
        }
    }

    pub fn holder(&self) -> Option<ThreadIndex> {
        match self.reason {
            Reason::Join(thread) => Some(thread),
            _ => self.obstacle().map(|section| section.thread),
        }
    }

    /// It waits for other threads' work to finish.
    pub fn awaits_result(&self, run: &Timeline<'_>) -> bool {
        let Reason::Signal { on, .. } = self.reason else {
            return false;
        };
        matches!(
            run.sync_kind(on),
            Some(SyncKind::Future | SyncKind::Thread | SyncKind::Executor)
        )
    }
}

/// What the thread waits for, even if a timeout will end the wait.
pub fn waiting(run: &Timeline<'_>, thread: ThreadIndex) -> Option<Stuck> {
    let recorded = run.thread(thread);
    let reason = match recorded.state {
        State::Blocked { on, ref call, .. } => blocked(run, thread, on, call),
        State::Spinning { line, turn_from } => Reason::Spin {
            reads: watched(run, thread, turn_from),
            head: Site {
                line,
                span: run
                    .source
                    .statement(line)
                    .map(|head| head.span)
                    .unwrap_or_default(),
            },
        },
        _ => return None,
    };
    let innermost = recorded.stack.iter().find(|frame| frame.library.is_none());
    Some(Stuck {
        thread,
        reason,
        span: innermost.map(|frame| frame.span),
        bystander: false,
    })
}

fn blocked(run: &Timeline<'_>, thread: ThreadIndex, on: PlaceIndex, call: &Call) -> Reason {
    let kind = run.sync_kind(on);
    let mut uses = run.uses(run.cell_of(on)).iter();
    let joined = uses.find_map(|&at| match run.events[at].op {
        Op::Start(child) if kind == Some(SyncKind::Thread) => Some(child),
        _ => None,
    });
    let holders = || run.locks.still_held().filter(|section| section.lock == on);
    let held = holders()
        .find(|section| section.thread != thread)
        .or_else(|| holders().next())
        .copied();
    let is_lock =
        matches!(kind, Some(SyncKind::Lock | SyncKind::RLock)) && !run.locks.signals.contains(&on);
    match joined {
        Some(child) => Reason::Join(child),
        None if is_lock || *call == Call::Acquire && held.is_some() => {
            Reason::Lock { lock: on, held }
        }
        None => Reason::Signal {
            on,
            call: call.clone(),
        },
    }
}

/// What the loop's last turn looked at that could change, the likeliest last.
fn watched(run: &Timeline<'_>, thread: ThreadIndex, turn_from: usize) -> Vec<usize> {
    let turn = run.between(thread, turn_from, usize::MAX).iter().copied();
    let looks = |&at: &usize| {
        let event = &run.events[at];
        let is_file = run.is_file(at) && event.reads();
        is_file
            || !event.library
                && (event.op == Op::GiveUp || event.reads() && (event.tested || run.contended(at)))
    };
    let mut reads: Vec<usize> = turn.filter(looks).collect();
    reads.sort_by_key(|&at| (run.contended(at), run.is_file(at), run.events[at].tested));
    reads
}
