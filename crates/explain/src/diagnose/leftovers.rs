//! How two runs differ in the files that they leave.

use photofinish_report::recording::{Call, ThreadIndex};

use super::cause::{Cause, Contrast, Difference};
use super::diagnosis::Diagnosis;
use super::remedy::Remedy;
use super::site::Party;
use super::timeline::Timeline;

/// Bytes of a file that a sentence can quote whole.
const SHORT: usize = 60;

pub fn contrast(run: &Timeline<'_>, passing: &Timeline<'_>) -> Option<Contrast> {
    let (own, other) = (&run.recording.files, &passing.recording.files);
    let names = own.keys().chain(other.keys());
    let differing = names.filter(|&name| own.get(name) != other.get(name));
    // A file whose lines are only in another order may not be what set the runs apart.
    let name = differing.min_by_key(|&name| {
        own.get(name).map(|it| sorted_lines(it)) == other.get(name).map(|it| sorted_lines(it))
    })?;
    Some(match (own.get(name), other.get(name)) {
        (Some(own), Some(other)) if own.len().max(other.len()) > SHORT => Contrast {
            extra: surplus(own, other),
            lacking: surplus(other, own),
            kind: Difference::LinesOfFile(name.clone()),
        },
        (own, other) => Contrast {
            extra: own.cloned(),
            lacking: other.cloned(),
            kind: Difference::File(name.clone()),
        },
    })
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.split('\n').collect();
    lines.sort_unstable();
    lines
}

/// A line that `text` has more often than `other` does.
fn surplus(text: &str, other: &str) -> Option<String> {
    let (own, theirs) = (sorted_lines(text), sorted_lines(other));
    let count = |lines: &[&str], line: &str| {
        lines.partition_point(|&it| it <= line) - lines.partition_point(|&it| it < line)
    };
    let surplus = text
        .split('\n')
        .filter(|line| count(&own, line) > count(&theirs, line));
    surplus.min_by_key(|line| line.is_empty()).map(Into::into)
}

/// A daemon got further with its files in one run than in the other.
pub fn dropped_daemon(run: &Timeline<'_>, passing: &Timeline<'_>) -> Option<Diagnosis> {
    let changes = |run: &Timeline<'_>, thread: ThreadIndex| -> Vec<usize> {
        let is_change = |&at: &usize| {
            run.is_file(at) && run.changes(at) && !run.call(at).is_some_and(Call::is_on_open_file)
        };
        run.events_of(thread)
            .iter()
            .copied()
            .filter(is_change)
            .collect()
    };
    let mut daemons = run.threads().filter(|&thread| run.thread(thread).daemon);
    daemons.find_map(|thread| {
        let own = changes(run, thread);
        let theirs = changes(passing, run.thread_in(passing, thread)?);
        let further = own
            .get(theirs.len())
            .map(|&at| (run.line(at), run.path(at)));
        let lacking = theirs.get(own.len());
        let (line, file) = further.or(lacking.map(|&at| (passing.line(at), passing.path(at))))?;
        let (daemon, file) = (Party::Here(thread), Some(file));
        Some(Diagnosis {
            remedy: Some(Remedy::JoinDaemon { daemon }),
            ..Diagnosis::of(Cause::DaemonCutOff { daemon, line, file })
        })
    })
}
