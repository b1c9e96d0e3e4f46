"""The module's docstring."""

size = 1


class Body:
    """The class's docstring."""

    size = size + 1
    doubled = [size * n for n in range(size + 1)]
    if size:
        kind = "big"
    for index in range(2):
        pass
    del index

    def method(self):
        """The method's docstring."""
        return size


print(__doc__, Body.__doc__, Body.method.__doc__, Body.size, Body.doubled, Body().method())
print([name for name in vars(Body) if not name.startswith("__")])


def make(value):
    class Inner:
        copy = value

        def get(self):
            return value, __class__.__qualname__

    return Inner


print(make(3).copy, make(4)().get())


class Base:
    def __init_subclass__(cls, tag=None):
        cls.tag = tag

    def __init__(self):
        self.__secret = 1
        self.trail = ["base"]

    def reveal(self):
        self.__secret += 1
        __local = self.__secret
        return self.__helper(__local), (lambda: self.__secret)()

    def __helper(self, __argument):
        return __argument

    @classmethod
    def name(cls):
        return cls.__name__


class Left(Base, tag="left"):
    def __init__(self):
        super().__init__()
        self.trail.append("left")

    @classmethod
    def name(cls):
        return "left of " + super().name()


class Right(Base):
    def __init__(self):
        super(Right, self).__init__()
        self.__secret = "right"
        self.trail += ["right"]


class Both(Left, Right):
    def __init__(self):
        keep = lambda: self
        super().__init__()
        keep().trail.append("both")


both = Both()
print(both.reveal(), vars(both), Both.name(), Left.tag, [c.__name__ for c in Both.__mro__])


class Recording(dict):
    def __setitem__(self, key, value):
        if not key.startswith("__"):
            print("define", key)
        super().__setitem__(key, value)


class Meta(type):
    @classmethod
    def __prepare__(mcs, name, bases):
        return Recording(given=7)

    def __call__(cls, *args):
        return super().__call__(), args


class Made(metaclass=Meta):
    first = given
    first += 1


print(Made.first, Made(1)[1])


class Field:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        print("get", self.name)
        return getattr(instance, self.name, 0)

    def __set__(self, instance, value):
        print("set", self.name, value)
        setattr(instance, self.name, value)


class Slotted:
    __slots__ = ("_level",)
    level = Field()

    @property
    def twice(self):
        return self.level * 2

    @staticmethod
    def plain():
        return "static"


slotted = Slotted()
slotted.level += 2
print(slotted.twice, slotted.plain())


class Box[T: int]:
    def first[U](self, items: list[U]) -> U:
        return T.__name__, U.__name__


type Pair[T] = tuple[T, T]
print(Box.__type_params__, Box().first([]), Pair.__value__)
slotted.other = 1
