# isinstance with a protocol that has a data member.
# expect: safe
import typing
@typing.runtime_checkable
class Named(typing.Protocol):
    name: str
class Job:
    name = "a"
assert isinstance(Job(), Named)
