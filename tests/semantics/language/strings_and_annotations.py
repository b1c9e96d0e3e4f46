import typing

width, value, items = 8, 3.14159, {"k": [1, "two"]}


class Shown:
    def __format__(self, spec):
        return f"<{spec}>"

    def __repr__(self):
        return "répr"

    def __str__(self):
        return "str"


shown = Shown()
print(f"{value:{width}.2f}|{items['k']!r:>12}|{width=}|{ width + 1 = :03}|{items["k"][0]}")
print(f"{shown} {shown:spec} {shown!s} {shown!r} {shown!a} {shown=} {{braces}}" " joined")
print(f"{items} {items.pop('k')} {items}", f"{f'{width:{"0"}{3}}'}")
print("{0.real} {1[0]} {x}".format(2, [5], x=shown), "-".join(map(str, range(3))), b"a" b"b")
template = t"a {width + 1!r:>3} b"
print(template.strings, [(i.value, i.expression, i.conversion) for i in template.interpolations])
count: int = 1
declared: list[str]
items["k"]: int = 2


def typed(a: int, /, *rest: str, b: "Later" = None, **more: typing.Any) -> dict[str, int]:
    local: undefined_name = 1
    return local


class Record:
    name: str
    size: int | None = 3
    later: Later


class Later:
    pass


print(typed(1), typed.__annotations__, Record.__annotations__, items)
print(typed.__name__, typed.__code__.co_varnames, typed.__kwdefaults__, (lambda: 0).__name__)


class Row(typing.NamedTuple):
    key: str
    value: int = 0


print(Row("a"), Row("b", 2)._asdict())
