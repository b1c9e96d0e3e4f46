# A script, and then its output in a fence.
# expect: fails | error
assert 1 == 2
```
4
```
