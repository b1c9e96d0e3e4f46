# expect: varies
# Both write a whole line at the end of the file, but only one of them appends.
import threading

first, second = open("work.log", "w"), open("work.log", "a")


def work(log, line):
    log.write(line)
    log.flush()


threading.Thread(target=work, args=(first, "one\n")).start()
threading.Thread(target=work, args=(second, "two\n")).start()
