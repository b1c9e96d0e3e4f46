# bisect reads a dict through a built-in key while a thread updates it.
# expect: varies
import bisect, threading
score = {"a": 0}
threading.Thread(target=lambda: score.update(a=5)).start()
print(bisect.bisect(["a"], 1, key=score.get))
