//! What more it takes for a script to be `safe`, if it is a harness.

use photofinish_report::world::SOLUTION;
use photofinish_report::{Doubt, Report};
use photofinish_search::ValueSets;

use crate::loaded::{Loaded, error};

/// For a search that has found nothing. A solution that exits is a failure, which the runtime sees.
pub fn hold_to_its_end(
    loaded: &Loaded<'_, '_>,
    search: &ValueSets,
    report: &mut Report,
    doubts: &mut Vec<Doubt>,
) {
    let world = &loaded.options.world;
    if !world.harness {
        return;
    }
    if let Some(line) = search.searches().find_map(|it| it.results().endless_loop) {
        doubts.insert(0, Doubt::HarnessNeverEnds(line));
    }
    let solution = world.source_of(Some(SOLUTION));
    if !report.outcomes.is_empty() && !loaded.script.imported_sources().contains(&solution) {
        let why = "The harness never imports solution, so it checks nothing.";
        report.error = Some(error(why, None));
    }
}
