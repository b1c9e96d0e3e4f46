# shellcheck shell=bash
# The site, for `./do`: the engine and the page as WebAssembly, and what loads them.

WASM=(--target wasm32-unknown-unknown)
# Both are always named. Cargo would otherwise choose other features, and build the interpreter again.
WASM_CRATES=(-p photofinish-worker -p photofinish-web)
WASM_FEATURES=(--enable-bulk-memory --enable-multivalue --enable-nontrapping-float-to-int
    --enable-reference-types --enable-sign-ext)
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
    assemble engine quick-page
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
    assemble engine quick-page
}

# build_site [ship]: with the engine that ships, or else with one that is far quicker to link.
build_site() {
    need_rust
    step "Building the engine and the page (the first time takes several minutes)"
    in_background build_small_page
    if [ "${1:-}" = ship ]; then
        cargo build --locked --profile ship-web "${WASM[@]}" -p photofinish-worker
        await_background
        bind shipped-engine "$LINKED/ship-web/worker.wasm" -Os "${WASM_FEATURES[@]}"
        assemble shipped-engine page bin/photofinish
    else
        cargo build --locked --profile web "${WASM[@]}" "${WASM_CRATES[@]}" --bin worker
        await_background
        bind engine "$LINKED/web/worker.wasm"
        assemble engine page bin/photofinish
    fi
}

build_small_page() {
    need_site_tools
    need_wasm_opt
    cargo build --locked --profile page "${WASM[@]}" -p photofinish-web
    bind page "$LINKED/page/photofinish-web.wasm" -Oz "${WASM_FEATURES[@]}"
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

# assemble ENGINE PAGE [COMMAND]
assemble() {
    # The notices are gathered from the source of every package.
    cargo fetch --locked
    node web/tools/bundle.js "$BOUND/$1" "$BOUND/$2" "${@:3}"
}
