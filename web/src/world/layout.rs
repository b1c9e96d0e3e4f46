//! Where the files of a folder go, so that the script can import them.
//!
//! | The folder | Its files are |
//! |---|---|
//! | Is a package, is imported by the script, or has no Python | Under its name: `cache/lru.py`, `data/a.csv` |
//! | Is any other, and so a project | Beside the script: `shop/cart.py` becomes `cart.py` |
//!
//! A project's `src` is a folder like any other, so `shop/src/cache/lru.py` becomes `cache/lru.py`.

use std::collections::{BTreeMap, BTreeSet};

use photofinish_report::world::Contents;

pub type Files = BTreeMap<String, Contents>;

/// The first part of a path.
pub fn top(name: &str) -> &str {
    name.split_once('/').map_or(name, |(folder, _)| folder)
}

/// Whether it is `path`, or is inside it.
pub fn is_under(name: &str, path: &str) -> bool {
    name.strip_prefix(path)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a line of the script seems to import it. The script need not be valid Python.
pub fn is_imported(module: &str, script: &str) -> bool {
    script.lines().any(|line| {
        let Some((keyword, rest)) = line.trim_start().split_once(' ') else {
            return false;
        };
        let is_first = |path: &str| path.trim_start().split([' ', '.']).next() == Some(module);
        match keyword {
            "from" => is_first(rest),
            "import" => rest.split(',').any(is_first),
            _ => false,
        }
    })
}

pub fn laid_out(files: Files, script: &str) -> Result<Files, String> {
    let folders = files.keys().filter_map(|name| name.split_once('/'));
    let folders: BTreeSet<&str> = folders.map(|(folder, _)| folder).collect();
    let project = match Vec::from_iter(folders)[..] {
        [only] if files.keys().all(|name| top(name) == only) => only.to_owned(),
        _ => "src".to_owned(),
    };
    opened(opened(files, &project, script)?, "src", script)
}

/// With the files of `folder` moved out of it, unless it is to keep its name.
fn opened(files: Files, folder: &str, script: &str) -> Result<Files, String> {
    let prefix = format!("{folder}/");
    let has_python = (files.keys()).any(|name| name.starts_with(&prefix) && name.ends_with(".py"));
    let is_package = files.contains_key(&format!("{prefix}__init__.py"));
    if !has_python || is_package || is_imported(folder, script) && !holds(&files, folder, folder) {
        return Ok(files);
    }
    let mut moved = Files::new();
    for (name, contents) in files {
        let name = name.strip_prefix(&prefix).unwrap_or(&name);
        if moved.insert(name.into(), contents).is_some() {
            return Err(format!(
                "There are two files for {name}, one of them in {folder}."
            ));
        }
    }
    Ok(moved)
}

/// A project is often named after the package in it.
fn holds(files: &Files, project: &str, module: &str) -> bool {
    let inside = |home: &str| {
        [".py", "/__init__.py"]
            .iter()
            .any(|ending| files.contains_key(&format!("{project}/{home}{module}{ending}")))
    };
    inside("") || inside("src/")
}
