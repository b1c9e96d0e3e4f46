//! What a run adds to the cross-references: the threads that reached each expression, and the calls.

use photofinish_report::recording::{PlaceKind, Recording, Span, ValueKind};
use photofinish_report::source::Source;
use photofinish_report::xref::{Call, ContainerUse, Observed, Visit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::named::Named;
use crate::diagnose::Timeline;

const MOST_THREADS: usize = 20;
const MOST_CONTAINERS: usize = 4;

/// Adds one run to [`photofinish_report::Report::observed`].
pub fn observe(observed: &mut Observed, recording: &Recording) {
    // Visits are known by their spans alone, so the script's text is not needed.
    let source = Source::default();
    let timeline = Timeline::new(&source, recording);
    let run = Named::new(&timeline, None);
    let mut by_span: FxHashMap<Span, usize> = observed
        .visits
        .iter()
        .map(|visit| visit.span)
        .zip(0..)
        .collect();
    run.each_with_locks(|at, held| {
        let event = &run.events[at];
        // The span of a `def` or a `class` takes in its whole body, which has not run.
        let defines = run.changes(at)
            && event.span.end_line > event.span.line
            && run.value_kind(at).is_none_or(|it| it == ValueKind::Code);
        if event.library || event.span.line == 0 || !run.is_data(at) || defines {
            return;
        }
        let locks = || held.iter().map(|section| &run.place(section.lock).name);
        let index = *by_span.entry(event.span).or_insert_with(|| {
            let mut locks: Vec<String> = locks().cloned().collect();
            locks.dedup();
            observed.visits.push(Visit {
                span: event.span,
                locks,
                ..Visit::default()
            });
            observed.visits.len() - 1
        });
        let visit = &mut observed.visits[index];
        // One line may take a different lock each time, as `with account.lock` does.
        if held.is_empty() || locks().any(|lock| visit.locks.contains(lock)) {
            visit
                .locks
                .retain(|earlier| locks().any(|lock| lock == earlier));
        }
        visit.exposed = visit.exposed || run.exposed(at);
        if let Some(used) = container_use(&run, at)
            && visit.containers.len() < MOST_CONTAINERS
            && !visit.containers.contains(&used)
        {
            visit.containers.push(used);
        }
        if visit.threads.len() < MOST_THREADS
            && !visit.threads.iter().any(|thread| thread == run.who(at))
        {
            visit.threads.push(run.who(at).into());
        }
    });

    let mut known: FxHashSet<(String, Span)> = observed
        .calls
        .iter()
        .map(|call| (call.callee.clone(), call.span))
        .collect();
    let stacks = recording.events.iter().map(|event| &event.stack);
    let stacks = stacks.chain(recording.threads.iter().map(|thread| &thread.stack));
    for stack in stacks.chain(
        recording
            .failure
            .iter()
            .map(|failure| &failure.exception.stack),
    ) {
        for pair in stack
            .windows(2)
            .filter(|pair| pair.iter().all(|frame| frame.library.is_none()))
        {
            let (callee, caller) = (&pair[0], &pair[1]);
            if known.insert((callee.function.clone(), caller.span)) {
                observed.calls.push(Call {
                    caller: caller.function.clone(),
                    callee: callee.function.clone(),
                    line: caller.span.line,
                    file: None,
                    span: caller.span,
                    in_thread: false,
                });
            }
        }
    }
}

fn container_use(run: &Named<'_>, at: usize) -> Option<ContainerUse> {
    let function = &run.events[at].stack.first()?.function;
    let is_in_one = matches!(run.place_kind(at), Some(PlaceKind::Whole | PlaceKind::Item));
    (is_in_one && run.is_named(at) && run.contended(at)).then(|| ContainerUse {
        name: if run.is_whole(at) {
            run.path(at)
        } else {
            run.path(at).without_item()
        }
        .to_string(),
        function: function.clone(),
        changes: run.changes(at),
    })
}
