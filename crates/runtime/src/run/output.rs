//! Standard output and standard error.
//!
//! Unless output is compared in order, an outcome has its lines sorted, so whole lines commute. Text
//! that leaves a line unfinished, or finishes another's, does not. What one `print` writes is *held*
//! by its thread, and *sent* whole.
//!
//! Invariant: sending reads the stream's unfinished line, and writes it unless it was and stays empty.
//!
//! One thread prints "foo" and another "bar", both with `end=""`. Each writes the unfinished line,
//! so both orders are run, which give "foobar" and "barfoo". Had each gone on to end its own line, the
//! gist would be "foo" and "bar" in every order.

use photofinish_program::{Gist, Incidental, Outcome, Part};
use photofinish_report::world::Comparison;
use rustc_hash::FxHashMap;

use super::gist::{Voice, mask_labels};
use super::{RunState, STREAMS};
use crate::digest;

#[derive(Default)]
pub(super) struct Stream {
    lines: Vec<String>,
    /// With the actor that last added to it.
    unfinished: (String, usize),
    /// The same text with names masked, and without refrains.
    gist: Lines,
    /// That again as each thread wrote it, once some thread has left a line unfinished.
    apart: Option<Apart>,
    /// A digest of the lines of the gist, if their order counts.
    history: u64,
    left_out: [u64; Incidental::ALL.len()],
}

#[derive(Default)]
struct Lines {
    whole: Vec<String>,
    unfinished: String,
}

struct Apart {
    whole: Vec<String>,
    unfinished: FxHashMap<usize, String>,
}

/// Adds to an unfinished line, and gives the lines that this finishes.
fn finish_lines(unfinished: &mut String, text: &str) -> Vec<String> {
    let mut lines: Vec<String> = text.split('\n').map(Into::into).collect();
    lines[0].insert_str(0, unfinished);
    *unfinished = lines.pop().unwrap_or_default();
    lines
}

impl Stream {
    fn leave_out(&mut self, kind: Incidental, text: &str) {
        let sum = &mut self.left_out[kind as usize];
        *sum = sum.wrapping_add(digest::of_bytes(text.as_bytes()));
    }

    /// The result is a digest of the lines that this finishes.
    fn add_to_gist(&mut self, text: &str, voice: &Voice, actor: usize, is_ordered: bool) -> u64 {
        let masked = voice.mask(text);
        if voice.is_refrain {
            self.leave_out(Incidental::Turns, text);
            return 0;
        } else if masked.is_some() {
            self.leave_out(Incidental::Names, text);
        }
        let text = masked.as_deref().unwrap_or(text);
        if !text.ends_with('\n') && self.apart.is_none() {
            let (whole, unfinished) = (self.gist.whole.clone(), FxHashMap::default());
            self.apart = Some(Apart { whole, unfinished });
        }
        if let Some(Apart { whole, unfinished }) = &mut self.apart {
            whole.extend(finish_lines(unfinished.entry(actor).or_default(), text));
        }
        let mut sum = 0_u64;
        for line in finish_lines(&mut self.gist.unfinished, text) {
            let own = digest::mix(self.history, digest::of_bytes(line.as_bytes()));
            self.history = if is_ordered { own } else { 0 };
            sum = sum.wrapping_add(own);
            self.gist.whole.push(line);
        }
        sum
    }

    fn take_gist(&mut self) -> Vec<String> {
        let Lines {
            mut whole,
            unfinished,
        } = std::mem::take(&mut self.gist);
        whole.extend((!unfinished.is_empty()).then_some(unfinished));
        let is_tidy = |apart: &Apart| apart.unfinished.values().all(String::is_empty);
        match self.apart.take().filter(is_tidy) {
            Some(apart) => {
                let (broken, mut mended) = (&mut whole, apart.whole.clone());
                broken.sort_unstable();
                mended.sort_unstable();
                if *broken != mended {
                    self.leave_out(Incidental::LineBreaks, &broken.join("\n"));
                }
                apart.whole
            }
            None => whole,
        }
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
    pub fn send_output(&mut self, voice: &Voice, mut finished: impl FnMut(bool, &str)) {
        let is_ordered = self.comparison == Comparison::Ordered;
        for (index, object) in STREAMS.into_iter().enumerate() {
            let text = std::mem::take(&mut self.thread().held_output[index]);
            if text.is_empty() {
                continue;
            }
            let is_whole = text.ends_with('\n') && self.streams[index].unfinished.0.is_empty();
            // The first edition left out standard error, and each thread built its own lines.
            let is_current = (is_whole && index == 0) || self.is_current_edition();
            let commutes = is_whole && (!is_ordered || voice.is_refrain);
            let counts = self.comparison != Comparison::Ignored && (is_current || index == 0);
            if self.comparison != Comparison::Ignored {
                self.touch(
                    object,
                    if commutes { Part::Key(0) } else { Part::Whole },
                    !commutes,
                );
            }
            let thread = &mut self.threads[self.current];
            let stream = &mut self.streams[index];
            let unfinished = match is_current {
                true => &mut stream.unfinished.0,
                false => &mut thread.held_output[index],
            };
            let lines = finish_lines(unfinished, &text);
            stream.unfinished.1 = thread.actor;
            if counts {
                let sent = &text[..text.len() - thread.held_output[index].len()];
                let sum = stream.add_to_gist(sent, voice, thread.speaker(), is_ordered);
                let sum = sum.wrapping_mul(2 * index as u64 + 1);
                self.trail.output = self.trail.output.wrapping_add(sum);
            }
            for line in lines {
                finished(index == 1, &line);
                stream
                    .lines
                    .extend((is_current || index == 0).then_some(line));
            }
        }
    }

    /// A digest of what later output depends on, if there is any: the stream's unfinished line, and
    /// the lines so far if their order counts.
    pub fn unfinished_line(&self, index: usize) -> Option<u64> {
        let Stream {
            gist,
            history,
            unfinished,
            ..
        } = &self.streams[index];
        let is_open = !unfinished.0.is_empty() && self.comparison != Comparison::Ignored;
        let text = digest::of_bytes(gist.unfinished.as_bytes());
        (is_open || !gist.unfinished.is_empty() || *history != 0).then(|| {
            digest::mix(
                digest::mix(2 * index as u64 + u64::from(is_open), *history),
                text,
            )
        })
    }

    /// Ends the lines that have no line break. `finished` hears whose each is, and its stream.
    pub fn flush(&mut self, mut finished: impl FnMut(usize, bool, &str)) {
        for index in 0..self.streams.len() {
            let held = self.threads.iter_mut();
            let held = held.map(|it| (std::mem::take(&mut it.held_output[index]), it.actor));
            let mut left = vec![std::mem::take(&mut self.streams[index].unfinished)];
            left.extend(held);
            for (nth, (line, actor)) in left.into_iter().enumerate() {
                if line.is_empty() {
                    continue;
                }
                finished(actor, index == 1, &line);
                if index == 0 || self.is_current_edition() {
                    let stream = &mut self.streams[index];
                    if nth > 0 {
                        stream.apart = None;
                        stream.gist.whole.push(line.clone());
                    }
                    stream.lines.push(line);
                }
            }
        }
    }

    /// `files` are those that the run leaves, as lines of text.
    pub(super) fn outcome(&mut self, files: String) -> Outcome {
        let mut streams = std::mem::take(&mut self.streams);
        let mut gists = streams.each_mut().map(Stream::take_gist);
        let [first, second] = streams.each_ref().map(|stream| stream.left_out);
        let mut left_out: [u64; _] =
            std::array::from_fn(|kind| first[kind].wrapping_add(second[kind]));
        let masked = self.gist_of_files(&files);
        let in_files = masked
            .as_ref()
            .map_or(0, |_| digest::of_bytes(files.as_bytes()));
        let mut left = masked.unwrap_or_else(|| files.split('\n').map(Into::into).collect());
        let mut lines: Vec<_> = gists.iter_mut().flatten().chain(&mut left).collect();
        left_out[Incidental::Names as usize] ^= in_files ^ self.mask_temporary_names(&mut lines);
        if self.facts.read_ident {
            let is_ident = |label| self.threads.iter().any(|thread| thread.ident() == label);
            left_out[Incidental::Names as usize] ^= mask_labels(&mut lines, is_ident);
        }
        if self.facts.shows_address {
            left_out[Incidental::Addresses as usize] = mask_labels(&mut lines, |_| true);
        }
        let is_ordered = self.comparison == Comparison::Ordered;
        let text = |mut lines: Vec<String>| {
            if !is_ordered {
                lines.sort_unstable();
            }
            lines.join("\n")
        };
        let gist = match self.comparison {
            Comparison::Ignored => Some(Gist::default()),
            _ => left_out.iter().any(|&sum| sum != 0).then(|| {
                let [output, standard_error] = gists.map(text);
                Gist {
                    texts: [output, standard_error, text(left)],
                    left_out,
                }
            }),
        };
        let [output, standard_error] = streams.map(|stream| text(stream.lines));
        Outcome {
            output,
            standard_error,
            files,
            is_ordered,
            gist: gist.map(Box::new),
        }
    }
}
