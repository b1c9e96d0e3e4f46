//! Marks the hooks of a statement that only adds to a variable, an attribute or an item, and
//! those of the getters and setters that such a sum can pass through.

use ruff_python_ast::{self as ast, Expr, Number, Stmt};
use ruff_text_size::Ranged;

use super::Rewriter;
use crate::site::{Grain, Hook, Operator, PLACEHOLDER, Site};

impl Rewriter<'_> {
    /// `statement` has been rewritten.
    pub(super) fn mark_addition(&mut self, statement: &mut Stmt) {
        let hooks = match statement {
            Stmt::AugAssign(it) if adds_literal(it.op, &it.value) => vec![&mut *it.target],
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) => {
                let [target] = &mut targets[..] else { return };
                if !self.is_place(target) {
                    return;
                }
                if let Expr::BinOp(sum) = &mut **value {
                    if !adds_literal(sum.op, &sum.right) || !self.is_place(&sum.left) {
                        return;
                    }
                    self.mark(&mut sum.left);
                    vec![target]
                } else if self.mark_left_operand(value) {
                    vec![target, value]
                } else {
                    return;
                }
            }
            Stmt::Expr(ast::StmtExpr { value, .. }) => {
                let finishes = matches!(
                    self.site_of(value).map(|site| site.hook),
                    Some(Hook::FinishAttribute(_) | Hook::FinishItem(_))
                );
                if !finishes || !self.mark_left_operand(value) {
                    return;
                }
                vec![&mut **value]
            }
            _ => return,
        };
        hooks.into_iter().for_each(|hook| self.mark(hook));
    }

    /// `body` has been rewritten, and [`only_relays`].
    pub(super) fn mark_relay(&mut self, body: &mut [Stmt]) {
        let place = match body {
            [Stmt::Assign(assign)] => assign.targets.first_mut(),
            [Stmt::Return(ast::StmtReturn { value, .. })] => {
                let returning = value.as_deref_mut().and_then(Expr::as_subscript_expr_mut);
                returning.map(|hook| &mut *hook.slice)
            }
            _ => None,
        };
        if let Some(place) = place.filter(|it| self.is_place(it)) {
            self.change(place, |site| site.relays = true);
        }
    }

    /// Says whether `sum` is a hook that adds to what another has just read.
    fn mark_left_operand(&mut self, sum: &mut Expr) -> bool {
        let Some(
            Hook::Binary(operator)
            | Hook::InPlace(operator)
            | Hook::FinishAttribute(operator)
            | Hook::FinishItem(operator),
        ) = self.site_of(sum).map(|site| site.hook)
        else {
            return false;
        };
        let operands = sum
            .as_subscript_expr_mut()
            .and_then(|it| it.slice.as_tuple_expr_mut());
        match operands.and_then(|operands| operands.elts.first_mut()) {
            Some(left)
                if matches!(operator, Operator::Add | Operator::Subtract)
                    && self.is_place(left) =>
            {
                self.mark(left);
                true
            }
            _ => false,
        }
    }

    fn is_place(&self, expression: &Expr) -> bool {
        self.site_of(expression).is_some_and(|site| {
            site.grain == Grain::Usual
                && matches!(
                    site.hook,
                    Hook::Global
                        | Hook::Cell { .. }
                        | Hook::Attribute
                        | Hook::Item
                        | Hook::BeginAttribute
                        | Hook::BeginItem
                )
        })
    }

    fn site_of(&self, expression: &Expr) -> Option<&Site> {
        match expression
            .as_subscript_expr()?
            .value
            .as_number_literal_expr()?
            .value
        {
            Number::Complex { real, imag } if real == PLACEHOLDER => self.sites.get(imag as usize),
            _ => None,
        }
    }

    fn mark(&mut self, hook: &mut Expr) {
        self.change(hook, |site| site.adds = true);
    }

    fn change(&mut self, hook: &mut Expr, change: impl FnOnce(&mut Site)) {
        if let (Some(mut site), Expr::Subscript(call)) = (self.site_of(hook).cloned(), hook) {
            change(&mut site);
            *call.value = self.placeholder(site, call.value.range());
        }
    }
}

/// Whether a function only returns a part of its first argument, or only puts its second there.
pub(super) fn only_relays(parameters: &ast::Parameters, body: &[Stmt]) -> bool {
    let names: Vec<_> = parameters.iter().map(|it| it.name().as_str()).collect();
    match (&names[..], body) {
        ([owner], [Stmt::Return(returning)]) => {
            (returning.value.as_deref()).is_some_and(|value| is_part_of(value, owner))
        }
        ([owner, given], [Stmt::Assign(ast::StmtAssign { targets, value, .. })]) => {
            matches!(&targets[..], [target] if is_part_of(target, owner)) && is_name(value, given)
        }
        _ => false,
    }
}

fn is_part_of(expression: &Expr, owner: &str) -> bool {
    let whole = match expression {
        Expr::Attribute(attribute) => &attribute.value,
        Expr::Subscript(item) if item.slice.is_literal_expr() => &item.value,
        _ => return false,
    };
    is_name(whole, owner) || is_part_of(whole, owner)
}

fn is_name(expression: &Expr, name: &str) -> bool {
    expression.as_name_expr().is_some_and(|it| it.id == name)
}

fn adds_literal(operator: ast::Operator, operand: &Expr) -> bool {
    matches!(operator, ast::Operator::Add | ast::Operator::Sub)
        && (operand.as_number_literal_expr()).is_some_and(|number| number.value.is_int())
}
