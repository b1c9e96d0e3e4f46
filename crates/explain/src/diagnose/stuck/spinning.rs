//! The diagnosis of a thread in a loop that will never end.

use photofinish_report::Pattern;
use photofinish_report::recording::Path;
use photofinish_report::source::{Statement, StatementKind};

use super::waiting::{Reason, Stuck};
use crate::diagnose::cause::{Cause, Spin};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair, Remark};
use crate::diagnose::race::{self, Chain, Symptom};
use crate::diagnose::remedy::Remedy;
use crate::diagnose::site::Site;
use crate::diagnose::timeline::Timeline;

pub fn diagnose(
    run: &Timeline<'_>,
    passing: Option<&Timeline<'_>>,
    stuck: &[Stuck],
) -> Option<Diagnosis> {
    let spinners: Vec<(&Stuck, Option<usize>)> = stuck
        .iter()
        .filter_map(|one| match &one.reason {
            Reason::Spin { reads, .. } => Some((one, reads.last().copied())),
            _ => None,
        })
        .collect();
    let &(spinner, read) = spinners
        .iter()
        .min_by_key(|(one, _)| run.thread(one.thread).daemon)?;
    let (thread, spin, line) = (spinner.thread, spinner.site(), spinner.line());
    let because = |why, remedy| Diagnosis {
        remedy: Some(remedy),
        ..Diagnosis::of(Cause::Spin { thread, line, why })
    };
    let Some(read) = read else {
        return Some(because(Spin::Idle, Remedy::LeaveLoop { spin }));
    };
    let mut keys = vec![Key::noted(read, Note::SameEveryTurn)];
    let chain = Chain::to(
        run,
        Symptom {
            thread,
            after: read + 1,
        },
    );
    if let Some(mut found) = race::lost_update(run, passing, &chain) {
        found.remarks.insert(0, Remark::LeadsToSpin { read, line });
        found.keys.extend(keys);
        return Some(found);
    }
    keys.extend(
        run.last_change(read)
            .filter(|&change| run.exposed(change))
            .map(Key::plain),
    );
    let setter = |read: usize| {
        run.last_change(read)
            .map(|change| run.events[change].thread)
    };
    let rival = spinners.iter().find_map(|&(other, theirs)| {
        let mutual = setter(read) == Some(other.thread) && setter(theirs?) == Some(thread);
        (mutual && other.thread != thread).then_some((other, theirs?))
    });
    let place = run.path(read);
    let (pattern, found) = if let Some((other, theirs)) = rival {
        keys.push(Key::noted(theirs, Note::SameEveryTurn));
        keys.extend(run.last_change(theirs).map(Key::plain));
        let remedy = Remedy::LockForFlags {
            spins: [spin, other.site()],
        };
        (
            Pattern::LockCycle,
            because(Spin::Mutual { read, theirs }, remedy),
        )
    } else if let Some((theirs, own)) = undone(run, read) {
        keys.extend([
            Key::plain(theirs),
            Key::citing(own, Note::Overwrites, theirs),
        ]);
        let remedy = Remedy::InitialiseBeforeStart {
            place,
            assigned: run.site(own),
        };
        let mut found = because(Spin::Undone { read, theirs, own }, remedy);
        found.pair = Some(Pair::new(own, Clash::Overwrites, theirs, read));
        (Pattern::OrderViolation, found)
    } else {
        let remedy = match shadowing(run, &place) {
            Some(assigned) => Remedy::DeclareGlobal {
                variable: place,
                assigned,
            },
            None => Remedy::AlwaysChange { place, spin },
        };
        (
            Pattern::NeverSignalled,
            because(Spin::NeverChanged { read }, remedy),
        )
    };
    Some(Diagnosis {
        pattern: Some(pattern),
        place: run.events[read].place,
        keys,
        ..found
    })
}

/// Another thread's write to what the loop reads, and the spinner's own write that undid it.
fn undone(run: &Timeline<'_>, read: usize) -> Option<(usize, usize)> {
    let own = run
        .last_change(read)
        .filter(|&own| run.events[own].thread == run.events[read].thread)?;
    let theirs = run
        .last_change(own)
        .filter(|&theirs| run.concurrent(theirs, own))?;
    (run.events[theirs].value != run.events[own].value).then_some((theirs, own))
}

/// An assignment to a local variable with the name of the shared one.
fn shadowing(run: &Timeline<'_>, shared: &Path) -> Option<Site> {
    let shadows = |statement: &&Statement| {
        shared.parts.is_empty()
            && statement.kind == StatementKind::Assignment
            && statement.local_targets.contains(&shared.root)
    };
    // A closure shares its function's local variables, and then they have events.
    let was_shared = |site: &Site| {
        (0..run.events.len()).any(|at| run.line(at) == site.line && run.path(at) == *shared)
    };
    let candidates = run.source.statements.iter().filter(shadows).take(20);
    candidates
        .map(|statement| Site::at(statement.span))
        .find(|site| !was_shared(site))
}
