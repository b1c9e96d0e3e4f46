//! Tells output that only shows the clock from output that shows something else.

use rustc_hash::{FxHashMap, FxHashSet};

/// The numbers in an outcome that change when the clock is distorted.
#[derive(Debug, Default)]
pub(crate) struct Masks {
    /// By a line's text without its numbers: which of those numbers they are.
    by_shape: FxHashMap<String, FxHashSet<usize>>,
}

impl Masks {
    pub fn between(outcome: &str, skewed: &str) -> Self {
        let (plain, skewed) = (columns(outcome), columns(skewed));
        let mut masks = Self::default();
        for (place, numbers) in plain {
            if skewed.get(&place).is_some_and(|other| *other != numbers) {
                masks.by_shape.entry(place.0).or_default().insert(place.1);
            }
        }
        masks
    }

    /// Equal for two outcomes that differ only in those numbers.
    pub fn apply<'a>(&self, outcome: &'a str) -> Vec<(String, Vec<&'a str>)> {
        let mut lines: Vec<_> = outcome.lines().map(split).collect();
        for (shape, numbers) in &mut lines {
            for &index in self.by_shape.get(shape).into_iter().flatten() {
                if let Some(number) = numbers.get_mut(index) {
                    *number = "";
                }
            }
        }
        lines.sort_unstable();
        lines
    }
}

/// The sorted values of each number of each shape of line.
fn columns(outcome: &str) -> FxHashMap<(String, usize), Vec<&str>> {
    let mut columns: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (shape, numbers) in outcome.lines().map(split) {
        for (index, number) in numbers.into_iter().enumerate() {
            columns
                .entry((shape.clone(), index))
                .or_default()
                .push(number);
        }
    }
    columns
        .values_mut()
        .for_each(|numbers| numbers.sort_unstable());
    columns
}

/// A line without its numbers or padding, and the numbers. A date or a time of day is one number.
fn split(mut line: &str) -> (String, Vec<&str>) {
    let (mut shape, mut numbers) = (String::new(), Vec::new());
    while let Some(start) = line.find(|c: char| c.is_ascii_digit()) {
        let (text, rest) = line.split_at(start);
        let bytes = rest.as_bytes();
        let joins = |at: usize| {
            b".:-e".contains(&bytes[at])
                && (bytes.get(at + 1)).is_some_and(|next| next.is_ascii_digit() || *next == b'-')
        };
        let end = (0..bytes.len()).find(|&at| !bytes[at].is_ascii_digit() && !joins(at));
        let (number, rest) = rest.split_at(end.unwrap_or(bytes.len()));
        shape.push_str(text.trim_end());
        shape.push('#');
        numbers.push(number);
        line = rest;
    }
    shape.push_str(line);
    (shape, numbers)
}

#[cfg(test)]
mod tests {
    use super::Masks;

    #[test]
    fn hides_the_clock_and_keeps_the_count() {
        let masks = Masks::between("3 jobs in 0.20s", "3 jobs in 11.31s");
        assert_eq!(
            masks.apply("3 jobs in 0.20s"),
            masks.apply("3 jobs in 0.1s")
        );
        assert_ne!(
            masks.apply("3 jobs in 0.20s"),
            masks.apply("2 jobs in 0.20s")
        );
    }

    #[test]
    fn lines_that_are_sorted_by_their_timestamps_still_match() {
        let held = "12:00:00 worker 2\n12:00:01 worker 1";
        let masks = Masks::between(held, "12:00:03 worker 2\n12:00:07 worker 1");
        assert_eq!(
            masks.apply(held),
            masks.apply("12:00:00 worker 1\n12:00:00 worker 2")
        );
    }
}
