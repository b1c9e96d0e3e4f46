//! Stands in for the `wasm-bindgen` command, on the same library. The real one takes several times
//! as long to build, as its test runner needs a web server and TLS.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut bindgen, mut out) = (Bindgen::new(), None);
    for argument in std::env::args().skip(1) {
        match argument.split_once('=').unwrap_or((&argument, "")) {
            ("--version", _) => {
                println!("wasm-bindgen {}", wasm_bindgen_shared::version());
                return Ok(());
            }
            ("--out-dir", folder) => out = Some(folder.to_owned()),
            (name, value) => apply(&mut bindgen, name, value, &argument)?,
        }
    }
    Ok(bindgen.generate(out.ok_or("--out-dir= is missing")?)?)
}

fn apply(
    bindgen: &mut Bindgen,
    name: &str,
    value: &str,
    whole: &str,
) -> Result<(), Box<dyn Error>> {
    match (name, value) {
        ("--target", "web") => bindgen.web(true)?,
        ("--out-name", _) => bindgen.out_name(value),
        ("--no-typescript", _) => bindgen.typescript(false),
        ("--omit-default-module-path", _) => bindgen.omit_default_module_path(true),
        ("--remove-name-section", _) => bindgen.remove_name_section(true),
        ("--remove-producers-section", _) => bindgen.remove_producers_section(true),
        _ if name.starts_with('-') => return Err(format!("{whole} is not supported").into()),
        _ => bindgen.input_path(whole),
    };
    Ok(())
}
