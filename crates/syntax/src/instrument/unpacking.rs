//! Targets that unpack their value, which Python reads with no place for a hook.

use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};
use ruff_text_size::Ranged;

use super::{Rewriter, nodes};
use crate::site::{Hook, Taker};

fn parts(target: &Expr) -> Option<&[Expr]> {
    match target {
        Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
            Some(elts)
        }
        _ => None,
    }
}

pub(super) fn unpacks(target: &Expr) -> bool {
    parts(target).is_some()
}

/// As [`Hook::Nested`] has it, or empty if no target inside it unpacks.
pub(super) fn nested_shape(target: &Expr) -> String {
    fn shape(targets: &[Expr]) -> String {
        let of_one = |target: &Expr| match parts(target) {
            Some(inner) => format!("({})", shape(inner)),
            None if target.is_starred_expr() => "*".into(),
            None => "_".into(),
        };
        targets.iter().map(of_one).collect()
    }
    let nesting = parts(target).filter(|parts| parts.iter().any(unpacks));
    nesting.map(shape).unwrap_or_default()
}

impl Rewriter<'_> {
    pub(super) fn unpack_nested(&mut self, target: &Expr, value: &mut Expr) {
        let (shape, range) = (nested_shape(target), value.range());
        if !shape.is_empty() {
            *value = self.added(|this| this.hook(Hook::Nested, &shape, nodes::take(value), range));
        }
    }

    /// Has a target that unpacks keep its value whole. Gives that target, and the value for it.
    pub(super) fn stash(&mut self, target: &mut Expr) -> Option<(Expr, Expr)> {
        if !unpacks(target) {
            return None;
        }
        let range = target.range();
        let mut stash = |ctx| self.hook_as(Hook::Stash, "", nodes::none(range), ctx, range);
        let (keep, mut value) = (stash(ExprContext::Store), stash(ExprContext::Load));
        self.added(|this| this.wrap(Hook::Spread(Taker::Other), &mut value));
        self.unpack_nested(target, &mut value);
        Some((std::mem::replace(target, keep), value))
    }

    /// The same, as a statement to go first in the body.
    pub(super) fn unpack_later(&mut self, target: &mut Expr) -> Option<Stmt> {
        let (target, value) = self.stash(target)?;
        let range = target.range();
        Some(nodes::assign(vec![target], value, range))
    }

    /// An item whose target unpacks becomes the last of its statement, and the rest go inside.
    pub(super) fn with_statement(&mut self, with: &mut ast::StmtWith) {
        let is_unpacked = |item: &ast::WithItem| item.optional_vars.as_deref().is_some_and(unpacks);
        if let Some(at) = with.items.iter().position(is_unpacked)
            && at + 1 < with.items.len()
        {
            let mut inner = with.clone();
            inner.items.drain(..=at);
            with.items.truncate(at + 1);
            with.body = [Stmt::With(inner)].into_iter().collect();
        }
        let mut unpacking = None;
        for item in &mut with.items {
            self.expression(&mut item.context_expr);
            self.wrap(Hook::Position, &mut item.context_expr);
            if let Some(target) = &mut item.optional_vars {
                self.expression(target);
                unpacking = self.unpack_later(target);
            }
        }
        self.suite(&mut with.body);
        if let Some(unpacking) = unpacking {
            with.body.insert(0, unpacking);
        }
    }
}
