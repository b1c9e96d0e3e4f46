//! Charts the [`Route`] of a run that is being recorded.
//!
//! A read, a write, an operator, a loop's turn and a return each have a hook, which counts the visit.
//! A call or an `await` has none at the moment that it is made, so it is counted when something first
//! happens beneath it: a hook in the library, a step or an event.
//!
//! Invariant: a thread *has acted* if an event has followed its last visit to the script. Until then,
//! pausing it before that visit is as good as pausing it where it stands.
//!
//! At `items.append(x)` the thread visits the call, and comes to a step. Paused there, it stops before
//! the call. In `ready.wait()` it has enrolled before it blocks, so that stint stops at the wait.

use photofinish_program::{Ending, Manner};
use photofinish_report::recording::{Op, Span, ThreadIndex};
use photofinish_report::route::{Action, Draw, Route, Spot, Stint, Stop, Visit};
use rustc_hash::FxHashMap;
use rustpython_compiler_core::bytecode::Opcode;
use rustpython_vm::PyObject;
use rustpython_vm::builtins::{PyCode, PyFloat, PyInt};
use rustpython_vm::frame::InterpreterFrame;

use super::stacks;
use crate::run::{self, Wait};
use crate::{frames, mode};

/// Where an event loop sleeps because it is held up, and not because it has nothing to do.
const LATE: &[u8] = b"Timers._risk_lateness";

const IN_C: [&str; 7] = [
    "_bisect", "_csv", "_files", "_heapq", "_struct", "_tee", "binascii",
];

#[derive(Default)]
pub(super) struct Chart {
    route: Route,
    tracks: FxHashMap<usize, Track>,
    open: Open,
    /// What follows is only the unwinding of the threads.
    is_over: bool,
}

/// The stint that is under way.
#[derive(Default)]
struct Open {
    thread: usize,
    from: u64,
    until: u64,
    has_acted: bool,
    arrival: Option<Arrival>,
}

/// How the running thread came to its next step.
#[derive(Clone, Copy)]
struct Arrival {
    is_blocked: bool,
    /// It waits for a deadline, or for something that keeps no queue of waiters.
    may_wait_early: bool,
    is_late_loop: bool,
    at_yield_point: bool,
}

#[derive(Default)]
struct Track {
    visits: FxHashMap<Spot, u32>,
    last: Option<Visit>,
    has_acted: bool,
    /// One of those events was more than a read.
    has_changed: bool,
    /// Where the last event was, until a hook of the script's or the library's has run.
    acted_at: Option<(usize, usize)>,
    /// Visits to the library since `last`.
    visits_inside: FxHashMap<Spot, u32>,
    /// The latest of them, unless an event has followed it.
    last_inside: Option<Visit>,
    /// The same, whatever has followed it.
    latest_inside: Option<Visit>,
    /// By a frame's address, the instruction that it was last seen at.
    seen_at: FxHashMap<usize, usize>,
    draws: Vec<Draw>,
}

fn with<R>(using: impl FnOnce(&mut Chart) -> R) -> Option<R> {
    super::with(|recorder| recorder.chart.as_mut().filter(|it| !it.is_over).map(using)).flatten()
}

fn with_track<R>(using: impl FnOnce(&mut Track) -> R) -> Option<R> {
    with(|chart| using(chart.tracks.entry(chart.open.thread).or_default()))
}

impl Track {
    fn visit(&mut self, spot: Spot) {
        let is_inside = spot.function.is_some();
        if !is_inside {
            self.visits_inside.clear();
            (self.last_inside, self.latest_inside) = (None, None);
            (self.has_acted, self.has_changed) = (false, false);
        }
        let (visits, last) = match is_inside {
            true => (&mut self.visits_inside, &mut self.last_inside),
            false => (&mut self.visits, &mut self.last),
        };
        let nth = visits.entry(spot.clone()).or_default();
        *nth += 1;
        *last = Some(Visit { spot, nth: *nth });
        self.latest_inside.clone_from(&self.last_inside);
    }

    /// Whether the frame has moved since it was last seen.
    fn see(&mut self, frame: &InterpreterFrame) -> bool {
        let (address, at) = place_of(frame);
        self.seen_at.insert(address, at) != Some(at)
    }

    /// The script's call that is under way, and then that of the library's innermost frame.
    fn count_calls(&mut self) {
        for counts in [frames::in_script, is_in_cpython] {
            frames::find(|frame| {
                counts(frame.code()).then(|| {
                    if let Some(action) = self.see(frame).then(|| action_at(frame)).flatten() {
                        self.visit(spot(frame, action, ""));
                    }
                })
            });
        }
    }

    fn stop(&self, arrival: Arrival) -> (Stop, Option<u32>) {
        let after = |inside: &Option<Visit>| Stop::After {
            after: self.last.clone(),
            inside: inside.clone(),
        };
        let under_way = self.last.clone().filter(|it| is_at(&it.spot));
        let is_amid = self
            .acted_at
            .is_some_and(|it| Some(it) == place_in_cpython())
            && (!frames::in_runtime() || is_in_c());
        let stop = match (self.last.clone(), under_way) {
            _ if arrival.is_blocked && (self.has_acted || arrival.may_wait_early) => Stop::Wait,
            (None, _) if arrival.is_blocked => Stop::Wait,
            // It is late just before it sets a timer, or between two turns.
            _ if arrival.is_late_loop && self.latest_inside.is_some() => after(&self.latest_inside),
            (Some(last), _) if !self.has_acted => Stop::Before(last),
            (_, Some(last)) if arrival.is_late_loop => Stop::Before(last),
            (_, Some(last)) if is_amid && !self.has_changed => Stop::Before(last),
            _ => after(&self.last_inside),
        };
        let is_unmatched = matches!(stop, Stop::After { inside: None, .. }) && frames::in_runtime();
        let is_amid = (is_amid || is_in_c() || is_unmatched) && stop != Stop::Wait;
        (stop, is_amid.then(|| frames::script_line().unwrap_or(0)))
    }
}

/// Whether the thread is in the runtime's Python for something that CPython has in C.
fn is_in_c() -> bool {
    let found = frames::find(
        |frame| match frames::path(frame.code()).strip_prefix("<runtime>/") {
            Some(file) => IN_C.iter().any(|it| file.starts_with(it)).then_some(true),
            None => Some(false),
        },
    );
    found == Some(true)
}

fn place_of(frame: &InterpreterFrame) -> (usize, usize) {
    (std::ptr::from_ref(frame).addr(), frames::instruction(frame))
}

/// Whether an export runs this same code. It carries the stand-in for `requests`.
fn is_in_cpython(code: &PyCode) -> bool {
    let is_under = |folder| frames::path(code).starts_with(folder);
    frames::in_script(code) || is_under("<library>") || is_under("<runtime>/requests/")
}

fn place_in_cpython() -> Option<(usize, usize)> {
    frames::find(|frame| is_in_cpython(frame.code()).then(|| place_of(frame)))
}

/// Whether the script's innermost frame is still at that spot.
fn is_at(visited: &Spot) -> bool {
    stacks::script_span().0 == visited.span
}

fn action_at(frame: &InterpreterFrame) -> Option<Action> {
    let code = &frame.code().code;
    let bytes = code.instructions.original_bytes();
    let mut earlier = (0..=frames::instruction(frame))
        .rev()
        .filter_map(|at| Some((Opcode::try_from_u8(*bytes.get(2 * at)?).ok()?, at)))
        .filter(|(opcode, _)| !matches!(opcode, Opcode::Cache | Opcode::ExtendedArg))
        .map(|(opcode, at)| (opcode, code.locations.get(at)));
    let ((this, place), (before, place_before)) = (earlier.next()?, earlier.next()?);
    match (before, this) {
        (Opcode::LoadSpecial, Opcode::Call) => Some(Action::Enter),
        (Opcode::LoadConst, Opcode::Call) if place == place_before => Some(Action::Exit),
        (_, Opcode::WithExceptStart) => Some(Action::Exit),
        (_, Opcode::Call | Opcode::CallKw | Opcode::CallFunctionEx) => Some(Action::Call),
        (_, Opcode::Send) => Some(Action::Await),
        (_, Opcode::ForIter) => Some(Action::Turn),
        _ => None,
    }
}

fn spot(frame: &InterpreterFrame, action: Action, name: &'static str) -> Spot {
    let code = frame.code();
    let first_line = code.code.first_line_number.map_or(0, |it| it.get() as u32);
    let (mut span, mut name) = (stacks::span_of(code, frames::instruction(frame)), name);
    if action == Action::Return {
        name = code.code.obj_name.to_str().unwrap_or_default();
        span = Span {
            line: first_line,
            end_line: first_line,
            ..Span::default()
        }
        .in_source(frames::source(code).unwrap_or(0));
    }
    let function = (!frames::in_script(code)).then(|| {
        span.line = span.line.saturating_sub(first_line);
        span.end_line = span.end_line.saturating_sub(first_line);
        let module = stacks::module_name(&frames::path(code).replace("<runtime>", "<library>"));
        format!("{module}:{}", code.code.qualname)
    });
    Spot {
        action,
        name,
        span,
        function,
    }
}

/// A hook is about to do `action`, or something that no spot stands for.
#[inline]
pub fn hook(action: impl FnOnce() -> Option<(Action, &'static str)>) {
    if !super::is_on() || !mode::observed() {
        return;
    }
    with_track(|track| {
        let seen =
            frames::find(|frame| Some(is_in_cpython(frame.code()).then(|| track.see(frame))));
        track.count_calls();
        if seen.flatten().is_some() {
            track.acted_at = None;
            let here = |(action, name)| frames::find(|frame| Some(spot(frame, action, name)));
            action()
                .and_then(here)
                .into_iter()
                .for_each(|spot| track.visit(spot));
        }
    });
}

/// A built-in is called, which may have no step this time.
#[inline]
pub fn call() {
    if super::is_on() {
        with_track(Track::count_calls);
    }
}

/// An iterator is asked for its next item, by a `for` or by something that has no spot.
#[inline]
pub fn turn() {
    hook(|| {
        let action = frames::find(|frame| Some(action_at(frame)))?;
        (action? == Action::Turn).then_some((Action::Turn, ""))
    });
}

/// The runtime has finished what `function` does in CPython's library.
pub fn returned(function: &str) {
    with_track(|track| {
        track.count_calls();
        track.visit(Spot {
            action: Action::Return,
            name: "",
            span: Span::default(),
            function: Some(function.to_owned()),
        });
    });
}

/// A float, or else an integer.
pub fn drew(value: &PyObject) {
    with_track(|track| {
        let real = value.downcast_ref::<PyFloat>().map(|it| it.to_f64());
        let bits = || Some(format!("{:x}", value.downcast_ref::<PyInt>()?.as_bigint()));
        let draw = real.map(Draw::Real).or_else(|| bits().map(Draw::Bits));
        track.draws.extend(draw);
    });
}

pub(super) fn event(op: Op) {
    with(|chart| {
        let track = chart.tracks.entry(chart.open.thread).or_default();
        track.count_calls();
        // Nobody can see these, so they may as well come later.
        if !matches!(op, Op::Begin | Op::Wake) {
            (track.has_acted, chart.open.has_acted) = (true, true);
            let changes = !matches!(op, Op::Read | Op::Iterate);
            track.has_changed |= changes;
            track
                .last_inside
                .take_if(|_| changes || !frames::in_runtime());
            track.acted_at = place_in_cpython();
        }
    });
}

pub(super) fn arriving(wait: Wait) {
    with(|chart| {
        let track = chart.tracks.entry(chart.open.thread).or_default();
        track.count_calls();
        let is_late = frames::find(|frame| Some(frame.code().code.qualname.as_bytes() == LATE));
        let arrival = run::with(|run| {
            let (is_blocked, deadline, keeps_queue) = match wait {
                Wait::Gate {
                    gate,
                    bit,
                    deadline,
                } => {
                    let is_plain = run.gate(gate).holder.or(run.gate(gate).thread).is_some();
                    (!run.is_open(gate, bit), deadline, !is_plain)
                }
                Wait::Until(time) => (is_late != Some(true), Some(time), false),
                _ => (false, None, false),
            };
            chart.open.until = run.clock;
            chart.open.has_acted |= deadline.is_some();
            Arrival {
                is_blocked: is_blocked && deadline.is_none_or(|time| time > run.clock),
                is_late_loop: is_late == Some(true),
                may_wait_early: deadline.is_some() || !keeps_queue,
                at_yield_point: run.thread().is_at_yield_point() || wait != Wait::Nothing,
            }
        });
        chart.open.arrival = Some(arrival);
    });
}

/// The next step has been chosen, and the thread that took the last is still on the stack.
pub(super) fn chosen() {
    with(|chart| {
        let has_failed = run::with(|run| matches!(run.ending, Some(Ending::Failed(_))));
        let (next, clock, is_over, begins_cycle) = run::with(|run| {
            let begins_cycle =
                matches!(run.manner, Manner::Cycling(it) if run.steps == it.from + 1);
            (run.current, run.clock, run.ending.is_some(), begins_cycle)
        });
        // After a failure, threads come to steps that they never take.
        chart.open.arrival.take_if(|_| has_failed);
        let (open, arrival) = (&chart.open, chart.open.arrival);
        let has_slept = arrival.is_some_and(|it| it.is_blocked);
        let goes_on = next == open.thread && (clock == open.until || has_slept);
        if !goes_on || begins_cycle || is_over {
            chart.close();
            chart.open = Open {
                thread: next,
                from: clock,
                ..Open::default()
            };
        }
        if begins_cycle {
            chart.route.cycle.get_or_insert(chart.route.stints.len());
        }
        (chart.open.until, chart.open.arrival, chart.is_over) = (clock, None, is_over);
    });
}

impl Chart {
    fn close(&mut self) {
        let open = std::mem::take(&mut self.open);
        let track = self.tracks.entry(open.thread).or_default();
        let has_acted = open.has_acted || (open.arrival.is_none() && !self.is_over);
        let (stop, amid) = open.arrival.map_or((Stop::End, None), |it| track.stop(it));
        // What is done in private needs no stint, unless the thread is to be held or to wait.
        let has_moved = |last: &Stint| last.stop != stop || open.from != last.until;
        let mut own = self.route.stints.iter().rev();
        let is_new = own
            .find(|it| it.thread == open.thread)
            .is_none_or(has_moved);
        let is_idle = matches!(stop, Stop::End | Stop::After { inside: None, .. });
        if has_acted || (is_new && !is_idle) {
            self.route.stints.push(Stint {
                thread: open.thread,
                from: open.from,
                until: open.until,
                stop,
                amid,
                at_yield_point: open.arrival.is_none_or(|it| it.at_yield_point),
            });
        }
    }

    pub(super) fn finish(mut self) -> Route {
        self.close();
        let actors = run::with(|run| Vec::from_iter(run.threads.iter().map(|it| it.actor as u32)));
        self.route.threads = actors.into_iter().map(ThreadIndex).collect();
        let drawn = self.tracks.into_iter().map(|(at, it)| (at, it.draws));
        self.route.draws = drawn.filter(|(_, draws)| !draws.is_empty()).collect();
        self.route.draws.sort_by_key(|&(thread, _)| thread);
        self.route
    }
}
