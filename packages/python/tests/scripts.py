"""Scripts for the tests to check."""

RACY = """\
import threading

counter = 0

def work():
    global counter
    seen = counter  # photofinish: read
    counter = seen + 1  # photofinish: write

threads = [threading.Thread(target=work) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert counter == 2
"""

SAFE = RACY.replace("counter == 2", "counter in (1, 2)")

DEADLOCK = """\
import threading

left, right = threading.Lock(), threading.Lock()

def eat(first, second):
    with first, second:
        pass

threading.Thread(target=eat, args=(left, right)).start()
threading.Thread(target=eat, args=(right, left)).start()
"""

MARKUP = """</pre><img src=x id=injected> &amp; 'é' "猫" {{ x }} *a* `b`"""

# Markup, blank lines and a fence, in the script and so in its report.
MARKED_UP = f"""\
text = '''{MARKUP}


# ```
'''
raise ValueError(text)
"""
