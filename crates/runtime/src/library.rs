//! The bundled library, as the build compiled it.
//!
//! In a browser most of it is *shelved*: left out of the engine, and fetched when it is imported.

use std::ops::Range;
use std::sync::OnceLock;

use miniz_oxide::inflate::decompress_to_vec;
use photofinish_syntax::site;
use rustpython_compiler_core::bytecode::BasicBag;
use rustpython_compiler_core::marshal;
use rustpython_vm::builtins::PyCode;
use rustpython_vm::frozen::{FrozenCodeObject, FrozenModule};
use rustpython_vm::{PyRef, VirtualMachine};

use crate::code::arm;

/// These stand in for packages that are not Python's own, so a user's version comes first.
const STAND_INS: [&str; 1] = ["requests"];

struct Bundled {
    name: &'static str,
    package: bool,
    /// In the interpreter's own format, which compresses badly. Empty for most modules.
    frozen: Range<usize>,
    /// Its sites, then its code. Empty if it is shelved.
    deflated: Range<usize>,
    /// If it is shelved, its own index and those of the shelved modules that it imports.
    fetched: &'static [u32],
}

static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.bin"));
/// Sorted by name.
static LIBRARY: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// Each module's length as four bytes, low first, and then the module if it is shelved.
pub const SHELF: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shelf.bin"));

/// Gives the shelved module with an index. The others are likely to be wanted next.
pub type Fetch = fn(index: u32, others: &[u32]) -> Vec<u8>;

static FETCH: OnceLock<Fetch> = OnceLock::new();

pub fn fetch_modules_with(fetch: Fetch) {
    FETCH.get_or_init(|| fetch);
}

impl Bundled {
    fn frozen(&self) -> FrozenCodeObject<&'static [u8]> {
        FrozenCodeObject {
            bytes: &BYTES[self.frozen.clone()],
        }
    }
}

pub fn frozen_modules() -> impl Iterator<Item = (&'static str, FrozenModule)> {
    LIBRARY.iter().map(|module| {
        (
            module.name,
            FrozenModule {
                code: module.frozen(),
                package: module.package,
            },
        )
    })
}

/// The code of a bundled module, ready to run.
pub fn bundled(name: &str, vm: &VirtualMachine) -> Option<PyRef<PyCode>> {
    let index = LIBRARY.binary_search_by_key(&name, |it| it.name).ok()?;
    let module = &LIBRARY[index];
    let fetch = FETCH.get().filter(|_| module.deflated.is_empty());
    let fetched = fetch.map(|fetch| fetch(index as u32, module.fetched));
    let deflated = fetched
        .as_deref()
        .unwrap_or(&BYTES[module.deflated.clone()]);
    let whole = decompress_to_vec(deflated).expect("a module as built");
    let (sites, mut code): (Vec<site::Site>, _) =
        postcard::take_from_bytes(&whole).expect("sites as built");
    let code = marshal::deserialize_code(&mut code, BasicBag).expect("code as built");
    Some(arm(&PyCode::new_ref_from_bytecode(vm, code), &sites, vm))
}

/// Whether importing this top-level name gives the bundled module, whatever files the script has.
pub fn is_bundled(name: &str) -> bool {
    !STAND_INS.contains(&name) && LIBRARY.iter().any(|module| module.name == name)
}
