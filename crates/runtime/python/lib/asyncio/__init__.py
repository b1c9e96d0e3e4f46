"""CPython's tasks, futures, locks and queues, on a loop that keeps virtual time."""

from _boot.refusals import INSPECTION, NETWORK, PROCESSES, refusing

from . import events, exceptions, futures, locks, queues, runners, taskgroups, tasks, threads

from . import coroutines, timeouts  # isort: skip
from . import _narration, unix_events
from .base_events import BaseEventLoop

_narration.install()
unix_events.use_usual_policy()
events._set_event_loop_policy = unix_events.use_policy

AbstractEventLoopPolicy = events._AbstractEventLoopPolicy
DefaultEventLoopPolicy = unix_events._DefaultEventLoopPolicy
EventLoop = SelectorEventLoop = unix_events._UnixSelectorEventLoop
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
    NETWORK.replace("time.sleep", "asyncio.sleep"): """BaseProtocol BaseTransport BufferedProtocol
        DatagramProtocol DatagramTransport Protocol ReadTransport Server StreamReader
        StreamReaderProtocol StreamWriter Transport WriteTransport open_connection
        open_unix_connection start_server start_unix_server""",
    PROCESSES: """SubprocessProtocol SubprocessTransport create_subprocess_exec
        create_subprocess_shell""",
    INSPECTION: """FrameCallGraphEntry FutureCallGraph capture_call_graph format_call_graph
        print_call_graph""",
}.items():
    __all__ += _names.split()
    for _name in _names.split():
        globals()[_name] = type(_name, (), {"__new__": refusing(f"asyncio.{_name}", _reason)})
