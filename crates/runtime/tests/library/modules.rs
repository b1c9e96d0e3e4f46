//! The modules that docs/modules.md promises.

use crate::run;

/// The names in backticks, in the table under the heading "Modules".
fn documented() -> Vec<&'static str> {
    let page = &*std::fs::read_to_string("../../docs/modules.md")
        .unwrap()
        .leak();
    let section = page
        .split("\n## ")
        .find(|section| section.starts_with("Modules"))
        .unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('`').skip(1).step_by(2))
        .collect()
}

#[test]
fn every_documented_module_imports() {
    let names = documented();
    assert!(names.contains(&"threading"));
    run(&format!("import {}", names.join(", "))).finished();
}

#[test]
fn every_bundled_module_imports() {
    let lines = include_str!("../../python/bundle.txt").lines();
    let names: Vec<_> = lines
        .filter_map(|line| line.strip_prefix("steps ").or(line.strip_prefix("plain ")))
        .collect();
    run(&format!("import {}", names.join(", "))).finished();
}

#[test]
fn a_module_can_be_imported_for_the_first_time_in_a_thread() {
    let seen = run("
import threading
def work():
    print(__import__('uni' + 'ttest').TestCase.__name__, __import__('async' + 'io').Task.__name__)
threading.Thread(target=work).start()
");
    assert_eq!(seen.finished(), "TestCase Task");
}
