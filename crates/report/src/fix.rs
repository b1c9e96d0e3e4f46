//! Patches that have been checked. Their JSON is a promise: add fields, and never rename or remove one.

use serde::{Deserialize, Serialize};

use crate::report::{Error, FORMAT, Report};
use crate::verdict::Verdict;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fixes {
    pub format: u32,
    /// Best first.
    pub fixes: Vec<Fix>,
    /// What a check says of the script as it is.
    pub verdict: Verdict,
    /// The check found something to fix.
    pub needed: bool,
    /// How many patches were checked.
    pub tried: u32,
    /// Why there is no fix, in sentences. Empty if there is one, or an error.
    pub reason: String,
    pub error: Option<Error>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// "Guard counter with a lock"
    pub title: String,
    /// What the patch does and why, in sentences.
    pub advice: String,
    /// Unified, from the script to `source`.
    pub diff: String,
    /// The whole patched script.
    pub source: String,
    /// What a check says of `source`. Only `safe` is a proof.
    pub verdict: Verdict,
    /// What that verdict is worth, in sentences.
    pub coverage: String,
    /// What it takes on trust.
    pub assumes: Vec<String>,
    /// The whole of that check, so that a page need not make it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Box<Report>>,
}

impl Default for Fixes {
    fn default() -> Self {
        Self {
            format: FORMAT,
            fixes: Vec::new(),
            verdict: Verdict::Inconclusive,
            needed: false,
            tried: 0,
            reason: String::new(),
            error: None,
        }
    }
}

impl Fixes {
    /// The `reason` when the user ended the search.
    pub const STOPPED: &str = "The search for a fix was stopped.";

    pub fn of_error(error: Error) -> Self {
        Self {
            verdict: Verdict::Error,
            error: Some(error),
            ..Self::default()
        }
    }
}

impl Fix {
    pub fn is_proved(&self) -> bool {
        self.verdict == Verdict::Safe
    }

    /// How far it can be trusted, in a word or three.
    pub fn standing(&self) -> &'static str {
        match self.is_proved() {
            true => "Proved",
            false => "Tested, not proved",
        }
    }
}
