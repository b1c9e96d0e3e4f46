//! The script that is loaded, its own modules, and the rest of its world.

use std::cell::OnceCell;
use std::rc::Rc;

use photofinish_report::lines;
use photofinish_report::world::{SCRIPT, World};
use photofinish_syntax::{Origin, Refrain, SourceError, paste, refrains};
use rustc_hash::FxHashMap;
use rustpython_vm::builtins::PyCode;
use rustpython_vm::{PyRef, VirtualMachine};

use crate::code;

#[derive(Default)]
pub struct Sources {
    world: Rc<World>,
    /// By the numbers of their sources, so the script is first.
    texts: Vec<Rc<Text>>,
    numbers: FxHashMap<String, u32>,
    follows_imports: bool,
}

pub struct Text {
    pub path: String,
    pub text: String,
    /// Its lines, where they are not all ASCII.
    wide_lines: OnceCell<Vec<Option<String>>>,
    refrains: OnceCell<Vec<Refrain>>,
    code: OnceCell<Result<PyRef<PyCode>, SourceError>>,
}

lend!(fn sources -> Sources = SCRIPT.sources);

impl Sources {
    /// What was worked out about the modules is kept if they are the same, as they are while someone
    /// steps through a run or edits the script.
    pub fn succeeding(&self, script: &str, world: &World) -> Self {
        let mut texts = vec![Text::new(SCRIPT, script.into())];
        if self.world.files == world.files {
            texts.extend(self.texts.iter().skip(1).cloned());
        } else {
            let modules = world.modules();
            texts.extend(modules.map(|(path, text)| Text::new(path, paste::as_module(text))));
        }
        let paths = texts.iter().map(|text| text.path.clone());
        Self {
            world: Rc::new(world.clone()),
            numbers: paths.zip(0..).collect(),
            texts,
            follows_imports: false,
        }
    }
}

impl Text {
    fn new(path: &str, text: String) -> Rc<Self> {
        Rc::new(Self {
            path: path.into(),
            text,
            wide_lines: OnceCell::new(),
            refrains: OnceCell::new(),
            code: OnceCell::new(),
        })
    }

    /// How many characters the first so many bytes of a line are.
    pub fn column(&self, line: usize, bytes: usize) -> usize {
        let wide = |line: &str| (!line.is_ascii()).then(|| line.to_owned());
        let lines = (self.wide_lines).get_or_init(|| self.text.split('\n').map(wide).collect());
        let start = lines.get(line - 1).and_then(|it| it.as_ref()?.get(..bytes));
        start.map_or(bytes, |start| start.chars().count())
    }
}

pub fn world() -> Rc<World> {
    sources(|sources| sources.world.clone())
}

pub fn has_modules() -> bool {
    sources(|sources| sources.texts.len() > 1)
}

/// Says whether runs must see each import, even if the script has no modules of its own.
pub fn follow_imports(is_wanted: bool) {
    sources(|sources| sources.follows_imports = is_wanted);
}

pub fn follows_imports() -> bool {
    has_modules() || sources(|sources| sources.follows_imports)
}

pub fn modules() -> Vec<Rc<Text>> {
    sources(|sources| sources.texts.iter().skip(1).cloned().collect())
}

/// The number of the source that code with this path comes from, if the user wrote it.
#[inline]
pub fn number(path: &str) -> Option<u32> {
    match path {
        SCRIPT => Some(0),
        _ if path.starts_with('<') => None,
        _ => sources(|sources| sources.numbers.get(path).copied()),
    }
}

pub fn text(source: u32) -> Option<Rc<Text>> {
    sources(|sources| sources.texts.get(source as usize).cloned())
}

/// If a refrain is printed on this line, the parameters that it names.
pub fn refrain_on(line: u32) -> Option<Vec<String>> {
    let text = text(lines::source_of(line))?;
    let all = text.refrains.get_or_init(|| refrains(&text.text));
    let found = all.iter().find(|it| it.line == lines::own(line))?;
    Some(found.parameters.clone())
}

/// `None` if there is no such module.
pub fn module_code(path: &str, vm: &VirtualMachine) -> Option<Result<PyRef<PyCode>, SourceError>> {
    let source = number(path).filter(|&source| source != 0)?;
    let text = text(source)?;
    let compile = || code::compile_checked(&text.text, path, Origin::Module(source), vm);
    let compiled = text.code.get_or_init(compile).as_ref();
    let located = |error: &SourceError| SourceError {
        line: Some(lines::in_source(source, error.line.unwrap_or(1))),
        ..error.clone()
    };
    Some(compiled.map(|it| code::fresh(it, vm)).map_err(located))
}

/// The numbers of the modules that have been compiled.
pub fn compiled() -> Vec<u32> {
    let modules = modules().into_iter().zip(1..);
    modules
        .filter_map(|(it, source)| it.code.get().map(|_| source))
        .collect()
}
