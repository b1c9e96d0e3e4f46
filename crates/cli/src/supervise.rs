//! Carries the protocol to an engine in a child process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use photofinish_protocol::{FixWatch, Loss, Reply, Request, Watch, Watched};
use photofinish_report::Report;
use photofinish_report::fix::Fixes;
use photofinish_report::options::Progress;

use crate::terminal::ProgressLine;

const MOST_COMPLAINT_BYTES: u64 = 4096;

/// Whatever becomes of the engine, there is a report.
pub fn run(request: &Request, mut on_progress: impl FnMut(Progress)) -> Report {
    let (mut watch, began) = (Watch::new(request), Instant::now());
    follow(request, |reply| {
        match watch.hear(reply, began.elapsed().as_secs_f64()) {
            Watched::Searching(progress) => on_progress(progress),
            Watched::Finished(report) | Watched::Salvaged(report) => return Some(report),
            Watched::Partial(_) | Watched::Nothing => {}
        }
        None
    })
}

pub fn fix(request: &Request) -> Fixes {
    let mut watch = FixWatch::default();
    follow(request, |reply| watch.hear(reply))
}

pub fn text(request: &Request) -> Result<String, String> {
    follow(request, Reply::into_text)
}

/// Gives each reply to `hear`, until that has a result.
fn follow<T>(request: &Request, mut hear: impl FnMut(Reply) -> Option<T>) -> T {
    let mut engine = Engine::start(request);
    loop {
        let reply = match &mut engine {
            Ok(engine) => engine.next_reply(),
            Err(error) => Reply::Lost(Loss::Crash(format!("the engine could not be run: {error}"))),
        };
        if let Some(result) = hear(reply) {
            return result;
        }
    }
}

/// A child that is killed when this is dropped.
struct Engine {
    child: Child,
    replies: Receiver<Reply>,
    /// The start of its standard error.
    complaint: Option<JoinHandle<String>>,
    /// A process starts at once, so this counts from its spawning.
    deadline: Option<Instant>,
}

impl Engine {
    fn start(request: &Request) -> io::Result<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .arg("engine")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let output = child.stdout.take().expect("it is piped");
        let errors = child.stderr.take().expect("it is piped");
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            let mut read = lines.filter_map(|line| serde_json::from_str(&line).ok());
            read.try_for_each(|reply| sender.send(reply).ok())
        });
        let patience = request.patience().map(Duration::from_secs_f64);
        let mut engine = Self {
            child,
            replies,
            complaint: Some(thread::spawn(|| start_of(errors))),
            deadline: patience.map(|patience| Instant::now() + patience),
        };
        let input = engine.child.stdin.as_mut().expect("it is piped");
        writeln!(input, "{}", serde_json::to_string(request)?)?;
        Ok(engine)
    }

    fn next_reply(&mut self) -> Reply {
        let left = (self.deadline).map_or(Duration::MAX, |end| {
            end.saturating_duration_since(Instant::now())
        });
        // An engine that keeps replying has overrun all the same.
        let reply = match left {
            Duration::ZERO => Err(RecvTimeoutError::Timeout),
            _ => self.replies.recv_timeout(left),
        };
        reply.unwrap_or_else(|silence| {
            Reply::Lost(match silence {
                RecvTimeoutError::Timeout => Loss::Overran,
                RecvTimeoutError::Disconnected => self.post_mortem(),
            })
        })
    }

    fn post_mortem(&mut self) -> Loss {
        let status =
            (self.child.wait()).map_or_else(|error| error.to_string(), |it| it.to_string());
        let complaint = self.complaint.take().and_then(|reader| reader.join().ok());
        cause_of_death(&complaint.unwrap_or_default(), &status)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads the rest too, so that the writer is never blocked.
fn start_of(mut stream: impl Read) -> String {
    let mut bytes = Vec::new();
    let _ = (stream.by_ref().take(MOST_COMPLAINT_BYTES)).read_to_end(&mut bytes);
    let _ = io::copy(&mut stream, &mut io::sink());
    String::from_utf8_lossy(&bytes).into_owned()
}

fn cause_of_death(complaint: &str, status: &str) -> Loss {
    if complaint.contains("memory allocation of") || complaint.contains("capacity overflow") {
        return Loss::Memory;
    }
    let said = complaint
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("note:"));
    let said = said.take(3).collect::<Vec<_>>().join(" ");
    Loss::Crash(if said.is_empty() { status.into() } else { said })
}

/// As [`run`], with a line on the terminal that shows how far a long search has got.
pub fn run_with_progress(request: &Request) -> Report {
    let mut line = ProgressLine::default();
    run(request, |progress| line.show(progress))
}
