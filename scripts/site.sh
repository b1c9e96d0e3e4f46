# shellcheck shell=bash
# The site, for `./do`: the engine and the page as WebAssembly, and what loads them.

WASM=(--target wasm32-unknown-unknown)
# Both are always named. Cargo would otherwise choose other features, and build the interpreter again.
WASM_CRATES=(-p photofinish-worker -p photofinish-web)
LINKED=$CARGO_TARGET_DIR/wasm32-unknown-unknown
BOUND=$CARGO_TARGET_DIR/site

# The page is built as the engine is, and shares its crates. It is larger than the one that ships.
build_quick_site() {
    need_rust
    step "Building the engine and the page (the first time takes several minutes)"
    # One core would idle for much of the interpreter's build.
    in_background need_site_tools
    cargo build --locked --profile web "${WASM[@]}" "${WASM_CRATES[@]}"
    await_background
    bind engine "$LINKED/web/worker.wasm"
    bind quick-page "$LINKED/web/photofinish-web.wasm"
    assemble quick-page
}

build_quick_page() {
    if [ ! -f "$BOUND/engine/sum" ]; then
        build_quick_site
        return
    fi
    need_site_tools
    step "Building the page"
    cargo build --locked --profile web "${WASM[@]}" "${WASM_CRATES[@]}" --bin photofinish-web
    bind quick-page "$LINKED/web/photofinish-web.wasm"
    assemble quick-page
}

build_site() {
    need_rust
    step "Building the engine and the page as they ship (the first time takes several minutes)"
    in_background build_small_page
    cargo build --locked --profile web "${WASM[@]}" "${WASM_CRATES[@]}" --bin worker
    await_background
    bind engine "$LINKED/web/worker.wasm"
    assemble page
}

build_small_page() {
    need_site_tools
    need_wasm_opt
    cargo build --locked --profile page "${WASM[@]}" -p photofinish-web
    bind page "$LINKED/page/photofinish-web.wasm" -Oz --enable-bulk-memory --enable-multivalue \
        --enable-nontrapping-float-to-int --enable-reference-types --enable-sign-ext
}

need_site_tools() {
    need_node
    need_bindgen
}

# bind NAME FILE [OPTIONS]: adds JavaScript bindings, unless FILE is as it was. With OPTIONS, runs wasm-opt.
bind() {
    local out=$BOUND/$1 linked=$2 sum
    shift 2
    sum="$(cksum <"$linked") $*"
    [ "$(cat "$out/sum" 2>/dev/null)" != "$sum" ] || return 0
    rm -rf "$out"
    wasm-bindgen --target=web --no-typescript --omit-default-module-path --remove-name-section \
        --remove-producers-section --out-dir="$out" --out-name=bound "$linked"
    [ $# -eq 0 ] || wasm-opt "$@" "$out/bound_bg.wasm" --output "$out/bound_bg.wasm"
    echo "$sum" >"$out/sum"
}

assemble() {
    # The notices are gathered from the source of every package.
    cargo fetch --locked
    node web/tools/bundle.js "$BOUND/engine" "$BOUND/$1"
}
