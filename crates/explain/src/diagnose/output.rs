//! Why a run that finished printed something other than the passing run did.

use photofinish_report::recording::{Op, OutputLine, PlaceIndex, PlaceKind, SyncKind};
use photofinish_report::{Pattern, Verdict};
use rustc_hash::FxHashMap;

use super::case::Case;
use super::cause::{Cause, Contrast, Difference, Race};
use super::diagnosis::{Diagnosis, Key, Remark};
use super::leftovers;
use super::protection::{Protected, Protection, protections};
use super::race::{self, Chain, Symptom};
use super::remedy::Remedy;
use super::site::Party;
use super::timeline::Timeline;

/// How many changes of a place are looked through for one thread's.
const MOST_CHANGES: usize = 50;

pub fn diagnose(case: &Case<'_>) -> Diagnosis {
    let (run, passing) = (&case.run, case.passing.as_ref());
    let extra = passing.map_or(Vec::new(), |passing| surplus(run, passing));
    let lacking = passing.and_then(|passing| surplus(passing, run).first().copied());
    let print_of = |line: &OutputLine| {
        let mut own = run.recent(line.thread, line.after + 1).take(3);
        own.find(|&at| run.events[at].op == Op::Print)
    };
    // A total that a race has spoilt tends to come last, after lines that only differ by order.
    let telling = extra
        .iter()
        .take(3)
        .chain(extra.iter().skip(3).rev().take(2));
    let after_line = |line: &OutputLine| Symptom {
        thread: line.thread,
        after: print_of(line).map_or(line.after, |at| at + 1),
    };
    let printed = telling.copied().map(after_line);
    let unprinted = passing.zip(lacking).and_then(|(passing, line)| {
        let thread = passing.thread_in(run, line.thread)?;
        Some(Symptom {
            thread,
            after: run.events.len(),
        })
    });
    let file = passing
        .filter(|_| extra.is_empty() && lacking.is_none())
        .and_then(|passing| leftovers::contrast(run, passing));
    let written = file.as_ref().and_then(|_| {
        let is_write = |&at: &usize| run.place_kind(at) == Some(PlaceKind::File) && run.changes(at);
        let at = (0..run.events.len()).rfind(is_write)?;
        Some(Symptom {
            thread: run.events[at].thread,
            after: at + 1,
        })
    });
    // With no other run to go by, it is the last line that a race is likeliest to have spoilt.
    let last = run.recording.output.last().filter(|_| passing.is_none());
    let races = printed
        .chain(last.map(after_line))
        .chain(unprinted)
        .chain(written)
        .filter_map(|symptom| race::diagnose(case.evidence(), &Chain::to(run, symptom), false));
    let extra = extra.first().copied();
    let swapped = passing.filter(|_| extra.is_none() && lacking.is_none() && file.is_none());
    let swapped = swapped.and_then(|passing| first_swap(run, passing));
    let text = |line: &OutputLine| line.text.clone();
    let file_differs = file.is_some();
    let contrast = file.unwrap_or_else(|| match swapped {
        Some((first, later)) => Contrast {
            extra: Some(text(first)),
            lacking: Some(text(later)),
            kind: Difference::OrderOfLines,
        },
        None => Contrast {
            extra: extra.map(text),
            lacking: lacking.map(text),
            kind: Difference::Lines,
        },
    });
    let race = races.min_by_key(|found| found.pattern.is_none());
    let cut_off = file_differs.then(|| leftovers::dropped_daemon(run, passing?));
    let race = race
        .or_else(|| dropped_daemon(case, extra, lacking))
        .or(cut_off.flatten());
    let extra = extra.or(swapped.map(|(first, _)| first));
    let mut found = match race {
        race if swapped.is_none() && is_orderly(case, race.as_ref()) => Diagnosis {
            keys: race
                .iter()
                .flat_map(|it| &it.keys)
                .map(|key| Key::plain(key.at))
                .collect(),
            ..Diagnosis::of(Cause::Order {
                contrast,
                meeting: race
                    .as_ref()
                    .and_then(|it| it.place)
                    .or_else(|| meeting(run, extra)),
            })
        },
        Some(mut found) => {
            found.remarks.insert(0, Remark::Output(contrast));
            found
        }
        None => Diagnosis::of(Cause::Output(contrast)),
    };
    if let Some(print) = extra.and_then(print_of) {
        let (thread, after) = (run.events[print].thread, print + 1);
        let mut statement = Chain::to(run, Symptom { thread, after })
            .statement
            .into_iter();
        let shown = statement.rfind(|&at| run.contended(at) && run.is_data(at));
        found
            .keys
            .extend(shown.into_iter().chain([print]).map(Key::plain));
    }
    found
}

/// Whether the runs only differ in who came first to something that is properly guarded.
fn is_orderly(case: &Case<'_>, found: Option<&Diagnosis>) -> bool {
    let run = &case.run;
    let is_mere_order = |found: &Diagnosis| {
        found.pattern.is_none()
            && matches!(
                found.cause,
                Cause::Race(Race::TooLate { .. } | Race::Swapped { .. })
            )
    };
    let is_guarded = |it: Protected| {
        !matches!(
            it.protection,
            Protection::LosesUpdate { .. } | Protection::Unknown
        )
    };
    // Each thread adds its part, and looks at the total so far.
    let takes_its_turn = |found: &Diagnosis| match found.cause {
        Cause::Race(Race::TooEarly { read, .. }) => {
            let mut uses = run.cell(read).into_iter().flat_map(|cell| run.uses(cell));
            uses.any(|&at| run.changes(at) && run.events[at].thread == run.events[read].thread)
        }
        _ => false,
    };
    case.kind == Verdict::Varies
        && found.is_none_or(|it| is_mere_order(it) || takes_its_turn(it))
        && case
            .passing
            .as_ref()
            .is_some_and(|passing| protections(passing).all(is_guarded))
        && protections(run).all(is_guarded)
        && (found.is_some() || meeting(run, None).is_some())
}

/// The last queue, lock or the like that a thread contended for before it printed `line`.
fn meeting(run: &Timeline<'_>, line: Option<&OutputLine>) -> Option<PlaceIndex> {
    let is_one = |&at: &usize| {
        let is_sync = matches!(run.place_kind(at), Some(PlaceKind::Sync(kind, _)) if !matches!(kind, SyncKind::Thread | SyncKind::Internal));
        is_sync && run.contended(at) && run.is_named(at)
    };
    let own = line.and_then(|line| run.recent(line.thread, line.after + 1).find(is_one));
    run.events[own.or_else(|| (0..run.events.len()).find(is_one))?].place
}

/// The first line that `run` prints out of turn, and the one that `passing` prints there.
fn first_swap<'a>(
    run: &Timeline<'a>,
    passing: &Timeline<'a>,
) -> Option<(&'a OutputLine, &'a OutputLine)> {
    [false, true].into_iter().find_map(|stream| {
        let lines = |of: &Timeline<'a>| {
            of.recording
                .output
                .iter()
                .filter(move |line| line.standard_error == stream)
        };
        lines(run)
            .zip(lines(passing))
            .find(|(own, other)| own.text != other.text)
    })
}

/// A run in which nothing is known to have gone wrong is about the last things that it printed.
pub fn outcome(run: &Timeline<'_>) -> Diagnosis {
    let prints = (0..run.events.len()).filter(|&at| run.events[at].op == Op::Print);
    Diagnosis {
        keys: prints.rev().take(3).map(Key::plain).collect(),
        ..Diagnosis::of(Cause::Output(Contrast::default()))
    }
}

/// The runs differ in how far a daemon got before the script ended.
fn dropped_daemon(
    case: &Case<'_>,
    extra: Option<&OutputLine>,
    lacking: Option<&OutputLine>,
) -> Option<Diagnosis> {
    let (run, line, daemon) = match (extra, lacking) {
        (Some(line), None) => (&case.run, line, Party::Here(line.thread)),
        (None, Some(line)) => (
            case.passing.as_ref()?,
            line,
            Party::InPassingRun(line.thread),
        ),
        _ => return None,
    };
    let print = run
        .recent(line.thread, line.after + 1)
        .find(|&at| run.events[at].op == Op::Print)?;
    run.thread(line.thread).daemon.then(|| Diagnosis {
        remedy: Some(Remedy::JoinDaemon { daemon }),
        ..Diagnosis::of(Cause::DaemonCutOff {
            daemon,
            line: run.line(print),
            file: None,
        })
    })
}

/// The lines that `run` prints more often than `other` does.
pub fn surplus<'a>(run: &Timeline<'a>, other: &Timeline<'_>) -> Vec<&'a OutputLine> {
    let mut theirs = FxHashMap::<&str, usize>::default();
    for line in other.recording.output.iter() {
        *theirs.entry(&line.text).or_default() += 1;
    }
    let unmatched = |line: &&OutputLine| match theirs.get_mut(line.text.as_str()) {
        Some(left) if *left > 0 => {
            *left -= 1;
            false
        }
        _ => true,
    };
    run.recording.output.iter().filter(unmatched).collect()
}

/// Whether a difference that took a hold-up comes from a race which the punctual run has too.
pub fn races_on_time(case: &Case<'_>, found: &Diagnosis) -> bool {
    let is_output = case.run.recording.failure.is_none() && case.standstill.stuck.is_empty();
    let is_unexplained = found.pattern.is_none_or(|it| it == Pattern::CheckThenAct);
    case.kind == Verdict::Timing
        && is_output
        // Tasks have one order when they are on time, so what they then do is no race.
        && !found.keys.iter().any(|key| case.run.by_task(key.at))
        && (found.in_usual_run
            || (is_unexplained && case.passing.as_ref().is_some_and(makes_twice)))
}

/// Whether a thread, with no lock, filled a place that another had filled since it found it empty.
fn makes_twice(run: &Timeline<'_>) -> bool {
    let is_miss = |&at: &usize| {
        run.reads(at) && run.found_nothing(at) && !run.is_locked(at) && !run.by_task(at)
    };
    (0..run.events.len()).filter(is_miss).any(|miss| {
        let is_own = |at: usize| run.events[at].thread == run.events[miss].thread;
        let mut changes = std::iter::successors(run.next_change(miss), |&at| run.next_change(at));
        changes.next().is_some_and(|first| !is_own(first)) && changes.take(MOST_CHANGES).any(is_own)
    })
}
