//! What a script's text names in other modules, for the runtime's own Python.

pub(super) use _mentions::module_def;

#[rustpython_vm::pymodule]
mod _mentions {
    use photofinish_syntax::mentions::{Manner, Mention, mentions};
    use rustpython_vm::convert::ToPyObject;
    use rustpython_vm::{PyObjectRef, VirtualMachine};

    use crate::{fibers, sources};

    #[pyfunction]
    fn of_script(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        let Some(script) = sources::text(0) else {
            return Vec::new();
        };
        let row = |mention: Mention| {
            let manner = match mention.manner {
                Manner::Import => "import",
                Manner::Use => "use",
                Manner::Command => "command",
            };
            (mention.name, mention.line, manner, mention.caught.join(" ")).to_pyobject(vm)
        };
        let text = &script.text;
        let found = fibers::on_large_stack(|| mentions(text));
        found.into_iter().map(row).collect()
    }
}
