class Flag:
    def __init__(self, name, value):
        self.name, self.value = name, value

    def __bool__(self):
        print("bool", self.name)
        return self.value

    def __repr__(self):
        return self.name


yes, no = Flag("yes", True), Flag("no", False)
if yes and no:
    print("both")
if no or yes:
    print("either")
if not (no and yes):
    print("not both")
while no:
    pass
print(yes and no, no or yes, 1 if yes else 2, [1 for _ in "a" if yes if no or yes])


class Number:
    def __add__(self, other):
        return NotImplemented

    def __radd__(self, other):
        return "radd"

    def __iadd__(self, other):
        print("iadd")
        return self

    def __matmul__(self, other):
        return "matmul"

    def __neg__(self):
        return "neg"

    def __lt__(self, other):
        return Flag("less", True)

    def __contains__(self, item):
        return [item]

    def __index__(self):
        return 1


n = Number()
n += 1
print(1 + n, n @ n, -n, n < n < n, 2 > n, 0 in n, "abc"[n], [1, 2, 3][n:])
a = b = [1]
a += (2,)
a *= 2
a = a + [3]
print(a, b)
pair = ([1], 2)
try:
    pair[0] += [2]
except TypeError as error:
    print(pair, error)
d = {"a": 1}
d |= {"b": 2}
s = {1, 2, 3}
s -= {2}
s ^= {4}
print(d | {"c": 3}, sorted(s), "%s %r" % ([1], d), "%(a)d" % d, 2**100 // 7 % 1000, 7 / 2, -7 // 2)
print([1, [2]] == [1, [2]], (1, 2) < (1, 3), a is not b, ~5 << 2, divmod(7, -2))
n + 1
