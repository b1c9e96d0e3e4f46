//! Rewrites a module so that every access to state that could be shared passes through a hook.

mod additions;
mod cells;
mod effects;
mod endless;
mod expressions;
mod nodes;
mod operators;
mod patterns;
mod statements;
mod unpacking;
mod variables;

use photofinish_report::lines;
use ruff_python_ast::{self as ast, Expr, ExprContext};
use ruff_source_file::SourceCode;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;

pub use cells::pass_cells;

use crate::Origin;
use crate::scopes::{ScopeId, Scopes};
use crate::site::{Grain, Hook, PLACEHOLDER, Site};

pub fn instrument(module: &mut ast::Mod, source: &SourceCode<'_, '_>, origin: Origin) -> Vec<Site> {
    let scopes = Scopes::of(module);
    let mut rewriter = Rewriter {
        source,
        origin,
        may_patch: origin == Origin::Script && crate::site::may_patch(source.text()),
        scopes: &scopes,
        scope: Scopes::MODULE,
        class: None,
        tested: false,
        caught: false,
        grain: match origin {
            Origin::QuietLibrary => Grain::Quiet,
            Origin::BuiltInLibrary => Grain::BuiltIn,
            _ => Grain::Usual,
        },
        sites: Vec::new(),
        numbers: FxHashMap::default(),
    };
    match module {
        ast::Mod::Module(module) => rewriter.suite(&mut module.body),
        ast::Mod::Expression(expression) => rewriter.expression(&mut expression.body),
    }
    rewriter.sites
}

struct Rewriter<'a> {
    source: &'a SourceCode<'a, 'a>,
    origin: Origin,
    may_patch: bool,
    scopes: &'a Scopes,
    scope: ScopeId,
    /// The innermost class, which mangles private names.
    class: Option<String>,
    tested: bool,
    /// A handler in the same function could catch what is raised here.
    caught: bool,
    grain: Grain,
    sites: Vec<Site>,
    numbers: FxHashMap<Site, usize>,
}

impl Rewriter<'_> {
    /// `SITE[key]`, standing for the code at `range`.
    fn hook_as(
        &mut self,
        hook: Hook,
        name: &str,
        key: Expr,
        ctx: ExprContext,
        range: TextRange,
    ) -> Expr {
        let (line, column) = if let Some(source) = self.origin.source() {
            let place = self.source.line_column(range.start());
            (
                lines::in_source(source, place.line.get() as u32),
                place.column.to_zero_indexed() as u32,
            )
        } else if matches!(hook, Hook::Loop { .. }) {
            // A loop is known by its site, so no two may share one.
            (0, range.start().to_u32())
        } else {
            (0, 0)
        };
        let site = Site {
            hook,
            name: name.to_owned(),
            line,
            column,
            tested: self.tested,
            adds: false,
            relays: false,
            grain: self.grain,
        };
        nodes::subscript(self.placeholder(site, range), key, ctx, range)
    }

    fn placeholder(&mut self, site: Site, range: TextRange) -> Expr {
        let number = *self.numbers.entry(site).or_insert_with_key(|site| {
            self.sites.push(site.clone());
            self.sites.len() - 1
        });
        nodes::complex(PLACEHOLDER, number as f64, range)
    }

    fn hook(&mut self, hook: Hook, name: &str, key: Expr, range: TextRange) -> Expr {
        self.hook_as(hook, name, key, ExprContext::Load, range)
    }

    /// Passes the value of an expression through a hook.
    fn wrap(&mut self, hook: Hook, expression: &mut Expr) {
        let range = expression.range();
        *expression = self.hook(hook, "", nodes::take(expression), range);
    }

    /// Makes hooks whose steps the first edition lacks.
    fn added<R>(&mut self, make: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.grain;
        if outer == Grain::Usual {
            self.grain = Grain::Added;
        }
        let made = make(self);
        self.grain = outer;
        made
    }

    fn has_hook(&self, names: &[String]) -> bool {
        (names.iter()).any(|name| self.variable_hook(name, ExprContext::Store).is_some())
    }

    /// Rewrites inside the scope that `node` opens.
    fn inside<R>(&mut self, node: TextRange, rewrite: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.scope, self.scopes.opened_by(node));
        let caught = std::mem::take(&mut self.caught);
        let result = rewrite(self);
        (self.scope, self.caught) = (outer, caught);
        result
    }

    fn mangle(&self, name: &str) -> String {
        let class = self
            .class
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches('_');
        if name.starts_with("__") && !name.ends_with("__") && !class.is_empty() {
            format!("_{class}{name}")
        } else {
            name.to_owned()
        }
    }
}
