"""Places that hold one value, and the many routes to each."""

from typing import NamedTuple

from oracle.subjects.subject import Subject, operations


class Place(NamedTuple):
    # Puts `$0` there.
    setup: str
    target: str
    # Other ways to read it, and to put `$1` there.
    reads: str = ""
    writes: str = ""
    scope: str | None = None


ATTRIBUTE_READS = """
getattr(o, "n", None) ¦ hasattr(o, "n") ¦ operator.attrgetter("n")(o) ¦ "{0.n}".format(o)
"{a.n}".format_map({"a": o}) ¦ list(map(operator.attrgetter("n"), [o]))
list(map(getattr, [o], ["n"])) ¦ functools.partial(getattr, o)("n")
match o:⏎    case object(n=1): $r = "one"⏎    case object(n=a): $r = a
match [o]:⏎    case [object(n=a)]: $r = a
"""
ATTRIBUTE_WRITES = """
setattr(o, "n", $1) ¦ delattr(o, "n") ¦ functools.partial(setattr, o, "n")($1)
"""
DICT_READS = """vars(o).get("n") ¦ o.__dict__["n"] ¦ "n" in vars(o) ¦ "%(n)s" % vars(o)
copy.copy(o).n ¦ object.__getattribute__(o, "n") ¦ dict(vars(o))"""
DICT_WRITES = """
vars(o)["n"] = $1 ¦ o.__dict__.update(n=$1) ¦ o.__dict__ = {"n": $1} ¦ vars(o).clear()
"""
PROPERTY = """class C:
    @property
    def n(self): return self.m
    @n.setter
    def n(self, value): self.m = value
o = C(); o.n = $0"""
DESCRIPTOR = """class D:
    def __get__(self, instance, owner): return self.m
    def __set__(self, instance, value): self.m = value
class C: n = D()
o = C(); o.n = $0"""
FALLBACK = """class C:
    def __getattr__(self, name):
        if name == "n": return 7
        raise AttributeError"""
SUPER = """class B: __slots__ = ("n",)
class C(B):
    def peek(self): return super().n
o = C(); o.n = $0"""
DOTTED = """class C(dict):
    __getattr__ = dict.get
    __setattr__ = dict.__setitem__
o = C(n=$0)"""


def attribute(setup, reads="", writes="", target="o.n"):
    return Place(setup, target, ATTRIBUTE_READS + reads, ATTRIBUTE_WRITES + writes)


def instance(definition, reads=""):
    return attribute(f"{definition}⏎o = C(); o.n = $0", f"{DICT_READS}\n{reads}", DICT_WRITES)


VARIABLE_WRITES = """
(v := $1) ¦ [(v := a) for a in [$1]] ¦ v = ($go, $1)[1] ¦ _, v = $go, $1
match ($go, $1):⏎    case (_, v): pass ¦ match {0: $1, 1: $go}:⏎    case {0: v}: pass
for _, v in [($go, $1)]: pass
"""
PLACES = [
    Place(
        "v = $0",
        "v",
        "(lambda: v)() ¦ [v for _ in (0, 1)] ¦ next(v for _ in (0,))",
        VARIABLE_WRITES,
    ),
    Place(
        "v = $0",
        "v",
        """globals()["v"] ¦ globals().get("v") ¦ eval("v") ¦ eval("v, v") ¦ "%(v)s" % globals()
        sys.modules[__name__].v ¦ "{v}".format_map(globals()) ¦ "v" in globals()""",
        VARIABLE_WRITES
        + """globals()["v"] = $1 ¦ globals().update(v=$1) ¦ exec("v = $1", globals())
        sys.modules[__name__].v = $1 ¦ globals().pop("v")""",
        "module",
    ),
    Place(
        "v = $0⏎def f(): return v",
        "v",
        """f() ¦ f.__closure__[0].cell_contents ¦ locals().get("v") ¦ vars().get("v") ¦ eval("v")
        "{v}".format(**locals())""",
        VARIABLE_WRITES + "f.__closure__[0].cell_contents = $1",
        "function",
    ),
    instance("class C: pass", "copy.deepcopy(o).n"),
    instance("class C: n = 7"),
    instance(FALLBACK),
    instance("class C(list): pass"),
    instance("class C(dict): pass"),
    instance("class C(int): pass"),
    instance("class C(str): pass"),
    instance("class C(tuple): pass"),
    instance("class C(Exception): pass"),
    instance("class C:⏎    @functools.cached_property⏎    def n(self): return 7"),
    attribute(
        "class C: __slots__ = ('n',)⏎o = C(); o.n = $0",
        "C.n.__get__(o) ¦ copy.copy(o).n",
        "C.n.__set__(o, $1)",
    ),
    attribute("class C(list): __slots__ = ('n',)⏎o = C(); o.n = $0"),
    attribute(SUPER, "o.peek() ¦ super(C, o).n"),
    attribute(PROPERTY, "C.n.fget(o) ¦ o.m", "o.m = $1"),
    attribute(
        "class C: n = property(operator.attrgetter('m'))⏎o = C(); o.m = $0", "o.n", target="o.m"
    ),
    attribute(DESCRIPTOR),
    attribute(DOTTED, "o['n'] ¦ len(o)", "o['n'] = $1 ¦ o.clear()"),
    attribute(
        "class C: n = $0⏎o = C()",
        "o.n ¦ type(o).n ¦ vars(C).get('n') ¦ 'n' in dir(o)",
        "setattr(C, 'n', $1)",
        "C.n",
    ),
    attribute(
        "class B: n = $0⏎class C(B): pass⏎o = C()", "o.n ¦ C.n ¦ super(C, o).n", "C.n = $1", "B.n"
    ),
    attribute("class M(type): n = $0⏎class o(metaclass=M): pass", "o.n", target="M.n"),
    attribute("class C(list): n = $0⏎o = C[int]", "o.n ¦ C[int].n", target="C.n"),
    attribute("def o(): pass⏎o.n = $0", "vars(o).get('n')", "vars(o)['n'] = $1"),
    attribute(
        "class C:⏎    def f(self): pass⏎C.f.n = $0; o = C().f", "o.n ¦ C().f.n", target="C.f.n"
    ),
    attribute("o = types.ModuleType('o'); o.n = $0", "vars(o).get('n')", "vars(o)['n'] = $1"),
    attribute("o = functools.partial(int); o.n = $0"),
    attribute("o = threading.local(); o.n = $0"),
    attribute(
        "o = types.SimpleNamespace(n=$0)",
        "repr(o) ¦ o == types.SimpleNamespace(n=$0) ¦ vars(o).get('n') ¦ copy.copy(o)",
        "vars(o)['n'] = $1 ¦ o.__init__(n=$1)",
    ),
    attribute(
        "@dataclasses.dataclass⏎class C: n: object⏎o = C($0)",
        """repr(o) ¦ o == C($0) ¦ dataclasses.replace(o).n ¦ dataclasses.astuple(o)
        match o:⏎    case C(a): $r = a""",
        "o.__init__($1)",
    ),
    Place(
        "o = [$0, 0]",
        "o[0]",
        "o[-2] ¦ o[:1] ¦ operator.itemgetter(0)(o) ¦ '{0[0]}'.format(o)",
        "o[:1] = [$1]",
    ),
    Place(
        "o = {'n': $0}",
        "o['n']",
        "o.get('n') ¦ '%(n)s' % o ¦ '{n}'.format(**o) ¦ eval('n', {}, o)",
        "o.update(n=$1)",
    ),
    Place(
        "o = ({'n': [$0]},)",
        "o[0]['n'][0]",
        "'{0[0][n][0]}'.format(o) ¦ copy.deepcopy(o)",
        "o[0]['n'] = [$1]",
    ),
    Place("o = types.CellType($0)", "o.cell_contents", "o == types.CellType($0)"),
    Place("o = StopIteration($0)", "o.value", "operator.attrgetter('value')(o)"),
    Place("def o(*, a=$0): return a", "o.__kwdefaults__['a']", "operator.call(o)"),
    Place("o = functools.partial(dict, a=$0)", "o.keywords['a']", "o()"),
]
# `$t` is the place, and `$v` is one of the ways to read it.
WRITES = operations("""
$t = 2 ¦ $t = 0 ¦ $t += 1 ¦ $t *= 3 ¦ $t = $v ¦ $t, a = 3, 4 ¦ a = $t = 5 ¦ $t = 2; $t = 3
if $t == 1: $t = 4 ¦ for $t in (2, 3): pass ¦ for a, ($t, b) in [(0, (6, 0))]: pass
with contextlib.nullcontext(2) as $t: pass ¦ $r, $t = $t, 2
with contextlib.nullcontext((0, (2, 0))) as (a, ($t, b)): pass ¦ [a, *b], $t = (1, 2), 3
""")
READS = operations("""
$v ¦ $v ¦ $v ¦ ($v, $t) ¦ f"{$v}" ¦ f"{$t:>{$t}}" ¦ 0 < $t < 2 ¦ $t == $t ¦ $v or "none" ¦ not $v
[$v for _ in (0, 1)] ¦ (a := $v, a) ¦ "one" if $v == 1 else $t ¦ $t in (1, 3)
match $v:⏎    case 1: $r = "one"⏎    case a: $r = a ¦ assert $v == 1
""")
BALANCED = operations("$t += 1 ¦ $t -= 2 ¦ $t += 1; $t -= 1 ¦ a = $t; $t = 0; $t = a")


def number(place, random):
    """A subject in which the place holds a small number."""
    routes = [place.target, *operations(place.reads)]

    def fill(texts):
        return [
            text.replace("$v", random.choice(expressions(routes)))
            .replace("$t", place.target)
            .replace("$0", "1")
            .replace("$1", random.choice("023"))
            for text in texts
        ]

    own = operations(place.writes)
    writes = random.choice([WRITES, own or WRITES])
    if "." in place.target or "[" in place.target:
        writes = [*writes, "del $t"]
    reads = random.choice([READS, routes])
    (setup,) = fill([place.setup.replace("⏎", "\n")])
    return Subject(setup, place.target, fill(writes), fill(reads), fill(BALANCED), place.scope)


def expressions(routes):
    return [route for route in routes if "\n" not in route]
