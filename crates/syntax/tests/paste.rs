use std::path::Path;

use photofinish_syntax::SourceError;
use photofinish_syntax::paste::{FILE_LIMIT, Tidied, decode, tidy};
use serde_json::{Value, json};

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
        ("chat_caption", 1),
        ("fenced_traceback", 1),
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

fn code_of(tidied: &Tidied) -> String {
    let lines = tidied.source.lines();
    let code = lines.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    code.collect::<Vec<_>>().join("\n")
}

const SCRIPT: &str = "import time\ndef main():\n    assert 1 == 2\nmain()";
const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"a.py\", line 4, in <module>\n    \
                         main()\nAssertionError";

#[test]
fn a_script_is_found_on_either_side_of_any_output() {
    let outputs = [
        "4",
        "Total: 4",
        "[1, 2]",
        "done\nall done",
        "$ python a.py\n4",
        TRACEBACK,
    ];
    let scripts = [
        "{}",
        "```\n{}\n```",
        "```python\n{}\n```",
        "~~~ Py title=\"a\"\n{}\n~~~",
        "```js\n{}\n```",
    ];
    for script in scripts.map(|form| form.replace("{}", SCRIPT)) {
        for output in outputs {
            for label in ["", "text", "console"] {
                for prose in [
                    "",
                    "Output:\n",
                    "Result\n",
                    "**Here's what `main()` gives (at times):**\n",
                ] {
                    let output = format!("{prose}```{label}\n{output}\n```");
                    for text in [
                        format!("{script}\n{output}"),
                        format!("{output}\n{prose}{script}"),
                    ] {
                        assert_eq!(code_of(&tidy(&text).expect(&text)), SCRIPT, "{text}");
                    }
                }
            }
        }
    }
}

#[test]
fn every_piece_of_a_script_is_kept() {
    let (start, end) = SCRIPT.rsplit_once('\n').unwrap();
    for text in [
        format!("```python\n{start}\n```\nThen:\n```python\n{end}\n```"),
        format!("```python\n{start}\n```\nThen:\n```\n{end}\n```"),
        format!("```python\n{start}\n```\nThen:\n{end}"),
        format!("{start}\n```python\n{end}\n```"),
        format!("```py\n{start}\n```\n1. Run it:\n   ```py\n   {end}\n   ```"),
        format!("```py\n{start}\n```\n```pycon\n>>> {end}\n{TRACEBACK}\n```"),
        format!("{SCRIPT}\n```\nIt prints this.\n```\n4\n```"),
        format!("{SCRIPT}\n```"),
        format!("```\n{SCRIPT}"),
        format!("{SCRIPT}\n```\ntotal = 4\n```"),
        format!("{SCRIPT}\n```python\n{TRACEBACK}\n```"),
        format!("```sh\npip install x\n```\n````markdown\n```python\n{SCRIPT}\n```\n````"),
    ] {
        assert_eq!(code_of(&tidy(&text).expect(&text)), SCRIPT, "{text}");
    }
    let tidied = tidy("assert 1 == 2\n```\n4\n```\n").unwrap();
    assert_eq!(code_of(&tidied), "assert 1 == 2");
    assert!(tidied.notes[0].starts_with("The script is line 1."));
    assert_eq!(
        tidy(">>> x = 1\nassert x == 2").unwrap().source,
        "x = 1\nassert x == 2"
    );
}

#[test]
fn a_mistake_beside_a_fence_is_not_taken_for_prose() {
    for mistake in [
        "assert x ==",
        "t.join(",
        "Thread(target=f",
        "else:",
        "X = = 1",
        "retrun x",
    ] {
        let script = format!("import time\n{mistake}");
        let tidied = tidy(&format!("{script}\nOutput:\n```\n4\n```")).unwrap();
        assert_eq!(code_of(&tidied), script);
    }
}

#[test]
fn a_paste_with_no_clear_script_is_refused() {
    let fenced = format!("```python\n{SCRIPT}\n```\n");
    for (text, says, line) in [
        ("```\n```\n".into(), "No Python", 2),
        ("It prints\n```\n4\n```".into(), "No Python", 4),
        ("```python\n# To do\n```".into(), "No Python", 3),
        (
            format!("{fenced}Fixed:\n{fenced}"),
            "line 2 also has `import time`",
            9,
        ),
        (
            format!("{fenced}```py\ndef main(): pass\n```"),
            "two scripts",
            8,
        ),
        (format!("{fenced}```py\n    x = 1\n```"), "indented", 8),
        (format!("{fenced}```\nAccount(4)\n```"), "not clear", 8),
        (format!("{fenced}```\nimport os\nif x\n```"), "not clear", 8),
        (format!("{fenced}```js\nassert 0\n```"), "not clear", 8),
        (format!("{fenced}```assert 0```"), "fence and code", 7),
    ] {
        let (message, at) = refusal(&text);
        assert!(
            message.contains(says) && at == Some(line),
            "{text}: {message} on {at:?}"
        );
    }
}

#[test]
fn a_chat_pages_caption_is_dropped_with_a_note() {
    for caption in [
        "python",
        "py",
        "Copy code",
        "Python\n\nCopy\nEdit",
        "pythonCopyEdit",
        "~~~python",
    ] {
        let tidied = tidy(&format!("{caption}\n{SCRIPT}")).unwrap();
        assert_eq!(code_of(&tidied), SCRIPT);
        assert!(tidied.notes[0].contains("caption"), "{caption}");
    }
    for text in ["python = 1\npython", "run()\nx = 1", "copy.copy\nx = 1"] {
        assert_eq!(tidy(text).unwrap().source, text);
    }
}

fn notebook(cells: &[&str]) -> Value {
    let cell = |code: &&str| {
        let source: Vec<_> = code.split_inclusive('\n').collect();
        json!({"cell_type": "code", "execution_count": null, "outputs": [], "source": source})
    };
    json!({"cells": Vec::from_iter(cells.iter().map(cell)), "metadata": {}, "nbformat": 4})
}

fn open(file: impl ToString) -> Result<Tidied, SourceError> {
    let shown = decode(file.to_string().as_bytes())?;
    let tidied = tidy(&shown)?;
    assert_eq!(tidied.source, shown);
    Ok(tidied)
}

#[test]
fn a_notebook_gives_its_code_cells_line_for_line() {
    let old = json!({"nbformat": 3, "worksheets": [{"cells": [
        {"cell_type": "heading", "source": ["Title"]},
        {"cell_type": "code", "language": "python", "input": ["if x:", "    y"]},
        {"cell_type": "code", "language": "python", "input": "z\r\n"},
    ]}]});
    let new = notebook(&["if x:\n    y\n", "", "    z"]);
    for file in [
        old.to_string(),
        format!("\u{feff}{new:#}"),
        format!("# Mine\n{new}"),
    ] {
        let tidied = open(file).unwrap();
        assert!(
            tidied.source.starts_with("if x:\n    y\nz\n\n#"),
            "{tidied:?}"
        );
        assert!(matches!(&tidied.notes[..], [note] if note.contains("line numbers")));
    }
    let clean = corpus("pasted/no_final_newline.py").unwrap();
    assert_eq!(
        code_of(&corpus("pasted/notebook.py").unwrap()),
        code_of(&clean)
    );
}

#[test]
fn a_magic_goes_and_the_python_that_it_runs_stays() {
    for (cell, code) in [
        ("%%time\nf()", "f()"),
        ("%%timeit -n 1 -r1\nf()", "f()"),
        ("%%capture out\n%time x = f()", "x = f()"),
        ("%timeit -n 10 f()", "f()"),
        (
            "%pip install a \\\n  b\n!ls\n!python -m pip list\nf?\nf()",
            "f()",
        ),
        ("!echo it's\nif x:\n    !ls", "if x:\n    pass  # !ls"),
        (
            "!ls\ns = '''\n!ls\n%time f()'''",
            "s = '''\n!ls\n%time f()'''",
        ),
        ("!ls\nx = (a\n  % b\n  != c)", "x = (a\n  % b\n  != c)"),
    ] {
        let tidied = open(notebook(&["%%bash\nls -l", "%%html\n<b>", cell])).unwrap();
        assert_eq!((&*code_of(&tidied), tidied.notes.len()), (code, 2));
        let length = tidied.source.lines().take_while(|line| !line.is_empty());
        assert_eq!(length.count(), 4 + cell.lines().count());
    }
}

#[test]
fn a_magic_that_may_run_python_is_refused_on_its_line() {
    for cell in [
        "%run race.py",
        "!python3 race.py",
        "!pip install a && pytest",
        "%%writefile race.py\nf()",
        "%%bash\npython race.py",
        "%%timeit x = 0\nf()",
        "files = !ls",
    ] {
        let error = open(notebook(&["import time", cell])).unwrap_err();
        assert!(
            error.message.contains("notebook") && error.line == Some(2),
            "{cell}: {error:?}"
        );
    }
}

#[test]
fn a_notebook_that_cannot_be_read_says_why() {
    let whole = notebook(&["x = 1"]).to_string();
    let mut other = notebook(&["x = 1"]);
    other["metadata"]["kernelspec"] = json!({"language": "julia"});
    for (file, says) in [
        (notebook(&[]).to_string(), "no Python"),
        (notebook(&["# To do", "!ls"]).to_string(), "no Python"),
        (notebook(&["x = 1", "x = (", "1)"]).to_string(), "cell 2"),
        (other.to_string(), "julia"),
        (whole[..whole.len() - 9].into(), "cut short"),
        (whole.replace('"', "'"), "damaged"),
        (whole.replace("source", "sauce"), "damaged"),
        (format!("\n{whole}\nassert 0"), "line 3"),
    ] {
        let message = open(&file).unwrap_err().message;
        assert!(message.contains(says), "{file}: {message}");
    }
    for text in [whole.clone(), format!("```python\n{whole}\n```")] {
        assert!(refusal(&text).0.contains("Open the notebook as a file"));
    }
}

#[test]
fn only_a_notebooks_code_counts_towards_the_limit_of_a_script() {
    let with_output = |size| {
        let mut file = notebook(&["x = 1"]);
        file["cells"][0]["outputs"] = json!([{"data": {"image/png": "A".repeat(size)}}]);
        open(file)
    };
    assert_eq!(code_of(&with_output(2_000_000).unwrap()), "x = 1");
    assert!(
        with_output(FILE_LIMIT)
            .unwrap_err()
            .message
            .contains("20 MB")
    );
    let half = "#".repeat(101 * 1024);
    let error = open(notebook(&[&half, &half])).unwrap_err();
    assert!(error.message.contains("200 KB"));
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
            Err(error) => {
                let message = error.message;
                assert!(
                    message.contains("UTF-8") || message.contains("notebook"),
                    "{message}"
                );
            }
        }
    }
}
