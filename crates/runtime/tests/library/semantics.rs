//! Each program in tests/semantics prints what CPython 3.14 printed, which is in its `.out` file.

use std::fs;
use std::path::Path;

use photofinish_runtime::with_interpreter;

use crate::{Seen, run};

struct Sample {
    name: String,
    source: String,
    expected: String,
}

fn samples(folder: &str) -> Vec<Sample> {
    let folder = Path::new("../../tests/semantics").join(folder);
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let samples: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "py"))
        .map(|path| Sample {
            name: path.file_name().unwrap().to_string_lossy().into_owned(),
            source: fs::read_to_string(&path).unwrap(),
            expected: fs::read_to_string(path.with_extension("out")).unwrap(),
        })
        .collect();
    assert!(!samples.is_empty());
    samples
}

fn difference(name: &str, expected: &str, seen: &Seen) -> Option<String> {
    let pairs = expected
        .lines()
        .map(Some)
        .chain([None])
        .zip(seen.output.lines().map(Some).chain([None]));
    let (at, (wanted, got)) = pairs.enumerate().find(|(_, (wanted, got))| wanted != got)?;
    let (raised, ending) = (&seen.raised, &seen.run.ending);
    Some(format!(
        "{name}, line {}: wanted {wanted:?}, got {got:?} ({raised:?}, {ending:?})",
        at + 1
    ))
}

#[test]
fn instrumenting_changes_neither_output_nor_exceptions() {
    let mut differences = Vec::new();
    with_interpreter(|interpreter| {
        for Sample { name, source, .. } in samples("language") {
            let plain = Seen::of(&mut interpreter.load_plain(&source).unwrap());
            let instrumented = Seen::of(&mut interpreter.load(&source).unwrap());
            differences.extend(difference(&name, &plain.output, &instrumented));
            if plain.raised != instrumented.raised {
                differences.push(format!(
                    "{name}: {:?} became {:?}",
                    plain.raised, instrumented.raised
                ));
            }
        }
    });
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn programs_print_what_they_do_in_cpython() {
    let differences: Vec<_> = ["language", "library"]
        .into_iter()
        .flat_map(samples)
        .filter_map(|sample| difference(&sample.name, &sample.expected, &run(&sample.source)))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
