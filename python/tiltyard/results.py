"""What the commands return. The fields are those of `--json`, and one that does not apply is None."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._native import Error
from ._record import Record, Result, frame
from ._rows import Rows

if TYPE_CHECKING:
    from pandas import DataFrame


class Share(Record):
    """A name with its probability. `low` and `high` bound a 95% interval, where it was sampled."""

    name: str
    p: float
    low: float | None
    high: float | None


class Possibility(Record):
    value: float
    p: float


class Metric(Record):
    mean: float
    low: float | None
    high: float | None
    min: float | None
    max: float | None
    label: str | None
    distribution: list[Possibility] | None
    percentiles: dict[str, float] | None


class Outcome(Share):
    count: int
    example: int | None
    """The first trial with this outcome, for `Scenario.run` to replay."""


class ActionSummary(Record):
    name: str
    uses: float
    hits: float
    damage: float
    healing: float


class CharacterSummary(Record):
    """Means per run."""

    name: str
    team: str | None
    survival: float
    damage_dealt: float
    overkill: float
    damage_taken: float
    healing: float
    actions: list[ActionSummary]


class EncounterSummary(Record):
    title: str | None
    reached: float
    cleared: float
    health: float | None


class _Shares(Result):
    _TABLE = "outcomes"
    _possible: Sequence[str] = ()
    """The scenario's outcomes, of which a result leaves out those that never came up."""

    def probability(self, outcome: str) -> float:
        """The share of an outcome, in any letter case. A name that is no outcome is an error."""
        shares = dict.fromkeys(self._possible, 0.0) | {it.name: it.p for it in self["outcomes"]}
        for name in [outcome, *shares]:
            if name in shares and name.casefold() == outcome.casefold():
                return shares[name]
        raise Error(f"unknown outcome `{outcome}`: choose from {', '.join(shares)}")


class Simulation(_Shares):
    title: str
    mode: str
    seed: int
    trials: int
    outcomes: list[Outcome]
    metrics: dict[str, Metric]
    lengths: Any
    characters: list[CharacterSummary]
    encounters: list[EncounterSummary] | None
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


class Odds(_Shares):
    title: str
    outcomes: list[Share]
    unresolved: float
    states: int
    metrics: dict[str, Metric]


class Character(Record):
    name: str
    class_: str | None
    team: str | None
    health: float
    stats: dict[str, float]


class Event(Record):
    """Its other fields depend on its `type`, and are read as `event["damage"]`."""

    type: str


class Transcript(Result):
    _TABLE = "events"
    seed: int | None
    trial: int | None
    outcome: str
    metrics: dict[str, float]
    characters: list[Character]
    events: list[Event]


class FormulaOdds(Record):
    formula: str
    mean: float
    sd: float
    min: float
    median: float
    max: float
    distribution: list[Possibility]
    at_least: list[Possibility]


class RollOdds(Result):
    _TABLE = "formulas"
    formulas: list[FormulaOdds]

    def to_pandas(self, field: str | None = None) -> DataFrame:
        """A row for each value of each formula, or else the table of a field."""
        if field:
            return super().to_pandas(field)
        return frame(
            [
                {"formula": one.formula, "value": it.value, "p": it.p, "at_least": more.p}
                for one in self.formulas
                for it, more in zip(one.distribution, one.at_least, strict=True)
            ]
        )


class SweepPoint(Record):
    values: dict[str, Any]
    outcomes: list[Share]
    metrics: dict[str, Metric]


class Sweep(Result):
    _TABLE = "points"
    title: str
    exact: bool
    seed: int | None
    trials: int | None
    selection: Record | None
    points: list[SweepPoint]

    def to_pandas(self, field: str | None = None) -> DataFrame:
        """A row for each point, with its values, each outcome's share and each metric's mean."""
        if field:
            return super().to_pandas(field)
        never = {outcome.name: 0.0 for point in self.points for outcome in point.outcomes}

        def row(point: SweepPoint) -> dict[str, Any]:
            shares = never | {outcome.name: outcome.p for outcome in point.outcomes}
            means = {
                f"metric.{name}" if name in shares else name: metric.mean
                for name, metric in point.metrics.items()
            }
            return point.values | shares | means

        return frame([row(point) for point in self.points])


class Weight(Record):
    path: str
    value: Any
    step: float
    change: float
    low: float
    high: float
    clear: bool


class Weights(Result):
    _TABLE = "weights"
    title: str
    name: str
    kind: str
    p: float
    exact: bool
    seed: int | None
    trials: int | None
    weights: list[Weight]
    fixed: list[str]


class Search(Result):
    """What `tune` and `balance` find. `Scenario.set` takes its `values`."""

    title: str
    reached: bool
    values: dict[str, Any]
    exact: bool
    seed: int | None
    confirmation_seed: int | None
    trials: int | None


class Probe(Record):
    value: Any
    p: float
    low: float
    high: float


class Tuning(Search):
    """The value of one path that comes nearest to one number."""

    _TABLE = "probes"
    name: str
    kind: str
    target: float
    tolerance: float
    p: float
    low: float
    high: float
    probes: list[Probe]


class Edit(Record):
    path: str
    old: Any
    new: Any


class Target(Share):
    kind: str
    between: list[float | None]
    before: float
    reached: bool


class LeftOut(Record):
    """A class that did not enter, where one of each did."""

    name: str
    reason: str


class Patch(Search):
    """The least change that meets several targets, or that takes several paths."""

    _TABLE = "changes"
    changes: list[Edit]
    at_limit: list[str]
    targets: list[Target]
    left_out: list[LeftOut] | None
    tried: int
    fights: int | None


class Change(Record):
    name: str
    kind: str
    old: float
    new: float
    change: float
    low: float
    high: float
    clear: bool
    beyond_tolerance: bool


class Comparison(Result):
    _TABLE = "changes"
    old_title: str
    new_title: str
    exact: bool
    seed: int | None
    trials: int | None
    tolerance: float
    passed: bool
    changes: list[Change]
    only_old: list[str]
    only_new: list[str]


class ActionWorth(Record):
    character: str
    name: str
    uses: float
    p_without: float
    low: float | None
    high: float | None


class Mistake(Record):
    character: str
    situation: str
    best: str
    list: str
    gain: float
    times: float


class Tactics(Result):
    _TABLE = "policies"
    title: str
    team: str
    seed: int | None
    policies: list[Share]
    actions: list[ActionWorth]
    mistakes: list[Mistake]


class Check(Record):
    title: str | None
    name: str
    kind: str
    between: list[float | None]
    value: float
    low: float
    high: float
    trials: int | None
    verdict: str


class TestedFile(Record):
    file: str
    title: str
    passed: bool
    exact: bool
    seed: int | None
    checks: list[Check]


class TestSuite(Result):
    _TABLE = "files"
    passed: bool
    files: list[TestedFile]

    def to_pandas(self, field: str | None = None) -> DataFrame:
        """A row for each check of each file, or else the table of a field."""
        if field:
            return super().to_pandas(field)
        return frame(
            [{"file": one.file, **it.to_dict()} for one in self.files for it in one.checks]
        )


class Champion(Record):
    name: str
    class_: str | None
    health: float


class Standing(Record):
    name: str
    class_: str | None
    wins: int
    draws: int
    points: float
    buchholz: float | None


class Tournament(Result):
    _TABLE = "standings"
    seed: int
    format: str
    entrants: int
    left_out: list[LeftOut] | None
    bouts: int
    rematches: int | None
    order_matters: bool
    winner: Champion | None
    standings: list[Standing]
    trials: int | None
    titles: list[Share] | None


class Entrant(Share):
    class_: str | None
    members: list[str] | None
    outside: bool


class Member(Share):
    class_: str | None
    adds: float
    outside: bool


class Pair(Record):
    a: str
    b: str
    p: float
    first: float
    second: float


class MixWeight(Record):
    name: str
    weight: float
    p: float


class Matchups(Result):
    _TABLE = "entrants"
    seed: int
    trials: int
    entrants: list[Entrant]
    left_out: list[LeftOut] | None
    pairs: list[Pair]
    first_strike: float
    answer: str | None
    level: list[str]
    equilibrium: list[MixWeight]
    exploitability: float
    teams: Record | None
    members: list[Member] | None
    between: list[float] | None
    passed: bool


class MatchupPoint(Record):
    values: dict[str, Any]
    entrants: list[Entrant]
    left_out: list[LeftOut] | None
    pairs: list[Pair]
    answer: str | None
    level: list[str]
    members: list[Member] | None
    passed: bool


class MatchupSweep(Result):
    _TABLE = "points"
    seed: int
    points: list[MatchupPoint]
    passed: bool

    def to_pandas(self, field: str | None = None) -> DataFrame:
        """A row for each entrant at each point, or else the table of a field."""
        if field:
            return super().to_pandas(field)
        return frame(
            [point.values | it.to_dict() for point in self.points for it in point.entrants]
        )


class Problem(Record):
    """An error or a warning. It prints with its line and a caret."""

    text: str
    message: str
    help: str | None
    is_warning: bool
    file: str | None
    line: int | None
    column: int | None

    def __repr__(self) -> str:
        return self.text


class IndexEntry(Record):
    name: str
    description: str


class Index(Record):
    scenarios: list[IndexEntry]
    classes: list[IndexEntry]
    items: list[IndexEntry]
    ingredients: list[IndexEntry]
    components: list[IndexEntry]
    sections: dict[str, list[IndexEntry]] | None


class Choice(Record):
    action: str
    target: int | None
    """The seat of its target, where that is the player's to choose."""
    text: str


class Prompt(Record):
    seat: int
    name: str
    options: list[Choice]


class Hints(Record):
    chances: list[float]
    """By option, the team's chance to win, or the mean of its `[goal]` if `is_goal`."""
    is_exact: bool
    is_goal: bool


class Contestant(Character):
    seat: int
    max_health: float
    statuses: dict[str, float]
    is_played: bool
