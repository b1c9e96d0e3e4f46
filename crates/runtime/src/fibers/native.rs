//! Fibers as coroutines. Each switch goes by way of the driver.

use std::convert::Infallible;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use corosensei::stack::{Stack, StackPointer};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use rustpython_vm::vm::thread::ThreadedVirtualMachine;

/// Pages are only committed once used.
const FIBER_STACK: usize = 8 << 20;
const LARGE_STACK: usize = 64 << 20;
const GUARD: usize = 64 << 10;

type Resumable = Coroutine<(), usize, Infallible, Mapping>;

#[derive(Default)]
pub struct Stacks {
    /// `None` for the one that is running.
    coroutines: Vec<Option<Resumable>>,
    /// The running one's way back to the driver.
    yielder: *const Yielder<(), usize>,
}

lend!(fn stacks -> Stacks = ENGINE.stacks);

/// A stack with a guard below it.
struct Mapping {
    start: usize,
    size: usize,
}

impl Mapping {
    fn new(size: usize) -> Self {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: a new anonymous mapping aliases nothing, and the guard lies inside it.
        let start = unsafe {
            let start = libc::mmap(ptr::null_mut(), GUARD + size, access, flags, -1, 0);
            assert!(start != libc::MAP_FAILED, "no memory for a stack");
            assert_eq!(libc::mprotect(start, GUARD, libc::PROT_NONE), 0);
            start
        };
        Self {
            start: start as usize,
            size,
        }
    }

    /// Runs `work` on an OS thread that has this stack, since RustPython asks the OS for its bounds.
    fn lend_to_thread(&self, mut work: &mut dyn FnMut()) {
        extern "C" fn enter(work: *mut c_void) -> *mut c_void {
            // SAFETY: it is the closure below, whose owner waits for this thread.
            unsafe { (*work.cast::<&mut dyn FnMut()>())() };
            ptr::null_mut()
        }
        let (mut attributes, mut thread) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        // SAFETY: nothing else runs on this stack yet, and the thread is joined before it does.
        unsafe {
            let (attributes, bottom) =
                (attributes.as_mut_ptr(), (self.start + GUARD) as *mut c_void);
            assert_eq!(libc::pthread_attr_init(attributes), 0);
            assert_eq!(
                libc::pthread_attr_setstack(attributes, bottom, self.size),
                0
            );
            let work = (&raw mut work).cast();
            assert_eq!(
                libc::pthread_create(thread.as_mut_ptr(), attributes, enter, work),
                0
            );
            assert_eq!(libc::pthread_join(thread.assume_init(), ptr::null_mut()), 0);
            libc::pthread_attr_destroy(attributes);
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: it is this value's own mapping.
        unsafe { libc::munmap(self.start as *mut c_void, GUARD + self.size) };
    }
}

// SAFETY: the range is mapped, aligned to a page, and begins with a guard.
unsafe impl Stack for Mapping {
    fn base(&self) -> StackPointer {
        self.limit().saturating_add(GUARD + self.size)
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.start).expect("a mapping is never at 0")
    }
}

pub fn add(machine: &'static ThreadedVirtualMachine) {
    let (stack, mut vm) = (Mapping::new(FIBER_STACK), ptr::null());
    stack.lend_to_thread(&mut || vm = super::fix_stack_limit(machine));
    let coroutine = Coroutine::with_stack(stack, move |yielder: &Yielder<(), usize>, ()| {
        stacks(|stacks| stacks.yielder = yielder);
        super::begin(vm)
    });
    stacks(|all| all.coroutines.push(Some(coroutine)));
}

pub fn switch(from: usize, mut to: usize) {
    if from != 0 {
        let yielder = stacks(|stacks| stacks.yielder);
        // SAFETY: each coroutine sets its own whenever it runs, and never returns.
        unsafe { (*yielder).suspend(to) };
        return stacks(|stacks| stacks.yielder = yielder);
    }
    while to != 0 {
        let mut coroutine = stacks(|all| all.coroutines[to - 1].take()).expect("a parked fiber");
        let CoroutineResult::Yield(next) = coroutine.resume(());
        stacks(|all| all.coroutines[to - 1] = Some(coroutine));
        to = next;
    }
}

/// For work that recurses deeply and runs no Python.
pub fn on_large_stack<R>(work: impl FnOnce() -> R) -> R {
    corosensei::on_stack(Mapping::new(LARGE_STACK), work)
}
