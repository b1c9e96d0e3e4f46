//! Backtraces, without the runtime's own frames.

use photofinish_report::recording::{Frame, Library, Package, Span, Stack, Variable};
use rustpython_vm::builtins::{PyCode, PyDict, PyStr};
use rustpython_vm::bytecode::CodeFlags;
use rustpython_vm::frame::{FrameObject, FrameObjectRef, frame_at_offset};
use rustpython_vm::{Py, PyObjectRef, VirtualMachine};

use super::show;
use crate::{frames, mode, sources};

/// Frames at each end of a stack whose variables are shown.
const DETAILED_FRAMES: usize = 40;
const MOST_LOCALS: usize = 40;
/// `await`s within one another.
const DEEPEST_AWAIT: usize = 1_000;

/// The variables of the script's frames, each with its function's name.
pub type Variables = Vec<(String, String, PyObjectRef)>;

pub(super) fn span_of(code: &PyCode, instruction: usize) -> Span {
    let Some((start, end)) = code.code.locations.get(instruction) else {
        return Span::default();
    };
    let source = frames::source(code);
    let text = source.and_then(sources::text);
    let column = |line, bytes| text.as_ref().map_or(bytes, |it| it.column(line, bytes)) as u32;
    Span {
        line: start.line.get() as u32,
        column: column(start.line.get(), start.character_offset.to_zero_indexed()),
        end_line: end.line.get() as u32,
        end_column: column(end.line.get(), end.character_offset.to_zero_indexed()),
    }
    .in_source(source.unwrap_or(0))
}

fn is_hidden(code: &PyCode) -> bool {
    let path = frames::path(code);
    path.starts_with("<runtime>") || (path.contains("importlib") && !frames::in_script(code))
}

/// Where the running thread is in the script, and whether it has gone on into the library.
pub fn script_span() -> (Span, bool) {
    let mut library = false;
    let span = frames::find(|frame| {
        let in_script = frames::in_script(frame.code());
        library |= !in_script && !is_hidden(frame.code());
        in_script.then(|| span_of(frame.code(), frames::instruction(frame)))
    });
    (span.unwrap_or_default(), library)
}

/// The running thread's frames, innermost first. A task's end where its event loop begins.
fn running(vm: &VirtualMachine) -> Vec<(FrameObjectRef, usize)> {
    let (mut visible, mut offset) = (Vec::new(), 0);
    let in_task = crate::run::with(|run| run.thread().task.is_some());
    frames::find(|frame| {
        if in_task
            && frames::path(frame.code()).ends_with("asyncio/tasks.py")
            && frame.code().code.obj_name.as_bytes().starts_with(b"__step")
        {
            return Some(());
        }
        if !is_hidden(frame.code()) {
            visible.push((offset, frames::instruction(frame)));
        }
        offset += 1;
        None
    });
    visible
        .into_iter()
        .filter_map(|(offset, instruction)| Some((frame_at_offset(offset, vm)?, instruction)))
        .collect()
}

pub fn depth() -> usize {
    let mut depth = 0;
    frames::find(|_| {
        depth += 1;
        None::<()>
    });
    depth
}

pub fn current(vm: &VirtualMachine) -> Stack {
    mode::unobserved(|| describe(&running(vm), vm))
}

pub fn script_variables(vm: &VirtualMachine) -> Variables {
    mode::unobserved(|| variables_of(&running(vm), vm))
}

/// The stack of a coroutine that is waiting.
pub fn suspended(coroutine: Option<PyObjectRef>, vm: &VirtualMachine) -> (Stack, Variables) {
    mode::unobserved(|| {
        let native = |object: &PyObjectRef, names: [&'static str; 2]| {
            let types = &vm.ctx.types;
            let which = [types.coroutine_type, types.generator_type]
                .iter()
                .position(|class| rustpython_vm::AsObject::is(object.class(), *class))?;
            object.get_attr(names[which], vm).ok()
        };
        let chain = std::iter::successors(coroutine, |outer| {
            native(outer, ["cr_await", "gi_yieldfrom"])
        });
        let all = chain.take(DEEPEST_AWAIT).filter_map(|link| {
            native(&link, ["cr_frame", "gi_frame"])?
                .downcast::<FrameObject>()
                .ok()
        });
        let mut all: Vec<_> = all
            .map(|frame| (frames::instruction(frame.iframe()), frame))
            .map(|(at, frame)| (frame, at))
            .collect();
        all.reverse();
        (describe(&all, vm), variables_of(&all, vm))
    })
}

fn locals_of(frame: &Py<FrameObject>, vm: &VirtualMachine) -> Vec<(String, PyObjectRef)> {
    let is_function = frame
        .iframe()
        .code()
        .code
        .flags
        .contains(CodeFlags::OPTIMIZED);
    let locals = is_function.then(|| frame.locals(vm).ok()).flatten();
    let items = locals.and_then(|locals| Some(locals.obj().downcast_ref::<PyDict>()?.items_vec()));
    let named = items.into_iter().flatten().filter_map(|(name, value)| {
        let name = name.downcast_ref::<PyStr>()?.to_str()?;
        (!name.starts_with('.') && name != "__class__").then(|| (name.to_owned(), value))
    });
    named.collect()
}

pub fn variables_of(all: &[(FrameObjectRef, usize)], vm: &VirtualMachine) -> Variables {
    mode::unobserved(|| {
        let scripts = all
            .iter()
            .filter(|(frame, _)| frames::in_script(frame.iframe().code()))
            .take(DETAILED_FRAMES);
        let variables = scripts.flat_map(|(frame, _)| {
            let function = frame.iframe().code().code.qualname.to_string();
            locals_of(frame, vm)
                .into_iter()
                .map(move |(name, value)| (function.clone(), name, value))
        });
        variables.collect()
    })
}

/// Each frame comes with the instruction that it is at, and the innermost is first.
pub fn describe(all: &[(FrameObjectRef, usize)], vm: &VirtualMachine) -> Stack {
    mode::unobserved(|| {
        let visible: Vec<_> = all
            .iter()
            .filter(|(frame, _)| !is_hidden(frame.iframe().code()))
            .collect();
        let described = visible
            .iter()
            .enumerate()
            .map(|(depth, (frame, instruction))| {
                let code = frame.iframe().code();
                let near_an_end =
                    depth < DETAILED_FRAMES || visible.len() - depth <= DETAILED_FRAMES;
                let mut variables = if near_an_end || frames::in_script(code) {
                    locals_of(frame, vm)
                } else {
                    Vec::new()
                };
                let starred = [CodeFlags::VARARGS, CodeFlags::VARKEYWORDS]
                    .iter()
                    .filter(|flag| code.code.flags.contains(**flag))
                    .count();
                let parameters = &code.code.varnames
                    [..(code.code.arg_count + code.code.kwonlyarg_count) as usize + starred];
                let shown = |(name, value): (String, PyObjectRef)| Variable {
                    name,
                    value: show::value(&value, vm),
                };
                let arguments = parameters.iter().filter_map(|parameter| {
                    let at = variables
                        .iter()
                        .position(|(name, _)| name.as_bytes() == parameter.as_bytes())?;
                    Some(shown(variables.remove(at)))
                });
                let arguments = arguments.collect();
                Frame {
                    function: code.code.qualname.to_string(),
                    anonymous: code.code.qualname.as_bytes().ends_with(b">"),
                    library: (!frames::in_script(code)).then(|| library(frames::path(code))),
                    span: span_of(code, *instruction),
                    arguments,
                    locals: variables
                        .into_iter()
                        .take(if near_an_end { MOST_LOCALS } else { 0 })
                        .map(shown)
                        .collect(),
                }
            });
        described.collect()
    })
}

fn library(path: &str) -> Library {
    let module = module_name(path);
    let package = match module.split('.').next() {
        Some("asyncio") => Package::Asyncio,
        Some("concurrent") => Package::Concurrent,
        _ => Package::Other,
    };
    Library { module, package }
}

pub(super) fn module_name(path: &str) -> String {
    let Some(file) = path.strip_prefix("<library>/") else {
        return path.to_owned();
    };
    file.trim_end_matches(".py")
        .trim_end_matches("/__init__")
        .replace('/', ".")
}
