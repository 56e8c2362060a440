"""Map a function over a stream, in order, with worker processes once the work proves long."""

import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from amrtool.errors import AmrToolError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_ALONE_SECONDS = 0.05  # about what it costs to start workers
_BATCH_SECONDS = 0.03
_MAX_BATCH = 256
_MAX_WINDOWS_WORKERS = 61  # the most that ProcessPoolExecutor takes there

_task: Callable[[Any], Any]  # in a worker, the function to apply


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def ordered_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int | None = None
) -> Iterator[_Result]:
    """Like `map`, with up to `jobs` workers (default: the usable cores) and bounded memory."""
    jobs, stream = int(jobs or usable_cores()), iter(items)
    if sys.platform == "win32":
        jobs = min(jobs, _MAX_WINDOWS_WORKERS)
    busy = 0.0
    for done, item in enumerate(stream):
        if jobs > 1 and busy > _ALONE_SECONDS:
            size = max(1, min(_MAX_BATCH, int(_BATCH_SECONDS * done / busy)))
            yield from _with_workers(function, chain([item], stream), jobs, size)
            return
        began = time.perf_counter()
        result = function(item)
        if done:  # the first call only warms up
            busy += time.perf_counter() - began
        yield result


def _with_workers(
    function: Callable[[_Item], _Result], items: Iterator[_Item], jobs: int, size: int
) -> Iterator[_Result]:
    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool
    from multiprocessing.process import BaseProcess

    if multiprocessing.current_process().daemon:  # a pool's worker may have no children
        yield from map(function, items)
        return
    # A fork keeps what is loaded. It is unsafe on macOS, and beside torch's threads.
    method = "fork" if sys.platform == "linux" and "torch" not in sys.modules else "spawn"
    others, workers = set(multiprocessing.active_children()), set[BaseProcess]()
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(method), _start, (function,))
    pending: deque[Future[list[_Result]]] = deque()
    failure: Exception | None = None
    try:
        while not failure:
            batch: list[_Item] = []
            try:
                batch.extend(islice(items, size))
            except (AmrToolError, OSError) as error:  # what was read before it still counts
                failure = error
            if not batch:
                break
            with _signals_held():
                pending.append(pool.submit(_apply, batch))
            if len(workers) < jobs:
                workers |= set(multiprocessing.active_children()) - others
            if len(pending) > 3 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending[0].result()
            pending.popleft()
        if failure:
            raise failure
    except BrokenProcessPool:
        pending.clear()  # the pool ends its other workers itself, and must be waited for
        pool.shutdown()
        if any(worker.exitcode == 1 for worker in workers):  # an exception while it started
            raise AmrToolError(
                "worker processes could not start, since each one imports your script; put its "
                'work under `if __name__ == "__main__":`, or give jobs=1'
            ) from None
        raise AmrToolError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        for worker in workers if pending else ():
            worker.kill()
        pool.shutdown(cancel_futures=True)  # unless awaited, it races with Python's exit


@contextmanager
def _signals_held() -> Iterator[None]:
    """A signal in mid-fork would be swallowed, or would reach a worker before it is ready."""
    _mask(hold=True)
    try:
        yield
    finally:
        _mask(hold=False)


def _mask(hold: bool) -> None:
    if sys.platform != "win32":
        how = signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK
        signal.pthread_sigmask(how, {signal.SIGINT, signal.SIGTERM})


def _start(function: Callable[[Any], Any]) -> None:
    import multiprocessing
    import threading

    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(2)

    global _task
    _task = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _mask(hold=False)
    threading.Thread(target=die_with_parent, daemon=True).start()


def _apply(batch: list[Any]) -> list[Any]:
    return [_task(item) for item in batch]
