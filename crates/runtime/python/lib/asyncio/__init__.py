"""CPython's tasks, futures, locks and queues, on a loop that keeps virtual time."""

from _boot.refusals import NETWORK, PROCESSES, refusing

from . import events, exceptions, futures, locks, queues, runners, taskgroups, tasks, threads

from . import coroutines, timeouts  # isort: skip
from . import _narration
from .base_events import BaseEventLoop, Policy

_narration.install()
events._event_loop_policy = Policy()
events._set_event_loop_policy = Policy.install

EventLoop = SelectorEventLoop = BaseEventLoop
__all__ = ["BaseEventLoop", "EventLoop", "SelectorEventLoop"]

for _part in (
    coroutines,
    events,
    exceptions,
    futures,
    locks,
    queues,
    runners,
    taskgroups,
    tasks,
    threads,
    timeouts,
):
    __all__ += _part.__all__
    globals().update({name: getattr(_part, name) for name in _part.__all__})

for _reason, _names in {
    NETWORK.replace("time.sleep", "asyncio.sleep"): """BufferedProtocol DatagramProtocol Protocol
        StreamReader StreamWriter open_connection open_unix_connection start_server
        start_unix_server""",
    PROCESSES: "create_subprocess_exec create_subprocess_shell",
}.items():
    for _name in _names.split():
        globals()[_name] = type(_name, (), {"__new__": refusing(f"asyncio.{_name}", _reason)})
