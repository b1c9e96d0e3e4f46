//! Globals and closure variables.

use ruff_python_ast::{Expr, ExprContext};
use ruff_text_size::TextRange;

use super::{Rewriter, nodes};
use crate::Origin;
use crate::scopes::{Meaning, ScopeKind, Scopes};
use crate::site::{Hook, PATCHABLE, When, is_settled_builtin};

impl Rewriter<'_> {
    /// `None` for a variable that no other thread could reach or change.
    pub(super) fn variable_hook(&self, name: &str, ctx: ExprContext) -> Option<Hook> {
        // The compiler has to see these.
        if matches!(name, "super" | "__class__" | "__debug__") {
            return None;
        }
        let here = self.scopes.get(self.scope);
        match self.scopes.resolve(self.scope, name) {
            Meaning::Global => {
                let frame = self.scopes.get(self.scopes.frame_of(self.scope));
                let in_namespace = match here.kind {
                    ScopeKind::Class => true,
                    _ => frame.kind == ScopeKind::Module && self.origin == Origin::Dynamic,
                };
                if self.is_settled(name) && !(self.may_patch && PATCHABLE.contains(&name)) {
                    None
                } else if in_namespace && !here.declares_global(name) {
                    Some(Hook::Name)
                } else {
                    Some(Hook::Global)
                }
            }
            Meaning::Variable(id) => {
                let owner = self.scopes.get(id);
                if owner.kind == ScopeKind::Class {
                    return (ctx == ExprContext::Load).then_some(Hook::Name);
                }
                let own = self.scopes.frame_of(id) == self.scopes.frame_of(self.scope);
                owner.shares(name).then_some(Hook::Cell { own })
            }
        }
    }

    fn is_settled(&self, name: &str) -> bool {
        is_settled_builtin(name) && !self.scopes.get(Scopes::MODULE).binds(name)
    }

    pub(super) fn variable(&mut self, name: &str, ctx: ExprContext, range: TextRange) -> Expr {
        match self.is_settled(name) && self.variable_hook(name, ctx) == Some(Hook::Global) {
            true => self.added(|this| this.hooked_variable(name, ctx, range)),
            false => self.hooked_variable(name, ctx, range),
        }
    }

    fn hooked_variable(&mut self, name: &str, ctx: ExprContext, range: TextRange) -> Expr {
        match self.variable_hook(name, ctx) {
            Some(hook) => {
                let key = match hook {
                    Hook::Cell { .. } => nodes::name(name, ExprContext::Load, range),
                    _ => nodes::none(range),
                };
                self.hook_as(hook, &self.mangle(name), key, ctx, range)
            }
            None => nodes::name(name, ctx, range),
        }
    }

    /// Reports a binding that cannot be rewritten as an assignment, and gives `value`.
    /// `Err` hands `value` back, if the variable needs no hook.
    pub(super) fn binding(
        &mut self,
        name: &str,
        when: When,
        value: Box<Expr>,
        range: TextRange,
    ) -> Result<Expr, Box<Expr>> {
        let Some(hook) = self.variable_hook(name, ExprContext::Store) else {
            return Err(value);
        };
        let cell = match hook {
            Hook::Cell { .. } => self.cell_of(name, range),
            _ => nodes::none(range),
        };
        let key = nodes::tuple(vec![*value, cell], range);
        Ok(self.hook(Hook::Binding(when), &self.mangle(name), key, range))
    }

    /// An expression for each of `names` that needs a hook. Each is true.
    pub(super) fn bindings(&mut self, names: &[String], when: When, range: TextRange) -> Vec<Expr> {
        let truth = || Box::new(nodes::boolean(true, range));
        names
            .iter()
            .filter_map(|name| self.binding(name, when, truth(), range).ok())
            .collect()
    }

    /// The hook at the start of the current function, which numbers its cells.
    pub(super) fn entry(&mut self, range: TextRange) -> Expr {
        let names = self.scopes.get(self.scope).shared();
        let cells: Vec<Expr> = names
            .into_iter()
            .map(|name| self.cell_of(name, range))
            .collect();
        let key = if cells.is_empty() {
            nodes::none(range)
        } else {
            nodes::tuple(cells, range)
        };
        self.hook(Hook::Enter, "", key, range)
    }

    fn cell_of(&mut self, name: &str, range: TextRange) -> Expr {
        self.hook(
            Hook::CellOf,
            name,
            nodes::name(name, ExprContext::Load, range),
            range,
        )
    }
}
