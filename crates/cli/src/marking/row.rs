//! All that is kept of one submission. Its text is already inert.

use std::path::Path;

use photofinish_course::Goal;
use photofinish_explain::export;
use photofinish_explain::view::{self, Layout, Level, inert};
use photofinish_explain::words::clip;
use photofinish_report::lines::said;
use photofinish_report::{Report, Verdict};
use serde::Serialize;

use crate::arguments::{Check, Format};
use crate::script::Script;
use crate::{ERROR, INCONCLUSIVE, link, status_of};

const LONGEST_NAME: usize = 120;
const WIDEST_COLUMN: usize = 40;
const LONGEST_SENTENCE: usize = 400;
const STORY_LINES: usize = 150;
const STORY_WIDTH: usize = 100;

pub struct Row {
    pub name: String,
    pub verdict: Verdict,
    /// What the command would exit with for it alone.
    pub status: u8,
    /// A few words that are the same for the same mistake. Empty if it passes.
    pub mistake: String,
    pub sentence: String,
    pub story: String,
    pub link: Option<String>,
    pub marks: Option<Marks>,
    pub json: String,
}

#[derive(Serialize)]
pub struct Marks {
    pub exercise: String,
    pub goals: Vec<Mark>,
}

#[derive(Serialize)]
pub struct Mark {
    goal: Goal,
    met: bool,
    /// Why not.
    remark: String,
    /// The verdict that left it unmet.
    #[serde(skip)]
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
struct Json<'a> {
    file: &'a str,
    #[serde(flatten)]
    report: &'a Report,
    #[serde(flatten)]
    marks: Option<&'a Marks>,
}

impl Mark {
    pub fn met(goal: Goal) -> Self {
        Self {
            met: true,
            ..Self::unmet(goal, String::new())
        }
    }

    pub fn unmet(goal: Goal, remark: String) -> Self {
        Self {
            goal,
            met: false,
            remark,
            verdict: None,
        }
    }

    pub fn by_verdict(goal: Goal, report: &Report) -> Self {
        Self {
            verdict: Some(report.verdict).filter(|_| goal != Goal::Break),
            ..Self::unmet(goal, sentence(report))
        }
    }
}

impl Marks {
    /// "1 of 2"
    pub fn score(&self) -> String {
        let met = self.goals.iter().filter(|it| it.met).count();
        format!("{met} of {}", self.goals.len())
    }

    /// The goal that is hardest to meet says most.
    fn worst(&self) -> Option<&Mark> {
        self.goals
            .iter()
            .filter(|it| !it.met)
            .max_by_key(|it| it.goal)
    }
}

impl Row {
    pub fn new(
        file: &Path,
        report: &Report,
        mut script: Script,
        marks: Option<Marks>,
        arguments: &Check,
    ) -> Self {
        let output = &arguments.output;
        if !output.show_secrets {
            script.mask();
        }
        let (status, mistake, sentence) = match marks.as_ref().map(Marks::worst) {
            Some(None) => (0, String::new(), "Every goal is met.".into()),
            Some(Some(unmet))
                if unmet.goal != Goal::Prove || unmet.verdict != Some(report.verdict) =>
            {
                let status = unmet
                    .verdict
                    .map(status_of)
                    .filter(|it| [ERROR, INCONCLUSIVE].contains(it));
                let mistake = match unmet.goal {
                    Goal::Break => "Not broken by hand",
                    Goal::Fail => "Not made to fail",
                    Goal::Prove => "Not a fix",
                };
                (status.unwrap_or(1), mistake.into(), unmet.remark.clone())
            }
            _ => (status_of(report.verdict), mistake(report), sentence(report)),
        };
        let json = Json {
            file: &file.to_string_lossy(),
            report,
            marks: marks.as_ref(),
        };
        let link = output.base.as_ref().filter(|_| !script.source.is_empty());
        Self {
            name: name_of(file),
            verdict: report.verdict,
            status,
            mistake: inert(&mistake),
            sentence: clip(&inert(&sentence), LONGEST_SENTENCE),
            story: story(report, &script, arguments),
            link: link.and_then(|base| link::to_finding(&script, report, base)),
            json: match output.format() {
                Format::Json => export::json_line(&json),
                _ => String::new(),
            },
            marks,
        }
    }

    /// For a terminal, where the longest name has `width` characters.
    pub fn line(&self, width: usize, level: Level) -> String {
        let (width, verdict) = (width.min(WIDEST_COLUMN), self.verdict.name());
        let score = self
            .marks
            .as_ref()
            .map(|it| format!("{} goals  ", it.score()));
        let start = format!(
            "{:width$}  {verdict:12}  {}",
            self.name,
            score.unwrap_or_default()
        );
        match level {
            Level::Quiet => format!("{}\n", start.trim_end()),
            Level::Verbose if self.status != 0 => {
                format!("{start}{}\n\n{}\n\n", self.mistake, self.story)
            }
            _ if self.mistake.is_empty() => format!("{start}{}\n", self.sentence),
            _ => format!("{start}{}: {}\n", self.mistake, self.sentence),
        }
    }
}

pub fn name_of(file: &Path) -> String {
    let name = inert(&file.to_string_lossy());
    match name.contains("://") {
        true => clip(&name, LONGEST_NAME),
        false => name,
    }
}

fn mistake(report: &Report) -> String {
    match (report.verdict, report.findings.first()) {
        (Verdict::Safe, _) => String::new(),
        (Verdict::Error, _) => "Cannot be run".into(),
        (_, None) => "Not proved".into(),
        (_, Some(finding)) => finding.title.clone(),
    }
}

fn sentence(report: &Report) -> String {
    match (&report.error, report.findings.first()) {
        (Some(error), _) => match error.line {
            Some(line) => format!(
                "{} (line {})",
                error.message,
                said(line, error.file.as_deref())
            ),
            None => error.message.clone(),
        },
        (_, Some(finding)) => finding.summary.clone(),
        _ => report.coverage.clone(),
    }
}

fn story(report: &Report, script: &Script, arguments: &Check) -> String {
    let layout = Layout {
        view: arguments.output.view,
        level: Level::Normal,
        width: STORY_WIDTH,
        source: &script.source,
        world: Some(&script.world),
        file: &script.name,
        options: &script.options,
    };
    let whole = view::report(report, &layout).plain();
    let mut lines = whole.lines();
    let mut kept = Vec::from_iter(lines.by_ref().take(STORY_LINES));
    kept.extend(lines.next().map(|_| "…"));
    kept.join("\n")
}
