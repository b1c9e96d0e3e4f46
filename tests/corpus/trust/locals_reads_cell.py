# locals() reads a closure variable that a thread sets.
# expect: varies
import threading
def main():
    done = 0
    def work():
        nonlocal done
        done = 1
    threading.Thread(target=work).start()
    print("{done}".format(**locals()))
main()
