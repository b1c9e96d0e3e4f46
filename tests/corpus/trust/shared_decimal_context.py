# Two threads use one decimal context.
# expect: varies
import decimal, threading
shared = decimal.getcontext()
def coarse():
    decimal.setcontext(shared)
    decimal.getcontext().prec = 3
threading.Thread(target=coarse).start()
print(decimal.Decimal(1) / 3)
