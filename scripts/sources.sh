# shellcheck shell=bash
# Lets a new clone use what another built from the same sources.
#
# Cargo goes by when a file was changed, and in a new clone that is now. So a copy of each source is
# kept beside what was built from it. A source with the same contents gets its copy's time back. Any
# other is dated now, even if it is older, as it is in a clone that has been left alone for a while.

date_sources() {
    local kept=$CARGO_TARGET_DIR/sources path copy
    mkdir -p "$kept"
    # A folder's time counts too, where a build script watches it for new files.
    find crates patches tests/corpus tests/semantics web/examples web/lessons.toml web/src -name __pycache__ -prune -o -print | while read -r path; do
        copy=$kept/${path//\//%}
        [ "$path" -nt "$copy" ] || [ "$path" -ot "$copy" ] || continue
        if ! contents "$path" | cmp -s - "$copy"; then
            contents "$path" >"$copy"
        fi
        touch -r "$copy" "$path"
    done
}

contents() {
    if [ -d "$1" ]; then ls "$1"; else cat "$1"; fi
}
