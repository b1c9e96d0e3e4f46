//! A script in somebody's docs: its settings, its check, and what readers are shown.

use std::fmt::Write;

use clap::{Args, FromArgMatches};
use photofinish_explain::view::{self, Layout, Level, View, inert};
use photofinish_protocol::Request;
use photofinish_report::options::Options;
use photofinish_report::world::World;
use photofinish_report::{Report, Verdict};

use crate::arguments::{one_of, seconds};
use crate::given::Given;
use crate::script::Script;
use crate::supervise;

/// Fits the text column of the usual themes.
const WIDTH: usize = 78;
const VIEWS: [&str; 6] = ["columns", "lines", "chapters", "diff", "schedule", "play"];
/// Themes style only their own markup for code, and their scripts rewrite it.
const PRE: &str = r#"<pre style="overflow-x:auto;margin:1em 0;white-space:pre;line-height:1.3">"#;

#[derive(Debug, Args)]
pub struct Settings {
    /// Fail unless the verdict is this one [default: fail only on an error]
    #[arg(long, value_name = "VERDICT", value_parser = one_of(&Verdict::ALL, Verdict::name))]
    expect: Option<Verdict>,
    /// Open in this view
    #[arg(long, value_parser = VIEWS)]
    view: Option<String>,
    /// Do not let readers edit the script
    #[arg(long)]
    readonly: bool,
    /// Use this theme, rather than follow the host's
    #[arg(long, value_parser = ["light", "dark", "system"])]
    theme: Option<String>,
    /// Stop searching after this many runs
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    executions: u64,
    /// Give up after this long
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = seconds)]
    seconds: f64,
    /// Fixes the search's choices and the values of `random`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    pub given: Given,
}

impl Settings {
    /// Reads what follows the name of a fence: `expect=fails readonly`, or `expect=fails,readonly`.
    pub fn of_words(text: &str) -> Result<Self, String> {
        let command = clap::Command::new("photofinish").no_binary_name(true);
        let command = Self::augment_args(command);
        let known: Vec<_> = command
            .get_arguments()
            .map(|it| it.get_long().unwrap_or("args"))
            .collect();
        let (mut flags, mut arguments) = (Vec::new(), vec!["--".to_owned()]);
        for word in words(text, &[' ', '\t', ',']) {
            if !known.contains(&word.split('=').next().unwrap_or(&word)) {
                return Err(format!(
                    "\"{word}\" is not a setting. The settings are {}, as in expect=fails.",
                    known.join(", ")
                ));
            }
            if let Some(given) = word.strip_prefix("args=") {
                arguments.extend(words(given, &[' ', '\t', '\n']));
                continue;
            }
            // MyST's options are YAML, where a flag has a value.
            match word.to_ascii_lowercase().strip_prefix("readonly=") {
                Some("true" | "yes" | "on") => flags.push("--readonly".to_owned()),
                Some("false" | "no" | "off") => {}
                _ => flags.push(format!("--{word}")),
            }
        }
        let matches = command.try_get_matches_from(flags.into_iter().chain(arguments));
        let settings = matches.and_then(|matches| Self::from_arg_matches(&matches));
        settings.map_err(|error| {
            let error = error.to_string().replace("'--", "'");
            let reason = error.lines().take_while(|line| !line.is_empty());
            let reason = reason.map(str::trim).collect::<Vec<_>>().join(" ");
            format!(
                "A setting is wrong: {}.",
                reason.trim_start_matches("error: ")
            )
        })
    }
}

/// Quotes keep a word whole, and are dropped.
fn words(text: &str, separators: &[char]) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut quote = None;
    for letter in text.chars() {
        match quote {
            Some(open) if letter == open => quote = None,
            None if ['"', '\''].contains(&letter) => quote = Some(letter),
            None if separators.contains(&letter) => words.push(String::new()),
            _ => words.last_mut().expect("it starts with one").push(letter),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

pub struct Snippet<'a> {
    pub script: String,
    world: World,
    settings: &'a Settings,
    report: Report,
}

impl<'a> Snippet<'a> {
    pub fn check(script: Script, settings: &'a Settings) -> Self {
        let (script, world) = (as_the_element_reads(&script.source), script.world);
        let options = Options {
            seed: settings.seed,
            seconds: Some(settings.seconds),
            executions: Some(settings.executions),
            world: world.clone(),
            ..Options::default()
        };
        let request = Request::for_report(script.clone(), None, options);
        let mut report = supervise::run(&request, 1, |_| {});
        // The same docs then build to the same bytes.
        report.search.seconds = 0.0;
        Self {
            script,
            world,
            settings,
            report,
        }
    }

    /// Why the docs must not be built, if so: a sentence, and then the explanation.
    pub fn objection(&self) -> Option<String> {
        let verdict = self.report.verdict;
        let sentence = match self.settings.expect {
            _ if self.script.trim().is_empty() => return Some("The script is empty.\n".into()),
            Some(expected) if expected != verdict => format!(
                "The verdict is {}, but {} was expected.",
                verdict.name(),
                expected.name()
            ),
            None if verdict == Verdict::Error => "The script cannot be run.".into(),
            _ => return None,
        };
        Some(format!("{sentence}\n\n{}", self.text()))
    }

    /// Whether it must be checked again when something other than its own text changes.
    pub fn has_files(&self) -> bool {
        !self.world.files.is_empty() || !self.world.replies.is_empty()
    }

    pub fn text(&self) -> String {
        self.lay_out(&self.report, Level::Normal)
    }

    /// On one line and in a `<div>`, so that Markdown leaves it alone.
    pub fn html(&self) -> String {
        let mut html = String::from(r#"<div class="photofinish"><photofinish-race"#);
        if self.settings.readonly {
            html += " readonly";
        }
        for (name, value) in [
            ("view", &self.settings.view),
            ("theme", &self.settings.theme),
        ] {
            if let Some(value) = value {
                let _ = write!(html, r#" {name}="{value}""#);
            }
        }
        if !self.world.is_empty() {
            let world = serde_json::to_string(&self.world).expect("a world is plain data");
            let _ = write!(html, " world='{}'", escape(&world));
        }
        let report = serde_json::to_string(&self.report).expect("a report is plain data");
        let (report, script) = (escape(&report), escape(&self.script));
        let explanation = self.explanation();
        format!(
            "{html} report='{report}'>{PRE}{script}</pre>{explanation}</photofinish-race></div>"
        )
    }

    /// For readers without JavaScript. Sentences are paragraphs, so that they wrap.
    fn explanation(&self) -> String {
        let mut bare = self.report.clone();
        let mut closing = String::new();
        let mut opening = match bare.findings.first_mut() {
            Some(finding) => {
                if let Some(advice) = finding.advice.take() {
                    closing += &paragraph("Fix", &advice);
                }
                closing += &paragraph("GIL", &std::mem::take(&mut finding.gil_note));
                let remarks = std::mem::take(&mut finding.remarks).join(" ");
                paragraph(&finding.title, &finding.summary) + &paragraph("", &remarks)
            }
            None if bare.verdict == Verdict::Safe => paragraph("Safe", &bare.coverage),
            None if bare.verdict == Verdict::Error => return preformatted(&self.text()),
            None => paragraph("Inconclusive", &bare.coverage),
        };
        for sentence in std::mem::take(&mut bare.assumes) {
            opening += &paragraph("Assumes", &sentence);
        }
        if !bare.findings.is_empty() {
            closing += &paragraph("", &std::mem::take(&mut bare.coverage));
        }
        for note in std::mem::take(&mut bare.notes) {
            closing += &paragraph("Note", &note);
        }
        let whole = self.lay_out(&bare, Level::Normal);
        let story = whole.strip_prefix(&self.lay_out(&bare, Level::Quiet));
        opening += &preformatted(story.unwrap_or(&whole));
        opening + &closing
    }

    fn lay_out(&self, report: &Report, level: Level) -> String {
        let asked = |view: &View| Some(view.name()) == self.settings.view.as_deref();
        let layout = Layout {
            view: View::ALL.into_iter().find(asked).unwrap_or_default(),
            level,
            width: WIDTH,
            source: &photofinish_explain::mask_source(&self.script),
            world: None,
            file: "-",
            options: &[],
        };
        let text = view::report(report, &layout).plain();
        // A reader has no file to replay.
        let lines = text.split_inclusive('\n');
        lines
            .filter(|line| !line.starts_with("Reproduce: "))
            .collect()
    }
}

/// `<photofinish-race>` drops leading blank lines and the margin, and the report's lines and
/// columns must be those of what is left.
fn as_the_element_reads(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_blank = |line: &&str| line.trim().is_empty();
    let indent = |line: &str| line.chars().take_while(|it| it.is_whitespace()).count();
    let margin = text
        .lines()
        .filter(|line| !is_blank(line))
        .map(indent)
        .min();
    let lines = text.lines().skip_while(is_blank);
    lines
        .flat_map(|line| line.chars().skip(margin.unwrap_or(0)).chain(['\n']))
        .collect()
}

fn paragraph(label: &str, text: &str) -> String {
    match (escape(label), escape(&inert(text))) {
        (_, text) if text.is_empty() => text,
        (label, text) if label.is_empty() => format!("<p>{text}</p>"),
        (label, text) => format!("<p><strong>{label}:</strong> {text}</p>"),
    }
}

fn preformatted(text: &str) -> String {
    match text.trim_matches('\n') {
        "" => String::new(),
        text => format!("{PRE}{}</pre>", escape(text)),
    }
}

/// For an element's text, or an attribute in single quotes. `{{` would start a directive in mdBook.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for character in text.chars() {
        if "&<>'\n".contains(character) || (previous, character) == ('{', '{') {
            let _ = write!(escaped, "&#{};", u32::from(character));
        } else {
            escaped.push(character);
        }
        previous = character;
    }
    escaped
}
