//! Cross-references: who calls each function, and who reads or writes each variable.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::lines::{file_of, own, source_of};
use crate::recording::Span;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Xref {
    /// What the source shows, in its order.
    pub calls: Vec<Call>,
    /// Of globals, closure variables and attributes, in the source's order.
    pub references: Vec<Reference>,
    /// Calls whose callee the source does not show. `callee` is the expression as written.
    pub unresolved: Vec<Call>,
    /// Calls that a run made, and that `calls` lacks.
    pub seen_calls: Vec<Call>,
    pub definitions: Vec<Definition>,
    /// The names in `global` and `nonlocal` statements, which neither read nor write.
    pub declarations: Vec<Reference>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    /// Qualified: `Account.deposit`, `<module>`.
    pub caller: String,
    /// Qualified; a library's function by its module, as `time.sleep`.
    pub callee: String,
    pub line: u32,
    /// The module that `line` is in, unless that is the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The name in the source.
    pub span: Span,
    /// It is handed to a thread, a timer or a pool, which calls it.
    pub in_thread: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reference {
    pub function: String,
    /// `counter`, `main.<locals>.count`, `Account.balance`; or `payer.balance` where the source does
    /// not show the object's class.
    pub variable: String,
    pub access: Use,
    pub line: u32,
    /// The module that `line` is in, unless that is the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The name in the source.
    pub span: Span,
    /// It reads the variable in order to change the container in it, as `items.append(1)` does.
    pub mutates: bool,
    /// The attribute's bare name, if it is one.
    pub attribute: Option<String>,
    /// The class that the attribute is known to belong to.
    pub class: Option<String>,
    /// The threads that a run saw here.
    pub threads: Vec<String>,
    /// The locks that they held every time.
    pub locks: Vec<String>,
    /// Threads could reach it at the same time, and a lock that guards other uses is not held here.
    pub unguarded: bool,
    /// Only a run showed it, as the source has the container under a local name.
    pub seen: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    #[default]
    Read,
    Write,
}

/// A `def` or a `class`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Definition {
    pub name: String,
    /// Its name in the source.
    pub span: Span,
}

/// What recorded runs add to the source.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observed {
    pub calls: Vec<Call>,
    pub visits: Vec<Visit>,
}

/// The accesses that one expression made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visit {
    pub span: Span,
    pub threads: Vec<String>,
    /// Held at every one.
    pub locks: Vec<String>,
    /// Another thread could have been using the same state.
    pub exposed: bool,
    /// The shared containers that it used, as the run names them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub containers: Vec<ContainerUse>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ContainerUse {
    pub name: String,
    pub function: String,
    pub changes: bool,
}

/// What the name at some place in the editor is, and its uses.
#[derive(Debug, Clone, PartialEq)]
pub enum Uses<'a> {
    /// Each call, and whether only a run showed it.
    Callers {
        function: &'a str,
        calls: Vec<(&'a Call, bool)>,
    },
    Accesses {
        variable: &'a str,
        references: Vec<&'a Reference>,
    },
}

impl Reference {
    /// Attributes of the same name may be the same variable, unless their classes are known to differ.
    pub fn may_be(&self, other: &Self) -> bool {
        match (&self.attribute, &other.attribute, &self.class, &other.class) {
            (Some(own), Some(theirs), None, _) | (Some(own), Some(theirs), _, None) => {
                own == theirs
            }
            _ => self.variable == other.variable,
        }
    }
}

impl Xref {
    /// Takes in those of a module, which were worked out as if it were the script.
    pub fn add_module(&mut self, mut own: Self, source: u32, file: &str, module: &str) {
        let defined: HashSet<String> = own.definitions.iter().map(|it| it.name.clone()).collect();
        let qualify = |name: &mut String| *name = format!("{module}.{name}");
        for call in own.calls.iter_mut().chain(&mut own.unresolved) {
            (call.span, call.file) = (call.span.in_source(source), Some(file.into()));
            qualify(&mut call.caller);
            if defined.contains(&call.callee) {
                qualify(&mut call.callee);
            }
        }
        for it in own.references.iter_mut().chain(&mut own.declarations) {
            (it.span, it.file) = (it.span.in_source(source), Some(file.into()));
            qualify(&mut it.function);
            let is_imported = it.variable.contains('.') && !it.variable.contains("<locals>");
            if it.class.is_some() || it.attribute.is_none() && !is_imported {
                qualify(&mut it.variable);
            }
        }
        for definition in &mut own.definitions {
            definition.span = definition.span.in_source(source);
            qualify(&mut definition.name);
        }
        self.calls.extend(own.calls);
        self.unresolved.extend(own.unresolved);
        self.references.extend(own.references);
        self.declarations.extend(own.declarations);
        self.definitions.extend(own.definitions);
    }

    /// Adds the threads, locks and calls that runs of the same source saw.
    pub fn add(&mut self, observed: &Observed) {
        let is_listed = |seen: &Call| {
            let listed = |call: &Call| {
                // A run does not say which module a function is of.
                let is_same = |full: &str, own: &str| {
                    full.strip_suffix(own)
                        .is_some_and(|it| it.is_empty() || it.ends_with('.'))
                };
                is_same(&call.caller, &seen.caller)
                    && is_same(&call.callee, &seen.callee)
                    && (seen.span.line..=seen.span.end_line).contains(&call.span.line)
            };
            self.calls.iter().any(listed)
        };
        self.seen_calls = observed
            .calls
            .iter()
            .filter(|seen| !is_listed(seen))
            .map(|seen| Call {
                caller: self.full_name(&seen.caller, Some(seen.span.line)),
                callee: self.full_name(&seen.callee, None),
                ..seen.clone()
            })
            .collect();

        self.add_containers(observed);
        let mut exposed = Vec::new();
        for reference in &mut self.references {
            let Span {
                line,
                column,
                end_column,
                ..
            } = reference.span;
            // The container that a name holds is used by the expression around the name.
            let around = |visit: &&Visit| {
                (visit.span.line, visit.span.column) <= (line, column)
                    && (line, end_column) <= (visit.span.end_line, visit.span.end_column)
            };
            let mut visits: Vec<&Visit> = observed.visits.iter().filter(around).collect();
            visits.sort_by_key(|visit| (visit.span.end(), Reverse(visit.span.start())));
            if let Some(visit) = visits.first() {
                (reference.threads, reference.locks) = (visit.threads.clone(), visit.locks.clone());
            }
            exposed.push(visits.iter().take(2).any(|visit| visit.exposed));
        }
        let guarded: Vec<Reference> = (self.references.iter().zip(&exposed))
            .filter(|(reference, exposed)| **exposed && !reference.locks.is_empty())
            .map(|(reference, _)| reference.clone())
            .collect();
        for (reference, exposed) in self.references.iter_mut().zip(exposed) {
            reference.unguarded = exposed
                && reference.locks.is_empty()
                && guarded.iter().any(|other| other.may_be(reference));
        }
    }

    /// Lists each use of a shared container that the source reaches through a local or a parameter.
    fn add_containers(&mut self, observed: &Observed) {
        for visit in &observed.visits {
            let is_listed = |it: &Reference| {
                visit.span.start() == it.span.start()
                    || visit.span.covers(it.span) && it.attribute.is_some()
            };
            if self.references.iter().any(|it| !it.seen && is_listed(it)) {
                continue;
            }
            self.references
                .extend(visit.containers.iter().map(|used| Reference {
                    function: used.function.clone(),
                    variable: used.name.clone(),
                    line: own(visit.span.line),
                    file: file_of(visit.span.line),
                    span: visit.span,
                    mutates: used.changes,
                    seen: true,
                    ..Reference::default()
                }));
        }
        self.references
            .sort_by_key(|it| (it.span.start(), it.access));
    }

    /// With its module, if only one definition fits. `inside` is a line of the same file.
    fn full_name(&self, own: &str, inside: Option<u32>) -> String {
        let mut fitting = self.definitions.iter().filter(|it| {
            let source = source_of(it.span.line);
            let module = it.name.strip_suffix(own);
            inside.is_none_or(|line| source_of(line) == source)
                && module.is_some_and(|it| it.is_empty() || source > 0 && it.ends_with('.'))
        });
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => only.name.clone(),
            _ => own.into(),
        }
    }

    /// The uses of the name at this place. Columns are in characters, from 0.
    pub fn at(&self, line: u32, column: u32) -> Option<Uses<'_>> {
        let covers =
            |span: Span| span.line == line && (span.column..=span.end_column).contains(&column);
        let defined = self
            .definitions
            .iter()
            .find(|one| covers(one.span))
            .map(|one| &one.name);
        let called = self
            .calls
            .iter()
            .find(|call| covers(call.span))
            .map(|call| &call.callee);
        let all = self.references.iter().chain(&self.declarations);
        let chosen = all.filter(|it| covers(it.span)).min_by_key(|it| it.seen);
        let chosen = chosen.filter(|it| !it.seen || called.is_none());
        match (defined, chosen, called) {
            (Some(function), ..) | (None, None, Some(function)) => Some(Uses::Callers {
                function,
                calls: self.callers(function),
            }),
            (None, Some(chosen), _) => {
                let references = self
                    .references
                    .iter()
                    .filter(|other| other.may_be(chosen))
                    .collect();
                Some(Uses::Accesses {
                    variable: &chosen.variable,
                    references,
                })
            }
            (None, None, None) => None,
        }
    }

    /// Each call of the function, and whether only a run showed it.
    pub fn callers(&self, function: &str) -> Vec<(&Call, bool)> {
        let all = self
            .calls
            .iter()
            .map(|call| (call, false))
            .chain(self.seen_calls.iter().map(|call| (call, true)));
        all.filter(|(call, _)| call.callee == function).collect()
    }
}
