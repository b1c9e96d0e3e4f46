# expect: fails
# raises: AssertionError
# pattern: lost-update
import threading
import unittest


class CounterTest(unittest.TestCase):
    def add(self):
        self.total += 1

    def test_two_threads(self):
        self.total = 0
        thread = threading.Thread(target=self.add)
        thread.start()
        self.add()
        thread.join()
        self.assertEqual(self.total, 2)


unittest.main()
