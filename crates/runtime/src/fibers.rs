//! Stacks that take turns on one OS thread, each with a virtual machine of its own.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "wasm32", path = "fibers/wasm.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "fibers/native.rs")]
mod host;

use rustpython_vm::VirtualMachine;
use rustpython_vm::vm::thread::{self, ThreadedVirtualMachine};

pub use host::{Stacks, on_large_stack};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Fiber(usize);

/// The stack that called the interpreter.
pub const DRIVER: Fiber = Fiber(0);

#[derive(Default)]
pub struct Pool {
    current: Fiber,
    made: usize,
    idle: Vec<Fiber>,
}

lend!(fn pool -> Pool = ENGINE.fibers);

pub fn current() -> Fiber {
    pool(|pool| pool.current)
}

/// A fiber that calls [`crate::switching::serve`] when it is first switched to.
pub fn take(vm: &VirtualMachine) -> Fiber {
    pool(|pool| pool.idle.pop()).unwrap_or_else(|| {
        host::add(Box::leak(Box::new(vm.new_thread())));
        pool(|pool| {
            pool.made += 1;
            Fiber(pool.made)
        })
    })
}

/// Gives the running fiber back, and returns once it has been taken and switched to again.
pub fn rest(next: Fiber) {
    pool(|pool| pool.idle.push(pool.current));
    switch(next);
}

pub fn switch(to: Fiber) {
    let from = pool(|pool| std::mem::replace(&mut pool.current, to));
    // The interpreter keeps these for each OS thread, so they leave with the fiber.
    let frame = thread::set_current_frame(std::ptr::null());
    let saved = thread::save_current_thread();
    host::switch(from.0, to.0);
    thread::restore_current_thread(saved);
    let _ = thread::set_current_frame(frame);
}

/// Has the machine set its stack limit from where this is called, and then keeps that limit.
fn fix_stack_limit(machine: &'static ThreadedVirtualMachine) -> *const VirtualMachine {
    machine.run(std::ptr::from_ref)
}

fn begin(vm: *const VirtualMachine) -> ! {
    // SAFETY: the machine was leaked, and only this fiber uses it.
    let vm = unsafe { &*vm };
    thread::enter_vm(vm, || crate::switching::serve(vm));
    unreachable!("a fiber serves for ever")
}
