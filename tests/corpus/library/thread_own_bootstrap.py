# A Thread subclass has a method with the name of one that Thread calls itself.
# expect: error
# says: Thread._bootstrap
import threading


class Node(threading.Thread):
    def _bootstrap(self):
        print("joining the cluster")
