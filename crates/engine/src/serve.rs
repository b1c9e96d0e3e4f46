//! The engine's side of the protocol.

use photofinish_protocol::{Reply, Request};
use photofinish_report::lines;
use photofinish_report::moment::{MOST_STEPS, Moment};
use photofinish_syntax::{paste, xref};

use crate::check::check;
use crate::compare::shortfall;
use crate::export::export;
use crate::fix::fix;
use crate::hint::hint;
use crate::host::Host;
use crate::replay::replay;
use crate::step::{Stepped, choices, step};

/// Sends the host every reply to a request.
pub fn serve(request: Request, host: &mut (dyn Host + Send)) {
    host.send(Reply::Started);
    let last = last_reply(request, host).unwrap_or_else(Reply::Refused);
    host.send(last);
}

fn last_reply(request: Request, host: &mut (dyn Host + Send)) -> Result<Reply, String> {
    let options = &request.options();
    Ok(match request {
        Request::Check { source, .. } => Reply::Report(check(&source, options, host).into()),
        Request::Replay {
            source, schedule, ..
        } => Reply::Report(replay(&source, &schedule, options, host).into()),
        Request::Fix {
            source, mending, ..
        } => Reply::Fixes(fix(&source, &mending, options, host).into()),
        Request::Export {
            source,
            run,
            as_test,
            ..
        } => Reply::Text(
            export(&source, run, as_test, options, host).map_err(|error| error.message)?,
        ),
        Request::Choices {
            source, schedule, ..
        } => {
            let choices = choices(&source, &schedule, options).map_err(|error| error.message)?;
            if choices.len() > MOST_STEPS {
                return Err(
                    "It has more than 10,000 steps, which is the limit. Try fewer turns of its loops."
                        .into(),
                );
            }
            Reply::Choices(choices)
        }
        Request::Step {
            source,
            schedule,
            choices,
            since,
            by_line,
            ..
        } => {
            let stepped = step(
                &source,
                schedule.as_deref(),
                &choices,
                by_line,
                options,
                |recording, source| photofinish_explain::moment(source, recording, since),
            );
            let stepped = stepped.map_err(|error| error.message)?;
            Reply::Moment(moment(stepped).into())
        }
        Request::Hint {
            source,
            schedule,
            choices,
            ..
        } => Reply::Choices(
            hint(&source, schedule.as_deref(), &choices, options).map_err(|error| error.message)?,
        ),
        Request::Compare { exercise, work } => {
            let why = shortfall(&exercise, &work).map_err(|error| error.message)?;
            Reply::Text(why.unwrap_or_default())
        }
        Request::Xref { source, world } => Reply::Xref(
            xref::xref_with(&source, &world)
                .map_err(|error| error.message)?
                .into(),
        ),
        Request::Unpack { name, contents } => Reply::Files(
            photofinish_world::files_in(&name, &contents).map_err(|error| error.to_string())?,
        ),
        Request::Decode(bytes) => {
            Reply::Text(paste::decode(&bytes).map_err(|error| error.message)?)
        }
    })
}

fn moment(stepped: Stepped<Moment>) -> Moment {
    let mut moment = Moment {
        choices: stepped.choices,
        report: stepped.report,
        ..stepped.view
    };
    photofinish_explain::offer_threads(&mut moment, &stepped.ready);
    lines::locate(moment)
}
