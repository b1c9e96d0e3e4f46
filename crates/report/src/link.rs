//! A script, and the run to show of it, as the fragment of a URL.
//!
//! | Fragment | Holds |
//! |---|---|
//! | `code=…` | The script, percent-encoded |
//! | `v1=…z` | A [`Link`] as JSON, compressed with zlib, in URL-safe base64 without padding |
//! | `v2=…z` | The same, with a world. An earlier release would run the script without that |
//!
//! The closing `z` keeps a link from ending in `-` or `_`, which chat programs take for punctuation.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use crate::world::World;

/// The longest fragment that is read, and the most that one may expand to.
pub const MAX_BYTES: usize = 2_000_000;
/// The most that one with a world may expand to.
const MAX_WITH_WORLD: usize = 10_000_000;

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

    /// The address of this link on the page at `base`, whose own fragment is dropped.
    pub fn url(&self, base: &str) -> Result<String, LinkError> {
        let page = base.split_once('#').map_or(base, |(page, _)| page);
        Ok(format!("{page}#{}", self.fragment()?))
    }

    /// Without the `#`. Refuses to make what [`Link::from_fragment`] would refuse to read.
    pub fn fragment(&self) -> Result<String, LinkError> {
        let json = serde_json::to_vec(self).expect("a link is strings and numbers");
        let (version, most) = match self.world.is_empty() {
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
        let Some((key, body)) = fragment.split_once('=') else {
            return Ok(None);
        };
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        match key {
            "code" | "v1" | "v2" if fragment.len() > MAX_BYTES => Err(LinkError::TooLarge),
            "code" => {
                let source = percent_decode_str(body).decode_utf8();
                Ok(Some(Self::of_source(
                    source.map_err(|_| LinkError::Damaged)?,
                )))
            }
            "v1" => unpack(body, MAX_BYTES).map(Some),
            "v2" => unpack(body, MAX_WITH_WORLD).map(Some),
            _ if key.strip_prefix('v').is_some_and(is_number) => Err(LinkError::Newer),
            _ => Ok(None),
        }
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
