//! What is left of a run's output without the parts that a correct program may print differently.
//!
//! A *voice* is what is known of a thread as it writes. Its own name and ident are *masked* with one
//! mark. A pool's workers are alike, so their names are masked whoever prints them. An address is
//! replaced by a digest of the lines that it is on, so that one object is still told from two.
//!
//! Invariant: masking never makes two lines into one, or one into none.
//!
//! If `Thread-1` and `Thread-2` each print their name and the job that they took, both ways of sharing
//! two jobs have the gist "• took a", "• took b". If both take job a, the gist says so.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::digest;

const OWN: &str = "\u{1}";
const OTHER: char = '\u{2}';
/// Where the stand-ins for addresses and idents lie.
const LABELS: Range<u64> = 0x7000_0000_0000..0x8000_0000_0000;

#[derive(Default)]
pub struct Voice {
    /// Its name and its ident. Neither, for the main thread.
    pub own: Vec<String>,
    /// The names of the workers of pools, unless it is one.
    pub workers: Vec<String>,
    /// It is printing a refrain, which is left out.
    pub is_refrain: bool,
}

impl Voice {
    /// `None` if there is nothing to mask.
    pub fn mask(&self, text: &str) -> Option<String> {
        let mut masked = Cow::Borrowed(text);
        for word in &self.own {
            let found = places(&masked, word);
            if !found.is_empty() {
                masked = replaced(&masked, found.into_iter().map(|at| (at, OWN.into()))).into();
            }
        }
        if self.workers.iter().any(|name| masked.contains(name)) {
            let lines = masked.split_inclusive('\n');
            masked = lines
                .map(|line| self.mask_workers(line))
                .collect::<String>()
                .into();
        }
        (masked != text).then(|| masked.into_owned())
    }

    /// They are lettered as they come, so a line that names one twice differs from one that names two.
    fn mask_workers(&self, line: &str) -> String {
        let all = self.workers.iter().flat_map(|name| places(line, name));
        let mut found: Vec<_> = all.collect();
        found.sort_unstable_by_key(|at| (at.start, usize::MAX - at.end));
        found.dedup_by(|later, earlier| later.start < earlier.end);
        let first = |at: &Range<usize>| {
            found
                .iter()
                .position(|it| line[it.clone()] == line[at.clone()])
        };
        let mark = |at: &Range<usize>| (at.clone(), mark(first(at).unwrap_or(0) as u64));
        replaced(line, found.iter().map(mark))
    }
}

/// It has no digits, which could pass for a clock's reading.
fn mark(number: u64) -> String {
    let letters = number
        .to_string()
        .into_bytes()
        .into_iter()
        .map(|digit| char::from(digit + 49));
    std::iter::once(OTHER).chain(letters).collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn places(text: &str, word: &str) -> Vec<Range<usize>> {
    let all = text.match_indices(word).map(|(at, _)| at..at + word.len());
    all.filter(|at| {
        !text[..at.start].ends_with(is_in_word) && !text[at.end..].starts_with(is_in_word)
    })
    .collect()
}

fn replaced(text: &str, changes: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (at, new) in changes {
        result.extend([&text[done..at.start], &new]);
        done = at.end;
    }
    result + &text[done..]
}

fn labels(line: &str) -> impl Iterator<Item = (Range<usize>, u64)> {
    line.split(|letter| !is_in_word(letter)).filter_map(|word| {
        let value = match word.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => word.parse(),
        };
        let start = word.as_ptr() as usize - line.as_ptr() as usize;
        let label = value
            .ok()
            .filter(|it| LABELS.contains(it) && it % 16 == 0)?;
        Some((start..start + word.len(), label))
    })
}

/// Replaces the labels that `is_meant` picks. The result is a digest of what was there, or 0.
pub fn mask_labels(lines: &mut [&mut String], is_meant: impl Fn(u64) -> bool) -> u64 {
    let (mut uses, mut left_out) = (FxHashMap::<u64, u64>::default(), 0_u64);
    for line in lines.iter() {
        let words: Vec<u8> = line.bytes().filter(|it| !it.is_ascii_hexdigit()).collect();
        for ((_, label), nth) in labels(line).filter(|(_, it)| is_meant(*it)).zip(0..) {
            let here = digest::mix(digest::of_bytes(&words), nth);
            let sum = uses.entry(label).or_default();
            *sum = sum.wrapping_add(here);
            left_out = left_out.wrapping_add(digest::mix(digest::of_bytes(line.as_bytes()), label));
        }
    }
    for line in lines.iter_mut().filter(|_| !uses.is_empty()) {
        let changes = labels(line).filter_map(|(at, label)| Some((at, mark(*uses.get(&label)?))));
        **line = replaced(line, changes);
    }
    left_out
}
