import argparse
import contextlib
import io
import logging
import sched
import sys
import traceback
import unittest
import warnings

layout = "%(levelname)s %(name)s %(threadName)s %(funcName)s:%(lineno)d %(message)s"
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format=layout)


def work():
    logging.getLogger("app.db").warning("%d rows", 3)
    logging.debug("hidden")


work()
try:
    {}["key"]
except KeyError as error:
    print(traceback.format_exc().splitlines()[-1], traceback.extract_tb(error.__traceback__)[0].line)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    warnings.warn("careful", stacklevel=1)
print(caught[0].message, caught[0].lineno)
parser = argparse.ArgumentParser()
parser.add_argument("--workers", type=int, default=2)
print(parser.parse_args())
scheduler = sched.scheduler()
scheduler.enter(0.01, 1, print, ("scheduled",))
scheduler.run()
with contextlib.redirect_stdout(io.StringIO()) as captured:
    print("captured")
print(captured.getvalue().upper(), end="")


class Checks(unittest.TestCase):
    def test_equal(self):
        self.assertEqual([1], [1])
        with self.assertRaises(KeyError), self.assertLogs("app") as logs:
            work()
            raise KeyError
        print(logs.output)

    @unittest.skip("not today")
    def test_skipped(self):
        pass


result = unittest.main(exit=False).result
print(result.testsRun, result.wasSuccessful())
