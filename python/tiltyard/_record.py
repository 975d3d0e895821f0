"""JSON with attributes. A subclass only declares its fields, and they are read as it declares them."""

from __future__ import annotations

import copy
import functools
import html
import json
import reprlib
import types
from typing import TYPE_CHECKING, Any, Self, get_args, get_origin, get_type_hints

from . import _frames
from ._files import replacing
from ._native import Error

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

    from ._arguments import Path
    from ._native import Views


_MAIN_TABLES = (
    *("outcomes", "events", "formulas", "points", "weights", "probes"),
    *("changes", "policies", "files", "standings", "entrants"),
)
"""A result's main table is the first of these that it has."""


class Record:
    """An object of a command's `--json`. Its field `class` is the attribute `class_`."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return copy.deepcopy(self._fields)

    def __getitem__(self, name: str) -> Any:
        return _read(self._fields[name], _declared(self).get(name))

    # A type checker that saw this would take any misspelt name for a field.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            key = name.removesuffix("_")
            if not name.startswith("_") and key in self._fields:
                return vars(self).setdefault(name, self[key])
            if name in _declared(self):
                return None
            raise AttributeError(f"{type(self).__name__} has no {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_declared(self), *self._fields} - {"class"})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        fields = (f"{name}={reprlib.repr(value)}" for name, value in self._fields.items())
        return f"{type(self).__name__}({', '.join(fields)})"


class Result(Record):
    """What a command returns. It prints as the command does, and shows as its report in a notebook."""

    def __init__(
        self,
        fields: dict[str, Any],
        text: str,
        page: str | None = None,
        csv: str | None = None,
        svg: str | None = None,
    ) -> None:
        super().__init__(fields)
        self._text, self._page, self._csv, self._svg = text, page, csv, svg

    @classmethod
    def _of(cls, views: Views) -> Self:
        return cls(
            json.loads(views["json"]),
            views["text"] or "",
            views["html"],
            views["csv"],
            views["svg"],
        )

    def to_pandas(self, field: str | None = None) -> pd.DataFrame:
        """The main table, or that of any other field with several entries, such as "metrics"."""
        return _frames.to_pandas(self._table(field))

    def to_polars(self, field: str | None = None) -> pl.DataFrame:
        """The same table as `to_pandas` gives."""
        return _frames.to_polars(self._table(field))

    def _table(self, field: str | None) -> list[dict[str, Any]]:
        tables = [name for name, it in self._fields.items() if isinstance(it, list | dict)]
        name = field or next(it for it in _MAIN_TABLES if it in tables)
        if field and field not in tables:
            raise KeyError(f"there is no table {name!r}: choose from {', '.join(tables)}")
        entries = self._fields.get(name, [])
        if isinstance(entries, dict):
            entries = [{"name": key, **_as_row(it)} for key, it in entries.items()]
        return [_as_row(it) for it in entries]

    def to_csv(self, path: Path | None = None) -> str:
        """What `--csv` writes. With a `path`, it is also written there."""
        if self._csv is None:
            raise Error("this result has no `--csv`: use `to_pandas`, or `csv=` of `sim`")
        return _also_written(self._csv, path)

    def to_svg(self, path: Path | None = None) -> str:
        """What `--svg` writes: the answer and its main chart. With a `path`, it is also written there."""
        if self._svg is None:
            raise Error("this result has no chart: print it, or use `to_html`")
        return _also_written(self._svg, path)

    def to_html(self) -> str:
        """The report, as one page that works offline."""
        return (
            self._page or f"<!doctype html><meta charset=utf-8><pre>{html.escape(self._text)}</pre>"
        )

    def _repr_html_(self) -> str:
        if self._page is None:
            return f"<pre>{html.escape(self._text)}</pre>"
        # In a frame, the report's styles and the notebook's leave each other alone.
        return (
            '<iframe title="A report of tiltyard" sandbox="allow-same-origin" '
            'style="width:100%;height:40rem;border:0" '
            "onload=\"this.style.height=this.contentDocument.documentElement.scrollHeight+'px'\" "
            f'srcdoc="{html.escape(self._page)}"></iframe>'
        )

    def __repr__(self) -> str:
        return self._text.removesuffix("\n")


def _as_row(entry: object) -> dict[str, Any]:
    return entry if isinstance(entry, dict) else {"value": entry}


def _declared(record: Record) -> dict[str, Any]:
    kind: type = type(record)
    return _fields_of(kind)


@functools.cache
def _fields_of(kind: type) -> dict[str, Any]:
    return {name: it for name, it in get_type_hints(kind).items() if not name.startswith("_")}


def _read(value: Any, declared: Any) -> Any:
    if get_origin(declared) is types.UnionType:
        declared = get_args(declared)[0]
    inner = get_args(declared)[-1] if get_args(declared) else None
    if isinstance(value, list):
        return [_read(one, inner) for one in value]
    if not isinstance(value, dict):
        return value
    if get_origin(declared) is dict:
        return {key: _read(one, inner) for key, one in value.items()}
    is_record = isinstance(declared, type) and issubclass(declared, Record)
    return (declared if is_record else Record)(value)


def _also_written(text: str, path: Path | None) -> str:
    if path is not None:
        with replacing(path) as draft:
            draft.write_bytes(text.encode())
    return text
