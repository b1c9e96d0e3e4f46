//! Puts code under a lock: one that the script has, or a new one.

use photofinish_explain::diagnose::clues::Clues;
use photofinish_explain::diagnose::remedy::{Exclusion, Extent, Lock, Shortfall};
use photofinish_explain::words;
use photofinish_report::recording::{Flavour, Op, Path};
use ruff_text_size::{Ranged, TextRange};

use super::home::{Home, homes};
use super::sections::{Chooser, Guarded, pauses_in};
use super::taking::{Taking, with_header};
use super::wrong_locks::{one_for_both, own_lock};
use crate::draft::Draft;
use crate::expression::{makes_lock, negation, root_name};
use crate::patch::{Guarding, Means, Outcomes, Patch};
use crate::script::{Script, Section, extent};

pub fn patches<'a>(
    script: &'a Script<'a>,
    clues: &'a Clues,
    exclusion: &'a Exclusion,
    made: &[String],
) -> Vec<Patch> {
    let guard = |existing, is_async| {
        let chooser = Chooser {
            script,
            clues,
            existing,
            is_async,
        };
        Some(Guard {
            script,
            clues,
            exclusion,
            is_async,
            sections: chooser.choose(exclusion)?,
        })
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
    if let Lock::New(_, Shortfall::DifferentLocks([(_, one), (_, other)])) = &exclusion.lock {
        all.extend(one_for_both(script, &exclusion.place, [one, other]));
    }
    let has_existing = matches!(exclusion.lock, Lock::Existing(..)) && !all.is_empty();
    // Merging two locks comes before nesting one in the other.
    let better = all.len();
    // A second lock over the same data is only for where the first cannot be reached.
    if let Some(guard) = guard(None, is_async).filter(|_| !has_existing) {
        let users: Vec<TextRange> = guard.sections.iter().map(Ranged::range).collect();
        for (rank, home) in homes(script, &exclusion.place, &users).iter().enumerate() {
            let spare =
                spare_lock(script, home, made).and_then(|name| guard.with_spare(home, name));
            let patches = spare.into_iter().chain(guard.with_new(home));
            all.extend(patches.map(|patch| Patch {
                handicap: 4 * (better + rank),
                ..patch
            }));
        }
    }
    all
}

/// A lock that lives there already, and that was either meant for this or never used.
fn spare_lock<'a>(script: &Script<'a>, home: &Home<'a>, made: &[String]) -> Option<&'a str> {
    let is_unused = |name: &str| script.called(name).nth(1).is_none();
    let mut neighbours = home.neighbours(script);
    let found = neighbours.find(|&(name, value)| {
        made.iter().any(|it| it == name)
            || makes_lock(value) && (home.is_on_object() || is_unused(name))
    });
    found.map(|(name, _)| name)
}

struct Guard<'a> {
    script: &'a Script<'a>,
    clues: &'a Clues,
    exclusion: &'a Exclusion,
    is_async: bool,
    sections: Vec<Guarded<'a>>,
}

impl<'a> Guard<'a> {
    fn with_existing(&self, lock: &Path, takings: &[Taking<'a>]) -> Option<Patch> {
        let spell = |section: &Guarded<'_>| self.spelling(lock, takings, section.range());
        let spellings: Vec<String> = self.sections.iter().map(spell).collect::<Option<_>>()?;
        self.finish(Draft::new(self.script), &spellings, None)
    }

    fn with_spare(&self, home: &Home<'a>, name: &str) -> Option<Patch> {
        let spellings = Vec::from_iter(home.prefixes.iter().map(|it| format!("{it}{name}")));
        self.finish(Draft::new(self.script), &spellings, None)
    }

    fn with_new(&self, home: &Home<'a>) -> Option<Patch> {
        let (mut draft, name) = (Draft::new(self.script), home.name(self.script, "lock"));
        let module = if self.is_async {
            "asyncio"
        } else {
            "threading"
        };
        home.declare(&mut draft, &name, module, "Lock")?;
        let spellings = Vec::from_iter(home.prefixes.iter().map(|it| format!("{it}{name}")));
        let sort = if self.is_async {
            "an asyncio.Lock"
        } else {
            "a lock"
        };
        self.finish(draft, &spellings, Some(sort))
    }

    /// A lock on an object guards that attribute of whichever object it is.
    fn data(&self, lock: &str) -> String {
        let place = self.exclusion.place.without_item();
        // The run knew one object by this name, but the code is for any.
        let is_one_of_many = self.script.assigns(extent(self.script.body), &place.root)
            && !(self.sections.iter()).any(|it| self.script.mentions(it.range(), &place.root));
        match place.attributes().next_back() {
            Some(attribute) if lock.contains('.') || is_one_of_many => attribute.into(),
            _ if place == Path::default() => "the shared call".into(),
            _ => place.to_string(),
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
                || matches!(root, "self" | "cls")
                    && scope(part).is_some()
                    && class(part) == class(it.lock.range());
            is_alike && script.is_known_before(it.lock, part)
        };
        let mut nearest_first: Vec<_> = takings.iter().filter(is_in_reach).collect();
        nearest_first.sort_by_key(|it| !script.in_one_function(it.lock.start(), part.start()));
        if let Some(taking) = nearest_first.first() {
            return Some(script.text_of(taking.lock).into());
        }
        let on_object = lock.attributes().next_back().and_then(|name| {
            let homes = homes(script, &self.exclusion.place, &[part]);
            let is_there = |home: &&Home<'_>| {
                home.is_on_object() && home.neighbours(script).any(|(it, _)| it == name)
            };
            Some(format!(
                "{}{name}",
                homes.iter().find(is_there)?.prefixes[0]
            ))
        });
        let is_global = script.scope_of(&lock.root, part.start()).is_none()
            && script.assigns(extent(script.body), &lock.root);
        on_object.or_else(|| is_global.then(|| lock.to_string()))
    }

    fn scope(&self, data: &str) -> String {
        let (from, to) = match self.exclusion.extent {
            Extent::ReadToWrite => ("read", "the write"),
            Extent::ReadToReset => ("read", "the reset"),
            Extent::ReadToLastUse => ("read", "its last use"),
            Extent::FirstToLastRead => ("first read", "the last"),
            Extent::CheckToAction => ("check", "the action"),
            Extent::LookupToStore => ("lookup", "the store"),
            Extent::WriteToRead => ("write", "the read"),
            Extent::ReadToClose => ("read", "its closing"),
            Extent::WriteToLastUse => ("write", "its last use"),
            Extent::PatchToRestore => ("replacing", "its return"),
            Extent::ReadsAndUpdate(_) => return format!("both to read {data} and to update it"),
            Extent::Loop => return format!("around the loop over {data}"),
            Extent::Use | Extent::Resume => return format!("around each use of {data}"),
        };
        format!("from the {from} of {data} to {to}")
    }

    /// `new` says what sort of lock the draft has brought in, if it has.
    fn finish(
        &self,
        mut draft: Draft<'a>,
        spellings: &[String],
        new: Option<&str>,
    ) -> Option<Patch> {
        let mut places = Vec::new();
        for (&section, lock) in self.sections.iter().zip(spellings) {
            if !self.is_held(section, lock) {
                self.hold(&mut draft, section, lock)?;
                places.push(self.script.whereabouts(section.start()));
            }
        }
        places.dedup();
        let (lock, data) = (&spellings[0], self.data(&spellings[0]));
        let title = format!("Guard {data} with {}", new.unwrap_or(lock));
        let others = if places.len() > 1 {
            ", and around its other changes"
        } else {
            ""
        };
        let is_slow =
            (self.sections.iter()).any(|it| pauses_in(self.script, self.clues, it.range()));
        let cost = if is_slow {
            " That includes a wait, during which the others wait too."
        } else {
            ""
        };
        let advice = format!(
            "Hold {lock} {}{others}, {}.{cost}",
            self.scope(&data),
            words::list(&places)
        );
        let guarding = Guarding {
            lock: lock.rsplit('.').next()?.into(),
            spelling: lock.clone(),
            is_new: new.is_some(),
            data,
            places,
        };
        let patch = draft.into_patch(Outcomes::Fewer, title, advice);
        Some(Patch {
            means: Means::Lock(guarding),
            ..patch
        })
    }

    /// The takings of the lock in the function of `part`.
    fn takings(&self, part: TextRange, lock: &str) -> Vec<Taking<'a>> {
        let mut all = Taking::all_in(self.script, extent(self.script.body), lock);
        all.retain(|it| {
            self.script
                .in_one_function(it.statement.start(), part.start())
        });
        all
    }

    fn is_held(&self, guarded: Guarded<'_>, lock: &str) -> bool {
        let part = guarded.range();
        self.takings(part, lock)
            .iter()
            .any(|it| it.covers(self.script, part))
    }

    fn hold(&self, draft: &mut Draft<'a>, guarded: Guarded<'a>, lock: &str) -> Option<()> {
        let (script, header) = (self.script, with_header(lock, self.is_async));
        let part = guarded.range();
        if let Some(own) = own_lock(script, part) {
            return own.replace(draft, lock);
        }
        let mut whole = part;
        for taking in self.takings(part, lock) {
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
            Guarded::Statements(_) => draft.wrap(
                script.section(TextRange::empty(whole.start()), last)?,
                &header,
            ),
            Guarded::Turn(turn, _) => {
                let turn = turn.as_while_stmt()?;
                let section = script.section(turn.body[0].range(), last)?;
                script.stands_alone(section).then_some(())?;
                let leave = format!(
                    "{header}\n\tif {}:\n\t\tbreak",
                    negation(script, &turn.test)
                );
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
