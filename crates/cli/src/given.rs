//! The options that describe a script's world.

use std::path::{Component, Path, PathBuf};

use photofinish_report::world::{Comparison, SOLUTION, World};
use photofinish_world::{Shelf, gather, read_given, read_text};

use crate::arguments::one_of;

type Refusal = Box<dyn std::error::Error>;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The script's world")]
pub struct Given {
    /// Run this script, which imports FILE as the module `solution` and drives it
    #[arg(long, value_name = "FILE")]
    pub harness: Option<PathBuf>,
    /// Import from this folder or wheel. Modules beside the script are found without it
    #[arg(long = "path", value_name = "DIR|WHEEL")]
    paths: Vec<PathBuf>,
    /// Put a copy of this file or folder on the script's disk, which is in memory
    #[arg(long = "file", value_name = "[NAME=]PATH")]
    files: Vec<String>,
    /// What is typed for input(). Repeat it for more lines
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Vec<String>,
    /// A JSON list of what requests and urllib are answered with
    #[arg(long, value_name = "FILE")]
    replies: Option<PathBuf>,
    /// Which differences in output count [default: sorted]
    #[arg(long = "output", value_name = "HOW", value_parser = one_of(&Comparison::ALL, Comparison::name))]
    comparison: Option<Comparison>,
    /// The script's own arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

impl Given {
    /// Adds to a world, and overrules it. `home` is the script's folder, if it has one, and paths
    /// are relative to `base`.
    pub fn apply(
        &self,
        world: &mut World,
        source: &str,
        home: Option<&Path>,
        base: &Path,
    ) -> Result<(), Refusal> {
        world.output = self.comparison.unwrap_or(world.output);
        if !self.input.is_empty() {
            let line = |text: &String| format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
            world.input = self
                .input
                .iter()
                .map(line)
                .collect::<String>()
                .replace("\r\n", "\n");
        }
        if !self.arguments.is_empty() {
            world.arguments.clone_from(&self.arguments);
        }
        if let Some(path) = &self.replies {
            world.replies = read_text(&base.join(path))?;
        }
        let mut files = self.read_files(home, base)?.files;
        // A folder that is given may hold the teacher's own.
        files.retain(|name, _| !(world.harness && name == SOLUTION));
        world.files.extend(files);
        let shelves = self.shelves(home, base)?;
        gather(
            source,
            &shelves,
            photofinish_engine::is_bundled,
            &mut world.files,
        )?;
        Ok(world.check()?)
    }

    /// The words that give the same options again.
    pub fn words(&self) -> Vec<String> {
        let text = |path: &PathBuf| path.display().to_string();
        let options = (self.paths.iter().map(|path| ("--path", text(path))))
            .chain(self.harness.iter().map(|path| ("--harness", text(path))))
            .chain(self.files.iter().map(|file| ("--file", file.clone())))
            .chain(self.replies.iter().map(|path| ("--replies", text(path))))
            .chain(self.comparison.map(|it| ("--output", it.name().into())));
        // A line break could not be shown in a command that is to be copied.
        let lines = self.input.iter().flat_map(|text| {
            let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
            lines.map(|line| ("--input", line.trim_end_matches('\r').into()))
        });
        let mut words = Vec::new();
        for (name, value) in options.chain(lines) {
            match value.starts_with('-') {
                true => words.push(format!("{name}={value}")),
                false => words.extend([name.into(), value]),
            }
        }
        words.extend((!self.arguments.is_empty()).then(|| "--".into()));
        words.extend(self.arguments.iter().cloned());
        words
    }

    fn read_files(&self, home: Option<&Path>, base: &Path) -> Result<World, Refusal> {
        let mut given = World::default();
        for file in &self.files {
            let (name, path) = name_and_path(file, home, base);
            for (name, contents) in read_given(&name, &path)? {
                if given.files.get(&name).is_some_and(|it| *it != contents) {
                    let advice = "Name one of them otherwise, with --file NAME=PATH";
                    return Err(format!("Two files would be called {name}. {advice}.").into());
                }
                given.files.insert(name, contents);
            }
            given.check_files()?;
        }
        Ok(given)
    }

    /// The script's folder is first, as in Python. A harness is the script, so its own comes before that.
    fn shelves(&self, home: Option<&Path>, base: &Path) -> Result<Vec<Shelf>, Refusal> {
        let mut shelves = Vec::new();
        for path in &self.paths {
            shelves.extend(Shelf::open(&base.join(path))?);
        }
        if let Some(home) = home {
            let is_home = |shelf: &&Shelf| matches!(shelf, Shelf::Folder(root) if root == home);
            let named = shelves.iter().find(is_home).cloned();
            shelves.insert(0, named.unwrap_or_else(|| Shelf::Beside(home.into())));
        }
        let harness = (self.harness.as_ref()).and_then(|it| base.join(it).canonicalize().ok());
        if let Some(folder) = harness.as_deref().and_then(Path::parent) {
            shelves.insert(0, Shelf::Beside(folder.into()));
        }
        Ok(shelves)
    }
}

/// Either part may have an `=` of its own, so what is on the disk decides where they meet.
fn name_and_path(given: &str, home: Option<&Path>, base: &Path) -> (String, PathBuf) {
    let mut splits = (given.match_indices('=')).map(|(at, _)| (&given[..at], &given[at + 1..]));
    let on_disk = splits.find(|(_, path)| !path.is_empty() && base.join(path).exists());
    let whole = base.join(given);
    match on_disk.or(given.split_once('=')) {
        Some((name, path)) if !whole.exists() && !path.is_empty() => {
            let name = name.trim_start_matches("./").trim_end_matches('/');
            (if name == "." { "" } else { name }.into(), base.join(path))
        }
        _ => (usual_name(Path::new(given), &whole, home), whole),
    }
}

/// Its path from the script's folder; or else as it was typed, if that only leads down; or else its
/// last part.
fn usual_name(typed: &Path, path: &Path, home: Option<&Path>) -> String {
    // A link keeps its own name.
    let real = match (std::path::absolute(path), path.file_name()) {
        (Ok(path), Some(name)) => path
            .with_file_name("")
            .canonicalize()
            .map(|it| it.join(name)),
        _ => path.canonicalize(),
    };
    let real = real.unwrap_or_default();
    let leads_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    let name = (home.and_then(|home| real.strip_prefix(home).ok()))
        .or(typed.components().all(leads_down).then_some(typed))
        .unwrap_or(Path::new(real.file_name().unwrap_or_default()));
    let parts = name.iter().filter(|&part| part != ".");
    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
}
