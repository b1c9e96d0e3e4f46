# Two locks hand ten slips to a cashier who takes eight.
# expect: deadlock
# pattern: never-signalled
import threading

sent = threading.Lock()
taken = threading.Lock()
sent.acquire()
tube = {}


def teller():
    for slip in range(10):
        taken.acquire()
        tube["slip"] = slip
        sent.release()


def cashier():
    for _ in range(8):
        sent.acquire()
        print("paid slip", tube["slip"])
        taken.release()


desks = [threading.Thread(target=teller), threading.Thread(target=cashier)]
for desk in desks:
    desk.start()
for desk in desks:
    desk.join()
