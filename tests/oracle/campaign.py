"""Compares Photofinish with CPython on generated programs, and exits with 1 if they disagree."""

import argparse
import collections
import faulthandler
import functools
import multiprocessing
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor

from oracle import cache, comparison, engine, generator
from oracle.cores import pin


def options():
    parser = argparse.ArgumentParser(prog="python -m oracle", description=__doc__)
    parser.add_argument("--binary", default="bin/photofinish", help="the command to test")
    parser.add_argument("--first", type=natural, default=0, help="the first seed")
    parser.add_argument("--count", type=positive, default=300, help="how many programs")
    parser.add_argument("--jobs", type=positive, default=1, help="how many processes")
    parser.add_argument("--cache", metavar="DIRECTORY", help="where to keep CPython's outcomes")
    parser.add_argument("--reductions", action="store_true", help="prove by reductions alone")
    parser.add_argument("--fill", action="store_true", help="only fill the cache")
    parser.add_argument("--show", type=natural, metavar="SEED", help="only print this program")
    chosen = parser.parse_args()
    if chosen.fill and not chosen.cache:
        parser.error("--fill needs --cache")
    if chosen.show is None and not chosen.fill and not shutil.which(chosen.binary):
        parser.error(f"there is no command {chosen.binary}; ./do build command makes it")
    return chosen


def natural(text, least=0):
    if int(text) < least:
        raise ValueError(text)
    return int(text)


def positive(text):
    return natural(text, 1)


def main():
    chosen = options()
    if chosen.show is not None:
        ((_, source),) = generator.programs(chosen.show, 1)
        print(source, end="")
        return 0
    if sys.version_info[:2] != (3, 14) or not sys._is_gil_enabled():
        sys.exit("This needs CPython 3.14 with the GIL, under which a built-in runs at once.")
    programs = list(generator.programs(chosen.first, chosen.count))
    judgements = []
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(chosen.jobs, context, take_core, [context.Value("i")]) as pool:
        results = pool.map(functools.partial(examine, chosen), programs)
        for (seed, source), judgement in zip(programs, results, strict=True):
            if judgement is not None:
                judgements.append(judgement)
                show(seed, source, judgement)
    if not chosen.fill:
        tally(judgements)
    return int(any(judgement.disagreements for judgement in judgements))


def take_core(taken):
    """Handing the baton to a thread on another core takes nearly twice as long."""
    with taken.get_lock():
        taken.value += 1
        pin(-taken.value)


def examine(chosen, program):
    seed, source = program
    # A program that blocks for real would otherwise stop the campaign without a word.
    faulthandler.dump_traceback_later(2 * engine.PATIENCE, exit=True)
    outcomes = functools.partial(cache.outcomes, chosen.cache)
    try:
        if chosen.fill:
            return comparison.prepare(source, outcomes)
        flags = ["--only-reductions"] if chosen.reductions else []
        return comparison.judge(source, engine.check(chosen.binary, source, *flags), outcomes)
    except engine.CrashError as crash:
        return comparison.Judgement("crash", [("CRASH", str(crash))])
    except Exception as error:
        error.add_note(f"The oracle itself failed, on seed {seed}.")
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()


def show(seed, source, judgement):
    for heading, detail in judgement.disagreements:
        print(f"== {heading}: seed {seed}, verdict {judgement.verdict}\n{detail}")
    if judgement.disagreements:
        print(f"\n{source}", flush=True)
    elif judgement.unsettled:
        print(f"== Unsettled: seed {seed} has an outcome that a capped search did not reach\n")


def tally(judgements):
    def listed(names):
        counts = collections.Counter(names).most_common()
        return ", ".join(f"{count} {name}" for name, count in counts) or "none"

    single = [each.verdict for each in judgements if each.single]
    proved = single.count("safe")
    share = proved / (len(single) or 1)
    capped = sum(each.capped for each in judgements)
    unsettled = sum(each.unsettled for each in judgements)
    print(f"Programs: {len(judgements)}, of which {capped} capped and {unsettled} unsettled")
    print(f"Verdicts: {listed(each.verdict for each in judgements)}")
    print(f"Proved: {proved} of the {len(single)} with one outcome ({share:.0%})")
    print(f"Disagreements: {listed(name for each in judgements for name, _ in each.disagreements)}")
