//! Which variable a name means, by Python's rules.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Class,
    /// A `def` or a `lambda`.
    Function,
    Generator,
    /// A list, set or dict comprehension, which runs in the frame around it.
    Comprehension,
    TypeParameters,
}

#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    parameters: FxHashSet<String>,
    assigned: FxHashSet<String>,
    globals: FxHashSet<String>,
    nonlocals: FxHashSet<String>,
    used: FxHashSet<String>,
    captured: FxHashSet<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// A global, or else a built-in.
    Global,
    /// A variable of this function, comprehension or class.
    Variable(ScopeId),
}

#[derive(Debug)]
pub struct Scopes {
    scopes: Vec<Scope>,
    by_range: FxHashMap<TextRange, ScopeId>,
    current: ScopeId,
}

impl Scopes {
    pub const MODULE: ScopeId = ScopeId(0);

    pub fn of(module: &ast::Mod) -> Self {
        let mut scopes = Self {
            scopes: vec![Scope::new(ScopeKind::Module, None)],
            by_range: FxHashMap::default(),
            current: Self::MODULE,
        };
        match module {
            ast::Mod::Module(module) => scopes.visit_body(&module.body),
            ast::Mod::Expression(expression) => scopes.visit_expr(&expression.body),
        }
        scopes.link();
        scopes
    }

    pub fn get(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0]
    }

    /// The scope that a definition, lambda, comprehension or list of type parameters opens.
    pub fn opened_by(&self, node: TextRange) -> ScopeId {
        self.by_range[&node]
    }

    pub fn resolve(&self, from: ScopeId, name: &str) -> Meaning {
        let mut id = from;
        loop {
            let scope = self.get(id);
            let Some(parent) = scope.parent else {
                return Meaning::Global;
            };
            if id == from || scope.kind != ScopeKind::Class {
                if scope.globals.contains(name) {
                    return Meaning::Global;
                }
                if scope.binds(name) && !scope.nonlocals.contains(name) {
                    return Meaning::Variable(id);
                }
            }
            id = parent;
        }
    }

    /// The scope whose frame runs the code of `id`.
    pub fn frame_of(&self, mut id: ScopeId) -> ScopeId {
        while let Scope {
            kind: ScopeKind::Comprehension,
            parent: Some(parent),
            ..
        } = self.get(id)
        {
            id = *parent;
        }
        id
    }

    /// Finds the variables that inner functions use or assign.
    fn link(&mut self) {
        for id in (0..self.scopes.len()).map(ScopeId) {
            let scope = self.get(id);
            let uses = scope.used.iter().map(|name| (name.clone(), false));
            let assignments = scope.assigned.iter().map(|name| (name.clone(), true));
            for (name, assigns) in uses.chain(assignments).collect::<Vec<_>>() {
                let owner = match self.resolve(id, &name) {
                    Meaning::Global => Self::MODULE,
                    Meaning::Variable(owner) => owner,
                };
                if self.frame_of(owner) != self.frame_of(id) {
                    self.scopes[owner.0].captured.insert(name.clone());
                }
                if assigns {
                    self.scopes[owner.0].assigned.insert(name);
                }
            }
        }
    }

    fn inside(&mut self, kind: ScopeKind, node: TextRange, visit: impl FnOnce(&mut Self)) {
        let (outer, id) = (self.current, ScopeId(self.scopes.len()));
        self.scopes.push(Scope::new(kind, Some(outer)));
        self.by_range.insert(node, id);
        self.current = id;
        visit(self);
        self.current = outer;
    }

    fn here(&mut self) -> &mut Scope {
        &mut self.scopes[self.current.0]
    }

    fn assign(&mut self, name: &str) {
        self.here().assigned.insert(name.to_owned());
    }

    fn generic(&mut self, parameters: Option<&ast::TypeParams>, visit: impl FnOnce(&mut Self)) {
        let Some(parameters) = parameters else {
            return visit(self);
        };
        self.inside(ScopeKind::TypeParameters, parameters.range, |this| {
            let names = parameters
                .iter()
                .map(|parameter| parameter.name().to_string());
            this.here().parameters.extend(names);
            visit(this);
        });
    }

    fn defaults(&mut self, parameters: Option<&ast::Parameters>) {
        for parameter in parameters.into_iter().flatten() {
            if let Some(default) = parameter.default() {
                self.visit_expr(default);
            }
        }
    }

    fn function(
        &mut self,
        node: TextRange,
        parameters: Option<&ast::Parameters>,
        body: impl FnOnce(&mut Self),
    ) {
        self.inside(ScopeKind::Function, node, |this| {
            let names = parameters
                .into_iter()
                .flatten()
                .map(|each| each.name().to_string());
            this.here().parameters.extend(names);
            body(this);
        });
    }

    fn comprehension(&mut self, node: &Expr, clauses: &[ast::Comprehension], parts: &[&Expr]) {
        let lazy = node.is_generator_expr();
        let kind = if lazy {
            ScopeKind::Generator
        } else {
            ScopeKind::Comprehension
        };
        self.visit_expr(&clauses[0].iter);
        self.inside(kind, node.range(), |this| {
            for (index, clause) in clauses.iter().enumerate() {
                if index > 0 {
                    this.visit_expr(&clause.iter);
                }
                this.visit_expr(&clause.target);
                clause.ifs.iter().for_each(|test| this.visit_expr(test));
            }
            parts.iter().for_each(|part| this.visit_expr(part));
        });
    }

    /// `:=` binds outside any comprehension.
    fn assign_by_walrus(&mut self, name: &str) {
        self.here().used.insert(name.to_owned());
        let mut id = self.current;
        while let Scope {
            kind: ScopeKind::Comprehension | ScopeKind::Generator,
            parent: Some(parent),
            ..
        } = self.get(id)
        {
            id = *parent;
        }
        self.scopes[id.0].assigned.insert(name.to_owned());
    }
}

impl Scope {
    fn new(kind: ScopeKind, parent: Option<ScopeId>) -> Self {
        Self {
            kind,
            parent,
            parameters: FxHashSet::default(),
            assigned: FxHashSet::default(),
            globals: FxHashSet::default(),
            nonlocals: FxHashSet::default(),
            used: FxHashSet::default(),
            captured: FxHashSet::default(),
        }
    }

    pub fn binds(&self, name: &str) -> bool {
        self.assigned.contains(name) || self.parameters.contains(name)
    }

    pub fn declares_global(&self, name: &str) -> bool {
        self.globals.contains(name)
    }

    /// Whether the variable can change, and a closure could carry it to another thread.
    pub fn shares(&self, name: &str) -> bool {
        self.captured.contains(name) && self.assigned.contains(name)
    }

    /// Sorted.
    pub fn shared(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.captured.iter().map(String::as_str).collect();
        names.retain(|name| self.shares(name));
        names.sort_unstable();
        names
    }
}

/// The name that an import binds.
pub fn imported_name(alias: &ast::Alias) -> &str {
    let name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
    name.split('.').next().unwrap_or(name)
}

/// The name that a pattern itself captures.
pub fn captured_name(pattern: &Pattern) -> Option<&str> {
    match pattern {
        Pattern::MatchAs(ast::PatternMatchAs { name, .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name, .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: name, .. }) => name.as_deref(),
        _ => None,
    }
}

impl<'a> Visitor<'a> for Scopes {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(def) => {
                def.decorator_list
                    .iter()
                    .for_each(|each| self.visit_decorator(each));
                self.defaults(Some(&def.parameters));
                self.assign(&def.name);
                self.generic(def.type_params.as_deref(), |this| {
                    this.function(def.range, Some(&def.parameters), |this| {
                        this.visit_body(&def.body);
                    });
                });
            }
            Stmt::ClassDef(def) => {
                def.decorator_list
                    .iter()
                    .for_each(|each| self.visit_decorator(each));
                self.assign(&def.name);
                self.generic(def.type_params.as_deref(), |this| {
                    def.arguments
                        .iter()
                        .for_each(|bases| this.visit_arguments(bases));
                    this.inside(ScopeKind::Class, def.range, |this| {
                        this.visit_body(&def.body)
                    });
                });
            }
            Stmt::TypeAlias(alias) => self.visit_expr(&alias.name),
            Stmt::Global(global) => {
                self.here()
                    .globals
                    .extend(global.names.iter().map(ToString::to_string));
            }
            Stmt::Nonlocal(nonlocal) => {
                self.here()
                    .nonlocals
                    .extend(nonlocal.names.iter().map(ToString::to_string));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if name.ctx == ExprContext::Load => {
                self.here().used.insert(name.id.to_string());
            }
            Expr::Name(name) => self.assign(&name.id),
            Expr::Named(named) => {
                self.visit_expr(&named.value);
                if let Expr::Name(name) = &*named.target {
                    self.assign_by_walrus(&name.id);
                }
            }
            Expr::Lambda(lambda) => {
                let parameters = lambda.parameters.as_deref();
                self.defaults(parameters);
                self.function(lambda.range, parameters, |this| {
                    this.visit_expr(&lambda.body)
                });
            }
            Expr::ListComp(ast::ExprListComp {
                elt, generators, ..
            })
            | Expr::SetComp(ast::ExprSetComp {
                elt, generators, ..
            })
            | Expr::Generator(ast::ExprGenerator {
                elt, generators, ..
            }) => {
                self.comprehension(expression, generators, &[elt]);
            }
            Expr::DictComp(dict) => {
                let parts: Vec<&Expr> =
                    dict.key.iter().chain([&dict.value]).map(|e| &**e).collect();
                self.comprehension(expression, &dict.generators, &parts);
            }
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        self.assign(imported_name(alias));
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        clause.name.iter().for_each(|name| self.assign(name));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        captured_name(pattern)
            .into_iter()
            .for_each(|name| self.assign(name));
        visitor::walk_pattern(self, pattern);
    }
}
