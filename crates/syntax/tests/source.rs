use photofinish_report::recording::Span;
use photofinish_report::source::{Source, StatementKind as Kind};
use photofinish_syntax::source_facts;

/// The first place where `text` stands on the line.
fn span(source: &Source, line: u32, text: &str) -> Span {
    let (before, _) = source.line(line).unwrap().text.split_once(text).unwrap();
    let column = before.chars().count() as u32;
    Span {
        line,
        column,
        end_line: line,
        end_column: column + text.chars().count() as u32,
    }
}

#[test]
fn brackets_strings_and_backslashes_carry_a_statement_on() {
    let source =
        source_facts("a = f(  # (\n    1,\n)\n\n# alone\nb = '''#\n''' \\\n    + 'é#'  # '\n");
    let extents = source
        .statements
        .iter()
        .map(|it| (it.span.line, it.span.end_line));
    assert_eq!(Vec::from_iter(extents), [(1, 3), (6, 8)]);
    let code = source
        .lines
        .iter()
        .map(|line| line.text[..line.code_length].trim());
    assert_eq!(
        Vec::from_iter(code),
        ["a = f(", "1,", ")", "", "", "b = '''#", "'''", "+ 'é#'"]
    );
    let hugging = (1..=8).filter(|&line| source.line(line).unwrap().hugs);
    assert_eq!(Vec::from_iter(hugging), [2, 3]);
    assert_eq!(source.statement(5), None);
}

#[test]
fn a_statement_is_known_by_its_head() {
    let source = source_facts(
        "import a\n@b\n@c\nasync def f():\n    async with x as y: z = 1\n    async for i in y: pass\n\
         if a: a += 1\nelif b: pass\nelse: a = 2\niffy = 1\niffy += 1\n",
    );
    let kinds = source.statements.iter().map(|statement| statement.kind);
    let mut expected = vec![Kind::Definition; 4];
    expected.extend([
        Kind::With,
        Kind::For,
        Kind::Condition,
        Kind::Condition,
        Kind::Other,
    ]);
    expected.extend([Kind::Assignment, Kind::Update]);
    assert_eq!(Vec::from_iter(kinds), expected);
}

#[test]
fn only_variables_count_as_targets_and_inputs() {
    let source = source_facts("a, b.c, d[e], *f = g(h.i, j=k, m='n = lambda') + f'{o}'\n");
    let statement = &source.statements[0];
    assert_eq!(statement.targets, ["a", "f"]);
    assert_eq!(statement.inputs, ["g", "h", "k", "o"]);
    assert!(!statement.has_lambda);
    let mut all = Vec::from_iter(statement.variables().map(|(name, _)| name));
    all.sort_unstable();
    assert_eq!(all, ["a", "b", "d", "e", "f", "g", "h", "k", "o"]);
}

#[test]
fn a_target_is_local_only_in_a_function_that_does_not_declare_it() {
    let source = source_facts(
        "a = 1\nclass C:\n    b = 1\n    def f():\n        global c\n        c = d = 1\n",
    );
    let locals = source.statements.iter().flat_map(|it| &it.local_targets);
    assert_eq!(Vec::from_iter(locals), ["d"]);
}

#[test]
fn a_call_is_found_by_its_name_with_its_receiver() {
    let source = source_facts("é=locks[i + 1].acquire()  # sleep(1)\nsleep(1)\n");
    let receivers = source.calls(1, "acquire").map(|span| source.text(span?));
    assert_eq!(Vec::from_iter(receivers), [Some("locks[i + 1]".into())]);
    assert_eq!(
        [1, 2].map(|line| source.calls(line, "sleep").count()),
        [0, 1]
    );
}

#[test]
fn two_expressions_are_enclosed_by_whole_statements_of_one_function() {
    let source = source_facts(
        "def f():\n    a\n    if b:\n        c\n        d\n    else:\n        e\ndef g():\n    h\n    k(lambda: n)\n",
    );
    let lines = |(line, text), (other_line, other_text)| {
        let found = source.enclosing(
            span(&source, line, text),
            span(&source, other_line, other_text),
        );
        found.map(|span| span.line..=span.end_line)
    };
    assert_eq!(lines((5, "d"), (4, "c")), Some(4..=5));
    assert_eq!(lines((3, "b"), (4, "c")), Some(3..=7));
    assert_eq!(lines((2, "a"), (7, "e")), Some(2..=7));
    assert_eq!(lines((2, "a"), (9, "h")), None);
    assert_eq!(lines((9, "h"), (10, "n")), None);
}

#[test]
fn any_text_has_facts_that_fit_its_lines() {
    let pieces = [
        "a", " = ", "f(", ")", "\n", "    ", "if a:", "#é", "'''", "\\", "f'{a}'", ";", "\u{c}",
        "def f():",
    ];
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..10))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        let source = source_facts(&text);
        assert_eq!(source.lines.len(), text.lines().count(), "{text:?}");
        assert!(
            source
                .lines
                .iter()
                .all(|line| line.text.is_char_boundary(line.code_length)),
            "{text:?}"
        );
        assert!(
            source
                .statements
                .is_sorted_by(|one, next| one.span.end_line < next.span.line),
            "{text:?}"
        );
    }
}
