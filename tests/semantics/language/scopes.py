x = "global"


def outer():
    x = "enclosing"
    count = 0

    def read():
        return x

    def write():
        nonlocal x, count
        x = "changed"
        count += 1

    def shadow():
        global x
        x += "!"

    before = read()
    write()
    shadow()
    print(before, read(), count, sorted(locals()))
    del x
    try:
        read()
    except NameError as error:
        print(type(error).__name__, error)


outer()
print(x)


def unbound():
    print(x)
    x = 1


try:
    unbound()
except UnboundLocalError:
    print("unbound")
late = [lambda: i for i in range(3)]
early = [lambda i=i: i for i in range(3)]
print([f() for f in late], [f() for f in early], "i" in globals())
print([y := n * 2 for n in range(3)], y)


def walrus():
    total = 0
    sums = [total := total + n for n in range(4)]
    return sums, total, (lambda: total)()


print(walrus())
len = lambda _: "shadowed"
print(len([]))
del len
print(len([]))
try:
    1 / 0
except ZeroDivisionError as caught:
    pass
print("caught" in globals())
space = {"n": 1}
exec("n += 1\ndef f(): return n * 2", space)
print(space["f"](), eval("n + k", space, {"k": 5}), eval("x"))


def dynamic(a):
    b = 2
    return eval("a + b"), sorted(vars()), dir()


print(dynamic(1))
globals()["made"] = 3
print(made, __name__)


def importer():
    global math
    import math
    from os import path as p

    return lambda: p.sep


print(importer()(), math.floor(2.5))
print([[a * b for a in range(b)] for b in range(4) if b], {c: d for c, d in zip("ab", "cd")})
print(missing)
