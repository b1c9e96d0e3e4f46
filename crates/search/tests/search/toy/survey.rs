//! A toy's steps by value.

use std::hash::{DefaultHasher, Hash, Hasher};

use photofinish_search::{Access, Effect, ObjectId, Part, Place, Standing, ThreadId, Wait};

use super::{ENDED, OPEN, Op, SCRIPT_END, State, TABLE, Toy, made};

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn place(object: ObjectId, part: Part) -> Place {
    let object = digest(object);
    Place { object, part }
}

/// Each holds 0 at first. A semaphore's gate is open then, and a worker's are shut.
fn cells(state: &State) -> Vec<(Place, u64)> {
    let mut cells = vec![(place(SCRIPT_END, Part::Key(0)), state.over.into())];
    let mut add = |object, part, value: u32| cells.push((place(object, part), value.into()));
    for (&value, n) in state.variables.iter().zip(0..) {
        add(made(n), Part::Key(0), value);
    }
    for (&there, key) in state.table.iter().zip(0..) {
        add(TABLE, Part::Key(key), there.into());
    }
    for (&units, n) in state.units.iter().zip(10..) {
        add(made(n), Part::Key(0), units ^ 1);
        add(made(n), Part::Shape, (units == 0).into());
    }
    for (&life, n) in state.life.iter().zip(20..).skip(1) {
        add(made(n), Part::Shape, life.into());
    }
    cells
}

impl Toy {
    pub(super) fn first_effect(&self, state: &State) -> Effect {
        let next = Standing {
            digest: Some(0),
            ..self.standing(state, 0)
        };
        Effect {
            next,
            ..Effect::default()
        }
    }

    pub(super) fn effect(
        &self,
        before: &State,
        after: &State,
        thread: usize,
        accesses: &[Access],
    ) -> Effect {
        let reads = Vec::from_iter(accesses.iter().map(|it| place(it.object, it.part)));
        let cells = cells(after).into_iter().zip(cells(before));
        let changed = cells
            .filter(|(new, old)| new != old)
            .map(|((place, value), _)| (place, Some(value)));
        let started =
            (0..self.code.len()).filter(|&it| before.life[it] == 0 && after.life[it] != 0);
        Effect {
            writes: changed
                .filter(|(cell, _)| reads.iter().any(|it| it.object == cell.object))
                .collect(),
            next: self.standing(after, thread),
            started: started
                .map(|it| (ThreadId(it as u32), self.standing(after, it)))
                .collect(),
            output: after.output.get(before.output.len()).map_or(0, digest),
            works: true,
            ends: after.over,
            coarse: self.coarse.then_some(1),
            reads,
            ..Effect::default()
        }
    }

    /// A sleep must be followed by a step with no gate.
    fn standing(&self, state: &State, thread: usize) -> Standing {
        let gate = |serial, bit, open_at_first| Wait::Gate {
            object: digest(made(serial)),
            bit,
            open_at_first,
            is_lock: false,
            timeout: None,
        };
        let (op, line) = (
            self.op(state, thread),
            self.point(state, thread).position.line,
        );
        let is_clear = op == Some(Op::Begin) || !self.opaque_lines.contains(&line);
        Standing {
            digest: is_clear.then(|| digest((line, state.registers[thread]))),
            wait: match op {
                None => Wait::Ended,
                Some(_) if state.wakes[thread] > 0 => Wait::Sleep(state.wakes[thread].into()),
                Some(Op::Join(other)) => gate(20 + other, ENDED, false),
                Some(Op::Acquire(n) | Op::Watch(n)) => gate(10 + n, OPEN, true),
                Some(_) => Wait::Nothing,
            },
        }
    }
}
