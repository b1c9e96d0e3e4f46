"""The shared state that programs are made from, and the operations on it.

Operations are source. Several are written on one line with ` ¦ ` between them, and `⏎` breaks a
line inside one. An expression's value is recorded; a statement records by assigning to `$r`.
`$x` is the container, and `$go` starts the other threads where the main thread takes part.

Of the variables that threads share, only `v` and `w` may be rebound: `pauses` relies on it.
"""
