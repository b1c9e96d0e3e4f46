//! From source to bytecode.

use std::{iter, mem};

use photofinish_report::world::SCRIPT;
use ruff_python_ast::{Mod, Stmt, StmtPass, Suite};
use ruff_python_parser::{ParseOptions, Parsed};
use ruff_source_file::{SourceFile, SourceFileBuilder};
use ruff_text_size::{Ranged, TextSize};
use rustpython_codegen::compile::{CompileOpts, compile_top};
use rustpython_compiler_core::Mode;
use rustpython_compiler_core::bytecode::{CodeFlags, CodeObject};

use crate::SourceError;
use crate::instrument::{instrument, pass_cells};
use crate::site::Site;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Script,
    /// One of the script's own modules, with the number of its source.
    Module(u32),
    /// A module of the standard library.
    Library,
    /// One whose own state seldom matters, which takes as few steps as will do.
    QuietLibrary,
    /// The same, for one that CPython has in C.
    BuiltInLibrary,
    /// Text given to `exec` or `eval`, whose locals need not be its globals.
    Dynamic,
    /// Code that takes no steps.
    Plain,
}

impl Origin {
    /// The number of its source, if the user wrote it.
    pub fn source(self) -> Option<u32> {
        match self {
            Self::Script => Some(0),
            Self::Module(source) => Some(source),
            _ => None,
        }
    }
}

pub struct Compiled<Code = CodeObject> {
    pub code: Code,
    pub sites: Vec<Site>,
}

/// Instrumenting can hide a mistake such as `nonlocal` with no such variable, so compile text that
/// may be wrong as [`Origin::Plain`] first.
pub fn compile(
    source: &str,
    path: &str,
    mode: Mode,
    origin: Origin,
) -> Result<Compiled, SourceError> {
    let file = SourceFileBuilder::new(path, source).finish();
    let mut module = parse(&file, mode)?;
    let sites = add_hooks(&mut module, &file, origin);
    let code = generate(module, file, mode, CodeFlags::empty(), &sites)?;
    Ok(Compiled { code, sites })
}

/// A script as pieces of so many top-level statements, which are to be run in order in one
/// namespace. There is at least one. A script that awaits at its top level is not cut.
pub fn compile_in_pieces(
    source: &str,
    origin: Origin,
    statements: usize,
) -> Result<Compiled<Vec<CodeObject>>, SourceError> {
    let file = SourceFileBuilder::new(SCRIPT, source).finish();
    let mut module = parse(&file, Mode::Exec)?;
    let cuts = cuts(body_of(&mut module), statements);
    let sites = add_hooks(&mut module, &file, origin);
    let mut rest = mem::take(body_of(&mut module)).into_iter().peekable();
    let mut code: Vec<CodeObject> = Vec::new();
    for cut in cuts {
        let mut piece = module.clone();
        let body = body_of(&mut piece);
        // A string that came first would be taken for the docstring.
        if let Some(first) = rest.peek().filter(|_| !code.is_empty()) {
            body.push(Stmt::Pass(StmtPass {
                node_index: Default::default(),
                range: first.range(),
            }));
        }
        body.extend(iter::from_fn(|| rest.next_if(|it| it.start() < cut)));
        let futures = code.first().map_or(CodeFlags::empty(), |first| {
            first.flags & CodeFlags::FUTURE_ANNOTATIONS
        });
        code.push(generate(piece, file.clone(), Mode::Exec, futures, &sites)?);
    }
    if code.len() > 1 && (code.iter()).any(|it| it.flags.contains(CodeFlags::COROUTINE)) {
        return compile_in_pieces(source, origin, usize::MAX);
    }
    Ok(Compiled { code, sites })
}

/// Where each piece ends. The first has all the imports from `__future__`.
fn cuts(body: &Suite, statements: usize) -> Vec<TextSize> {
    let is_future = |it: &Stmt| {
        (it.as_import_from_stmt()).is_some_and(|it| it.module.as_deref() == Some("__future__"))
    };
    let last_future = body.iter().rposition(is_future).unwrap_or(0);
    let firsts = body[last_future..].iter().step_by(statements).skip(1);
    let end = TextSize::new(u32::MAX);
    firsts.map(Ranged::start).chain([end]).collect()
}

fn body_of(module: &mut Mod) -> &mut Suite {
    &mut module.as_module_mut().expect("it was parsed as one").body
}

fn parse(file: &SourceFile, mode: Mode) -> Result<Mod, SourceError> {
    let grammar = match mode {
        Mode::Eval => ruff_python_parser::Mode::Expression,
        _ => ruff_python_parser::Mode::Module,
    };
    let parsed = ruff_python_parser::parse(file.source_text(), ParseOptions::from(grammar));
    parsed.map(Parsed::into_syntax).map_err(|error| {
        let place = file.to_source_code().line_column(error.location.start());
        SourceError {
            message: error.error.to_string(),
            line: Some(place.line.get() as u32),
            column: Some(place.column.to_zero_indexed() as u32),
        }
    })
}

fn add_hooks(module: &mut Mod, file: &SourceFile, origin: Origin) -> Vec<Site> {
    match origin {
        Origin::Plain => Vec::new(),
        _ => instrument(module, &file.to_source_code(), origin),
    }
}

fn generate(
    module: Mod,
    file: SourceFile,
    mode: Mode,
    future_features: CodeFlags,
    sites: &[Site],
) -> Result<CodeObject, SourceError> {
    // Each hook is a level or two more for the compiler.
    let options = CompileOpts {
        recursion_limit: 4_000,
        allow_top_level_await: file.name() == SCRIPT,
        future_features,
        ..CompileOpts::default()
    };
    let mut code = compile_top(module, file, mode, options).map_err(|error| SourceError {
        message: error.error.to_string(),
        line: error.location.map(|place| place.line.get() as u32),
        column: None,
    })?;
    pass_cells(&mut code, sites).map_err(|name| SourceError {
        message: format!("Photofinish cannot follow the variable {name}. That is its own fault."),
        line: None,
        column: None,
    })?;
    Ok(code)
}
