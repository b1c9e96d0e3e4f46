//! A script, and the run to show of it, as the fragment of a URL.
//!
//! | Fragment | Holds |
//! |---|---|
//! | `code=…` | The script, percent-encoded |
//! | `v1=…z` | A [`Link`] as JSON, compressed with zlib, in URL-safe base64 without padding |
//! | `v2=…z` | The same, with a world. An earlier release would run the script without that |
//! | `v3=…z` | The same, with a course. Its `source` is a student's work on one of the exercises |
//!
//! The closing `z` keeps a link from ending in `-` or `_`, which chat programs take for punctuation.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use crate::course::{self, Attempt, Course};
use crate::world::World;
use crate::{Finding, Report, Verdict};

/// The longest fragment that is read, and the most that one may expand to.
pub const MAX_BYTES: usize = 2_000_000;
/// The most that one with a world may expand to.
const MAX_WITH_WORLD: usize = 10_000_000;
/// As many as the page lists.
pub const MOST_OUTCOMES: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub source: String,
    #[serde(default, skip_serializing_if = "World::is_empty")]
    pub world: World,
    /// The run to replay. Without one, the script is checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<String>,
    /// A view's name. One that the page does not know gives the usual view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
    /// The number of the chosen step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// In a run that is steered by hand, the thread chosen at each step, by its order of starting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choices: Option<Vec<u32>>,
    /// The story shows every step, and `step` counts them all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub verbose: bool,
    /// Only the sentence shows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quiet: bool,
    /// Nothing goes wrong in the schedule's run, so that does not show it to be stale.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passes: bool,
    /// A schedule for each of the outcomes that were listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<Course>,
    /// In a *hand-in*, whose course is one exercise: the goals that were met.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempts: Option<Vec<Attempt>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("This link is cut short or damaged. Ask for it again, and copy all of it.")]
    Damaged,
    #[error("This link holds more than 2 MB, which is the limit.")]
    TooLarge,
    #[error("This link was made by a later version of Photofinish than this one.")]
    Newer,
}

impl Link {
    pub fn of_source(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            ..Self::default()
        }
    }

    /// It opens at the first exercise.
    pub fn of_course(course: Course) -> Self {
        let first = course.exercises.first();
        Self {
            source: first.map(|it| it.script.clone()).unwrap_or_default(),
            course: Some(course),
            ..Self::default()
        }
    }

    /// It then replays the finding, beside the other outcomes if they are what it is about.
    pub fn showing(self, report: &Report, finding: Option<&Finding>) -> Self {
        let is_about_output = finding.is_some_and(|it| it.kind == Verdict::Varies);
        let outcomes = report.outcomes.iter().filter(|_| is_about_output);
        Self {
            schedule: finding.map(|it| it.schedule.clone()),
            outcomes: (outcomes.take(MOST_OUTCOMES).map(|it| it.schedule.clone())).collect(),
            ..self
        }
    }

    /// The address of this link on the page at `base`, whose own fragment is dropped.
    pub fn url(&self, base: &str) -> Result<String, LinkError> {
        let page = base.split_once('#').map_or(base, |(page, _)| page);
        Ok(format!("{page}#{}", self.fragment()?))
    }

    /// Without the `#`. Refuses to make what [`Link::from_fragment`] would refuse to read.
    pub fn fragment(&self) -> Result<String, LinkError> {
        let json = serde_json::to_vec(self).expect("a link is strings and numbers");
        let (version, most) = match self.world.is_empty() {
            _ if self.course.is_some() => (3, MAX_WITH_WORLD),
            true => (1, MAX_BYTES),
            false => (2, MAX_WITH_WORLD),
        };
        if json.len() > most {
            return Err(LinkError::TooLarge);
        }
        let fragment = format!(
            "v{version}={}z",
            URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 9))
        );
        if fragment.len() > MAX_BYTES {
            Err(LinkError::TooLarge)
        } else {
            Ok(fragment)
        }
    }

    /// Reads a fragment, with or without its `#`. `None` if it is not meant as a link.
    pub fn from_fragment(fragment: &str) -> Result<Option<Self>, LinkError> {
        let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let is_version = |key: &str| key.strip_prefix('v').is_some_and(is_number);
        let (key, rest) = fragment.split_at(fragment.find(['=', '%']).unwrap_or(fragment.len()));
        let Some(body) = rest.strip_prefix('=') else {
            let is_meant = key == "code" || is_version(key);
            return is_meant.then_some(Err(LinkError::Damaged)).transpose();
        };
        match key {
            "code" | "v1" | "v2" | "v3" if fragment.len() > MAX_BYTES => Err(LinkError::TooLarge),
            "code" if body.is_empty() || ends_inside_escape(body) => Err(LinkError::Damaged),
            "code" => {
                let source = percent_decode_str(body).decode_utf8();
                Ok(Some(Self::of_source(
                    source.map_err(|_| LinkError::Damaged)?,
                )))
            }
            "v1" => unpack(body, MAX_BYTES).map(without_course),
            "v2" => unpack(body, MAX_WITH_WORLD).map(without_course),
            "v3" => unpack(body, MAX_WITH_WORLD).and_then(with_course).map(Some),
            _ if is_version(key) => Err(LinkError::Newer),
            _ => Ok(None),
        }
    }
}

/// A link that was written by hand may end in `x=n%2`, but an encoder leaves no `=`.
fn ends_inside_escape(body: &str) -> bool {
    body.rsplit_once('%')
        .is_some_and(|(before, digits)| match digits.as_bytes() {
            [] => true,
            [digit] => digit.is_ascii_hexdigit() && !before.contains('='),
            _ => false,
        })
}

fn without_course(link: Link) -> Option<Link> {
    Some(Link {
        course: None,
        ..link
    })
}

fn with_course(link: Link) -> Result<Link, LinkError> {
    match &link.course {
        Some(course) if course.format > course::FORMAT => Err(LinkError::Newer),
        Some(course) if !course.exercises.is_empty() => Ok(link),
        _ => Err(LinkError::Damaged),
    }
}

fn unpack(body: &str, most: usize) -> Result<Link, LinkError> {
    // The sentence around a link often lends it a full stop or a bracket.
    let body = body.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']']);
    let body = body.strip_suffix('z').ok_or(LinkError::Damaged)?;
    let packed = URL_SAFE_NO_PAD
        .decode(body)
        .map_err(|_| LinkError::Damaged)?;
    let json =
        decompress_to_vec_zlib_with_limit(&packed, most).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            _ => LinkError::Damaged,
        })?;
    serde_json::from_slice(&json).map_err(|_| LinkError::Damaged)
}
