"""An ordered map in bounded memory, over local processes or Ray Data."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Any, TypeVar

from rxnsdk.errors import Error, InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough to keep every worker busy while the oldest batch, which holds up the order, is slow.
BATCHES_AHEAD_PER_JOB = 4
MAX_JOBS = 1024

_worker_function: Callable[[Any], Any]


class WorkerError(Error):
    """Worker processes could not start, or one of them died."""


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = 1,
    ray: str | None = None,
    batch_size: int = 32,
    on_crash: Callable[[Item], Result] | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order, reading only a little ahead.

    The function, the items and the results must pickle; an exception from the function ends the
    map. One job runs in this process. `ray` is "local" or a cluster's address, and `jobs` then
    sizes only a local Ray. `on_crash` gives the result for an item that kills its local worker.
    """
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    if ray is not None:
        from rxnsdk.extraction.corpus.cluster import map_on_ray

        return map_on_ray(function, _batched(items, batch_size), address=ray, jobs=jobs)
    if jobs == 1:
        return (function(item) for item in items)
    return _map_on_processes(function, _batched(items, batch_size), jobs, on_crash)


def _batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


def _map_on_processes(
    function: Callable[[Item], Result],
    batches: Iterator[list[Item]],
    jobs: int,
    on_crash: Callable[[Item], Result] | None,
) -> Generator[Result, None, None]:
    unfinished: deque[list[Item]] = deque()
    while True:
        futures: deque[Future[list[Result]]] = deque()
        pool = _start_pool(function, jobs)
        try:
            while True:
                for batch in islice(batches, jobs * BATCHES_AHEAD_PER_JOB - len(futures)):
                    unfinished.append(batch)
                    futures.append(pool.submit(_apply, batch))
                if not futures:
                    return
                yield from futures.popleft().result()
                unfinished.popleft()
        except BrokenProcessPool:
            if on_crash is None:
                raise WorkerError("A worker process died, perhaps for lack of memory.") from None
        finally:
            pool.shutdown(cancel_futures=True)
        yield from _map_singly(function, [item for batch in unfinished for item in batch], on_crash)
        unfinished.clear()


def _map_singly(
    function: Callable[[Item], Result], items: list[Item], on_crash: Callable[[Item], Result]
) -> Iterator[Result]:
    """Run one item at a time, which shows which of them kills a worker."""
    pool = _start_pool(function, 1)
    try:
        for item in items:
            try:
                yield from pool.submit(_apply, [item]).result()
            except BrokenProcessPool:
                yield on_crash(item)
                pool = _start_pool(function, 1)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_pool(function: Callable[[Any], Any], jobs: int) -> ProcessPoolExecutor:
    # Forking would copy the progress bar's thread mid-flight, and Windows cannot do it.
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("spawn"), _prepare_worker, (function,)
    )
    try:
        for started in [pool.submit(_apply, []) for _ in range(jobs)]:
            started.result()
    except BrokenProcessPool:
        raise WorkerError(
            "The worker processes could not start. In a script, put the call under "
            "`if __name__ == '__main__':`, and keep your action classes in an importable module."
        ) from None
    return pool


def _prepare_worker(function: Callable[[Any], Any]) -> None:
    global _worker_function
    _worker_function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _apply(batch: list[Any]) -> list[Any]:
    return [_worker_function(item) for item in batch]
