//! The sentences of an export.

use photofinish_report::Gil;
use photofinish_report::lines::Said;
use photofinish_report::route::{Action, Spot, Stint, Stop, Visit};

use crate::charted::Charted;

pub fn seconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e9
}

/// `Thread-1 pauses before the write of counter on line 13 until Thread-2 has ended.`
pub fn stint(run: &Charted, index: usize) -> String {
    let stints = &run.route.stints;
    let (it, later) = (&stints[index], &stints[index + 1..]);
    let is_later = index > 0 && it.from > stints[index - 1].until;
    let when = is_later.then(|| format!("At {} s, ", seconds(it.from)));
    let does = match place(&it.stop) {
        Some(place) => format!("pauses {place}{}", until(run, it, later)),
        None if it.stop == Stop::Wait => "runs until it has to wait".into(),
        None if later.is_empty() && run.failure.is_some() => "runs on".into(),
        None => "runs to its end".into(),
    };
    let name = &run.names[it.thread];
    format!("{}{name} {does}.", when.unwrap_or_default())
}

fn until(run: &Charted, paused: &Stint, later: &[Stint]) -> String {
    let resumes = later.iter().position(|it| it.thread == paused.thread);
    let Some(last) = resumes.and_then(|at| later[..at].last()) else {
        return String::new();
    };
    let has = match last.stop {
        Stop::End => "has ended",
        Stop::Wait => "has to wait",
        _ => "has paused",
    };
    format!(" until {} {has}", run.names[last.thread])
}

fn place(stop: &Stop) -> Option<String> {
    Some(match stop {
        Stop::End | Stop::Wait => return None,
        Stop::Before(it) => format!("before {}", visit(it)),
        Stop::After {
            inside: Some(Visit { spot, .. }),
            ..
        } => {
            let function = spot.function.as_deref().unwrap_or_default();
            format!("inside {}", function.replace(':', "."))
        }
        Stop::After { after, .. } => (after.as_ref())
            .map_or("before its first line".into(), |it| {
                format!("after {}", visit(it))
            }),
    })
}

fn visit(Visit { spot, nth }: &Visit) -> String {
    match nth {
        1 => operation(spot),
        _ => format!("{} (visit {nth})", operation(spot)),
    }
}

fn operation(spot: &Spot) -> String {
    let what = match (spot.action, spot.name) {
        (Action::Return, name) => return format!("the return from {name}"),
        (Action::Read, "") => "the read".into(),
        (Action::Write, "") => "the write".into(),
        (Action::Read, name) => format!("the read of {name}"),
        (Action::Write, name) => format!("the write of {name}"),
        (Action::Operator, _) => "the operator".into(),
        (Action::Call, _) => "the call".into(),
        (Action::Enter, _) => "the start of the with".into(),
        (Action::Exit, _) => "the end of the with".into(),
        (Action::Turn, _) => "a turn of the loop".into(),
        (Action::Await, _) => "the await".into(),
    };
    format!("{what} on line {}", Said(spot.span.line))
}

/// For a Python that has the GIL. `None` if that could have made each switch.
pub fn gil_note(run: &Charted, label: Gil) -> Option<String> {
    let stint = run.route.stints.iter().find(|it| !it.at_yield_point)?;
    let (name, place) = (&run.names[stint.thread], place(&stint.stop)?);
    let meaning = match label {
        Gil::Impossible => {
            " Left alone, this Python would hide the bug, and a free-threaded one would not."
        }
        Gil::Possible => " It does give way at other points that lead to the same bug.",
        Gil::Unknown => "",
    };
    Some(format!(
        "This Python has the GIL, which would not give way where {name} was paused, {place}.{meaning}"
    ))
}

pub fn obstacle(run: &Charted) -> Option<String> {
    let mut stints = run.route.stints.iter();
    let (thread, line) = stints.find_map(|it| Some((it.thread, it.amid?)))?;
    let place = (line != 0).then(|| format!(" on line {}", Said(line)));
    Some(format!(
        "{} has to pause halfway through a built-in or a call of the library{}, where it cannot be \
         held",
        run.names[thread],
        place.unwrap_or_default()
    ))
}
