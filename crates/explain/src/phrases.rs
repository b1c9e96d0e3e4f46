//! What one event did, as a step shows it and as a sentence says it.

use photofinish_report::recording::{Op, PlaceKind};

use crate::run::Run;
use crate::words;

const VALUE_IN_STEP: usize = 60;

/// `R counter = 0`, `takes lock`
pub fn access(run: &Run<'_>, at: usize) -> String {
    let event = &run.events[at];
    let (what, call) = (run.what(at), run.call(at));
    let clip = |text: &Option<std::rc::Rc<str>>| {
        text.as_deref()
            .map(|text| words::clip_value(text, VALUE_IN_STEP))
    };
    let (value, result) = (clip(&event.value), clip(&event.result));
    let holding = value
        .as_ref()
        .map_or(what.into(), |value| format!("{what} = {value}"));
    let whole = run
        .place_of(at)
        .is_some_and(|place| place.kind == PlaceKind::Whole);
    let called = |argument: &str| format!("{what}.{call}({argument})");
    let gives = |value: Option<&String>| value.map_or(String::new(), |value| format!(" → {value}"));
    match event.op {
        Op::Read if run.is_cache(at) && run.found_nothing(at) => {
            format!("R cache of {what}: not there")
        }
        Op::Read if run.is_cache(at) => format!("R cache of {what}: there"),
        Op::Write if run.is_cache(at) => format!("W cache of {what}{}", gives(value.as_ref())),
        Op::Read if call == "start" && !run.is_data(at) => format!("finds {what} already started"),
        Op::Write if call == "clear" && !run.is_data(at) => format!("clears {what}"),
        Op::Write if event.value.as_deref() == Some("<generator>") && call == "next" => {
            match event.raised {
                true => format!("cannot resume {what}"),
                false => format!("resumes {what}"),
            }
        }
        Op::Read | Op::Write | Op::Signal | Op::Take if event.raised && !run.is_data(at) => {
            format!("{} fails", called(""))
        }
        Op::Read | Op::Write if !run.is_data(at) && !call.is_empty() => {
            format!(
                "{}{}",
                called(""),
                gives(result.as_ref().or(value.as_ref()))
            )
        }
        Op::Read if run.found_nothing(at) => format!("R {what}: not there"),
        Op::Read if value.is_none() && call == "in" => match (whole, result.as_deref()) {
            (true, Some("False")) => format!("R {what}: not in it"),
            (true, _) => format!("R {what}: in it"),
            (false, _) => format!("R {what}: there"),
        },
        Op::Read if value.is_none() => format!("R {what}{}", gives(result.as_ref())),
        Op::Read => format!("R {holding}"),
        Op::Iterate if event.raised => format!("R next of {what} fails"),
        Op::Iterate => format!("R next of {what}{}", gives(result.as_ref())),
        Op::Write if event.raised && whole => format!(
            "W {holding}: {} fails",
            if call.is_empty() { "it" } else { call }
        ),
        Op::Write if event.raised => format!("W {what}: not there"),
        Op::Write if call == "del" && !whole => format!("W {what} is deleted"),
        Op::Write => format!("W {holding}"),
        Op::Acquire if event.raised => format!("cannot take {what}"),
        Op::Acquire => format!("takes {what}"),
        Op::Release if event.raised => format!("cannot release {what}"),
        Op::Release => format!("releases {what}"),
        Op::GiveUp => format!("gives up on {what}"),
        Op::Wait => format!("waits for {what}"),
        Op::Wake if event.raised => format!("the wait for {what} fails"),
        Op::Wake => format!("is woken by {what}"),
        Op::Signal => match (call, value, result.as_deref()) {
            ("notify" | "notify_all", _, Some("0")) => format!("notifies {what}, waking nobody"),
            ("notify" | "notify_all", _, Some(woken)) => format!("notifies {what}, waking {woken}"),
            ("notify" | "notify_all", ..) => format!("notifies {what}"),
            ("set", ..) => format!("sets {what}"),
            ("put" | "put_nowait", Some(item), _) => format!("puts {item} in {what}"),
            ("task_done", ..) => format!("marks an item of {what} done"),
            ("submit", ..) => format!("gives a job to {what}"),
            ("set_result", Some(result), _) => format!("completes {what} with {result}"),
            ("wait", ..) => format!("is the last to reach {what}"),
            ("", ..) => format!("signals {what}"),
            _ => called(""),
        },
        Op::Take => format!("gets {} from {what}", value.as_deref().unwrap_or("an item")),
        Op::Start(child) if event.raised => format!("cannot start {}", run.name(child)),
        Op::Start(child) => format!("starts {}", run.name(child)),
        Op::Join(child) => format!("joins {}", run.name(child)),
        Op::Begin => "begins".into(),
        Op::End => "ends".into(),
        Op::Sleep => match event
            .value
            .as_deref()
            .and_then(|seconds| seconds.parse().ok())
        {
            Some(seconds) => format!("sleeps {}", words::seconds(seconds)),
            None => "sleeps".into(),
        },
        Op::Suspend => "awaits".into(),
        Op::Print => format!(
            "prints {}",
            value
                .as_deref()
                .filter(|line| !line.is_empty())
                .unwrap_or("an empty line")
        ),
    }
}

/// ` (100)`, to follow a name; nothing if the value is not known, or says nothing.
pub fn bracketed(run: &Run<'_>, at: usize) -> String {
    let value = run
        .value(at)
        .filter(|value| run.is_data(at) && !value.starts_with('<') && !value.ends_with('…'));
    value.map_or(String::new(), |value| format!(" ({value})"))
}

/// What a read looked at: `balance (100)`, `todo.empty()`.
pub fn expression(run: &Run<'_>, at: usize) -> String {
    match run.call(at) {
        call if !call.is_empty() && !run.is_data(at) => format!("{}.{call}()", run.what(at)),
        _ => format!("{}{}", run.what(at), bracketed(run, at)),
    }
}

/// What a change did, in the past tense: "changed it to 40". `subject` is what "it" would mean.
pub fn changed(run: &Run<'_>, at: usize, subject: &str) -> String {
    let what = if run.what(at) == subject {
        "it"
    } else {
        run.what(at)
    };
    let value = run
        .value(at)
        .filter(|value| !value.starts_with('<') && !value.ends_with('…'));
    match (run.events[at].op, run.call(at), value) {
        (Op::Start(_), ..) => format!("started {what}"),
        (Op::Acquire, ..) => format!("locked {what}"),
        (Op::Release, ..) => format!("released {what}"),
        (Op::Take, _, value) => {
            format!("took {} from {what}", value.as_deref().unwrap_or("an item"))
        }
        (_, "del", _) => format!("deleted {what}"),
        (_, call, _) if !run.is_data(at) && !call.is_empty() => {
            format!("called {}.{call}()", run.what(at))
        }
        (_, call, Some(value)) if !call.is_empty() && is_empty(&value) => {
            format!("emptied {what}")
        }
        (_, _, Some(value)) => format!("changed {what} to {value}"),
        (_, _, None) => format!("changed {what}"),
    }
}

/// The value is a container with nothing in it.
pub fn is_empty(value: &str) -> bool {
    ["[]", "{}", "()", "set()", "deque([])"].contains(&value)
}
