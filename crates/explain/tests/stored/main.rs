//! Explains stored recordings, with no interpreter and no parser.
//!
//! To add a case, add a script to `scripts.txt`. Then, and whenever the runtime records something
//! new, make the recordings again:
//!
//! ```text
//! INSTA_UPDATE=always cargo test --release -p photofinish-engine recordings
//! ```

mod reading;
mod remedies;
mod scripts;

use photofinish_explain::diagnose::{Diagnosis, diagnose};
use photofinish_explain::{Facts, Input, Passing};
use photofinish_report::Verdict;
use photofinish_report::recording::Recording;
use photofinish_report::source::Source;
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Stored {
    source: Source,
    recording: Recording,
    kind: Verdict,
    /// With its schedule.
    passing: Option<(Recording, String)>,
    facts: Facts,
}

impl Stored {
    fn named(name: &str) -> Self {
        let json = scripts::stored_json(name).unwrap_or_else(|| panic!("{name} is not recorded"));
        serde_json::from_slice(&json).unwrap()
    }

    fn input(&self) -> Input<'_> {
        Input {
            source: &self.source,
            recording: &self.recording,
            kind: self.kind,
            passing: (self.passing.as_ref()).map(|(recording, schedule)| Passing {
                recording,
                schedule,
            }),
            facts: &self.facts,
            max_frames: None,
        }
    }

    fn diagnosis(&self) -> Diagnosis {
        diagnose(&self.input())
    }
}

fn broken() -> impl Iterator<Item = (scripts::Script, Stored)> {
    let broken = scripts::all()
        .into_iter()
        .filter(|script| script.verdict != "safe");
    broken.map(|script| {
        let stored = Stored::named(script.name);
        (script, stored)
    })
}

/// The name of an enum's variant, or a dash.
fn variant(value: Option<impl std::fmt::Debug>) -> String {
    value.map_or("-".into(), |value| {
        format!("{value:?}")
            .chars()
            .take_while(char::is_ascii_alphabetic)
            .collect()
    })
}

#[test]
fn each_script_gets_the_pattern_and_remedy_of_its_heading() {
    let misses: Vec<String> = broken()
        .filter_map(|(script, stored)| {
            let Diagnosis {
                pattern, remedy, ..
            } = stored.diagnosis();
            let found = format!("{}, {}", variant(pattern), variant(remedy));
            (found != script.diagnosis).then(|| format!("{}: {found}", script.name))
        })
        .collect();
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn each_recording_is_of_its_script() {
    for script in scripts::all() {
        let lines = Stored::named(script.name).source.lines.into_iter();
        assert!(
            lines.map(|line| line.text).eq(script.text.lines()),
            "{}",
            script.name
        );
    }
}

#[test]
fn a_recording_survives_being_written_and_read() {
    for (script, stored) in broken() {
        let json = serde_json::to_string(&stored).unwrap();
        let again: Stored = serde_json::from_str(&json).unwrap();
        assert!(again == stored, "{}", script.name);
    }
}

#[test]
fn a_diagnosis_rests_on_no_text_that_is_only_for_showing() {
    for (script, mut stored) in broken() {
        let before = stored.diagnosis();
        let passing = stored.passing.iter_mut().map(|(recording, _)| recording);
        for recording in passing.chain([&mut stored.recording]) {
            let values = (recording.events.iter_mut())
                .flat_map(|event| event.value.iter_mut().chain(&mut event.result));
            values.for_each(|value| value.text.insert_str(0, "<."));
            (recording.places.iter_mut()).for_each(|place| place.name.insert_str(0, "[._"));
        }
        for line in &mut stored.source.lines {
            line.text += "  # with lambda sleep( other.acquire(";
        }
        assert_eq!(stored.diagnosis(), before, "{}", script.name);
    }
}
