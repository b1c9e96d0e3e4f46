//! Edits to a script's text, which leave every other character as it was.
//!
//! All positions are those of the unedited text, so edits can be made in any order. Indentation is
//! kept apart from the rest and summed for each line. So a `with` inside a section can be dropped,
//! which moves its body out, while the section is wrapped, which moves it back in.
//!
//! Invariant: no comment is lost, and no line inside a string is moved.

use std::collections::BTreeMap;

use ruff_python_ast::Stmt;
use ruff_source_file::LineRanges;
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::script::{Script, Section, blocks, extent, one};

#[derive(Clone)]
pub struct Draft<'a> {
    pub script: &'a Script<'a>,
    /// By where each line starts.
    lines: BTreeMap<TextSize, LineEdit>,
    replacements: Vec<(TextRange, String)>,
}

#[derive(Clone, Default)]
struct LineEdit {
    above: String,
    below: String,
    removed: bool,
    indent: String,
    /// Bytes of its own indentation that go.
    dedent: usize,
}

impl<'a> Draft<'a> {
    pub fn new(script: &'a Script<'a>) -> Self {
        Self {
            script,
            lines: BTreeMap::new(),
            replacements: Vec::new(),
        }
    }

    fn line(&mut self, at: TextSize) -> &mut LineEdit {
        let start = self.script.text.line_start(at);
        self.lines.entry(start).or_default()
    }

    fn line_starts(&self, part: TextRange) -> Vec<TextSize> {
        let text = self.script.text;
        let next =
            |&start: &TextSize| Some(text.full_line_end(start)).filter(|&it| it < part.end());
        std::iter::successors(Some(text.line_start(part.start())), next).collect()
    }

    /// Those whose indentation means something.
    fn movable_lines(&self, part: TextRange) -> Vec<TextSize> {
        let mut starts = self.line_starts(part);
        starts.retain(|&at| {
            !self.script.rest_of_line(at).is_empty() && !self.script.is_in_string(at)
        });
        starts
    }

    pub fn replace(&mut self, part: impl Ranged, text: impl Into<String>) {
        self.replacements.push((part.range(), text.into()));
    }

    pub fn insert(&mut self, at: TextSize, text: impl Into<String>) {
        self.replace(TextRange::empty(at), text);
    }

    /// `code` may have several lines, with a tab for each level that one is further in.
    fn laid_out(&self, code: &str, like: TextSize) -> String {
        let (margin, unit) = (self.script.indentation(like), self.script.indent_unit(like));
        let line = |line: &str| match line.trim_start_matches('\t') {
            "" => "\n".into(),
            bare => format!("{margin}{}{bare}\n", unit.repeat(line.len() - bare.len())),
        };
        code.split('\n').map(line).collect()
    }

    /// Puts code of any number of lines in a simple statement's place.
    pub fn rewrite(&mut self, statement: &Stmt, code: &str) {
        let lines = self.laid_out(code, statement.start());
        self.replace(statement, lines.trim());
    }

    /// A part, with the lines of comment just above it.
    pub fn with_comments(&self, part: TextRange) -> TextRange {
        let (script, text) = (self.script, self.script.text);
        let above = |&start: &TextSize| {
            let previous = text.line_start(start.checked_sub(TextSize::of('\n'))?);
            (script.rest_of_line(previous).starts_with('#') && !script.is_in_string(previous))
                .then_some(previous)
        };
        let first = std::iter::successors(Some(text.line_start(part.start())), above).last();
        part.cover_offset(first.unwrap_or(part.start()))
    }

    /// Exchanges the comments that end two lines.
    pub fn swap_comments(&mut self, one: TextSize, other: TextSize) {
        let (script, ends) = (self.script, [one, other]);
        let tails = ends.map(|end| {
            let rest = TextRange::new(end, script.text.line_end(end));
            let code = script.text[rest].split('#').next().unwrap_or_default();
            rest.add_start(TextSize::of(code.trim_end()))
        });
        if tails[0] != tails[1] {
            self.replace(tails[0], script.text_of(tails[1]));
            self.replace(tails[1], script.text_of(tails[0]));
        }
    }

    pub fn put_before(&mut self, statement: &Stmt, code: &str) -> Option<()> {
        self.script.starts_line(statement.start()).then_some(())?;
        let lines = self.laid_out(code, statement.start());
        self.line(statement.start()).above += &lines;
        Some(())
    }

    pub fn put_after(&mut self, statement: &Stmt, code: &str) -> Option<()> {
        self.script.stands_alone(one(statement)).then_some(())?;
        let lines = self.laid_out(code, statement.start());
        self.line(statement.end()).below += &lines;
        Some(())
    }

    /// Removes whole lines, but for a comment that ends the last.
    fn remove_lines(&mut self, part: TextRange) {
        if self.script.rest_of_line(part.end()).is_empty() {
            for start in self.line_starts(part) {
                self.line(start).removed = true;
            }
        } else {
            let rest = &self.script.text[part.end().into()..];
            let gap = TextSize::of(rest) - TextSize::of(rest.trim_start());
            self.replace(part.add_end(gap), "");
        }
    }

    pub fn remove(&mut self, statement: &Stmt) -> Option<()> {
        self.script.stands_alone(one(statement)).then_some(())?;
        self.remove_lines(statement.range());
        Some(())
    }

    /// Removes one of a list's items with its comma. `None` if it is the only one.
    pub fn remove_item(&mut self, items: &[impl Ranged], index: usize) -> Option<()> {
        let next = items.get(index + 1).map(Ranged::start);
        let neighbour = next.or(items[..index].last().map(Ranged::end))?;
        self.replace(items[index].range().cover_offset(neighbour), "");
        Some(())
    }

    fn cut(&mut self, section: Section<'_>, like: TextSize) -> Option<String> {
        let script = self.script;
        script.stands_alone(section).then_some(())?;
        let (from, to) = (
            script.indentation(section[0].start()),
            script.indentation(like),
        );
        let mut moved = String::new();
        for start in self.line_starts(self.with_comments(extent(section))) {
            self.line(start).removed = true;
            let line = script.text.line_str(start);
            moved += &match line.strip_prefix(from) {
                Some(bare) if !bare.is_empty() && !script.is_in_string(start) => {
                    format!("{to}{bare}\n")
                }
                _ => format!("{line}\n"),
            };
        }
        Some(moved)
    }

    pub fn move_before(&mut self, section: Section<'_>, target: &Stmt) -> Option<()> {
        self.script.starts_line(target.start()).then_some(())?;
        let moved = self.cut(section, target.start())?;
        self.line(self.with_comments(target.range()).start()).above += &moved;
        Some(())
    }

    pub fn move_after(&mut self, section: Section<'_>, target: &Stmt) -> Option<()> {
        self.script.stands_alone(one(target)).then_some(())?;
        let moved = self.cut(section, target.start())?;
        self.line(target.end()).below += &moved;
        Some(())
    }

    pub fn indent(&mut self, part: TextRange) {
        let unit = self.script.indent_unit(part.start());
        for start in self.movable_lines(part) {
            self.line(start).indent += unit;
        }
    }

    /// Moves lines from one level inside `parent` out to its own.
    pub fn dedent(&mut self, part: TextRange, parent: &Stmt) {
        let width = |at: TextSize| self.script.indentation(at).len();
        let by = width(blocks(parent)[0][0].start()) - width(parent.start());
        for start in self.movable_lines(part) {
            self.line(start).dedent += by;
        }
    }

    /// Puts a section in a new block. It must have its lines to itself, or follow a colon.
    pub fn wrap(&mut self, section: Section<'_>, header: &str) -> Option<()> {
        let (script, part) = (self.script, extent(section));
        if script.stands_alone(section) {
            self.put_before(&section[0], header)?;
            self.indent(part);
            return Some(());
        }
        let before = script.text[..part.start().into()].trim_end();
        let is_last = script.after(&section[section.len() - 1]).is_empty();
        (before.ends_with(':') && is_last).then_some(())?;
        let lines = self.laid_out(&format!("\t{header}\n\t\t-"), part.start());
        let gap = TextRange::new(TextSize::of(before), part.start());
        self.replace(gap, format!("\n{}", lines.trim_end_matches("-\n")));
        Some(())
    }

    /// Drops the head of a `with` or a `try`, and keeps its body.
    pub fn unwrap(&mut self, statement: &Stmt) -> Option<()> {
        let (script, body) = (self.script, extent(blocks(statement)[0]));
        let head_end = match statement {
            Stmt::With(it) => it.items.last()?.end(),
            _ => statement.start(),
        };
        let colon = script.text[head_end.into()..].find(':')?;
        let head = TextRange::new(
            statement.start(),
            head_end + TextSize::new(colon as u32 + 1),
        );
        if script.starts_line(body.start()) {
            self.remove_lines(head);
            let below = TextRange::new(script.text.full_line_end(head.end()), body.end());
            self.dedent(below, statement);
        } else {
            self.replace(TextRange::new(statement.start(), body.start()), "");
        }
        Some(())
    }

    /// Drops the `finally` of a `try`, whose one statement is `only`.
    pub fn remove_finally(&mut self, only: &Stmt) -> Option<()> {
        let before = &self.script.text[..only.start().into()];
        let keyword = TextSize::new(before.rfind("finally:")? as u32);
        self.script.starts_line(keyword).then_some(())?;
        self.remove_lines(TextRange::at(keyword, TextSize::of("finally:")));
        self.remove(only)
    }

    pub fn finish(self) -> String {
        let text = self.script.text;
        let mut edits = Vec::new();
        for (&start, line) in &self.lines {
            let whole = text.full_line_range(start);
            edits.push((TextRange::empty(start), line.above.clone()));
            if line.removed {
                edits.push((whole, String::new()));
            } else {
                let own = self.script.indentation(start);
                let kept = &own[..own.len().saturating_sub(line.dedent)];
                let margin = TextRange::at(start, TextSize::of(own));
                edits.push((margin, format!("{kept}{}", line.indent)));
            }
            let is_open = !line.below.is_empty() && !line.removed && !text[whole].ends_with('\n');
            let line_end = if is_open { "\n" } else { "" };
            edits.push((
                TextRange::empty(whole.end()),
                format!("{line_end}{}", line.below),
            ));
        }
        // The sort is stable, so at one position new lines and margins come before changes to code.
        let mut edits: Vec<_> = edits.into_iter().chain(self.replacements).collect();
        edits.sort_by_key(|(part, _)| (part.start(), !part.is_empty()));
        let (mut patched, mut done) = (String::new(), TextSize::default());
        for (part, new) in edits {
            // One that lies within a part that has been replaced has nothing left to change.
            if part.start() >= done {
                patched += &text[TextRange::new(done, part.start())];
                patched += &new;
                done = part.end();
            }
        }
        patched + &text[done.into()..]
    }
}
