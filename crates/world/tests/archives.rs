use std::io::{Cursor, Write};

use photofinish_report::world::{Contents, MOST_BYTES, MOST_FILES, WorldError};
use photofinish_world::{GatherError, unpack};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

fn wheel(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn refusal(bytes: &[u8]) -> GatherError {
    unpack("it.whl", bytes).unwrap_err()
}

#[test]
fn a_wheel_is_laid_out_as_if_installed() {
    let bytes = wheel(&[
        ("it/__init__.py", b"# coding: latin-1\nname = '\xe9'\n"),
        ("it\\table.bin", b"\xff"),
        ("it/__pycache__/a.pyc", b""),
        ("it/a.pyi", b""),
        ("it-1.0.data/purelib/extra.py", b""),
        ("it-1.0.data/scripts/run", b""),
        ("it-1.0.dist-info/METADATA", b"Name: it"),
        ("it-1.0.dist-info/RECORD", b""),
    ]);
    let files = unpack("it.whl", &bytes).unwrap();
    let names = [
        "extra.py",
        "it-1.0.dist-info/METADATA",
        "it/__init__.py",
        "it/table.bin",
    ];
    assert_eq!(Vec::from_iter(files.keys()), names);
    assert!(files["it/__init__.py"].text().unwrap().contains('é'));
    assert_eq!(files["it/table.bin"], Contents::of_bytes(vec![0xff]));
}

#[test]
fn native_code_is_refused() {
    for name in ["it/_fast.cpython-314-x86_64-linux-gnu.so", "it/_fast.pyd"] {
        let error = refusal(&wheel(&[("it/__init__.py", b""), (name, b"")]));
        assert!(matches!(error, GatherError::Native { name: own, .. } if own == name));
    }
}

#[test]
fn a_name_that_climbs_out_is_refused() {
    for name in ["../a.py", "it/../../a.py", "/a.py", "..\\a.py", "C:/a.py"] {
        let error = refusal(&wheel(&[(name, b"")]));
        assert!(
            matches!(error, GatherError::Escapes { .. }),
            "{name}: {error}"
        );
    }
}

#[test]
fn damage_is_refused_or_changes_nothing_in_a_file() {
    let whole = wheel(&[("it.py", "value = 1\n".repeat(20).as_bytes())]);
    let files = unpack("it.whl", &whole).unwrap();
    for at in 0..whole.len() {
        assert!(matches!(refusal(&whole[..at]), GatherError::Damaged { .. }));
        let mut changed = whole.clone();
        changed[at] ^= 0x10;
        for contents in unpack("it.whl", &changed).unwrap_or_default().values() {
            assert_eq!(*contents, files["it.py"], "byte {at}");
        }
    }
}

#[test]
fn what_expands_past_the_limits_is_refused() {
    let past = |limit| GatherError::PastLimit("it.whl".into(), limit);
    let half = vec![0; MOST_BYTES / 2 + 1];
    let bomb = wheel(&[("a", &half), ("b", &half)]);
    assert!(bomb.len() < MOST_BYTES / 100);
    assert_eq!(refusal(&bomb), past(WorldError::TooLarge));

    let names = Vec::from_iter((0..=MOST_FILES).map(|number| number.to_string()));
    let entries = Vec::from_iter(names.iter().map(|name| (name.as_str(), &b""[..])));
    assert_eq!(refusal(&wheel(&entries)), past(WorldError::TooMany));
}
