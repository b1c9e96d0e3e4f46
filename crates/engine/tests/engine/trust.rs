//! What a verdict takes on trust, and what is kept when the engine is lost.

use photofinish_engine::Host;
use photofinish_protocol::Reply;
use photofinish_report::{Report, Verdict};

use crate::{COUNTER, check, replay, within};

fn two_threads(imports: &str, body: &str) -> String {
    format!(
        "import threading, {imports}\ndef work():\n    {body}\n\
         threads = [threading.Thread(target=work) for _ in range(2)]\n\
         for t in threads: t.start()\nfor t in threads: t.join()\n"
    )
}

#[test]
fn a_proof_lists_the_assumptions_that_its_script_needs_and_no_others() {
    for (imports, body, assumed) in [
        ("math", "math.sqrt(2)", vec![]),
        ("random", "random.random()", vec!["random values"]),
        ("os", "threading.get_ident()", vec!["ident"]),
        ("time", "time.sleep(1)", vec![]),
        (
            "time",
            "time.sleep(1); time.time()",
            vec!["holds up only one", "reads the clock first"],
        ),
    ] {
        let report = check(&two_threads(imports, body), &within(5_000));
        assert_eq!(report.verdict, Verdict::Safe, "{body}");
        assert_eq!(report.assumes.len(), assumed.len(), "{:?}", report.assumes);
        for (sentence, words) in report.assumes.iter().zip(assumed) {
            assert!(sentence.contains(words), "{sentence}");
        }
    }
}

#[test]
fn a_proof_is_put_to_the_test() {
    let report = check(&COUNTER.replace("== 2", ">= 1"), &within(5_000));
    assert_eq!(report.verdict, Verdict::Safe);
    assert!(report.search.checks >= 3);
}

#[test]
fn the_driver_for_a_script_with_no_thread_finds_its_race() {
    let source = "total = 0\ndef add():\n    global total\n    total += 1\n    print(total)\n";
    let report = check(source, &within(100));
    assert!(report.coverage.starts_with("Nothing concurrent ran"));
    let sequential = report.sequential.unwrap();
    assert_eq!(sequential.uncalled.len(), 1);
    let driven = check(
        &(source.to_owned() + &sequential.driver.unwrap()),
        &within(1_000),
    );
    assert_eq!((driven.verdict, driven.sequential), (Verdict::Varies, None));
}

#[test]
fn a_schedule_fixes_the_random_values_that_its_finding_needs() {
    let source = two_threads("random", "assert random.randint(1, 1000) != 1000");
    let report = check(&source, &within(1_000));
    let schedule = &report.findings[0].schedule;
    assert!(
        schedule.starts_with("pf2_") && schedule.contains("_v"),
        "{schedule}"
    );
    assert_eq!(replay(&source, schedule).verdict, Verdict::Fails);
}

/// Keeps what would be shown if the engine were lost. Its clock gains a second at each reading.
#[derive(Default)]
struct Fallbacks(Vec<Report>);

impl Host for Fallbacks {
    fn clock(&self) -> fn() -> f64 {
        thread_local!(static NOW: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
        || NOW.replace(NOW.get() + 1.0)
    }

    fn send(&mut self, reply: Reply) {
        if let Reply::Fallback(report) = reply {
            self.0.push(*report);
        }
    }
}

#[test]
fn a_finding_is_handed_over_before_it_is_explained() {
    let mut heard = Fallbacks::default();
    let last = photofinish_engine::check(COUNTER, &within(100), &mut heard);
    let first = heard.0.iter().find_map(|it| it.findings.first()).unwrap();
    assert!(first.story.steps.is_empty() && !last.findings[0].story.steps.is_empty());
    assert_eq!(replay(COUNTER, &first.schedule).verdict, Verdict::Fails);
}

#[test]
fn guards_are_handed_over_while_the_search_goes_on() {
    let mut heard = Fallbacks::default();
    photofinish_engine::check(&COUNTER.replace("== 2", ">= 1"), &within(100), &mut heard);
    let first = &heard.0[0];
    assert_eq!(
        (first.verdict, &*first.guards[0].variable),
        (Verdict::Inconclusive, "counter")
    );
}

#[test]
fn a_message_that_never_comes_does_not_cost_the_finding() {
    let error =
        "class Odd(Exception):\n    def __str__(self):\n        while True:\n            pass\n";
    let source =
        error.to_owned() + &COUNTER.replace("assert counter == 2", "if counter < 2: raise Odd");
    let report = check(&source, &within(100));
    assert_eq!(report.findings[0].exception.as_deref(), Some("Odd"));
}
