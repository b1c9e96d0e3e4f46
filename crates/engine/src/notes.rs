//! What a report tells besides its verdict.

use photofinish_report::Report;
use photofinish_report::world::World;
use photofinish_runtime::is_bundled;
use photofinish_search::{Incidental, Results, ValueSets};

/// `shown` are the results whose outcomes the report lists.
pub fn add(search: &ValueSets, shown: &Results, report: &mut Report) {
    let all = || search.searches().map(|it| it.results());
    for remark in all().flat_map(|results| &results.remarks) {
        if !report.notes.contains(remark) {
            report.notes.push(remark.clone());
        }
    }
    let mut kinds = Vec::from(Incidental::ALL);
    kinds.retain(|kind| all().any(|results| results.incidentals.contains(kind)));
    report.harmless_differences = !kinds.is_empty();
    let words: Vec<_> = kinds.into_iter().map(incidental).collect();
    if let Some((last, others)) = words.split_last() {
        let and = if others.is_empty() { "" } else { " and " };
        let ways = format!("{}{and}{last}", others.join(", "));
        report.notes.push(match report.findings.is_empty() {
            true => format!("From run to run, only {ways} differ. That is harmless."),
            false => format!("Differences in {ways} are harmless, and were not counted."),
        });
    }
    if shown.more_outcomes {
        let kept = shown.outcomes.len();
        report.notes.push(format!(
            "There are more outcomes than the {kept} that are listed."
        ));
    }
}

fn incidental(kind: Incidental) -> &'static str {
    match kind {
        Incidental::Names => "the threads' names",
        Incidental::Addresses => "the addresses of objects",
        Incidental::Turns => "the repeats of a line that a waiting loop prints",
        Incidental::LineBreaks => "the places where lines break",
        Incidental::Clock => "the clock's readings",
    }
}

/// Python would import such a file in the place of its own module.
pub fn on_hidden_modules(world: &World) -> impl Iterator<Item = String> {
    world.modules().filter_map(|(file, _)| {
        let name = file.strip_suffix("/__init__.py").or(file.strip_suffix(".py"))?;
        is_bundled(name).then(|| format!("{file} is never imported, as Photofinish has its own module called {name}. Give it another name."))
    })
}
