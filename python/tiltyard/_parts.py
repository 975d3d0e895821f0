"""A command whose work an executor does, in parts."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from typing import Any

from . import _native

_USUAL_PARTS = 64
_MOST_PARTS = 100_000
_GLANCE = 0.05
"""Seconds between two looks at whether it has been stopped."""


def run_part(command: str, options: str, files: list[list[tuple[str, bytes]]], ticket: str) -> str:
    """What a worker is sent. It depends on nothing but its arguments, so it can safely run twice."""
    return _native.run_part(command, options, files, ticket)


class Dispatcher:
    """Hands each stage of a job to an executor."""

    def __init__(
        self,
        executor: Executor,
        parts: int | None,
        job: _native.Job,
        command: str,
        options: dict[str, Any],
        files: list[list[tuple[str, bytes]]],
        write: Callable[[dict[str, Any]], str],
    ) -> None:
        """`write` makes a request of options."""
        if not callable(getattr(executor, "submit", None)) or hasattr(executor, "get_executor"):
            raise TypeError(
                "`executor` must be a concurrent.futures.Executor: "
                "for Dask, give `client.get_executor()`"
            )
        self._parts = _USUAL_PARTS if parts is None else parts
        if not (isinstance(self._parts, int) and 1 <= self._parts <= _MOST_PARTS):
            raise _native.Error(f"`parts` must be a whole number from 1 to {_MOST_PARTS:,}")
        if command == "tournament" and options.get("trials") is None:
            raise _native.Error("an `executor` shares out a tournament's `trials`: give some")
        if "shard" in options:
            raise _native.Error("a shard is one part already: give the `executor` to `sim`")

        options = options | {"drawn_seed": secrets.randbits(53)}
        self._job, self._request = job, (command, write(options), files)
        # The executor fills the cores. Words and files are made here, but rows must be sent back.
        rows = options.get("rows") or options.get("csv") is not None
        own = write(options | {"threads": 1, "narrate": None, "csv": None, "rows": rows})
        self._executor, self._work = executor, (command, own, files)
        self._is_stopped = threading.Event()
        self._failure: BaseException | None = None
        """What the executor raised, or else the first part to fail."""

    def lead(self) -> _native.Views:
        try:
            return self._job.run(*self._request, (self._parts, self._dispatch))
        except _native.Error as error:
            raise self._failure or error from None

    def _dispatch(self, tickets: list[str]) -> Iterator[str]:
        futures: list[Future[str]] = []
        try:
            for ticket in tickets:
                self._check()
                futures.append(self._executor.submit(run_part, *self._work, ticket))
            for future in futures:
                while not (future.done() or wait([future], _GLANCE).done):
                    self._check()
                yield future.result()
        except GeneratorExit:
            raise
        except BaseException as error:
            self._failure = error
            raise
        finally:
            for future in futures:
                future.cancel()

    def stop(self) -> None:
        self._is_stopped.set()
        self._job.stop()

    def _check(self) -> None:
        if self._is_stopped.is_set():
            raise CancelledError
