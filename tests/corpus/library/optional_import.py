# expect: safe
# A package that is not installed raises ImportError, as it would in CPython.
try:
    import colorama
except ImportError:
    colorama = None
assert colorama is None
