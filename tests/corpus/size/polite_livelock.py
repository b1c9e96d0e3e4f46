# Each of two threads prints, and waits for the other to go first.
# expect: hang
import threading

outside = {"guest": True, "host": True}


def doorway(me, other):
    while outside[me]:
        if outside[other]:
            print(me, "says: after you")
        else:
            print(me, "walks in")
            outside[me] = False


pair = [threading.Thread(target=doorway, args=names) for names in (("guest", "host"), ("host", "guest"))]
for person in pair:
    person.start()
for person in pair:
    person.join()
print("everyone is indoors")
