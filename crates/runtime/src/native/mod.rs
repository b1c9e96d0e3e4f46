//! Native modules that the bundled library needs, and blanks for those that a script must not reach.

mod binary;
mod blanks;
mod digests;
mod math;
mod mentions;
pub mod mersenne;

use rustpython_vm::Context;
use rustpython_vm::builtins::PyModuleDef;

/// Each replaces any built-in module of the same name.
pub fn definitions(ctx: &Context) -> Vec<&'static PyModuleDef> {
    let mut definitions = blanks::definitions(ctx);
    definitions.extend([
        binary::module_def(ctx),
        digests::module_def(ctx),
        math::module_def(ctx),
        mentions::module_def(ctx),
        mersenne::module_def(ctx),
    ]);
    definitions
}
