python
Copy code


# expect: fails
# raises: AssertionError
# pattern: lost-update
# variable: counter
# Two threads each add to a counter twice and the total is checked, café style.
import threading

counter = 0


def work():
    global counter
    for _ in range(2):
        counter += 1


threads = [threading.Thread(target=work) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert counter == 4, f"counter is {counter}"
