# heappush compares a list that a thread is changing.
# expect: varies
import heapq, threading
heap, entry = [[3]], [5]
def promote():
    entry[0] = 1
t = threading.Thread(target=promote)
t.start()
heapq.heappush(heap, entry)
t.join()
print(heap)
