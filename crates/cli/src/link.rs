//! `photofinish link`

use std::process::ExitCode;

use photofinish_explain::has_secret;
use photofinish_explain::view::inert;
use photofinish_protocol::Request;
use photofinish_report::link::Link;
use photofinish_report::options::Options;
use photofinish_report::schedule::Schedule;
use photofinish_report::world::World;
use photofinish_report::{Error, Report};
use photofinish_syntax::paste;

use crate::script::Script;
use crate::{arguments, error_of, supervise, terminal};

pub fn run(arguments: &arguments::Link) -> ExitCode {
    match address(arguments) {
        Ok(address) => crate::finish(&format!("{}\n", inert(&address))),
        Err(error) => crate::refuse(&error),
    }
}

/// The link that replays the report's first finding.
pub fn to_finding(script: &Script, report: &Report, base: &str) -> Option<String> {
    let link = Link {
        world: script.world.clone(),
        ..Link::of_source(&script.source)
    };
    let link = link.showing(report, report.findings.first());
    let warn = |why: &_| terminal::warn(&format!("The link is left out. {why}"));
    link.url(base).inspect_err(warn).ok()
}

/// What the page would show for this script.
fn found(script: &Script) -> Report {
    let options = Options {
        world: script.world.clone(),
        ..Options::default()
    };
    let request = Request::for_report(script.source.clone(), None, options);
    supervise::run_with_progress(&request, 1)
}

fn address(arguments: &arguments::Link) -> Result<String, Error> {
    let script = Script::load(&arguments.file, &arguments.given)?;
    paste::check_size(&script.source).map_err(terminal::from_source_error)?;
    let schedule = arguments.schedule.as_ref().or(script.schedule.as_ref());
    if let Some(schedule) = schedule.filter(|text| text.trim_start().starts_with("pf")) {
        schedule.parse::<Schedule>().map_err(error_of)?;
    }
    let mut link = Link {
        view: arguments.view.map(|view| view.name().into()),
        step: arguments.step,
        world: script.world.clone(),
        ..Link::of_source(&script.source)
    };
    // One that is too large is refused before the search.
    link.fragment().map_err(error_of)?;
    if let Some(holder) = secret_holder(&script.source, &script.world) {
        terminal::warn(&format!(
            "{holder} seems to contain a secret, and anyone with the link can read it."
        ));
    }
    link.schedule = schedule.cloned();
    if schedule.is_none() {
        let report = found(&script);
        link = link.showing(&report, report.findings.first());
    }
    link.url(&arguments.base).map_err(error_of)
}

fn secret_holder<'a>(source: &'a str, world: &'a World) -> Option<&'a str> {
    let files = (world.files.iter()).filter_map(|(name, it)| Some((name.as_str(), it.text()?)));
    let arguments = world
        .arguments
        .iter()
        .map(|it| ("An argument", it.as_str()));
    let mut texts = [
        ("The script", source),
        ("A reply", &world.replies),
        ("The input", &world.input),
    ]
    .into_iter()
    .chain(arguments)
    .chain(files);
    texts
        .find(|(_, text)| has_secret(text))
        .map(|(holder, _)| holder)
}
