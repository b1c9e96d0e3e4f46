//! One page for a class: the submissions by mistake, commonest first, and then each one's story.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use photofinish_explain::export::escape_xml as escape;

use super::row::Row;
use super::summaries::tally;

const STYLE: &str = include_str!("report.css");

type Numbered<'a> = (usize, &'a Row);

pub fn page(rows: &[Row]) -> String {
    let mut groups: BTreeMap<&str, Vec<Numbered<'_>>> = BTreeMap::new();
    for (row, number) in rows.iter().zip(1..) {
        groups.entry(&row.mistake).or_default().push((number, row));
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(mistake, rows)| (mistake.is_empty(), Reverse(rows.len())));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Submissions, checked by Photofinish</title>\n<style>\n{STYLE}</style>\n\
         <main>\n<h1>Submissions</h1>\n<p>{}</p>\n{}<h2>Stories</h2>\n{}</main>\n</html>\n",
        tally(rows),
        String::from_iter(groups.iter().map(|(mistake, rows)| group(mistake, rows))),
        String::from_iter(rows.iter().zip(1..).map(|(row, number)| story(number, row)))
    )
}

fn group(mistake: &str, rows: &[Numbered<'_>]) -> String {
    let line = |(number, row): &Numbered<'_>| {
        format!(
            "<tr id=\"row-{number}\"><th scope=\"row\"><a href=\"#story-{number}\">{}</a></th><td>{}</td><td>{}</td></tr>\n",
            escape(&row.name),
            row.verdict.name(),
            escape(&row.sentence)
        )
    };
    let (class, title) = match mistake {
        "" => ("passed", "Passed".into()),
        _ => ("mistake", escape(mistake)),
    };
    format!(
        "<details class=\"{class}\" open><summary><h2>{title} <span>{}</span></h2></summary>\n<table>\n{}</table></details>\n",
        rows.len(),
        String::from_iter(rows.iter().map(line))
    )
}

fn story(number: usize, row: &Row) -> String {
    let link = (row.link.as_ref())
        .map(|it| format!(" · <a href=\"{}\">Open in Photofinish</a>", escape(it)));
    let goals = row
        .marks
        .as_ref()
        .map(|it| format!("<p>{} goals. {}</p>", it.score(), escape(&row.sentence)));
    format!(
        "<article id=\"story-{number}\"><h3>{}</h3>{}<pre>{}</pre><p><a href=\"#row-{number}\">Back to its row</a>{}</p></article>\n",
        escape(&row.name),
        goals.unwrap_or_default(),
        escape(&row.story),
        link.unwrap_or_default()
    )
}
