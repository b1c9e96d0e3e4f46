//! What the command gives a script, and what it refuses to.

mod common;

use common::Folder;
use photofinish_report::link::Link;

const TALLY: &str = "count = 0\n\n\ndef add():\n    global count\n    count += 1\n";
const DRIVER: &str = "\
import threading
import tally

threads = [threading.Thread(target=tally.add) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert tally.count == 2
";

#[test]
fn every_view_names_the_module() {
    let folder = Folder::new(
        "views",
        &[("app/drive.py", DRIVER), ("app/tally.py", TALLY)],
    );
    for (options, words) in [
        ("--view columns", "in tally.py:"),
        ("--view lines", "in tally.py:"),
        ("--view chapters", "in tally.py:"),
        ("--view schedule", "in tally.py:"),
        ("--view diff", "tally.py:6 W"),
        (
            "--format markdown",
            "File tally.py:\n\n```python\ncount = 0",
        ),
    ] {
        let ran = folder.run(&format!("check app/drive.py {options}"));
        assert_eq!(ran.status, 1);
        assert!(ran.out.contains(words), "{options}:\n{}", ran.out);
    }
    let listed = folder.run("xref app/drive.py").out;
    assert!(
        listed.contains("tally.py:6    written in tally.add, by Thread-1"),
        "{listed}"
    );
}

#[test]
fn cross_references_join_up_across_files() {
    let script = DRIVER.replace("=tally.add", "=lambda: run(tally.add)");
    let script = script.replacen("\n\n", "\ndef run(call): call()\n", 1);
    let folder = Folder::new("xref", &[("drive.py", &script), ("tally.py", TALLY)]);
    let xref = folder.run("xref drive.py --json").json();
    let read = &xref["references"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["line"] == 9);
    assert_eq!(read.unwrap()["variable"], "tally.count");
    assert_eq!(xref["seen_calls"][0]["callee"], "tally.add");
}

#[test]
fn an_error_in_a_module_quotes_its_line() {
    let folder = Folder::new(
        "error",
        &[("drive.py", DRIVER), ("tally.py", "\nif count\n")],
    );
    let ran = folder.run("check drive.py");
    assert_eq!(ran.status, 2);
    assert!(
        ran.out.starts_with("Error on line 2 of tally.py"),
        "{}",
        ran.out
    );
    assert!(ran.out.contains("2 | if count"), "{}", ran.out);
}

#[test]
fn the_command_that_a_finding_prints_gives_the_same_world() {
    let script = format!("import sys\nassert [input(), input()] == sys.argv[1:]\n{DRIVER}");
    let folder = Folder::new("again", &[("drive.py", &script), ("lib/tally.py", TALLY)]);
    let ran = folder.run("check drive.py --path lib --input a\n-b --output ignored -- a -b");
    let again = ran
        .out
        .lines()
        .find_map(|it| it.strip_prefix("Reproduce: photofinish "));
    let again = folder.run(again.unwrap());
    assert!(again.out.starts_with("Lost update"), "{}", again.out);
}

#[test]
fn a_link_carries_what_is_imported_and_replays_elsewhere() {
    let files = [
        ("drive.py", DRIVER),
        ("tally.py", TALLY),
        ("other.py", ""),
        ("notes.txt", ""),
    ];
    let address = Folder::new("link", &files).run("link drive.py").out;
    let address = address.trim();
    let (_, fragment) = address.split_once('#').unwrap();
    assert!(fragment.starts_with("v2="));
    let link = Link::from_fragment(fragment).unwrap().unwrap();
    assert_eq!(Vec::from_iter(link.world.files.keys()), ["tally.py"]);

    let elsewhere = Folder::new("elsewhere", &[("link.txt", address)]);
    for ran in [
        elsewhere.feed(&["replay", address], ""),
        elsewhere.feed(&["replay", "-"], address),
        elsewhere.run("replay link.txt"),
    ] {
        assert_eq!(ran.status, 1);
        assert!(ran.out.contains("in tally.py:"), "{}", ran.out);
    }
    let cut = elsewhere.feed(&["replay", &address[..address.len() - 9]], "");
    assert!(cut.status == 2 && cut.out.contains("cut short"));
}

#[test]
fn a_link_or_standard_input_has_nothing_beside_it() {
    let address = Link::of_source(DRIVER).url("http://localhost/").unwrap();
    let folder = Folder::new("nothing", &[("link.txt", &address), ("tally.py", TALLY)]);
    assert_eq!(folder.run("check link.txt").status, 2);
    assert_eq!(folder.feed(&["check", "-"], DRIVER).status, 2);
    assert_eq!(
        folder.feed(&["check", "-", "--path", "."], DRIVER).status,
        1
    );
}

#[test]
fn a_link_warns_of_a_secret_in_a_module() {
    let files = [
        ("main.py", "import keys"),
        ("keys.py", "api_key = 'abcdefgh'"),
    ];
    let ran = Folder::new("secret", &files).run("link main.py");
    assert!(
        ran.err.contains("keys.py seems to contain a secret"),
        "{}",
        ran.err
    );
}

#[test]
fn a_file_is_named_as_the_script_would_open_it() {
    let files = [
        ("app/main.py", "pass"),
        ("app/in/a.txt", ""),
        ("data/b=1.txt", ""),
    ];
    let folder = Folder::new("names", &files);
    for (given, name) in [
        ("app/in/a.txt", "in/a.txt"),
        ("app/in/", "in/a.txt"),
        ("./data/b=1.txt", "data/b=1.txt"),
        ("../names/data/b=1.txt", "b=1.txt"),
        ("./c=2.txt=data/b=1.txt", "c=2.txt"),
        ("other=data", "other/b=1.txt"),
        (".=data", "b=1.txt"),
    ] {
        let address = folder
            .run(&format!("link app/main.py --schedule turns --file {given}"))
            .out;
        let link = Link::from_fragment(address.trim().split_once('#').unwrap().1);
        let files = link.unwrap().unwrap().world.files;
        assert_eq!(Vec::from_iter(files.keys()), [name], "{given}");
    }
}

#[test]
fn bad_input_is_an_error_that_names_the_cause() {
    let long = "0".repeat(20_000_001);
    let files = [
        ("a.py", "pass"),
        ("b.txt", ""),
        ("cut.whl", "PK"),
        ("long.txt", &long),
    ];
    let folder = Folder::new("bad", &files);
    for (options, words) in [
        ("--path nowhere", "nowhere cannot be read"),
        ("--path cut.whl", "cut.whl is damaged"),
        ("--path b.txt", "b.txt is no folder, wheel or zip file"),
        ("--file nowhere", "nowhere cannot be read"),
        ("--file ../a=b.txt", "\"../a\" cannot be a file's name"),
        ("--file script.py=a.py", "kept for the script"),
        (
            "--file c=a.py --file c=b.txt",
            "Two files would be called c",
        ),
        (
            "--file c=a.py --file c/d=b.txt",
            "both as a file and as a folder",
        ),
        ("--file long.txt", "long.txt is too large"),
        ("--replies a.py", "The replies cannot be read"),
    ] {
        let ran = folder.run(&format!("check a.py --json {options}"));
        let message = &ran.json()["error"]["message"];
        assert!(message.as_str().unwrap().contains(words), "{message}");
        assert_eq!(ran.status, 2);
        for subcommand in ["link", "xref", "embed"] {
            let ran = folder.run(&format!("{subcommand} a.py {options}"));
            assert!(ran.status == 2 && ran.err.contains(words), "{}", ran.err);
        }
    }
}

#[test]
fn an_embed_carries_the_world() {
    let folder = Folder::new("embed", &[("lib/tally.py", TALLY)]);
    let fence = "--fence=expect=fails,path=lib input='a, b' args='-n 3'";
    let embed = folder.feed(&["embed", "-", fence], DRIVER).json();
    let html = embed["html"].as_str().unwrap();
    assert!(
        html.contains(r#" world='{"files":{"tally.py":"count = 0"#),
        "{html}"
    );
    assert!(
        html.contains(r#""input":"a, b\n","arguments":["-n","3"]"#),
        "{html}"
    );
}
