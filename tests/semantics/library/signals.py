import signal
import threading


def attempt(label, function, *args):
    try:
        print(label, repr(function(*args)))
    except Exception as error:
        print(label, type(error).__name__, error)


print(repr(signal.SIGTERM), signal.Signals(2).name, signal.SIGIOT is signal.SIGABRT, signal.NSIG)
print([(member.name, member.value) for member in signal.Signals])
print([signal.strsignal(number) for number in (2, 15, 31, 35)], len(signal.valid_signals()))
attempt("first", signal.signal, signal.SIGTERM, signal.SIG_IGN)
attempt("second", signal.signal, 15, print)
attempt("third", signal.getsignal, signal.SIGTERM)
attempt("broken pipe", signal.getsignal, signal.SIGPIPE)
attempt("uncatchable", signal.signal, signal.SIGKILL, print)
attempt("out of range", signal.signal, 99, print)
attempt("not a handler", signal.signal, signal.SIGINT, None)
attempt("not a number", signal.getsignal, "SIGINT")
other = threading.Thread(target=attempt, args=("thread", signal.signal, signal.SIGINT, print))
other.start()
other.join()
