# Each thread sets the precision of its own copy of the decimal context.
# expect: safe
import decimal
import threading

shares = {}


def split(digits):
    mine = decimal.getcontext().copy()
    mine.prec = digits
    decimal.setcontext(mine)
    shares[digits] = decimal.Decimal(100) / 7


auditors = [threading.Thread(target=split, args=(digits,)) for digits in (2, 4, 6)]
for auditor in auditors:
    auditor.start()
for auditor in auditors:
    auditor.join()
print(sorted(shares.items()))
