//! Threads: what each waits for, and how one starts and ends.

use photofinish_program::{Ending, Limit, ObjectId, Part, Point, Position, Role, ThreadId};
use photofinish_syntax::site::Grain;
use rustc_hash::FxHashMap;
use rustpython_vm::PyObjectRef;
use rustpython_vm::builtins::PyDictRef;

use super::gil::GilWindow;
use super::loops::Habits;
use super::{GateIndex, NOT_RUNNING, REGISTRY, RunState, STARTED, THREAD_LIMIT, Time};
use crate::digest;
use crate::fibers::Fiber;
use crate::frames::FrameKey;
use crate::hooks::Operation;
use crate::survey::Native;

pub const MAIN: usize = 0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Wait {
    #[default]
    Nothing,
    Gate {
        gate: GateIndex,
        bit: u8,
        deadline: Option<Time>,
    },
    Until(Time),
    /// For anything to change.
    Spin,
    Ended,
}

pub struct Thread {
    pub id: ThreadId,
    /// Depends on the thread's path alone, unlike `id`.
    pub signature: u64,
    /// Its number in a story, and that of the task that it is running, if any.
    pub actor: usize,
    pub task: Option<usize>,
    pub daemon: bool,
    pub children: Vec<usize>,
    pub handle: Option<GateIndex>,
    pub owner: Option<PyObjectRef>,
    /// Taken when it first runs.
    pub body: Option<(PyObjectRef, Vec<PyObjectRef>)>,
    pub fiber: Option<Fiber>,
    pub wait: Wait,
    /// The script's last operation.
    pub position: Position,
    /// That operation's hook, until it has come to a step.
    pub hook: Option<usize>,
    /// The step that it takes next.
    pub(super) point: Point,
    pub(super) occurrences: FxHashMap<Position, u32>,
    /// How many times it has reached a step.
    pub steps: u64,
    /// How many objects it has numbered.
    pub serial: u32,
    pub(super) gil: GilWindow,
    pub operations: Vec<Operation>,
    /// The subject of each frame's latest `match`.
    pub subjects: Vec<(FrameKey, PyObjectRef)>,
    pub(super) habits: Habits,
    /// That of its latest hook.
    pub grain: Grain,
    /// Its latest access is the library's own business, which stories leave out.
    pub muted: bool,
    pub is_at_added_step: bool,
    /// How many loops it has opened, in a sketched run, and whether it is between two turns of one.
    pub opened_loops: u8,
    pub is_at_turn: bool,
    /// The interpreter is matching a pattern, which one coarse step stands for.
    pub is_in_pattern: bool,
    /// The addresses of the objects that its hook is about to get an attribute of, call and subscript.
    pub expected: usize,
    pub expected_callee: usize,
    pub expected_container: usize,
    pub stash: Option<PyObjectRef>,
    /// What it has written to standard output and standard error, and has yet to send.
    pub held_output: [String; 2],
    /// How many calls of `print` it is in.
    pub printing: u32,
    /// It waits with a timeout that no hold-up may make fire.
    pub patient: bool,
    /// By the main thread.
    pub joined: bool,
    /// It has read an integer for a sum, and nothing has seen that but the addition.
    pub is_adding: bool,
    /// The frame for which a getter or a setter has just relayed a value, and in which step.
    pub relayed: Option<(FrameKey, u64)>,
    /// That of the call which it is in.
    pub role: Role,
    /// It belongs to a pool, and has come for a task.
    pub is_worker: bool,
    pub is_in_task: bool,
    /// Stands for the last task or item that it took, which its random values go with.
    pub deal: Option<u64>,
    /// How many queues and pools it has made since.
    pub dealers: u64,
    pub(super) steps_before_cycle: u64,
    /// In a surveyed run, the calls of native code that it is inside, and how often it has read the
    /// clock for the script.
    pub natives: Vec<Native>,
    pub readings: u32,
    pub timers: u32,
    pub state: Option<PyDictRef>,
}

impl Thread {
    pub(super) fn main() -> Self {
        Self::new(ThreadId::MAIN, 0, 0)
    }

    fn new(id: ThreadId, signature: u64, actor: usize) -> Self {
        Self {
            id,
            signature,
            actor,
            task: None,
            daemon: false,
            children: Vec::new(),
            handle: None,
            owner: None,
            body: None,
            fiber: None,
            wait: Wait::Nothing,
            position: Position::default(),
            hook: None,
            point: Point::default(),
            occurrences: FxHashMap::default(),
            steps: 0,
            serial: 0,
            gil: GilWindow::AT_START,
            operations: Vec::new(),
            subjects: Vec::new(),
            habits: Habits::default(),
            grain: Grain::Usual,
            muted: false,
            is_at_added_step: false,
            opened_loops: 0,
            is_at_turn: false,
            is_in_pattern: false,
            expected: 0,
            expected_callee: 0,
            expected_container: 0,
            stash: None,
            held_output: Default::default(),
            printing: 0,
            patient: false,
            joined: false,
            is_adding: false,
            relayed: None,
            role: Role::Plain,
            is_worker: false,
            is_in_task: false,
            deal: None,
            dealers: 0,
            steps_before_cycle: 0,
            natives: Vec::new(),
            readings: 0,
            timers: 0,
            state: None,
        }
    }

    /// It passes a place where the GIL can change hands.
    #[inline]
    pub fn pass_gil_check(&mut self) {
        self.gil.pass_check();
    }

    pub fn is_at_yield_point(&self) -> bool {
        self.gil.is_open()
    }

    /// The same, unless the code of its latest hook is C in CPython.
    #[inline]
    pub fn pass_gil_check_in_python(&mut self) {
        if self.grain != Grain::BuiltIn {
            self.pass_gil_check();
        }
    }

    pub fn speaker(&self) -> usize {
        self.task.unwrap_or(self.actor)
    }

    /// What `get_ident` gives.
    pub fn ident(&self) -> u64 {
        0x7f00_0000_0000 | (digest::mix(self.signature, 0) & 0xff_ffff_f000) | 0x6c0
    }

    #[inline]
    pub fn next_id(&mut self) -> ObjectId {
        self.serial += 1;
        ObjectId::Made {
            thread: self.id.0,
            serial: self.serial - 1,
        }
    }
}

impl RunState {
    /// Numbers a new thread or task. `None` ends the run, which has too many.
    pub fn new_actor(&mut self) -> Option<usize> {
        if self.actors - self.finished_tasks > THREAD_LIMIT {
            self.end(Ending::Limit(Limit::Threads));
            return None;
        }
        self.actors += 1;
        Some(self.actors - 1)
    }

    /// Starts a thread, within the current step.
    pub fn spawn(
        &mut self,
        actor: usize,
        handle: GateIndex,
        (owner, body): (PyObjectRef, PyObjectRef),
        daemon: bool,
    ) -> usize {
        let index = self.threads.len();
        if index == 1 {
            self.facts.prologue = self.length;
        }
        // The script's end looks for these with no access.
        self.trail.is_obscure |= self.threads[self.current].daemon;
        let parent = &mut self.threads[self.current];
        parent.children.push(index);
        let nth = parent.children.len() as u32;
        let id = self.paths.child(parent.id, nth);
        self.threads.push(Thread {
            daemon,
            handle: Some(handle),
            owner: Some(owner),
            body: Some((body, Vec::new())),
            ..Thread::new(
                id,
                digest::mix(self.threads[self.current].signature, nth.into()),
                actor,
            )
        });
        self.come_to_step(
            index,
            Wait::Gate {
                gate: handle,
                bit: STARTED,
                deadline: None,
            },
        );
        self.gate(handle).thread = Some(index);
        self.set_gates(handle, STARTED);
        self.touch(REGISTRY, Part::Key(self.threads[index].signature), true);
        self.changed(None);
        index
    }

    /// Takes the threads of a run that is over, with all that they hold.
    pub fn take_threads(&mut self) -> Vec<Thread> {
        self.current = MAIN;
        std::mem::replace(&mut self.threads, vec![Thread::main()])
    }

    /// Lets the running thread be joined.
    pub fn mark_ended(&mut self) {
        if let Some(handle) = self.thread().handle {
            self.set_gates(handle, STARTED | NOT_RUNNING);
        }
        if self.current != MAIN {
            self.touch(
                REGISTRY,
                Part::Key(self.threads[self.current].signature),
                true,
            );
        }
        self.thread().habits.turns.clear();
        self.changed(None);
    }

    /// The running thread has waited for the thread of `handle` to end.
    pub fn note_join(&mut self, handle: GateIndex) {
        if let (Some(index), MAIN) = (self.gate(handle).thread, self.current) {
            let is_new = !std::mem::replace(&mut self.threads[index].joined, true);
            self.joined += usize::from(is_new && index != MAIN);
        }
    }

    /// The threads that are alive, and the main thread, in an order that no schedule changes.
    pub fn living(&self) -> Vec<usize> {
        let (mut found, mut pending) = (Vec::new(), vec![MAIN]);
        while let Some(index) = pending.pop() {
            found.extend((self.threads[index].wait != Wait::Ended).then_some(index));
            pending.extend(self.threads[index].children.iter().rev());
        }
        found
    }
}
