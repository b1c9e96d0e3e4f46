"""Idioms that older Pythons had and 3.14 lacks, each with the version and the replacement."""

import sys

# The first version without it, and what to use.
type Change = tuple[str, str]

_ABSTRACT_CLASSES = """Callable Container Hashable Iterable Iterator Mapping MutableMapping
    MutableSequence MutableSet Sequence Set Sized""".split()
_MODULES: dict[str, Change] = {
    "ConfigParser": ("3.0", "configparser"),
    "Queue": ("3.0", "queue"),
    "StringIO": ("3.0", "io.StringIO"),
    "_dummy_thread": ("3.9", "_thread"),
    "asynchat": ("3.12", "asyncio"),
    "asyncore": ("3.12", "asyncio"),
    "cPickle": ("3.0", "pickle"),
    "cStringIO": ("3.0", "io.StringIO"),
    "dummy_threading": ("3.9", "threading"),
    "httplib": ("3.0", "urllib.request"),
    "imp": ("3.12", "importlib"),
    "thread": ("3.0", "threading, or _thread"),
    "urllib2": ("3.0", "urllib.request"),
    "urlparse": ("3.0", "urllib.parse"),
}
_IN_MODULES: dict[str, Change] = {
    "asyncio.JoinableQueue": ("3.5", "asyncio.Queue"),
    "asyncio.coroutine": ("3.11", "async def, with await in place of yield from"),
    "fractions.gcd": ("3.9", "math.gcd"),
    "inspect.getargspec": ("3.11", "inspect.signature"),
    "itertools.imap": ("3.0", "map"),
    "itertools.izip": ("3.0", "zip"),
    "string.letters": ("3.0", "string.ascii_letters"),
    "sys.getcheckinterval": ("3.9", "sys.getswitchinterval"),
    "sys.maxint": ("3.0", "sys.maxsize"),
    "sys.setcheckinterval": ("3.9", "sys.setswitchinterval"),
    "time.clock": ("3.8", "time.perf_counter"),
    "urllib.quote": ("3.0", "urllib.parse.quote"),
    "urllib.urlencode": ("3.0", "urllib.parse.urlencode"),
    "urllib.urlopen": ("3.0", "urllib.request.urlopen"),
    "urllib.urlretrieve": ("3.0", "urllib.request.urlretrieve"),
    **{f"collections.{name}": ("3.10", f"collections.abc.{name}") for name in _ABSTRACT_CLASSES},
}
# By the package, the class and the attribute.
_IN_CLASSES: dict[tuple[str, str, str], Change] = {
    ("asyncio", "Task", "all_tasks"): ("3.9", "asyncio.all_tasks"),
    ("asyncio", "Task", "current_task"): ("3.9", "asyncio.current_task"),
    ("builtins", "dict", "has_key"): ("3.0", "the in operator"),
    ("builtins", "dict", "iteritems"): ("3.0", "items"),
    ("builtins", "dict", "iterkeys"): ("3.0", "keys"),
    ("builtins", "dict", "itervalues"): ("3.0", "values"),
    ("builtins", "generator", "next"): ("3.0", "the function next"),
    ("threading", "Thread", "isAlive"): ("3.9", "is_alive"),
    ("unittest", "TestCase", "assertEquals"): ("3.12", "assertEqual"),
    ("unittest", "TestCase", "assertNotEquals"): ("3.12", "assertNotEqual"),
    ("unittest", "TestCase", "assertRaisesRegexp"): ("3.12", "assertRaisesRegex"),
    ("unittest", "TestCase", "assert_"): ("3.12", "assertTrue"),
}
_TOOK_A_LOOP = """BoundedSemaphore Condition Event Lock Queue Semaphore as_completed gather shield
    sleep wait wait_for""".split()


def _tell(idiom: str, change: Change | None) -> str | None:
    if change is None:
        return None
    version, replacement = change
    return f"{idiom} was removed in Python {version}, and Photofinish runs 3.14. Use {replacement}."


def module(name: str) -> str | None:
    return _tell(f"The module {name}", _MODULES.get(name))


def attribute(module: str, name: str) -> str | None:
    return _tell(f"{module}.{name}", _IN_MODULES.get(f"{module}.{name}"))


def behind(error: BaseException) -> str | None:
    """For the idioms that are not names in a module."""
    if isinstance(error, AttributeError) and error.name:
        owner = error.obj if isinstance(error.obj, type) else type(error.obj)
        for kind in owner.__mro__:
            key = str(kind.__module__).partition(".")[0], kind.__name__, error.name
            if key in _IN_CLASSES:
                return _tell(f"{kind.__name__}.{error.name}", _IN_CLASSES[key])
    elif type(error) is TypeError and "asyncio" in sys.modules:
        return _in_asyncio(str(error))
    return None


def _in_asyncio(complaint: str) -> str | None:
    if complaint.startswith("Passing coroutines is forbidden"):
        tasks = "asyncio.create_task() on each, inside a coroutine, or use asyncio.gather()"
        return _tell("Passing coroutines to asyncio.wait()", ("3.11", tasks))
    called, _, rest = complaint.partition("() got an unexpected keyword argument ")
    if rest.startswith("'loop'") and called.removesuffix(".__init__") in _TOOK_A_LOOP:
        return _tell("The loop argument of asyncio's functions", ("3.10", "the call without it"))
    return None
