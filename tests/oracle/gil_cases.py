"""Statements that add one to a shared total, each tried for lost updates under the GIL."""

PRELUDE = """\
import collections, dataclasses, datetime, decimal, enum, fractions, math, random, re
import threading, time

class Empty: pass
class Colour(enum.Enum): RED = 1
class Box:
    n = 0
    @property
    def one(self): return 1
@dataclasses.dataclass
class Point: x: int
class Local(threading.local): one = 1

def get(): return total
def one(): return 1

total, box, local, items, word = 0, Box(), Local(), [1], "a"
table = {"n": 0, "one": 1, Colour.RED: 1}
counter, groups = collections.Counter(n=0), collections.defaultdict(int, n=0)
money, CENT = decimal.Decimal(0), decimal.Decimal(1)
elapsed, DAY = datetime.timedelta(), datetime.timedelta(1)
share, WHOLE = fractions.Fraction(0), fractions.Fraction(1)

def added():
    sums = total, box.n, table["n"], counter["n"], groups["n"], money, elapsed.days, share
    return sum(map(int, sums))
"""

# Nothing here is a call, so the label must be `impossible`.
PLAIN = [
    "total += 1",
    "total = total + 1",
    "box.n += 1",
    "table['n'] += 1",
    "groups['n'] += 1",
    "seen = box.n; box.n = seen + 1",
    "total += items[0]",
    "total += table['one']",
    "total += 1 if word in table or items else 0",
    "total += [[], {}, (word,)] != 0",
    "seen = total\nif seen >= 0: total = seen + 1",
    "seen = total\nif word not in table: total = seen + 1",
]
# CPython does not switch in these either, but it takes knowledge of its C to say so.
SUBTLE = [
    "total = get() + 1",
    "total += Colour.RED is Colour.RED",
    "money += CENT",
    "elapsed += DAY",
    "counter['n'] += 1",
    "total += local.one",
    "total += f'{word}!' != ''",
    "total += '%s' % word != ''",
    "seen = total\nfor _ in items: total = seen + 1",
    "seen = total\ntry: table[0]\nexcept KeyError: total = seen + 1",
]
# These calls can switch only until CPython specialises them, which is after their first use.
COLD = [
    "total += len(items)",
    "total += isinstance(word, str)",
    "total += type(word) is str",
    "seen = total; [].append(1); total = seen + 1",
    "seen = total\nif len(items): total = seen + 1",
]
LOSING = [
    "total += abs(1)",
    "total += int(word == 'a')",
    "total += tuple(items)[0]",
    "total += math.floor(1.5)",
    "total += word.count('a')",
    "table['n'] = table.get('n') + 1",
    "total += one()",
    "total += box.one",
    "total += Empty() is not None",
    "total += Point(1).x",
    "total += random.randint(1, 1)",
    "total += random.random() < 2",
    "total += time.time() > 0",
    "total += re.match('a', word) is not None",
    "total += table[Colour.RED]",
    "total += Colour.RED.value",
    "total += f'{Colour.RED}' != ''",
    "share += WHOLE",
    "total += [item for item in items][0]",
    "seen = total\nfor _ in items: pass\ntotal = seen + 1",
    "seen = total\nwith threading.Lock(): total = seen + 1",
]
