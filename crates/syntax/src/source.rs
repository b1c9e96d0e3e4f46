//! Works out the facts about a script's text that explaining a run needs.
//!
//! Tokens give the lines and the extent of each statement. The syntax tree then says what each
//! statement does: a node's facts go to the statement in which the node starts.

mod layout;

use photofinish_report::recording::{Part, Path, Span};
use photofinish_report::source::{Block, Expression, Form, Source, Statement, StatementKind};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_python_parser::{Mode, ParseOptions};
use ruff_source_file::{LineIndex, SourceCode};
use ruff_text_size::{Ranged, TextRange};

use crate::positions::span;
use crate::scopes::{Meaning, ScopeId, ScopeKind, Scopes};

/// `text` is a script that has been tidied. If it does not parse, only its lines are known.
pub fn source_facts(text: &str) -> Source {
    let index = LineIndex::from_source_text(text);
    let code = SourceCode::new(text, &index);
    let Ok(parsed) = ruff_python_parser::parse(text, ParseOptions::from(Mode::Module)) else {
        return layout::of(&code, &[]);
    };
    let mut reader = Reader {
        source: layout::of(&code, parsed.tokens()),
        code: &code,
        scopes: &Scopes::of(parsed.syntax()),
        scope: (Scopes::MODULE, 0),
    };
    if let ast::Mod::Module(module) = parsed.syntax() {
        reader.visit_body(&module.body);
    }
    reader.source
}

struct Reader<'a> {
    source: Source,
    code: &'a SourceCode<'a, 'a>,
    scopes: &'a Scopes,
    /// The innermost `def` or `class`, and the number of its first block.
    scope: (ScopeId, u32),
}

impl Reader<'_> {
    fn span(&self, node: impl Ranged) -> Span {
        span(self.code, node.range())
    }

    fn statement_at(&mut self, span: Span) -> &mut Statement {
        let all = &mut self.source.statements;
        let after = all.partition_point(|statement| statement.span.line <= span.line);
        &mut all[after.saturating_sub(1)]
    }

    /// In `if ready: count += 1`, the first word decides.
    fn set_kind(&mut self, range: TextRange, kind: StatementKind) {
        let span = self.span(range);
        let statement = self.statement_at(span);
        if statement.span.start() == span.start() {
            statement.kind = kind;
        }
    }

    fn assigns(&mut self, target: &Expr, value: &Expr) {
        let (mut targets, mut inputs) = (Vec::new(), Variables::default());
        plain_targets(target, &mut targets);
        inputs.visit_expr(value);
        let (scopes, (scope, _)) = (self.scopes, self.scope);
        let is_local = |name: &&String| {
            scopes.get(scope).kind == ScopeKind::Function
                && scopes.resolve(scope, name) == Meaning::Variable(scope)
        };
        let statement = self.statement_at(self.span(target));
        statement
            .local_targets
            .extend(targets.iter().filter(is_local).cloned());
        statement.targets.extend(targets);
        statement.inputs.extend(inputs.0);
    }

    fn add_assignments(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assign(it) => {
                (it.targets.iter()).for_each(|target| self.assigns(target, &it.value))
            }
            Stmt::AugAssign(it) => self.assigns(&it.target, &it.value),
            Stmt::AnnAssign(it) => {
                (it.value.iter()).for_each(|value| self.assigns(&it.target, value))
            }
            Stmt::For(it) => self.assigns(&it.target, &it.iter),
            Stmt::With(it) => {
                for item in &it.items {
                    if let Some(target) = &item.optional_vars {
                        self.assigns(target, &item.context_expr);
                    }
                }
            }
            _ => {}
        }
    }

    fn form(&self, expression: &Expr) -> Option<Form> {
        match expression {
            Expr::Name(_) | Expr::Attribute(_) => dotted(expression).map(Form::Name),
            Expr::Call(call) => {
                let (name, receiver) = match &*call.func {
                    Expr::Name(function) => (Some(function.id.to_string()), None),
                    Expr::Attribute(method) => (
                        Some(method.attr.to_string()),
                        Some(self.span(&*method.value)),
                    ),
                    _ => (None, None),
                };
                Some(Form::Call { name, receiver })
            }
            Expr::BoolOp(_)
            | Expr::BinOp(_)
            | Expr::Compare(_)
            | Expr::If(_)
            | Expr::Await(_)
            | Expr::Named(_)
            | Expr::ListComp(_)
            | Expr::SetComp(_)
            | Expr::DictComp(_)
            | Expr::Generator(_)
            | Expr::UnaryOp(ast::ExprUnaryOp {
                op: ast::UnaryOp::Not,
                ..
            }) => Some(Form::Operation),
            _ => None,
        }
    }
}

impl<'a> Visitor<'a> for Reader<'_> {
    fn visit_body(&mut self, body: &'a [Stmt]) {
        if !body.is_empty() {
            let statements = body.iter().map(|whole| self.span(whole)).collect();
            self.source.blocks.push(Block {
                scope: self.scope.1,
                statements,
            });
        }
        visitor::walk_body(self, body);
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.set_kind(statement.range(), kind_of(statement));
        if statement.is_while_stmt() {
            let span = self.span(statement);
            self.statement_at(span).repeats = true;
        }
        self.add_assignments(statement);
        let outer = self.scope;
        if let Stmt::FunctionDef(ast::StmtFunctionDef { name, .. })
        | Stmt::ClassDef(ast::StmtClassDef { name, .. }) = statement
        {
            // The range of a decorated definition starts at its first decorator.
            self.statement_at(self.span(name)).kind = StatementKind::Definition;
            let own = self.scopes.opened_by(statement.range());
            self.scope = (own, self.source.blocks.len() as u32);
        }
        visitor::walk_stmt(self, statement);
        self.scope = outer;
    }

    fn visit_decorator(&mut self, decorator: &'a ast::Decorator) {
        self.set_kind(decorator.range, StatementKind::Definition);
        visitor::walk_decorator(self, decorator);
    }

    fn visit_elif_else_clause(&mut self, clause: &'a ast::ElifElseClause) {
        if clause.test.is_some() {
            self.set_kind(clause.range, StatementKind::Condition);
        }
        visitor::walk_elif_else_clause(self, clause);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let form = self.form(expression);
        let is_leaf = matches!(form, Some(Form::Name(_)));
        if let Some(form) = form {
            let span = self.span(expression);
            self.statement_at(span)
                .expressions
                .push(Expression { span, form });
        }
        if !is_leaf {
            visitor::walk_expr(self, expression);
        }
    }
}

fn kind_of(statement: &Stmt) -> StatementKind {
    match statement {
        Stmt::Assign(_) | Stmt::AnnAssign(_) => StatementKind::Assignment,
        Stmt::AugAssign(_) => StatementKind::Update,
        Stmt::If(_) | Stmt::While(_) | Stmt::Match(_) => StatementKind::Condition,
        Stmt::For(_) => StatementKind::For,
        Stmt::With(_) => StatementKind::With,
        Stmt::Import(_) | Stmt::ImportFrom(_) => StatementKind::Definition,
        _ => StatementKind::Other,
    }
}

fn dotted(expression: &Expr) -> Option<Path> {
    match expression {
        Expr::Name(name) => Some(Path::of(name.id.as_str())),
        Expr::Attribute(it) => Some(dotted(&it.value)?.then(Part::Attribute(it.attr.to_string()))),
        _ => None,
    }
}

fn plain_targets(target: &Expr, names: &mut Vec<String>) {
    match target {
        Expr::Name(name) => names.push(name.id.to_string()),
        Expr::Starred(starred) => plain_targets(&starred.value, names),
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            elts.iter().for_each(|part| plain_targets(part, names));
        }
        _ => {}
    }
}

#[derive(Default)]
struct Variables(Vec<String>);

impl<'a> Visitor<'a> for Variables {
    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) => self.0.push(name.id.to_string()),
            _ => visitor::walk_expr(self, expression),
        }
    }
}
