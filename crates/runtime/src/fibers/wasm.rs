//! Fibers on JavaScript Promise Integration. The browser keeps each one's call stack, and this
//! keeps the part of its stack that lives in memory.

use std::alloc::{Layout, alloc};
use std::mem::MaybeUninit;

use rustpython_vm::VirtualMachine;
use rustpython_vm::vm::thread::ThreadedVirtualMachine;

/// Small enough that RustPython's own check fires before the browser's stack runs out.
const STACK: usize = 768 << 10;
/// For the fibers past the first arena, so that a thousand fit in memory.
const CROWDED_STACK: usize = 288 << 10;
/// Room below the limit, for code that recurses a little without checking.
const SLACK: usize = 32 << 10;
const SLOTS_PER_ARENA: usize = 64;
/// RustPython takes its stack to end this far below where it is entered.
const ASSUMED: usize = 8 << 20;
const ANCHOR: usize = 16 << 10;
const LARGE_STACK: usize = 4 << 20;
const CANARY: u64 = 0x7068_6f74_6f66_696e;

#[link(wasm_import_module = "./fibers.js")]
unsafe extern "C" {
    /// Parks `from` and runs `to`, by calling `fiber_main` the first time.
    fn switch_fiber(from: usize, to: usize);
}

#[derive(Default)]
pub struct Stacks {
    fibers: Vec<(*mut u8, *const VirtualMachine)>,
    large: Option<*mut u8>,
}

lend!(fn stacks -> Stacks = ENGINE.stacks);

fn allocate(size: usize) -> *mut u8 {
    let layout = Layout::from_size_align(size, 16).expect("a small size");
    // SAFETY: the size is not 0.
    let start = unsafe { alloc(layout) };
    if start.is_null() {
        std::alloc::handle_alloc_error(layout);
    }
    start
}

fn slot_size(index: usize) -> usize {
    SLACK
        + if index < SLOTS_PER_ARENA {
            STACK
        } else {
            CROWDED_STACK
        }
}

pub fn add(machine: &'static ThreadedVirtualMachine) {
    let slot = stacks(|stacks| {
        let index = stacks.fibers.len();
        match stacks.fibers.last() {
            Some((last, _)) if !index.is_multiple_of(SLOTS_PER_ARENA) => {
                last.wrapping_add(slot_size(index))
            }
            _ => allocate(SLOTS_PER_ARENA * slot_size(index) + ASSUMED),
        }
    });
    // SAFETY: the anchor lies in the arena, in a slot that has not been given out yet.
    let vm = unsafe {
        slot.cast::<u64>().write(CANARY);
        let anchor = slot.add(SLACK + ASSUMED - ANCHOR);
        psm::on_stack(anchor, ANCHOR, || super::fix_stack_limit(machine))
    };
    stacks(|stacks| stacks.fibers.push((slot, vm)));
}

#[unsafe(no_mangle)]
extern "C" fn fiber_main(id: usize) {
    let (slot, vm) = stacks(|stacks| stacks.fibers[id - 1]);
    // SAFETY: the slot is this fiber's alone.
    unsafe { psm::on_stack(slot, slot_size(id - 1), || -> () { super::begin(vm) }) }
}

pub fn switch(from: usize, to: usize) {
    if from != 0 {
        let slot = stacks(|stacks| stacks.fibers[from - 1].0);
        // SAFETY: `add` wrote it.
        let found = unsafe { slot.cast::<u64>().read() };
        assert_eq!(found, CANARY, "a thread's stack overflowed");
    }
    let mut scratch = MaybeUninit::<[u128; 64]>::uninit();
    let size = size_of_val(&scratch);
    // SAFETY: the scratch outlives the call. The browser does not keep the stack pointer across a
    // switch, and `on_stack` puts it back from a local.
    unsafe { psm::on_stack(scratch.as_mut_ptr().cast(), size, || switch_fiber(from, to)) }
}

/// For work that recurses deeply and runs no Python.
pub fn on_large_stack<R>(work: impl FnOnce() -> R) -> R {
    let stack = stacks(|stacks| *stacks.large.get_or_insert_with(|| allocate(LARGE_STACK)));
    // SAFETY: `work` cannot switch or come back here, so it has the stack to itself.
    unsafe { psm::on_stack(stack, LARGE_STACK, work) }
}
