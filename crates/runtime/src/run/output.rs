//! Standard output and standard error.
//!
//! An outcome has its lines sorted, so whole lines commute. Text that leaves a line unfinished, or
//! finishes another's, does not. What one `print` writes is *held* by its thread, and *sent* whole.
//!
//! Invariant: sending reads the stream's unfinished line, and writes it unless it was and stays empty.
//!
//! One thread prints "foo" and another "bar", both with `end=""`. Each writes the unfinished line,
//! so both orders are run, which give "foobar" and "barfoo".

use photofinish_program::Part;

use super::{RunState, STREAMS};
use crate::digest;

#[derive(Default)]
pub(super) struct Stream {
    lines: Vec<String>,
    /// With the actor that last added to it.
    unfinished: (String, usize),
}

impl Stream {
    pub fn sorted(mut self) -> String {
        self.lines.sort_unstable();
        self.lines.join("\n")
    }
}

impl RunState {
    pub fn hold_output(&mut self, text: &str, standard_error: bool) {
        if !text.is_empty() && self.ending.is_none() {
            self.thread().held_output[usize::from(standard_error)].push_str(text);
            self.changed_privately();
        }
    }

    pub fn holds_output(&mut self) -> bool {
        self.thread()
            .held_output
            .iter()
            .any(|text| !text.is_empty())
    }

    /// `finished` hears of each line that this completes, and its stream.
    pub fn send_output(&mut self, mut finished: impl FnMut(bool, &str)) {
        let is_surveyed = self.is_surveyed();
        for (index, object) in STREAMS.into_iter().enumerate() {
            let mut text = std::mem::take(&mut self.thread().held_output[index]);
            if text.is_empty() {
                continue;
            }
            let is_whole = text.ends_with('\n') && self.streams[index].unfinished.0.is_empty();
            // The first edition left out standard error, and each thread built its own lines.
            let is_current = (is_whole && index == 0) || self.is_current_edition();
            self.touch(
                object,
                if is_whole { Part::Key(0) } else { Part::Whole },
                !is_whole,
            );
            let (actor, stream) = (self.threads[self.current].actor, &mut self.streams[index]);
            text.insert_str(0, &std::mem::take(&mut stream.unfinished.0));
            let (lines, rest) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
            for line in lines.split_terminator('\n') {
                finished(index == 1, line);
                if is_surveyed {
                    self.trail.output = self.trail.output.wrapping_add(digest_of(index, line));
                }
                stream
                    .lines
                    .extend((is_current || index == 0).then(|| line.to_owned()));
            }
            if is_current {
                stream.unfinished = (rest.to_owned(), actor);
            } else {
                self.thread().held_output[index] = rest.to_owned();
            }
        }
    }

    /// The digest of a stream's unfinished line, if it has one.
    pub fn unfinished_line(&self, index: usize) -> Option<u64> {
        let text = &self.streams[index].unfinished.0;
        (!text.is_empty()).then(|| digest_of(index, text))
    }

    /// Ends the lines that have no line break. `finished` hears whose each is, and its stream.
    pub fn flush(&mut self, mut finished: impl FnMut(usize, bool, &str)) {
        for index in 0..self.streams.len() {
            let held = self.threads.iter_mut();
            let held = held.map(|it| (std::mem::take(&mut it.held_output[index]), it.actor));
            let mut left = vec![std::mem::take(&mut self.streams[index].unfinished)];
            left.extend(held);
            for (line, actor) in left.into_iter().filter(|(line, _)| !line.is_empty()) {
                finished(actor, index == 1, &line);
                if index == 0 || self.is_current_edition() {
                    self.streams[index].lines.push(line);
                }
            }
        }
    }
}

fn digest_of(stream: usize, line: &str) -> u64 {
    digest::mix(stream as u64, digest::of_bytes(line.as_bytes()))
}
