# Eight tasks on three workers share a connection that the first of them makes.
# expect: safe
import threading
from concurrent.futures import ThreadPoolExecutor

lock = threading.Lock()
connection = None


class Connection:
    pass


def query(number):
    global connection
    with lock:
        if connection is None:
            connection = Connection()
    print(number, connection)


with ThreadPoolExecutor(3) as pool:
    for number in range(8):
        pool.submit(query, number)
