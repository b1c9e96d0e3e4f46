//! What one event did, as a step shows it and as a sentence says it.

use photofinish_report::recording::{Call, Op, Value, ValueKind};

use super::named::Named;
use super::{files, words};

/// The most characters of a value in a step, and in a sentence.
const VALUE_IN_STEP: usize = 60;
const VALUE_IN_SENTENCE: usize = 40;

/// `R counter = 0`, `takes lock`
pub fn access(run: &Named<'_>, at: usize) -> String {
    let (event, what) = (&run.events[at], run.what(at));
    match event.op {
        _ if run.is_file(at) => {
            let value = event.value.as_deref().map(in_step);
            files::access(run, at, &value.unwrap_or_default())
        }
        Op::Read | Op::Write | Op::Iterate if run.is_data(at) => on_data(run, at),
        Op::Read if run.calls(at, Call::Start) => format!("finds {what} already started"),
        Op::Write if run.calls(at, Call::Clear) => format!("clears {what}"),
        Op::Read | Op::Write | Op::Signal | Op::Take if event.raised => {
            format!("{} fails", called(run, at))
        }
        Op::Read | Op::Write | Op::Iterate => {
            let answer = event.result.as_deref().or(event.value.as_deref());
            format!("{}{}", called(run, at), gives(answer))
        }
        Op::Acquire if event.raised => format!("cannot take {what}"),
        Op::Acquire => format!("takes {what}"),
        Op::Release if event.raised => format!("cannot release {what}"),
        Op::Release => format!("releases {what}"),
        Op::GiveUp if run.is_cancellation(at) => "is cancelled".into(),
        Op::GiveUp => format!("gives up on {what}"),
        Op::Wait => format!("waits for {what}"),
        Op::Wake if event.raised => format!("the wait for {what} fails"),
        Op::Wake => format!("is woken by {what}"),
        Op::Signal => signal(run, at),
        Op::Take => format!(
            "gets {} from {what}",
            event.value.as_deref().map_or("an item".into(), in_step)
        ),
        Op::Start(child) if event.raised => format!("cannot start {}", run.name(child)),
        Op::Start(child) => format!("starts {}", run.name(child)),
        Op::Join(child) => format!("joins {}", run.name(child)),
        Op::Begin => "begins".into(),
        Op::End => "ends".into(),
        Op::Sleep => match run.value_kind(at) {
            Some(ValueKind::Real(seconds)) => format!("sleeps {}", words::seconds(seconds)),
            _ => "sleeps".into(),
        },
        Op::Suspend => "awaits".into(),
        Op::Print => {
            let line = event
                .value
                .as_deref()
                .map(in_step)
                .filter(|line| !line.is_empty());
            format!("prints {}", line.as_deref().unwrap_or("an empty line"))
        }
    }
}

fn on_data(run: &Named<'_>, at: usize) -> String {
    let (event, what, whole) = (&run.events[at], run.what(at), run.is_whole(at));
    let (value, result) = (event.value.as_deref(), event.result.as_deref());
    let holding = value.map_or(what.into(), |value| format!("{what} = {}", in_step(value)));
    let resumes = run.value_kind(at) == Some(ValueKind::Generator) && run.calls(at, Call::Next);
    match event.op {
        Op::Read if run.is_cache(at) && run.found_nothing(at) => {
            format!("R cache of {what}: not there")
        }
        Op::Read if run.is_cache(at) => format!("R cache of {what}: there"),
        Op::Read if run.found_nothing(at) => format!("R {what}: not there"),
        Op::Read if value.is_none() && run.calls(at, Call::In) => {
            match (whole, run.result_kind(at)) {
                (true, Some(ValueKind::Bool(false))) => format!("R {what}: not in it"),
                (true, _) => format!("R {what}: in it"),
                (false, _) => format!("R {what}: there"),
            }
        }
        Op::Read if value.is_none() => format!("R {what}{}", gives(result)),
        Op::Read => format!("R {holding}"),
        Op::Iterate if event.raised => format!("R next of {what} fails"),
        Op::Iterate => format!("R next of {what}{}", gives(result)),
        _ if run.is_cache(at) => format!("W cache of {what}{}", gives(value)),
        _ if resumes && event.raised => format!("cannot resume {what}"),
        _ if resumes => format!("resumes {what}"),
        _ if event.raised && whole => format!(
            "W {holding}: {} fails",
            run.call(at).map_or("it", Call::name)
        ),
        _ if event.raised => format!("W {what}: not there"),
        _ if matches!(run.call(at), Some(Call::Del | Call::DelAttr)) && !whole => {
            format!("W {what} is deleted")
        }
        _ => format!("W {holding}"),
    }
}

fn signal(run: &Named<'_>, at: usize) -> String {
    let (event, what) = (&run.events[at], run.what(at));
    match (run.call(at), event.value.as_deref()) {
        (Some(Call::Notify | Call::NotifyAll), _) => match run.result_kind(at) {
            Some(ValueKind::Integer(0)) => format!("notifies {what}, waking nobody"),
            Some(ValueKind::Integer(woken)) => format!("notifies {what}, waking {woken}"),
            _ => format!("notifies {what}"),
        },
        (Some(Call::Cancel), _) if let Some(task) = run.task_of(at) => {
            format!("cancels {}", run.name(task))
        }
        (Some(Call::Set), _) => format!("sets {what}"),
        (Some(Call::Put), Some(item)) => format!("puts {} in {what}", in_step(item)),
        (Some(Call::TaskDone), _) => format!("marks an item of {what} done"),
        (Some(Call::Submit), _) => format!("gives a job to {what}"),
        (Some(Call::SetResult), Some(result)) => {
            format!("completes {what} with {}", in_step(result))
        }
        (Some(Call::Wait), _) => format!("is the last to reach {what}"),
        (Some(_), _) => called(run, at),
        (None, _) => format!("signals {what}"),
    }
}

fn in_step(value: &Value) -> String {
    words::clip_value(&value.text, VALUE_IN_STEP)
}

fn gives(value: Option<&Value>) -> String {
    value.map_or(String::new(), |value| format!(" → {}", in_step(value)))
}

/// `todo.empty()`
pub fn called(run: &Named<'_>, at: usize) -> String {
    format!("{}.{}()", run.what(at), run.method(at))
}

/// The event's value, short enough for a sentence.
pub fn value(run: &Named<'_>, at: usize) -> Option<String> {
    let value = run.events[at].value.as_ref()?;
    Some(words::clip_value(&value.text, VALUE_IN_SENTENCE))
}

/// The same, unless it says nothing, or would have to be cut in the middle.
fn telling_value(run: &Named<'_>, at: usize) -> Option<String> {
    let value = run.events[at]
        .value
        .as_ref()
        .filter(|value| !value.kind.is_opaque())?;
    words::abridge(&value.text, VALUE_IN_SENTENCE)
}

/// ` (100)`, to follow a name; nothing if the value is not known, or says nothing.
pub fn bracketed(run: &Named<'_>, at: usize) -> String {
    let value = telling_value(run, at).filter(|_| run.is_data(at));
    value.map_or(String::new(), |value| format!(" ({value})"))
}

/// `balance (100)`
pub fn with_value(run: &Named<'_>, at: usize) -> String {
    format!("{}{}", run.what(at), bracketed(run, at))
}

/// What a read looked at: `balance (100)`, `todo.empty()`.
pub fn expression(run: &Named<'_>, at: usize) -> String {
    match run.call(at) {
        Some(_) if !run.is_data(at) => called(run, at),
        _ => with_value(run, at),
    }
}

/// What a change did, in the past tense: "changed it to 40". `subject` is what "it" would mean.
pub fn changed(run: &Named<'_>, at: usize, subject: &str) -> String {
    let what = if run.what(at) == subject {
        "it"
    } else {
        run.what(at)
    };
    if let Some(done) = files::changed(run, at, what) {
        return done;
    }
    match (run.events[at].op, run.call(at), telling_value(run, at)) {
        (Op::Start(_), ..) => format!("started {what}"),
        (Op::Acquire, ..) => format!("locked {what}"),
        (Op::Release, ..) => format!("released {what}"),
        (Op::Take, _, value) => {
            format!("took {} from {what}", value.as_deref().unwrap_or("an item"))
        }
        (_, Some(Call::Del), _) if run.is_whole(at) => format!("deleted an item of {what}"),
        (_, Some(Call::Del), _) => format!("deleted {what}"),
        (_, Some(_), _) if !run.is_data(at) => format!("called {}", called(run, at)),
        (_, Some(_), _) if run.value_kind(at) == Some(ValueKind::EmptyContainer) => {
            format!("emptied {what}")
        }
        (_, _, Some(value)) => format!("changed {what} to {value}"),
        (_, _, None) => format!("changed {what}"),
    }
}
