//! The command line. Its names are a promise: add to them, and never rename or remove one.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use photofinish_explain::view::{Level, View};
use photofinish_report::Verdict;
use photofinish_report::options::{Options, Strategy};

use crate::given::Given;

const EXIT_STATUS: &str = "Exit status: 0 safe, 1 a finding, 2 an error or bad usage, 3 inconclusive.\n\
                           With --expect: 0 if the verdict is that one, otherwise 1.";
const FIX_STATUS: &str = "Exit status: 0 a proved fix or none needed, 1 no fix, 2 an error or bad usage,\n\
                          3 a fix that is only tested, or nothing found in a script that is not proved.";
const EXPORT_STATUS: &str =
    "Exit status: 0 the file was printed, 2 an error, bad usage or nothing to export.";
/// Each may take 1 GiB.
const MOST_USUAL_JOBS: usize = 8;
const MOST_SECONDS: f64 = 1e7;

/// Finds and explains races and deadlocks in threaded Python scripts.
#[derive(Debug, Parser)]
#[command(name = "photofinish", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Search a script's schedules for a bug, and explain it
    #[command(after_help = EXIT_STATUS)]
    Check(Check),
    /// Run one schedule again, and explain it
    #[command(after_help = EXIT_STATUS)]
    Replay(Replay),
    /// Find a patch for a script's bug, check it, and print it as a diff
    #[command(after_help = FIX_STATUS)]
    Fix(Fix),
    /// Print a Python file that forces a finding on CPython, and needs nothing else
    #[command(after_help = EXPORT_STATUS)]
    Export(Export),
    /// List who calls each function, and who reads or writes each variable
    Xref(Xref),
    /// Print a link that opens the script in the playground
    Link(Link),
    #[command(flatten)]
    Packaging(crate::packaging::Command),
    /// The child process that runs the engine. Not for use by hand.
    #[command(hide = true)]
    Engine,
}

#[derive(Debug, Args)]
pub struct Check {
    /// The script or a link to one, or - for standard input. Several, or a folder, get a row each
    #[arg(required = true, value_name = "FILE")]
    pub scripts: Vec<PathBuf>,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub given: Given,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub marking: crate::marking::Arguments,
}

#[derive(Debug, Args)]
pub struct Fix {
    /// The script or a link to one, or - for standard input
    pub file: PathBuf,
    /// Replace the file with the best fix
    #[arg(long)]
    pub write: bool,
    /// Write the fixes as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
    /// Do not mask strings that are named like secrets. The patch itself is never masked
    #[arg(long)]
    pub show_secrets: bool,
    /// Do not use colour, as when NO_COLOR is set
    #[arg(long)]
    pub no_color: bool,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub given: Given,
}

#[derive(Debug, Args)]
pub struct Export {
    /// The script or a link to one, or - for standard input
    pub file: PathBuf,
    /// Force this run [default: that of the link, or else the first finding of a search]
    #[arg(long, value_name = "TEXT")]
    pub schedule: Option<String>,
    /// Write it as a test function
    #[arg(long)]
    pub pytest: bool,
    /// Do not mask strings that are named like secrets
    #[arg(long)]
    pub show_secrets: bool,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub given: Given,
}

#[derive(Debug, Args)]
pub struct Search {
    /// Stop searching after this long [default: 10, or no limit with --executions]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Stop searching after this many runs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    executions: Option<u64>,
    /// How to choose schedules; only auto and dpor can prove a script safe
    #[arg(long, default_value = "auto", value_parser = one_of(&Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    /// For testing the reductions, on scripts too small to need them
    #[arg(long, hide = true, conflicts_with = "strategy")]
    only_reductions: bool,
    /// Fixes the search's choices and the values of `random`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Go on after the first failure, and report each distinct bug
    #[arg(long)]
    all: bool,
    /// Search on this many cores [default: all, up to 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: Option<u8>,
}

#[derive(Debug, Args)]
pub struct Replay {
    /// The script or a link to one, or - for standard input
    pub file: PathBuf,
    /// The schedule from a report [default: that of the link]
    #[arg(long, value_name = "TEXT")]
    pub schedule: Option<String>,
    /// Give up after this long
    #[arg(long, value_name = "S", value_parser = seconds, default_value_t = Options::DEFAULT_SECONDS)]
    seconds: f64,
    #[command(flatten)]
    pub given: Given,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, Args)]
pub struct Xref {
    /// The script or a link to one, or - for standard input
    pub file: PathBuf,
    /// Write JSON, and nothing else
    #[arg(long)]
    pub json: bool,
    /// Do not run the script to see which threads get where, and with which locks
    #[arg(long)]
    pub no_run: bool,
    /// Do not use colour, as when NO_COLOR is set
    #[arg(long)]
    pub no_color: bool,
    #[command(flatten)]
    pub given: Given,
}

#[derive(Debug, Args)]
pub struct Link {
    /// The script or a link to one, or - for standard input
    pub file: PathBuf,
    /// The address of the playground
    #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
    pub base: String,
    /// Open on this run, rather than on what a search finds
    #[arg(long, value_name = "TEXT")]
    pub schedule: Option<String>,
    /// Open in this view
    #[arg(long, value_parser = one_of(&View::ALL, View::name))]
    pub view: Option<View>,
    /// Open at this step of the story
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub step: Option<u32>,
    #[command(flatten)]
    pub given: Given,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Write the report as JSON, and nothing else
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// How to lay out the story
    #[arg(long, default_value = "columns", value_parser = one_of(&View::ALL, View::name))]
    pub view: View,
    /// Exit with 0 if the verdict is this one, otherwise 1
    #[arg(long, value_name = "VERDICT", value_parser = one_of(&Verdict::ALL, Verdict::name))]
    pub expect: Option<Verdict>,
    /// Keep only the innermost N frames of each backtrace
    #[arg(long, value_name = "N")]
    max_frames: Option<usize>,
    /// Do not mask strings that are named like secrets
    #[arg(long)]
    pub show_secrets: bool,
    /// In Markdown and in --html, link to the playground at this address
    #[arg(long, value_name = "URL")]
    pub base: Option<String>,
    /// Do not use colour, as when NO_COLOR is set
    #[arg(long)]
    pub no_color: bool,
    /// Only say what went wrong
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
    /// Show every step, library frames and local variables
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Svg,
}

impl Check {
    pub fn options(&self) -> Options {
        self.output.with(self.search.options())
    }
}

impl Search {
    pub fn jobs(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or(cores.min(MOST_USUAL_JOBS), usize::from)
    }

    pub fn options(&self) -> Options {
        // A budget in runs alone gives the same report on any machine.
        let usual = self
            .executions
            .is_none()
            .then_some(Options::DEFAULT_SECONDS);
        Options {
            strategy: if self.only_reductions {
                Strategy::Reductions
            } else {
                self.strategy
            },
            seed: self.seed,
            seconds: self.seconds.or(usual),
            executions: self.executions,
            all: self.all,
            ..Options::default()
        }
    }
}

impl Replay {
    pub fn options(&self) -> Options {
        self.output.with(Options {
            seconds: Some(self.seconds),
            ..Options::default()
        })
    }
}

impl Output {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub fn level(&self) -> Level {
        match (self.quiet, self.verbose) {
            (true, _) => Level::Quiet,
            (_, true) => Level::Verbose,
            _ => Level::Normal,
        }
    }

    fn with(&self, options: Options) -> Options {
        Options {
            max_frames: self.max_frames,
            show_secrets: self.show_secrets,
            ..options
        }
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= MOST_SECONDS);
    seconds.ok_or_else(|| format!("give a number above 0, and at most {MOST_SECONDS}"))
}

pub fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(move |chosen| {
        all.iter()
            .copied()
            .find(|&value| name(value) == chosen)
            .ok_or("not a possible value")
    })
}
