# A deep copy of a defaultdict.
# expect: safe
import collections, copy
copy.deepcopy(collections.defaultdict(int, a=1))
