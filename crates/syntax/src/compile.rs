//! From source to bytecode.

use photofinish_report::world::SCRIPT;
use ruff_python_parser::ParseOptions;
use ruff_source_file::SourceFileBuilder;
use rustpython_codegen::compile::{CompileOpts, compile_top};
use rustpython_compiler_core::Mode;
use rustpython_compiler_core::bytecode::CodeObject;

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

pub struct Compiled {
    pub code: CodeObject,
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
    let grammar = match mode {
        Mode::Eval => ruff_python_parser::Mode::Expression,
        _ => ruff_python_parser::Mode::Module,
    };
    let parsed =
        ruff_python_parser::parse(source, ParseOptions::from(grammar)).map_err(|error| {
            let place = file.to_source_code().line_column(error.location.start());
            SourceError {
                message: error.error.to_string(),
                line: Some(place.line.get() as u32),
                column: Some(place.column.to_zero_indexed() as u32),
            }
        })?;
    let mut module = parsed.into_syntax();
    let sites = match origin {
        Origin::Plain => Vec::new(),
        _ => instrument(&mut module, &file.to_source_code(), origin),
    };
    // Each hook is a level or two more for the compiler.
    let options = CompileOpts {
        recursion_limit: 4_000,
        allow_top_level_await: path == SCRIPT,
        ..CompileOpts::default()
    };
    let mut code = compile_top(module, file, mode, options).map_err(|error| SourceError {
        message: error.error.to_string(),
        line: error.location.map(|place| place.line.get() as u32),
        column: None,
    })?;
    pass_cells(&mut code, &sites).map_err(|name| SourceError {
        message: format!("Photofinish cannot follow the variable {name}. That is its own fault."),
        line: None,
        column: None,
    })?;
    Ok(Compiled { code, sites })
}
