//! Keeps the events of one run, with names and values. Recording must not change the run: it runs
//! none of the script's code, numbers no object, and keeps none alive.

mod actors;
mod exceptions;
mod files;
mod names;
mod naming;
pub mod route;
mod show;
pub mod stacks;

pub use show::is_scripts_own;

use std::rc::Rc;

use photofinish_program::ObjectId;
use photofinish_report::recording::{
    Call, Event, Op, OutputLine, PlaceIndex, Recording, Stack, ThreadIndex, Value, ValueKind,
};
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::PyDictRef;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

pub use actors::*;
pub use exceptions::{came_from_raise, failure, script_lines};
pub use files::on_disk;
pub use names::Label;

use crate::hooks::Telling;
use crate::run::{self, GateIndex};
use crate::state::RUN;
use crate::{mode, objects};

/// Events at the start of a run that always have values and stacks.
const OPENING: usize = 1_000;
/// Steps on either side of a step of interest that have them too.
const NEAR: u32 = 200;

/// A stack with more frames than this is deep.
const DEEP: usize = 60;
/// Frames of deep stacks that one recording describes. Runaway recursion would take minutes.
const DEEP_BUDGET: usize = 30_000;

/// Which events get values and stacks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Detail {
    Everywhere,
    /// Around these steps.
    Near(Vec<u32>),
    /// Only at the start, and the recording has a route.
    Route,
}

pub struct Recorder {
    detail: Detail,
    recording: Recording,
    chart: Option<route::Chart>,
    actors: Vec<actors::Actor>,
    names: names::Names,
    gate_kinds: FxHashMap<GateIndex, Rc<str>>,
    words: FxHashMap<String, Rc<str>>,
    open_files: FxHashMap<ObjectId, PlaceIndex>,

    globals: PyDictRef,
    deep_frames: usize,
    /// Events whose operation had yet to run when they were made, each with its object's address.
    unfinished: Vec<(Note, usize)>,
}

lend!(fn recorder -> Option<Recorder> = RUN.recorder);

#[inline]
pub fn is_on() -> bool {
    RUN.with(|run| run.is_recorded.get())
}

#[inline]
fn with<R>(using: impl FnOnce(&mut Recorder) -> R) -> Option<R> {
    if is_on() {
        recorder(|recorder| recorder.as_mut().map(using))
    } else {
        None
    }
}

/// An event whose values are yet to come.
#[derive(Debug, Clone, Copy)]
pub struct Note {
    index: usize,
    detailed: bool,
}

pub fn start(mut detail: Detail, globals: PyDictRef) {
    if let Detail::Near(steps) = &mut detail {
        steps.sort_unstable();
    }
    let mut fresh = Recorder {
        chart: (detail == Detail::Route).then(route::Chart::default),
        detail,
        recording: Recording::default(),
        actors: Vec::new(),
        names: names::Names::new(globals.as_object()),
        gate_kinds: FxHashMap::default(),
        words: FxHashMap::default(),
        open_files: FxHashMap::default(),

        globals,
        deep_frames: 0,
        unfinished: Vec::new(),
    };
    fresh.add_main();
    recorder(|recorder| *recorder = Some(fresh));
    RUN.with(|run| run.is_recorded.set(true));
}

pub fn finish(vm: &VirtualMachine) -> Option<Recording> {
    learn_globals(vm);
    RUN.with(|run| run.is_recorded.set(false));
    let mut recorder = recorder(Option::take)?;
    recorder.close_actors(vm);
    if let Ok(Some(modules)) = vm.sys_module.dict().get_item_opt("modules", vm) {
        recorder.names.call(&modules, "sys.modules");
    }
    recorder.recording.globals = show::variables(&recorder.globals, vm);
    recorder.recording.places = recorder.names.places(&mut recorder.recording);
    recorder.recording.route = recorder.chart.map(route::Chart::finish);
    recorder.recording.files = run::with(|run| run.changed_files());
    Some(recorder.recording)
}

/// Notes how the script's globals lead to its objects just now.
fn learn_globals(vm: &VirtualMachine) {
    if let Some(globals) = with(|recorder| recorder.globals.clone()) {
        let edges = mode::unobserved(|| names::from_globals(globals.as_object(), vm));
        with(|recorder| recorder.names.learn(edges));
    }
}

/// How many events there have been.
pub fn mark() -> usize {
    with(|recorder| recorder.recording.events.len()).unwrap_or(0)
}

impl Recorder {
    fn word(&mut self, word: &str) -> Rc<str> {
        match self.words.get(word) {
            Some(known) => known.clone(),
            None => self
                .words
                .entry(word.to_owned())
                .or_insert(word.into())
                .clone(),
        }
    }

    fn is_detailed(&self, step: u32) -> bool {
        let steps = match &self.detail {
            Detail::Everywhere => return true,
            Detail::Near(steps) => steps.as_slice(),
            Detail::Route => &[],
        };
        let next = steps.partition_point(|&near| near < step.saturating_sub(NEAR));
        self.recording.events.len() < OPENING
            || steps.get(next).is_some_and(|&near| near <= step + NEAR)
    }

    fn gate_place(&mut self, gate: GateIndex) -> PlaceIndex {
        let kind = self
            .gate_kinds
            .get(&gate)
            .cloned()
            .unwrap_or_else(|| "Lock".into());
        self.names
            .place(run::with(|run| run.gate(gate).owner), Label::Sync(kind))
    }
}

fn add(
    op: Op,
    place: Option<PlaceIndex>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Option<Note> {
    if !mode::observed() || run::with(|run| run.ending.is_some()) {
        return None;
    }
    add_always(op, place, telling, vm)
}

fn add_always(
    op: Op,
    place: Option<PlaceIndex>,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Option<Note> {
    let (speaker, step, time, preempted) = run::with(|run| {
        let preempted = run
            .step
            .preempted
            .take()
            .filter(|&index| index != run.current);
        (
            run.thread().speaker(),
            run.steps,
            run::seconds(run.clock),
            preempted.map(|index| run.threads[index].speaker()),
        )
    });
    let detailed = with(|recorder| recorder.is_detailed(step))?;
    route::event(op);
    finish_announced(vm);
    // Each level of a recursion reads its function's name, so such a read waits for its value.
    let may_wait = op == Op::Read
        && place
            .is_some_and(|place| with(|recorder| recorder.names.is_variable(place)) == Some(true));
    let stack = detailed.then(|| affordable_stack(may_wait, vm)).flatten();
    let (span, library) = stacks::script_span();
    with(|recorder| {
        let event = Event {
            thread: ThreadIndex(speaker as u32),
            step,
            op,
            place,
            span,
            library,
            tested: telling.tested,
            call: telling.call.map(Call::named),
            value: None,
            result: None,
            raised: false,
            stack: stack.unwrap_or_default(),
            time,
            preempted: preempted
                .map(|actor| (ThreadIndex(actor as u32), recorder.actors[actor].parked_at)),
        };
        recorder.recording.events.push(event);
        Note {
            index: recorder.recording.events.len() - 1,
            detailed,
        }
    })
}

fn affordable_stack(only_shallow: bool, vm: &VirtualMachine) -> Option<Stack> {
    let depth = stacks::depth();
    let affordable = depth <= DEEP
        || !only_shallow
            && with(|recorder| {
                recorder.deep_frames += depth;
                recorder.deep_frames <= DEEP_BUDGET
            })?;
    affordable.then(|| stacks::current(vm))
}

/// These events come before their operation, so their values must be taken again after it.
pub fn announced(notes: &[(Note, PyObjectRef)]) {
    with(|recorder| {
        let events = &recorder.recording.events;
        let writes = notes
            .iter()
            .filter(|(note, _)| events[note.index].op == Op::Write);
        recorder.unfinished = writes
            .map(|(note, object)| (*note, object.get_id()))
            .collect();
    });
}

fn finish_announced(vm: &VirtualMachine) {
    for (note, address) in
        with(|recorder| std::mem::take(&mut recorder.unfinished)).unwrap_or_default()
    {
        objects::object_at(address).inspect(|object| note.value(object, vm));
    }
}

#[inline]
pub fn event(
    op: Op,
    object: ObjectId,
    label: impl FnOnce() -> Label,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Option<Note> {
    if !is_on() || run::with(|run| run.thread().muted) {
        return None;
    }
    let label = mode::unobserved(label);
    // The variables that lead to an object may be gone by the time anything else is looked at.
    if with(|recorder| recorder.names.is_stranger(object))? {
        actors::learn_locals(vm);
    }
    add(
        op,
        with(|recorder| recorder.names.place(object, label)),
        telling,
        vm,
    )
}

#[inline]
pub fn gate_event(
    op: Op,
    gate: GateIndex,
    telling: Telling<'_>,
    vm: &VirtualMachine,
) -> Option<Note> {
    add(
        op,
        Some(with(|recorder| recorder.gate_place(gate))?),
        telling,
        vm,
    )
}

#[inline]
pub fn gate_made(gate: GateIndex, kind: &str) {
    with(|recorder| {
        let kind = recorder.word(kind);
        recorder.gate_kinds.insert(gate, kind)
    });
}

/// Says that `attributes` is the dict of `owner`.
pub fn holds_attributes(owner: &PyObject, attributes: ObjectId) {
    with(|recorder| recorder.names.holds_attributes(owner, attributes));
}

/// `line` is that of a function's name, or 0 outside the script.
#[inline]
pub fn entered(line: u32) {
    with(|recorder| recorder.recording.entered.insert(line));
}

pub fn class_named(class: &PyObject, id: ObjectId) {
    with(|recorder| recorder.names.describe(class, id));
}

pub fn printed(text: String, standard_error: bool, vm: &VirtualMachine) {
    let speaker = run::with(|run| run.thread().speaker());
    let note = add(Op::Print, None, Telling::default(), vm);
    note.inspect(|note| note.set_value(Value::new(show::cut(&text), ValueKind::Other)));
    unfinished_line(speaker, standard_error, &text);
}

pub fn unfinished_line(actor: usize, standard_error: bool, text: &str) {
    with(|Recorder { recording, .. }| {
        let (thread, after) = (ThreadIndex(actor as u32), recording.events.len());
        recording.output.push(OutputLine {
            thread,
            after,
            standard_error,
            text: text.to_owned(),
        });
    });
}

pub fn sleeping(seconds: f64, vm: &VirtualMachine) {
    let note = is_on()
        .then(|| {
            add(
                Op::Sleep,
                None,
                Telling {
                    call: Some("sleep"),
                    tested: false,
                },
                vm,
            )
        })
        .flatten();
    let rounded = (seconds * 1e6).round() / 1e6;
    note.inspect(|note| note.set_value(Value::new(rounded.to_string(), ValueKind::Real(rounded))));
}

impl Note {
    fn edit(self, edit: impl FnOnce(&mut Event)) {
        with(|recorder| edit(&mut recorder.recording.events[self.index]));
    }

    fn set_value(self, value: Value) {
        self.edit(|event| event.value = Some(value.into()));
    }

    /// What was read or written. An ellipsis stands for nothing.
    pub fn value(self, value: &PyObject, vm: &VirtualMachine) {
        if self.detailed && !value.is(&vm.ctx.ellipsis) {
            let shown = show::value(value, vm);
            let waited = with(|recorder| {
                let event = &recorder.recording.events[self.index];
                event.op == Op::Read && event.stack.is_empty()
            });
            if waited == Some(true)
                && !value.is_callable()
                && let Some(stack) = affordable_stack(false, vm)
            {
                self.edit(|event| event.stack = stack);
            }
            self.set_value(shown);
            with(|recorder| {
                let Event { place, library, .. } = recorder.recording.events[self.index];
                place.inspect(|&place| {
                    mode::unobserved(|| recorder.names.saw(place, value, library, vm))
                });
            });
        }
    }

    /// What a call gave, where that is not its value.
    pub fn result(self, result: &PyResult, vm: &VirtualMachine) {
        match result {
            // What unwinds a run that is over is no exception of the script's.
            Err(_) => self.edit(|event| event.raised = run::with(|run| run.ending.is_none())),
            Ok(result) if self.detailed && !vm.is_none(result) && !result.is(&vm.ctx.ellipsis) => {
                let shown = show::value(result, vm);
                self.edit(|event| {
                    event.result = (event.value.as_deref() != Some(&shown)).then(|| shown.into());
                });
            }
            Ok(_) => {}
        }
    }

    /// How a read or a write went, which gives its value.
    pub fn outcome(self, result: &PyResult, vm: &VirtualMachine) {
        match result {
            Ok(value) => self.value(value, vm),
            Err(_) => self.result(result, vm),
        }
    }
}
