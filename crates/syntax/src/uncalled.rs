//! The functions and methods of a script that no run entered.

use std::collections::BTreeSet;

use photofinish_report::source::Uncalled;
use ruff_python_ast::{self as ast, Stmt};
use ruff_source_file::LineIndex;

/// Those at the top of the script, and of its classes. `entered` has the line of the name of each
/// function that ran.
pub fn uncalled(source: &str, entered: &BTreeSet<u32>) -> Vec<Uncalled> {
    let Ok(parsed) = ruff_python_parser::parse_module(source) else {
        return Vec::new();
    };
    let lines = LineIndex::from_source_text(source);
    let has_run = |def: &ast::StmtFunctionDef| {
        entered.contains(&(lines.line_index(def.name.range.start()).get() as u32))
    };
    let mut found = Vec::new();
    for statement in parsed.suite() {
        match statement {
            Stmt::FunctionDef(def) if !has_run(def) => found.push(Uncalled {
                name: def.name.to_string(),
                parameters: required(def, 0),
                is_async: def.is_async,
                ..Uncalled::default()
            }),
            Stmt::ClassDef(class) => {
                let methods = || class.body.iter().filter_map(Stmt::as_function_def_stmt);
                let constructor = methods().find(|def| &def.name == "__init__");
                let is_public = |def: &&ast::StmtFunctionDef| !def.name.starts_with('_');
                let idle = methods().filter(is_public).filter(|def| !has_run(def));
                found.extend(idle.map(|def| Uncalled {
                    name: def.name.to_string(),
                    parameters: required(def, usize::from(!is_static(def))),
                    is_async: def.is_async,
                    class: Some(class.name.to_string()),
                    class_parameters: constructor.map_or(Vec::new(), |def| required(def, 1)),
                    class_ran: methods().any(has_run),
                }));
            }
            _ => {}
        }
    }
    found
}

fn required(def: &ast::StmtFunctionDef, skipped: usize) -> Vec<String> {
    let positional = def
        .parameters
        .posonlyargs
        .iter()
        .chain(&def.parameters.args);
    let required = positional.skip(skipped).filter(|it| it.default.is_none());
    required.map(|it| it.name().to_string()).collect()
}

fn is_static(def: &ast::StmtFunctionDef) -> bool {
    let mut names = def
        .decorator_list
        .iter()
        .filter_map(|it| it.expression.as_name_expr());
    names.any(|name| name.id == "staticmethod")
}
