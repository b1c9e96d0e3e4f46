//! The process that runs the engine: it reads one request, and writes a reply a line.

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::LazyLock;
use std::thread;
use std::time::Instant;

use mimalloc::MiMalloc;
use photofinish_engine::Host;
use photofinish_protocol::{Reply, Request};

const LOWEST_PRIORITY: i32 = 19;
const MEMORY_LIMIT: usize = 1 << 30;

#[global_allocator]
static ALLOCATOR: cap::Cap<MiMalloc> = cap::Cap::new(MiMalloc, MEMORY_LIMIT);

pub fn serve() -> ExitCode {
    let line = io::stdin().lines().next().and_then(Result::ok);
    let Some(request) = line.and_then(|line| serde_json::from_str::<Request>(&line).ok()) else {
        eprintln!("This subcommand is Photofinish's own. Use `photofinish check`.");
        return ExitCode::from(2);
    };
    // A helper only takes a core that nothing else wants, least of all the search for a proof.
    if request.options().share != 0 {
        let _ = rustix::process::nice(LOWEST_PRIORITY);
    }
    // The parent keeps the pipe open, so however it dies, the engine does not outlive it.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(2);
    });
    photofinish_engine::serve(request, &mut Parent);
    ExitCode::SUCCESS
}

struct Parent;

impl Host for Parent {
    fn clock(&self) -> fn() -> f64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        || START.elapsed().as_secs_f64()
    }

    fn send(&mut self, reply: Reply) {
        let line = serde_json::to_string(&reply).expect("a reply is plain data");
        if writeln!(io::stdout(), "{line}").is_err() {
            process::exit(2);
        }
    }
}
