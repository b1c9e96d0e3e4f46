import threading

left = threading.Lock()
right = threading.Lock()


def eat(first, second):
    with first, second:
        print("eating")


threading.Thread(target=eat, args=(left, right)).start()
threading.Thread(target=eat, args=(right, left)).start()
