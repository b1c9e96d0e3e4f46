//! Requests that step through a run.

use photofinish_report::moment::{MOST_STEPS, Moment, Status};
use photofinish_report::options::Options;
use photofinish_report::worker::Reply;

pub fn choices(source: &str, schedule: &str) -> Reply {
    match photofinish_engine::choices(source, schedule, &Options::default()) {
        Ok(choices) if choices.len() > MOST_STEPS => Reply::Refused(
            "It has more than 10,000 steps, which is the limit. Try fewer turns of its loops."
                .into(),
        ),
        Ok(choices) => Reply::Choices(choices),
        Err(error) => Reply::Refused(error.message),
    }
}

pub fn step(
    source: &str,
    schedule: Option<&str>,
    choices: &[u32],
    since: usize,
    by_line: bool,
) -> Reply {
    let options = Options::default();
    let stepped = photofinish_engine::step(
        source,
        schedule,
        choices,
        by_line,
        &options,
        |recording, source| photofinish_explain::moment(source, recording, since),
    );
    let stepped = match stepped {
        Ok(stepped) => stepped,
        Err(error) => return Reply::Refused(error.message),
    };
    let mut moment = Moment {
        choices: stepped.choices,
        report: stepped.report,
        ..stepped.view
    };
    for (runner, index) in moment.threads.iter_mut().zip(0..) {
        if stepped.ready.contains(&index) {
            runner.status = Status::Ready;
        } else if runner.status == Status::Ready {
            runner.status = Status::Waiting;
        }
    }
    Reply::Moment(moment.into())
}
