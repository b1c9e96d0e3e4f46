def t(label, value=None):
    print("eval", label)
    return label if value is None else value


class Loud:
    def __getitem__(self, key):
        print("get", key)
        return 1

    def __setitem__(self, key, value):
        print("set", key, value)

    def __delitem__(self, key):
        print("del", key)

    def __getattr__(self, name):
        print("getattr", name)
        return 10

    def __setattr__(self, name, value):
        print("setattr", name, value)

    def __delattr__(self, name):
        print("delattr", name)


loud = Loud()
t("target", loud)[t("key")] = t("value")
t("target", loud)[t("key")] += t("value", 2)
t("target", loud).field = t("value")
t("target", loud).field *= t("value", 3)
t("a", loud)[t("i")], t("b", loud).x = t("first"), t("second")
t("a", loud).x = t("b", loud)[t("j")] = t("chained")
del t("a", loud)[t("i")], t("b", loud).x
loud[t(1) : t(2) : t(3), ..., ::2] = 0
loud[*t("star", [1, 2]), 3]
t("f", print)(t("x"), *t("rest", [1, 2]), t("y"), sep=t("sep", "-"), **t("kw", {"end": "!\n"}))
print({t("k1"): t("v1"), **t("more", {"m": 1}), t("k2"): t("v2")})
print({t("k"): t("v") for _ in t("source", [1])})
print(t(1) < t(2) < t(0) < t(4))
print(t(0) and t("no"), t(1) or t("no"), t(0) or t("") or t("last"), not t(0))
print(t("yes") if t("test") else t("no"))
print(t("needle") in t("haystack", ["needle"]), t(1) not in t("range", range(3)))
print([t(1), *t("s", (2, 3)), t(4)], (t(5), *t("s", "ab")), {t(6), *t("s", [6])})


def defaults(a=t("default a"), *, b=t("default b")):
    return a, b


def deco(label):
    print("make", label)
    return lambda f: print("apply", label) or f


@deco("outer")
@deco("inner")
def decorated(x=t("argument default")):
    pass


for t("loop", loud)[t("slot")] in t("items", [1, 2]):
    pass
items = [0, 1, 2]
i = 0
i, items[i] = 2, "moved"
items[i], i = "again", 0
print(items, i)
x = 1


def bump():
    global x
    x += 10
    return 1


x += bump()
print(x, x + bump(), x)
first, *middle, (left, right) = t("nested", [1, 2, 3, "ab"])
print(first, middle, left, right)
assert t("holds"), t("never")
raise t("class", ValueError)(t("message")) from t("cause", KeyError)
