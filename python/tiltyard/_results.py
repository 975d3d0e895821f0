"""What some results can do besides having fields. Their classes in `results` extend these."""

from __future__ import annotations

import json
import pathlib
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

from ._files import replacing
from ._job import ScenarioWarning, call
from ._native import Error
from ._record import Record, Result
from ._rows import Rows
from ._source import Source

if TYPE_CHECKING:
    from ._native import Views


class Shares(Result):
    _possible: Sequence[str] = ()
    """The scenario's outcomes, of which a result leaves out those that never came up."""

    def probability(self, outcome: str) -> float:
        """The share of an outcome, in any letter case. A name that is no outcome is an error."""
        shares = dict.fromkeys(self._possible, 0.0) | {it.name: it.p for it in self["outcomes"]}
        for name in [outcome, *shares]:
            if name in shares and name.casefold() == outcome.casefold():
                return shares[name]
        raise Error(f"unknown outcome `{outcome}`: choose from {', '.join(shares)}")


class Trials(Shares):
    rows: Rows | None
    """How each trial ended, if `rows=True` asked for it."""


class Shard:
    """One part of a simulation, for `tiltyard.merge`. It is made of what `sim --shard` prints."""

    def __init__(self, text: str, outcomes: Sequence[str] = ()) -> None:
        self._text, self._possible = text, outcomes

    def to_json(self) -> str:
        """The text of a file that `tiltyard merge` reads."""
        return self._text

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self._text))


class Duels(Result):
    narration: str | None
    """Every duel in words, if `narrate=True` asked for it."""


class Search(Result):
    """What `tune` and `balance` find. `Scenario.set` takes its `values`."""

    _source: Source
    _sets: list[tuple[str, str]]

    @classmethod
    def _found(cls, views: Views, source: Source) -> Self:
        found = cls._of(views)
        found._source, found._sets = source, views["sets"]
        return found

    def write(self) -> list[pathlib.Path]:
        """Puts the new values into your files, as `--write` does, and says which it has written."""
        if not self["reached"]:
            raise Error("no file was changed, since the search fell short")
        views = call("write", [self._source.on_disk()], {"progress": False}, sets=self._sets)
        texts = {pathlib.Path(path): text for path, text in json.loads(views["json"])}
        for path in texts:
            if path.name.startswith("<"):
                raise Error(f"cannot write `{path}`: it was given as text, and not as a file")
        if self._source.facts.get("set"):
            warnings.warn("`write` leaves out what `set` changes", ScenarioWarning, stacklevel=2)
        with ExitStack() as drafts:
            for path, text in texts.items():
                drafts.enter_context(replacing(path)).write_bytes(text.encode())
        return list(texts)


class _Flattened(Result, ABC):
    def _table(self, field: str | None) -> list[dict[str, Any]]:
        """The main table, with a row for each of its innermost entries, or else that of a field."""
        return super()._table(field) if field else self._rows()

    @abstractmethod
    def _rows(self) -> list[dict[str, Any]]: ...


class Formulas(_Flattened):
    def _rows(self) -> list[dict[str, Any]]:
        """A row for each value of each formula."""
        return [
            {"formula": one.formula, "value": it.value, "p": it.p, "at_least": more.p}
            for one in self["formulas"]
            for it, more in zip(one.distribution, one.at_least, strict=True)
        ]


class Points(_Flattened):
    def _rows(self) -> list[dict[str, Any]]:
        """A row for each point, with its values, shares and means, and any percentiles."""
        points = self["points"]
        never = {outcome.name: 0.0 for point in points for outcome in point.outcomes}

        def row(point: Any) -> dict[str, Any]:
            shares = never | {outcome.name: outcome.p for outcome in point.outcomes}
            means = {
                f"metric.{name}" if name in shares else name: metric.mean
                for name, metric in point.metrics.items()
            }
            percentiles = {
                f"{name}_p{percent}": value
                for name, metric in point.metrics.items()
                for percent, value in metric.to_dict().get("percentiles", {}).items()
            }
            return {**point.values, **shares, **means, **percentiles}

        return [row(point) for point in points]


class Checks(_Flattened):
    def _rows(self) -> list[dict[str, Any]]:
        """A row for each check of each file."""
        return [{"file": one.file, **it.to_dict()} for one in self["files"] for it in one.checks]


class Rankings(_Flattened):
    def _rows(self) -> list[dict[str, Any]]:
        """A row for each entrant at each point."""
        return [point.values | it.to_dict() for point in self["points"] for it in point.entrants]


class Message(Record):
    """It prints with its line and a caret."""

    def __repr__(self) -> str:
        return str(self["text"])
