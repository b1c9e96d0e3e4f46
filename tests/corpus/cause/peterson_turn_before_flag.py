# Peterson's algorithm gives away the turn before it raises the flag.
# expect: fails
# pattern: none
import threading

flag = [False, False]
turn = 0
in_cs = 0

def process(i):
    global turn, in_cs
    j = 1 - i
    for _ in range(1):
        turn = j
        flag[i] = True
        while flag[j] and turn == j:
            pass
        in_cs += 1
        assert in_cs == 1, "mutual exclusion violated"
        in_cs -= 1
        flag[i] = False

threads = [threading.Thread(target=process, args=(i,), name=f"P{i}") for i in (0, 1)]
for t in threads: t.start()
for t in threads: t.join()
