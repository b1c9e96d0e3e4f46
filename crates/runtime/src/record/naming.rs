//! Takes apart the names that Python gives to threads, which it keeps only as text.

use photofinish_report::recording::{Frame, Naming, Recording};

/// How many of a thread's first events are asked what it runs.
const FIRST_EVENTS: usize = 20;

pub fn fill_in(recording: &mut Recording) {
    let mut stacks: Vec<Vec<&[Frame]>> = vec![Vec::new(); recording.threads.len()];
    for event in &recording.events {
        let own = &mut stacks[event.thread.0 as usize];
        if own.len() < FIRST_EVENTS {
            own.push(&event.stack);
        }
    }
    for (thread, stacks) in recording.threads.iter_mut().zip(stacks) {
        let mut stacks = stacks.into_iter().chain([&*thread.stack]);
        let outermost = stacks.find_map(|stack| stack.iter().rfind(|it| it.library.is_none()));
        thread.naming = naming(&thread.name, outermost);
    }
}

fn naming(name: &str, outermost: Option<&Frame>) -> Naming {
    let numbers = |prefix: &str| {
        let is_number = |character: char| character.is_ascii_digit() || character == '_';
        name.strip_prefix(prefix)
            .filter(|rest| rest.chars().all(is_number))
    };
    let worker = numbers("ThreadPoolExecutor-").and_then(|numbers| {
        let (pool, number) = numbers.split_once('_')?;
        Some(Naming::Worker {
            pool: pool.parse().ok()?,
            number: number.parse().ok()?,
        })
    });
    let numbered = numbers("Task-")
        .or(numbers("Thread-"))
        .map(|_| Naming::Numbered {
            function: outermost.map(|frame| brief(&frame.function).to_owned()),
        });
    let with_target = || {
        let (stem, target) = name.strip_suffix(')')?.rsplit_once(" (")?;
        (!stem.is_empty()).then(|| Naming::WithTarget {
            stem: stem.into(),
            target: target.into(),
        })
    };
    worker
        .or(numbered)
        .or_else(with_target)
        .unwrap_or(Naming::Plain)
}

/// `visit` for `main.<locals>.visit`, and `Poller` for `Poller.run`.
fn brief(qualified: &str) -> &str {
    let own = qualified.rsplit("<locals>.").next().unwrap_or_default();
    own.trim_end_matches(".run")
}
