//! The shapes of code that rewrites look for.

use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use crate::script::Script;

/// `receiver.name(arguments)`
#[derive(Clone, Copy)]
pub struct MethodCall<'a> {
    pub receiver: &'a Expr,
    pub name: &'a ast::Identifier,
    pub call: &'a ast::ExprCall,
}

impl<'a> MethodCall<'a> {
    pub fn of(expression: &'a Expr) -> Option<Self> {
        let call = expression.as_call_expr()?;
        let method = call.func.as_attribute_expr()?;
        Some(Self {
            receiver: &method.value,
            name: &method.attr,
            call,
        })
    }

    /// A statement that only calls this method, and perhaps awaits it.
    pub fn alone(statement: &'a Stmt, name: &str) -> Option<Self> {
        let value = &*statement.as_expr_stmt()?.value;
        let called = value.as_await_expr().map_or(value, |it| &it.value);
        Self::of(called).filter(|it| it.name == name)
    }

    pub fn all_in(script: &Script<'a>, part: TextRange, name: &str) -> impl Iterator<Item = Self> {
        let calls = script.expressions_in(part).filter_map(Self::of);
        calls.filter(move |it| it.name == name)
    }

    pub fn has_arguments(self) -> bool {
        !self.call.arguments.is_empty()
    }
}

/// `target = value`, with an annotation or without.
pub fn assignment(statement: &Stmt) -> Option<(&Expr, &Expr)> {
    match statement {
        Stmt::Assign(it) if it.targets.len() == 1 => Some((&it.targets[0], &it.value)),
        Stmt::AnnAssign(it) => Some((&it.target, it.value.as_deref()?)),
        _ => None,
    }
}

/// `Lock` for both `Lock` and `threading.Lock`.
pub fn last_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

/// The name of the function or class that it calls.
pub fn callee(expression: &Expr) -> Option<&str> {
    last_name(&expression.as_call_expr()?.func)
}

pub fn makes_lock(expression: &Expr) -> bool {
    matches!(callee(expression), Some("Lock" | "RLock"))
}

/// The variable that a chain of attributes and items starts from.
pub fn root_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => root_name(&attribute.value),
        Expr::Subscript(item) => root_name(&item.value),
        _ => None,
    }
}

pub fn is_sleep(statement: &Stmt) -> bool {
    statement.as_expr_stmt().is_some_and(|it| {
        callee(it.value.as_await_expr().map_or(&it.value, |it| &it.value)) == Some("sleep")
    })
}

/// A loop that only waits.
pub fn is_spin(statement: &Stmt) -> bool {
    let is_idle = |it: &Stmt| it.is_pass_stmt() || it.is_continue_stmt() || is_sleep(it);
    (statement.as_while_stmt()).is_some_and(|it| it.body.iter().all(is_idle))
}

/// The opposite of a test, as a person would write it.
pub fn negation(script: &Script<'_>, test: &Expr) -> String {
    let text = script.text_of(test);
    match test {
        Expr::UnaryOp(it) if it.op == UnaryOp::Not && !text.contains('\n') => {
            script.text_of(&*it.operand).into()
        }
        Expr::Compare(it) if it.ops.len() == 1 => {
            let operator = it.ops[0];
            // Two sets may be neither smaller nor larger than each other. Two numbers cannot.
            let is_sure = it.comparators[0].is_number_literal_expr()
                || !matches!(operator, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE);
            let between = TextRange::new(it.left.end(), it.comparators[0].start());
            let (from, to) = (between.start() - it.start(), between.end() - it.start());
            match is_sure && script.text_of(between).trim() == operator.as_str() {
                true => {
                    let (left, right) = (&text[..from.into()], &text[to.into()..]);
                    format!("{left} {} {right}", operator.negate().as_str())
                }
                false => format!("not ({text})"),
            }
        }
        Expr::Name(_) | Expr::Attribute(_) | Expr::Call(_) | Expr::Subscript(_) => {
            format!("not {text}")
        }
        _ => format!("not ({text})"),
    }
}
