//! What a supervisor and the engine say to each other. They are deployed together, so none of this is
//! stored data.

use std::collections::BTreeMap;

use photofinish_report::course::Exercise;
use photofinish_report::fix::Fixes;
use photofinish_report::moment::Moment;
use photofinish_report::options::{Options, Progress};
use photofinish_report::world::{Contents, World};
use photofinish_report::xref::Xref;
use photofinish_report::{Finding, Report};
use serde::{Deserialize, Serialize};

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
    Fix {
        source: String,
        mending: Mending,
        options: Options,
    },
    /// A Python file that forces a run on CPython.
    Export {
        source: String,
        run: Exported,
        as_test: bool,
        options: Options,
    },
    /// The thread that the run of `schedule` chooses at each step.
    Choices {
        source: String,
        world: World,
        schedule: String,
    },
    /// Makes `choices`, under the seed and the hold-up of `schedule`, and pauses. With `by_line`, the
    /// last thread first finishes its line. The latest move is the steps after the first `since`.
    Step {
        source: String,
        world: World,
        schedule: Option<String>,
        choices: Vec<u32>,
        since: usize,
        by_line: bool,
    },
    /// The choices of a run that begins with these and goes wrong, or none.
    Hint {
        source: String,
        world: World,
        schedule: Option<String>,
        choices: Vec<u32>,
    },
    /// How a student's `work`, which has been proved, falls short of the exercise. No text if it does not.
    Compare {
        exercise: Box<Exercise>,
        work: String,
    },
    Xref {
        source: String,
        world: World,
    },
    /// The text of a file, in whatever encoding it has.
    Decode(Vec<u8>),
    /// The files that one which was given comes to: those of a wheel or a zip file, or else itself.
    Unpack {
        name: String,
        contents: Contents,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exported {
    /// From a report on the same script, which then need not be explained again.
    Finding(Box<Finding>),
    Schedule(String),
}

/// What is asked of a search for fixes, besides the options of its checks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mending {
    /// What a diff calls the script.
    pub name: String,
    /// It ends once this many are proved.
    pub wanted: usize,
    /// A check has found a bug already, so its cause may be looked for at a smaller size.
    pub is_broken: bool,
}

impl Mending {
    /// The whole search has the time of this many checks.
    pub const CHECKS: f64 = 4.0;
}

impl Request {
    /// For a report on the run of `schedule`, or else on a search.
    pub fn for_report(source: String, schedule: Option<String>, options: Options) -> Self {
        match schedule {
            Some(schedule) => Self::Replay {
                source,
                schedule,
                options,
            },
            None => Self::Check { source, options },
        }
    }

    /// Those of a request for a report, fixes or an export. Any other has the usual ones, with its world.
    pub fn options(&self) -> Options {
        match self {
            Self::Check { options, .. }
            | Self::Replay { options, .. }
            | Self::Export { options, .. }
            | Self::Fix { options, .. } => options.clone(),
            Self::Choices { world, .. } | Self::Step { world, .. } | Self::Hint { world, .. } => {
                Options {
                    world: world.clone(),
                    ..Options::default()
                }
            }
            _ => Options::default(),
        }
    }

    /// The seconds after [`Reply::Started`] at which the engine has overrun. Past its time limit, it
    /// has a little longer to shrink and explain what it found.
    pub fn patience(&self) -> Option<f64> {
        const GRACE: f64 = 1.8;
        let checks = match self {
            Self::Fix { .. } => Mending::CHECKS,
            // It makes two more runs after its replay.
            Self::Export { .. } => 3.0,
            _ => 1.0,
        };
        self.options().seconds.map(|limit| checks * limit + GRACE)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    /// The engine has loaded, and has taken up the request.
    Started,
    Progress(Progress),
    Partial(Box<Report>),
    /// What to show if the engine is lost before it has anything better.
    Fallback(Box<Report>),
    /// The engine has grown large, and only ending it gives the memory back. Its last reply follows.
    Bloated,
    Report(Box<Report>),
    FixesSoFar(Box<Fixes>),
    Fixes(Box<Fixes>),
    Choices(Vec<u32>),
    Moment(Box<Moment>),
    Xref(Box<Xref>),
    Text(String),
    Files(BTreeMap<String, Contents>),
    /// The request cannot be met, for this reason.
    Refused(String),
    /// The engine is of no further use.
    Lost(Loss),
}

impl Reply {
    /// What came of a request for text, or why nothing did. `None` until its last reply.
    pub fn into_text(self) -> Option<Result<String, String>> {
        match self {
            Self::Text(text) => Some(Ok(text)),
            Self::Refused(why) => Some(Err(why)),
            Self::Lost(loss) => Some(Err(loss.describe())),
            _ => None,
        }
    }

    pub fn is_last(&self) -> bool {
        !matches!(
            self,
            Self::Started
                | Self::Progress(_)
                | Self::Partial(_)
                | Self::Fallback(_)
                | Self::FixesSoFar(_)
                | Self::Bloated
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
    /// It was ended, as it did not answer Stop in time.
    Stopped,
    /// It was ended, as it overran its time limit.
    Overran,
}

impl Loss {
    /// As a sentence.
    pub fn describe(&self) -> String {
        match self {
        Self::Download(why) => {
            format!("The engine could not be loaded ({why}). Check the connection, then try again.")
        }
        Self::Memory => "The script needs more than 1 GiB of memory, which is the limit.".into(),
        Self::Stack => {
            "The script's recursion through built-ins is deeper than this browser's stack allows."
                .into()
        }
        Self::Crash(why) => format!("The engine crashed: {why}"),
        Self::Stopped => "It was stopped.".into(),
        Self::Overran => "One operation was still running at the time limit.".into(),
    }
    }
}
