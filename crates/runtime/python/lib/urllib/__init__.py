"""`request` and `response` are stand-ins. `parse` and `error` are CPython's."""
