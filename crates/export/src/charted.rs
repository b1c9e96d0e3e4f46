//! A run with its route, and what else an export needs of its recording.

use photofinish_explain::thread_names;
use photofinish_report::recording::Recording;
use photofinish_report::route::Route;

#[derive(Debug, Clone, Default)]
pub struct Charted {
    pub route: Route,
    /// As the story has them, in the order of `route.threads`.
    pub names: Vec<String>,
    pub length: u64,
    /// The class of its uncaught exception, and the script's innermost line then.
    pub failure: Option<(String, Option<u32>)>,
}

impl Charted {
    /// `None` if the recording has no route.
    pub fn of(recording: Recording, length: u64) -> Option<Self> {
        let (route, names) = (recording.route?, thread_names(&recording.threads));
        let failure = recording.failure.map(|it| {
            let frame = it.exception.stack.iter().find(|it| it.library.is_none());
            let line = frame.map(|frame| frame.span.line);
            (it.exception.class, line)
        });
        let names = route.threads.iter().map(|it| names[it.0 as usize].clone());
        Some(Self {
            names: names.collect(),
            route,
            length,
            failure,
        })
    }
}
