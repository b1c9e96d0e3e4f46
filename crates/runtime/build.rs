//! Compiles the library that scripts can import, and the runtime's own Python.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

use miniz_oxide::deflate::compress_to_vec;
use photofinish_syntax::imports::{Standing, imports};
use photofinish_syntax::{Origin, compile};
use rustpython_compiler_core::frozen::FrozenCodeObject;
use rustpython_compiler_core::{Mode, marshal};

const SMALLEST: u8 = 9;
/// In a browser, only these and what they import are part of the engine. The rest are *shelved*.
const AT_HAND: [&str; 3] = ["_boot", "queue", "time"];

struct Module {
    file: PathBuf,
    /// Backtraces tell the library from the runtime by this.
    folder: &'static str,
    origin: Origin,
}

struct Built {
    name: String,
    package: bool,
    frozen: Vec<u8>,
    deflated: Vec<u8>,
    imports: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=python/lib");
    println!("cargo::rerun-if-changed=python/bundle.txt");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // Linting needs the table to exist, and nothing in it.
    let wanted = Vec::from_iter(modules()?.into_iter().filter(|_| !cfg!(clippy)));
    let built = wanted.iter().map(|(name, module)| build(name, module));
    let built = built.collect::<Result<Vec<_>, _>>()?;
    let needs = |name: &str| needed_by(name, &built);
    let is_for_browser = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32";
    let at_hand = BTreeSet::from_iter(AT_HAND.into_iter().flat_map(needs));
    let (mut bytes, mut shelf, mut table) = (Vec::new(), Vec::new(), String::from("&[\n"));
    for (index, module) in built.iter().enumerate() {
        let (name, package, start) = (&module.name, module.package, bytes.len());
        bytes.extend(&module.frozen);
        let (middle, is_shelved) = (bytes.len(), is_for_browser && !at_hand.contains(&index));
        let (kept, shelved): (&[u8], &[u8]) = match is_shelved {
            true => (&[], &module.deflated),
            false => (&module.deflated, &[]),
        };
        bytes.extend(kept);
        shelf.extend((shelved.len() as u32).to_le_bytes().iter().chain(shelved));
        let (end, mut fetched) = (bytes.len(), needs(name));
        fetched.retain(|other| is_shelved && !at_hand.contains(other));
        writeln!(
            table,
            "Bundled {{ name: {name:?}, package: {package}, frozen: {start}..{middle}, deflated: {middle}..{end}, fetched: &{:?} }},",
            Vec::from_iter(fetched)
        )?;
    }
    fs::write(out.join("library.bin"), bytes)?;
    fs::write(out.join("shelf.bin"), shelf)?;
    fs::write(out.join("library.rs"), table + "]")?;
    Ok(())
}

fn build(name: &str, module: &Module) -> Result<Built, Box<dyn Error>> {
    let package = module.file.ends_with("__init__.py");
    let suffix = if package { "/__init__.py" } else { ".py" };
    let path = format!("{}/{}{suffix}", module.folder, name.replace('.', "/"));
    let source = fs::read_to_string(&module.file).map_err(|error| format!("{name}: {error}"))?;
    let compiled = compile(&source, &path, Mode::Exec, module.origin)
        .map_err(|error| format!("{path}, line {:?}: {error}", error.line))?;
    let mut whole = postcard::to_allocvec(&compiled.sites).map_err(|error| error.to_string())?;
    marshal::serialize_code(&mut whole, &compiled.code);
    Ok(Built {
        name: name.into(),
        package,
        // The interpreter loads these by itself, before the runtime's importer is in place.
        frozen: match name.starts_with("_boot") {
            true => FrozenCodeObject::encode(&compiled.code).bytes,
            false => Vec::new(),
        },
        deflated: compress_to_vec(&whole, SMALLEST),
        imports: imported_by(name, package, &source),
    })
}

/// Its own package, and the full names of what it imports outside any function.
fn imported_by(name: &str, is_package: bool, source: &str) -> Vec<String> {
    let parts = Vec::from_iter(name.split('.'));
    let mut names = vec![parts[..parts.len() - 1].join(".")];
    // What only a type checker imports is in an indented block of its own.
    let (before, after) = source
        .split_once("\nif TYPE_CHECKING:\n")
        .unwrap_or((source, ""));
    let rest = after
        .lines()
        .skip_while(|it| it.is_empty() || it.starts_with(' '));
    let source = Vec::from_iter([before].into_iter().chain(rest)).join("\n");
    for import in imports(&source).all {
        let kept = (parts.len() + usize::from(is_package)).saturating_sub(import.level as usize);
        let base = parts.iter().take(if import.level == 0 { 0 } else { kept });
        let whole = base.copied().chain([&*import.module]);
        let whole = Vec::from_iter(whole.filter(|it| !it.is_empty())).join(".");
        if import.standing <= Standing::Outer {
            names.extend(import.names.iter().map(|it| format!("{whole}.{it}")));
            names.push(whole);
        }
    }
    names
}

/// The indexes of a module and of all that importing it is likely to load.
fn needed_by(name: &str, built: &[Built]) -> BTreeSet<usize> {
    let (mut needed, mut pending) = (BTreeSet::new(), vec![name]);
    while let Some(name) = pending.pop() {
        if let Ok(index) = built.binary_search_by_key(&name, |it| &it.name)
            && needed.insert(index)
        {
            pending.extend(built[index].imports.iter().map(String::as_str));
        }
    }
    needed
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
