//! A patch as the user gets it: on the text that they gave, and as a diff.

use photofinish_syntax::paste;
use similar::{Algorithm, ChangeTag, DiffTag, TextDiff, capture_diff_slices};

/// Carries a patch of the tidied script over to the text as it was pasted, with its line endings
/// and whatever surrounded the code. If that would run as something else, the patched script stands
/// alone.
pub fn as_pasted(pasted: &str, tidied: &str, patched: &str) -> String {
    let given = TextDiff::from_lines(pasted, "");
    let given = given.old_slices();
    let first = given.first().copied().unwrap_or_default();
    let ending = match &first[first.trim_end_matches(['\r', '\n']).len()..] {
        "" => "\n",
        ending => ending,
    };
    let mut carried = String::new();
    for change in TextDiff::from_lines(tidied, patched).iter_all_changes() {
        match (change.tag(), change.old_index()) {
            (ChangeTag::Equal, Some(line)) => carried += given.get(line).unwrap_or(&""),
            (ChangeTag::Insert, _) => carried += &change.value().replace('\n', ending),
            _ => {}
        }
    }
    match paste::tidy(&carried) {
        Ok(again) if again.source == patched => carried,
        _ => patched.replace('\n', ending),
    }
}

pub fn unified_diff(name: &str, before: &str, after: &str) -> String {
    let diff = TextDiff::configure()
        .algorithm(Algorithm::Patience)
        .diff_lines(before, after);
    diff.unified_diff().header(name, name).to_string()
}

/// How much there is to review: the lines that come or go, and then those that only move in or out.
pub fn size(before: &str, after: &str) -> (usize, usize) {
    let changed = |normalise: fn(&str) -> &str| -> usize {
        let [old, new] = [before, after].map(|it| Vec::from_iter(it.lines().map(normalise)));
        let operations = capture_diff_slices(Algorithm::Myers, &old, &new).into_iter();
        operations
            .filter(|it| it.tag() != DiffTag::Equal)
            .map(|it| it.old_range().len().max(it.new_range().len()))
            .sum()
    };
    (changed(str::trim), changed(|line| line))
}
