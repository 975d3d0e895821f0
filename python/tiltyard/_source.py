"""What a scenario or a roster is loaded from, as plain data that can be sent to another machine."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import _arguments, _native
from ._arguments import Path
from ._frames import DataFrame, as_csv, is_frame
from ._job import call

Document: TypeAlias = Path | Mapping[str, Any]
"""A path, a built-in name, TOML text of several lines, or a dict with the keys of a file."""
Table: TypeAlias = "Path | DataFrame"
Rules: TypeAlias = "Document | DataFrame | Iterable[Document | DataFrame]"
Changes: TypeAlias = Mapping[str, object]


@dataclass(frozen=True)
class Source:
    facts: dict[str, Any] = field(default_factory=dict)
    """The fields of the native `Source`."""
    files: dict[str, bytes] = field(default_factory=dict)
    """By path, the bytes to read in place of the disk's."""

    @property
    def name(self) -> str | None:
        """The path or the built-in name that it was given by."""
        return self.facts.get("scenario") or self.facts.get("roster")

    def to_json(self) -> dict[str, Any]:
        """The same, in types that JSON has. Latin-1 gives each byte a character."""
        files = {path: data.decode("latin-1") for path, data in self.files.items()}
        return {"facts": _arguments.plain(self.facts), "files": files}

    @staticmethod
    def from_json(given: Mapping[str, Any]) -> Source:
        files = {path: text.encode("latin-1") for path, text in given["files"].items()}
        return Source(given["facts"], files)

    def having(self, **facts: object) -> Source:
        return Source({**self.facts, **facts}, self.files)

    def holding(self, given: Document | DataFrame, name: str) -> tuple[Source, str]:
        """Gives a path to anything that a file could hold. Errors call it by `name`."""
        if (text := as_text(given)) is not None:
            path = f"<{name}>.toml"
        elif is_frame(given):
            path, text = f"<{name}>.csv", as_csv(given)
        elif isinstance(given, str | os.PathLike):
            return self, os.fspath(given)
        else:
            kind = type(given).__name__
            raise TypeError(f"{name} must be a path, text, a dict or a data frame, not {kind}")
        return Source(self.facts, {**self.files, path: text.encode()}), path

    def with_rules(self, rules: Rules) -> Source:
        is_one = isinstance(rules, str | os.PathLike | Mapping) or is_frame(rules)
        each: Any = [rules] if is_one else rules
        source, paths = self, []
        for number, one in enumerate(each, 1):
            source, path = source.holding(one, f"rules {number}")
            paths.append(path)
        return source.having(rules=paths)

    def with_changes(self, changes: Changes | None) -> Source:
        if not isinstance(changes, Mapping | None):
            raise TypeError("give the changes as a dict, such as {'class.ogre.health': 800}")
        more = [(path, _arguments.setting(value)) for path, value in (changes or {}).items()]
        return self.having(set=[*self.facts.get("set", []), *more])

    def with_points(self, points: Table | None) -> tuple[Source, str | None]:
        return (self, None) if points is None else self.holding(points, "points")

    def on_disk(self) -> Source:
        """The same, read from the disk again. It is an error if that has something else by now."""
        texts = {path: data for path, data in self.files.items() if path.startswith("<")}
        for path in self.files.keys() - texts.keys():
            file = pathlib.Path(path)
            if not file.is_file() or file.read_bytes() != self.files[path]:
                raise _native.Error(f"`{path}` has changed since it was loaded: load it again")
        return Source(self.facts, texts)

    def loaded(self, *, is_roster: bool) -> tuple[Source, dict[str, Any]]:
        """Checks that it loads, and keeps every file that this took."""
        found = json.loads(call("load", [self], {"progress": False}, is_roster=is_roster)["json"])
        unread = (path for path in found["paths"] if path not in self.files)
        files = {path: pathlib.Path(path).read_bytes() for path in unread}
        return Source(self.facts, self.files | files), found


def of_scenario(given: Document) -> Source:
    if (text := as_text(given)) is not None:
        return Source({"text": text})
    source, path = Source().holding(given, "scenario")
    return source.having(scenario=path)


def of_roster(given: Document | DataFrame) -> Source:
    if as_text(given) is not None:
        return Source({"text": as_text(given)})
    source, path = Source().holding(given, "roster")
    return source.having(roster=path)


def as_text(given: object) -> str | None:
    """The TOML of a document that is given in full, and not by its path."""
    if isinstance(given, Mapping):
        return _native.to_toml(_arguments.to_json(given), True)
    return given if isinstance(given, str) and "\n" in given else None
