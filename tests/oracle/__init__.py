"""Compares Photofinish with CPython. docs/oracle.md says how."""
