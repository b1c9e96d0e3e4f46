//! Tells output that only shows the clock from output that shows something else.

use photofinish_program::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};

/// The numbers in an outcome that change when the clock is distorted.
#[derive(Debug, Default)]
pub(crate) struct Masks {
    /// By a line's text without its numbers: which of those numbers they are.
    by_shape: FxHashMap<String, FxHashSet<usize>>,
}

impl Masks {
    /// Adds the numbers that differ between the outcome of a run and that of the same run, skewed.
    pub fn learn(&mut self, outcome: &Outcome, skewed: &Outcome) {
        let (plain, skewed) = (columns(outcome), columns(skewed));
        for (place, numbers) in plain {
            if skewed.get(&place).is_some_and(|other| *other != numbers) {
                self.by_shape.entry(place.0).or_default().insert(place.1);
            }
        }
    }

    pub fn of_every_number(outcome: &Outcome) -> Self {
        let every = |(shape, numbers): (String, Vec<&str>)| (shape, (0..numbers.len()).collect());
        Self {
            by_shape: lines(outcome).map(every).collect(),
        }
    }

    /// Equal for two outcomes that differ only in those numbers.
    pub fn apply<'a>(&self, outcome: &'a Outcome) -> Vec<(String, Vec<&'a str>)> {
        let mut lines: Vec<_> = lines(outcome).collect();
        for (shape, numbers) in &mut lines {
            for &index in self.by_shape.get(shape).into_iter().flatten() {
                if let Some(number) = numbers.get_mut(index) {
                    *number = "";
                }
            }
        }
        if !outcome.is_ordered {
            lines.sort_unstable();
        }
        lines
    }
}

/// Each line's shape begins with a mark of its stream.
fn lines(outcome: &Outcome) -> impl Iterator<Item = (String, Vec<&str>)> {
    let streams = ['1', '2', '3'].into_iter().zip(outcome.gist_texts());
    streams.flat_map(|(mark, text)| text.lines().map(move |line| split(mark, line)))
}

/// The sorted values of each number of each shape of line.
fn columns(outcome: &Outcome) -> FxHashMap<(String, usize), Vec<&str>> {
    let mut columns: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (shape, numbers) in lines(outcome) {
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
fn split(mark: char, mut line: &str) -> (String, Vec<&str>) {
    let (mut shape, mut numbers) = (String::from(mark), Vec::new());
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
    use super::{Masks, Outcome};

    fn printed(text: &str) -> Outcome {
        Outcome {
            output: text.into(),
            ..Outcome::default()
        }
    }

    /// Whether `other` is the same as `seen` but for what `skewed` shows to be the clock's.
    fn alike(seen: &str, skewed: &str, other: &Outcome) -> bool {
        let mut masks = Masks::default();
        masks.learn(&printed(seen), &printed(skewed));
        masks.apply(&printed(seen)) == masks.apply(other)
    }

    #[test]
    fn hides_the_clock_and_keeps_the_count_and_the_stream() {
        let like = |other| alike("3 jobs in 0.20s", "3 jobs in 11.31s", &other);
        assert!(like(printed("3 jobs in 0.1s")));
        assert!(!like(printed("2 jobs in 0.20s")));
        assert!(!like(Outcome {
            standard_error: "3 jobs in 0.20s".into(),
            ..Outcome::default()
        }));
    }

    #[test]
    fn lines_that_are_sorted_by_their_timestamps_still_match() {
        assert!(alike(
            "12:00:00 worker 2\n12:00:01 worker 1",
            "12:00:03 worker 2\n12:00:07 worker 1",
            &printed("12:00:00 worker 1\n12:00:00 worker 2")
        ));
    }
}
