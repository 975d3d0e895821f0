"""Running a command, with its progress shown and Ctrl-C heeded."""

from __future__ import annotations

import functools
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from . import options as _options
from ._arguments import Control, Progress, to_json
from ._parts import Dispatcher

if TYPE_CHECKING:
    from ._source import Source

T = TypeVar("T")

_GLANCE = 0.05
"""Seconds between two looks at a job."""
_PATIENCE = 2.0
"""Seconds to wait for a job to stop. One that cannot is left to finish by itself."""


class ScenarioWarning(UserWarning):
    """What looks like a mistake in a file, but did not stop it loading."""


def request(sources: Sequence[Source], options: dict[str, Any]) -> str:
    # A count may well be written as 1e6.
    whole = {k: int(v) for k, v in options.items() if isinstance(v, float) and v.is_integer()}
    return to_json({**options, **whole, "sources": [source.facts for source in sources]})


def call(
    command: str, sources: Sequence[Source], options: Control, /, **more: Any
) -> _native.Views:
    """`options` are the caller's keywords, and `more` is what the method has made of the rest."""
    known: Any = getattr(_options, f"{command.title()}Options", Control)
    for unknown in options.keys() - known.__optional_keys__:
        raise TypeError(f"{command}() got an unexpected keyword argument {unknown!r}")
    asked: dict[str, Any] = {**options, **more, "progress": None}
    executor, parts = asked.pop("executor", None), asked.pop("parts", None)
    if executor is None and parts is not None:
        raise _native.Error("`parts` is only for an `executor`")
    files = [list(source.files.items()) for source in sources]
    job, write = _native.Job(), functools.partial(request, sources)
    with _reporter(command, options.get("progress")) as report:

        def glance() -> None:
            report(*job.progress())

        if executor is None:
            text = write(asked)
            views = watch(lambda: job.run(command, text, files, None), glance, job.stop)
        else:
            dispatcher = Dispatcher(executor, parts, job, command, asked, files, write)
            views = watch(dispatcher.lead, glance, dispatcher.stop)
    for warning in views["warnings"]:
        warnings.warn(warning, ScenarioWarning, stacklevel=_depth_of_caller())
    return views


def watch(
    work: Callable[[], T],
    glance: Callable[[], object] = lambda: None,
    stop: Callable[[], None] = lambda: None,
) -> T:
    """Does native work on a thread of its own, since Python hears no signal while it waits for that."""
    result: Future[T] = Future()
    done = threading.Event()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:  # noqa: BLE001 (the caller raises it)
            result.set_exception(error)
        done.set()

    try:
        threading.Thread(target=run, name="tiltyard", daemon=True).start()
        while not done.wait(_GLANCE):
            glance()
    except BaseException:
        stop()
        done.wait(_PATIENCE)
        raise
    glance()
    if error := result.exception():
        raise error.with_traceback(None)
    return result.result()


@contextmanager
def _reporter(command: str, progress: Progress) -> Iterator[Callable[[int, int], object]]:
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if callable(progress):
        yield lambda done, expected: expected and progress(done, expected)
    elif not progress:
        yield lambda done, expected: None
    else:
        from tqdm import tqdm

        with tqdm(desc=command, unit="", unit_scale=True, delay=0.3, leave=False) as bar:

            def show(done: int, expected: int) -> None:
                bar.total = expected or None
                bar.update(done - bar.n)

            yield show


def _depth_of_caller() -> int:
    """The `stacklevel` of the nearest code outside this package."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, depth = frame.f_back, depth + 1
    return depth
