#!/usr/bin/env bash
# Builds, tests and serves Photofinish, installing what is missing.
set -euo pipefail
cd "$(dirname "$0")"
. scripts/tools.sh
. scripts/background.sh
. scripts/packages.sh
. scripts/site.sh
. scripts/sources.sh

usage() {
    cat <<'TEXT'
Usage: ./do serve [PORT]       build the site quickly, and serve it (port 8080 unless given)
       ./do build [PART...]    command (bin/photofinish), site (that and dist/); both unless given
                               quick: both, without the slow optimisations of a release
                               page: the site, quickly, with the engine as last built
                               wheel: both, packed for pip (packages/wheels/)
       ./do test [PART...]     lint, rust, oracle, packages, browser; all unless given
       ./do test CRATE         the tests of one crate that needs no interpreter, in seconds:
                               course, explain, fix, protocol, report, search, syntax or world
       ./do test browser ARGS  the browser tests that Playwright selects by ARGS
       ./do test soak          300 checks in one tab, and the edge cases (slow; not in CI)
       ./do test campaign      the generated tests at full length (slow; not in CI)
       ./do bench [ARGS]       the benchmark beside its baseline
TEXT
}

# build_command [PROFILE]
build_command() {
    need_rust
    step "Building the command (the first time takes several minutes)"
    cargo build --locked --profile "${1:-release}"
    mkdir -p bin
    # A new file, as macOS kills a signed program that was overwritten in place.
    rm -f bin/photofinish
    cp "$CARGO_TARGET_DIR/${1:-release}/photofinish" bin/
}

build() {
    [ $# -gt 0 ] || set -- site
    for part; do
        case $part in
        command) build_command ship ;;
        site)
            # The site holds the command's reports on its examples.
            build_command ship
            build_site ship
            ;;
        quick) build_once ;;
        page) build_quick_page ;;
        wheel)
            build site
            pack_wheel ship
            ;;
        *) usage >&2 && exit 2 ;;
        esac
    done
}

# Even with nothing changed, the site takes a while.
build_once() {
    [ -n "${built:-}" ] || { build_command && build_site; }
    built=yes
}

lint() {
    need_rust
    need_node
    need_python_tools
    need_package_tools
    need_actionlint
    step "Linting"
    # Checking the interpreter takes one core, so the two targets go side by side.
    in_background lint_all_but_native
    cargo clippy --locked --release --all-targets -- -D warnings
    await_background
}

lint_all_but_native() {
    cargo fmt --all --check
    cargo fmt --manifest-path scripts/bindgen/Cargo.toml --check
    ruff check
    ruff format --check
    mypy
    mypy --python-version 3.10 scripts/circles.py
    mypy --python-version 3.12 crates/export/python/{harness,stand_ins}
    python scripts/circles.py crates/{course,engine,explain,export,fix,program,protocol,report,search,world}
    lint_packages
    actionlint .github/workflows/*.yml
    npm run --silent lint
    cargo clippy --locked --profile web "${WASM[@]}" "${WASM_CRATES[@]}" -- -D warnings
}

test_rust() {
    need_rust
    step "Running the Rust tests"
    cargo test --locked --release "$@"
}

# cpython BUILD MODULE ARGS...
cpython() { PYTHONPATH=tests "$TOOLS/$1/bin/python" -m "${@:2}"; }

force_findings() {
    cpython cp314 oracle.exports --python "$TOOLS/cp314/bin/python" --python "$TOOLS/cp314t/bin/python" "$@"
}

# test_oracle PROGRAMS [--stress]
test_oracle() {
    need_cpython
    build_command
    step "Comparing with CPython"
    cpython cp314 unittest --quiet oracle.test_oracle
    local campaign=(oracle --count "$1" --jobs "$(getconf _NPROCESSORS_ONLN)" --cache "$CACHE/oracle")
    cpython cp314 "${campaign[@]}"
    cpython cp314 "${campaign[@]}" --reductions
    cpython cp314 oracle.gil "${@:2}"
    cpython cp314 oracle.fixes
    step "Forcing findings on CPython"
    cpython cp314 unittest --quiet oracle.test_exports
    force_findings --fixes classic field language
}

test_browser() {
    need_browsers
    build_once
    step "Running the browser tests"
    npx playwright test "$@"
}

run_tests() {
    [ $# -gt 0 ] || set -- lint rust oracle packages browser
    while [ $# -gt 0 ]; do
        case $1 in
        lint) lint ;;
        rust) test_rust ;;
        oracle) test_oracle 300 ;;
        packages)
            build_once
            pack_wheel release
            test_packages
            ;;
        course | explain | fix | protocol | report | search | syntax | world)
            need_rust
            cargo test --locked -p "photofinish-$1"
            ;;
        campaign)
            CAMPAIGN=1 CASES=${CASES:-2000} test_rust --test search --test engine
            test_oracle 10000 --stress
            force_findings
            step "Checking by stress which built-ins walk"
            cpython cp314t oracle.atomicity
            ;;
        soak) SOAK=1 test_browser soak ;;
        browser)
            shift
            test_browser "$@"
            return
            ;;
        *) usage >&2 && exit 2 ;;
        esac
        shift
    done
}

task=${1:-help}
[ $# -eq 0 ] || shift
# In a target directory of the user's own, Cargo may have built what this has not seen.
[ "$CARGO_TARGET_DIR" != "$CACHE/target" ] || date_sources
case $task in
serve)
    build_quick_site
    exec node web/tools/serve.js "$@"
    ;;
build) build "$@" ;;
test) run_tests "$@" ;;
bench)
    need_browsers
    need_python_tools
    build
    exec python bench/run.py "$@"
    ;;
help | -h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
