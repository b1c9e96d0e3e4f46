//! Small threaded programs that run without Python, and every class of their schedules.

mod survey;

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use photofinish_search::{
    Access, AccessKind, Assumption, Assumptions, Choice, Ending, Fingerprint, Gate, Held, HoldUp,
    Limit, Manner, ObjectId, Outcome, Part, Pending, Point, Position, Program, Role, Run, Setup,
    SharedScheduler, Step, ThreadId, Threads,
};

/// Each thread has one register. A number names a variable, a semaphore or a thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Begin,
    Read(u32),
    /// Writes the register plus one.
    Write(u32),
    /// The two steps of adding one, which leave nothing in the register.
    Addend(u32),
    Sum(u32),
    /// Reads, and skips so many operations unless the value is 0.
    SkipIfSet(u32, usize),
    /// Writes the variable that the register picks.
    WriteIndirect,
    /// Reads a variable and then the one that its value picks, in one step.
    Follow(u32),
    SetDefault(u32),
    Remove(u32),
    Size,
    Acquire(u32),
    /// Skips so many operations if it fails.
    TryAcquire(u32, usize),
    Release(u32),
    /// Waits until it could acquire, and changes nothing.
    Watch(u32),
    Peek(u32),
    Start(u32),
    Join(u32),
    IsAlive(u32),
    Sleep(u32),
    /// Reads, and fails unless the value is at least the second number.
    AssertAtLeast(u32, u32),
    Print(u32),
    /// Puts the number of the set of values in the register.
    Draw,
    End,
}

#[derive(Debug, Default)]
pub struct Toy {
    pub code: Vec<Vec<Op>>,
    pub daemon: Option<usize>,
    /// Variables are objects that are numbered as they are first touched.
    pub found_objects: bool,
    /// No step reports its accesses to this variable.
    pub hidden: Option<u32>,
    /// Every step says that it could be paused between its accesses.
    pub coarse: bool,
    /// A survey knows a thread that stands on one of these lines only by its history.
    pub opaque_lines: Vec<u32>,
    /// The lines that are yield points. `None` means all of them.
    pub yield_lines: Option<Vec<u32>>,
    /// The class and the values of each whole run so far.
    pub ends: Vec<(u64, Values)>,
    pub threads: Threads,
}

const VARIABLES: u32 = 3;
const TABLE: ObjectId = made(100);
const SCRIPT_END: ObjectId = made(101);
const OPEN: u8 = 1;
const ENDED: u8 = 2;

const fn made(serial: u32) -> ObjectId {
    ObjectId::Made { thread: 0, serial }
}

#[derive(Debug, Clone, Default)]
struct State {
    next: Vec<usize>,
    registers: Vec<u32>,
    wakes: Vec<u32>,
    /// Of each thread: `OPEN` once started, and `ENDED`.
    life: Vec<u8>,
    variables: [u32; VARIABLES as usize],
    table: [bool; 2],
    units: [u32; 2],
    found: Vec<u32>,
    now: u32,
    over: bool,
    failed: bool,
    output: Vec<String>,
    history: Vec<(usize, Rc<[Access]>)>,
    class: u64,
    hold_up: Option<HoldUp>,
    /// How many deadlines the hold-up could choose from.
    held_among: u32,
    value_set: u32,
}

/// The registers and the variables.
pub type Values = Vec<u32>;

impl State {
    fn end(&self) -> (u64, Values) {
        (self.class, [&self.registers[..], &self.variables].concat())
    }
}

impl Toy {
    /// The main thread starts the workers, runs `middle`, joins them and runs `last`.
    pub fn new(workers: Vec<Vec<Op>>, middle: &[Op], last: &[Op]) -> Self {
        let numbers = 1..=workers.len() as u32;
        let mut main: Vec<_> = numbers.clone().map(Op::Start).collect();
        main.extend(middle);
        main.extend(numbers.map(Op::Join));
        main.extend(last);
        main.push(Op::End);
        let framed = |ops: Vec<Op>| [vec![Op::Begin], ops, vec![Op::End]].concat();
        Self {
            code: [main]
                .into_iter()
                .chain(workers.into_iter().map(framed))
                .collect(),
            ..Self::default()
        }
    }

    fn start(&self, hold_up: Option<HoldUp>) -> State {
        let count = self.code.len();
        let mut life = vec![0; count];
        life[0] = OPEN;
        State {
            next: vec![0; count],
            registers: vec![0; count],
            wakes: vec![0; count],
            life,
            units: [1, 1],
            hold_up,
            ..State::default()
        }
    }

    fn op(&self, state: &State, thread: usize) -> Option<Op> {
        let op = self.code[thread].get(state.next[thread]);
        op.copied().filter(|_| state.life[thread] != 0)
    }

    fn point(&self, state: &State, thread: usize) -> Point {
        let line = state.next[thread] as u32 + 1;
        Point {
            position: Position { line, column: 0 },
            occurrence: 0,
        }
    }

    /// The gate that a thread's next step needs, and whether it is open.
    fn gate(&self, state: &State, thread: usize) -> Option<(Gate, bool)> {
        let (serial, bit, open) = match self.op(state, thread)? {
            Op::Begin => (20 + thread as u32, OPEN, true),
            Op::Join(other) => (20 + other, ENDED, state.life[other as usize] & ENDED != 0),
            Op::Acquire(n) | Op::Watch(n) => (10 + n, OPEN, state.units[n as usize] > 0),
            _ => return None,
        };
        let object = made(serial);
        Some((Gate { object, bit }, open))
    }

    fn awake(&self, state: &State) -> Vec<usize> {
        let awake = |&t: &usize| self.op(state, t).is_some() && state.wakes[t] <= state.now;
        (0..self.code.len()).filter(awake).collect()
    }

    fn ready(&self, state: &State) -> Vec<usize> {
        let mut ready = self.awake(state);
        ready.retain(|&t| !state.over && self.gate(state, t).is_none_or(|(_, open)| open));
        ready
    }

    fn deadlines(&self, state: &State) -> BTreeSet<u32> {
        let pending = |&wake: &u32| wake > state.now && !state.over;
        state.wakes.iter().copied().filter(pending).collect()
    }

    fn step(&self, state: &mut State, thread: usize) -> Vec<Access> {
        let op = self.op(state, thread).unwrap();
        let (units, life) = (state.units, state.life.clone());
        let access = |object, part, write, open_gates| Access {
            object,
            part,
            kind: AccessKind::write_if(write),
            open_gates,
        };
        let variable = |n, write| access(made(n), Part::Key(0), write, 0);
        let semaphore = |n: u32, write| {
            access(
                made(10 + n),
                Part::Whole,
                write,
                u8::from(units[n as usize] > 0),
            )
        };
        let handle = |n: u32, write| access(made(20 + n), Part::Whole, write, life[n as usize]);
        let entry = |part, write| access(TABLE, part, write, 0);
        let register = &mut state.registers[thread];
        let mut skip = 0;
        let mut accesses = match op {
            Op::Begin => vec![handle(thread as u32, false)],
            Op::Read(n)
            | Op::Addend(n)
            | Op::SkipIfSet(n, _)
            | Op::AssertAtLeast(n, _)
            | Op::Print(n) => {
                *register = state.variables[n as usize];
                match op {
                    Op::SkipIfSet(_, count) if *register != 0 => skip = count,
                    Op::AssertAtLeast(_, least) => state.failed |= *register < least,
                    Op::Print(_) => state.output.push(register.to_string()),
                    _ => {}
                }
                vec![variable(n, false)]
            }
            Op::Write(_) | Op::WriteIndirect => {
                let n = if let Op::Write(n) = op {
                    n
                } else {
                    *register % VARIABLES
                };
                state.variables[n as usize] = *register + 1;
                vec![variable(n, true)]
            }
            Op::Sum(n) => {
                state.variables[n as usize] = std::mem::take(register) + 1;
                vec![variable(n, true)]
            }
            Op::Follow(n) => {
                let target = (n + 1 + state.variables[n as usize]) % VARIABLES;
                *register = state.variables[target as usize];
                vec![variable(n, false), variable(target, false)]
            }
            Op::SetDefault(key) | Op::Remove(key) => {
                let wanted = op == Op::SetDefault(key);
                let changes = std::mem::replace(&mut state.table[key as usize], wanted) != wanted;
                *register = u32::from(changes);
                let shape = changes.then(|| entry(Part::Shape, true));
                [entry(Part::Key(key.into()), changes)]
                    .into_iter()
                    .chain(shape)
                    .collect()
            }
            Op::Size => {
                *register = state.table.iter().filter(|&&there| there).count() as u32;
                vec![entry(Part::Whole, false)]
            }
            Op::Acquire(n) | Op::TryAcquire(n, _) => {
                match op {
                    Op::TryAcquire(_, count) if units[n as usize] == 0 => skip = count,
                    _ => state.units[n as usize] -= 1,
                }
                vec![semaphore(n, true)]
            }
            Op::Release(n) => {
                state.units[n as usize] += 1;
                vec![semaphore(n, true)]
            }
            Op::Watch(n) | Op::Peek(n) => {
                *register = units[n as usize];
                vec![semaphore(n, false)]
            }
            Op::Start(n) => {
                state.life[n as usize] = OPEN;
                vec![handle(n, true)]
            }
            Op::Join(n) | Op::IsAlive(n) => {
                *register = life[n as usize].into();
                vec![handle(n, false)]
            }
            Op::Draw => {
                *register = state.value_set;
                vec![]
            }
            Op::Sleep(time) => {
                state.wakes[thread] = state.now + time;
                vec![]
            }
            Op::End if thread == 0 => {
                state.over = true;
                vec![access(SCRIPT_END, Part::Whole, true, 0)]
            }
            Op::End => {
                state.life[thread] |= ENDED;
                vec![handle(thread as u32, true)]
            }
        };
        if self.daemon == Some(thread) {
            accesses.push(access(SCRIPT_END, Part::Whole, false, 0));
        }
        state.next[thread] += 1 + skip;

        // A class is fixed by how many conflicting steps of each thread come before each step.
        let mut before = vec![0; self.code.len()];
        for (other, theirs) in &state.history {
            let conflict = accesses
                .iter()
                .any(|a| theirs.iter().any(|b| a.conflicts_with(b)));
            before[*other] += u32::from(conflict || *other == thread);
        }
        let mut hasher = DefaultHasher::new();
        (thread, before, state.now, &accesses).hash(&mut hasher);
        state.class = state.class.wrapping_add(hasher.finish());
        state.history.push((thread, accesses[..].into()));
        accesses
    }

    /// The threads that can go, once the clock has moved as far as it must. `None` for a void run.
    fn settle(&self, state: &mut State, mut barrier: impl FnMut(&State)) -> Option<Vec<usize>> {
        loop {
            let mut ready = self.ready(state);
            let held = state.hold_up.filter(|held| {
                let thread = held.thread.index();
                ready.contains(&thread) && held.what == Held::Step(self.point(state, thread))
            });
            ready.retain(|&thread| held.is_none_or(|held| held.thread.index() != thread));
            if !ready.is_empty() {
                return Some(ready);
            }
            let pending = self.deadlines(state);
            if let Some(held) = held {
                (state.held_among, state.hold_up) = (pending.len() as u32, None);
                state.wakes[held.thread.index()] = *pending.iter().nth(held.deadline as usize)?;
            }
            let Some(&next) = pending.first() else {
                return Some(ready);
            };
            barrier(state);
            state.now = next;
        }
    }

    /// Tries every step from every state, and gives the class and the values of each whole run.
    pub fn every_end(&self, hold_up: Option<HoldUp>) -> BTreeSet<(u64, Values)> {
        self.every(hold_up, State::end)
    }

    /// The same for each run's output, or that it fails or is stuck.
    pub fn every_result(&self) -> BTreeSet<String> {
        self.every(None, |state| match state {
            State { failed: true, .. } => "fails".into(),
            State { over: false, .. } => "stuck".into(),
            _ => {
                let mut lines = state.output.clone();
                lines.sort();
                lines.join("\n")
            }
        })
    }

    fn every<T: Ord>(&self, hold_up: Option<HoldUp>, end: impl Fn(&State) -> T) -> BTreeSet<T> {
        let (mut ends, mut seen) = (BTreeSet::new(), HashSet::new());
        let mut left = vec![self.start(hold_up)];
        while let Some(mut state) = left.pop() {
            let Some(ready) = self.settle(&mut state, |_| {}) else {
                continue;
            };
            ends.extend(ready.is_empty().then(|| end(&state)));
            for thread in ready {
                let mut next = state.clone();
                self.step(&mut next, thread);
                left.extend(seen.insert(next.class).then_some(next));
            }
        }
        ends
    }

    fn pending(&self, state: &State) -> Vec<Pending> {
        let pending = |thread| Pending {
            thread: ThreadId(thread as u32),
            point: self.point(state, thread),
            needs: self
                .gate(state, thread)
                .and_then(|(gate, open)| (!open).then_some(gate)),
        };
        self.awake(state).into_iter().map(pending).collect()
    }

    fn rename(&self, state: &mut State, accesses: &mut [Access]) {
        for access in accesses.iter_mut().filter(|_| self.found_objects) {
            if let ObjectId::Made {
                serial: n @ ..VARIABLES,
                ..
            } = access.object
            {
                if !state.found.contains(&n) {
                    state.found.push(n);
                }
                let serial = state.found.iter().position(|&other| other == n).unwrap() as u32;
                access.object = ObjectId::Found { kind: 0, serial };
            }
        }
    }
}

fn role(op: Op, state: &State) -> Role {
    match op {
        Op::Addend(_) => Role::Addend,
        Op::Sum(_) => Role::Sum,
        Op::Acquire(n) => Role::Enter {
            last: state.units[n as usize] == 1,
        },
        Op::Release(_) => Role::Leave,
        _ => Role::Plain,
    }
}

impl Program for Toy {
    fn run(&mut self, setup: &Setup, scheduler: SharedScheduler) -> Run {
        let mut scheduler = scheduler.borrow_mut();
        let mut state = self.start(setup.hold_up);
        state.value_set = setup.value_set;
        let mut last = 0;
        let is_surveyed = matches!(setup.manner, Manner::Surveyed | Manner::Sketched);
        if is_surveyed {
            scheduler.surveyed(Ok(&self.first_effect(&state)));
        }
        let ending = loop {
            if state.over || (state.failed && setup.stop_at_failure) {
                break Ending::Finished;
            }
            if state.history.len() as u64 >= setup.step_bound {
                break Ending::Limit(Limit::Steps);
            }
            let mut blocked = false;
            let ready = self.settle(&mut state, |state| {
                scheduler.barrier(&self.pending(state));
                blocked = true;
            });
            let ready: Vec<_> = match ready {
                None => break Ending::Void,
                Some(ready) if ready.is_empty() => break Ending::Deadlock(Fingerprint(2)),
                Some(ready) => ready.iter().map(|&t| ThreadId(t as u32)).collect(),
            };
            let at = self.op(&state, last).map(|_| self.point(&state, last));
            let line = at.map_or(0, |at| at.position.line);
            let Some(thread) = scheduler.choose(&Choice {
                operation: None,
                is_added: false,
                ready: &ready,
                last: ThreadId(last as u32),
                can_continue: !blocked && ready.contains(&ThreadId(last as u32)),
                at,
                at_yield_point: last == 0
                    || self.yield_lines.as_ref().is_none_or(|l| l.contains(&line)),
            }) else {
                break Ending::Stopped;
            };
            assert!(ready.contains(&thread));
            last = thread.index();
            let (op, point) = (self.op(&state, last).unwrap(), self.point(&state, last));
            let needs = self.gate(&state, last).map(|(gate, _)| gate);
            let (role, before) = (role(op, &state), is_surveyed.then(|| state.clone()));
            let mut accesses = self.step(&mut state, last);
            accesses.retain(|access| Some(access.object) != self.hidden.map(made));
            if let Some(before) = before {
                scheduler.surveyed(Ok(&self.effect(&before, &state, last, &accesses)));
                state.wakes.fill(0);
            }
            self.rename(&mut state, &mut accesses);
            scheduler.stepped(&Step {
                thread,
                point,
                accesses: &accesses,
                needs,
                role,
                follows_values: matches!(op, Op::Follow(_)),
                coarse: self.coarse,
                timed: matches!(op, Op::Sleep(_)),
            });
        };
        scheduler.ended(&self.pending(&state));
        let whole = !matches!(ending, Ending::Stopped | Ending::Void);
        self.ends.extend(whole.then(|| state.end()));
        state.output.sort();
        let mut assumes = Assumptions::default();
        if self.code.concat().contains(&Op::Draw) {
            assumes.add(Assumption::RandomValues);
        }
        Run {
            ending: if state.failed {
                Ending::Failed(Fingerprint(1))
            } else {
                ending
            },
            outcome: Outcome {
                output: state.output.join("\n"),
                ..Outcome::default()
            },
            length: state.history.len() as u64,
            timed: state.wakes.iter().any(|&wake| wake > 0),
            deadlines: state.held_among,
            assumes,
            prologue: 1,
            ..Run::default()
        }
    }

    fn threads(&mut self) -> &mut Threads {
        &mut self.threads
    }
}
