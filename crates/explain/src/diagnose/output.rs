//! Why a run that finished printed something other than the passing run did.

use photofinish_report::recording::{Op, OutputLine};
use rustc_hash::FxHashMap;

use super::case::Case;
use super::cause::{Cause, Contrast};
use super::diagnosis::{Diagnosis, Key, Remark};
use super::race::{self, Chain, Symptom};
use super::remedy::Remedy;
use super::site::Party;
use super::timeline::Timeline;

pub fn diagnose(case: &Case<'_>) -> Diagnosis {
    let (run, passing) = (&case.run, case.passing.as_ref());
    let extra = passing.map_or(Vec::new(), |passing| surplus(run, passing));
    let lacking = passing.and_then(|passing| surplus(passing, run).first().copied());
    let print_of = |line: &OutputLine| {
        let mut own = run.recent(line.thread, line.after + 1).take(3);
        own.find(|&at| run.events[at].op == Op::Print)
    };
    let printed = extra.iter().take(3).map(|line| Symptom {
        thread: line.thread,
        after: print_of(line).map_or(line.after, |at| at + 1),
    });
    let unprinted = passing.zip(lacking).and_then(|(passing, line)| {
        let thread = passing.thread_in(run, line.thread)?;
        Some(Symptom {
            thread,
            after: run.events.len(),
        })
    });
    let races = printed
        .chain(unprinted)
        .filter_map(|symptom| race::diagnose(run, passing, &Chain::to(run, symptom), false));
    let extra = extra.first().copied();
    let contrast = Contrast {
        extra: extra.map(|line| line.text.clone()),
        lacking: lacking.map(|line| line.text.clone()),
    };
    let race = races.min_by_key(|found| found.pattern.is_none());
    let mut found = match race.or_else(|| dropped_daemon(case, extra, lacking)) {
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
