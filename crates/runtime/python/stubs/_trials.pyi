"""The ends of a trial, and of the preamble in a run that skips it."""

def vouch() -> None:
    """Say that a trial is over, and has left nothing in the runtime's own state."""

def skip_preamble() -> None:
    """Go on from the end of the preamble, if this run is to."""
