use photofinish_syntax::{Origin, check_nesting, compile};
use rustpython_compiler_core::Mode;

fn blocks(depth: usize) -> String {
    let heads = (0..depth).map(|level| format!("{}if x:\n", " ".repeat(level)));
    heads.collect::<String>() + &" ".repeat(depth) + "pass\n"
}

fn shapes(brackets: usize, links: usize) -> Vec<String> {
    vec![
        format!("x = {}y{}", "[".repeat(brackets), "]".repeat(brackets)),
        format!("x = {}y{}", "f(1, ".repeat(brackets), ")".repeat(brackets)),
        format!("x = y{}", " + y".repeat(links)),
        format!("x = y{}", " ** y".repeat(links)),
        format!("x = y{}", ".z".repeat(links)),
        format!("x = y{}", "(1, 2)".repeat(links)),
        format!("x = {}y", "-".repeat(links)),
        format!("x = {}y", "not ".repeat(links)),
        format!("x = {}y", "y if y else ".repeat(links)),
        format!("x = {}y", "lambda a, b: ".repeat(links)),
    ]
}

#[test]
fn source_at_the_limits_compiles() {
    let compile_all = || {
        for source in shapes(100, 300).into_iter().chain([blocks(100)]) {
            assert_eq!(check_nesting(&source), Ok(()), "{source}");
            let compiled = compile(&source, "script.py", Mode::Exec, Origin::Script);
            assert_eq!(compiled.err(), None, "{source}");
        }
    };
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    thread.spawn(compile_all).unwrap().join().unwrap();
}

#[test]
fn source_past_a_limit_is_refused_on_its_line() {
    for source in shapes(101, 301) {
        let error = check_nesting(&format!("a = '''\n((('''\n{source}\nb = 2\n")).unwrap_err();
        assert_eq!(error.line, Some(3), "{source}");
        assert!(error.message.contains("the limit"));
    }
    assert_eq!(check_nesting(&blocks(101)).unwrap_err().line, Some(102));
}

#[test]
fn long_flat_source_is_not_nested() {
    let items = "f(a.b + 1), lambda p, q: -p, ".repeat(2_000);
    let text = "(".repeat(500);
    assert_eq!(
        check_nesting(&format!("x = [{items}]\ny = '{text}'")),
        Ok(())
    );
}
