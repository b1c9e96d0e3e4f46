//! The threads and tasks of a recording: how each began, and where it stood at the end.

use photofinish_program::ObjectId;
use photofinish_report::recording::{
    self, Call, Delay, Naming, Op, PlaceIndex, Span, Stack, State, ThreadIndex, Value, ValueKind,
};
use rustpython_vm::builtins::PyStr;
use rustpython_vm::{PyObject, PyObjectRef, VirtualMachine};

use super::{
    Label, Recorder, add, add_always, gate_event, is_on, learn_globals, names, naming, route,
    stacks, with,
};
use crate::hooks::Telling;
use crate::run::{self, GateIndex, Wait};

/// Starts after which names are no longer looked for each time.
const NAMING_STARTS: usize = 40;

pub(super) struct Actor {
    /// The thread or task object. The run keeps both alive anyway.
    owner: Option<PyObjectRef>,
    place: Option<PlaceIndex>,
    /// The script's code that it was about to run when it last gave way.
    pub parked_at: Span,
    /// The method that it last waited in.
    call: Call,
    begun: bool,
    /// Its last stack has been taken.
    looked_at: bool,
    /// Its final state has been taken.
    closed: bool,
}

impl Recorder {
    pub(super) fn add_main(&mut self) {
        self.add_actor(None, None, Vec::new(), None);
    }

    fn add_actor(
        &mut self,
        owner: Option<PyObjectRef>,
        place: Option<PlaceIndex>,
        path: Vec<u32>,
        parent: Option<usize>,
    ) {
        self.actors.push(Actor {
            owner,
            place,
            parked_at: Span::default(),
            call: Call::Wait,
            begun: false,
            looked_at: false,
            closed: false,
        });
        self.recording.threads.push(recording::Thread {
            name: "MainThread".to_owned(),
            naming: Naming::Plain,
            path,
            is_task: false,
            daemon: false,
            parent: parent.map(|parent| ThreadIndex(parent as u32)),
            started_at: Stack::default(),
            state: State::Ready,
            stack: Stack::default(),
        });
    }

    /// Takes each thread's state as the run ends, before any is unwound.
    fn close_threads(&mut self) {
        for index in 0..run::with(|run| run.threads.len()) {
            let (actor, wait, enabled, spinning) = run::with(|run| {
                (
                    run.threads[index].actor,
                    run.threads[index].wait,
                    run.is_enabled(index),
                    run.spinning_on(index),
                )
            });
            let exiting = self.recording.threads[actor].state == State::Exiting;
            if std::mem::replace(&mut self.actors[actor].closed, true) || exiting {
                continue;
            }
            self.recording.threads[actor].state = match (wait, spinning) {
                (Wait::Ended, _) => State::Ended,
                (_, Some((line, turn_from))) => State::Spinning { line, turn_from },
                _ if enabled => State::Ready,
                (Wait::Gate { gate, deadline, .. }, _) => State::Blocked {
                    on: self.gate_place(gate),
                    call: self.actors[actor].call.clone(),
                    timed: deadline.is_some(),
                },
                (Wait::Until(_), _) => State::Sleeping,
                _ => State::Ready,
            };
        }
    }

    pub(super) fn close_actors(&mut self, vm: &VirtualMachine) {
        self.close_threads();
        self.actors[0].owner = run::with(|run| run.threads[run::MAIN].owner.clone());
        for (actor, thread) in self.actors.iter().zip(&mut self.recording.threads) {
            let name = actor
                .owner
                .as_ref()
                .and_then(|owner| attribute(owner, "_name", vm));
            if let Some(name) = name.as_ref().and_then(|name| name.downcast_ref::<PyStr>()) {
                thread.name = name.to_string_lossy().into_owned();
            }
        }
        naming::fill_in(&mut self.recording);
        self.close_hold_up();
    }

    fn close_hold_up(&mut self) {
        let hold = run::with(|run| {
            let (hold, period) = run
                .hold
                .and_then(|hold| hold.period.map(|period| (hold, period)))?;
            Some((
                run.threads[hold.thread].actor,
                period,
                period.past.map(|past| run.threads[past].actor),
            ))
        });
        if let (Some((actor, period, past)), Some(delay)) = (hold, &mut self.recording.hold_up) {
            (delay.thread, delay.from, delay.until) = (
                ThreadIndex(actor as u32),
                run::seconds(period.from),
                run::seconds(period.until),
            );
            delay.past = (delay.past)
                .or(past.map(|past| (ThreadIndex(past as u32), self.actors[past].parked_at)));
        } else if self
            .recording
            .hold_up
            .as_ref()
            .is_some_and(|delay| delay.until == 0.0)
        {
            self.recording.hold_up = None;
        }
    }
}

fn attribute(owner: &PyObject, name: &str, vm: &VirtualMachine) -> Option<PyObjectRef> {
    owner.dict()?.get_item_opt(name, vm).ok()?
}

fn speaker() -> usize {
    run::with(|run| run.thread().speaker())
}

/// The running thread has started a thread, or else made a task.
pub fn started(owner: &PyObject, id: ObjectId, thread: Option<usize>, vm: &VirtualMachine) {
    if !is_on() {
        return;
    }
    let (parent, stack) = (speaker(), stacks::current(vm));
    let (path, daemon) = run::with(|run| {
        let runner = &run.threads[thread.unwrap_or(run.current)];
        (run.paths.path(runner.id), thread.is_some() && runner.daemon)
    });
    let Some((actor, place)) = with(|recorder| {
        let place = recorder.names.place(
            id,
            Label::Sync(
                if thread.is_some() {
                    "Thread"
                } else {
                    "asyncio.Task"
                }
                .into(),
            ),
        );
        recorder.add_actor(Some(owner.to_owned()), Some(place), path, Some(parent));
        let added = recorder
            .recording
            .threads
            .last_mut()
            .expect("the one just added");
        (added.is_task, added.daemon, added.started_at) = (thread.is_none(), daemon, stack);
        (recorder.actors.len() - 1, place)
    }) else {
        return;
    };
    add(
        Op::Start(ThreadIndex(actor as u32)),
        Some(place),
        Telling {
            call: Some("start"),
            tested: false,
        },
        vm,
    );
    if actor <= NAMING_STARTS {
        learn_globals(vm);
        learn_locals(vm);
    }
}

pub(super) fn learn_locals(vm: &VirtualMachine) {
    let edges = names::from_locals(stacks::script_variables(vm), speaker(), vm);
    with(|recorder| recorder.names.learn(edges));
}

#[inline]
pub fn thread_began(vm: &VirtualMachine) {
    if is_on() && speaker() != 0 {
        add(Op::Begin, None, Telling::default(), vm);
    }
}

#[inline]
pub fn thread_ended(vm: &VirtualMachine) {
    let actor = speaker();
    if let Some(place) = with(|recorder| recorder.actors[actor].place) {
        add_always(Op::End, place, Telling::default(), vm);
        with(|recorder| {
            recorder.actors[actor].closed = true;
            recorder.recording.threads[actor].state = State::Ended;
        });
    }
}

pub fn main_exiting() {
    with(|recorder| recorder.recording.threads[0].state = State::Exiting);
}

pub fn joined(handle: GateIndex, ended: bool, vm: &VirtualMachine) {
    if !is_on() {
        return;
    }
    let actor = run::with(|run| {
        run.gate(handle)
            .thread
            .map(|index| run.threads[index].actor)
    });
    let op = match actor {
        Some(actor) if ended => Op::Join(ThreadIndex(actor as u32)),
        Some(_) => Op::GiveUp,
        None => Op::Read,
    };
    let note = gate_event(
        op,
        handle,
        Telling {
            call: Some("join"),
            tested: false,
        },
        vm,
    );
    note.inspect(|note| note.edit(|event| event.raised = actor.is_none()));
}

pub fn thread_asked(handle: GateIndex, call: &str, answer: bool, vm: &VirtualMachine) {
    let note = gate_event(
        Op::Read,
        handle,
        Telling {
            call: Some(call),
            tested: false,
        },
        vm,
    );
    let text = if answer { "True" } else { "False" };
    note.inspect(|note| note.set_value(Value::new(text, ValueKind::Bool(answer))));
}

pub fn threads_counted(count: usize, vm: &VirtualMachine) {
    let telling = Telling {
        call: Some("enumerate"),
        tested: false,
    };
    let note = super::event(Op::Read, run::REGISTRY, || Label::Whole, telling, vm);
    note.inspect(|note| {
        note.set_value(Value::new(
            count.to_string(),
            ValueKind::Integer(count as i64),
        ))
    });
}

#[inline]
pub fn about_to_wait(call: &str) {
    with(|recorder| recorder.actors[run::with(|run| run.thread().actor)].call = Call::named(call));
}

/// The running thread has come to a step, which may be the one that is held up.
#[inline]
pub fn arriving(wait: Wait) {
    if !is_on() {
        return;
    }
    route::arriving(wait);
    let (actor, speaker) = run::with(|run| (run.thread().actor, run.thread().speaker()));
    let (span, _) = stacks::script_span();
    with(|recorder| {
        (
            recorder.actors[actor].parked_at,
            recorder.actors[speaker].parked_at,
        ) = (span, span)
    });
}

/// The next step has been chosen.
#[inline]
pub fn chosen() {
    route::chosen();
    with(|recorder| {
        let Some((held, past, until)) = run::with(|run| {
            let hold = run.hold?;
            Some((
                run.threads[hold.thread].actor,
                (hold.period.and_then(|period| period.past)).map(|past| run.threads[past].actor),
                hold.period.map_or(0.0, |period| run::seconds(period.until)),
            ))
        }) else {
            return;
        };
        let (thread, span, after) = (
            ThreadIndex(held as u32),
            recorder.actors[held].parked_at,
            recorder.recording.events.len(),
        );
        let delay = recorder.recording.hold_up.get_or_insert(Delay {
            thread,
            span,
            after,
            from: 0.0,
            until: 0.0,
            past: None,
            timer: false,
        });
        // Only at a new stop is the sleeper still where it slept.
        if std::mem::replace(&mut delay.until, until) != until {
            delay.past =
                past.map(|past| (ThreadIndex(past as u32), recorder.actors[past].parked_at));
        }
    });
}

/// A timer of the running event loop is put off.
pub fn timer_late(until: f64) {
    let (actor, from) = run::with(|run| (run.thread().actor, run::seconds(run.clock)));
    with(|recorder| {
        let (thread, after) = (ThreadIndex(actor as u32), recorder.recording.events.len());
        recorder.recording.hold_up = Some(Delay {
            thread,
            span: Span::default(),
            after,
            from,
            until,
            past: None,
            timer: true,
        });
    });
}

/// Takes the running thread's stack as the run ends.
pub fn last_look(vm: &VirtualMachine) {
    let Some(fresh) = with(|recorder| {
        recorder.close_threads();
        let actor = &mut recorder.actors[run::with(|run| run.thread().actor)];
        !std::mem::replace(&mut actor.looked_at, true)
    }) else {
        return;
    };
    if fresh {
        let stack = stacks::current(vm);
        learn_locals(vm);
        let (actor, speaker) = run::with(|run| (run.thread().actor, run.thread().speaker()));
        with(|recorder| {
            recorder.recording.threads[speaker].stack = stack.clone();
            recorder.recording.threads[actor].stack = stack;
        });
    }
}

pub fn task_resumed(task: usize, vm: &VirtualMachine) {
    let begun = with(|recorder| {
        recorder.recording.threads[task].state = State::Ready;
        std::mem::replace(&mut recorder.actors[task].begun, true)
    });
    if begun == Some(false) {
        add(Op::Begin, None, Telling::default(), vm);
    }
}

/// The running task is being resumed only to raise `CancelledError` at its await.
pub fn task_cancelled(vm: &VirtualMachine) {
    let task = speaker();
    let Some((place, span, stack)) = with(|recorder| {
        let Actor {
            place, parked_at, ..
        } = recorder.actors[task];
        (
            place,
            parked_at,
            recorder.recording.threads[task].stack.clone(),
        )
    }) else {
        return;
    };
    let telling = Telling {
        call: Some("cancel"),
        tested: false,
    };
    add(Op::GiveUp, place, telling, vm).inspect(|note| {
        note.edit(|event| (event.span, event.library, event.stack) = (span, false, stack.clone()))
    });
}

/// `awaits` is what the running task now waits for, its kind, and the method.
pub fn task_left(done: bool, awaits: Option<(&PyObject, &str, &str)>, vm: &VirtualMachine) {
    if !is_on() || run::with(|run| run.ending.is_some()) {
        return;
    }
    if done {
        return thread_ended(vm);
    }
    let task = speaker();
    let owner = with(|recorder| recorder.actors[task].owner.clone()).flatten();
    let coroutine = owner.and_then(|owner| attribute(&owner, "_coro", vm));
    let (stack, variables) = stacks::suspended(coroutine, vm);
    let edges = names::from_locals(variables, task, vm);
    let span = stack
        .iter()
        .find(|frame| frame.library.is_none())
        .map(|frame| frame.span)
        .unwrap_or_default();
    let on = awaits.and_then(|(owner, kind, _)| {
        let id = crate::objects::lookup(owner)?.id;
        with(|recorder| recorder.names.place(id, Label::Sync(kind.into())))
    });
    let call = awaits.map(|(_, _, call)| call);
    let note = add(
        Op::Suspend,
        on,
        Telling {
            call,
            tested: false,
        },
        vm,
    );
    note.inspect(|note| {
        note.edit(|event| (event.span, event.library, event.stack) = (span, false, stack.clone()))
    });
    with(|recorder| {
        recorder.names.learn(edges);
        let state = on
            .zip(call)
            .map_or(State::Sleeping, |(on, call)| State::Blocked {
                on,
                call: Call::named(call),
                timed: false,
            });
        recorder.actors[task].parked_at = span;
        (
            recorder.recording.threads[task].state,
            recorder.recording.threads[task].stack,
        ) = (state, stack);
    });
}
