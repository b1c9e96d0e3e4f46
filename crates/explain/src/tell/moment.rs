//! A run that is paused between two steps.

use photofinish_report::moment::{Moment, Runner, Shared, Status};
use photofinish_report::recording::{
    Call, Delay, Op, Path, Recording, State, ThreadIndex, Value, ValueKind,
};
use photofinish_report::source::Source;

use super::named::Named;
use super::{backtrace, story, waits, words};
use crate::diagnose::{Timeline, waiting};

const MOST_ACCESSES: usize = 6;
const MOST_VARIABLES: usize = 40;
const MOST_OUTPUT: usize = 200;
const MOST_FILES: usize = 20;
const CAN_GO_ON: &str = "can go on";
const NOT_BEGUN: &str = "has not begun";

/// The latest move is every step after `since`.
/// The caller fills in `choices` and `report`.
pub fn moment(source: &Source, recording: &Recording, since: usize) -> Moment {
    let timeline = Timeline::new(source, recording);
    let run = &Named::new(&timeline, None);
    let is_latest = |at: usize| run.events[at].step as usize > since;
    let telling = |&at: &usize| !run.is_data(at) || holds_data(run, at);
    let latest = (0..run.events.len())
        .rev()
        .take_while(|&at| is_latest(at))
        .filter(telling);
    let mut latest: Vec<_> = latest
        .take(MOST_ACCESSES)
        .map(|at| story::access(run, at))
        .collect();
    latest.reverse();

    let output = &recording.output[recording.output.len().saturating_sub(MOST_OUTPUT)..];
    Moment {
        threads: run.threads().map(|thread| runner(run, thread)).collect(),
        latest,
        hold_up: recording.hold_up.as_ref().map(|it| hold_up(run, it)),
        variables: variables(run, is_latest),
        output: output
            .iter()
            .map(|line| words::clip(&line.text, 2000))
            .collect(),
        files: (recording.files.iter().take(MOST_FILES))
            .map(|(name, text)| (name.clone(), text.chars().take(2000).collect()))
            .collect(),
        ..Moment::default()
    }
}

/// Only the scheduler knows which threads can be chosen.
pub fn offer_threads(moment: &mut Moment, ready: &[u32]) {
    let is_over = moment.report.is_some();
    for (thread, index) in moment.threads.iter_mut().zip(0..) {
        if ready.contains(&index) {
            thread.status = Status::Ready;
        } else if thread.status == Status::Ready {
            thread.status = Status::Waiting;
            if !is_over && [CAN_GO_ON, NOT_BEGUN].contains(&thread.state.as_str()) {
                thread.state = match thread.is_task {
                    true => "moves when its event loop does".into(),
                    false => "is held up, as on a busy machine".into(),
                };
            }
        }
    }
}

fn hold_up(run: &Named<'_>, delay: &Delay) -> String {
    format!(
        "{} was held up for {}, as a thread can be on a busy machine.",
        run.full_name(delay.thread),
        words::seconds(delay.until - delay.from)
    )
}

/// The last value that was seen of each, less those that a later change has overtaken.
fn variables(run: &Named<'_>, is_latest: impl Fn(usize) -> bool) -> Vec<Shared> {
    let mut seen: Vec<Seen<'_>> = Vec::new();
    let global = |path: &Path| {
        let mut all = run.recording.globals.iter();
        all.find(|it| path.parts.is_empty() && it.name == path.root)
    };
    for at in (0..run.events.len()).filter(|&at| run.is_data(at) && run.is_named(at)) {
        let path = run.path(at);
        if run.changes(at) {
            seen.retain(|it| global(&it.path).is_some() || !it.is_overtaken(run, at, &path));
        }
        let Some(value) = run.events[at]
            .value
            .as_deref()
            .filter(|_| holds_data(run, at))
        else {
            continue;
        };
        // A global's object may have changed through any other name.
        let value = global(&path).map_or(value, |it| &it.value);
        let changed = is_latest(at) && run.events[at].op == Op::Write;
        let room = seen.len() < MOST_VARIABLES;
        match seen.iter_mut().find(|known| known.path == path) {
            Some(known) => (known.value, known.changed) = (value, known.changed || changed),
            None if room => seen.push(Seen {
                path,
                value,
                changed,
            }),
            None => {}
        }
    }
    let shared = |it: Seen<'_>| Shared {
        name: it.path.to_string(),
        value: words::clip(&it.value.text, 200),
        changed: it.changed,
    };
    seen.into_iter().map(shared).collect()
}

struct Seen<'a> {
    path: Path,
    value: &'a Value,
    changed: bool,
}

impl Seen<'_> {
    fn is_overtaken(&self, run: &Named<'_>, change: usize, changed: &Path) -> bool {
        if self.path == *changed {
            return run.calls(change, Call::Del) && !run.is_whole(change);
        }
        // An attribute that is known by another name may be one of this object's.
        let may_own = self.value.kind == ValueKind::Instance && !changed.parts.is_empty();
        may_own
            || changed
                .beyond(&self.path)
                .or(self.path.beyond(changed))
                .is_some()
    }
}

/// It is the script's, and no function, class, module, thread or lock, nor a list of such.
fn holds_data(run: &Named<'_>, at: usize) -> bool {
    let opaque = |kind: ValueKind| kind.is_opaque() || kind == ValueKind::OpaqueItems;
    let is_iterator = run.events[at].op == Op::Iterate && run.is_whole(at) && !run.contended(at);
    run.is_named(at)
        && !is_iterator
        && (run.contended(at) || !run.value_kind(at).is_some_and(opaque))
}

fn runner(run: &Named<'_>, thread: ThreadIndex) -> Runner {
    let recorded = run.thread(thread);
    let span = recorded
        .stack
        .iter()
        .find(|frame| frame.library.is_none())
        .map(|frame| frame.span);
    let failed = run
        .recording
        .failure
        .as_ref()
        .filter(|it| it.thread == thread);
    let has_begun = thread.0 == 0 || !run.events_of(thread).is_empty();
    let (status, state) = match &recorded.state {
        _ if let Some(failed) = failed => (
            Status::Done,
            format!("has raised {}", failed.exception.class),
        ),
        State::Ready if recorded.stack.is_empty() && has_begun => (Status::Ready, CAN_GO_ON.into()),
        State::Ready if recorded.stack.is_empty() => (Status::Ready, NOT_BEGUN.into()),
        State::Spinning { .. } => (Status::Ready, "loops, waiting for a change".into()),
        State::Ready => (Status::Ready, CAN_GO_ON.into()),
        State::Ended => (Status::Done, "has ended".into()),
        State::Exiting => (Status::Waiting, "waits for the other threads to end".into()),
        State::Sleeping => (Status::Waiting, "sleeps".into()),
        _ => (
            Status::Waiting,
            waiting(run, thread).map_or_else(String::new, |one| waits::text(run, &one)),
        ),
    };
    let held = run
        .locks
        .still_held()
        .filter(|section| section.thread == thread);
    let mut holds: Vec<String> = held
        .map(|section| run.place(section.lock).name.clone())
        .collect();
    holds.dedup();
    Runner {
        name: run.full_name(thread).into(),
        is_task: recorded.is_task,
        status,
        state,
        span,
        code: run.listing.code(span.map_or(0, |span| span.line)).into(),
        holds,
        backtrace: backtrace::folded(run.listing, &recorded.stack, None),
    }
}
