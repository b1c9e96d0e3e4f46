# expect: error
# says: --file words.txt
# line: 9
import threading


def count(number):
    # No thread makes it.
    with open("words.txt") as words:
        print(number, len(words.read()))


threads = [threading.Thread(target=count, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
