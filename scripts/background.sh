# shellcheck shell=bash
# Runs one job beside the main one, with the core that it leaves idle.

# Its output is held back, so that the two are not mixed.
in_background() {
    background_log=$(mktemp)
    # In a process group of its own, so that all of it can be ended if the main job fails.
    set -m
    ("$@") </dev/null >"$background_log" 2>&1 &
    background=$!
    set +m
    trap 'kill -- "-$background" 2>/dev/null; rm -f "$background_log"' EXIT
    renice -n 10 -g "$background" >/dev/null 2>&1 || true
}

await_background() {
    local status=0
    wait "$background" || status=$?
    trap - EXIT
    cat "$background_log"
    rm -f "$background_log"
    return "$status"
}
