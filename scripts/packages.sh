# shellcheck shell=bash
# The wheel and the example docs sites, for `./do`.

# Outside the checkout, and where the wheel is installed for its tests.
PACKAGE_ENV=$TOOLS/packages
MDBOOK_VERSION=0.5.2

need_package_tools() {
    need_python_tools
    cmp -s packages/requirements.txt "$PACKAGE_ENV/installed" && return
    step "Installing maturin, Sphinx, MkDocs, pytest and Hypothesis"
    python3 -m venv "$PACKAGE_ENV"
    "$PACKAGE_ENV/bin/python" -m pip install --quiet --disable-pip-version-check --requirement packages/requirements.txt
    cp packages/requirements.txt "$PACKAGE_ENV/installed"
}

need_mdbook() {
    at_least "$MDBOOK_VERSION" mdbook --version || from_conda "mdbook=$MDBOOK_VERSION" ||
        from_crates "mdbook@$MDBOOK_VERSION" --locked --debug
}

# pack_wheel PROFILE: packs the command and dist/ as last built. maturin gets no flags that would rebuild the interpreter.
pack_wheel() {
    need_package_tools
    step "Building the wheel"
    local python=packages/python
    rm -rf packages/wheels "$python/data" "$python/notices"
    mkdir -p "$python/data/data/share/photofinish" "$python/notices"
    cp -R dist "$python/data/data/share/photofinish/site"
    cp -R LICENSE NOTICE.md licenses "$python/notices"
    cp dist/notices.txt "$python/notices/site.txt"
    node --eval 'import("./web/tools/notices.js").then(({ notices }) => console.log(notices("command")))' \
        >"$python/notices/command.txt"
    (cd "$python" && "$PACKAGE_ENV/bin/maturin" build --profile "$1" --out ../wheels)
}

lint_packages() {
    need_package_tools
    (cd packages/python && mypy --python-executable "$PACKAGE_ENV/bin/python")
}

# Tests the wheel as last packed, and leaves the example sites in packages/built.
test_packages() {
    need_mdbook
    need_browsers
    step "Testing the installed wheel"
    "$PACKAGE_ENV/bin/python" -m pip install --quiet --disable-pip-version-check --force-reinstall --no-deps packages/wheels/*.whl
    local checkout=$PWD
    (
        export PATH=$PACKAGE_ENV/bin:$PATH
        cd "$PACKAGE_ENV"
        in_background pytest --quiet "$checkout/packages/python/tests"

        step "Building the example docs sites"
        rm -rf "$checkout/packages/built"
        cp -R "$checkout/packages/examples" "$checkout/packages/built"
        cd "$checkout/packages/built"
        sphinx-build --quiet --fail-on-warning sphinx sphinx/html
        mkdocs build --quiet --strict --config-file mkdocs/mkdocs.yml --site-dir html
        photofinish site mdbook/src/photofinish
        (cd mdbook && mdbook build --dest-dir html)
        cd "$checkout"
        PACKAGE_ENV=$PACKAGE_ENV npx playwright test packages.spec.ts
        await_background
    )
}
