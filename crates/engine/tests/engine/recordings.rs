//! The recordings that `explain` is tested from are what the runtime records.
//! `INSTA_UPDATE=always` makes them again.

#[path = "../../../explain/tests/stored/scripts.rs"]
mod scripts;

use std::fs;

use photofinish_explain::Facts;
use photofinish_report::recording::Recording;
use photofinish_report::source::Source;
use serde_json::json;

use crate::{check, within};
use scripts::Script;

const RUNS: u64 = 2_000;

fn record(script: &Script, schedule: &str) -> (Recording, Source) {
    let (text, options) = (&script.text, &within(1));
    let choices = photofinish_engine::choices(text, schedule, options).unwrap();
    let keep = |recording: &Recording, source: &Source| (recording.clone(), source.clone());
    let stepped = photofinish_engine::step(text, Some(schedule), &choices, false, options, keep);
    stepped.unwrap().view
}

/// All that `explain` is given for the script's finding or, if it is safe, for its one outcome.
fn input_json(script: &Script) -> Vec<u8> {
    let report = check(&script.text, &within(RUNS));
    assert_eq!(
        report.verdict.name(),
        script.verdict,
        "{} ({})",
        script.name,
        script.diagnosis
    );
    let finding = report.findings.first().cloned().unwrap_or_default();
    let schedule = match report.findings.first() {
        Some(finding) => &finding.schedule,
        None => &report.outcomes[0].schedule,
    };
    let (recording, source) = record(script, schedule);
    let passing = (finding.diff).map(|diff| (record(script, &diff.schedule).0, diff.schedule));
    // What depends on the course of the search is left out, so that a new strategy changes nothing.
    let facts = Facts {
        schedule: finding.schedule,
        preemptions: finding.preemptions,
        minimal: finding.minimal,
        gil: finding.gil,
        every_schedule: finding.every_schedule,
        ..Facts::default()
    };
    let input = json!({
        "source": source,
        "recording": recording,
        "kind": report.verdict,
        "passing": passing,
        "facts": facts,
    });
    serde_json::to_vec(&input).unwrap()
}

#[test]
fn the_stored_recordings_are_what_the_runtime_records() {
    let updating = std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always");
    let (all, mut stale) = (scripts::all(), Vec::new());
    for script in &all {
        let json = input_json(script);
        if scripts::stored_json(script.name).as_ref() != Some(&json) {
            stale.push(scripts::file(script.name));
            if updating {
                let packed = miniz_oxide::deflate::compress_to_vec_zlib(&json, 9);
                fs::write(scripts::file(script.name), packed).unwrap();
            }
        }
    }
    for entry in fs::read_dir(scripts::folder()).unwrap() {
        let file = entry.unwrap().path();
        if all.iter().all(|script| scripts::file(script.name) != file) {
            if updating {
                fs::remove_file(&file).unwrap();
            }
            stale.push(file);
        }
    }
    assert!(
        updating || stale.is_empty(),
        "Run this again with INSTA_UPDATE=always: {stale:#?}"
    );
}
