# expect: fails
# raises: AssertionError
# pattern: lost-update
# variable: value
from photofinish import explore


class Counter:
    def __init__(self):
        self.value = 0

    def increment(self):
        self.value += 1


explore(setup=Counter, workers=[Counter.increment] * 2, invariant=lambda c: c.value == 2)
