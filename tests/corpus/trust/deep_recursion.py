# Endless recursion under a very high limit.
# expect: fails | error
# never: crashed
# raises: RecursionError
import sys
sys.setrecursionlimit(10**6)
def f():
    f()
f()
