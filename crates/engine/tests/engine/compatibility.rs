//! What earlier releases gave out still opens. See `tests/compatibility`.

use std::collections::HashMap;
use std::fs;
use std::mem::{Discriminant, discriminant};
use std::path::{Path, PathBuf};

use photofinish_explain::view::{self, Layout, Level, View};
use photofinish_report::link::Link;
use photofinish_report::{Report, Verdict};
use serde_json::{Value, json};

use crate::{check, replay, within};

fn stored(name: &str) -> PathBuf {
    let folder = Path::new("../../tests/compatibility/v1");
    folder.join(name)
}

#[test]
fn each_stored_schedule_and_link_replays_its_finding() {
    let (mut wrong, mut count) = (Vec::new(), 0);
    for line in fs::read_to_string(stored("findings.jsonl"))
        .unwrap()
        .lines()
    {
        let then: Value = serde_json::from_str(line).unwrap();
        let link = Link::from_fragment(then["link"].as_str().unwrap());
        let link = link.unwrap().unwrap();
        assert_eq!(
            json!([link.source, link.schedule]),
            json!([then["source"], then["schedule"]])
        );
        let report = replay(&link.source, &link.schedule.unwrap());
        let now = (report.findings.first()).map(|found| json!([found.kind, found.exception]));
        if now != Some(json!([then["kind"], then["exception"]])) {
            wrong.push(format!("{}: {now:?} {:?}", then["name"], report.notes));
        }
        count += 1;
    }
    assert!(wrong.is_empty() && count >= 30, "{}", wrong.join("\n"));
}

/// The text of a report of each verdict, and its script.
fn reports() -> impl Iterator<Item = (Verdict, String, String)> {
    let read = |verdict: Verdict, extension| {
        fs::read_to_string(stored(&format!("reports/{}.{extension}", verdict.name()))).unwrap()
    };
    (Verdict::ALL.into_iter()).map(move |it| (it, read(it, "json"), read(it, "py")))
}

/// The path of the first thing in `then` that `now` lacks, or that differs there.
fn loss(then: &Value, now: &Value) -> Option<String> {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().find_map(|(key, then)| {
            let inner = (now.get(key)).map_or(Some(String::new()), |now| loss(then, now));
            inner.map(|inner| format!(".{key}{inner}"))
        }),
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            let mut pairs = then.iter().zip(now);
            pairs.find_map(|(then, now)| Some(format!("[]{}", loss(then, now)?)))
        }
        _ => (then != now).then(String::new),
    }
}

#[test]
fn each_stored_report_opens_whole_and_is_shown_in_every_view() {
    for (verdict, text, source) in reports() {
        let report: Report = serde_json::from_str(&text).unwrap();
        assert_eq!(report.verdict, verdict);
        let then: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(loss(&then, &json!(report)), None, "{verdict:?}");

        let title = report.findings.first().map(|finding| &*finding.title);
        let title = title.unwrap_or(verdict.name()).to_lowercase();
        for view in View::ALL {
            let layout = Layout {
                view,
                level: Level::Verbose,
                width: 100,
                source: &source,
                world: None,
                file: "script.py",
                options: &[],
            };
            let shown = view::report(&report, &layout).plain();
            assert!(shown.to_lowercase().contains(&title), "{shown}");
        }
    }
}

/// The path and type of each field that has a value, in any item of any list.
fn fields(value: &Value, path: String, found: &mut HashMap<String, Discriminant<Value>>) {
    match value {
        Value::Null => return,
        Value::Object(all) => {
            (all.iter()).for_each(|(key, it)| fields(it, format!("{path}.{key}"), found))
        }
        Value::Array(all) => (all.iter()).for_each(|it| fields(it, format!("{path}[]"), found)),
        _ => {}
    }
    found.insert(path, discriminant(value));
}

#[test]
fn new_reports_have_every_field_that_the_stored_ones_have() {
    let (mut then, mut now) = (HashMap::new(), HashMap::new());
    for (_, text, source) in reports() {
        fields(
            &serde_json::from_str(&text).unwrap(),
            String::new(),
            &mut then,
        );
        fields(
            &json!(check(&source, &within(300))),
            String::new(),
            &mut now,
        );
    }
    assert!(then.len() > 100);
    then.retain(|path, kind| now.get(path) != Some(kind));
    assert_eq!(then, HashMap::new());
}
