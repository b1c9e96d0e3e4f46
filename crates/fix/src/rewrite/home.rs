//! Where a new lock or event should live, and how the code that uses it can reach it.
//!
//! It belongs with its data: on the object, if the data is an attribute that a class of the script
//! sets up, or else beside the variable. The top of the module is the last resort. A *user* is a part
//! of the script that needs it, and a home will do only if every user can reach it.
//!
//! For `balance`, with users `self.balance += n` and `account.balance = 0`, the home is the
//! `__init__` that sets `self.balance`, and the prefixes are `self.` and `account.`.

use photofinish_report::recording::Path;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::draft::Draft;
use crate::expression::{assignment, callee, last_name};
use crate::script::{Script, extent};

pub struct Home<'a> {
    pub kind: Kind,
    /// The declaration follows this statement.
    after: &'a Stmt,
    /// What the data is called, to make a name from.
    pub stem: String,
    /// What each user writes before the name.
    pub prefixes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// In `__init__`.
    Instance,
    /// In the body of a dataclass.
    Field,
    Class,
    Variable,
    /// A global that has no variable to stand beside.
    Module,
}

/// The best first.
pub fn homes<'a>(script: &Script<'a>, place: &Path, users: &[TextRange]) -> Vec<Home<'a>> {
    let global = |kind, after| Home {
        kind,
        after,
        stem: stem(script, place, kind),
        prefixes: vec![String::new(); users.len()],
    };
    let on_object = on_object(script, place, users).map(|(kind, after, prefixes)| Home {
        prefixes,
        ..global(kind, after)
    });
    // An attribute that is reached through parameters is that of many objects, and not of this one.
    let is_own = place.attributes().next().is_none()
        || users.iter().any(|&it| script.mentions(it, &place.root));
    let beside = (variable(script, &place.root, users).filter(|_| is_own))
        .map(|after| global(Kind::Variable, after))
        .or_else(|| Some(global(Kind::Module, preamble(script, users)?)));
    on_object.into_iter().chain(beside).collect()
}

fn stem(script: &Script<'_>, place: &Path, kind: Kind) -> String {
    let fits = |attribute: &&str| match kind {
        Kind::Variable => false,
        // A library's private names mean nothing to the script.
        Kind::Module => {
            !attribute.starts_with('_') || script.assigns(extent(script.body), &place.root)
        }
        _ => true,
    };
    let name = place.attributes().rfind(fits).unwrap_or(&place.root);
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    match name.chars().all(is_in_word) && name.starts_with(|c: char| !c.is_numeric()) {
        true => name,
        false if name.contains(['.', '/']) => "file",
        false => "shared",
    }
    .into()
}

fn binds(statement: &Stmt, is_target: impl Fn(&Expr) -> bool) -> bool {
    let is_one = |target: &Expr| match target {
        Expr::Tuple(tuple) => tuple.iter().any(&is_target),
        _ => is_target(target),
    };
    match statement {
        Stmt::Assign(it) => it.targets.iter().any(is_one),
        Stmt::AnnAssign(it) => is_one(&it.target),
        _ => false,
    }
}

fn binds_name(statement: &Stmt, name: &str) -> bool {
    binds(statement, |it| {
        it.as_name_expr().is_some_and(|it| it.id == name)
    })
}

fn binds_attribute(statement: &Stmt, name: Option<&str>) -> bool {
    binds(statement, |target| {
        target.as_attribute_expr().is_some_and(|it| {
            last_name(&it.value) == Some("self") && name.is_none_or(|name| it.attr == *name)
        })
    })
}

/// The first assignment of the variable, in the function or the module that every user shares it through.
fn variable<'a>(script: &Script<'a>, name: &str, users: &[TextRange]) -> Option<&'a Stmt> {
    let assigned = |block: &'a [Stmt]| block.iter().find(|it| binds_name(it, name));
    let is_shared = |function: &&ast::StmtFunctionDef| {
        let is_inner =
            |user: &TextRange| !script.in_one_function(user.start(), function.body[0].start());
        users
            .iter()
            .all(|&user| function.range().contains_range(user))
            && users.iter().any(is_inner)
    };
    let scope = script
        .scope_of(name, users.first()?.start())
        .filter(is_shared);
    (scope.and_then(|function| assigned(&function.body))).or_else(|| assigned(script.body))
}

/// The last import or assignment before the first user.
fn preamble<'a>(script: &Script<'a>, users: &[TextRange]) -> Option<&'a Stmt> {
    let first = users.iter().map(Ranged::start).min()?;
    let is_plain =
        |it: &&Stmt| it.is_import_stmt() || it.is_import_from_stmt() || assignment(it).is_some();
    let earlier = script.body.iter().take_while(|it| it.end() <= first);
    earlier.filter(is_plain).last()
}

fn on_object<'a>(
    script: &Script<'a>,
    place: &Path,
    users: &[TextRange],
) -> Option<(Kind, &'a Stmt, Vec<String>)> {
    // One more attribute would show in what these give.
    let lists_attributes = |it: &&Expr| {
        matches!(
            last_name(it),
            Some("vars" | "__dict__" | "__slots__" | "asdict" | "astuple" | "dir")
        )
    };
    if script.expressions.iter().any(lists_attributes) {
        return None;
    }
    let own = users.iter().find_map(|user| script.class(user.start()));
    let classes = || {
        own.into_iter().chain(
            script
                .statements
                .iter()
                .filter_map(|it| it.as_class_def_stmt()),
        )
    };
    let by_attribute = place.attributes().rev().find_map(|attribute| {
        classes().find_map(|class| {
            let (kind, after) = set_up(class, Some(attribute))?;
            let owners = users
                .iter()
                .map(|&user| owner(script, class, Some(attribute), user));
            Some((kind, after, owners.collect::<Option<_>>()?))
        })
    });
    // The data is the object itself, as with `self.start()` on a thread.
    by_attribute.or_else(|| {
        let class = own.filter(|_| {
            users
                .iter()
                .all(|&user| !script.mentions(user, &place.root))
        })?;
        let (kind, after) = set_up(class, None).filter(|_| place.parts.is_empty())?;
        let owners = users.iter().map(|&user| owner(script, class, None, user));
        Some((kind, after, owners.collect::<Option<_>>()?))
    })
}

/// The last of the assignments among which the class sets up the attribute.
fn set_up<'a>(class: &'a ast::StmtClassDef, attribute: Option<&str>) -> Option<(Kind, &'a Stmt)> {
    let mut methods = class.body.iter().filter_map(Stmt::as_function_def_stmt);
    if let Some(init) = methods.find(|it| it.name == *"__init__")
        && let Some(at) = init
            .body
            .iter()
            .position(|it| binds_attribute(it, attribute))
    {
        let run = init.body[at..]
            .iter()
            .take_while(|it| binds_attribute(it, None));
        return Some((Kind::Instance, run.last()?));
    }
    let declared =
        (class.body.iter()).find(|it| attribute.is_some_and(|name| binds_name(it, name)))?;
    let is_dataclass = class
        .decorator_list
        .iter()
        .any(|it| callee(&it.expression).or(last_name(&it.expression)) == Some("dataclass"));
    match is_dataclass {
        true => Some((
            Kind::Field,
            class.body.iter().rfind(|it| it.is_ann_assign_stmt())?,
        )),
        false => Some((Kind::Class, declared)),
    }
}

/// How a user spells the one object of the class that it works on, with a dot after.
fn owner(
    script: &Script<'_>,
    class: &ast::StmtClassDef,
    attribute: Option<&str>,
    user: TextRange,
) -> Option<String> {
    let is_method = |name: &str| {
        (class.body.iter().filter_map(Stmt::as_function_def_stmt)).any(|it| it.name == *name)
    };
    let owners_of = |is_member: &dyn Fn(&str) -> bool| -> Vec<&Expr> {
        let all = script
            .expressions_in(user)
            .filter_map(Expr::as_attribute_expr);
        all.filter(|it| is_member(&it.attr))
            .map(|it| &*it.value)
            .collect()
    };
    let mut owners = owners_of(&|name| Some(name) == attribute);
    if owners.is_empty() {
        if extent(&class.body).contains_range(user) {
            return script
                .scope_of("self", user.start())
                .map(|_| "self.".into());
        }
        owners = owners_of(&is_method);
    }
    let (first, others) = owners.split_first()?;
    let text = script.text_of(first);
    (script.is_known_before(first, user) && others.iter().all(|it| script.text_of(it) == text))
        .then(|| format!("{text}."))
}

impl<'a> Home<'a> {
    pub fn is_on_object(&self) -> bool {
        matches!(self.kind, Kind::Instance | Kind::Field | Kind::Class)
    }

    /// Whether only the class's own methods use it.
    fn is_private(&self) -> bool {
        self.is_on_object() && self.prefixes.iter().all(|it| it == "self." || it == "cls.")
    }

    /// A name for a thing of this sort: `counter_lock`, or `_lock` on an object.
    pub fn name(&self, script: &Script<'_>, sort: &str) -> String {
        if !self.is_on_object() {
            let is_constant = !self.stem.contains(char::is_lowercase) && self.stem.len() > 1;
            let sort = if is_constant {
                sort.to_uppercase()
            } else {
                sort.into()
            };
            return script.fresh_name(&[&format!("{}_{sort}", self.stem)]);
        }
        let (hidden, stem) = (
            if self.is_private() { "_" } else { "" },
            self.stem.trim_matches('_'),
        );
        script.fresh_name(&[
            &format!("{hidden}{sort}"),
            &format!("{hidden}{stem}_{sort}"),
        ])
    }

    /// What else is assigned in the same block and in the same way, with its value.
    pub fn neighbours(&self, script: &Script<'a>) -> impl Iterator<Item = (&'a str, &'a Expr)> {
        let (block, _) = script.place_of(self.after);
        let is_instance = self.kind == Kind::Instance;
        (block.iter().filter_map(assignment))
            .filter(move |(target, _)| target.is_attribute_expr() == is_instance)
            .filter_map(|(target, value)| Some((last_name(target)?, value)))
    }

    /// Gives `name` a new object of a class of the library's.
    pub fn declare(
        &self,
        draft: &mut Draft<'a>,
        name: &str,
        module: &str,
        class: &str,
    ) -> Option<()> {
        let class = draft.import(module, class)?;
        if self.kind != Kind::Field {
            return self.assign(draft, name, &format!("{class}()"));
        }
        let field = draft.import("dataclasses", "field")?;
        let options = "init=False, repr=False, compare=False";
        let code = format!("{name}: {class} = {field}(\n\tdefault_factory={class}, {options}\n)");
        draft.put_after(self.after, &code)
    }

    pub fn assign(&self, draft: &mut Draft<'a>, name: &str, value: &str) -> Option<()> {
        let prefix = match (self.kind, self.after) {
            (Kind::Instance, _) => "self.",
            (_, Stmt::Import(_) | Stmt::ImportFrom(_)) => "\n",
            _ => "",
        };
        draft.put_after(self.after, &format!("{prefix}{name} = {value}"))
    }
}
