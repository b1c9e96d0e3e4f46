"""Shared state that is neither one place nor one flat container."""

from oracle.subjects.containers import ITERABLE, MAPPING_BALANCED, MAPPING_WRITES
from oracle.subjects.subject import subject

DICT_WRITES = MAPPING_WRITES.replace("$x |= {3: 0}", "$x.update({3: 0})").replace("$x", "d")
DICT_BALANCED = MAPPING_BALANCED.replace("$x", "d")
DRAWS = """next(x) ¦ next(x, None) ¦ x.__next__() ¦ (next(x), next(x)) ¦ for a in x: $r = a; break
next(zip(x)) ¦ next(map(str, x)) ¦ next(itertools.islice(x, 1)) ¦ next(a for a in x)
"""
DRAINS = "list(x) ¦ [a for a in x] ¦ a, b = x; $r = a, b ¦ 2 in x ¦ [*x]"
GENERATOR = """d = [1]
def f():
    a = yield d[0]
    yield a or len(d)
x = f()"""
ORDERED = """class C:
    def __init__(self, n): self.n = n
    def __lt__(self, other): return self.n < other.n
    def __eq__(self, other): return self.n == other.n
    def __hash__(self): return 0
    def __bool__(self): return self.n > 0
    def __index__(self): return self.n
    def __repr__(self): return f"C{self.n}"
o = C(1); x = [C(2)]; d = {o: 0}"""
SPAWN = """x = []
def spawn(target):
    t9 = threading.Thread(target=target)
    t9.start()
    return t9"""
CACHED = """d = [1]
@functools.cache
def f(a): return d[0]"""
MANAGER = """d = [0]
@contextlib.contextmanager
def f():
    d[0] += 1
    yield d[0]
    d[0] -= 1"""


def view(maker, reads):
    setup = f"d = {{1: 1, 2: 2}}; x = {maker}"
    return subject(setup, "d", DICT_WRITES, reads.replace("$x", "x"), DICT_BALANCED)


def iterator(source, maker, changes):
    setup = f"d = {source}; x = {maker}"
    return subject(setup, "d, next(x, None)", f"{DRAWS}{changes}", DRAWS + DRAINS)


LIST_CHANGES = "d.append(3) ¦ d.pop() ¦ d[0] = 0 ¦ d[1] = 4 ¦ d.clear() ¦ d.insert(0, 5)"
DICT_CHANGES = "d[3] = 3 ¦ d.pop(2) ¦ d[1] = 0 ¦ d[2] = 4 ¦ d.clear()"
OTHERS = [
    view("d.keys()", ITERABLE + "repr(x) ¦ sorted(x - {1})"),
    view("d.values()", ITERABLE + "repr(x) ¦ x.mapping.get(1)"),
    view(
        "d.items()",
        "len(x) ¦ list(x) ¦ dict(x) ¦ (1, 1) in x ¦ [b for a, b in x] ¦ max(x) ¦ repr(x)",
    ),
    view(
        "types.MappingProxyType(d)",
        "x[1] ¦ len(x) ¦ 3 in x ¦ x.copy() ¦ list(x.values()) ¦ list(x)",
    ),
    iterator("[1, 2]", "iter(d)", LIST_CHANGES + " ¦ operator.length_hint(x)"),
    iterator("[1, 2]", "reversed(d)", LIST_CHANGES),
    iterator("[1, 2]", "enumerate(d)", LIST_CHANGES),
    iterator("[1, 2]", "map(abs, d)", LIST_CHANGES),
    iterator("[1, 2]", "itertools.chain(d)", LIST_CHANGES),
    iterator("[1, 2]", "iter(d.pop, 1)", "d.append(3) ¦ d[1] = 4"),
    iterator("(1, 2)", "iter(d)", "operator.length_hint(x)"),
    iterator("range(1, 3)", "iter(d)", "operator.length_hint(x)"),
    subject("d = {1: 1, 2: 2}; x = iter(d.values())", "d", DICT_CHANGES, DRAWS + DRAINS),
    subject("d = collections.deque([1, 2]); x = iter(d)", "d", LIST_CHANGES, DRAWS + DRAINS),
    subject("x = itertools.count()", "x", DRAWS, DRAWS + "repr(x)", "next(x); pass"),
    subject("x = itertools.cycle([1, 2])", "next(x)", DRAWS, DRAWS, "next(x); pass"),
    subject(
        GENERATOR,
        "d, next(x, None)",
        DRAWS + "x.close() ¦ x.send(5) ¦ x.throw(KeyError) ¦ d[0] = 2 ¦ d.append(0)",
        DRAWS + "x.gi_running ¦ x.gi_suspended ¦ x.gi_frame is None ¦ list(x)",
    ),
    subject(
        "x = io.StringIO('ab')",
        "x.getvalue(), x.tell()",
        """x.write("c") ¦ x.write("de") ¦ x.seek(1) ¦ x.truncate(1) ¦ x.close() ¦ x.read(1)
        x.writelines(["c"]) ¦ x.readline() ¦ next(x, None) ¦ with x: pass ¦ json.dump(1, x)
        x.seek(0, 2); x.write("c")""",
        "x.getvalue() ¦ x.tell() ¦ x.closed ¦ x.read() ¦ operator.attrgetter('closed')(x)",
        "x.seek(0, 2); x.write('c') ¦ a = x.tell(); x.read(); x.seek(a)",
    ),
    subject(
        "x = io.BytesIO(b'ab'); d = bytearray(b'c')",
        "x.getvalue(), d",
        "x.write(d) ¦ x.seek(1) ¦ x.readinto(d) ¦ x.close() ¦ d[0] = 0 ¦ x.truncate(0)",
        "x.getvalue() ¦ x.tell() ¦ x.closed ¦ x.read(1) ¦ bytes(d) ¦ d == b'c'",
    ),
    subject(
        "x = ValueError(1); d = [x]",
        "x.args, x.__cause__, x.__context__, getattr(x, '__notes__', None)",
        """x.args = (2,) ¦ x.add_note("a") ¦ x.__cause__ = KeyError() ¦ x.__init__(3) ¦ raise x
        raise x from KeyError() ¦ x.with_traceback(None) ¦ d.append(KeyError()) ¦ d.clear()
        try: 1 / 0⏎except ZeroDivisionError: raise x""",
        """str(x) ¦ repr(x) ¦ x.args ¦ f"{x}" ¦ repr(x.__cause__) ¦ x.__traceback__ is None
        x.__suppress_context__ ¦ repr(x.__context__) ¦ hasattr(x, "__notes__") ¦ copy.copy(x)
        len(ExceptionGroup("", d).exceptions) ¦ match x:⏎    case ValueError(args=(a,)): $r = a""",
    ),
    subject(
        "a0 = [1]; a1 = [2]; x = [a0, a1]; d = {'a': a0, 'b': a1}",
        "x, d",
        """a0.append(3) ¦ a1.clear() ¦ a0[0] = 3 ¦ x[1][0] = 0 ¦ d["a"] += [3] ¦ x.reverse()
        a1.append(a0.pop()) ¦ a0[0] = 0; a1[0] = 0 ¦ d.setdefault("c", []).append(1) ¦ x[0] = [0]
        x.sort(reverse=True) ¦ heapq.heappush(x, [1, 0]) ¦ x.remove([2])""",
        """repr(x) ¦ repr(d) ¦ f"{x}" ¦ x == [[1], [2]] ¦ d == {"a": [0], "b": [2]} ¦ [1] in x
        json.dumps(x) ¦ copy.deepcopy(x) ¦ sum(x, []) ¦ [b for a in x for b in a] ¦ all(x)
        max(x) is a0 ¦ list(map(len, x)) ¦ [a for (a,) in x] ¦ a0 < a1 ¦ x.index([2])
        min(x, key=len) is a0 ¦ bisect.bisect(x, [2]) ¦ "{a[0]}".format(**d) ¦ sorted(x)[0] is a0
        a = [[2]]; heapq.heappush(a, a0); $r = a[0] is a0
        match x:⏎    case [[a], [b]]: $r = a, b""",
        "a0.append(0); a0.pop() ¦ a1[0] += 1; a0[0] -= 1 ¦ a0[0] += 1",
    ),
    subject(
        "x = ['a', 'b']; d = {'a': 1}",
        "x, d",
        "x.append('c') ¦ x[0] = 'c' ¦ x.pop() ¦ x[0] += 'd' ¦ d['b'] = 2 ¦ d['a'] = 3 ¦ d.clear()",
        """"-".join(x) ¦ "".join(d) ¦ "{}{}".format(*x) ¦ dict(**d) ¦ (lambda a, b=0: a + b)(**d)
        "%(a)s" % d ¦ "{a}".format_map(d) ¦ string.Template("$a").substitute(d) ¦ eval("a", {}, d)
        types.SimpleNamespace(**d) ¦ type("C", (), d).a ¦ json.dumps(d) ¦ "".join(map(str.upper, x))
        re.sub("a", lambda _: x[0], "aa") ¦ collections.namedtuple("P", "a b")._make(x)[0]""",
        "d['a'] += 1 ¦ x.append('c'); x.pop()",
    ),
    subject(
        "d = [1, 2]; x = collections.defaultdict(d.pop)",
        "dict(x), d",
        """x[0] ¦ x[1] ¦ d.append(3) ¦ d.clear() ¦ x.default_factory = d.copy ¦ x[0] = 5
        x.default_factory = lambda: len(d) ¦ json.loads("{}", object_hook=d.append)""",
        """x[0] ¦ len(d) ¦ d[-1] ¦ x.get(0) ¦ 0 in x ¦ operator.itemgetter(0)(x)
        '{0[0]}'.format(x)""",
    ),
    subject(
        "x = collections.defaultdict(lambda: [])",
        "dict(x)",
        "x[0].append(1) ¦ x[0].append(2) ¦ x[1].append(3) ¦ x[0] += [4] ¦ x.pop(0, None)",
        "len(x[0]) ¦ len(x) ¦ x.get(0) is None ¦ x[0] is x[0]",
        "x[0].append(1)",
    ),
    subject(
        ORDERED,
        "o, x, d",
        """o.n = 3 ¦ o.n = 0 ¦ o.n += 1 ¦ x.append(o) ¦ x[0].n = 1 ¦ x.clear() ¦ d[C(1)] = 1
        heapq.heappush(x, o) ¦ bisect.insort(x, o) ¦ d.pop(o) ¦ d.setdefault(C(3), 2)""",
        """o in x ¦ o < x[0] ¦ bool(o) ¦ "abcd"[o] ¦ repr(o) ¦ max(o, C(2)) is o ¦ d.get(C(1))
        sorted([C(2), o])[0] is o ¦ C(3) in d ¦ len(range(o)) ¦ x.count(o) ¦ any([o])""",
        "o.n += 1",
    ),
    subject(
        SPAWN,
        "sorted(x)",
        """for a in [spawn(lambda: x.append(w)) for w in (1, 2)]: a.join()
        for a in {w: spawn(lambda: x.append(w)) for w in (1, 2)}.values(): a.join()
        for a in list(spawn(lambda: x.append(w)) for w in (1, 2)): a.join()
        for a in [spawn(lambda w=w: x.append(w)) for w in (1, 2)]: a.join()""",
        "0 in x ¦ len(x) < 9",
    ),
    subject(
        "x = [lambda: 0]",
        "x[-1]()",
        """[x.append(lambda: w) for w in (1, 2)] ¦ {x.append(lambda: w) for w in (3, 4)}
        list(x.append(lambda: w) for w in (1, 2)) ¦ x[0] = lambda: 5""",
        "x[-1]() ¦ [a() for a in x] ¦ len(x)",
    ),
    subject(
        CACHED,
        "d, f(0)",
        "d[0] += 1 ¦ f.cache_clear() ¦ d[0] = f(0) + 1",
        "f(0) ¦ f(1) ¦ f.cache_info().currsize ¦ f.cache_info().misses",
    ),
    subject(MANAGER, "d", "with f() as a: $r = a ¦ d[0] = 5", "d[0] ¦ d == [0]", "d[0] += 1"),
    subject(
        "x = random.Random(1); d = [1, 2]",
        "d, x.random()",
        "x.seed(2) ¦ x.random() ¦ x.getrandbits(4) ¦ x.shuffle(d) ¦ d.pop() ¦ d[0] = 3",
        "x.random() ¦ x.choice(d) ¦ x.choices(d) ¦ x.randrange(4) ¦ d[0]",
    ),
    subject(
        "x = hashlib.md5(); d = bytearray(b'a')",
        "x.hexdigest()[:4]",
        "x.update(b'a') ¦ x.update(b'b') ¦ x.update(d) ¦ d[0] = 0",
        "x.hexdigest()[:4] ¦ x.copy().digest()[0] ¦ hashlib.md5(d).digest()[0]",
        "x.update(b'a')",
    ),
]

# Each write only rearranges the items and no read depends on their order, so a race shows only
# inside a built-in that walks.
UNORDERED = """sum($x) ¦ min($x) ¦ max($x) ¦ any($x) ¦ all($x) ¦ 0 in $x ¦ 2 not in $x ¦ sorted($x)
sorted(tuple($x)) ¦ sorted(set($x)) ¦ sorted([*$x]) ¦ sorted({*$x}) ¦ sum(bytes($x)) ¦ math.prod($x)
math.fsum($x) ¦ sum(map(abs, $x)) ¦ sum(collections.deque($x)) ¦ len(dict.fromkeys($x)) ¦ max(*$x)
functools.reduce(operator.add, $x) ¦ len(list(filter(None, $x))) ¦ a, b = $x; $r = a + b
a, *b = $x; $r = a + b[0] ¦ len(collections.Counter($x)) ¦ a = []; a.extend($x); $r = sum(a)
""".replace("$x", "x")
COUNTED = UNORDERED + "x.count(0) ¦ x.index(0) < 2"
SHUFFLED = [
    subject("x = [0, 2]", "sorted(x)", "x.reverse() ¦ x[:] = 2, 0 ¦ x.sort(reverse=True)", COUNTED),
    subject("class C(list): pass⏎x = C([0, 2])", "sorted(x)", "x.reverse()", COUNTED),
    subject("x = collections.deque([0, 2])", "sorted(x)", "x.reverse() ¦ x.rotate()", COUNTED),
    subject("x = bytearray([0, 2])", "sorted(x)", "x.reverse()", COUNTED),
    subject("d = {0: 0, 1: 2}; x = d.values()", "sorted(x)", "d.update({0: 2, 1: 0})", UNORDERED),
    subject("x = collections.OrderedDict({0: 0, 2: 0})", "len(x)", "x.move_to_end(0)", UNORDERED),
]
