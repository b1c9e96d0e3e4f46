//! The less usual ways to reach shared state or the library. None may be wrongly called `safe`.

use crate::{check, within};

const PRELUDE: &str = "\
import threading, time
def both(*work):
    threads = [threading.Thread(target=each) for each in work]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
";

/// Each script in reach.txt begins with its verdict, as a comment.
#[test]
fn each_way_to_reach_shared_state_gets_its_verdict() {
    let mut wrong = Vec::new();
    for case in include_str!("reach.txt").split("\n\n") {
        let (wanted, script) = case.strip_prefix("# ").unwrap().split_once('\n').unwrap();
        let report = check(&format!("{PRELUDE}{script}"), &within(2_000));
        let verdict = serde_json::to_value(report.verdict).unwrap();
        if verdict != wanted {
            wrong.push(format!("{verdict}, not {case}\n{:?}", report.error));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
