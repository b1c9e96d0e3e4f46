//! What threads are called: in full at the head of a column, and briefly in a sentence.

use photofinish_report::recording::Recording;
use rustc_hash::FxHashMap;

use crate::words;

/// Each thread's full name and its short one, both unique.
pub fn unique(recording: &Recording, by_thread: &[Vec<usize>]) -> Vec<(String, String)> {
    let mut seen = FxHashMap::<String, usize>::default();
    let name = |(index, events): (usize, &Vec<usize>)| {
        let full = described(recording, index, events);
        let split = full.rfind(" (").filter(|&at| at > 0 && full.ends_with(')'));
        let (stem, target) = full.split_at(split.unwrap_or(full.len()));
        let mut short = stem.to_owned();
        while let Some(uses) = seen.get_mut(&short) {
            *uses += 1;
            short = format!("{short} #{uses}");
        }
        seen.insert(short.clone(), 1);
        (format!("{short}{target}"), short)
    };
    by_thread.iter().enumerate().map(name).collect()
}

/// Python's own name, with what it runs if that name is only a number.
fn described(recording: &Recording, index: usize, events: &[usize]) -> String {
    let thread = &recording.threads[index];
    let name = words::clip(&thread.name, 60);
    let numbers = |prefix: &str| {
        let rest = name.strip_prefix(prefix)?;
        rest.chars()
            .all(|character| character.is_ascii_digit() || character == '_')
            .then_some(rest)
    };
    if let Some(numbers) = numbers("ThreadPoolExecutor-") {
        return format!(
            "Worker-{} ({name})",
            numbers.strip_prefix("0_").unwrap_or(numbers)
        );
    }
    let stacks = events
        .iter()
        .take(20)
        .map(|&at| &recording.events[at].stack);
    let function = stacks
        .chain([&thread.stack])
        .find_map(|stack| stack.iter().rfind(|frame| frame.library.is_none()));
    match (numbers("Task-").or(numbers("Thread-")), function) {
        (Some(_), Some(frame)) => {
            let function = frame
                .function
                .rsplit("<locals>.")
                .next()
                .unwrap_or_default();
            format!(
                "{name} ({})",
                words::clip(function.trim_end_matches(".run"), 40)
            )
        }
        _ => name,
    }
}
