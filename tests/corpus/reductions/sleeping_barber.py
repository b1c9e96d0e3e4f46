# A barber and five customers.
# expect: safe
import threading

customers, barber, seats = threading.Semaphore(0), threading.Semaphore(0), threading.Lock()
waiting = 0


def cut():
    global waiting
    for _ in range(5):
        customers.acquire()
        with seats:
            waiting -= 1
        barber.release()


def visit():
    global waiting
    with seats:
        waiting += 1
    customers.release()
    barber.acquire()


threads = [threading.Thread(target=target) for target in (cut, visit, visit, visit, visit, visit)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert waiting == 0
