//! The scripts of `scripts.txt`, and where their recordings are kept. The engine's tests, which
//! make the recordings, share this file.
//!
//! The text before the first heading goes in front of every script. A heading gives the script's
//! name, then the verdict, pattern and remedy that it should get.

use std::path::PathBuf;

pub struct Script {
    pub name: &'static str,
    pub verdict: &'static str,
    pub text: String,
    /// `LostUpdate, Guard`, with a dash for one that it lacks.
    pub diagnosis: &'static str,
}

pub fn all() -> Vec<Script> {
    // Read when the test runs, so that a new script does not link the interpreter again.
    let text = std::fs::read_to_string(folder().with_file_name("scripts.txt")).unwrap();
    let mut parts = text.leak().split("=== ");
    let prelude = parts.next().unwrap();
    let script = |part: &'static str| {
        let (heading, body) = part.split_once('\n')?;
        let (name, expected) = heading.split_once(": ")?;
        let (verdict, diagnosis) = expected.split_once(", ")?;
        Some(Script {
            name,
            verdict,
            text: format!("{prelude}{body}"),
            diagnosis,
        })
    };
    parts.map(|part| script(part).expect("a heading")).collect()
}

pub fn folder() -> PathBuf {
    PathBuf::from("../explain/tests/stored/recordings")
}

/// It holds JSON, packed with zlib, as stacks repeat so much.
pub fn file(name: &str) -> PathBuf {
    folder().join(format!("{name}.json.zz"))
}

pub fn stored_json(name: &str) -> Option<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_zlib(&std::fs::read(file(name)).ok()?).ok()
}
