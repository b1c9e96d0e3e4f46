# Both may take the same dish, whatever they are called.
# expect: varies
# orderly: false
import threading

dishes = ["soup", "stew"]
taken = 0


def cook():
    global taken
    mine = taken
    taken = mine + 1
    print(threading.current_thread().name, "cooks", dishes[mine])


threads = [threading.Thread(target=cook) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
