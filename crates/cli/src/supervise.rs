//! Carries the protocol to engines in child processes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use photofinish_protocol::{Crew, FixWatch, Loss, Reply, Request, Watched};
use photofinish_report::Report;
use photofinish_report::fix::Fixes;
use photofinish_report::options::Progress;

use crate::terminal::ProgressLine;

const MOST_COMPLAINT_BYTES: u64 = 4096;

/// Whatever becomes of the engines, there is a report.
pub fn run(request: &Request, jobs: usize, mut on_progress: impl FnMut(Progress)) -> Report {
    let (mut crew, began) = (Crew::new(request, jobs), Instant::now());
    let mut engines = Engines::led_by(request);
    loop {
        let (member, reply) = engines.next_reply();
        match crew.hear(member, reply, began.elapsed().as_secs_f64()) {
            Watched::Searching(progress) => on_progress(progress),
            Watched::Finished(report) | Watched::Salvaged(report) => return report,
            Watched::Partial(_) | Watched::Nothing => {}
        }
        for (member, request) in crew.recruit() {
            engines.start(member, &request);
        }
    }
}

pub fn fix(request: &Request) -> Fixes {
    let mut watch = FixWatch::default();
    follow(request, |reply| watch.hear(reply))
}

pub fn last_reply(request: &Request) -> Reply {
    follow(request, |reply| reply.is_last().then_some(reply))
}

pub fn text(request: &Request) -> Result<String, String> {
    follow(request, Reply::into_text)
}

/// Gives each reply of one engine to `hear`, until that has a result.
fn follow<T>(request: &Request, mut hear: impl FnMut(Reply) -> Option<T>) -> T {
    let mut engines = Engines::led_by(request);
    loop {
        if let Some(result) = hear(engines.next_reply().1) {
            return result;
        }
    }
}

/// From one member of a crew: a reply, or what it said on standard error before it died.
type News = (usize, Result<Reply, String>);

/// Children that are killed when this is dropped.
struct Engines {
    children: Vec<(usize, Child)>,
    sender: Sender<News>,
    news: Receiver<News>,
    /// The leader's. A process starts at once, so this counts from its spawning.
    deadline: Option<Instant>,
}

impl Engines {
    fn led_by(request: &Request) -> Self {
        let (sender, news) = mpsc::channel();
        let patience = request.patience().map(Duration::from_secs_f64);
        let mut engines = Self {
            children: Vec::new(),
            sender,
            news,
            deadline: patience.map(|patience| Instant::now() + patience),
        };
        engines.start(Crew::LEADER, request);
        engines
    }

    fn start(&mut self, member: usize, request: &Request) {
        if let Err(error) = self.spawn(member, request) {
            let loss = Loss::Crash(format!("the engine could not be run: {error}"));
            let _ = self.sender.send((member, Ok(Reply::Lost(loss))));
        }
    }

    fn spawn(&mut self, member: usize, request: &Request) -> io::Result<()> {
        let mut child = Command::new(std::env::current_exe()?)
            .arg("engine")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let output = child.stdout.take().expect("it is piped");
        let errors = child.stderr.take().expect("it is piped");
        let (sender, complaint) = (self.sender.clone(), thread::spawn(|| start_of(errors)));
        thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            for reply in lines.filter_map(|line| serde_json::from_str::<Reply>(&line).ok()) {
                let is_last = reply.is_last();
                if sender.send((member, Ok(reply))).is_err() || is_last {
                    return;
                }
            }
            let _ = sender.send((member, Err(complaint.join().unwrap_or_default())));
        });
        let (_, child) = self.children.push_mut((member, child));
        let input = child.stdin.as_mut().expect("it is piped");
        writeln!(input, "{}", serde_json::to_string(request)?)
    }

    fn next_reply(&mut self) -> (usize, Reply) {
        let left = (self.deadline).map_or(Duration::MAX, |end| {
            end.saturating_duration_since(Instant::now())
        });
        // An engine that keeps replying has overrun all the same.
        let news = (!left.is_zero()).then(|| self.news.recv_timeout(left).ok());
        match news.flatten() {
            None => (Crew::LEADER, Reply::Lost(Loss::Overran)),
            Some((member, Ok(reply))) => (member, reply),
            Some((member, Err(complaint))) => {
                let mut children = self.children.iter_mut();
                let status = children.find(|it| it.0 == member).map(|it| it.1.wait());
                let status = (status.expect("it was started"))
                    .map_or_else(|error| error.to_string(), |it| it.to_string());
                (member, Reply::Lost(cause_of_death(&complaint, &status)))
            }
        }
    }
}

impl Drop for Engines {
    fn drop(&mut self) {
        for (_, child) in &mut self.children {
            let _ = child.kill();
            let _ = child.wait();
        }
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
pub fn run_with_progress(request: &Request, jobs: usize) -> Report {
    let mut line = ProgressLine::default();
    run(request, jobs, |progress| line.show(progress))
}
