use std::fs;
use std::path::{Path, PathBuf};

use photofinish_report::world::{Contents, MOST_BYTES, WorldError};
use photofinish_world::{Files, GatherError, Shelf, gather, read_given};

fn folder(test: &str, files: &[(&str, &str)]) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("gathering")
        .join(test);
    let _ = fs::remove_dir_all(&root);
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    root
}

fn gathered(script: &str, shelves: &[Shelf]) -> Result<Vec<String>, GatherError> {
    let mut files = Files::new();
    gather(script, shelves, |name| name == "queue", &mut files)?;
    Ok(files.into_keys().collect())
}

#[test]
fn only_reached_modules_and_their_packages_are_read() {
    let root = folder(
        "reached",
        &[
            ("cache/__init__.py", ""),
            ("cache/lru.py", "from . import keys"),
            (
                "cache/keys.py",
                "\u{feff}def key():\r\n    import locks\r\n",
            ),
            ("cache/sizes.json", "{}"),
            ("cache/.env", "hidden"),
            ("cache/tests.py", "import pytest"),
            ("cache-1.0.dist-info/METADATA", ""),
            ("locks.py", ""),
            ("pytest.py", ""),
            ("queue.py", ""),
            ("tools/used.py", ""),
            ("tools/unused.py", ""),
        ],
    );
    let script = "import queue, cache.lru\nfrom tools import used";
    let mut names = vec![
        "cache/__init__.py",
        "cache/keys.py",
        "cache/lru.py",
        "cache/tests.py",
        "locks.py",
        "tools/used.py",
    ];
    assert_eq!(
        gathered(script, &[Shelf::Beside(root.clone())]).unwrap(),
        names
    );
    names.extend(["cache-1.0.dist-info/METADATA", "cache/sizes.json"]);
    names.sort_unstable();
    assert_eq!(
        gathered(script, &Shelf::open(&root).unwrap()).unwrap(),
        names
    );
}

#[test]
fn a_package_may_be_named_by_its_own_folder() {
    let root = folder(
        "own",
        &[("cache/__init__.py", "import other"), ("other.py", "")],
    );
    let shelves = Shelf::open(&root.join("cache")).unwrap();
    assert_eq!(
        gathered("import cache", &shelves).unwrap(),
        ["cache/__init__.py"]
    );
}

#[test]
fn what_was_given_comes_first_and_then_the_first_shelf() {
    let first = folder("first", &[("a.py", "1"), ("b.py", "1")]);
    let second = folder("second", &[("b/__init__.py", "2"), ("c.py", "2")]);
    let mut files = Files::from([("a.py".into(), Contents::Text("import b, c".into()))]);
    let shelves = [Shelf::Folder(first), Shelf::Folder(second)];
    gather("import a", &shelves, |_| false, &mut files).unwrap();
    let texts = Vec::from_iter(files.values().filter_map(Contents::text));
    assert_eq!(texts, ["import b, c", "1", "2"]);
}

#[test]
fn a_package_that_cannot_be_taken_is_an_error_only_if_it_is_needed() {
    let root = folder(
        "needed",
        &[
            ("fast/__init__.py", ""),
            ("fast/_core.abi3.so", ""),
            ("huge/__init__.py", ""),
            ("huge/data", &"0".repeat(MOST_BYTES + 1)),
            ("needs.py", "import fast"),
            ("extras.py", "def connect():\n    import fast, huge"),
        ],
    );
    let shelves = [Shelf::Folder(root)];
    assert_eq!(gathered("import extras", &shelves).unwrap(), ["extras.py"]);
    let error = gathered("import extras, needs", &shelves).unwrap_err();
    assert!(matches!(error, GatherError::Native { package, .. } if package == "fast"));
    let error = gathered("size = 1\nimport huge", &shelves).unwrap_err();
    assert!(matches!(
        error,
        GatherError::PastLimit(_, WorldError::TooLarge)
    ));
}

#[test]
fn an_installed_requests_gives_way_to_the_stand_in() {
    let files = [
        ("requests/__init__.py", ""),
        ("requests-2.0.dist-info/METADATA", ""),
    ];
    for (files, taken) in [(&files[..], 0), (&files[..1], 1)] {
        let shelves = [Shelf::Folder(folder("requests", files))];
        assert_eq!(gathered("import requests", &shelves).unwrap().len(), taken);
    }
}

#[test]
fn a_module_cannot_have_the_scripts_name() {
    let shelves = [Shelf::Beside(folder("script", &[("script.py", "")]))];
    assert_eq!(
        gathered("import script", &shelves),
        Err(WorldError::Script.into())
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_a_folder_does_not_lead_out_of_it() {
    let root = folder("links", &[("data/a.txt", ""), ("outside/b.txt", "")]);
    std::os::unix::fs::symlink(root.join("outside"), root.join("data/folder")).unwrap();
    std::os::unix::fs::symlink(root.join("outside/b.txt"), root.join("data/b.txt")).unwrap();
    let files = read_given("data", &root.join("data")).unwrap();
    assert_eq!(Vec::from_iter(files.keys()), ["data/a.txt"]);
}
