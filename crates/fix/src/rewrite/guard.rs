//! Puts code under a lock: one that the script has, or a new one.

use photofinish_explain::diagnose::clues::Clues;
use photofinish_explain::diagnose::remedy::{Exclusion, Extent, Lock};
use photofinish_report::recording::{Flavour, Op, Path};
use ruff_python_ast::Expr;
use ruff_text_size::{Ranged, TextRange};

use super::home::{Home, Kind, homes};
use super::sections::{Chooser, Guarded};
use super::taking::{Taking, with_header};
use crate::draft::Draft;
use crate::expression::{callee, last_name, negation, root_name};
use crate::patch::{Outcomes, Patch};
use crate::script::{Script, Section, extent};

pub fn patches<'a>(
    script: &'a Script<'a>,
    clues: &'a Clues,
    exclusion: &'a Exclusion,
    made: &[String],
) -> Vec<Patch> {
    let guard = |existing, is_async| {
        let chooser = Chooser { script, clues, existing, is_async };
        Some(Guard { script, exclusion, is_async, sections: chooser.choose(exclusion)? })
    };
    let mut all = Vec::new();
    let is_async = match &exclusion.lock {
        Lock::New(flavour, _) => *flavour == Flavour::Asyncio,
        Lock::Existing(lock, _) => {
            let takings: Vec<Taking<'_>> = (clues.uses.iter())
                .filter(|it| it.op == Op::Acquire && it.place == *lock)
                .filter_map(|it| Taking::at(script, it.span()))
                .collect();
            let is_async = takings.iter().any(|it| it.is_async());
            all.extend(guard(Some(lock), is_async).and_then(|it| it.with_existing(lock, &takings)));
            is_async
        }
    };
    // A second lock over the same data is only for where the first cannot be reached.
    if let Some(guard) = guard(None, is_async).filter(|_| all.is_empty()) {
        let users: Vec<TextRange> = guard.sections.iter().map(Ranged::range).collect();
        for (rank, home) in homes(script, &exclusion.place, &users).iter().enumerate() {
            let spare = spare_lock(script, home, made).and_then(|name| guard.with_spare(home, name));
            let patches = spare.into_iter().chain(guard.with_new(home));
            all.extend(patches.map(|patch| Patch { handicap: 4 * rank, ..patch }));
        }
    }
    all
}

/// A lock that lives there already, and that was either meant for this or never used.
fn spare_lock<'a>(script: &Script<'a>, home: &Home<'a>, made: &[String]) -> Option<&'a str> {
    let is_unused = |name: &str| {
        let mut uses = script.expressions.iter().filter(|it| last_name(it) == Some(name));
        uses.nth(1).is_none()
    };
    let is_lock = |value: &Expr| matches!(callee(value), Some("Lock" | "RLock"));
    let mut neighbours = home.neighbours(script);
    let found = neighbours.find(|&(name, value)| {
        made.iter().any(|it| it == name) || is_lock(value) && (home.is_on_object() || is_unused(name))
    });
    found.map(|(name, _)| name)
}

struct Guard<'a> {
    script: &'a Script<'a>,
    exclusion: &'a Exclusion,
    is_async: bool,
    sections: Vec<Guarded<'a>>,
}

impl<'a> Guard<'a> {
    fn with_existing(&self, lock: &Path, takings: &[Taking<'a>]) -> Option<Patch> {
        let spell = |section: &Guarded<'_>| self.spelling(lock, takings, section.range());
        let spellings: Vec<String> = self.sections.iter().map(spell).collect::<Option<_>>()?;
        let title = format!("Hold {} {}", spellings[0], self.scope());
        self.finish(Draft::new(self.script), &spellings, title)
    }

    fn with_spare(&self, home: &Home<'a>, name: &str) -> Option<Patch> {
        let spellings = Vec::from_iter(home.prefixes.iter().map(|it| format!("{it}{name}")));
        let title = format!("Guard {} with {}", self.data(home), spellings[0]);
        self.finish(Draft::new(self.script), &spellings, title)
    }

    fn with_new(&self, home: &Home<'a>) -> Option<Patch> {
        let (mut draft, name) = (Draft::new(self.script), home.name(self.script, "lock"));
        let module = if self.is_async { "asyncio" } else { "threading" };
        home.declare(&mut draft, &name, module, "Lock")?;
        let spellings = Vec::from_iter(home.prefixes.iter().map(|it| format!("{it}{name}")));
        let sort = if self.is_async { "an asyncio.Lock" } else { "a lock" };
        let title = format!("Guard {} with {sort}", self.data(home));
        let patch = self.finish(draft, &spellings, title)?;
        Some(Patch { lock: Some(name), ..patch })
    }

    fn data(&self, home: &Home<'_>) -> String {
        let place = self.exclusion.place.without_item();
        match home.kind {
            Kind::Variable | Kind::Module => place.to_string(),
            _ if place.parts.is_empty() => place.root,
            _ => home.stem.clone(),
        }
    }

    /// How the code at `part` can name a lock that is taken elsewhere.
    fn spelling(&self, lock: &Path, takings: &[Taking<'a>], part: TextRange) -> Option<String> {
        let script = self.script;
        let is_in_reach = |it: &&Taking<'_>| {
            let Some(root) = root_name(it.lock) else {
                return false;
            };
            let scope = |at: TextRange| script.scope_of(root, at.start()).map(Ranged::range);
            let class = |at: TextRange| script.class(at.start()).map(Ranged::range);
            let is_alike = scope(part) == scope(it.lock.range())
                || matches!(root, "self" | "cls") && scope(part).is_some() && class(part) == class(it.lock.range());
            is_alike && script.is_known_before(it.lock, part)
        };
        let mut nearest_first: Vec<_> = takings.iter().filter(is_in_reach).collect();
        nearest_first.sort_by_key(|it| !script.in_one_function(it.lock.start(), part.start()));
        if let Some(taking) = nearest_first.first() {
            return Some(script.text_of(taking.lock).into());
        }
        let on_object = lock.attributes().next_back().and_then(|name| {
            let homes = homes(script, &self.exclusion.place, &[part]);
            let is_there = |home: &&Home<'_>| home.is_on_object() && home.neighbours(script).any(|(it, _)| it == name);
            Some(format!("{}{name}", homes.iter().find(is_there)?.prefixes[0]))
        });
        let is_global = script.scope_of(&lock.root, part.start()).is_none()
            && script.assigns(extent(script.body), &lock.root);
        on_object.or_else(|| is_global.then(|| lock.to_string()))
    }

    fn scope(&self) -> &'static str {
        match self.exclusion.extent {
            Extent::ReadToWrite => "from the read to the write",
            Extent::ReadToReset => "from the read to the reset",
            Extent::ReadToLastUse => "from the read to its last use",
            Extent::FirstToLastRead => "from the first read to the last",
            Extent::CheckToAction => "from the check to the action",
            Extent::LookupToStore => "from the lookup to the store",
            Extent::WriteToRead => "from the write to the read",
            Extent::ReadToClose => "until the file is closed",
            Extent::WriteToLastUse => "from the write to its last use",
            Extent::ReadsAndUpdate(_) => "across the reads, and across the update",
            Extent::Loop => "around the loop and each change",
            Extent::Use | Extent::Resume => "around each use",
        }
    }

    fn finish(&self, mut draft: Draft<'a>, spellings: &[String], title: String) -> Option<Patch> {
        let mut places = Vec::new();
        for (&section, lock) in self.sections.iter().zip(spellings) {
            self.hold(&mut draft, section, lock)?;
            places.push(self.script.whereabouts(section.start()));
        }
        places.dedup();
        let advice = format!(
            "Hold {} {} of {}, {}.",
            spellings[0],
            self.scope(),
            self.exclusion.place.without_item(),
            places.join(" and ")
        );
        Some(draft.into_patch(Outcomes::Fewer, title, advice))
    }

    fn hold(&self, draft: &mut Draft<'a>, guarded: Guarded<'a>, lock: &str) -> Option<()> {
        let (script, header) = (self.script, with_header(lock, self.is_async));
        let part = guarded.range();
        let takings = Taking::all_in(script, extent(script.body), lock);
        let is_here = |it: &Taking<'_>| script.in_one_function(it.statement.start(), part.start());
        if takings.iter().any(|it| is_here(it) && it.covers(script, part)) {
            return Some(());
        }
        let mut whole = part;
        for taking in takings.into_iter().filter(is_here) {
            let Some(section) = taking.section(script) else {
                continue;
            };
            if meets(script, extent(section), guarded) {
                taking.remove(draft)?;
                whole = whole.cover(extent(section));
            }
        }
        let last = TextRange::empty(script.statements_in(whole).last()?.start());
        match guarded {
            Guarded::Statements(_) => {
                draft.wrap(script.section(TextRange::empty(whole.start()), last)?, &header)
            }
            Guarded::Turn(turn, _) => {
                let turn = turn.as_while_stmt()?;
                let section = script.section(turn.body[0].range(), last)?;
                script.stands_alone(section).then_some(())?;
                let leave = format!("{header}\n\tif {}:\n\t\tbreak", negation(script, &turn.test));
                draft.replace(&*turn.test, "True");
                draft.wrap(section, &leave)
            }
        }
    }
}

/// Whether a section under the same lock overlaps the new one, or is next to it.
fn meets(script: &Script<'_>, held: TextRange, guarded: Guarded<'_>) -> bool {
    let next_to = |section: Section<'_>| {
        let (block, from) = script.place_of(&section[0]);
        let (earlier, later) = (&block[..from], &block[from + section.len()..]);
        let follows = earlier.last().is_some_and(|it| it.end() == held.end())
            && earlier.iter().any(|it| it.start() == held.start());
        follows || later.first().is_some_and(|it| it.start() == held.start())
    };
    held.intersect(guarded.range()).is_some()
        || matches!(guarded, Guarded::Statements(section) if next_to(section))
}
