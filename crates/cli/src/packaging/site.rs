//! `photofinish site`, and where the built playground is found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

/// From the folder above the command's own: as the wheel installs it, and as `./do` builds it.
const USUAL_PLACES: [&str; 2] = ["share/photofinish/site", "dist"];

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A new or empty folder, or an earlier copy
    folder: PathBuf,
    #[command(flatten)]
    origin: Origin,
}

#[derive(Debug, clap::Args)]
pub struct Origin {
    /// The built playground [default: the one installed with the command]
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
}

/// Each file, by its address within the site.
pub type Files = BTreeMap<String, PathBuf>;

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let files = list(&arguments.origin.find()?)?;
    let folder = &arguments.folder;
    let is_used = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some());
    if is_used && !is_site(folder) {
        return Err(format!(
            "{} holds other files. Name a new or empty folder.",
            folder.display()
        ));
    }
    // Assets first, so that a page never names one that is not there yet.
    for (name, from) in &files {
        let to = folder.join(name);
        copy(from, &to).map_err(|error| format!("{} cannot be written: {error}.", to.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Origin {
    pub fn find(&self) -> Result<PathBuf, String> {
        match &self.from {
            Some(folder) if is_site(folder) => Ok(folder.clone()),
            Some(folder) => Err(format!(
                "{} is not a built playground. `./do build site` makes one in dist/.",
                folder.display()
            )),
            None => installed().ok_or_else(|| {
                "This command was installed without the playground, which comes with the Python \
                 wheel. Or run `./do build site` in the source, and pass `--from dist`."
                    .into()
            }),
        }
    }
}

fn installed() -> Option<PathBuf> {
    let command = env::current_exe().and_then(fs::canonicalize).ok()?;
    let prefix = command.parent()?.parent()?;
    let mut places = USUAL_PLACES.iter().map(|place| prefix.join(place));
    places.find(|folder| is_site(folder))
}

pub fn is_site(folder: &Path) -> bool {
    ["embed.js", "index.html", "offline.js"]
        .iter()
        .all(|name| folder.join(name).is_file())
}

pub fn list(site: &Path) -> Result<Files, String> {
    let mut files = Files::new();
    gather(site, "", &mut files)
        .map_err(|error| format!("{} cannot be read: {error}.", site.display()))?;
    Ok(files)
}

fn gather(folder: &Path, prefix: &str, files: &mut Files) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            gather(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.insert(name, entry.path());
        }
    }
    Ok(())
}

/// Leaves an equal file untouched, as a docs server rebuilds whenever one changes.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let bytes = fs::read(from)?;
    if fs::read(to).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(to, bytes)
}
