"""Rosters, and the commands in which entrants meet."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Self, Unpack, overload

from . import _arguments, _source
from ._arguments import Names, Span, Values
from ._frames import DataFrame
from ._job import call
from ._source import Changes, Document, Rules, Source, Table
from .options import BalanceOptions, MatchupsOptions, TournamentOptions, WeightsOptions
from .results import Matchups, MatchupSweep, Patch, RosterWeights, Tournament


class Roster:
    """Entrants and their rules. It never changes, and needs none of its files once it is loaded."""

    def __init__(self, source: Source) -> None:
        self._source, found = source.loaded(is_roster=True)
        self._entrants: int = found["entrants"]

    def __repr__(self) -> str:
        return f"<Roster of {self._entrants:,} entrants>"

    def set(self, changes: Changes) -> Self:
        """A copy with more values changed, by their paths, as `--set` changes them."""
        return type(self)(self._source.with_changes(changes))

    def tournament(
        self,
        format: str | None = None,
        *,
        narrate: bool = False,
        **options: Unpack[TournamentOptions],
    ) -> Tournament:
        """Holds a "ladder", "knockout", "round-robin" or "swiss". `top=None` keeps all standings."""
        if "top" in options and options["top"] is None:
            options["top"] = sys.maxsize
        views = call("tournament", [self._source], options, format=format, narrate=narrate)
        result = Tournament._of(views)
        result.narration = views["narration"]
        return result

    @overload
    def matchups(self, **options: Unpack[MatchupsOptions]) -> Matchups: ...

    @overload
    def matchups(
        self,
        *,
        vary: Mapping[str, Values] | None = None,
        points: Table | None = None,
        **options: Unpack[MatchupsOptions],
    ) -> MatchupSweep: ...

    def matchups(
        self,
        *,
        vary: Mapping[str, Values] | None = None,
        points: Table | None = None,
        **options: Unpack[MatchupsOptions],
    ) -> Matchups | MatchupSweep:
        """Has every pair of entrants or teams fight, at each point if `vary` or `points` gives any."""
        source, table = self._source.with_points(points)
        views = call("matchups", [source], options, vary=_arguments.grid(vary), points=table)
        return MatchupSweep._of(views) if vary or table else Matchups._of(views)

    def stat_weights(self, vary: Names = (), **options: Unpack[WeightsOptions]) -> RosterWeights:
        """Measures what one step of each stat is worth to each entrant, as `weights ROSTER` does."""
        views = call("weights", [self._source], options, vary=vary, is_roster=True)
        return RosterWeights._of(views)

    def balance(self, vary: Mapping[str, Span] | Names, **options: Unpack[BalanceOptions]) -> Patch:
        """Finds the least change that levels every entrant. A path with no range may move by half."""
        title = self._source.name or "A roster"
        views = call("balance", [self._source], options, vary=_arguments.spans(vary), title=title)
        return Patch._found(views, self._source)


def roster(
    entrants: Document | DataFrame, *, rules: Rules = (), set: Changes | None = None
) -> Roster:
    """Loads a data frame, a CSV file, a workbook, or a scenario's characters or else its classes."""
    return Roster(_source.of_roster(entrants).with_rules(rules).with_changes(set))


def random_roster(
    count: int,
    *,
    seed: int,
    classes: Names = ("fighter", "thief", "wizard"),
    rules: Rules = (),
    set: Changes | None = None,
) -> Roster:
    """Draws entrants, as `tournament --random` does."""
    source = Source({"random": (count, _arguments.names(classes), seed)})
    return Roster(source.with_rules(rules).with_changes(set))
