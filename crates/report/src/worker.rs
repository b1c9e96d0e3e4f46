//! What the page and its worker say to each other, as JSON. They are deployed together, so none of
//! this is stored data.

use serde::{Deserialize, Serialize};

use crate::Report;
use crate::moment::Moment;
use crate::options::{Options, Progress};
use crate::xref::Xref;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Request {
    Check {
        source: String,
        options: Options,
    },
    Replay {
        source: String,
        schedule: String,
        options: Options,
    },
    /// The thread that the run of `schedule` chooses at each step.
    Choices {
        source: String,
        schedule: String,
    },
    /// Makes `choices`, under the seed and the hold-up of `schedule`, and pauses. With `by_line`, the
    /// last thread first finishes its line. The latest move is the steps after the first `since`.
    Step {
        source: String,
        schedule: Option<String>,
        choices: Vec<u32>,
        since: usize,
        by_line: bool,
    },
    Xref(String),
    /// The text of a file, in whatever encoding it has.
    Decode(Vec<u8>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    /// The engine has loaded, and has taken up the request.
    Started,
    Progress(Progress),
    Partial(Box<Report>),
    /// The worker has grown large, and only ending it gives the memory back. Its last reply follows.
    Bloated,
    Report(Box<Report>),
    Choices(Vec<u32>),
    Moment(Box<Moment>),
    Xref(Box<Xref>),
    Text(String),
    /// The request cannot be met, for this reason.
    Refused(String),
    /// The worker is of no further use.
    Lost(Loss),
}

impl Reply {
    pub fn is_last(&self) -> bool {
        !matches!(
            self,
            Self::Started | Self::Progress(_) | Self::Partial(_) | Self::Bloated
        )
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Loss {
    /// The engine could not be fetched or compiled.
    Download(String),
    Memory,
    Stack,
    Crash(String),
    /// The page ended the worker, which did not answer Stop in time.
    Stopped,
    /// The page ended the worker, which overran its time limit.
    Overran,
}
