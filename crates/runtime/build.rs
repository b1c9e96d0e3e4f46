//! Compiles the library that scripts can import, and the runtime's own Python.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

use miniz_oxide::deflate::compress_to_vec;
use photofinish_syntax::{Origin, compile};
use rustpython_compiler_core::frozen::FrozenCodeObject;
use rustpython_compiler_core::{Mode, marshal};

const SMALLEST: u8 = 9;

struct Module {
    file: PathBuf,
    /// Backtraces tell the library from the runtime by this.
    folder: &'static str,
    origin: Origin,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=python/lib");
    println!("cargo::rerun-if-changed=python/bundle.txt");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut bytes, mut table) = (Vec::new(), String::from("&[\n"));
    // Linting needs the table to exist, and nothing in it.
    let wanted = modules()?.into_iter().filter(|_| !cfg!(clippy));
    for (name, module) in wanted {
        let package = module.file.ends_with("__init__.py");
        let suffix = if package { "/__init__.py" } else { ".py" };
        let path = format!("{}/{}{suffix}", module.folder, name.replace('.', "/"));
        let source =
            fs::read_to_string(&module.file).map_err(|error| format!("{name}: {error}"))?;
        let compiled = compile(&source, &path, Mode::Exec, module.origin)
            .map_err(|error| format!("{path}, line {:?}: {error}", error.line))?;
        let start = bytes.len();
        // The interpreter loads these by itself, before the runtime's importer is in place.
        if name.starts_with("_boot") {
            bytes.extend(FrozenCodeObject::encode(&compiled.code).bytes);
        }
        let middle = bytes.len();
        let mut whole =
            postcard::to_allocvec(&compiled.sites).map_err(|error| error.to_string())?;
        marshal::serialize_code(&mut whole, &compiled.code);
        bytes.extend(compress_to_vec(&whole, SMALLEST));
        let end = bytes.len();
        writeln!(
            table,
            "Bundled {{ name: {name:?}, package: {package}, frozen: {start}..{middle}, deflated: {middle}..{end} }},"
        )?;
    }
    fs::write(out.join("library.bin"), bytes)?;
    fs::write(out.join("library.rs"), table + "]")?;
    Ok(())
}

fn modules() -> Result<BTreeMap<String, Module>, Box<dyn Error>> {
    let mut modules = BTreeMap::new();
    add_own(Path::new("python/lib"), "", &mut modules)?;
    for line in fs::read_to_string("python/bundle.txt")?.lines() {
        let words: Vec<&str> = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .collect();
        let (origin, name) = match words[..] {
            [] => continue,
            ["steps", name] => (Origin::Library, name),
            ["quiet", name] => (Origin::QuietLibrary, name),
            ["built-in", name] => (Origin::BuiltInLibrary, name),
            ["plain", name] => (Origin::Plain, name),
            _ => return Err(format!("bundle.txt: cannot read {line:?}").into()),
        };
        let stem = Path::new(rustpython_pylib::LIB_PATH).join(name.replace('.', "/"));
        let file = if stem.is_dir() {
            stem.join("__init__.py")
        } else {
            stem.with_extension("py")
        };
        let standard = Module {
            file,
            folder: "<library>",
            origin,
        };
        modules.entry(name.to_owned()).or_insert(standard).origin = origin;
    }
    Ok(modules)
}

fn add_own(
    folder: &Path,
    prefix: &str,
    modules: &mut BTreeMap<String, Module>,
) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        let stem = file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if file.is_dir() {
            add_own(&file, &format!("{prefix}{stem}."), modules)?;
        } else if file.extension().is_some_and(|extension| extension == "py") {
            let name = format!("{prefix}{stem}");
            let name = name.strip_suffix(".__init__").unwrap_or(&name).to_owned();
            modules.insert(
                name,
                Module {
                    file,
                    folder: "<runtime>",
                    origin: Origin::Plain,
                },
            );
        }
    }
    Ok(())
}
