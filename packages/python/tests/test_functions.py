"""`check` of a function. This module is itself what is cut down, so it has the usual clutter."""

import asyncio
import enum
import functools
import inspect
import socket  # The engine has none, so any excerpt that kept this would not run.
import threading
from dataclasses import dataclass
from unittest import mock

import pytest

from photofinish import FunctionError, VerdictError, check, run_with_schedule

ADDRESS = socket.AF_INET
START = 10
HANDLERS = []
LEVELS = {}
LEVELS["low"] = 1


def register(handler):
    HANDLERS.append(handler)
    return handler


@register
def shout(text):
    return text.upper()


class Colour(enum.Enum):
    RED = "red"


@dataclass
class Account:
    balance: int = START

    def deposit(self):
        self.balance += 1


class LockedAccount(Account):
    def __init__(self):
        self.lock = threading.Lock()

    def deposit(self):
        with self.lock:
            super().deposit()


@pytest.fixture
def account():
    return Account()


def together(*functions):
    threads = [threading.Thread(target=function) for function in functions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def deposits(kind=Account):
    account = kind()
    together(account.deposit, account.deposit)
    assert account.balance == START + 2


def test_a_story_points_into_the_real_file():
    with pytest.raises(VerdictError, match="expected safe, got fails") as caught:
        check(deposits)
    report = caught.value.report
    line = inspect.getsourcelines(Account.deposit)[1] + 1
    marked = [step for step in report.json["findings"][0]["steps"] if step["marked"]]
    assert {(step["file"], step["line"]) for step in marked} == {("test_functions.py", line)}
    schedule = report.findings[0].schedule
    assert f'Reproduce: run_with_schedule(deposits, "{schedule}")' in report.story
    run_with_schedule(deposits, schedule, expect="fails")


def test_a_partial_gives_arguments():
    assert check(functools.partial(deposits, kind=LockedAccount)).executions > 0
    check(functools.partial(deposits, Account), expect="fails")


def test_what_the_module_did_to_its_globals_is_done_again():
    def show():
        print([handler("a") for handler in HANDLERS], LEVELS)

    assert check(show).outputs == ["['A'] {'low': 1}"]


@pytest.mark.parametrize(("workers", "verdict"), [(1, "safe"), (2, "fails")])
def test_each_run_has_its_own_copy_of_an_enclosing_variable(workers, verdict):
    from collections import Counter

    count, seen = 0, []

    def add():
        nonlocal count
        count += 1
        seen.append("added")

    def scenario():
        together(*[add] * workers)
        assert Counter(seen) == {"added": count}

    check(scenario, expect=verdict)
    assert (count, seen) == (0, [])


@pytest.mark.parametrize(
    "value",
    [None, -1.5, float("inf"), "é'\n", b"\xff", (1,), {"a": [{2}, frozenset()]}, Colour.RED, len],
)
def test_plain_data_is_carried(value):
    def show():
        print(repr(value))

    assert check(show).outputs == [repr(value)]


def test_a_function_may_be_deep_in_blocks():
    def make(step):
        for total in [5]:
            if step < 0:
                raise ValueError(step)
            elif step:  # noqa: RET506

                def scenario(first=total):
                    own = 0

                    def add():
                        nonlocal own, step
                        own, step = own + step, 0

                    add()
                    print(first, own, step, """a
                    b""".count(" "))  # fmt: skip

                return check(scenario).outputs
        return None

    assert make(3) == ["5 3 0 20"]


def test_a_patched_constant_has_its_new_value(monkeypatch):
    monkeypatch.setitem(globals(), "START", 3)

    def show():
        print(START, Account().balance)

    assert check(show).outputs == ["3 10"]


def test_a_coroutine_is_run():
    async def scenario():
        account = Account()

        async def deposit():
            seen = account.balance
            await asyncio.sleep(0)
            account.balance = seen + 1

        await asyncio.gather(deposit(), deposit())
        assert account.balance == START + 2

    check(scenario, expect="fails")


def test_decorators_are_kept():
    @mock.patch.dict(LEVELS, low=7)
    def show():
        print(LEVELS["low"])

    assert check(show).outputs == ["7"]


def test_pytest_raises_works():
    def divide(by, match):
        with pytest.raises(ZeroDivisionError, match=match):
            print(1 / by)

    check(functools.partial(divide, 0, "zero"))
    for by, match, said in [(1, "", "was not raised"), (0, "one", "does not match")]:
        assert said in check(functools.partial(divide, by, match), expect="fails").story


@pytest.mark.photofinish(expect="fails")
@pytest.mark.parametrize("kind", [Account])
def test_a_marked_test_is_searched(kind):
    deposits(kind)


class TestInAClass:
    @pytest.mark.photofinish(expect="deadlock")
    def test_a_marked_method_is_searched(self):
        lock = threading.Lock()
        with lock, lock:
            pass

    def test_its_object_is_not_carried(self):
        with pytest.raises(FunctionError, match="the object that it is a method of"):
            check(Account().deposit)


def test_what_cannot_be_carried_is_named(account):
    first = second = []

    def uses_object():
        account.deposit()

    def uses_aliases():
        first.append(second)

    def uses_pytest():
        pytest.skip()

    def yields():
        yield

    def takes(size):
        pass

    START = 0  # noqa: N806

    def confuses():
        Account(START)

    made = {}
    exec("def typed(): pass", made)
    for function, words in [
        (uses_object, "account holds an object of the class Account"),
        (uses_aliases, "also reached in another way"),
        (uses_pytest, r"uses pytest\.skip"),
        (yields, "has a yield"),
        (takes, "functools.partial"),
        (confuses, "both called START"),
        (lambda: None, "lambda"),
        (made["typed"], "not in a file"),
        (functools.cache(deposits), "wrapped after"),
    ]:
        with pytest.raises(FunctionError, match=words):
            check(function)
