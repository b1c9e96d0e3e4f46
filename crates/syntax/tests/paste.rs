use std::path::Path;

use photofinish_syntax::SourceError;
use photofinish_syntax::paste::{Tidied, decode, tidy};

fn corpus(name: &str) -> Result<Tidied, SourceError> {
    let path = Path::new("../../tests/corpus").join(name);
    tidy(&decode(&std::fs::read(path).unwrap())?)
}

fn refusal(text: &str) -> (String, Option<u32>) {
    let error = tidy(text).unwrap_err();
    (error.message, error.line)
}

#[test]
fn every_mangled_copy_comes_out_as_the_clean_script() {
    let code = |source: &str| -> Vec<String> {
        let lines = source
            .lines()
            .filter(|line| !line.is_empty() && !line.contains("coding"));
        lines.map(|line| line.replace('\t', "    ")).collect()
    };
    let clean = corpus("pasted/no_final_newline.py").unwrap().source;
    for (name, notes) in [
        ("all_indented", 1),
        ("byte_order_mark", 0),
        ("interactive_prompts", 1),
        ("latin1_declared", 0),
        ("markdown_fence", 1),
        ("no_break_spaces", 1),
        ("tabs", 0),
        ("utf16", 0),
        ("windows_line_ends", 0),
    ] {
        let tidied = corpus(&format!("pasted/{name}.py")).unwrap();
        assert_eq!(
            (code(&tidied.source), tidied.notes.len()),
            (code(&clean), notes),
            "{name}"
        );
    }
}

#[test]
fn ambiguous_damage_is_named_with_its_line() {
    for (text, says, line) in [
        ("x = 1\nprint(“a”)\n", "quotation", 2),
        ("x = 1\ny = x – 1\n", "dash", 2),
        ("if 1:\n    print 'a'\n", "print(...)", 2),
        ("if 1: print x\n", "print(...)", 1),
        ("raise ValueError, 'a'\n", "Python 2", 1),
        ("x = 1\ny\0", "null", 2),
        ("import time\n%%time\nx = 1\n", "notebook", 2),
        ("!pip install x\n", "notebook", 1),
        ("In [1]: import time\n", "IPython prompt", 1),
        ("x = 1\nif x &lt; 2:\n    pass\n", "HTML", 2),
        ("1 import time\n2\n3 x = 1\n", "line numbers", 1),
        ("if 1:\n    if 2:\n        a\n\tb\n", "tabs and spaces", 4),
    ] {
        let (message, at) = refusal(text);
        assert!(
            message.contains(says) && at == Some(line),
            "{text:?}: {message} on {at:?}"
        );
    }
}

#[test]
fn an_ordinary_syntax_error_is_left_for_the_compiler() {
    for text in [
        "def f()\n    '“print x”'\n",
        "'''\n>>> f()\n```\n'''\nx = = 1\n",
        "```\n```\n",
    ] {
        assert_eq!(
            tidy(text).unwrap(),
            Tidied {
                source: text.into(),
                notes: vec![]
            }
        );
    }
}

#[test]
fn prose_and_output_are_blanked() {
    let answer = "Here's how:\n```python\nx = 1\n```\nIt prints\n```\n1 2\n```";
    assert_eq!(tidy(answer).unwrap().source, "\n\nx = 1\n\n\n\n\n");
    let console = "Python 3.14.0\n>>> def f():\n    return 1\n\n>>> f()\n1";
    assert_eq!(
        tidy(console).unwrap().source,
        "\ndef f():\n    return 1\n\nf()\n"
    );
}

#[test]
fn tabs_among_spaces_are_read_when_only_one_width_fits() {
    assert_eq!(
        tidy("if 1:\n    a\n\tb\n").unwrap().source,
        "if 1:\n    a\n    b\n"
    );
}

#[test]
fn the_size_limit_is_exact() {
    assert!(tidy(&"#".repeat(200 * 1024)).is_ok());
    assert!(refusal(&"#".repeat(200 * 1024 + 1)).0.contains("200 KB"));
}

#[test]
fn a_very_deep_expression_is_refused_before_it_is_parsed() {
    for text in [
        "1+".repeat(90_000) + "1",
        "(".repeat(90_000),
        "-".repeat(90_000) + "1",
    ] {
        for (text, line) in [(text.clone(), 1), (format!("```py\n{text}\n```"), 2)] {
            let (message, at) = refusal(&text);
            assert!(message.contains("limit") && at == Some(line), "{message}");
        }
    }
}

#[test]
fn an_open_bracket_in_the_prose_is_no_nesting() {
    let script = "x = a.b + 1\n".repeat(200);
    let tidied = tidy(&format!("It hangs :(\n```python\n{script}```")).unwrap();
    assert_eq!(tidied.source, format!("\n\n{script}"));
}

#[test]
fn undecodable_bytes_are_refused_with_their_line() {
    assert_eq!(decode(b"x = 1\n# caf\xe9\n").unwrap_err().line, Some(2));
    assert!(
        decode(b"# coding: klingon\n")
            .unwrap_err()
            .message
            .contains("klingon")
    );
}

/// Whole statements, some with strings that look like damage.
const STATEMENTS: [&str; 7] = [
    "x = 1",
    "if x:\n    y = 'a\u{a0}b “c”'",
    "def f():\n    for i in x:\n        pass",
    "# >>> a comment’s text",
    "z = f'{x}\u{a0}\u{200b}```'",
    "t = [\n    1,\n]",
    "s = '''one\n  ```\n    two\u{a0}'''",
];

#[test]
fn any_mix_of_damage_is_undone_and_strings_are_untouched() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..500 {
        let (indent, spaces, prompts, fence) =
            (random.bool(), random.bool(), random.bool(), random.bool());
        let (mut clean, mut pasted) = (Vec::new(), Vec::new());
        let more: Vec<_> = (0..random.usize(..6))
            .map(|_| random.choice(STATEMENTS).unwrap())
            .collect();
        for statement in ["import x"].into_iter().chain(more) {
            for (index, line) in statement.split('\n').enumerate() {
                let in_string = index > 0 && statement.contains("'''");
                let mut damaged = line.to_owned();
                if spaces && !in_string && line.starts_with(' ') {
                    damaged = damaged.replacen(' ', "\u{a0}", 4);
                }
                if prompts {
                    damaged.insert_str(0, if index == 0 { ">>> " } else { "... " });
                }
                if indent && (prompts || !in_string) {
                    damaged.insert_str(0, "  ");
                }
                clean.push(line);
                pasted.push(damaged);
            }
        }
        if fence {
            clean = [vec![""], clean, vec![""]].concat();
            pasted = [vec!["```python".into()], pasted, vec!["```".into()]].concat();
        }
        let clean = clean.join("\n");
        let pasted = pasted.join(random.choice(["\n", "\r\n", "\r"]).unwrap());
        assert_eq!(tidy(&pasted).unwrap().source, clean, "{pasted}");
        assert_eq!(
            tidy(&clean).unwrap(),
            Tidied {
                source: clean,
                notes: vec![]
            }
        );
    }
}

/// `FUZZ_ROUNDS=5000000` makes a longer run of the tests below.
fn rounds(usual: usize) -> usize {
    std::env::var("FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

const PIECES: [&str; 30] = [
    "\n", "\n", " ", "\t", "\u{a0}", ">>> ", "...", "```", "'''", "\"", "f\"{", "é", "“", "x", ":",
    "print ", "#", "\\", "(", "\u{feff}", "if x", ")", "}", "\u{c}", "\u{200b}", "~~~py", "%",
    "lambda ", "t'{", "1",
];

/// Lines keep their numbers, and no change goes without a note.
fn assert_tidies_or_is_refused(text: &str) {
    let lines = text.replace("\r\n", "\n").split(['\n', '\r']).count();
    match tidy(text) {
        Ok(Tidied { source, notes }) => {
            assert_eq!(source.split('\n').count(), lines, "{text:?}");
            let same = text.strip_prefix('\u{feff}').unwrap_or(text) == source;
            assert!(same || !notes.is_empty() || text.contains('\r'), "{text:?}");
        }
        Err(error) => assert!(error.line.unwrap() as usize <= lines, "{text:?}"),
    }
}

#[test]
fn any_text_keeps_its_line_count_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..rounds(20_000) {
        let text: String = (0..random.usize(..14))
            .map(|_| random.choice(PIECES).unwrap())
            .collect();
        assert_tidies_or_is_refused(&text);
    }
}

#[test]
fn any_mutation_of_a_pasted_file_is_read_or_refused() {
    let folder = Path::new("../../tests/corpus/pasted");
    let read = |entry: std::io::Result<std::fs::DirEntry>| std::fs::read(entry.unwrap().path());
    let mut files: Vec<_> = folder.read_dir().unwrap().flat_map(read).collect();
    files.sort();
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..rounds(20_000) / 10 {
        let mut bytes = random.choice(&files).unwrap().clone();
        for _ in 0..random.usize(1..5) {
            let from = random.usize(..=bytes.len());
            let to = bytes.len().min(from + random.usize(..4).pow(3));
            let noise = [random.u8(..)];
            let piece = random.choice(PIECES).unwrap().as_bytes();
            bytes.splice(
                from..to,
                random
                    .choice([piece, piece, &noise])
                    .unwrap()
                    .iter()
                    .copied(),
            );
        }
        match decode(&bytes) {
            Ok(text) => assert_tidies_or_is_refused(&text),
            Err(error) => assert!(error.message.contains("UTF-8"), "{}", error.message),
        }
    }
}
