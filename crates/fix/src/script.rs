//! A parsed script, and the questions that a rewrite asks of it.

use std::slice;

use photofinish_report::lines::source_of;
use photofinish_report::recording::Span;
use ruff_python_ast::visitor::source_order::{self, SourceOrderVisitor};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};
use ruff_source_file::{LineIndex, LineRanges, OneIndexed, PositionEncoding, SourceLocation};
use ruff_text_size::{Ranged, TextRange, TextSize};

/// Consecutive statements of one block. Never empty.
pub type Section<'a> = &'a [Stmt];

pub struct Script<'a> {
    pub text: &'a str,
    pub body: &'a [Stmt],
    /// In the order they are written, each before those inside it.
    pub statements: Vec<&'a Stmt>,
    pub expressions: Vec<&'a Expr>,
    index: LineIndex,
}

impl<'a> SourceOrderVisitor<'a> for Script<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.statements.push(statement);
        source_order::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.expressions.push(expression);
        source_order::walk_expr(self, expression);
    }
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str, body: &'a [Stmt]) -> Self {
        let mut script = Self {
            text,
            body,
            statements: Vec::new(),
            expressions: Vec::new(),
            index: LineIndex::from_source_text(text),
        };
        script.visit_body(body);
        script
    }

    pub fn text_of(&self, part: impl Ranged) -> &'a str {
        &self.text[part.range()]
    }

    /// `None` for a span of a module, or of no code at all.
    pub fn range(&self, span: Span) -> Option<TextRange> {
        let offset = |(line, column): (u32, u32)| {
            let location = SourceLocation {
                line: OneIndexed::new(line as usize).filter(|_| source_of(line) == 0)?,
                character_offset: OneIndexed::from_zero_indexed(column as usize),
            };
            Some((self.index).offset(location, self.text, PositionEncoding::Utf32))
        };
        let start = offset(span.start())?;
        Some(TextRange::new(start, offset(span.end())?.max(start)))
    }

    /// The blocks around a position, outermost first, each with the index of the statement that has it.
    fn nest(&self, at: TextSize) -> Vec<(&'a [Stmt], usize)> {
        let find =
            |block: &'a [Stmt]| Some((block, block.iter().position(|it| it.range().contains(at))?));
        std::iter::successors(find(self.body), |&(block, index)| {
            blocks(&block[index]).into_iter().find_map(find)
        })
        .collect()
    }

    /// The statements around a position, innermost first.
    pub fn around(&self, at: TextSize) -> impl Iterator<Item = &'a Stmt> + use<'a> {
        let nest = self.nest(at).into_iter().rev();
        nest.map(|(block, index)| &block[index])
    }

    pub fn statement(&self, span: Span) -> Option<&'a Stmt> {
        self.around(self.range(span)?.start()).next()
    }

    pub fn parent(&self, statement: &Stmt) -> Option<&'a Stmt> {
        self.around(statement.start()).nth(1)
    }

    /// The block that it is in, and its index there.
    pub fn place_of(&self, statement: &Stmt) -> (&'a [Stmt], usize) {
        let innermost = self.nest(statement.start()).pop();
        innermost.expect("every statement is in a block")
    }

    /// The statements that follow it in its block.
    pub fn after(&self, statement: &Stmt) -> &'a [Stmt] {
        let (block, index) = self.place_of(statement);
        &block[index + 1..]
    }

    /// The functions whose bodies hold a position, innermost first.
    pub fn functions(&self, at: TextSize) -> impl Iterator<Item = &'a ast::StmtFunctionDef> {
        let all = self.around(at).filter_map(Stmt::as_function_def_stmt);
        all.filter(move |function| extent(&function.body).contains(at))
    }

    pub fn function(&self, at: TextSize) -> Option<&'a ast::StmtFunctionDef> {
        self.functions(at).next()
    }

    pub fn in_one_function(&self, one: TextSize, other: TextSize) -> bool {
        self.function(one).map(Ranged::range) == self.function(other).map(Ranged::range)
    }

    pub fn class(&self, at: TextSize) -> Option<&'a ast::StmtClassDef> {
        self.around(at).find_map(Stmt::as_class_def_stmt)
    }

    /// The fewest statements that hold both. `None` unless one call of one function runs them.
    pub fn section(&self, one: TextRange, other: TextRange) -> Option<Section<'a>> {
        let is_deferred = |part: TextRange| {
            let mut lambdas = self.expressions.iter().filter_map(|it| it.as_lambda_expr());
            lambdas.any(|lambda| lambda.body.range().contains_range(part))
        };
        if !self.in_one_function(one.start(), other.start())
            || is_deferred(one)
            || is_deferred(other)
        {
            return None;
        }
        let pairs = (self.nest(one.start()).into_iter()).zip(self.nest(other.start()));
        let mut shared = pairs.filter(|((own, _), (theirs, _))| std::ptr::eq(*own, *theirs));
        let ((block, first), (_, last)) = shared.next_back()?;
        Some(&block[first.min(last)..=first.max(last)])
    }

    pub fn expressions_in(&self, part: TextRange) -> impl Iterator<Item = &'a Expr> {
        let all = self.expressions.iter().copied();
        all.filter(move |it| part.contains_range(it.range()))
    }

    pub fn statements_in(&self, part: TextRange) -> impl Iterator<Item = &'a Stmt> {
        let all = self.statements.iter().copied();
        all.filter(move |it| part.contains_range(it.range()))
    }

    /// Each variable and attribute of this name.
    pub fn called(&self, name: &str) -> impl Iterator<Item = &'a Expr> {
        let all = self.expressions.iter().copied();
        all.filter(move |it| match it {
            Expr::Name(it) => it.id == name,
            Expr::Attribute(it) => it.attr == *name,
            _ => false,
        })
    }

    pub fn mentions(&self, part: TextRange, name: &str) -> bool {
        (self.expressions_in(part).filter_map(Expr::as_name_expr)).any(|it| it.id == name)
    }

    pub fn assigns(&self, part: TextRange, name: &str) -> bool {
        let mut names = self.expressions_in(part).filter_map(Expr::as_name_expr);
        names.any(|it| it.id == name && it.ctx.is_store())
    }

    /// Whether the expression would mean the same at the start of `part` as it does within it.
    pub fn is_known_before(&self, expression: &Expr, part: TextRange) -> bool {
        self.expressions_in(expression.range()).all(|it| match it {
            Expr::Name(name) => !self.assigns(part, &name.id),
            Expr::Call(_) | Expr::Await(_) => false,
            _ => true,
        })
    }

    /// The innermost function around a position that has a variable of this name.
    pub fn scope_of(&self, name: &str, at: TextSize) -> Option<&'a ast::StmtFunctionDef> {
        self.functions(at).find(|function| {
            let is_own = |at: TextSize| self.in_one_function(at, function.body[0].start());
            let declares = |statement: &Stmt| match statement {
                Stmt::Global(ast::StmtGlobal { names, .. })
                | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                    names.iter().any(|it| it == name) && is_own(statement.start())
                }
                _ => false,
            };
            let body = extent(&function.body);
            let mut names = self.expressions_in(body).filter_map(Expr::as_name_expr);
            function.parameters.includes(name)
                || names.any(|it| it.id == name && it.ctx.is_store() && is_own(it.start()))
                    && !self.statements_in(body).any(declares)
        })
    }

    /// The first of these that the script does not use, or else the last with a number.
    pub fn fresh_name(&self, wishes: &[&str]) -> String {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_free = |wish: &String| {
            // Functions, parameters and imports have names that are no expressions.
            let defines = |statement: &&Stmt| match statement {
                Stmt::FunctionDef(it) => it.name == **wish || it.parameters.includes(wish),
                Stmt::ClassDef(it) => it.name == **wish,
                Stmt::Import(_) | Stmt::ImportFrom(_) => {
                    (self.text_of(statement).split(|c| !is_in_word(c))).any(|word| word == wish)
                }
                _ => false,
            };
            self.called(wish).next().is_none() && !self.statements.iter().any(defines)
        };
        let last = wishes.last().copied().unwrap_or_default();
        let numbered = (2..).map(|number| format!("{last}_{number}"));
        let mut all = wishes.iter().map(|&wish| wish.to_owned()).chain(numbered);
        all.find(is_free).expect("there is no end to the numbers")
    }

    /// The white space that the line of a position starts with.
    pub fn indentation(&self, at: TextSize) -> &'a str {
        let line = self.text.line_str(at);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of indentation, as the script has it there.
    pub fn indent_unit(&self, at: TextSize) -> &'a str {
        let step = |statement: &Stmt| {
            let inner = self.indentation(blocks(statement).first()?.first()?.start());
            let step = inner.strip_prefix(self.indentation(statement.start()))?;
            (!step.is_empty()).then_some(step)
        };
        let mut nearest_first = self.around(at).chain(self.body);
        nearest_first.find_map(step).unwrap_or("    ")
    }

    pub fn starts_line(&self, at: TextSize) -> bool {
        self.text.line_start(at) + TextSize::of(self.indentation(at)) == at
    }

    /// What follows a position on its line.
    pub fn rest_of_line(&self, at: TextSize) -> &'a str {
        self.text[TextRange::new(at, self.text.line_end(at))].trim()
    }

    /// Whether no other code shares its lines.
    pub fn stands_alone(&self, section: Section<'_>) -> bool {
        let rest = self.rest_of_line(extent(section).end());
        self.starts_line(section[0].start()) && (rest.is_empty() || rest.starts_with('#'))
    }

    pub fn is_in_string(&self, at: TextSize) -> bool {
        let is_text = |it: &Expr| {
            matches!(
                it,
                Expr::StringLiteral(_)
                    | Expr::BytesLiteral(_)
                    | Expr::FString(_)
                    | Expr::TString(_)
            )
        };
        (self.expressions.iter()).any(|it| is_text(it) && it.start() < at && at < it.end())
    }

    /// "in deposit", for a sentence.
    pub fn whereabouts(&self, at: TextSize) -> String {
        self.function(at)
            .map_or("at the top level".into(), |it| format!("in {}", it.name))
    }
}

pub fn one(statement: &Stmt) -> Section<'_> {
    slice::from_ref(statement)
}

pub fn extent(section: Section<'_>) -> TextRange {
    section[0].range().cover(section[section.len() - 1].range())
}

pub fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    match statement {
        Stmt::FunctionDef(it) => vec![&it.body],
        Stmt::ClassDef(it) => vec![&it.body],
        Stmt::With(it) => vec![&it.body],
        Stmt::For(it) => vec![&it.body, &it.orelse],
        Stmt::While(it) => vec![&it.body, &it.orelse],
        Stmt::If(it) => {
            let clauses = it.elif_else_clauses.iter().map(|clause| &clause.body[..]);
            [&it.body[..]].into_iter().chain(clauses).collect()
        }
        Stmt::Try(it) => {
            let handlers =
                (it.handlers.iter()).map(|ExceptHandler::ExceptHandler(it)| &it.body[..]);
            let rest = [&it.orelse[..], &it.finalbody];
            [&it.body[..]]
                .into_iter()
                .chain(handlers)
                .chain(rest)
                .collect()
        }
        Stmt::Match(it) => it.cases.iter().map(|case| &case.body[..]).collect(),
        _ => Vec::new(),
    }
}
