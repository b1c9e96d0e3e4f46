"""The code that ends each export. It needs only the standard library of CPython 3.12 or later.

These files are joined into one, without their imports of each other, so their names must differ.
"""
