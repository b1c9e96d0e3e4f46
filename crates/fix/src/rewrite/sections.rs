//! Chooses the code to put under a lock.
//!
//! The *victim's* section runs from the first end of the race's region to the last. Each other change
//! of the same data gets a section too, back to the read that it rests on. A section goes in the
//! innermost call that has both its ends, unless that function is also called with the lock held.
//! It then goes in the caller, as a lock cannot be taken twice.
//!
//! With `account.set(account.get() + 1)` in `deposit` and `account.set(0)` in `close`, the victim's
//! section is the line in `deposit`. That calls `set`, so the other section is the line in `close`.

use photofinish_explain::diagnose::clues::{Clues, Use};
use photofinish_explain::diagnose::remedy::{Exclusion, Extent};
use photofinish_report::recording::{Op, Path, Span};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::expression::is_spin;
use crate::script::{Script, Section, extent};

#[derive(Clone, Copy)]
pub enum Guarded<'a> {
    Statements(Section<'a>),
    /// The test of a `while`, and so many statements of its body. The lock is let go on each turn.
    Turn(&'a Stmt, usize),
}

impl Ranged for Guarded<'_> {
    fn range(&self) -> TextRange {
        match *self {
            Self::Statements(section) => extent(section),
            Self::Turn(turn, count) => {
                let body = &turn.as_while_stmt().expect("only a loop has turns").body;
                TextRange::new(turn.start(), body[count - 1].end())
            }
        }
    }
}

pub struct Chooser<'a> {
    pub script: &'a Script<'a>,
    pub clues: &'a Clues,
    /// The lock, if the script has it already.
    pub existing: Option<&'a Path>,
    pub is_async: bool,
}

impl<'a> Chooser<'a> {
    /// In the order they are written, and none within another.
    pub fn choose(&self, exclusion: &Exclusion) -> Option<Vec<Guarded<'a>>> {
        let clues = self.clues;
        let (first, last) = clues.calls_to_ends(exclusion.region);
        let mut chosen = vec![self.between(&first, &last, &[])?];
        if exclusion.extent != Extent::Loop && self.is_whole_thread(chosen[0], &first) {
            return None;
        }
        if let Extent::ReadsAndUpdate(update) = exclusion.extent {
            let (first, last) = clues.calls_to_ends(update);
            chosen.push(self.between(&first, &last, &chosen)?);
        }
        let is_rival = |it: &&Use| {
            let is_cited = (exclusion.elsewhere.iter()).any(|site| site.span == it.span());
            let holds = it.held.iter().any(|held| Some(&held.lock) == self.existing);
            (it.disturbs || is_cited) && !holds
        };
        for rival in clues.uses.iter().filter(is_rival) {
            let whole = (rival.since.iter()).find_map(|it| self.between(it, &rival.calls, &chosen));
            let is_wider = |new: &Guarded<'_>| {
                self.depth_within(&rival.calls, &chosen).is_none_or(|_| {
                    chosen
                        .iter()
                        .any(|old| old.range().intersect(new.range()).is_some())
                })
            };
            let section = whole.or_else(|| self.between(&rival.calls, &rival.calls, &chosen));
            chosen.extend(section.filter(is_wider));
        }
        Some(self.merged(chosen))
    }

    /// The first of the calls that is made from within one of the sections.
    fn depth_within(&self, calls: &[Span], sections: &[Guarded<'_>]) -> Option<usize> {
        calls.iter().position(|&span| {
            let at = self.script.range(span).map(TextRange::start);
            at.is_some_and(|at| sections.iter().any(|it| it.range().contains(at)))
        })
    }

    fn is_called_with_lock(&self, section: TextRange, chosen: &[Guarded<'_>]) -> bool {
        self.clues.uses.iter().any(|it| {
            let held = it
                .held
                .iter()
                .find(|held| Some(&held.lock) == self.existing);
            let within = self.depth_within(&it.calls, chosen).map(|depth| depth + 1);
            let depth = within.into_iter().chain(held.map(|held| held.depth)).min();
            let deeper = it.calls.iter().skip(depth.unwrap_or(usize::MAX));
            (deeper.filter_map(|&span| self.script.range(span)))
                .any(|part| section.contains(part.start()))
        })
    }

    fn between(
        &self,
        first: &[Span],
        last: &[Span],
        chosen: &[Guarded<'_>],
    ) -> Option<Guarded<'a>> {
        let parting = first.iter().zip(last).position(|(one, other)| one != other);
        let levels = first
            .iter()
            .zip(last)
            .take(parting.map_or(usize::MAX, |it| it + 1));
        let possible: Vec<_> = levels
            .filter_map(|(&one, &other)| {
                self.guarded(self.script.range(one)?, self.script.range(other)?)
            })
            .filter(|it| self.can_hold(it.range()))
            .collect();
        let free = (possible.iter()).rfind(|it| !self.is_called_with_lock(it.range(), chosen));
        free.or(possible.last()).copied()
    }

    fn guarded(&self, first: TextRange, last: TextRange) -> Option<Guarded<'a>> {
        let script = self.script;
        let section = script.section(first, last)?;
        if let [turn @ Stmt::While(it)] = section {
            let count = it
                .body
                .iter()
                .position(|it| it.range().contains(last.start()));
            let is_plain = it.orelse.is_empty() && !is_spin(turn);
            return count
                .filter(|_| is_plain)
                .map(|it| Guarded::Turn(turn, it + 1));
        }
        // Statements that share a line go together.
        let (block, mut from) = script.place_of(&section[0]);
        let mut to = from + section.len();
        while from > 0 && !script.starts_line(block[from].start()) {
            from -= 1;
        }
        while to < block.len() && !script.starts_line(block[to].start()) {
            to += 1;
        }
        Some(Guarded::Statements(&block[from..to]))
    }

    fn can_hold(&self, part: TextRange) -> bool {
        let script = self.script;
        let gives_way = |it: &Expr| match it {
            Expr::Yield(_) | Expr::YieldFrom(_) => true,
            Expr::Await(_) => !self.is_async,
            _ => false,
        };
        let joins = |it: &Use| {
            matches!(it.op, Op::Join(_))
                && script
                    .range(it.span())
                    .is_some_and(|at| part.contains_range(at))
        };
        (!self.is_async || script.function(part.start()).is_some_and(|it| it.is_async))
            && !script.expressions_in(part).any(gives_way)
            && !self.clues.uses.iter().any(joins)
    }

    /// A lock around all the turns that a thread makes would put the threads in a row.
    fn is_whole_thread(&self, section: Guarded<'_>, calls: &[Span]) -> bool {
        let Guarded::Statements(statements) = section else {
            return false;
        };
        let is_declaration = |it: &Stmt| it.is_global_stmt() || it.is_nonlocal_stmt();
        let (block, from) = self.script.place_of(&statements[0]);
        self.depth_within(calls, &[section]) == Some(0)
            && (self.script.parent(&statements[0])).is_some_and(Stmt::is_function_def_stmt)
            && block[..from].iter().all(is_declaration)
            && from + statements.len() == block.len()
            && (statements.iter()).any(|it| it.is_for_stmt() || it.is_while_stmt() && !is_spin(it))
    }

    /// Joins the sections that overlap or follow each other.
    fn merged(&self, mut all: Vec<Guarded<'a>>) -> Vec<Guarded<'a>> {
        all.sort_by_key(|it| (it.start(), std::cmp::Reverse(it.end())));
        let mut merged: Vec<Guarded<'a>> = Vec::new();
        for next in all {
            let Some(last) = merged.last_mut() else {
                merged.push(next);
                continue;
            };
            if last.range().contains_range(next.range()) {
                continue;
            }
            let joined = match (*last, next) {
                (Guarded::Statements(one), Guarded::Statements(other)) => {
                    let (tail, end) = (&one[one.len() - 1], &other[other.len() - 1]);
                    let follows = self.script.after(tail).first().map(Ranged::start);
                    let touches = next.start() < last.end() || follows == Some(next.start());
                    let both = self.script.section(one[0].range(), end.range());
                    both.filter(|_| touches).map(Guarded::Statements)
                }
                (Guarded::Turn(turn, _), _) if next.start() < last.end() => self.guarded(
                    turn.range(),
                    TextRange::empty(next.end() - TextSize::new(1)),
                ),
                _ => None,
            };
            match joined {
                Some(joined) => *last = joined,
                None => merged.push(next),
            }
        }
        merged
    }
}

/// Whether the code sleeps or awaits, itself or in what it calls.
pub fn pauses_in(script: &Script<'_>, clues: &Clues, part: TextRange) -> bool {
    (clues.uses.iter())
        .any(|it| matches!(it.op, Op::Sleep | Op::Suspend) && is_within(script, it, part))
}

pub fn is_within(script: &Script<'_>, used: &Use, part: TextRange) -> bool {
    let mut calls = used.calls.iter().filter_map(|&span| script.range(span));
    calls.any(|call| part.contains(call.start()))
}
