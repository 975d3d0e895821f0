"""Python's values, written as the library reads them."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, TypeAlias, TypedDict

from . import _native

Path: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]
Values: TypeAlias = str | Iterable[object]
"""The values of a sweep: any that can be listed, or text such as "600..1000:100"."""
Span: TypeAlias = str | range | tuple[float, float] | tuple[float, float, float] | list[Any]
"""Where to search: (low, high), (low, high, step), a list, or text such as "-25%..+25%"."""
Target: TypeAlias = float | tuple[float, float] | str
"""A number, a range (low, high), or a bound such as "<=0.1"."""
Progress: TypeAlias = bool | Callable[[int, int], object] | None


class Control(TypedDict, total=False):
    """How a command is carried out. None of this changes its result."""

    threads: int | None
    """The most threads to use. The default is every core."""
    progress: Progress
    """Whether to show a bar, or a function of the work done and the work expected.
    The default is a bar on a terminal and in a notebook."""


class Divisible(Control, total=False):
    """How a command is carried out that can be spread over processes or machines."""

    executor: Executor | None
    """Does the work, in parts. Its workers need only this package."""
    parts: int | None
    """How many parts the executor is given at a time, at most. The default is 64."""


def plain(value: Any) -> Any:
    """What JSON can hold. NumPy's values become Python's, and keys whose value is None go."""
    if isinstance(value, Mapping):
        return {str(key): plain(one) for key, one in value.items() if one is not None}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [plain(one) for one in value]
    return value


def to_json(value: object) -> str:
    try:
        return json.dumps(plain(value), allow_nan=False)
    except ValueError as error:
        raise _native.Error("a number must be finite: one is NaN or infinite") from error


def setting(value: object) -> str:
    """A value as `--set` takes it. Text is left alone, so "+10%" and "d6 + 1" mean what they do there."""
    if value is None:
        raise _native.Error("None is no value for a key: give a number, text, a list or a dict")
    return value if isinstance(value, str) else _native.to_toml(to_json(value), False)


def names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def values(given: Values) -> str:
    return given if isinstance(given, str) else ",".join(map(setting, given))


def grid(given: Mapping[str, Values] | None) -> list[tuple[str, str]]:
    return [(path, values(it)) for path, it in (given or {}).items()]


def span(given: Span) -> str:
    match given:
        case range() if given and given.step > 0:
            return f"{given[0]}..{given[-1]}:{given.step}"
        case tuple((low, high, *step)) if len(step) <= 1:
            return ":".join([f"{setting(low)}..{setting(high)}", *map(setting, step)])
    return values(given)


def spans(given: Mapping[str, Span] | Names) -> list[tuple[str, str | None]]:
    """Each path, and where to search if that is given."""
    if isinstance(given, Mapping):
        return [(path, span(it)) for path, it in given.items()]
    return [(path, None) for path in names(given)]


def target(name: str, given: Target) -> str:
    if isinstance(given, tuple):
        return f"{name}={span(given)}"
    text = setting(given).strip()
    return name + text if text.startswith(("<", ">", "=")) else f"{name}={text}"
