//! The words for what protects each shared variable.

use std::collections::BTreeSet;

use photofinish_report::recording::{PlaceIndex, Recording};
use photofinish_report::source::Source;
use photofinish_report::{Finding, Guard};

use super::words;
use crate::diagnose::{Protected, Protection, Timeline, protections};

const MOST_GUARDS: usize = 12;
const MOST_BESIDE_FINDING: usize = 3;

/// What protects each shared variable in a passing run, for [`photofinish_report::Report::guards`].
/// `proved` says that the script is safe.
pub fn guards(source: &Source, recording: &Recording, proved: bool) -> Vec<Guard> {
    let run = &Timeline::new(source, recording);
    let mut guards: Vec<Guard> = Vec::new();
    let mut all: Vec<_> = protections(run).take(10 * MOST_GUARDS).collect();
    all.sort_by_key(|it| !matches!(it.protection, Protection::LosesUpdate { .. }));
    for protected in all {
        let new = guard(run, &protected, proved);
        // A variable and the container that it holds go by one name.
        let reads_alike = |known: &&mut Guard| {
            (&known.variable, &known.protection) == (&new.variable, &new.protection)
        };
        match guards.iter_mut().find(reads_alike) {
            Some(known) => {
                known.lines.extend(new.lines);
                known.lines.sort_unstable();
                known.lines.dedup();
            }
            None => guards.push(new),
        }
    }
    guards.sort_by_key(|guard| (!guard.unguarded, guard.locks.is_empty()));
    guards.truncate(MOST_GUARDS);
    guards
}

/// The variables that nothing guards in a run that went wrong, but for those that `told` are about.
pub fn unguarded(source: &Source, recording: &Recording, told: &[Finding]) -> Vec<Guard> {
    let is_told = |guard: &Guard| {
        told.iter().any(|found| {
            found
                .variable
                .as_ref()
                .is_some_and(|name| name.starts_with(&guard.variable))
                || guard.lines.iter().any(|line| found.lines.contains(line))
        })
    };
    let mut all = guards(source, recording, false);
    all.retain(|guard| guard.unguarded && !is_told(guard));
    all.truncate(MOST_BESIDE_FINDING);
    all
}

fn guard(run: &Timeline<'_>, protected: &Protected, proved: bool) -> Guard {
    let locks = names(run, &protected.locks);
    let protection = match &protected.protection {
        Protection::LosesUpdate { write } if !proved => {
            format!(
                "has no one lock, and loses an update{}",
                words::on_line(run.line(*write))
            )
        }
        Protection::LosesUpdate { write } => format!(
            "loses an update{}, though nothing that the script checks or prints differs \
             between runs: assert its final value to see how",
            words::on_line(run.line(*write))
        ),
        Protection::Locked => format!("is only used while holding {}", words::list(&locks)),
        Protection::ChangesLocked(locks) => format!(
            "is only changed while holding {}",
            words::list(names(run, locks))
        ),
        Protection::OwnItems => format!(
            "has no lock, but each {} keeps to its own items",
            words::actor(run.usual_flavour())
        ),
        Protection::OnlyTasks => {
            "has no lock, but is only used by tasks, which switch only at an await".into()
        }
        Protection::AtomicCalls => "has no lock, but each change to it is one atomic call".into(),
        Protection::HandedOver(signals) => format!(
            "has no lock, but is handed from thread to thread through {}",
            words::list(names(run, signals))
        ),
        Protection::Unknown if proved => {
            "has no one lock, but no order of its uses changes what the script checks or prints"
                .into()
        }
        Protection::Unknown => "is read and changed by several threads, with no one lock".into(),
    };
    let lines: BTreeSet<u32> = protected.events.iter().map(|&at| run.line(at)).collect();
    Guard {
        variable: protected.place.to_string(),
        locks,
        unguarded: matches!(
            protected.protection,
            Protection::LosesUpdate { .. } | Protection::Unknown
        ),
        loses_update: matches!(protected.protection, Protection::LosesUpdate { .. }),
        protection,
        lines: lines.into_iter().filter(|&line| line > 0).collect(),
        elsewhere: Vec::new(),
    }
}

/// Sorted, and each once.
fn names<'a>(run: &Timeline<'_>, places: impl IntoIterator<Item = &'a PlaceIndex>) -> Vec<String> {
    let names = places
        .into_iter()
        .map(|&place| run.place(place).name.clone());
    names.collect::<BTreeSet<_>>().into_iter().collect()
}
