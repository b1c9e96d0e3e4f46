//! Runs a Python script under RustPython with its threads as fibers, one step at a time, in the
//! order that a scheduler chooses.

/// Declares state that belongs to this OS thread's interpreter, and a function that lends it.
///
/// Nothing that could run Python, even by dropping an object, may happen while it is lent. It is
/// never dropped, as the interpreter may be gone by then.
macro_rules! state {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident -> $state:ty) => {
        $(#[$doc])*
        #[inline]
        $visibility fn $name<R>(using: impl FnOnce(&mut $state) -> R) -> R {
            use std::cell::RefCell;
            use std::mem::ManuallyDrop;
            thread_local! {
                static STATE: ManuallyDrop<RefCell<$state>> = ManuallyDrop::default();
            }
            STATE.with(|state| using(&mut state.borrow_mut()))
        }
    };
}

mod code;
mod digest;
mod fibers;
mod frames;
mod hooks;
mod interpreter;
mod mode;
mod module;
mod native;
mod objects;
mod record;
mod replacements;
mod run;
mod switching;

pub use interpreter::{Interpreter, Script, with_interpreter};
pub use photofinish_syntax::SourceError as LoadError;
pub use record::Detail;
