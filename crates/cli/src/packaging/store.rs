//! Answers, for the site's build, the first requests that the page makes of some scripts.

use std::collections::BTreeMap;
use std::io;
use std::process::ExitCode;

use photofinish_protocol::{Reply, Request};
use photofinish_report::options::Options;
use photofinish_report::world::World;
use serde::Deserialize;

use crate::supervise;

#[derive(Deserialize)]
struct Scripts {
    examples: Vec<String>,
    /// As a file. Its scripts open at the first step of a run, as well as being checked.
    course: String,
}

pub fn run() -> Result<ExitCode, String> {
    let scripts: Scripts = serde_json::from_reader(io::stdin()).map_err(|it| it.to_string())?;
    let course = photofinish_course::read(&scripts.course).map_err(|it| it.to_string())?;
    let lessons = Vec::from_iter(course.exercises.into_iter().map(|it| it.script));
    let checks = (scripts.examples.iter().chain(&lessons))
        .map(|source| Request::for_report(source.clone(), None, Options::default()));
    let steps = lessons.iter().map(|source| Request::Step {
        source: source.clone(),
        world: World::default(),
        schedule: None,
        choices: Vec::new(),
        since: 0,
        by_line: false,
    });
    let mut stored = BTreeMap::new();
    for request in checks.chain(steps) {
        let reply = supervise::last_reply(&request);
        let is_final = match &reply {
            // A search that ran out of time here might not have on the reader's machine.
            Reply::Report(report) => !report.search.can_go_on,
            Reply::Moment(_) => true,
            other => return Err(format!("The engine gave no answer: {other:?}")),
        };
        stored.extend(is_final.then(|| (json(&request), json(&reply))));
    }
    Ok(crate::finish(&json(&stored)))
}

fn json(data: &impl serde::Serialize) -> String {
    serde_json::to_string(data).expect("plain data")
}
