//! All that it takes to turn a remedy into a patch, with the runs left behind.
//!
//! A remedy cites the two or three sites of one race. A patch must also reach every other site that
//! needs it, and may have to go in a caller. So the clues list each distinct *use*: an operation on
//! something shared, with the calls that led to it.

use std::cmp::Reverse;

use photofinish_report::recording::{Call, Frame, Op, Path, Recording, Span, State, ThreadIndex};
use photofinish_report::source::Source;
use rustc_hash::FxHashSet;

use super::case::Case;
use super::diagnosis::Diagnosis;
use super::input::Input;
use super::race::{self, Flow, flow};
use super::remedy::{Region, Remedy};
use super::site::{Site, own_frames};
use super::symptom::diagnose_case;
use super::timeline::Timeline;

/// From each run. A script has few distinct uses, but a recursion has one for each depth.
const MOST_USES: usize = 2_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clues {
    pub remedy: Option<Remedy>,
    /// Those that make up the bug come first.
    pub uses: Vec<Use>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Use {
    /// Where each of the user's own frames stands, outermost first. Never empty.
    pub calls: Vec<Span>,
    pub op: Op,
    pub call: Option<Call>,
    pub place: Path,
    /// It changes the data that the bug is about, where another thread could be using that.
    pub disturbs: bool,
    /// For such a change, the calls of the read that it was worked out from or decided by.
    pub since: Option<Vec<Span>>,
    pub held: Vec<Held>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Held {
    pub lock: Path,
    /// How many frames there were when it was taken. Deeper ones were called with it held.
    pub depth: usize,
}

impl Use {
    pub fn span(&self) -> Span {
        self.calls.last().copied().unwrap_or_default()
    }
}

impl Clues {
    pub fn of(input: &Input<'_>) -> Self {
        let case = Case::of(input);
        Self::around(diagnose_case(&case), &case.run, case.passing.as_ref())
    }

    /// For the first update that a run loses, though nothing came of it.
    pub fn of_lost_update(source: &Source, recording: &Recording) -> Option<Self> {
        let run = &Timeline::new(source, recording);
        let write = race::lost_updates(run)
            .into_iter()
            .find(|&at| run.is_named(at))?;
        Some(Self::around(
            race::lost_update_on(run, run.line(write))?,
            run,
            None,
        ))
    }

    fn around(diagnosis: Diagnosis, run: &Timeline<'_>, passing: Option<&Timeline<'_>>) -> Self {
        let keys: Vec<usize> = diagnosis.keys.iter().map(|key| key.at).collect();
        let subject = subject(run, &diagnosis.remedy, &keys);
        let mut uses: Vec<Use> = (keys.iter())
            .filter_map(|&at| one_use(run, at, &subject))
            .chain(run.threads().filter_map(|thread| blocked(run, thread)))
            .collect();
        for run in [Some(run), passing].into_iter().flatten() {
            uses.extend(distinct(run).filter_map(|at| one_use(run, at, &subject)));
        }
        Self {
            remedy: diagnosis.remedy,
            uses,
        }
    }

    pub fn at(&self, site: Site) -> Option<&Use> {
        self.uses.iter().find(|it| it.span() == site.span)
    }

    /// How the two ends of a region were reached. Other threads may reach them by other calls, so it
    /// is the two that have the most in common.
    pub fn calls_to_ends(&self, region: Region) -> (Vec<Span>, Vec<Span>) {
        let all_at = |site: Site| self.uses.iter().filter(move |it| it.span() == site.span);
        let pairs =
            all_at(region.first).flat_map(|one| all_at(region.last).map(move |other| (one, other)));
        let shared = |(one, other): &(&Use, &Use)| {
            Reverse(
                one.calls
                    .iter()
                    .zip(&other.calls)
                    .take_while(|(one, other)| one == other)
                    .count(),
            )
        };
        match pairs.min_by_key(shared) {
            Some((first, last)) => (first.calls.clone(), last.calls.clone()),
            None => (vec![region.first.span], vec![region.last.span]),
        }
    }

    /// How the site was reached, as far as is known.
    pub fn calls_to(&self, site: Site) -> Vec<Span> {
        self.at(site)
            .map_or_else(|| vec![site.span], |it| it.calls.clone())
    }
}

/// The data that a lock is to guard. Items go by their container, as their keys differ.
fn subject(run: &Timeline<'_>, remedy: &Option<Remedy>, keys: &[usize]) -> Vec<Path> {
    let Some(exclusion) = remedy.as_ref().and_then(Remedy::exclusion) else {
        return Vec::new();
    };
    let ends = [exclusion.region.first.span, exclusion.region.last.span];
    let at_ends = (keys.iter())
        .filter(|&&at| run.is_data(at) && ends.contains(&run.events[at].span))
        .map(|&at| run.path(at));
    let all = at_ends.chain([exclusion.place.clone()]);
    all.map(|path| path.without_item()).collect()
}

/// The first event of each kind at each place in the code.
fn distinct<'a>(run: &'a Timeline<'_>) -> impl Iterator<Item = usize> + 'a {
    let mut seen = FxHashSet::default();
    let is_new = move |&at: &usize| {
        let event = &run.events[at];
        let callers = call_spans(&event.stack);
        let kind = std::mem::discriminant(&event.op);
        (!run.is_data(at) || run.exposed(at))
            && seen.insert((event.span, kind, run.cell(at), callers))
    };
    // Far from its switches a long run has no stacks, and only repeats itself.
    let has_stack = move |&at: &usize| !run.events[at].stack.is_empty();
    (0..run.events.len())
        .filter(has_stack)
        .filter(is_new)
        .take(MOST_USES)
}

fn call_spans(stack: &[Frame]) -> Vec<Span> {
    own_frames(stack).rev().map(|frame| frame.span).collect()
}

fn calls(run: &Timeline<'_>, at: usize) -> Vec<Span> {
    let mut calls = call_spans(&run.events[at].stack);
    calls.pop();
    calls.push(run.events[at].span);
    calls
}

fn held(run: &Timeline<'_>, thread: ThreadIndex, at: usize) -> Vec<Held> {
    let sections = run.locks.held(thread, at).map(|section| Held {
        lock: run.place(section.lock).path.clone(),
        depth: calls(run, section.taken).len(),
    });
    sections.collect()
}

fn one_use(run: &Timeline<'_>, at: usize, subject: &[Path]) -> Option<Use> {
    let (event, place) = (&run.events[at], run.path(at));
    let disturbs = run.is_data(at)
        && run.changes(at)
        && run.exposed(at)
        && subject.contains(&place.without_item());
    let since = || {
        let previous = (run.recent(event.thread, at)).find(|&own| run.overlap(own, at))?;
        let leads_here = matches!(flow(run, previous, at), Flow::Feeds | Flow::Tests);
        (run.reads(previous) && leads_here).then(|| calls(run, previous))
    };
    (event.span.line > 0).then(|| Use {
        calls: calls(run, at),
        op: event.op,
        call: event.call.clone(),
        since: disturbs.then(since).flatten(),
        held: held(run, event.thread, at),
        disturbs,
        place,
    })
}

/// What a thread waits for at the end has no event.
fn blocked(run: &Timeline<'_>, thread: ThreadIndex) -> Option<Use> {
    let State::Blocked { on, ref call, .. } = run.thread(thread).state else {
        return None;
    };
    let calls = call_spans(&run.thread(thread).stack);
    (!calls.is_empty()).then(|| Use {
        calls,
        op: Op::Wait,
        call: Some(call.clone()),
        place: run.place(on).path.clone(),
        disturbs: false,
        since: None,
        held: held(run, thread, run.events.len()),
    })
}
