//! One walk over a script: what each name is bound to, and every place that mentions one.

mod walk;

use photofinish_report::xref::Use;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scopes::{Meaning, ScopeId, ScopeKind, Scopes};

/// Methods of the built-in containers that change them.
const MUTATORS: [&str; 19] = [
    "add",
    "append",
    "appendleft",
    "clear",
    "discard",
    "extend",
    "extendleft",
    "insert",
    "move_to_end",
    "pop",
    "popitem",
    "popleft",
    "remove",
    "reverse",
    "rotate",
    "setdefault",
    "sort",
    "subtract",
    "update",
];

/// One way in which a name gets a value. Expressions come with the scope that they are in.
#[derive(Clone)]
pub enum Binding<'a> {
    Function(ScopeId),
    /// A property's getter or setter.
    Accessor(ScopeId, Use),
    Class(ScopeId),
    Import(String),
    /// A method's first parameter: an instance of this class.
    Receiver(ScopeId),
    /// A class method's first parameter.
    ClassReceiver(ScopeId),
    Value(ScopeId, &'a Expr),
    ItemOf(ScopeId, &'a Expr),
    EnteredFrom(ScopeId, &'a Expr),
    AnnotatedAs(ScopeId, &'a Expr),
    Unknown,
}

#[derive(Clone, Copy)]
pub enum Mention<'a> {
    Definition(ScopeId, TextRange),
    /// In a `global` or a `nonlocal`.
    Declaration(&'a ast::Identifier),
    Name {
        name: &'a str,
        range: TextRange,
        access: Use,
        mutates: bool,
    },
    Attribute {
        node: &'a ast::ExprAttribute,
        access: Use,
        mutates: bool,
        called: bool,
    },
    Call(&'a ast::ExprCall),
    Decorator(&'a Expr),
}

pub struct Symbols<'a> {
    pub scopes: &'a Scopes,
    pub mentions: Vec<(ScopeId, Mention<'a>)>,
    /// A class has its own variables here, and the attributes that its methods give to `self`.
    bindings: FxHashMap<(ScopeId, &'a str), Vec<Binding<'a>>>,
    bases: FxHashMap<ScopeId, &'a [Expr]>,
    names: FxHashMap<ScopeId, String>,
    captured: FxHashSet<(ScopeId, &'a str)>,
    current: ScopeId,
}

impl<'a> Symbols<'a> {
    pub fn of(module: &'a ast::Mod, scopes: &'a Scopes) -> Self {
        let mut symbols = Self {
            scopes,
            mentions: Vec::new(),
            bindings: FxHashMap::default(),
            bases: FxHashMap::default(),
            names: FxHashMap::from_iter([(Scopes::MODULE, "<module>".into())]),
            captured: FxHashSet::default(),
            current: Scopes::MODULE,
        };
        if let ast::Mod::Module(module) = module {
            symbols.visit_body(&module.body);
        }
        symbols
    }

    /// The qualified name of the code that runs the scope.
    pub fn name_of(&self, scope: ScopeId) -> &str {
        &self.names[&scope]
    }

    pub fn bindings(&self, owner: ScopeId, name: &'a str) -> &[Binding<'a>] {
        self.bindings.get(&(owner, name)).map_or(&[], Vec::as_slice)
    }

    pub fn binds(&self, owner: ScopeId, name: &'a str) -> bool {
        !self.bindings(owner, name).is_empty()
    }

    /// It is bound by something other than `def`, `class` and `import`.
    pub fn holds_data(&self, owner: ScopeId, name: &'a str) -> bool {
        use Binding::{Accessor, Class, Function, Import};
        self.bindings(owner, name)
            .iter()
            .any(|binding| !matches!(binding, Function(_) | Accessor(..) | Class(_) | Import(_)))
    }

    pub fn is_captured(&self, owner: ScopeId, name: &'a str) -> bool {
        self.captured.contains(&(owner, name))
    }

    pub fn accessors(&self, class: ScopeId, name: &'a str, access: Use) -> Vec<ScopeId> {
        let accessor = |binding: &Binding<'_>| match binding {
            Binding::Accessor(function, own) if *own == access => Some(*function),
            _ => None,
        };
        self.bindings(class, name)
            .iter()
            .filter_map(accessor)
            .collect()
    }

    pub fn bases(&self, class: ScopeId) -> &'a [Expr] {
        self.bases.get(&class).copied().unwrap_or_default()
    }

    pub fn owner(&self, scope: ScopeId, name: &str) -> ScopeId {
        match self.scopes.resolve(scope, name) {
            Meaning::Global => Scopes::MODULE,
            Meaning::Variable(owner) => owner,
        }
    }

    fn mention(&mut self, mention: Mention<'a>) {
        if let Mention::Name { name, .. } = mention {
            let owner = self.owner(self.current, name);
            if self.scopes.frame_of(owner) != self.scopes.frame_of(self.current) {
                self.captured.insert((owner, name));
            }
        }
        self.mentions.push((self.current, mention));
    }

    fn bind(&mut self, name: &'a str, range: TextRange, binding: Binding<'a>) {
        self.bindings
            .entry((self.owner(self.current, name), name))
            .or_default()
            .push(binding);
        self.mention(Mention::Name {
            name,
            range,
            access: Use::Write,
            mutates: false,
        });
    }

    fn assign(&mut self, target: &'a Expr, binding: Binding<'a>) {
        match target {
            Expr::Name(name) => self.bind(&name.id, name.range, binding),
            Expr::Attribute(node) => {
                let receiver = node
                    .value
                    .as_name_expr()
                    .map(|name| self.bindings(self.owner(self.current, &name.id), &name.id));
                if let Some(&[Binding::Receiver(class) | Binding::ClassReceiver(class)]) = receiver
                    && self.accessors(class, &node.attr, Use::Read).is_empty()
                {
                    self.bindings
                        .entry((class, &node.attr))
                        .or_default()
                        .push(binding);
                }
                self.mention(Mention::Attribute {
                    node,
                    access: Use::Write,
                    mutates: false,
                    called: false,
                });
                self.visit_expr(&node.value);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let parts = match binding {
                    Binding::Value(_, Expr::Tuple(values)) if values.elts.len() == elts.len() => {
                        &values.elts[..]
                    }
                    _ => &[],
                };
                let starred = parts.iter().chain(elts).any(Expr::is_starred_expr);
                for (index, target) in elts.iter().enumerate() {
                    let value = parts.get(index).filter(|_| !starred);
                    self.assign(
                        target,
                        value.map_or(Binding::Unknown, |value| {
                            Binding::Value(self.current, value)
                        }),
                    );
                }
            }
            Expr::Starred(starred) => self.assign(&starred.value, Binding::Unknown),
            Expr::Subscript(item) => {
                self.read(&item.value, true, false);
                self.visit_expr(&item.slice);
            }
            _ => visitor::walk_expr(self, target),
        }
    }

    fn read(&mut self, expression: &'a Expr, mutates: bool, called: bool) {
        match expression {
            Expr::Name(name) => self.mention(Mention::Name {
                name: &name.id,
                range: name.range,
                access: Use::Read,
                mutates,
            }),
            Expr::Attribute(node) => {
                self.mention(Mention::Attribute {
                    node,
                    access: Use::Read,
                    mutates,
                    called,
                });
                self.read(
                    &node.value,
                    called && MUTATORS.contains(&node.attr.as_str()),
                    false,
                );
            }
            Expr::Subscript(item) => {
                self.read(&item.value, mutates, false);
                self.visit_expr(&item.slice);
            }
            _ => self.visit_expr(expression),
        }
    }

    /// Visits a scope. `own` is the name of its code; a comprehension has none.
    fn inside(&mut self, node: TextRange, own: Option<&str>, visit: impl FnOnce(&mut Self)) {
        let (outer, scope) = (self.current, self.scopes.opened_by(node));
        let frame = self.scopes.get(self.scopes.frame_of(outer));
        let name = match (own, frame.kind) {
            (None, _) => self.name_of(outer).into(),
            (Some(own), kind) if kind == ScopeKind::Module || frame.declares_global(own) => {
                own.into()
            }
            (Some(own), ScopeKind::Function) => format!("{}.<locals>.{own}", self.name_of(outer)),
            (Some(own), _) => format!("{}.{own}", self.name_of(outer)),
        };
        self.names.insert(scope, name);
        if let Some(parent) = self
            .scopes
            .get(scope)
            .parent
            .filter(|&parent| parent != outer)
        {
            self.names.insert(parent, self.name_of(outer).into());
        }
        self.current = scope;
        visit(self);
        self.current = outer;
    }

    fn decorate(&mut self, decorators: &'a [ast::Decorator]) {
        for decorator in decorators {
            let is_accessor = decorator
                .expression
                .as_attribute_expr()
                .is_some_and(|node| ["setter", "deleter"].contains(&node.attr.as_str()));
            if !is_accessor {
                if !decorator.expression.is_call_expr() {
                    self.mention(Mention::Decorator(&decorator.expression));
                }
                self.read(&decorator.expression, false, true);
            }
        }
    }

    fn function(
        &mut self,
        node: TextRange,
        name: &str,
        parameters: Option<&'a ast::Parameters>,
        first: Option<Binding<'a>>,
        body: impl FnOnce(&mut Self),
    ) {
        let outer = self.current;
        let each = || parameters.into_iter().flatten();
        each()
            .filter_map(|parameter| parameter.default())
            .for_each(|default| self.visit_expr(default));
        self.inside(node, Some(name), |this| {
            let mut first = first;
            for parameter in each() {
                let annotated = parameter
                    .annotation()
                    .map(|annotation| Binding::AnnotatedAs(outer, annotation));
                let binding = first
                    .take()
                    .or(annotated)
                    .filter(|_| !parameter.is_variadic());
                this.bind(
                    parameter.name(),
                    parameter.name().range,
                    binding.unwrap_or(Binding::Unknown),
                );
            }
            body(this);
        });
    }

    fn define(&mut self, def: &'a ast::StmtFunctionDef) {
        self.decorate(&def.decorator_list);
        let decorated = |wanted: &str| {
            def.decorator_list
                .iter()
                .any(|decorator| match &decorator.expression {
                    Expr::Name(name) => name.id == wanted,
                    Expr::Attribute(node) => &node.attr == wanted,
                    _ => false,
                })
        };
        let own = self.scopes.opened_by(def.range);
        let binding = match (
            decorated("property") || decorated("cached_property"),
            decorated("setter") || decorated("deleter"),
        ) {
            (true, _) => Binding::Accessor(own, Use::Read),
            (_, true) => Binding::Accessor(own, Use::Write),
            _ => Binding::Function(own),
        };
        self.bind(&def.name, def.name.range, binding);
        self.mention(Mention::Definition(own, def.name.range));
        let first = match self.scopes.get(self.current).kind {
            ScopeKind::Class if decorated("classmethod") || &def.name == "__new__" => {
                Some(Binding::ClassReceiver(self.current))
            }
            ScopeKind::Class if !decorated("staticmethod") => Some(Binding::Receiver(self.current)),
            _ => None,
        };
        self.function(def.range, &def.name, Some(&def.parameters), first, |this| {
            this.visit_body(&def.body)
        });
    }

    fn comprehension(
        &mut self,
        node: &'a Expr,
        clauses: &'a [ast::Comprehension],
        parts: &[&'a Expr],
    ) {
        let outer = self.current;
        self.visit_expr(&clauses[0].iter);
        self.inside(
            node.range(),
            node.is_generator_expr().then_some("<genexpr>"),
            |this| {
                for (index, clause) in clauses.iter().enumerate() {
                    if index > 0 {
                        this.visit_expr(&clause.iter);
                    }
                    this.assign(
                        &clause.target,
                        Binding::ItemOf(
                            if index == 0 { outer } else { this.current },
                            &clause.iter,
                        ),
                    );
                    clause.ifs.iter().for_each(|test| this.visit_expr(test));
                }
                parts.iter().for_each(|part| this.visit_expr(part));
            },
        );
    }
}
