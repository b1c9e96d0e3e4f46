//! The actual values of the parts of the statement that raised.

use photofinish_report::recording::{ExceptionKind, Frame, Op, Path, Span, Value};
use photofinish_report::source::{Expression, Form, Source, StatementKind};

use super::origin::Origin;
use super::timeline::{Timeline, extent};

pub struct Operand<'a> {
    /// A place's name, or an expression as the script has it.
    pub label: String,
    pub value: &'a Value,
    /// The place, or the one that the expression starts from.
    path: Option<Path>,
    is_place: bool,
}

/// In the order they were last used, without those whose text says nothing.
pub fn operands<'a>(
    run: &Timeline<'a>,
    frame: &'a Frame,
    origin: &Origin,
    raised: ExceptionKind,
) -> Vec<Operand<'a>> {
    let mut found = Operands::default();
    let mentioned = mentioned(run.source, frame.span);
    // The backtrace has the arguments.
    let arguments = (frame.arguments.iter())
        .filter(|argument| raised == ExceptionKind::Assertion && argument.name != "self");
    for local in arguments.chain(&frame.locals) {
        if mentioned.contains(&local.name.as_str()) {
            found.set_place(Path::of(&local.name), &local.value);
        }
    }
    let whole = run.source.text(frame.span);
    for &at in &origin.statement {
        let event = &run.events[at];
        let in_call = run.line(at) != run.first_line(frame.span.line);
        let part = if in_call {
            run.contended(at)
        } else {
            frame.span.covers(event.span)
        };
        if !part || event.library || !run.is_data(at) || !(event.reads() || event.raised) {
            continue;
        }
        let path = run.path(at);
        // The container may have changed since its variable was read.
        if let Some(container) = path
            .container()
            .filter(|_| event.value.is_some() || run.contended(at))
        {
            found.forget(&container.to_string());
        }
        if let Some(value) = event
            .value
            .as_deref()
            .filter(|_| run.is_named(at) && !path.is_namespace())
        {
            found.set_place(path, value);
        }
        if let (Some(result), Op::Read, false) = (event.result.as_deref(), event.op, in_call) {
            let worked_out = worked_out(run.source, event.span, result);
            if let Some(operand) = worked_out.filter(|it| Some(&it.label) != whole.as_ref()) {
                found.set(operand);
            }
        }
    }
    found.without_owners()
}

#[derive(Default)]
struct Operands<'a>(Vec<Operand<'a>>);

impl<'a> Operands<'a> {
    fn forget(&mut self, label: &str) {
        self.0.retain(|earlier| earlier.label != label);
    }

    fn set(&mut self, operand: Operand<'a>) {
        self.forget(&operand.label);
        if !operand.value.kind.is_opaque() {
            self.0.push(operand);
        }
    }

    fn set_place(&mut self, path: Path, value: &'a Value) {
        self.set(Operand {
            label: path.to_string(),
            value,
            path: Some(path),
            is_place: true,
        });
    }

    /// An object says less than the part of it that was used.
    fn without_owners(mut self) -> Vec<Operand<'a>> {
        let used: Vec<Path> = self.0.iter().filter_map(|it| it.path.clone()).collect();
        let is_owner = |path: &Path| used.iter().any(|part| part.is_attribute_of(path));
        self.0
            .retain(|it| !(it.is_place && it.path.as_ref().is_some_and(is_owner)));
        self.0
    }
}

/// The variables of the expression or, if it is on several lines, of its statement.
fn mentioned(source: &Source, span: Span) -> Vec<&str> {
    let Some(statement) = source.statement(span.line) else {
        return Vec::new();
    };
    let (on_one_line, lines) = (span.line == span.end_line, extent(source, span.line));
    if statement.kind == StatementKind::For
        && (!on_one_line || span.start() == statement.span.start())
    {
        return statement.inputs.iter().map(String::as_str).collect();
    }
    let within = |at: Span| {
        if on_one_line {
            span.covers(at)
        } else {
            lines.contains(&at.line)
        }
    };
    let variables = statement.variables();
    variables
        .filter(|&(_, at)| within(at))
        .map(|(name, _)| name)
        .collect()
}

/// The expression with its result, unless it only names a place, whose value is shown anyway.
fn worked_out<'a>(source: &Source, span: Span, value: &'a Value) -> Option<Operand<'a>> {
    let all = source.statement(span.line)?.expressions.iter();
    let mut parts = all.filter(|part| span.covers(part.span));
    parts
        .clone()
        .find(|part| !matches!(part.form, Form::Name(_)))?;
    let is_last_call =
        |part: &Expression| matches!(part.form, Form::Call { .. }) && part.span.end() == span.end();
    let ends_in_call = parts.clone().any(is_last_call);
    let path = parts.find_map(|part| match &part.form {
        Form::Name(path) if part.span.start() == span.start() && !ends_in_call => {
            Some(path.clone())
        }
        _ => None,
    });
    Some(Operand {
        label: source.text(span)?,
        value,
        path,
        is_place: false,
    })
}
