# expect: safe
from photofinish import explore

explore(
    setup=list, workers=lambda items: items.append(1), count=3, invariant=lambda items: len(items) == 3
).assert_holds()
