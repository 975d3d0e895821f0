"""The commands that start from no loaded scenario."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Iterable
from typing import Any, Unpack

from . import _source
from ._arguments import Path
from ._files import write_page
from ._frames import DataFrame
from ._job import call
from ._results import Shard
from ._source import Changes, Document, Rules, Source
from .options import RollOptions
from .results import Index, Problem, RollOdds, Simulation


def roll(formula: str, *others: str, **options: Unpack[RollOptions]) -> RollOdds:
    """The exact odds of each result of some dice."""
    return RollOdds._of(call("roll", [], options, formulas=[formula, *others]))


def merge(shards: Iterable[Shard | Path]) -> Simulation:
    """Joins the shards of one simulation, or their files, in any order."""
    shards = list(shards)
    texts = [
        (f"item {number}", shard.to_json())
        if isinstance(shard, Shard)
        else (os.fspath(shard), pathlib.Path(shard).read_text("utf-8-sig"))
        for number, shard in enumerate(shards, 1)
    ]
    result = Simulation._of(call("merge", [], {}, shards=texts))
    result._possible = next((it._possible for it in shards if isinstance(it, Shard)), ())
    return result


def check(
    file: Document | DataFrame, *, rules: Rules = (), set: Changes | None = None
) -> list[Problem]:
    """Every error and warning in a scenario, a file of definitions or a roster."""
    source = _source.of_roster(file).with_rules(rules).with_changes(set)
    return [Problem(one) for one in json.loads(call("check", [source], {})["json"])]


def index(*, rules: Rules = ()) -> Index:
    """The scenarios, classes, items, ingredients and components that you can use."""
    return Index(json.loads(call("list", [Source().with_rules(rules)], {})["json"]))


def show(name: str, *, rules: Rules = ()) -> str:
    """A built-in scenario, a class or an item, as TOML to start from."""
    return str(json.loads(call("show", [Source().with_rules(rules)], {}, name=name)["json"]))


def page(output: Path) -> None:
    """Writes the playground, as one HTML file. `Scenario.page` writes one for players."""
    write_page(output, call("playground", [], {}))


def schema() -> dict[str, Any]:
    """The JSON Schema of scenario files."""
    return dict(json.loads(call("schema", [], {})["json"]))
