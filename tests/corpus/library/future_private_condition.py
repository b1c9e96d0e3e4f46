# Takes a future's private condition.
# expect: error
# says: Future._condition
# line: 8
from concurrent.futures import Future

answer = Future()
with answer._condition:
    pass
