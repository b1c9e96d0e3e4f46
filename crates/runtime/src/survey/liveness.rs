//! Which of a frame's variables could still be read.
//!
//! A variable is *live* at an instruction if some path from there reads it before it assigns it. The
//! others are left out of a thread's standing, or every turn of a loop would remember the last.
//!
//! Invariant: a variable that the stack borrows from is live, as the stack does not list those.
//!
//! In `seen = visits; visits = seen + 1`, `seen` is dead once the sum has been worked out.

use rustpython_compiler_core::bytecode::{Opcode, find_exception_handler};
use rustpython_vm::builtins::PyCode;

/// Variables past these are always live.
const TRACKED: u32 = u128::BITS;

pub struct Liveness {
    instructions: Vec<Instruction>,
    /// For each unit of code, the index of the instruction that it is a part of.
    owners: Vec<usize>,
    /// Just before each instruction.
    live: Vec<u128>,
}

#[derive(Default)]
struct Instruction {
    reads: u128,
    assigns: u128,
    borrows: u128,
    pushes: i32,
    is_call: bool,
    is_loop_head: bool,
    /// The variable that it puts the top of the stack in, if that is all that it does with it.
    stores: u128,
    is_target: bool,
    /// As units of code.
    successors: Vec<usize>,
    handler: Option<usize>,
}

fn bit(variable: u32) -> u128 {
    1_u128.checked_shl(variable).unwrap_or(0)
}

impl Instruction {
    fn decode(opcode: Opcode, argument: u32, next: usize) -> Self {
        use Opcode::*;
        let (one, first, second) = (bit(argument), bit(argument >> 4), bit(argument & 15));
        let (reads, assigns, borrows) = match opcode {
            StoreFast => (0, one, 0),
            StoreFastStoreFast => (0, first | second, 0),
            StoreFastLoadFast => (second & !first, first, 0),
            LoadFastLoadFast => (first | second, 0, 0),
            LoadFastBorrowLoadFastBorrow => (first | second, 0, first | second),
            LoadFastBorrow => (one, 0, one),
            _ if opcode.has_local() || opcode.has_free() => (one, 0, 0),
            _ => (0, 0, 0),
        };
        let jump = match opcode {
            JumpBackward | JumpBackwardNoInterrupt | EndAsyncFor => {
                next.checked_sub(argument as usize)
            }
            _ => opcode.has_jump().then_some(next + argument as usize),
        };
        let stops = matches!(
            opcode,
            JumpBackward
                | JumpBackwardNoInterrupt
                | JumpForward
                | ReturnValue
                | RaiseVarargs
                | Reraise
        );
        Self {
            reads,
            assigns,
            borrows,
            pushes: opcode.stack_effect(argument),
            is_call: matches!(opcode, Call | CallKw | CallFunctionEx),
            is_loop_head: matches!(opcode, ForIter),
            stores: match opcode {
                StoreFast => one,
                StoreFastLoadFast => first & !second,
                _ => 0,
            },
            successors: jump.into_iter().chain((!stops).then_some(next)).collect(),
            ..Self::default()
        }
    }
}

impl Liveness {
    pub fn of(code: &PyCode) -> Option<Self> {
        let bytes = code.code.instructions.original_bytes();
        let (mut instructions, mut owners, mut extension) = (Vec::new(), Vec::new(), 0);
        while let Some(&[opcode, argument]) = bytes.get(2 * owners.len()..2 * owners.len() + 2) {
            let (opcode, at) = (Opcode::try_from_u8(opcode).ok()?, owners.len());
            let argument = extension << 8 | u32::from(argument);
            extension = if matches!(opcode, Opcode::ExtendedArg) {
                argument
            } else {
                0
            };
            owners.resize(at + 1 + opcode.cache_entries(), instructions.len());
            let handler = find_exception_handler(&code.code.exceptiontable, at as u32);
            instructions.push(Instruction {
                handler: handler.map(|entry| entry.target as usize),
                ..Instruction::decode(opcode, argument, owners.len())
            });
        }
        for index in 0..instructions.len() {
            let Instruction {
                successors,
                handler,
                ..
            } = &instructions[index];
            let targets = successors
                .iter()
                .chain(handler)
                .filter_map(|&unit| owners.get(unit).copied());
            for target in Vec::from_iter(targets.filter(|&target| target != index + 1)) {
                instructions[target].is_target = true;
            }
        }
        let mut found = Self {
            live: vec![0; instructions.len()],
            instructions,
            owners,
        };
        while found.sweep() {}
        Some(found)
    }

    /// Says whether anything changed.
    fn sweep(&mut self) -> bool {
        let mut changed = false;
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            let handled = self.at_any(&instruction.handler);
            let live = self.at_any(&instruction.successors) & !instruction.assigns
                | instruction.reads
                | handled;
            changed |= std::mem::replace(&mut self.live[index], live) != live;
        }
        changed
    }

    fn at_any<'a>(&self, units: impl IntoIterator<Item = &'a usize>) -> u128 {
        let owners = units.into_iter().filter_map(|&unit| self.owners.get(unit));
        owners.fold(0, |all, &index| all | self.live[index])
    }

    /// The index of the instruction at this unit of code, and whether it is a call.
    pub fn instruction(&self, unit: usize) -> Option<(usize, bool)> {
        let index = *self.owners.get(unit)?;
        Some((index, self.instructions[index].is_call))
    }

    /// Whether this is the head of a `for` loop whose item is never read.
    pub fn ignores_item(&self, index: usize) -> bool {
        let Some([head, store]) = self.instructions.get(index..index + 2) else {
            return false;
        };
        let is_read = store.stores & self.at_any(&store.successors) != 0;
        head.is_loop_head && store.stores != 0 && !is_read
    }

    /// Says of each variable whether it is live while an instruction is being carried out.
    pub fn during(&self, index: usize) -> impl Fn(usize) -> bool {
        // `super()` reads the first variable by itself.
        let mut live = self.live[index] | 1;
        // Heights are counted from that of the stack as the instruction begins.
        let (mut height, mut lowest) = (0, 0);
        for at in (0..index)
            .rev()
            .take_while(|at| !self.instructions[at + 1].is_target)
        {
            let earlier = &self.instructions[at];
            lowest = height.min(lowest);
            height -= earlier.pushes;
            if height < lowest {
                live |= earlier.borrows;
            }
        }
        move |variable| variable >= TRACKED as usize || live & bit(variable as u32) != 0
    }
}
