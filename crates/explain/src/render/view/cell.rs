//! One step as text: its number, its code, what it did, and why it matters.

use photofinish_report::{Op, Step};

use super::page::{Ink, Line, Page};

/// How many digits the step numbers and the line numbers need, and where the accesses line up.
#[derive(Clone, Copy)]
pub struct Digits<'a> {
    steps: &'a [Step],
    /// The file of every step, if they have the same. The script's is `None`.
    only_file: Option<Option<&'a str>>,
    /// Each thread's steps are shown together, so a reader follows them and not the run.
    by_thread: bool,
    step: usize,
    pub line: usize,
    code: usize,
}

impl<'a> Digits<'a> {
    pub fn of(steps: &'a [Step]) -> Self {
        let widest =
            |of: fn(&Step) -> u32| steps.iter().map(of).max().unwrap_or(0).to_string().len();
        let mut files = steps.iter().filter(has_line).map(|it| it.file.as_deref());
        let first = files.next().flatten();
        Self {
            steps,
            only_file: files.all(|file| file == first).then_some(first),
            by_thread: false,
            step: widest(|step| step.number),
            line: widest(|step| step.line),
            code: 0,
        }
    }

    pub fn by_thread(self) -> Self {
        Self {
            by_thread: true,
            ..self
        }
    }

    /// Lines up the accesses that fit beside their code, if they all still do.
    pub fn align(&mut self, steps: &[Step], width: usize) {
        let widths = steps
            .iter()
            .filter(|step| step.op != Op::Fold)
            .map(|step| (code(step, *self).width(), accesses(step).width()));
        let beside = widths.filter(|(code, done)| code + 3 + done <= width);
        let (code, done) = beside.fold((0, 0), |most, (code, done)| {
            (code.max(most.0), done.max(most.1))
        });
        self.code = if code + 3 + done <= width { code } else { 0 };
    }

    /// The step's number, starred if it is one of the conflicting pair.
    pub fn margin(self, step: &Step) -> Line {
        let paired = step.accesses.iter().any(|access| access.marked);
        let (ink, star) = if paired {
            (Ink::Strong, '*')
        } else {
            (Ink::Dim, ' ')
        };
        Line::of(ink, format!("{star} {:>1$}  ", step.number, self.step))
    }

    /// Names the module that the whole story is in, if there is one.
    pub fn heading(self, page: &mut Page) {
        if let Some(Some(file)) = self.only_file {
            page.prose(Line::of(Ink::Dim, format!("All in {file}:")), 2);
        }
    }

    /// The step's file, in a story that has several, unless the step above it was there too.
    pub fn new_file(self, step: &Step) -> Option<Line> {
        if self.only_file.is_some() || !has_line(&step) {
            return None;
        }
        let earlier = &self.steps[..self.steps.partition_point(|it| it.number < step.number)];
        let last = (earlier.iter().filter(has_line))
            .rfind(|it| !self.by_thread || it.column == step.column);
        let file = step.file.as_deref().unwrap_or("the script");
        (last.map(|it| &it.file) != Some(&step.file))
            .then(|| Line::of(Ink::Dim, format!("in {file}:")))
    }

    pub fn margin_width(self) -> usize {
        self.step + 4
    }
}

fn has_line(step: &&Step) -> bool {
    step.line > 0 && step.op != Op::Fold
}

pub fn labelled(page: &mut Page, label: Line, step: &Step, digits: Digits<'_>) {
    let left = label.width();
    if let Some(file) = digits.new_file(step) {
        page.prose(file.indented(left), left + 3);
    }
    let mut label = Some(label);
    for row in cell(step, digits, page.width.saturating_sub(left).max(12)) {
        page.row(label.take().unwrap_or_default().padded(left).then(row));
    }
}

/// The line of the script, what it did, and why it matters.
pub fn cell(step: &Step, digits: Digits<'_>, width: usize) -> Vec<Line> {
    let indent = digits.line + 1;
    let mut rows = Vec::new();
    let mut below = Vec::new();
    if step.op == Op::Fold {
        below.push(fold(step));
    } else if step.line == 0 {
        below.push(accesses(step));
    } else {
        let code = code(step, digits);
        let done = accesses(step);
        if code.width() + 3 + done.width() <= width {
            rows.push(code.padded(digits.code).then(done.indented(3)));
        } else {
            let mut wrapped = code.wrapped(width, indent + 2);
            if wrapped.len() > 2 {
                let rest = wrapped.remove(2);
                wrapped.truncate(2);
                wrapped[1] = wrapped[1].clone().then(rest).clipped(width);
            }
            rows.extend(wrapped);
            if indent + done.width() <= width {
                below.push(done);
            } else {
                below.extend(step.accesses.iter().map(access));
            }
        }
    }
    below.extend(asides(step));
    rows.extend(
        below
            .into_iter()
            .flat_map(|line| line.indented(indent).wrapped(width, indent + 2)),
    );
    rows
}

/// `7`, or `cache.py:7`
pub fn place(line: u32, file: Option<&str>) -> String {
    file.map_or_else(|| line.to_string(), |file| format!("{file}:{line}"))
}

pub fn code(step: &Step, digits: Digits<'_>) -> Line {
    let ink = if step.marked { Ink::Strong } else { Ink::Plain };
    Line::of(Ink::Dim, format!("{:>1$} ", step.line, digits.line)).with(ink, &step.code)
}

fn access(access: &photofinish_report::Access) -> Line {
    Line::of(Ink::Access(access.op.tone(), access.marked), &access.text)
}

pub fn accesses(step: &Step) -> Line {
    let each = step.accesses.iter().map(access);
    each.reduce(|all, next| all.with(Ink::Plain, ", ").then(next))
        .unwrap_or_default()
}

pub fn fold(step: &Step) -> Line {
    Line::of(Ink::Dim, format!("⋮ {}", step.code))
}

pub fn asides(step: &Step) -> impl Iterator<Item = Line> {
    let note = step
        .note
        .as_ref()
        .map(|note| Line::of(Ink::Strong, format!("↑ {note}")));
    let switch = step
        .switch
        .as_ref()
        .map(|switch| Line::of(Ink::Dim, format!("({})", switch.text)));
    note.into_iter().chain(switch)
}
