//! What a finished run leaves behind, and when two runs count as leaving the same.
//!
//! An outcome's *gist* is what is left of it without the *incidentals*: the parts that a correct
//! program may well print differently each time. Only the program can tell what those are.
//!
//! Invariant: equal outcomes are alike. Being alike is not transitive, so a search compares each new
//! outcome with those that it has kept, and never with one that it has let go.
//!
//! "job 1 done by worker_0" and "job 1 done by worker_1" have the gist "job 1 done by", and differ in
//! [`Incidental::Names`].

use std::hash::{DefaultHasher, Hash, Hasher};

/// Each text is lines joined by newlines, sorted unless it `is_ordered`.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub output: String,
    pub standard_error: String,
    pub files: String,
    pub is_ordered: bool,
    /// `None` if that is all of it.
    pub gist: Option<Box<Gist>>,
}

#[derive(Debug, Clone, Default)]
pub struct Gist {
    pub texts: [String; 3],
    /// A digest of what was left out, for each kind of incidental.
    pub left_out: [u64; Incidental::ALL.len()],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Incidental {
    Names,
    Addresses,
    /// How many times a loop that only waits has printed its line.
    Turns,
    LineBreaks,
    Clock,
}

impl Incidental {
    pub const ALL: [Self; 5] = [
        Self::Names,
        Self::Addresses,
        Self::Turns,
        Self::LineBreaks,
        Self::Clock,
    ];
}

impl Outcome {
    pub fn texts(&self) -> [&str; 3] {
        [&self.output, &self.standard_error, &self.files]
    }

    pub fn gist_texts(&self) -> [&str; 3] {
        (self.gist.as_ref()).map_or(self.texts(), |gist| {
            gist.texts.each_ref().map(String::as_str)
        })
    }

    pub fn bytes(&self) -> usize {
        self.texts().iter().map(|text| text.len()).sum()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self == other || self.gist_texts() == other.gist_texts()
    }

    /// Outcomes that are alike share one of these.
    pub fn keys(&self) -> impl Iterator<Item = u64> + use<> {
        let gist = self.gist.is_some().then(|| digest(self.gist_texts()));
        [Some(digest(self.texts())), gist].into_iter().flatten()
    }

    /// Alike for outcomes whose gists have the same words, on whichever lines.
    pub fn wording(&self) -> u64 {
        let words = self
            .gist_texts()
            .into_iter()
            .flat_map(|text| text.split([' ', '\n', ',', '[', ']']));
        words.map(digest).fold(0, u64::wrapping_add)
    }

    /// What sets it apart from one that it is like.
    pub fn incidentals(&self, other: &Self) -> Vec<Incidental> {
        let left_out = |of: &Self, kind: Incidental| {
            of.gist.as_ref().map_or(0, |it| it.left_out[kind as usize])
        };
        let mut kinds = Vec::from(Incidental::ALL);
        kinds.retain(|&kind| self != other && left_out(self, kind) != left_out(other, kind));
        kinds
    }
}

impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        self.texts() == other.texts()
    }
}

impl Eq for Outcome {}

impl Hash for Outcome {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.texts().hash(hasher);
    }
}

impl Ord for Outcome {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.texts().cmp(&other.texts())
    }
}

impl PartialOrd for Outcome {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
