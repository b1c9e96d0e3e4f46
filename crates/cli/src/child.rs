//! The process that runs the engine: it reads one [`Job`], and writes a [`Message`] a line.

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::LazyLock;
use std::thread;
use std::time::Instant;

use mimalloc::MiMalloc;
use photofinish_engine::Host;
use photofinish_report::Report;
use photofinish_report::options::{Options, Progress};
use serde::{Deserialize, Serialize};

const MEMORY_LIMIT: usize = 1 << 30;

#[global_allocator]
static ALLOCATOR: cap::Cap<MiMalloc> = cap::Cap::new(MiMalloc, MEMORY_LIMIT);

#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    pub source: String,
    /// Replay this, rather than search.
    pub schedule: Option<String>,
    pub options: Options,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    Progress(Progress),
    Partial(Report),
    Done(Report),
}

pub fn serve() -> ExitCode {
    let mut line = String::new();
    let job = io::stdin()
        .read_line(&mut line)
        .ok()
        .and_then(|_| serde_json::from_str(&line).ok());
    let Some(Job {
        source,
        schedule,
        options,
    }) = job
    else {
        eprintln!("This subcommand is Photofinish's own. Use `photofinish check`.");
        return ExitCode::from(2);
    };
    // The parent keeps the pipe open, so however it dies, the engine does not outlive it.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(2);
    });
    let report = match schedule {
        Some(schedule) => photofinish_engine::replay(&source, &schedule, &options, &mut Parent),
        None => photofinish_engine::check(&source, &options, &mut Parent),
    };
    send(&Message::Done(report));
    ExitCode::SUCCESS
}

struct Parent;

impl Host for Parent {
    fn clock(&self) -> fn() -> f64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        || START.elapsed().as_secs_f64()
    }

    fn progress(&mut self, progress: Progress) {
        send(&Message::Progress(progress));
    }

    fn partial(&mut self, report: &Report) {
        send(&Message::Partial(report.clone()));
    }
}

fn send(message: &Message) {
    let line = serde_json::to_string(message).expect("a report is plain data");
    if writeln!(io::stdout(), "{line}").is_err() {
        process::exit(2);
    }
}
