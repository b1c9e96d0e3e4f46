//! What a user reads.

use photofinish_explain::view::{self, Layout, Level, View};
use photofinish_explain::{conclude, explain, export, guards, moment, observe, outcome_story};
use photofinish_report::moment::Status;
use photofinish_report::{Op, Report};

use crate::{Stored, broken};

const LAYOUT: Layout<'static> = Layout {
    view: View::Columns,
    level: Level::Normal,
    width: 100,
    source: "",
    world: None,
    file: "script.py",
    options: &[],
};

fn report(stored: &Stored) -> Report {
    let mut report = Report {
        verdict: stored.kind,
        findings: vec![explain(&stored.input())],
        ..Report::new(0)
    };
    conclude(&mut report);
    report
}

fn snapshot(name: &str, text: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn every_finding() {
    for (script, stored) in broken() {
        snapshot(
            script.name,
            &view::report(&report(&stored), &LAYOUT).plain(),
        );
    }
}

#[test]
fn every_view_and_export() {
    let report = report(&Stored::named("lock_released_between"));
    for view in [View::Lines, View::Chapters, View::Diff, View::Schedule] {
        let page = view::report(&report, &Layout { view, ..LAYOUT });
        snapshot(&format!("view-{}", view.name()), &page.plain());
    }
    let verbose = Layout {
        level: Level::Verbose,
        ..LAYOUT
    };
    snapshot("view-verbose", &view::report(&report, &verbose).plain());
    snapshot("export-markdown", &export::markdown(&report, &LAYOUT, None));
    snapshot("export-svg", &export::svg(&report, &LAYOUT));
    assert_eq!(
        serde_json::from_str::<Report>(&export::json(&report)).unwrap(),
        report
    );
}

#[test]
fn a_run_that_was_only_cut_off_is_a_suspected_hang() {
    let mut stored = Stored::named("flag_never_set");
    stored.facts.suspected = true;
    let finding = explain(&stored.input());
    assert_eq!(
        (finding.title.as_str(), finding.waits.len(), finding.advice),
        ("Suspected hang", 0, None)
    );
    assert!(finding.summary.starts_with("This run seems never to end"));
}

#[test]
fn a_safe_run_says_what_protects_each_variable() {
    let stored = Stored::named("guarded");
    let guards = guards(&stored.source, &stored.recording, true).into_iter();
    let said: Vec<String> = guards
        .map(|it| format!("{} {}", it.variable, it.protection))
        .collect();
    assert_eq!(
        said,
        [
            "total is only used while holding lock",
            "note has no lock, but is handed from thread to thread through sent",
            "slots has no lock, but each thread keeps to its own items",
        ]
    );
}

#[test]
fn the_story_of_an_outcome_has_its_print_and_blames_no_step() {
    let stored = Stored::named("either_order");
    let story = outcome_story(&stored.source, &stored.recording);
    assert_eq!(story.steps.last().map(|step| step.op), Some(Op::Print));
    assert!(story.steps.iter().all(|step| !step.marked));
}

#[test]
fn a_moment_shows_data_and_who_holds_what() {
    let stored = Stored::named("lock_cycle");
    let paused = moment(&stored.source, &stored.recording, 0);
    let worker = &paused.threads[1];
    assert_eq!(
        (worker.status, worker.state.as_str()),
        (Status::Waiting, "waits for second, held by Thread-2")
    );
    assert_eq!(worker.holds, ["first"]);

    let stored = Stored::named("lost_update");
    let variables = moment(&stored.source, &stored.recording, 0).variables;
    let shown: Vec<_> = variables
        .iter()
        .map(|it| (it.name.as_str(), it.value.as_str()))
        .collect();
    assert_eq!(shown, [("counter", "1")]);
}

#[test]
fn a_run_adds_the_locks_that_it_held_to_the_cross_references() {
    let mut observed = Report::new(0).observed;
    observe(&mut observed, &Stored::named("lock_forgotten").recording);
    let exposed = observed.visits.iter().filter(|visit| visit.exposed);
    let mut locks: Vec<_> = exposed
        .map(|visit| (visit.span.line, visit.locks.join(" ")))
        .collect();
    locks.dedup();
    assert_eq!(locks, [(11, "lock".into()), (14, String::new())]);
}
