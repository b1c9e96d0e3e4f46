//! Makes syntax nodes. Each takes the range of the code that it stands for, which tracebacks show.

use ruff_python_ast::{self as ast, AtomicNodeIndex, Expr, ExprContext, Stmt};
use ruff_text_size::{Ranged, TextRange};

fn index() -> AtomicNodeIndex {
    AtomicNodeIndex::default()
}

/// Moves an expression out, leaving `None` in its place.
pub fn take(expression: &mut Expr) -> Expr {
    std::mem::replace(expression, none(expression.range()))
}

pub fn none(range: TextRange) -> Expr {
    ast::ExprNoneLiteral {
        node_index: index(),
        range,
    }
    .into()
}

pub fn boolean(value: bool, range: TextRange) -> Expr {
    ast::ExprBooleanLiteral {
        node_index: index(),
        range,
        value,
    }
    .into()
}

pub fn complex(real: f64, imag: f64, range: TextRange) -> Expr {
    let value = ast::Number::Complex { real, imag };
    ast::ExprNumberLiteral {
        node_index: index(),
        range,
        value,
    }
    .into()
}

pub fn name(id: &str, ctx: ExprContext, range: TextRange) -> Expr {
    ast::ExprName {
        node_index: index(),
        range,
        id: id.into(),
        ctx,
    }
    .into()
}

pub fn tuple(elts: Vec<Expr>, range: TextRange) -> Expr {
    let ctx = ExprContext::Load;
    ast::ExprTuple {
        node_index: index(),
        range,
        elts,
        ctx,
        parenthesized: true,
        runtime_elts: None,
    }
    .into()
}

pub fn subscript(value: Expr, key: Expr, ctx: ExprContext, range: TextRange) -> Expr {
    ast::ExprSubscript {
        node_index: index(),
        range,
        value: value.into(),
        slice: key.into(),
        ctx,
    }
    .into()
}

/// A function whose closure is the cells of `names`.
fn closure(names: &[&str], range: TextRange) -> Expr {
    let reads = names
        .iter()
        .map(|id| name(id, ExprContext::Load, range))
        .collect();
    let body = tuple(reads, range).into();
    ast::ExprLambda {
        node_index: index(),
        range,
        parameters: None,
        body,
    }
    .into()
}

pub fn either(op: ast::BoolOp, values: Vec<Expr>, range: TextRange) -> Expr {
    ast::ExprBoolOp {
        node_index: index(),
        range,
        op,
        values,
        runtime_values: None,
    }
    .into()
}

pub fn decorator(expression: Expr) -> ast::Decorator {
    ast::Decorator {
        node_index: index(),
        range: expression.range(),
        expression,
    }
}

pub fn evaluate(value: Expr) -> Stmt {
    ast::StmtExpr {
        node_index: index(),
        range: value.range(),
        value: value.into(),
    }
    .into()
}

pub fn assign(targets: Vec<Expr>, value: Expr, range: TextRange) -> Stmt {
    Stmt::Assign(ast::StmtAssign {
        node_index: index(),
        range,
        targets,
        value: value.into(),
        runtime_targets: None,
        runtime_type_comment: None,
        runtime_type_comment_bytes: None,
    })
}

/// An assignment that never runs, which keeps `names` in cells of their function.
pub fn declare(names: &[&str], range: TextRange) -> Stmt {
    let targets = names
        .iter()
        .map(|id| name(id, ExprContext::Store, range))
        .collect();
    Stmt::If(ast::StmtIf {
        node_index: index(),
        range,
        test: boolean(false, range).into(),
        body: [assign(targets, closure(names, range), range)]
            .into_iter()
            .collect(),
        elif_else_clauses: Vec::new(),
        runtime_body: None,
    })
}

pub fn finally(body: ast::Suite, last: Stmt, range: TextRange) -> Stmt {
    Stmt::Try(ast::StmtTry {
        node_index: index(),
        range,
        body,
        handlers: Vec::new(),
        orelse: ast::Suite::new(),
        finalbody: [last].into_iter().collect(),
        is_star: false,
        runtime_body: None,
        runtime_handlers: None,
        runtime_orelse: None,
        runtime_finalbody: None,
    })
}

/// `case _ if guard: pass`.
pub fn probe_case(guard: Expr) -> ast::MatchCase {
    let range = guard.range();
    let anything = ast::PatternMatchAs {
        node_index: index(),
        range,
        pattern: None,
        name: None,
    };
    ast::MatchCase {
        node_index: index(),
        range,
        pattern: anything.into(),
        guard: Some(guard.into()),
        body: [ast::StmtPass {
            node_index: index(),
            range,
        }
        .into()]
        .into_iter()
        .collect(),
        runtime_body: None,
    }
}
