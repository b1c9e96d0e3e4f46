//! A report as a document to paste elsewhere. Text from the script stays text in each format.

use std::fmt::Write;

use photofinish_report::{Report, Tone};
use unicode_width::UnicodeWidthStr;

use super::view::{self, Ink, Layout, Level, inert, is_unruly};

/// Indented, and safe to print: what JSON would let through to a terminal is escaped too.
pub fn json(data: &impl serde::Serialize) -> String {
    let mut text = String::new();
    for character in serde_json::to_string_pretty(data)
        .expect("plain data")
        .chars()
    {
        if is_unruly(character) || ('\u{7f}'..='\u{9f}').contains(&character) {
            let _ = write!(text, "\\u{:04x}", character as u32);
        } else {
            text.push(character);
        }
    }
    text + "\n"
}

/// For a bug report: the sentence, the story, the script, and `link` if there is one.
pub fn markdown(report: &Report, layout: &Layout<'_>, link: Option<&str>) -> String {
    let mut text = String::new();
    if let Some(finding) = report.findings.first() {
        let _ = write!(
            text,
            "**{}:** {}\n\n",
            finding.title,
            escape_markdown(&finding.summary)
        );
    }
    if layout.level != Level::Quiet || report.findings.is_empty() {
        let mut page = view::report(report, layout);
        if let ([finding], None) = (report.findings.as_slice(), &report.error) {
            let headline = view::headline(finding).wrapped(page.width, 0).len();
            page.lines.drain(..headline);
        }
        text += &fenced("text", page.plain().trim_start_matches('\n'));
    }
    if !layout.source.trim().is_empty() {
        let lines = layout.source.trim_start_matches('\u{feff}').lines();
        let keep_tabs = |line: &str| line.split('\t').map(inert).collect::<Vec<_>>().join("\t");
        text += &fenced(
            "python",
            &lines.map(keep_tabs).collect::<Vec<_>>().join("\n"),
        );
    }
    if let Some(link) = link {
        let target = inert(link)
            .replace('<', "%3C")
            .replace('>', "%3E")
            .replace('\\', "%5C");
        let _ = writeln!(text, "[Open in Photofinish](<{target}>)");
    }
    text.trim_end().to_owned() + "\n"
}

fn fenced(language: &str, code: &str) -> String {
    let longest = code
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{}\n{fence}\n\n", code.trim_end())
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in inert(text).chars() {
        if r"\`*_[]<>&|~$@#!".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    // Some renderers turn a bare address into a link.
    escaped.replace("://", r"\://").replace("www.", r"www\.")
}

/// The sentence and the story, for a slide.
pub fn svg(report: &Report, layout: &Layout<'_>) -> String {
    const CELL: usize = 9;
    const ROW: usize = 22;
    const MARGIN: usize = 24;
    let mut page = view::picture(report, layout);
    while page.lines.pop_if(|line| line.pieces.is_empty()).is_some() {}
    let width = page
        .lines
        .iter()
        .map(|line| line.width())
        .max()
        .unwrap_or(0)
        * CELL
        + 2 * MARGIN;
    let height = page.lines.len() * ROW + 2 * MARGIN;
    let title = report
        .findings
        .first()
        .map_or(report.verdict.name(), |finding| &finding.summary);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-size=\"15\" xml:space=\"preserve\" \
         font-family=\"ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#fff\"/>\n",
        escape_xml(&inert(title))
    );
    for (row, line) in page.lines.iter().enumerate() {
        let (mut left, top) = (MARGIN, MARGIN + row * ROW);
        for (ink, piece) in &line.pieces {
            let text = piece.trim_matches(' ');
            let x = left + (piece.len() - piece.trim_start_matches(' ').len()) * CELL;
            let length = text.width() * CELL;
            left += piece.width() * CELL;
            if text.is_empty() {
                continue;
            }
            if matches!(ink, Ink::Access(_, true)) {
                let (x, width) = (x - 3, length + 6);
                let _ = writeln!(
                    svg,
                    r##"<rect x="{x}" y="{top}" width="{width}" height="{ROW}" rx="4" fill="#fff3c4"/>"##
                );
            }
            let (colour, weight) = paint(*ink);
            let _ = writeln!(
                svg,
                r#"<text x="{x}" y="{}" textLength="{length}" fill="{colour}" font-weight="{weight}">{}</text>"#,
                top + 16,
                escape_xml(text)
            );
        }
    }
    svg + "</svg>\n"
}

fn paint(ink: Ink) -> (&'static str, u32) {
    let colour = match ink {
        Ink::Plain | Ink::Strong | Ink::Access(Tone::Plain, _) => "#1f2328",
        Ink::Dim => "#59636e",
        Ink::Good => "#116329",
        Ink::Bad | Ink::Access(Tone::Write, _) => "#b3261e",
        Ink::Access(Tone::Read, _) => "#0550ae",
        Ink::Access(Tone::Sync, _) => "#7d4e00",
    };
    let bold = matches!(
        ink,
        Ink::Strong | Ink::Good | Ink::Bad | Ink::Access(_, true)
    );
    (colour, if bold { 700 } else { 400 })
}

fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
