//! The lines that a waiting loop prints again and again.
//!
//! A `while` loop is *idle* if all that it does is print, sleep, wait and test. A *refrain* is a
//! statement that such a loop reaches on every turn, and that prints the same each time. How often it
//! is printed only says how long the loop waited, so it is left out when outputs are compared.
//!
//! Invariant: a refrain's text depends on nothing that another thread can change, provided that the
//! parameters which it names hold numbers or text. The runtime checks that.
//!
//! ```python
//! while not done.is_set():
//!     print(f"{name} is waiting")     # a refrain, if `name` is a parameter
//!     print(total)                    # none: it could show a race
//!     if left != right:
//!         print("torn")               # none: being reached is the news
//! ```

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_source_file::LineIndex;
use ruff_text_size::{Ranged, TextRange};

use crate::imports::last_name;

const PRINTS: &str = "print write debug info warning";
/// What has the same value for a thread each time, or only tells the time.
const STEADY: &str =
    "current_thread get_ident getName time ctime asctime strftime monotonic now format str";
const WAITS: &str = "sleep wait join flush is_set is_alive done empty full locked len any all random uniform randint perf_counter";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refrain {
    pub line: u32,
    pub parameters: Vec<String>,
}

pub fn refrains(text: &str) -> Vec<Refrain> {
    let Some(parsed) = text
        .contains("while")
        .then(|| ruff_python_parser::parse_module(text).ok())
        .flatten()
    else {
        return Vec::new();
    };
    let mut finder = Finder {
        function: None,
        found: Vec::new(),
    };
    finder.visit_body(parsed.suite());
    let index = LineIndex::from_source_text(text);
    let line_of = |at| index.line_index(at).get() as u32;
    // Another statement on the same line could print too.
    finder.found.retain(|(range, _)| {
        let rest = text[range.end().to_usize()..].trim_start_matches([' ', '\t']);
        let before = text[..range.start().to_usize()].trim_end_matches([' ', '\t']);
        !rest.starts_with(';') && !before.ends_with(';')
    });
    let refrain = |(range, parameters): (TextRange, _)| Refrain {
        line: line_of(range.start()),
        parameters,
    };
    finder.found.into_iter().map(refrain).collect()
}

fn is_one_of(names: &str, function: &Expr) -> bool {
    last_name(function).is_some_and(|name| names.split(' ').any(|it| it == name))
}

/// `if stop.is_set(): break`, which only moves the loop's own test.
fn is_timed_exit(statement: &Stmt) -> bool {
    let test = statement.as_if_stmt().and_then(|it| it.test.as_call_expr());
    test.is_some_and(|call| is_one_of("is_set wait", &call.func))
}

struct Finder<'a> {
    function: Option<&'a ast::StmtFunctionDef>,
    found: Vec<(TextRange, Vec<String>)>,
}

impl<'a> Visitor<'a> for Finder<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let outer = self.function;
        match statement {
            Stmt::FunctionDef(function) => self.function = Some(function),
            Stmt::While(repeat) if Doings::of(std::slice::from_ref(statement)).is_idle() => {
                self.add_from(&repeat.body)
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
        self.function = outer;
    }
}

impl Finder<'_> {
    fn add_from(&mut self, body: &[Stmt]) {
        for statement in body {
            match statement {
                Stmt::With(block) => self.add_from(&block.body),
                Stmt::Expr(it)
                    if let Expr::Call(call) = &*it.value
                        && is_one_of(PRINTS, &call.func) =>
                {
                    let mut parameters = Vec::new();
                    let named = call
                        .arguments
                        .keywords
                        .iter()
                        .filter(|it| it.arg.as_deref() != Some("file"));
                    let mut given = call.arguments.args.iter().chain(named.map(|it| &it.value));
                    if given.all(|part| self.is_steady(part, &mut parameters)) {
                        self.found.push((statement.range(), parameters));
                    }
                }
                _ => {}
            }
            // Whether what follows is reached would be news: `if a == b: break`, then `print("torn")`.
            if !statement.is_expr_stmt() && !statement.is_with_stmt() && !is_timed_exit(statement) {
                return;
            }
        }
    }

    fn is_steady(&self, expression: &Expr, parameters: &mut Vec<String>) -> bool {
        let mut all = |parts: &mut dyn Iterator<Item = &Expr>| {
            Vec::from_iter(parts)
                .into_iter()
                .all(|part| self.is_steady(part, parameters))
        };
        match expression {
            Expr::FString(it) => {
                let fields = it
                    .value
                    .elements()
                    .filter_map(|part| part.as_interpolation());
                all(&mut fields.map(|field| &*field.expression))
            }
            Expr::BinOp(it) => all(&mut [&*it.left, &*it.right].into_iter()),
            Expr::Tuple(it) => all(&mut it.elts.iter()),
            Expr::Call(it) if is_one_of(STEADY, &it.func) && it.arguments.keywords.is_empty() => {
                let template = it
                    .func
                    .as_attribute_expr()
                    .filter(|method| method.attr.as_str() == "format");
                all(&mut it
                    .arguments
                    .args
                    .iter()
                    .chain(template.map(|method| &*method.value)))
            }
            Expr::Attribute(it) if it.attr.as_str() == "name" => {
                last_name(&it.value) == Some("self")
                    || (it.value.is_call_expr() && self.is_steady(&it.value, parameters))
            }
            Expr::Name(name) => {
                parameters.push(name.id.to_string());
                self.function.is_some_and(|function| {
                    function.parameters.includes(&name.id)
                        && !Doings::of(&function.body)
                            .assigned
                            .contains(&name.id.as_str())
                })
            }
            other => other.is_literal_expr(),
        }
    }
}

#[derive(Default)]
struct Doings<'a> {
    assigned: Vec<&'a str>,
    /// It changes an object, calls something that might, or skips part of a turn.
    works: bool,
}

impl<'a> Doings<'a> {
    fn of(body: &'a [Stmt]) -> Self {
        let mut doings = Self::default();
        doings.visit_body(body);
        doings
    }

    fn is_idle(&self) -> bool {
        !self.works && self.assigned.is_empty()
    }
}

impl<'a> Visitor<'a> for Doings<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.works |= statement.is_continue_stmt();
        visitor::walk_stmt(self, statement);
    }

    /// The variable of `any(t.is_alive() for t in threads)` is its own.
    fn visit_comprehension(&mut self, comprehension: &'a ast::Comprehension) {
        std::iter::once(&comprehension.iter)
            .chain(&comprehension.ifs)
            .for_each(|it| self.visit_expr(it));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_load() => self.assigned.push(&name.id),
            Expr::Attribute(ast::ExprAttribute { ctx, .. })
            | Expr::Subscript(ast::ExprSubscript { ctx, .. }) => {
                self.works |= !ctx.is_load();
            }
            Expr::Call(call) => {
                self.works |= ![PRINTS, STEADY, WAITS]
                    .iter()
                    .any(|names| is_one_of(names, &call.func))
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => self.works = true,
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}
