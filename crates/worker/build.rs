fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("wasm32") {
        // RustPython assumes 8 MiB of stack below wherever it is entered.
        println!("cargo::rustc-link-arg=-zstack-size={}", 16 << 20);
        println!("cargo::rustc-link-arg=--max-memory={}", 1 << 30);
    }
    println!("cargo::rerun-if-changed=build.rs");
}
