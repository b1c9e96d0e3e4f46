//! Threads that cannot go on: who holds what, and who waits for whom.

mod locked;
mod signals;
mod spinning;

use photofinish_report::recording::{Op, PlaceIndex, Span, State, ThreadIndex};
use photofinish_report::{Hold, Verdict, Wait};

use crate::backtrace;
use crate::diagnosis::Diagnosis;
use crate::run::{Run, Section};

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
        call: String,
    },
    /// The reads of its last turn, and the line of its loop.
    Spin {
        reads: Vec<usize>,
        line: u32,
    },
}

impl Stuck {
    pub fn line(&self) -> u32 {
        match self.reason {
            Reason::Spin { line, .. } => line,
            _ => self.span.map_or(0, |span| span.line),
        }
    }

    fn holder(&self) -> Option<ThreadIndex> {
        match self.reason {
            Reason::Lock { held, .. } => held.map(|section| section.thread),
            Reason::Join(thread) => Some(thread),
            _ => None,
        }
    }

    pub fn target(&self, run: &Run<'_>) -> String {
        match &self.reason {
            Reason::Lock { lock: on, .. } | Reason::Signal { on, .. } => {
                run.place(*on).name.clone()
            }
            Reason::Join(thread) => run.name(*thread).into(),
            Reason::Spin { reads, .. } => reads.last().map_or("", |&at| run.what(at)).into(),
        }
    }

    /// Follows the thread's name.
    pub fn text(&self, run: &Run<'_>) -> String {
        let target = self.target(run);
        match &self.reason {
            Reason::Lock {
                held: Some(held), ..
            } if held.thread == self.thread => {
                format!("waits for {target}, which it holds itself")
            }
            Reason::Lock {
                held: Some(held), ..
            } if run.thread(held.thread).state == State::Ended => {
                format!(
                    "waits for {target}, held by {}, which has ended",
                    run.name(held.thread)
                )
            }
            Reason::Lock {
                held: Some(held), ..
            } => format!("waits for {target}, held by {}", run.name(held.thread)),
            Reason::Lock { .. } => format!("waits for {target}"),
            Reason::Join(_) => format!("waits for {target} to end"),
            Reason::Signal { on, call } => {
                format!("waits for {}", signals::awaited(run, *on, call))
            }
            Reason::Spin { reads, .. } if reads.is_empty() => "loops for ever".into(),
            Reason::Spin { .. } => format!("loops until {target} changes"),
        }
    }
}

pub struct Standstill {
    /// Those who matter first.
    pub stuck: Vec<Stuck>,
    /// Indexes into `stuck`, each waiting for the next.
    pub cycle: Vec<usize>,
}

impl Standstill {
    /// Empty unless the run ended with threads stuck: a daemon may wait for ever in any run.
    pub fn of(run: &Run<'_>, kind: Verdict, suspected: bool) -> Self {
        let finished = |thread| {
            let thread = run.thread(thread);
            thread.daemon || thread.is_task || matches!(thread.state, State::Ended | State::Exiting)
        };
        let ended =
            !matches!(kind, Verdict::Deadlock | Verdict::Hang) && run.threads().all(finished);
        if ended || suspected || kind == Verdict::Varies || run.recording.failure.is_some() {
            return Self {
                stuck: Vec::new(),
                cycle: Vec::new(),
            };
        }
        let untimed = run.threads().filter(|&thread| {
            !matches!(run.thread(thread).state, State::Blocked { timed: true, .. })
        });
        let mut stuck: Vec<Stuck> = untimed.filter_map(|thread| waiting(run, thread)).collect();
        // An event loop is idle only because its tasks are stuck.
        if stuck.iter().any(|one| run.thread(one.thread).is_task) {
            stuck.retain(|one| !matches!(one.reason, Reason::Signal { on, .. } if run.class(on).ends_with("EventLoop")));
        }
        let in_cycle: Vec<ThreadIndex> = cycle(&stuck)
            .into_iter()
            .map(|index| stuck[index].thread)
            .collect();
        let holders: Vec<ThreadIndex> = stuck
            .iter()
            .filter(|one| matches!(one.reason, Reason::Lock { .. }))
            .filter_map(Stuck::holder)
            .collect();
        let joined: Vec<ThreadIndex> = stuck.iter().filter_map(Stuck::holder).collect();
        let others = stuck.len() > 1;
        for one in &mut stuck {
            let idle = match &one.reason {
                Reason::Join(_) => true,
                Reason::Signal { on, call } => {
                    let awaits_work = signals::is_result(run, *on, call) && one.thread.0 == 0;
                    let daemon = run.thread(one.thread).daemon && !joined.contains(&one.thread);
                    daemon || one.span.is_none() || awaits_work
                }
                _ => false,
            };
            let beside_cycle = !in_cycle.is_empty();
            one.bystander = (beside_cycle || idle && !holders.contains(&one.thread))
                && others
                && !in_cycle.contains(&one.thread);
        }
        if stuck.iter().all(|one| one.bystander) {
            // The innermost wait is the one to explain.
            let last = stuck.iter_mut().filter(|one| one.span.is_some());
            last.max_by_key(|one| !matches!(one.reason, Reason::Join(_)))
                .into_iter()
                .for_each(|one| one.bystander = false);
        }
        stuck.retain(|one| one.span.is_some() || !one.bystander);
        stuck.sort_by_key(|one| (one.bystander, !in_cycle.contains(&one.thread)));
        Self {
            cycle: cycle(&stuck),
            stuck,
        }
    }

    pub fn diagnose(&self, run: &Run<'_>, passing: Option<&Run<'_>>) -> Option<Diagnosis> {
        if !self.cycle.is_empty() {
            let members: Vec<&Stuck> = self.cycle.iter().map(|&index| &self.stuck[index]).collect();
            return Some(locked::cycle(run, &members));
        }
        let involved = || self.stuck.iter().filter(|one| !one.bystander);
        let abandoned = involved().find_map(|one| locked::abandoned(run, one));
        abandoned
            .or_else(|| spinning::diagnose(run, passing, &self.stuck))
            .or_else(|| {
                let each = involved().filter_map(|one| signals::diagnose(run, passing, one, self));
                each.min_by_key(|found| found.pattern)
            })
    }

    pub fn waits(&self, run: &Run<'_>, max_frames: Option<usize>) -> Vec<Wait> {
        let describe = |one: &Stuck| {
            let mut holds: Vec<Hold> = Vec::new();
            for section in run
                .locks
                .still_held()
                .filter(|section| section.thread == one.thread)
            {
                let lock = &run.place(section.lock).name;
                if holds.iter().all(|hold| &hold.lock != lock) {
                    holds.push(Hold {
                        lock: lock.clone(),
                        line: run.line(section.taken),
                    });
                }
            }
            Wait {
                thread: run.full_name(one.thread).into(),
                target: one.target(run),
                text: one.text(run),
                spinning: matches!(one.reason, Reason::Spin { .. }),
                span: one.span,
                code: run.source.code(one.span.map_or(0, |span| span.line)).into(),
                holder: one.holder().map(|holder| run.full_name(holder).into()),
                holder_wait: self
                    .stuck
                    .iter()
                    .position(|other| Some(other.thread) == one.holder()),
                holds,
                bystander: one.bystander,
                backtrace: backtrace::folded(
                    &run.source,
                    &run.thread(one.thread).stack,
                    max_frames,
                ),
            }
        };
        self.stuck.iter().map(describe).collect()
    }
}

/// What the thread waits for, even if a timeout will end the wait.
pub fn waiting(run: &Run<'_>, thread: ThreadIndex) -> Option<Stuck> {
    let recorded = run.thread(thread);
    let reason = match &recorded.state {
        State::Blocked { on, call, .. } => blocked(run, thread, *on, call),
        State::Spinning { line, turn_from } => Reason::Spin {
            reads: spinning::reads(run, thread, *turn_from),
            line: *line,
        },
        _ => return None,
    };
    let span = recorded
        .stack
        .iter()
        .find(|frame| frame.library.is_none())
        .map(|frame| frame.span);
    Some(Stuck {
        thread,
        reason,
        span,
        bystander: false,
    })
}

fn blocked(run: &Run<'_>, thread: ThreadIndex, on: PlaceIndex, call: &str) -> Reason {
    let class = run.class(on);
    let joined = run
        .uses(run.cell_of(on))
        .iter()
        .find_map(|&at| match run.events[at].op {
            Op::Start(child) if class.ends_with("Thread") || class.ends_with("Task") => Some(child),
            _ => None,
        });
    let holders = || run.locks.still_held().filter(|section| section.lock == on);
    let held = holders()
        .find(|section| section.thread != thread)
        .or_else(|| holders().next())
        .copied();
    let acquires = matches!(call, "acquire" | "__enter__" | "__aenter__");
    match joined {
        Some(child) => Reason::Join(child),
        None if class.ends_with("Lock") || acquires && held.is_some() => {
            Reason::Lock { lock: on, held }
        }
        None => Reason::Signal {
            on,
            call: call.into(),
        },
    }
}

fn cycle(stuck: &[Stuck]) -> Vec<usize> {
    let next = |index: usize| {
        stuck
            .iter()
            .position(|other| Some(other.thread) == stuck[index].holder())
    };
    let mut visited = vec![false; stuck.len()];
    for start in 0..stuck.len() {
        let mut path = Vec::new();
        let mut at = Some(start);
        while let Some(index) = at.filter(|&index| !visited[index]) {
            visited[index] = true;
            path.push(index);
            at = next(index);
        }
        if let Some(from) = path.iter().position(|&index| Some(index) == at) {
            return path.split_off(from);
        }
    }
    Vec::new()
}
