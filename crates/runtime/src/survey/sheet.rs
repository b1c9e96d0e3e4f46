//! Works out the effect of each step of one surveyed run.

mod accesses;
mod files;
mod pseudo;
mod sharing;

use photofinish_program::{
    self as program, Effect, Manner, Obstacle, Part, Place, Setup, Standing,
};
use rustc_hash::FxHashMap;
use rustpython_vm::{PyObjectRef, VirtualMachine};

use self::files::add_files_left;
use self::pseudo::{add_unfinished_lines, settle_end};
use super::describe::Description;
use super::groundwork::Groundwork;
use super::names::{Names, digest};
use super::standing;
use crate::module::Gates;
use crate::run::{self, Wait};

const INDESCRIBABLE: Obstacle = Obstacle::Indescribable;

pub struct Sheet {
    pub(super) names: Names,
    /// Makes the names of this run's first objects differ under other random values, and in a sketch.
    salt: u64,
    /// How many threads have been reported. The main thread is there from the start.
    threads: usize,
    /// By name, the value of each cell that has been written. `None` is like no other.
    written: FxHashMap<u64, FxHashMap<Part, Option<u64>>>,
    /// How many times a write has shared objects. That count is a part of the cell's value.
    sharings: FxHashMap<Place, u32>,
    pub(super) stored: Vec<PyObjectRef>,
    pub(super) returned: Vec<PyObjectRef>,
}

impl Sheet {
    pub fn new(groundwork: Box<Groundwork>, setup: &Setup) -> Self {
        let is_sketched = setup.manner == Manner::Sketched;
        Self {
            salt: digest((groundwork.salt, setup.values, setup.value_set, is_sketched)),
            names: Names::new(groundwork),
            threads: 1,
            written: FxHashMap::default(),
            sharings: FxHashMap::default(),
            stored: Vec::new(),
            returned: Vec::new(),
        }
    }

    /// With no `wait`, it is the script's last step.
    pub fn effect(&mut self, wait: Option<Wait>, vm: &VirtualMachine) -> Result<Effect, Obstacle> {
        let (trail, accesses, coarse) = run::with(|run| {
            let trail = std::mem::take(&mut run.trail);
            let (accesses, coarse) = run.accesses();
            (trail, accesses.to_vec(), coarse)
        });
        let mut effect = Effect {
            output: trail.output,
            works: trail.works,
            turns_for_ever: trail.turns_for_ever,
            ends: wait.is_none(),
            coarse,
            ..Effect::default()
        };
        let is_first = self.threads == 1;
        if is_first {
            self.share_first_objects(vm);
        }
        self.add_accesses(&accesses, &mut effect, vm)?;
        self.add_started(&mut effect, vm)?;
        self.add_returned(&mut effect);
        settle_end(&mut effect);
        add_files_left(&mut effect)?;
        self.stored.clear();
        match wait {
            None => add_unfinished_lines(&mut effect)?,
            Some(wait) => effect.next = self.standing(wait, vm)?,
        }
        if is_first {
            effect.next.digest = Some(self.salt);
        }
        Ok(effect)
    }

    fn add_started(&mut self, effect: &mut Effect, vm: &VirtualMachine) -> Result<(), Obstacle> {
        while let Some((id, signature, daemon, wait, given)) = run::with(|run| {
            let thread = run.threads.get(self.threads)?;
            let body = thread.body.iter().map(|(body, _)| body);
            let given: Vec<_> = body.chain(&thread.owner).cloned().collect();
            Some((
                thread.id,
                thread.signature,
                thread.daemon,
                thread.wait,
                given,
            ))
        }) {
            self.threads += 1;
            // Whether the script's end then waits for it is in no cell.
            if !daemon && run::with(|run| run.thread().daemon) {
                return Err(INDESCRIBABLE);
            }
            self.share(&given, signature, vm)?;
            // It reads its target and arguments with no access.
            let fields = given
                .last()
                .and_then(|owner| owner.dict())
                .ok_or(INDESCRIBABLE)?
                .values_vec();
            self.share(&fields, !signature, vm)?;
            let mut description = Description::new(&mut self.names, vm);
            description.fact(daemon);
            description.all(given.iter().chain(&fields));
            let digest = Some(description.digest());
            effect.started.push((
                id,
                Standing {
                    digest,
                    wait: self.wait(wait)?,
                },
            ));
        }
        Ok(())
    }

    fn standing(&mut self, wait: Wait, vm: &VirtualMachine) -> Result<Standing, Obstacle> {
        Ok(Standing {
            digest: match wait {
                Wait::Ended => Some(0),
                _ => standing::digest(&mut self.names, vm),
            },
            wait: match run::with(|run| run.thread().is_at_turn) {
                true => program::Wait::Turn,
                false => self.wait(wait)?,
            },
        })
    }

    fn wait(&mut self, wait: Wait) -> Result<program::Wait, Obstacle> {
        let (gate, bit, timeout) = match wait {
            Wait::Nothing | Wait::Spin => return Ok(program::Wait::Nothing),
            Wait::Ended => return Ok(program::Wait::Ended),
            Wait::Until(time) => return Ok(program::Wait::Sleep(time)),
            Wait::Gate {
                gate,
                bit,
                deadline,
            } => (gate, bit, deadline),
        };
        let (id, is_open) = run::with(|run| (run.gate(gate).object, run.is_open(gate, bit)));
        let gates = self.names.object(id).ok_or(INDESCRIBABLE)?;
        let Some(object) = self.names.of(&gates) else {
            // No other thread can open or shut it.
            return match timeout {
                _ if is_open => Ok(program::Wait::Nothing),
                Some(time) => Ok(program::Wait::Sleep(time)),
                None => Ok(program::Wait::Gate {
                    object: 0,
                    bit,
                    open_at_first: false,
                    is_lock: false,
                    timeout,
                }),
            };
        };
        let first = self.first_cells(&gates, object)?.ok_or(INDESCRIBABLE)?;
        let open_at_first = first
            .get(&Part::Shape)
            .is_some_and(|open| open & u64::from(bit) != 0);
        Ok(program::Wait::Gate {
            object,
            bit,
            open_at_first,
            is_lock: !gates.downcastable::<Gates>()
                && run::with(|run| run.gate(gate).thread.is_none()),
            timeout,
        })
    }
}
