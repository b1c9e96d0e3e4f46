//! Finds where a run went wrong, and asks the analysis that suits it.

use photofinish_report::Verdict;

use super::case::Case;
use super::cause::{Cause, Stall};
use super::diagnosis::{Diagnosis, Key, Remark};
use super::input::Input;
use super::race::{self, Chain, Symptom};
use super::{crash, output, remarks, stuck};

pub fn diagnose(input: &Input<'_>) -> Diagnosis {
    diagnose_case(&Case::of(input))
}

pub fn diagnose_case(case: &Case<'_>) -> Diagnosis {
    let mut diagnosis = match &case.run.recording.failure {
        Some(failed) => crash::diagnose(case, failed),
        None if case.facts.suspected => endless(case),
        None if let Some(found) = cut_short(case) => found,
        None => match stuck::diagnose(&case.run, case.passing.as_ref(), &case.standstill) {
            Some(found) => found,
            None if matches!(case.kind, Verdict::Varies | Verdict::Timing) => {
                output::diagnose(case)
            }
            None if case.kind == Verdict::Hang => endless(case),
            None => Diagnosis::of(Cause::Stall(Stall::Unexplained)),
        },
    };
    if diagnosis.may_be_a_symptom()
        && let Some(race) = race::shown(case.evidence())
    {
        let seen = std::mem::replace(&mut diagnosis, race);
        if case.run.recording.failure.is_none() {
            diagnosis
                .remarks
                .insert(0, Remark::LeadsTo(seen.cause.into()));
        }
    }
    remarks::add(case, &mut diagnosis);
    diagnosis
}

/// The run was stopped on purpose, once it had shown what is wrong.
fn cut_short(case: &Case<'_>) -> Option<Diagnosis> {
    if let Some(from) = case.facts.cycle_from {
        return stuck::livelock(&case.run, &case.standstill.stuck, from);
    }
    let mut found = race::lost_update_on(&case.run, case.facts.lost_on?)?;
    found.remarks.insert(0, Remark::StoppedAtLoss);
    Some(found)
}

/// The run was cut off, with no thread certain to be stuck.
fn endless(case: &Case<'_>) -> Diagnosis {
    let run = &case.run;
    let last = (0..run.events.len()).rev().find(|&at| run.line(at) > 0);
    // The fault is in what a thread did while the run was still like the others.
    let race = run.threads().take(8).find_map(|thread| {
        let after = run.events_of(thread).last()? + 1;
        let chain = Chain::to(run, Symptom { thread, after });
        race::diagnose(case.evidence(), &chain, true)
    });
    match race {
        Some(mut found) => {
            found.remarks.insert(0, Remark::Endless { last });
            found
        }
        None => Diagnosis {
            keys: last.map(Key::plain).into_iter().collect(),
            ..Diagnosis::of(Cause::Endless { last })
        },
    }
}
