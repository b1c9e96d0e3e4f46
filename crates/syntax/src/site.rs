//! The hooks that instrumented code calls.
//!
//! A hook is a constant of the code object, used by subscripting: `SITE[key]`. That adds no frame
//! and no name. The compiler is given a complex number in its place, which the runtime replaces.

use serde::{Deserialize, Serialize};

/// The real part of a placeholder. The imaginary part is the index of its site.
pub const PLACEHOLDER: f64 = 7.301_964_285_173_9e-291;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub hook: Hook,
    /// A variable, an attribute or a format specification, as the hook needs.
    pub name: String,
    /// 0 outside the script.
    pub line: u32,
    pub column: u32,
    /// Part of a condition.
    pub tested: bool,
    /// It reads, works out or writes the sum in `x += y`, `x = x - y` or the like.
    pub adds: bool,
    /// Its function does nothing but hand on this value, as a plain getter or setter does.
    pub relays: bool,
    pub grain: Grain,
}

/// When a hook takes a step. Stored schedules count steps, so only `Usual` ones are in every edition.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Grain {
    #[default]
    Usual,
    /// At each access, while another thread may be running.
    Added,
    /// As `Added` for the script's objects. Accesses to the library's own share a step.
    Quiet,
    /// As `Quiet`, in code that CPython has in C, where the GIL does not change hands.
    BuiltIn,
}

/// What takes the items of an iterable, which decides whether it has them all at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Taker {
    List,
    Tuple,
    Set,
    /// Anything with no short cut, such as `sum` or the targets of an assignment.
    Other,
}

/// Each is described by its key. The first five also take `=` and `del`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Hook {
    /// `None`.
    Global,
    /// `None`. Looked up in the frame's own namespace first, as in a class body.
    Name,
    /// The variable's cell. `own` if the running function is the one that made it.
    Cell {
        own: bool,
    },
    /// `owner`.
    Attribute,
    /// `container, index`.
    Item,
    /// A variable's cell, which it gives.
    CellOf,
    /// As `Attribute` and `Item`, for `+=`. Gives `(owner, index, value)`.
    BeginAttribute,
    BeginItem,
    /// `begun, operand`.
    FinishAttribute(Operator),
    FinishItem(Operator),
    /// `value, cell` or `value, None`, beside a binding that Python makes. Gives `value`.
    Binding(When),
    /// `left, right`.
    Binary(Operator),
    InPlace(Operator),
    Compare(Comparison),
    /// `callee`. Gives what to call in its place.
    Call,
    /// A value whose truth Python is about to take.
    Read,
    /// The operand of `**`. Gives what to unpack in its place.
    Merge,
    /// A value that Python will soon read all through, in ways that have no hooks.
    Loose,
    /// A value to unpack. Gives what to unpack in its place.
    Spread(Taker),
    /// A value for targets that have targets inside them. `name` is their shape, such as `_(_*)`
    /// for `a, (b, *c)`. Gives what to unpack in its place.
    Nested,
    /// A value in an f-string. Gives the text.
    Format(Conversion),
    /// An iterable. Gives an iterator whose turns are steps. `name` is as for `Nested`. If it
    /// `binds` a shared variable with no hook, each turn ends with a step for that.
    Turns {
        unpacks: bool,
        binds: bool,
    },
    /// Any value, before a binding that can only be reported afterwards.
    Pause,
    /// `None`. Gives a decorator that does the same.
    PauseAfterDefinition,
    /// `None`, with `=`. Keeps a value that is to be unpacked, and gives it to the next use.
    Stash,
    /// `None`, after `from module import *`.
    StarImport,
    /// An object that was just made.
    Born,
    /// Any value. Only notes where the thread is.
    Position,
    /// `None`, or the function's own cells. Gives `None`.
    Enter,
    /// The value of a `return`, which a `Leave` follows.
    Return,
    /// `None` as a function ends, or the value of a lambda or a `yield`.
    Leave {
        yields: bool,
    },
    /// The value sent into a generator.
    Resume,
    /// `True` before a `while`, and `None` before each of its tests. `name` lists the locals that
    /// the loop assigns. An `endless` one has no way out.
    Loop {
        suspends: bool,
        endless: bool,
    },
    /// The subject of a `match`.
    Subject,
    /// Anything, before a case that looks inside the subject. Gives `False`. Its captures join its step.
    Case,
    /// `owner`, whose attribute a pattern is about to read.
    Peek,
    /// The operand of a `raise`, unless it is a call.
    Raise,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum When {
    Before,
    /// The binding was announced before, but steps may have come between.
    Again,
    /// There was no place to pause before it.
    After,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    MatrixMultiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    Or,
    Xor,
    And,
    FloorDivide,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Conversion {
    None,
    Str,
    Repr,
    Ascii,
}

/// Built-ins that are read without a step, in a module that never binds their names.
pub fn is_settled_builtin(name: &str) -> bool {
    const NAMES: &str = "abs all any bool bytes callable chr classmethod dict divmod enumerate \
        filter float format frozenset getattr hasattr hash id int isinstance issubclass iter len \
        list map max min next object ord print property range repr reversed round set setattr \
        sorted staticmethod str sum super tuple type zip AttributeError BaseException Exception \
        IndexError KeyError NotImplemented RuntimeError StopIteration TypeError ValueError";
    NAMES.split(' ').any(|settled| settled == name)
}

/// The built-ins that tests often replace.
pub const PATCHABLE: [&str; 4] = ["input", "open", "print", "repr"];

/// Whether a script's reads of those have hooks.
pub fn may_patch(script: &str) -> bool {
    script.contains("builtins")
}
