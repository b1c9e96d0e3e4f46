//! The numbers that say how large a script is: its turns, its threads and its tasks.

use photofinish_report::{Resizing, Smaller};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_source_file::{LineIndex, SourceCode};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::positions::span;

/// Two of anything can still race.
const SMALL: u64 = 2;
/// Any number above this may be an amount of work.
const AMOUNT: u64 = 20;

/// Ways to make the script smaller, the mildest first: its largest size, all its sizes, and
/// last its largest number of any other use. An
/// asserted total that is a multiple of a size shrinks with it.
pub fn smaller_sizes(source: &str) -> Vec<Vec<Resizing>> {
    let Ok(parsed) = ruff_python_parser::parse_module(source) else {
        return Vec::new();
    };
    let mut found = Numbers::default();
    // The second pass knows every name that is a size, and every function's parameters.
    for _ in 0..2 {
        found.sizes.clear();
        found.totals.clear();
        found.others.clear();
        found.visit_body(parsed.suite());
    }
    let Numbers {
        mut sizes,
        mut totals,
        others,
        ..
    } = found;
    sizes.retain(|size| size.value > size.least);
    totals.retain(|total| sizes.iter().all(|size| size.range != total.range));
    let index = LineIndex::from_source_text(source);
    let code = SourceCode::new(source, &index);
    let resizing = |range: TextRange, to: u64| Resizing {
        span: span(&code, range),
        from: source[range].to_owned(),
        to: to.to_string(),
    };
    let plan = |chosen: Vec<&Number>| {
        let mut factors: Vec<_> = chosen.iter().map(|size| (size.value, size.least)).collect();
        factors.sort_unstable_by(|one, other| other.cmp(one));
        factors.dedup();
        let totals = totals.iter().filter_map(|total| {
            let (mut rest, mut scaled) = (total.value, 1);
            for &(from, to) in &factors {
                if rest > 0 && rest % from == 0 {
                    (rest, scaled) = (rest / from, scaled * to);
                }
            }
            (rest != total.value).then(|| resizing(total.range, rest * scaled))
        });
        let sizes = chosen.iter().map(|size| resizing(size.range, size.least));
        let mut all: Vec<_> = sizes.chain(totals).collect();
        all.sort_by_key(|it| it.span.start());
        all.dedup();
        all
    };
    let largest = sizes.iter().map(|size| size.value).max();
    let amount = others
        .iter()
        .filter(|it| it.value > largest.unwrap_or(0).max(AMOUNT))
        .max_by_key(|it| it.value);
    let mut plans = vec![
        plan(
            sizes
                .iter()
                .filter(|size| Some(size.value) == largest)
                .collect(),
        ),
        plan(sizes.iter().collect()),
        plan(sizes.iter().chain(amount).collect()),
    ];
    plans.dedup();
    plans.retain(|plan| !plan.is_empty());
    plans
}

/// The script with its largest size made small, if that is ten or more. Spaces make up for the
/// digits, so that all else stays where it is.
pub fn with_few_turns(source: &str) -> Option<String> {
    let mut edits = smaller_sizes(source).into_iter().next()?;
    edits.iter().any(|it| it.from.len() > 1).then_some(())?;
    for edit in &mut edits {
        edit.to = format!("{:1$}", edit.to, edit.from.len());
    }
    let smaller = Smaller {
        edits,
        ..Smaller::default()
    };
    smaller.apply(source)
}

struct Number {
    range: TextRange,
    value: u64,
    /// What it is made smaller to.
    least: u64,
}

#[derive(Default)]
struct Numbers<'a> {
    sizes: Vec<Number>,
    totals: Vec<Number>,
    others: Vec<Number>,
    /// The variables, attributes and parameters that are used as sizes.
    names: FxHashSet<&'a str>,
    parameters: FxHashMap<&'a str, Vec<&'a str>>,
    in_assert: bool,
}

fn integer(expression: &Expr) -> Option<u64> {
    expression
        .as_number_literal_expr()?
        .value
        .as_int()?
        .as_u64()
}

fn name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(variable) => Some(variable.id.as_str()),
        Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        _ => None,
    }
}

impl<'a> Numbers<'a> {
    fn size(&mut self, expression: &'a Expr, least: u64) {
        let range = expression.range();
        self.sizes.extend(integer(expression).map(|value| Number {
            range,
            value,
            least,
        }));
        self.names.extend(name(expression));
        if let Expr::BinOp(sum) = expression {
            self.names.extend(name(&sum.left));
        }
    }

    fn bind(&mut self, name: &str, value: &'a Expr) {
        if self.names.contains(name) {
            self.size(value, SMALL);
        }
    }

    fn pass(&mut self, function: &Expr, arguments: &'a [Expr]) {
        let parameters = name(function).and_then(|name| self.parameters.get(name).cloned());
        for (parameter, argument) in parameters.unwrap_or_default().into_iter().zip(arguments) {
            self.bind(parameter, argument);
        }
    }

    fn call(&mut self, call: &'a ast::ExprCall) {
        let arguments = &call.arguments;
        match (name(&call.func), &arguments.args[..]) {
            (Some("range" | "ThreadPoolExecutor" | "Barrier"), [count]) => self.size(count, SMALL),
            (Some("range"), [start, stop]) => {
                self.size(stop, integer(start).unwrap_or(0).saturating_add(SMALL))
            }
            _ => self.pass(&call.func, &arguments.args),
        }
        for keyword in &arguments.keywords {
            match (
                keyword.arg.as_deref(),
                &keyword.value,
                arguments.find_keyword("target"),
            ) {
                (Some("max_workers"), count, _) => self.size(count, SMALL),
                (Some("args"), Expr::Tuple(given), Some(target)) => {
                    self.pass(&target.value, &given.elts)
                }
                (name, value, _) => self.bind(name.unwrap_or_default(), value),
            }
        }
    }
}

impl<'a> Visitor<'a> for Numbers<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.in_assert = statement.is_assert_stmt();
        match statement {
            Stmt::Assign(assign) => {
                for name in assign.targets.iter().filter_map(name) {
                    self.bind(name, &assign.value);
                }
            }
            Stmt::FunctionDef(def) => {
                let all = def.parameters.args.iter();
                let names = all.clone().map(|it| it.name().as_str());
                self.parameters
                    .insert(&def.name, names.filter(|&name| name != "self").collect());
                for (parameter, default) in all.filter_map(|it| Some((it, it.default()?))) {
                    self.bind(parameter.name(), default);
                }
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if let Expr::Call(call) = expression {
            self.call(call);
        } else if let Some(value) = integer(expression) {
            let numbers = if self.in_assert {
                &mut self.totals
            } else {
                &mut self.others
            };
            numbers.push(Number {
                range: expression.range(),
                value,
                least: SMALL,
            });
        }
        visitor::walk_expr(self, expression);
    }
}
