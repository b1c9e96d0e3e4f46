# expect: fails
# raises: AssertionError
import threading

open("records", "wb").write(b"00001111")
records = open("records", "rb")


def work(number):
    records.seek(4 * number)
    assert records.read(4) == b"%d" % number * 4


threads = [threading.Thread(target=work, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
