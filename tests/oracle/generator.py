"""Makes a small threaded program from a seed. All that it shows is in the one line it prints."""

import ast
import functools
import itertools
import re
import textwrap
from random import Random

from oracle.subjects import containers, others, places
from oracle.subjects.subject import Subject

FILENAME = "<program>"
MODULES = """bisect collections contextlib copy dataclasses functools hashlib heapq io itertools
json math operator random re string sys types""".split()


def programs(first, count):
    """Each seed with its program. No program is that of an earlier seed."""
    return itertools.islice(enumerate(distinct()), first, first + count)


def distinct():
    seen = set()
    for seed in itertools.count():
        random = Random(seed)
        while (source := program(random)) in seen:
            pass
        seen.add(source)
        yield source


def program(random):
    subject = random.choices([number, container, other, shuffled], [6, 9, 6, 1])[0](random)
    locked = random.random() < 0.25
    threads = operations(random, subject, locked)
    # With one thread's work done by the main thread, what it binds just after `start` is tested.
    inline = any("$go" in each for each in threads[-1]) or random.random() < 0.2
    nested = subject.scope == "function" or (subject.scope is None and random.random() < 0.25)
    source = assemble(subject, threads, locked, inline, nested)
    # `pauses` skips loads of `x`, which is cheaper and right unless the variable is rebound.
    source = source.replace("$x", "v" if re.search(r"\$x [-+*|&^]= ", source) else "x")
    classes = [text for name, text in containers.CLASSES.items() if f"{name}(" in source]
    used = [name for name in MODULES if re.search(rf"\b{name}\.", source)]
    return "\n".join([f"import {', '.join([*used, 'threading'])}", *classes, source, ""])


def number(random):
    # The first places are variables, which scripts share more than anything else.
    return places.number(random.choice(places.PLACES + places.PLACES[:3] * 2), random)


def container(random):
    kind = random.choice(containers.KINDS)
    maker = random.choice(kind.makers)
    if random.random() < 0.8:
        return Subject(f"$x = {maker}", "$x", kind.writes, kind.reads, kind.balanced)
    place = random.choice(places.PLACES)
    parts = [[*kind.writes, f"$x = {maker}"], kind.reads, kind.balanced]
    parts = [[each.replace("$x", place.target) for each in part] for part in parts]
    setup = place.setup.replace("⏎", "\n").replace("$0", maker)
    return Subject(setup, place.target, *parts, place.scope)


def other(random):
    return random.choice(others.OTHERS)


def shuffled(random):
    return random.choice(others.SHUFFLED)


def operations(random, subject, locked):
    """What each thread does."""
    writes, reads = subject.writes, subject.reads
    balanced = subject.balanced or reads
    if locked:
        shapes = {(0, 0): 4, (0, 2): 3, (1, 2): 2, (1, 1): 1}
    else:
        shapes = {(1, 2): 12, (1, 1): 3, (0, 2): 3, (0, 0): 1, (2, 2): 1}
    shape = random.choices(list(shapes), list(shapes.values()))[0]
    pools = [balanced, writes, reads]
    threads = [[random.choice(pools[index])] for index in shape]
    extra = random.random()
    if extra < 0.25:
        index = random.randrange(2)
        threads[index].append(random.choice(pools[shape[index]]))
    elif extra < 0.32:
        threads.append([random.choice(pools[random.choice(shape)])])
    random.shuffle(threads)
    return threads


@functools.cache
def is_expression(operation):
    try:
        ast.parse(operation.replace("$", ""), mode="eval")
    except SyntaxError:
        return False
    return True


def assemble(subject, threads, locked, inline, nested):
    spawned = range(1, len(threads) + 1 - inline)
    starts = [f"t{number}.start()" for number in spawned]
    results, definitions, own = [], [], []
    for number, work in enumerate(threads, 1):
        names, lines = [f"e{number}"], []
        for index, operation in enumerate(work):
            text = f"$r = {operation}" if is_expression(operation) else operation
            if "$r" in text:
                names.append(f"r{number}{index}")
            lines.append(text.replace("$r", names[-1]))
        results += names
        body = "\n".join(lines)
        # Started inside a `try`, the others would never start if something before them raised.
        if number not in spawned and "$go" in lines[0]:
            body = body.replace("$go", starts.pop(), 1)
        body = body.replace("$go", "None")
        if locked:
            body = block("with lock:", body)
        handler = block("except Exception as error:", f"e{number} = type(error).__name__")
        body = f"{block('try:', body)}\n{handler}"
        if number in spawned:
            variable = ["$x"] * subject.setup.startswith("$x") + ["v"] * (subject.final == "v")
            shared = f"{'nonlocal' if nested else 'global'} {', '.join(variable + names)}"
            definitions.append(block(f"def thread{number}():", f"{shared}\n{body}"))
        else:
            own.append(body)
    source = "\n".join(
        [
            subject.setup,
            *["lock = threading.Lock()"] * locked,
            f"{' = '.join(results)} = None",
            *definitions,
            *[f"t{number} = threading.Thread(target=thread{number})" for number in spawned],
            *starts,
            *own,
            *[f"t{number}.join()" for number in spawned],
            block("try:", f"final = {subject.final}"),
            block("except Exception as error:", "final = type(error).__name__"),
            f"print([{', '.join(results)}], final)",
        ]
    )
    return f"{block('def main():', source)}\nmain()" if nested else source


def block(header, body):
    return f"{header}\n{textwrap.indent(body, '    ')}"
