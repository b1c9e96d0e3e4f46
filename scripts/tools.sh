# shellcheck shell=bash
# Finds each tool that `./do` needs, installs it in the cache, or says how to install it.
# macOS has bash 3.2, so nothing here may need a later one.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/photofinish
TOOLS=$CACHE/tools
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$CACHE/target}
# insta would look for snapshots in the clone that a test was built in.
export INSTA_WORKSPACE_ROOT=$PWD
export PATH=$TOOLS/python/bin:$TOOLS/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

RUST_VERSION=1.96.0
BINDGEN_VERSION=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' Cargo.toml)

step() { printf '\n== %s\n' "$1" >&2; }
have() { command -v "$1" >/dev/null; }

missing() {
    printf '\nPhotofinish needs %s. Install it, then run this again:\n' "$1" >&2
    shift
    printf '    %s\n' "$@" >&2
    exit 1
}

# at_least VERSION COMMAND...: whether the first version number that COMMAND prints is high enough.
at_least() {
    local wanted=$1 found
    shift
    found=$("$@" 2>/dev/null | grep -Eo '[0-9]+(\.[0-9]+)*' | head -n 1) || true
    [ -n "$found" ] &&
        [ "$(printf '%s\n' "$wanted" "$found" | sort -t. -k1,1n -k2,2n -k3,3n | head -n 1)" = "$wanted" ]
}

from_conda() { from_conda_into "$TOOLS" "$@"; }

from_conda_into() {
    local prefix=$1 conda action=create
    shift
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    # Conda will not make its environment in a directory that holds anything else.
    [ -d "$prefix/conda-meta" ] || [ ! -d "$prefix" ] || { mkdir "$prefix/conda-meta" && touch "$prefix/conda-meta/history"; }
    [ ! -d "$prefix/conda-meta" ] || action=install
    step "Installing $* from conda-forge"
    "$conda" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" || return 1
    hash -r
}

# Only root can use the system's packages without asking for a password.
from_apt() {
    [ "$(id -u)" = 0 ] && have apt-get || return 1
    step "Installing $* with apt"
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
}

from_crates() {
    step "Running cargo install $*"
    CARGO_TARGET_DIR=$CACHE/tool-builds cargo install --root "$TOOLS" --force "$@"
    rm -rf "$CACHE/tool-builds"
    hash -r
}

rust_is_ready() {
    at_least "$RUST_VERSION" rustc --version &&
        [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ] &&
        cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1
}

rust_from_rustup() {
    have rustup || return 1
    if at_least "$RUST_VERSION" rustc --version; then
        rustup target add wasm32-unknown-unknown && rustup component add clippy rustfmt
        return
    fi
    if ! RUSTUP_TOOLCHAIN=$RUST_VERSION RUSTUP_AUTO_INSTALL=0 rust_is_ready; then
        step "Installing Rust $RUST_VERSION with rustup"
        rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal \
            --component clippy,rustfmt --target wasm32-unknown-unknown || return 1
    fi
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
}

need_rust() {
    have cc || from_apt build-essential ||
        missing "a C compiler" "Debian, Ubuntu: sudo apt-get install build-essential" "macOS: xcode-select --install"
    rust_is_ready && return
    rust_from_rustup && rust_is_ready && return
    from_conda "rust=$RUST_VERSION" "rust-std-wasm32-unknown-unknown=$RUST_VERSION" && rust_is_ready && return
    missing "Rust $RUST_VERSION or later, which it can get through rustup or micromamba" \
        "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh"
}

need_bindgen() {
    need_rust
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $BINDGEN_VERSION" ] ||
        from_crates --path scripts/bindgen --locked --debug
}

need_wasm_opt() {
    at_least 121 wasm-opt --version || from_conda "binaryen>=121" || binaryen_from_npm
}

# The same program compiled to JavaScript: slower, but it runs anywhere.
binaryen_from_npm() {
    need_node
    step "Installing binaryen from npm"
    npm install --global --prefix "$TOOLS" --no-audit --no-fund binaryen@121
    hash -r
}

need_actionlint() {
    at_least 1.7.8 actionlint --version || from_conda "actionlint>=1.7.8" ||
        missing "actionlint 1.7.8 or later" "macOS: brew install actionlint" "Linux: see https://github.com/rhysd/actionlint"
}

need_node() {
    at_least 20.19 node --version || from_conda "nodejs>=22" ||
        missing "Node.js 20.19 or later" "macOS: brew install node" "Linux: see https://nodejs.org/en/download"
    cmp -s package-lock.json node_modules/.installed && return
    step "Installing the npm packages"
    npm ci --ignore-scripts --no-audit --no-fund
    cp package-lock.json node_modules/.installed
}

need_python_tools() {
    cmp -s scripts/requirements.txt "$TOOLS/python/installed" && return
    at_least 3.10 python3 --version || from_conda "python>=3.11" ||
        missing "Python 3.10 or later" "Debian, Ubuntu: sudo apt-get install python3-venv" "macOS: brew install python"
    step "Installing Ruff and mypy"
    python3 -m venv "$TOOLS/python" || { from_apt python3-venv && python3 -m venv "$TOOLS/python"; } ||
        missing "Python's venv module" "sudo apt-get install python3-venv"
    "$TOOLS/python/bin/python" -m pip install --quiet --requirement scripts/requirements.txt
    cp scripts/requirements.txt "$TOOLS/python/installed"
    hash -r
}

# CPython 3.14 with the GIL (cp314) and without (cp314t). One prefix cannot hold both.
need_cpython() {
    local build
    for build in cp314 cp314t; do
        at_least 3.14 "$TOOLS/$build/bin/python" --version ||
            from_conda_into "$TOOLS/$build" "python=3.14.*=*_$build" ||
            missing "micromamba, mamba or conda, and conda-forge within reach, to get CPython 3.14 ($build)" \
                "macOS: brew install micromamba" "Linux: see https://mamba.readthedocs.io"
    done
}

# find_browser VARIABLE VERSION NAME...: exports VARIABLE as the first NAME that is new enough.
find_browser() {
    local variable=$1 version=$2 name
    shift 2
    for name in "${!variable:-}" "$@"; do
        if have "$name" && at_least "$version" "$name" --version; then
            export "$variable=$(command -v "$name")"
            return
        fi
    done
    return 1
}

find_chromium() {
    find_browser CHROMIUM 137 chromium chromium-browser google-chrome \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "/Applications/Chromium.app/Contents/MacOS/Chromium"
}

find_firefox() {
    find_browser FIREFOX 153 firefox firefox-esr /Applications/Firefox.app/Contents/MacOS/firefox
}

need_browsers() {
    find_chromium || { from_apt chromium && find_chromium; } ||
        missing "Chromium or Chrome 137 or later (or its path in CHROMIUM)" \
            "Debian: sudo apt-get install chromium" "macOS: brew install --cask google-chrome"
    find_firefox || { from_apt firefox-esr && find_firefox; } ||
        missing "Firefox 153 or later (or its path in FIREFOX)" \
            "Debian: sudo apt-get install firefox-esr" "macOS: brew install --cask firefox"
}
