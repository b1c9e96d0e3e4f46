//! All that a script is given besides its own text, and which differences in its output count.
//! Links, drafts and embeds store this, so every field has a default.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::lines::MOST_LINES;

pub const MOST_FILES: usize = 4_000;
/// Of all the files together.
pub const MOST_BYTES: usize = 20_000_000;
/// What the script is called among its files.
pub const SCRIPT: &str = "script.py";
/// What a harness imports.
pub const SOLUTION: &str = "solution.py";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct World {
    /// By their paths from the script's folder. Those that end in `.py` can be imported.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Contents>,
    /// What is typed at the keyboard.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// A list of [`Reply`]s as JSON, as the user wrote it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub replies: String,
    pub output: Comparison,
    /// The script drives [`SOLUTION`], which must let it reach its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub harness: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Contents {
    Text(String),
    Binary { base64: String },
}

/// What the stand-ins for HTTP answer, for the addresses that `url` matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// A `*` in it stands for any text.
    pub url: String,
    pub method: Option<String>,
    pub status: Option<u16>,
    pub text: Option<String>,
    pub json: Option<serde_json::Value>,
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    pub seconds: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    /// The order of lines does not count.
    #[default]
    Sorted,
    Ordered,
    /// Only exceptions and stuck threads count.
    Ignored,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum WorldError {
    #[error(
        "\"{0}\" cannot be a file's name. Give a path inside the script's folder, with / between its parts and no \"..\"."
    )]
    Name(String),
    #[error("The name script.py is kept for the script itself. Give that file another name.")]
    Script,
    #[error("{0} is given both as a file and as a folder.")]
    FileAndFolder(String),
    #[error("There are more than 4,000 files, which is the limit.")]
    TooMany,
    #[error("The files hold more than 20 MB, which is the limit.")]
    TooLarge,
    #[error("{0} is longer than 1 MB, which is the limit for a module.")]
    LongModule(String),
    #[error("The contents of {0} are damaged.")]
    Damaged(String),
    #[error(
        "The replies cannot be read: {0}. They are a JSON list such as [{{\"url\": \"*/users/*\", \"json\": {{\"name\": \"Ada\"}}}}]."
    )]
    Replies(String),
}

impl Comparison {
    pub const ALL: [Self; 3] = [Self::Sorted, Self::Ordered, Self::Ignored];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sorted => "sorted",
            Self::Ordered => "ordered",
            Self::Ignored => "ignored",
        }
    }
}

impl Contents {
    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::Text(text),
            Err(error) => Self::Binary {
                base64: STANDARD.encode(error.as_bytes()),
            },
        }
    }

    /// `None` if it is damaged.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        match self {
            Self::Text(text) => Some(text.clone().into()),
            Self::Binary { base64 } => STANDARD.decode(base64).ok(),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Binary { .. } => None,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Binary { base64 } => base64.len() / 4 * 3,
        }
    }
}

impl World {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each with its text, in the order that [`crate::lines`] numbers them in.
    pub fn modules(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.files.iter().filter(|(name, _)| name.ends_with(".py"));
        files.filter_map(|(name, contents)| Some((name.as_str(), contents.text()?)))
    }

    /// The number of a module's source, or else the script's.
    pub fn source_of(&self, file: Option<&str>) -> u32 {
        let position = self.modules().position(|(name, _)| Some(name) == file);
        position.map_or(0, |index| index as u32 + 1)
    }

    /// All its text, for a look for secrets.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let files = self.files.values().filter_map(Contents::text);
        let arguments = self.arguments.iter().map(String::as_str);
        files.chain(arguments).chain([&*self.input, &*self.replies])
    }

    pub fn read_replies(&self) -> Result<Vec<Reply>, WorldError> {
        if self.replies.trim().is_empty() {
            return Ok(Vec::new());
        }
        let replies: Vec<Reply> = serde_json::from_str(&self.replies)
            .map_err(|error| WorldError::Replies(error.to_string()))?;
        for Reply {
            url,
            status,
            text,
            json,
            seconds,
            ..
        } in &replies
        {
            let fault = if status.is_some_and(|status| !(100..600).contains(&status)) {
                "a status that is not from 100 to 599"
            } else if seconds.is_some_and(|seconds| !(0.0..=86_400.0).contains(&seconds)) {
                "seconds that are not from 0 to 86,400"
            } else if text.is_some() && json.is_some() {
                "both text and json"
            } else {
                continue;
            };
            return Err(WorldError::Replies(format!(
                "the one for {url} has {fault}"
            )));
        }
        Ok(replies)
    }

    /// Whether a script can be given it.
    pub fn check(&self) -> Result<(), WorldError> {
        self.check_files()?;
        self.read_replies().map(drop)
    }

    pub fn check_files(&self) -> Result<(), WorldError> {
        check_size(
            self.files.len(),
            self.files.values().map(Contents::size).sum(),
        )?;
        for (name, contents) in &self.files {
            check_name(name)?;
            let mut folders = name.match_indices('/').map(|(at, _)| &name[..at]);
            if let Some(folder) = folders.find(|it| *it == SCRIPT || self.files.contains_key(*it)) {
                return Err(WorldError::FileAndFolder(folder.into()));
            } else if name.ends_with(".py") && contents.size() > MOST_LINES {
                return Err(WorldError::LongModule(name.clone()));
            } else if contents.text().is_none() && contents.bytes().is_none() {
                return Err(WorldError::Damaged(name.clone()));
            }
        }
        Ok(())
    }
}

pub fn check_size(files: usize, bytes: usize) -> Result<(), WorldError> {
    match (files > MOST_FILES, bytes > MOST_BYTES) {
        (true, _) => Err(WorldError::TooMany),
        (_, true) => Err(WorldError::TooLarge),
        _ => Ok(()),
    }
}

/// An export writes these files to a real folder, on any system.
pub fn check_name(name: &str) -> Result<(), WorldError> {
    let is_odd = |letter: char| letter.is_control() || "\\:<>".contains(letter);
    if name.len() > 1_000
        || name.contains(is_odd)
        || name.split('/').any(|it| ["", ".", ".."].contains(&it))
    {
        return Err(WorldError::Name(name.chars().take(200).collect()));
    }
    if name == SCRIPT {
        Err(WorldError::Script)
    } else {
        Ok(())
    }
}
