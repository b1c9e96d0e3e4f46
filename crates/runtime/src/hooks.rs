//! What instrumented code calls. Each hook takes its step, then does what the code would have.
//!
//! A *site* is one hook: a native object among a function's constants, which knows its position and
//! its name. The instrumented code subscripts it. A hook *takes a step* by asking the scheduler who
//! goes next, and *touches* what the operation reads or writes.
//!
//! Invariant: between taking a step and doing the operation, no other thread runs. So what was
//! touched is what the operation finds.
//!
//! `counter += 1` loads through one site and stores through another. The first takes a step and
//! touches `counter` as a read. The second takes a step, at which other threads may run, and then
//! touches it as a write.

mod additions;
mod attributes;
mod calls;
mod collecting;
mod control;
mod footprint;
mod items;
mod iteration;
mod manners;
mod midway;
mod operation;
mod operators;
pub mod patching;
mod pause;
mod quirks;
mod repeat;
mod rules;
mod strays;
mod unpacking;
mod usage;
mod variables;
mod walk;
mod watchers;

use photofinish_program::{Part, Position};
use photofinish_report::route;
use photofinish_syntax::site::{self, Grain, Hook};
use rustpython_vm::builtins::{PyStrInterned, PyTuple};
use rustpython_vm::class::PyClassImpl;
use rustpython_vm::protocol::{PyMapping, PyMappingMethods};
use rustpython_vm::types::{AsMapping, Callable};
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

pub use attributes::imported;
pub use calls::NativeCall;
pub use iteration::SteppedIterator;
pub use operation::{Operation, add_to_step, announce};
pub use pause::as_usual;
pub use usage::Use;
pub use watchers::{watch_built_ins, watch_class};

use crate::{mode, objects, record, run, survey, switching};

#[pyclass(module = "_photofinish", name = "site")]
#[derive(Debug, PyPayload)]
pub struct Site {
    hook: Hook,
    name: Name,
    place: Place,
    tested: bool,
    adds: bool,
    relays: bool,
}

/// Where an operation began.
#[derive(Debug, Clone, Copy)]
struct Place {
    position: Position,
    grain: Grain,
}

/// A variable or an attribute.
#[derive(Debug, Clone, Copy)]
struct Name {
    text: &'static PyStrInterned,
    part: Part,
}

/// What is done to a variable, an attribute or an item.
#[derive(Debug, Clone, Copy)]
enum Action<'a> {
    Load,
    Store(&'a PyObjectRef),
    Delete,
}

/// How a story describes an operation.
#[derive(Debug, Clone, Copy, Default)]
pub struct Telling<'a> {
    pub call: Option<&'a str>,
    pub tested: bool,
}

pub fn make_classes() {
    let _ = Site::make_static_type();
    let _ = calls::NativeCall::make_static_type();
    let _ = iteration::SteppedIterator::make_static_type();
    let _ = unpacking::Inner::make_static_type();
    let _ = strays::StrayIterator::make_static_type();
    let _ = walk::Walk::make_static_type();
}

impl Name {
    fn new(text: &'static PyStrInterned) -> Self {
        Self {
            text,
            part: objects::part_of_name(text.as_bytes()),
        }
    }

    fn as_str(self) -> &'static str {
        self.text.to_str().unwrap_or_default()
    }
}

impl Action<'_> {
    fn writes(self) -> bool {
        !matches!(self, Self::Load)
    }
}

#[pyclass(with(AsMapping, Callable), flags(DISALLOW_INSTANTIATION))]
impl Site {
    pub fn new(site: &site::Site, vm: &VirtualMachine) -> Self {
        Self {
            hook: site.hook,
            name: Name::new(vm.ctx.intern_str(site.name.as_str())),
            place: Place {
                position: Position {
                    line: site.line,
                    column: site.column,
                },
                grain: site.grain,
            },
            tested: site.tested,
            adds: site.adds,
            relays: site.relays,
        }
    }

    #[inline]
    fn reach(&self) {
        if mode::observed() {
            let (Place { position, grain }, hook) = (self.place, std::ptr::from_ref(self).addr());
            let is_patching = run::with(|run| {
                let thread = run.thread();
                (thread.grain, thread.muted, thread.is_in_pattern) = (grain, false, false);
                // The first edition has no such hook, and names later steps by the position before.
                if position.line != 0 && grain == Grain::Usual {
                    (thread.position, thread.hook) = (position, Some(hook));
                }
                run.patches.is_some()
            });
            if is_patching {
                patching::note_function();
            }
        }
    }

    /// Tells it from the other hooks of its code.
    pub fn signature(&self) -> impl std::hash::Hash {
        (self.hook, self.name.as_str(), self.place.position)
    }

    /// What CPython has an instruction of its own for.
    fn spot(&self, writes: bool) -> Option<(route::Action, &'static str)> {
        use Hook::*;
        Some(match self.hook {
            _ if writes => (route::Action::Write, self.name.as_str()),
            Global | Name | Cell { .. } | Attribute | Item | BeginAttribute | BeginItem => {
                (route::Action::Read, self.name.as_str())
            }
            Binary(_) | InPlace(_) | Compare(_) | FinishAttribute(_) | FinishItem(_) => {
                (route::Action::Operator, "")
            }
            Leave { yields: false } => (route::Action::Return, ""),
            _ => return None,
        })
    }

    fn telling<'a>(&self, call: Option<&'a str>) -> Telling<'a> {
        Telling {
            call,
            tested: self.tested,
        }
    }
}

impl Place {
    /// Goes on with the operation, after others may have run.
    #[inline]
    fn reach(self) {
        if mode::observed() {
            run::with(|run| {
                let thread = run.thread();
                (thread.grain, thread.muted) = (self.grain, false);
                if self.position.line != 0 && self.grain == Grain::Usual {
                    thread.hook.take_if(|_| thread.position != self.position);
                    thread.position = self.position;
                }
            });
        }
    }

    /// For steps that the first edition lacks.
    fn added(self) -> Self {
        match self.grain {
            Grain::Usual => Self {
                grain: Grain::Added,
                ..self
            },
            _ => self,
        }
    }
}

/// The parts of a key that the instrumenter wrote as a tuple.
#[inline]
fn parts<const N: usize>(key: &PyObject) -> &[PyObjectRef; N] {
    let tuple = key
        .downcast_ref::<PyTuple>()
        .and_then(|tuple| tuple.as_slice().try_into().ok());
    tuple.expect("the key that this hook is compiled with")
}

fn access(site: &Site, key: &PyObject, action: Action<'_>, vm: &VirtualMachine) -> PyResult {
    let telling = site.telling(matches!(action, Action::Delete).then_some("del"));
    additions::around(site, key, action, vm, || match site.hook {
        Hook::Global => variables::global(site.name, action, telling, vm),
        Hook::Name => variables::name(site.name, action, telling, vm),
        Hook::Cell { own } => variables::cell(site.name, own, key, action, telling, vm),
        Hook::Attribute | Hook::BeginAttribute => {
            attributes::access(key, site.name, action, telling, vm)
        }
        _ => {
            let [container, index] = parts(key);
            items::access(container, index, action, telling, vm)
        }
    })
}

fn load(site: &Py<Site>, key: &PyObject, vm: &VirtualMachine) -> PyResult {
    record::route::hook(|| site.spot(false));
    // These stand for no code of their own.
    match site.hook {
        Hook::Return
        | Hook::CellOf
        | Hook::Stash
        | Hook::StarImport
        | Hook::PauseAfterDefinition => {}
        Hook::Leave { .. } | Hook::Born | Hook::Pause if mode::observed() => {
            pause::set_grain(site.place.grain)
        }
        Hook::Leave { .. } | Hook::Born | Hook::Pause => {}
        _ => site.reach(),
    }
    let same = |()| key.to_owned();
    match site.hook {
        Hook::Global | Hook::Name | Hook::Cell { .. } | Hook::Attribute | Hook::Item => {
            access(site, key, Action::Load, vm)
        }
        Hook::BeginAttribute => {
            let value = access(site, key, Action::Load, vm)?;
            Ok(vm.new_tuple((key.to_owned(), vm.ctx.none(), value)).into())
        }
        Hook::BeginItem => {
            let [container, index] = parts(key);
            let value = access(site, key, Action::Load, vm)?;
            Ok(vm
                .new_tuple((container.clone(), index.clone(), value))
                .into())
        }
        Hook::FinishAttribute(operator) | Hook::FinishItem(operator) => {
            let [begun, operand] = parts(key);
            let [owner, index, old] = parts(begun);
            let new = operators::in_place(operator, old, operand, site.tested, vm)?;
            additions::note_operand(site, operand);
            record::route::hook(|| site.spot(true));
            site.reach();
            let (action, telling) = (Action::Store(&new), site.telling(None));
            additions::around(site, owner, action, vm, || match site.hook {
                Hook::FinishItem(_) => items::access(owner, index, action, telling, vm),
                _ => attributes::access(owner, site.name, action, telling, vm),
            })
        }
        Hook::Binding(when) => {
            let [value, cell] = parts(key);
            variables::binding(site.name, when, cell, vm).map(|()| value.clone())
        }
        Hook::Binary(operator) => {
            let [left, right] = parts(key);
            additions::note_operand(site, right);
            operators::binary(operator, left, right, site.tested, vm)
        }
        Hook::InPlace(operator) => {
            let [left, right] = parts(key);
            additions::note_operand(site, right);
            operators::in_place(operator, left, right, site.tested, vm)
        }
        Hook::Compare(comparison) => {
            let [left, right] = parts(key);
            collecting::in_role(
                || collecting::role_of_comparison(comparison, [left, right], vm),
                || operators::compare(comparison, left, right, site.tested, vm),
            )
        }
        Hook::Call => Ok(calls::prepare(key, site.place, site.tested, vm)),
        Hook::Read => announce(&[(key, Use::Look)], site.telling(None), vm).map(|_| key.to_owned()),
        Hook::Merge => unpacking::merge(key, site.telling(None), vm),
        Hook::Loose => {
            operators::loose(key, Use::Deep, site.telling(None), vm).map(|_| key.to_owned())
        }
        Hook::Spread(taker) => unpacking::spread(key, taker, site.place, site.tested, vm),
        Hook::Nested => unpacking::nest(key, site.name.as_str(), site.place, vm),
        Hook::Pause => switching::added_step(vm).map(|_| key.to_owned()),
        Hook::PauseAfterDefinition => Ok(site.to_owned().into()),
        Hook::Stash => Ok(vm.unwrap_or_none(run::with(|run| run.thread().stash.take()))),
        Hook::StarImport => {
            if mode::observed() {
                run::with(|run| run.untracked_if_concurrent("imports * while threads are running"));
            }
            Ok(vm.ctx.none())
        }
        Hook::Format(conversion) => operators::format(key, conversion, site.name.text, vm),
        Hook::Turns { unpacks, binds } => {
            let targets = iteration::Targets {
                unpack: unpacks,
                shape: site.name.as_str(),
                bind: binds,
            };
            iteration::iterate(key, targets, site.place, vm)
        }
        Hook::Born => {
            objects::born(key);
            Ok(key.to_owned())
        }
        Hook::Position | Hook::CellOf => Ok(key.to_owned()),
        Hook::Enter => {
            record::entered(site.place.position.line);
            control::enter(key, vm).map(|()| vm.ctx.none())
        }
        Hook::Return => {
            operation::hand_back(key, vm);
            Ok(key.to_owned())
        }
        Hook::Leave { yields } => control::leave(key, yields, vm).map(same),
        Hook::Resume => control::resume(vm).map(same),
        Hook::Loop { suspends, endless } => {
            control::while_head(site, (suspends, endless), !vm.is_none(key), vm)
                .map(|()| vm.ctx.new_bool(true).into())
        }
        Hook::Subject => {
            control::subject(key);
            Ok(key.to_owned())
        }
        Hook::Case => control::case(key, vm).map(|()| vm.ctx.new_bool(false).into()),
        Hook::Raise => attributes::raising(key, vm).map(same),
        Hook::Peek => attributes::peek(key, site.name, vm).map(same),
    }
}

/// As the outermost decorator of a definition, for the step in which its name is bound.
impl Callable for Site {
    type Args = PyObjectRef;

    fn call(_: &Py<Self>, defined: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        switching::added_step(vm).map(|_| defined)
    }
}

impl AsMapping for Site {
    fn as_mapping() -> &'static PyMappingMethods {
        fn subscript(site: PyMapping<'_>, key: &PyObject, vm: &VirtualMachine) -> PyResult {
            let site = Site::mapping_downcast(site);
            survey::in_hook(|| vec![key.to_owned()], || load(site, key, vm))
        }
        fn assign(
            site: PyMapping<'_>,
            key: &PyObject,
            value: Option<PyObjectRef>,
            vm: &VirtualMachine,
        ) -> PyResult<()> {
            let site = Site::mapping_downcast(site);
            if site.hook == Hook::Stash {
                let _earlier = run::with(|run| std::mem::replace(&mut run.thread().stash, value));
                return Ok(());
            }
            record::route::hook(|| site.spot(true));
            site.reach();
            let action = value.as_ref().map_or(Action::Delete, Action::Store);
            let operands = || [key.to_owned()].into_iter().chain(value.clone()).collect();
            survey::in_hook(operands, || access(site, key, action, vm)).map(drop)
        }
        static METHODS: PyMappingMethods = PyMappingMethods {
            length: None,
            subscript: Some(subscript),
            ass_subscript: Some(assign),
        };
        &METHODS
    }
}
