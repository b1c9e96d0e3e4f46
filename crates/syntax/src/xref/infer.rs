//! What an expression can stand for, whatever order the script runs in.

use std::cell::Cell;

use ruff_python_ast::{self as ast, Expr};

use super::symbols::{Binding, Symbols};
use crate::scopes::{ScopeId, ScopeKind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Thing {
    Function(ScopeId),
    Class(ScopeId),
    Instance(ScopeId),
    /// `super()`, inside this class.
    Super(ScopeId),
    /// A module, or a function or class in one, or a built-in: `threading.Lock`, `print`.
    Library(String),
    /// An instance of a class of the library.
    Made(String),
    Unknown,
}

/// How many expressions one question may follow. It also ends cycles, such as `a = b; b = a`.
const FUEL: u32 = 100;

pub struct Inference<'a> {
    symbols: &'a Symbols<'a>,
    fuel: Cell<u32>,
}

impl<'a> Inference<'a> {
    pub fn new(symbols: &'a Symbols<'a>) -> Self {
        Self {
            symbols,
            fuel: Cell::new(FUEL),
        }
    }

    /// Never empty, and without repeats.
    pub fn value(&self, scope: ScopeId, expression: &'a Expr) -> Vec<Thing> {
        self.fuel.set(FUEL);
        let mut things = Vec::new();
        for thing in self.follow(scope, expression) {
            if !things.contains(&thing) {
                things.push(thing);
            }
        }
        self.fuel.set(FUEL);
        if things.is_empty() {
            vec![Thing::Unknown]
        } else {
            things
        }
    }

    /// What calling it runs. Empty if that is not known.
    pub fn callees(&self, thing: &Thing) -> Vec<String> {
        let name = |scope: ScopeId| self.symbols.name_of(scope).to_owned();
        match thing {
            Thing::Function(function) => vec![name(*function)],
            Thing::Class(class) => [*class]
                .into_iter()
                .chain(self.method(*class, "__init__"))
                .map(name)
                .collect(),
            Thing::Instance(class) => self
                .method(*class, "__call__")
                .into_iter()
                .map(name)
                .collect(),
            Thing::Library(path) => vec![path.clone()],
            _ => Vec::new(),
        }
    }

    /// The library's function or class that calling it comes down to.
    pub fn library_callee(&self, thing: &Thing) -> Option<String> {
        match thing {
            Thing::Library(path) => Some(path.clone()),
            Thing::Class(class) => self.lineage(*class).iter().find_map(|base| match base {
                Thing::Library(path) => Some(path.clone()),
                _ => None,
            }),
            _ => None,
        }
    }

    pub fn method(&self, class: ScopeId, name: &'a str) -> Option<ScopeId> {
        self.symbols
            .bindings(self.owner(class, name), name)
            .iter()
            .find_map(|binding| match binding {
                Binding::Function(function) => Some(*function),
                _ => None,
            })
    }

    /// The class that an attribute belongs to: the nearest for a method, and the furthest for data.
    pub fn owner(&self, class: ScopeId, name: &'a str) -> ScopeId {
        let binders: Vec<ScopeId> = (self.lineage(class).into_iter())
            .filter_map(|base| {
                if let Thing::Class(base) = base {
                    Some(base)
                } else {
                    None
                }
            })
            .filter(|&base| self.symbols.binds(base, name))
            .collect();
        match (binders.first(), binders.last()) {
            (Some(&nearest), _) if !self.symbols.holds_data(nearest, name) => nearest,
            (_, Some(&furthest)) => furthest,
            _ => class,
        }
    }

    /// The class and its bases, in the order that attributes are looked up.
    fn lineage(&self, class: ScopeId) -> Vec<Thing> {
        let mut lineage = vec![Thing::Class(class)];
        let outside = self.symbols.scopes.get(class).parent.unwrap_or(class);
        for base in self
            .symbols
            .bases(class)
            .iter()
            .flat_map(|base| self.follow(outside, base))
        {
            let further = match base {
                Thing::Class(base) if base != class => self.lineage(base),
                Thing::Library(path) if path == "object" => Vec::new(),
                other => vec![other],
            };
            // A base that two classes share comes after both.
            lineage.retain(|earlier| !further.contains(earlier));
            lineage.extend(further);
        }
        lineage
    }

    fn follow(&self, scope: ScopeId, expression: &'a Expr) -> Vec<Thing> {
        let Some(left) = self.fuel.get().checked_sub(1) else {
            return vec![Thing::Unknown];
        };
        self.fuel.set(left);
        let made = |class: &str| vec![Thing::Made(class.into())];
        match expression {
            Expr::Name(name) => match self
                .symbols
                .bindings(self.symbols.owner(scope, &name.id), &name.id)
            {
                [] if self.symbols.binds(crate::scopes::Scopes::MODULE, "*") => {
                    self.starred(&name.id)
                }
                [] => vec![Thing::Library(name.id.to_string())],
                bindings => self.bound(bindings),
            },
            Expr::Attribute(node) => self
                .follow(scope, &node.value)
                .iter()
                .flat_map(|thing| self.member(thing, &node.attr))
                .collect(),
            Expr::Call(call) => self
                .follow(scope, &call.func)
                .into_iter()
                .map(|thing| self.result(scope, thing))
                .collect(),
            Expr::Subscript(item) if !item.slice.is_slice_expr() => self.items(scope, &item.value),
            Expr::Lambda(lambda) => {
                vec![Thing::Function(self.symbols.scopes.opened_by(lambda.range))]
            }
            Expr::If(choice) => [&choice.body, &choice.orelse]
                .into_iter()
                .flat_map(|arm| self.follow(scope, arm))
                .collect(),
            Expr::Named(named) => self.follow(scope, &named.value),
            Expr::NoneLiteral(_) => Vec::new(),
            Expr::List(_) | Expr::ListComp(_) => made("list"),
            Expr::Dict(_) | Expr::DictComp(_) => made("dict"),
            Expr::Set(_) | Expr::SetComp(_) => made("set"),
            Expr::StringLiteral(_) | Expr::FString(_) => made("str"),
            _ => vec![Thing::Unknown],
        }
    }

    /// A name that `from module import *` may have bound. Only `threading`'s classes are known.
    fn starred(&self, name: &str) -> Vec<Thing> {
        let imports = self.symbols.bindings(crate::scopes::Scopes::MODULE, "*");
        let threading = imports
            .iter()
            .any(|binding| matches!(binding, Binding::Import(path) if path == "threading.*"));
        let known = [
            "Thread",
            "Timer",
            "Lock",
            "RLock",
            "Condition",
            "Event",
            "Semaphore",
            "BoundedSemaphore",
            "Barrier",
        ];
        let module = if threading && known.contains(&name) {
            "threading."
        } else {
            ""
        };
        vec![Thing::Library(format!("{module}{name}"))]
    }

    fn bound(&self, bindings: &[Binding<'a>]) -> Vec<Thing> {
        let things = |binding: &Binding<'a>| match *binding {
            Binding::Function(function) => vec![Thing::Function(function)],
            Binding::Class(class) | Binding::ClassReceiver(class) => vec![Thing::Class(class)],
            Binding::Receiver(class) => vec![Thing::Instance(class)],
            Binding::Import(ref path) => vec![Thing::Library(path.clone())],
            Binding::Value(scope, value) => self.follow(scope, value),
            Binding::ItemOf(scope, container) => self.items(scope, container),
            Binding::AnnotatedAs(scope, class)
                if class.is_name_expr() || class.is_attribute_expr() =>
            {
                self.follow(scope, class)
                    .into_iter()
                    .map(|class| self.result(scope, class))
                    .collect()
            }
            Binding::EnteredFrom(scope, manager) => (self.follow(scope, manager).into_iter())
                .map(|thing| {
                    if matches!(&thing, Thing::Made(class) if class.ends_with("Executor")) {
                        thing
                    } else {
                        Thing::Unknown
                    }
                })
                .collect(),
            _ => vec![Thing::Unknown],
        };
        bindings
            .iter()
            .take(FUEL as usize)
            .flat_map(things)
            .collect()
    }

    /// What a tuple or a list holds.
    fn items(&self, scope: ScopeId, container: &'a Expr) -> Vec<Thing> {
        match container {
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. })
                if !elts.is_empty() =>
            {
                elts.iter()
                    .flat_map(|item| self.follow(scope, item))
                    .collect()
            }
            Expr::ListComp(list) => {
                self.follow(self.symbols.scopes.opened_by(list.range), &list.elt)
            }
            Expr::Name(name) => match self
                .symbols
                .bindings(self.symbols.owner(scope, &name.id), &name.id)
            {
                [Binding::Value(scope, value)] if !value.is_name_expr() => {
                    self.items(*scope, value)
                }
                _ => vec![Thing::Unknown],
            },
            _ => vec![Thing::Unknown],
        }
    }

    fn member(&self, thing: &Thing, name: &'a str) -> Vec<Thing> {
        let (class, skipped) = match thing {
            Thing::Library(path) | Thing::Made(path) => {
                return vec![Thing::Library(format!("{path}.{name}"))];
            }
            Thing::Class(class) | Thing::Instance(class) => (*class, 0),
            Thing::Super(class) => (*class, 1),
            _ => return vec![Thing::Unknown],
        };
        let found = self
            .lineage(class)
            .into_iter()
            .skip(skipped)
            .find_map(|base| match base {
                Thing::Class(base) => self
                    .symbols
                    .binds(base, name)
                    .then(|| self.bound(self.symbols.bindings(base, name))),
                other => Some(self.member(&other, name)),
            });
        found.unwrap_or_else(|| vec![Thing::Unknown])
    }

    fn result(&self, scope: ScopeId, callee: Thing) -> Thing {
        let is_class = |path: &str| {
            let name = path.rsplit('.').next().unwrap_or(path);
            name.starts_with(char::is_uppercase)
                || ["list", "dict", "set", "str", "deque", "defaultdict"].contains(&name)
        };
        match callee {
            Thing::Class(class) => Thing::Instance(class),
            Thing::Library(path) if path == "super" => {
                let scopes = self.symbols.scopes;
                let mut around =
                    std::iter::successors(Some(scope), |&inner| scopes.get(inner).parent);
                around
                    .find(|&outer| scopes.get(outer).kind == ScopeKind::Class)
                    .map_or(Thing::Unknown, Thing::Super)
            }
            Thing::Library(path) if is_class(&path) => Thing::Made(path),
            _ => Thing::Unknown,
        }
    }
}
