"""Tests the oracle itself, without the engine."""

import unittest

from oracle import comparison, enumerator, generator

RACE = """import threading
{}
def thread1():
    global v
    {}
t1 = threading.Thread(target=thread1)
t1.start()
{}
t1.join()
print(v)
"""
COUNTER = RACE.format("v = 0", "v += 1", "v += 1")
LOCKED = RACE.format("v = 0; lock = threading.Lock()", *["with lock:\n        v += 1"] * 2)
SUM = RACE.format("x = [1, 2]", "v = sum(x)", "x.reverse()")


def judged(source, verdict, outputs, exhaustive=True, kinds=()):
    report = {
        "verdict": verdict,
        "search": {"exhaustive": exhaustive},
        "outcomes": [{"output": output} for output in outputs],
        "findings": [{"kind": kind, "summary": ""} for kind in kinds],
        "error": {"message": ""},
    }
    judgement = comparison.judge(source, report, enumerator.outcomes)
    return [heading for heading, _ in judgement.disagreements]


class Enumeration(unittest.TestCase):
    def test_two_increments_interleave_in_twenty_ways(self):
        # Each is a load, an addition and a store.
        self.assertEqual(enumerator.outcomes(COUNTER, 100), ({"1", "2"}, True, 20))

    def test_a_lock_excludes(self):
        self.assertEqual(enumerator.outcomes(LOCKED, 100)[:2], ({"2"}, True))

    def test_a_capped_search_says_so(self):
        self.assertFalse(enumerator.outcomes(COUNTER, 19).complete)
        self.assertTrue(enumerator.outcomes(COUNTER, 20).complete)

    def test_only_the_walked_form_pauses_in_sum(self):
        self.assertEqual(enumerator.outcomes(SUM, 100).outputs, {"3"})
        self.assertEqual(enumerator.outcomes(SUM, 100, "walked").outputs, {"2", "3"})

    def test_only_what_takes_no_lock_sees_a_list_halfway(self):
        self.assertEqual(enumerator.outcomes(SUM, 100, "halfway").outputs, {"2", "3", "4"})
        copied = SUM.replace("sum(x)", "sum(x.copy())")
        self.assertEqual(enumerator.outcomes(copied, 1000, "halfway").outputs, {"3"})

    def test_a_built_in_can_be_interrupted_as_its_callback_returns(self):
        source = SUM.replace("sum(x)", "max(x, key=lambda a: a)")
        self.assertEqual(enumerator.outcomes(source, 100).outputs, {"1", "2"})

    def test_generated_programs_keep_the_invariants(self):
        for seed, source in generator.programs(0, 60):
            with self.subTest(seed=seed):
                plain = enumerator.outcomes(source, 200)
                walked = enumerator.outcomes(source, 200, "walked")
                everywhere = enumerator.outcomes(source, 200, everywhere=True)
                self.assertTrue(not walked.complete or plain.outputs <= walked.outputs)
                self.assertTrue(not plain.complete or everywhere.outputs <= plain.outputs)


class Comparison(unittest.TestCase):
    def test_right_reports_pass(self):
        self.assertEqual(judged(COUNTER, "varies", "12", kinds=["varies"]), [])
        self.assertEqual(judged(COUNTER, "inconclusive", "2", exhaustive=False), [])
        self.assertEqual(judged(LOCKED, "safe", "2"), [])
        self.assertEqual(judged(SUM, "varies", "23"), [])

    def test_wrong_reports_are_named(self):
        self.assertEqual(judged(COUNTER, "safe", "2"), ["FALSE SAFE"])
        self.assertEqual(judged(SUM, "safe", "3"), ["FALSE SAFE inside a built-in"])
        self.assertEqual(judged(COUNTER, "inconclusive", "2"), ["MISSED"])
        self.assertEqual(judged(SUM, "varies", "35"), ["IMPOSSIBLE"])
        self.assertEqual(judged(LOCKED, "deadlock", "2", kinds=["deadlock"]), ["IMPOSSIBLE"])
        self.assertEqual(judged(LOCKED, "error", ""), ["ERROR"])


class Generation(unittest.TestCase):
    def test_a_seed_names_one_program_and_no_other_seed_does(self):
        programs = list(generator.programs(0, 2000))
        self.assertEqual(len({source for _, source in programs}), 2000)
        self.assertEqual(list(generator.programs(1999, 1)), programs[-1:])
