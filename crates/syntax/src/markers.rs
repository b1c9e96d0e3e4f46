//! Comments such as `# photofinish: read`, which give a line a name for use in a schedule.

use ruff_python_ast::token::TokenKind;
use ruff_source_file::LineIndex;
use ruff_text_size::Ranged;

const PREFIXES: [&str; 2] = ["photofinish:", "frontrun:"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Marker {
    pub name: String,
    /// From 1: the comment's own line or, if it stands alone, the next that has code.
    pub line: u32,
}

/// The markers of a script that compiles, in order.
pub fn markers(source: &str) -> Vec<Marker> {
    let Ok(parsed) = ruff_python_parser::parse_module(source) else {
        return Vec::new();
    };
    let lines = LineIndex::from_source_text(source);
    let (mut markers, mut waiting, mut last_code) = (Vec::new(), Vec::new(), 0);
    for token in parsed.tokens().iter() {
        let line = lines.line_index(token.start()).get() as u32;
        match token.kind() {
            TokenKind::Comment => waiting.extend(name_in(&source[token.range()])),
            TokenKind::Newline | TokenKind::NonLogicalNewline => {}
            TokenKind::Indent | TokenKind::Dedent | TokenKind::EndOfFile => {}
            _ => last_code = line,
        }
        if last_code == line {
            markers.extend(waiting.drain(..).map(|name| Marker { name, line }));
        }
    }
    markers
}

fn name_in(comment: &str) -> Option<String> {
    let mut parts = comment.split('#').map(str::trim_start);
    let rest = parts.find_map(|part| PREFIXES.iter().find_map(|word| part.strip_prefix(word)))?;
    let in_name = |c: &char| c.is_alphanumeric() || "_-.".contains(*c);
    let name: String = rest.trim_start().chars().take_while(in_name).collect();
    (!name.is_empty()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::markers;

    #[test]
    fn a_marker_names_its_own_line_or_the_next_and_never_hides_in_a_string() {
        let source = "a = 1  # noqa # photofinish: one\nif a:\n    # frontrun: two\n\n    b = 2\n\
                      c = '# photofinish: no'\n# photofinish: nothing_follows\n";
        let found: Vec<_> = markers(source)
            .into_iter()
            .map(|m| (m.name, m.line))
            .collect();
        assert_eq!(found, [("one".into(), 1), ("two".into(), 5)]);
    }
}
