//! A report as a document to paste elsewhere. Text from the script stays text in each format.

use std::collections::BTreeMap;
use std::fmt::Write;

use photofinish_report::world::{Contents, World};
use photofinish_report::{Report, Tone};
use unicode_width::UnicodeWidthStr;

use super::view::{self, Ink, Layout, Level, inert, is_unruly};

/// Indented, and safe to print: what JSON would let through to a terminal is escaped too.
pub fn json(data: &impl serde::Serialize) -> String {
    printable(&serde_json::to_string_pretty(data).expect("plain data"))
}

/// The same, on one line.
pub fn json_line(data: &impl serde::Serialize) -> String {
    printable(&serde_json::to_string(data).expect("plain data"))
}

fn printable(json: &str) -> String {
    let mut text = String::new();
    for character in json.chars() {
        if is_unruly(character) || ('\u{7f}'..='\u{9f}').contains(&character) {
            let _ = write!(text, "\\u{:04x}", character as u32);
        } else {
            text.push(character);
        }
    }
    text + "\n"
}

/// For a bug report: the sentence, the story, the script with its files, and `link` if there is one.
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
        text += &listing("python", layout.source);
    }
    if let Some(world) = layout.world {
        text += &given(world);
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

/// The files and the replies. A package is only named, as it would bury the report.
fn given(world: &World) -> String {
    const MOST_BYTES: usize = 10_000;
    let mut groups: BTreeMap<&str, Vec<(&String, &Contents)>> = BTreeMap::new();
    for (name, contents) in &world.files {
        let top = name.split_inclusive('/').next().unwrap_or(name);
        groups.entry(top).or_default().push((name, contents));
    }
    let (mut text, mut room, mut named) = (String::new(), MOST_BYTES, Vec::new());
    for (top, files) in groups {
        let size: usize = files.iter().map(|(name, it)| name.len() + it.size()).sum();
        if size > room
            || top.ends_with(".dist-info/")
            || files.iter().any(|it| it.1.text().is_none())
        {
            named.push(escape_markdown(top));
            continue;
        }
        room -= size;
        for (name, contents) in files {
            let language = if name.ends_with(".py") {
                "python"
            } else {
                "text"
            };
            let listing = listing(language, contents.text().unwrap_or_default());
            let _ = write!(text, "File {}:\n\n{listing}", escape_markdown(name));
        }
    }
    match world.replies.len() {
        0 => {}
        size if size > room => named.push("replies".into()),
        _ => text += &format!("Replies:\n\n{}", listing("json", &world.replies)),
    }
    if !named.is_empty() {
        let _ = write!(text, "Also given: {}\n\n", named.join(", "));
    }
    text
}

fn listing(language: &str, text: &str) -> String {
    let keep_tabs = |line: &str| line.split('\t').map(inert).collect::<Vec<_>>().join("\t");
    let lines = text.trim_start_matches('\u{feff}').lines().map(keep_tabs);
    fenced(language, &lines.collect::<Vec<_>>().join("\n"))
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

/// For the text of an element, or of an attribute in double quotes, in XML or HTML.
pub fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
