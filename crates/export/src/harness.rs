//! The harness's files, joined into one.

use std::collections::BTreeSet;

macro_rules! file {
    ($name:literal) => {
        include_str!(concat!("../python/harness/", $name, ".py"))
    };
}

/// The parts that only some exports need.
pub struct Needs {
    pub chance: bool,
    pub outcomes: bool,
}

/// Each file is a docstring of one line, imports of one line each, and then its code.
pub fn joined(needs: Needs) -> String {
    let files = [
        Some(file!("plan")),
        Some(file!("baton")),
        Some(file!("pauses")),
        Some(file!("waits")),
        needs.chance.then_some(file!("chance")),
        Some(file!("paths")),
        Some(file!("failures")),
        Some(file!("forcing")),
        Some(file!("launching")),
        needs.outcomes.then_some(file!("outcomes")),
        Some(file!("judging")),
    ];
    let (mut imports, mut code) = (BTreeSet::new(), String::new());
    for file in files.into_iter().flatten() {
        let mut lines = file.lines().peekable();
        let title = lines.next().unwrap_or_default().trim_matches('"');
        let is_head = |line: &&str| {
            line.is_empty() || line.starts_with("import ") || line.starts_with("from ")
        };
        while let Some(line) = lines.next_if(is_head) {
            match line.split_once(" import ") {
                Some((from, _)) if from.starts_with("from .") => {}
                Some((from, names)) => imports.extend(names.split(", ").map(|it| (from, it))),
                None => imports.extend(line.strip_prefix("import ").map(|it| ("", it))),
            }
        }
        code += &format!("\n\n# --- {title}\n\n");
        code.extend(lines.flat_map(|line| [line, "\n"]));
    }
    let imports = Vec::from_iter(imports);
    let lines = imports
        .chunk_by(|one, other| one.0 == other.0)
        .map(|group| {
            let names = Vec::from_iter(group.iter().map(|it| it.1));
            let per_line = names.chunks(8).map(|names| {
                let line = format!("{} import {}\n", group[0].0, names.join(", "));
                line.trim_start().to_owned()
            });
            per_line.collect::<String>()
        });
    lines.collect::<String>() + &code
}
