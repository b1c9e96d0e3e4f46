import calendar
import datetime
import decimal
import fractions
import math
import random
import statistics
import time
import uuid


def attempt(action, *args):
    try:
        print(action(*args))
    except Exception as error:
        print(type(error).__name__, error)


for name in "acos acosh asin atanh exp gamma log log2 log10 log1p sqrt sin ceil floor trunc".split():
    for x in (-2, -1.0, 0.5, 1000):
        attempt(lambda: round(getattr(math, name)(x), 9))
print(math.log(8, 2), round(math.log(10**400), 6), math.hypot(3, 4), math.dist((0, 0), (3, 4)))
print(math.gcd(12, 18), math.lcm(4, 6), math.isqrt(10**40), math.comb(50, 25), math.perm(5, 2))
print(math.factorial(25), math.prod([2, 3], start=2), math.fsum([0.1] * 10), math.sumprod([1], [2]))
print(math.isclose(1, 1.05, rel_tol=0.1), math.frexp(8), math.modf(-1.5), math.pow(2, 3), math.tau)
attempt(math.factorial, -1)
attempt(math.sqrt, "4")
attempt(math.floor, math.inf)
for seed in (0, 42, -7, 2**70):
    random.seed(seed)
    cards = list(range(6))
    random.shuffle(cards)
    print(random.random(), random.randint(1, 100), random.getrandbits(70), cards)
    print(random.choice("abc"), random.sample(cards, 2), random.choices("ab", [1, 3], k=3))
    print(round(random.gauss(), 9), round(random.gauss(), 9), random.uniform(1, 2))
own = random.Random(5)
state = own.getstate()
drawn = [own.random() for _ in range(700)]
own.setstate(state)
print(own.random() == drawn[0], drawn[-1], uuid.uuid4().version, uuid.uuid4() != uuid.uuid4())
attempt(random.choice, [])
print(statistics.mean([1, 2, 4]), statistics.median([3, 1]), round(statistics.stdev([1, 2, 4]), 9))
print(decimal.Decimal("1.10") + decimal.Decimal(1) / 3, fractions.Fraction(3, 6) + 1)
for seconds in (0, -1, 951782400, 1735603200.9, 4107542399, 1609459200):
    moment = time.gmtime(seconds)
    print(moment, time.asctime(moment), calendar.timegm(moment))
    print(time.strftime("%a %A %b %B %d %e %-d %H %I %j %m %p %U %W %V %G %u %w %y %F %T %%", moment))
day = datetime.datetime(2024, 2, 29, 13, 5, tzinfo=datetime.UTC)
print(day + datetime.timedelta(days=366), f"{day:%d %b %Y %H:%M %Z}", day.timestamp(), repr(day))
print(datetime.datetime.strptime("2024-03-01 07", "%Y-%m-%d %H"), datetime.date.today().year > 2000)
print(time.strptime("1 May 2020", "%d %B %Y")[:3], datetime.datetime.fromtimestamp(1e9, datetime.UTC))
