//! Runs the engine in a child process, as one operation of a script may never return, and running
//! out of memory aborts. Whatever becomes of the child, there is a report.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use photofinish_explain::{Cut, cut_short};
use photofinish_report::Report;
use photofinish_report::options::Progress;

use crate::child::{Job, Message};

/// How long past the time limit the engine may take to explain what it found.
const GRACE: Duration = Duration::from_millis(1700);
const MOST_COMPLAINT_BYTES: u64 = 4096;

pub fn run(job: &Job, mut on_progress: impl FnMut(Progress)) -> Report {
    let started = Instant::now();
    let mut latest = Report::new(job.options.seed);
    let watched = spawn().and_then(|mut child| {
        let watched = watch(&mut child, job, &mut latest, &mut on_progress);
        let _ = child.kill();
        let _ = child.wait();
        watched
    });
    let cut = match watched {
        Ok(None) => return latest,
        Ok(Some(cut)) => cut,
        Err(error) => Cut::Crash(format!("the engine could not be run: {error}")),
    };
    latest.search.seconds = started.elapsed().as_secs_f64();
    cut_short(latest, cut)
}

fn spawn() -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    command
        .arg("engine")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn()
}

/// Keeps `latest` up to date, and says why the engine did not finish, if it did not.
fn watch(
    child: &mut Child,
    job: &Job,
    latest: &mut Report,
    on_progress: &mut impl FnMut(Progress),
) -> io::Result<Option<Cut>> {
    let limit = job.options.seconds;
    let deadline = limit.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds) + GRACE);
    let (Some(input), Some(output), Some(mut errors)) = (
        child.stdin.as_mut(),
        child.stdout.take(),
        child.stderr.take(),
    ) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    writeln!(input, "{}", serde_json::to_string(job)?)?;

    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        let lines = BufReader::new(output).lines().map_while(Result::ok);
        let mut read = lines.filter_map(|line| serde_json::from_str::<Message>(&line).ok());
        read.try_for_each(|message| sender.send(message).ok())
    });
    let complaint = thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = errors
            .by_ref()
            .take(MOST_COMPLAINT_BYTES)
            .read_to_end(&mut bytes);
        let _ = io::copy(&mut errors, &mut io::sink());
        String::from_utf8_lossy(&bytes).into_owned()
    });

    loop {
        let left = deadline.map_or(Duration::MAX, |end| {
            end.saturating_duration_since(Instant::now())
        });
        let message = match left {
            Duration::ZERO => Err(RecvTimeoutError::Timeout),
            _ => messages.recv_timeout(left),
        };
        match message {
            Ok(Message::Progress(progress)) => {
                latest.search.executions = progress.executions;
                latest.search.abandoned = progress.abandoned;
                on_progress(progress);
            }
            Ok(Message::Partial(report)) => *latest = report,
            Ok(Message::Done(report)) => {
                *latest = report;
                return Ok(None);
            }
            Err(RecvTimeoutError::Timeout) => {
                return Ok(Some(Cut::Time(limit.unwrap_or_default())));
            }
            Err(RecvTimeoutError::Disconnected) => {
                let status = child.wait()?;
                let complaint = complaint.join().unwrap_or_default();
                return Ok(Some(cause_of_death(&complaint, &status.to_string())));
            }
        }
    }
}

fn cause_of_death(complaint: &str, status: &str) -> Cut {
    if complaint.contains("memory allocation of") || complaint.contains("capacity overflow") {
        return Cut::Memory;
    }
    let said = complaint
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("note:"));
    let said = said.take(3).collect::<Vec<_>>().join(" ");
    Cut::Crash(if said.is_empty() { status.into() } else { said })
}
