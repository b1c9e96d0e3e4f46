//! The rows for a spreadsheet, for a CI system, and in one sentence.

use photofinish_explain::export::escape_xml;
use photofinish_explain::view::inert;
use photofinish_explain::words::count;
use photofinish_report::Verdict;

use super::row::Row;
use crate::ERROR;

/// "120 of 200 submissions passed. Verdicts: 60 fails, 20 deadlock, 120 safe."
pub fn tally(rows: &[Row]) -> String {
    let verdicts = Verdict::ALL.into_iter().filter_map(|verdict| {
        let number = rows.iter().filter(|it| it.verdict == verdict).count();
        (number > 0).then(|| format!("{number} {}", verdict.name()))
    });
    format!(
        "{} of {} passed. Verdicts: {}.",
        rows.iter().filter(|it| it.status == 0).count(),
        count(rows.len(), "submission"),
        Vec::from_iter(verdicts).join(", ")
    )
}

pub fn csv(rows: &[Row]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let heading = [
        "file", "passed", "verdict", "mistake", "sentence", "exercise", "goals",
    ];
    let records = rows.iter().map(|row| {
        let marks = row.marks.as_ref();
        let (exercise, score) = marks
            .map(|it| (inert(&it.exercise), it.score()))
            .unwrap_or_default();
        let passed = if row.status == 0 { "yes" } else { "no" };
        let cells = [
            &row.name,
            passed,
            row.verdict.name(),
            &row.mistake,
            &row.sentence,
            &exercise,
            &score,
        ];
        cells.map(as_text)
    });
    for record in [heading.map(String::from)].into_iter().chain(records) {
        writer.write_record(record).expect("memory can be written");
    }
    let bytes = writer.into_inner().expect("memory can be written");
    String::from_utf8(bytes).expect("every cell is text")
}

/// A spreadsheet would work out a cell that begins as a formula does.
fn as_text(cell: &str) -> String {
    match cell.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{cell}"),
        false => cell.into(),
    }
}

pub fn junit(rows: &[Row]) -> String {
    let errors = rows.iter().filter(|it| it.status == ERROR).count();
    let failures = rows.iter().filter(|it| it.status != 0).count() - errors;
    let counts = format!(
        r#"tests="{}" failures="{failures}" errors="{errors}""#,
        rows.len()
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n\
         <testsuite name=\"photofinish\" {counts}>\n{}</testsuite>\n</testsuites>\n",
        String::from_iter(rows.iter().map(test_case))
    )
}

fn test_case(row: &Row) -> String {
    let start = format!(
        r#"<testcase classname="photofinish" name="{}""#,
        escape_xml(&row.name)
    );
    let element = match row.status {
        0 => return format!("{start}/>\n"),
        ERROR => "error",
        _ => "failure",
    };
    format!(
        "{start}><{element} type=\"{}\" message=\"{}: {}\">{}</{element}></testcase>\n",
        row.verdict.name(),
        escape_xml(&row.mistake),
        escape_xml(&row.sentence),
        escape_xml(&row.story)
    )
}
