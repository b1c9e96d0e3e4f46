//! Who calls each function, and who reads or writes each variable, as far as the source shows.

mod infer;
mod symbols;

use std::collections::HashSet;

use photofinish_report::recording::Span;
use photofinish_report::world::World;
use photofinish_report::xref::{Call, Definition, Reference, Use, Xref};
use ruff_python_ast::{self as ast, Expr};
use ruff_python_parser::{Mode, ParseOptions};
use ruff_source_file::{LineIndex, SourceCode};
use ruff_text_size::{Ranged, TextRange};

use crate::positions::span;
use crate::scopes::{Meaning, ScopeId, ScopeKind, Scopes};
use crate::{SourceError, paste};
use infer::{Inference, Thing};
use symbols::{Mention, Symbols};

/// The cross-references of a script, as it was pasted.
pub fn xref(text: &str) -> Result<Xref, SourceError> {
    of_tidy(&paste::tidy(text)?.source, &[])
}

/// For a script and its modules. A name that a module defines begins with that module's.
pub fn xref_with(text: &str, world: &World) -> Result<Xref, SourceError> {
    let name = |(file, _): (&str, _)| {
        let path = file.trim_end_matches(".py").trim_end_matches("/__init__");
        path.replace('/', ".")
    };
    let modules: Vec<String> = world.modules().map(name).collect();
    let mut whole = of_tidy(&paste::tidy(text)?.source, &modules)?;
    for (((file, text), module), source) in world.modules().zip(&modules).zip(1..) {
        let text = paste::as_module(text);
        // One that cannot be read is only an error if it is imported, and a run says so.
        if let Ok(own) = crate::check_nesting(&text).and_then(|()| of_tidy(&text, &modules)) {
            whole.add_module(own, source, file, module);
        }
    }
    // What is taken from a module is only a variable if the module assigns it.
    let written = (whole.references.iter()).filter(|it| it.access == Use::Write);
    let written: HashSet<String> = written.map(|it| it.variable.clone()).collect();
    whole.references.retain(|it| {
        let owner = it.variable.rsplit_once('.').map(|(owner, _)| owner);
        let is_of_module = it.attribute.is_none() && modules.iter().any(|it| Some(&**it) == owner);
        !is_of_module || written.contains(&it.variable)
    });
    Ok(whole)
}

fn of_tidy(source: &str, modules: &[String]) -> Result<Xref, SourceError> {
    let index = LineIndex::from_source_text(source);
    let code = SourceCode::new(source, &index);
    let parsed =
        ruff_python_parser::parse(source, ParseOptions::from(Mode::Module)).map_err(|error| {
            let Span { line, column, .. } = span(&code, error.location);
            SourceError {
                message: error.error.to_string(),
                line: Some(line),
                column: Some(column),
            }
        })?;
    let scopes = Scopes::of(parsed.syntax());
    let symbols = Symbols::of(parsed.syntax(), &scopes);
    let mut listing = Listing {
        code,
        symbols: &symbols,
        modules,
        inference: Inference::new(&symbols),
        xref: Xref::default(),
    };
    for &(scope, mention) in &symbols.mentions {
        listing.add(scope, mention);
    }
    let mut xref = listing.xref;
    xref.calls.sort_by_key(|call| (call.line, call.span.column));
    xref.references
        .sort_by_key(|reference| (reference.line, reference.span.column, reference.access));
    Ok(xref)
}

struct Listing<'a> {
    code: SourceCode<'a, 'a>,
    symbols: &'a Symbols<'a>,
    /// The names of the script's own.
    modules: &'a [String],
    inference: Inference<'a>,
    xref: Xref,
}

impl<'a> Listing<'a> {
    fn add(&mut self, scope: ScopeId, mention: Mention<'a>) {
        match mention {
            Mention::Definition(own, range) => {
                let name = self.symbols.name_of(own).into();
                self.xref.definitions.push(Definition {
                    name,
                    span: span(&self.code, range),
                });
            }
            Mention::Declaration(name) => {
                let before = self.xref.references.len();
                self.name(scope, name, name.range, Use::Read, false);
                self.xref
                    .declarations
                    .extend(self.xref.references.drain(before..));
            }
            Mention::Name {
                name,
                range,
                access,
                mutates,
            } => self.name(scope, name, range, access, mutates),
            Mention::Attribute {
                node,
                access,
                mutates,
                called,
            } => self.attribute(scope, node, access, mutates, called),
            Mention::Decorator(function) => self.call(scope, function, false),
            Mention::Call(call) => {
                self.call(scope, &call.func, false);
                self.hand_over(scope, call);
            }
        }
    }

    fn name(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        range: TextRange,
        access: Use,
        mutates: bool,
    ) {
        let scopes = self.symbols.scopes;
        let meaning = scopes.resolve(scope, name);
        let owner = if let Meaning::Variable(owner) = meaning {
            owner
        } else {
            Scopes::MODULE
        };
        if !self.symbols.holds_data(owner, name) {
            return;
        }
        let qualifier = self.symbols.name_of(owner);
        let (variable, class) = match scopes.get(owner).kind {
            ScopeKind::Module => (name.into(), None),
            ScopeKind::Class => (format!("{qualifier}.{name}"), Some(qualifier.to_owned())),
            _ if self.symbols.is_captured(owner, name) => {
                (format!("{qualifier}.<locals>.{name}"), None)
            }
            _ => return,
        };
        let attribute = class.as_ref().map(|_| name.into());
        self.refer(
            scope,
            range,
            Reference {
                variable,
                access,
                mutates,
                attribute,
                class,
                ..Reference::default()
            },
        );
    }

    fn attribute(
        &mut self,
        scope: ScopeId,
        node: &'a ast::ExprAttribute,
        access: Use,
        mutates: bool,
        called: bool,
    ) {
        let name = node.attr.as_str();
        let receivers = self.inference.value(scope, &node.value);
        let class = match receivers.as_slice() {
            [Thing::Library(module)] if !called && self.modules.contains(module) => {
                let reference = Reference {
                    variable: format!("{module}.{name}"),
                    access,
                    mutates,
                    ..Reference::default()
                };
                return self.refer(scope, node.attr.range, reference);
            }
            [Thing::Library(_)] if access == Use::Read => return,
            [Thing::Instance(class) | Thing::Class(class) | Thing::Super(class)] => {
                Some(self.inference.owner(*class, name))
            }
            _ => None,
        };
        if let Some(class) = class {
            let accessors = self.symbols.accessors(class, name, access);
            if matches!(receivers[0], Thing::Instance(_)) && !accessors.is_empty() {
                let callee = self.symbols.name_of(accessors[0]).to_owned();
                return self.list(scope, node.attr.range, callee, false);
            }
        }
        let is_method = class.map_or(called, |class| {
            !self.symbols.holds_data(class, name) && (called || self.symbols.binds(class, name))
        });
        if is_method && access == Use::Read {
            return;
        }
        let class = class.map(|class| self.symbols.name_of(class).to_owned());
        let variable = format!(
            "{}.{name}",
            class.clone().unwrap_or_else(|| self.text(&node.value))
        );
        let attribute = Some(name.into());
        self.refer(
            scope,
            node.attr.range,
            Reference {
                variable,
                access,
                mutates,
                attribute,
                class,
                ..Reference::default()
            },
        );
    }

    fn call(&mut self, scope: ScopeId, function: &'a Expr, in_thread: bool) {
        let range = match function {
            Expr::Attribute(attribute) => attribute.attr.range,
            _ => function.range(),
        };
        let things = self.inference.value(scope, function);
        let callees: Vec<Vec<String>> = things
            .iter()
            .map(|thing| self.inference.callees(thing))
            .collect();
        if callees.iter().any(Vec::is_empty) {
            let call = self.new_call(scope, range, self.text(function), in_thread);
            self.xref.unresolved.push(call);
        }
        let mut callees: Vec<String> = callees.into_iter().flatten().collect();
        callees.dedup();
        callees
            .into_iter()
            .for_each(|callee| self.list(scope, range, callee, in_thread));
    }

    /// Lists the function that the call gives to another thread.
    fn hand_over(&mut self, scope: ScopeId, call: &'a ast::ExprCall) {
        let method = call.func.as_attribute_expr();
        let things = self.inference.value(scope, &call.func);
        let callees: Vec<String> = things
            .iter()
            .flat_map(|thing| self.inference.library_callee(thing))
            .collect();
        let argument = callees
            .iter()
            .map(|callee| callee.trim_end_matches(".__init__"))
            .find_map(|callee| match callee {
                "threading.Thread" => Some(("target", 1)),
                "threading.Timer" => Some(("function", 1)),
                "asyncio.to_thread" | "_thread.start_new_thread" => Some(("func", 0)),
                _ if callee.ends_with("Executor.submit") || callee.ends_with("Executor.map") => {
                    Some(("fn", 0))
                }
                _ => None,
            });
        let in_executor = method
            .is_some_and(|method| &method.attr == "run_in_executor")
            .then_some(("func", 1));
        let own_init = |thing: &Thing| matches!(thing, Thing::Class(class) if self.inference.method(*class, "__init__").is_some());
        if let Some((keyword, position)) = argument
            .or(in_executor)
            .filter(|_| !things.iter().any(own_init))
            && let Some(function) = call.arguments.find_argument_value(keyword, position)
            && !function.is_none_literal_expr()
        {
            self.call(scope, function, true);
        }
        if let Some(method) = method.filter(|_| {
            callees
                .iter()
                .any(|callee| callee == "threading.Thread.start")
        }) {
            for thing in self.inference.value(scope, &method.value) {
                if let Thing::Instance(class) = thing
                    && let Some(run) = self.inference.method(class, "run")
                {
                    self.list(
                        scope,
                        method.attr.range,
                        self.symbols.name_of(run).into(),
                        true,
                    );
                }
            }
        }
    }

    fn list(&mut self, scope: ScopeId, range: TextRange, callee: String, in_thread: bool) {
        let call = self.new_call(scope, range, callee, in_thread);
        self.xref.calls.push(call);
    }

    fn new_call(&self, scope: ScopeId, range: TextRange, callee: String, in_thread: bool) -> Call {
        let span = span(&self.code, range);
        Call {
            caller: self.symbols.name_of(scope).into(),
            callee,
            line: span.line,
            file: None,
            span,
            in_thread,
        }
    }

    fn refer(&mut self, scope: ScopeId, range: TextRange, reference: Reference) {
        let span = span(&self.code, range);
        let function = self.symbols.name_of(scope).into();
        self.xref.references.push(Reference {
            function,
            line: span.line,
            file: None,
            span,
            ..reference
        });
    }

    /// The expression as written, on one short line.
    fn text(&self, expression: &Expr) -> String {
        const LONGEST: usize = 60;
        let words = self.code.slice(expression.range()).split_whitespace();
        let mut text: Vec<char> = words
            .flat_map(|word| word.chars().chain([' ']))
            .take(LONGEST + 2)
            .collect();
        text.pop();
        if text.len() > LONGEST {
            text[LONGEST] = '…';
        }
        text.into_iter().collect()
    }
}
