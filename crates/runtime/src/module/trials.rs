//! `_trials`: what is run once for many runs. Its stub file says what each part does.

use rustpython_vm::builtins::PyModuleDef;
use rustpython_vm::{Context, pymodule};

pub fn definition(ctx: &Context) -> &'static PyModuleDef {
    _trials::module_def(ctx)
}

#[pymodule]
mod _trials {
    use crate::{objects, run};

    #[pyfunction]
    fn vouch() {
        run::with(|run| {
            run.bookmark = run.mark();
            run.facts.is_vouched_for = true;
        });
    }

    #[pyfunction]
    fn skip_preamble() {
        if let Some(bookmark) = run::with(|run| run.bookmark.take()) {
            run::with(|run| run.skip_to(bookmark));
            objects::resume_preamble();
        }
    }
}
