"""Scenarios, and the commands that measure one."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Unpack

from . import _arguments, _source
from ._arguments import Names, Path, Span, Target, Values
from ._files import replacing, write_page
from ._game import Game
from ._job import call
from ._native import Error
from ._results import Shard
from ._roster import Roster
from ._rows import Rows
from ._source import Changes, Document, Rules, Source, Table
from .options import (
    CompareOptions,
    OddsOptions,
    RunOptions,
    SimOptions,
    SweepOptions,
    TacticsOptions,
    TestOptions,
    TuneOptions,
    WeightsOptions,
)
from .results import (
    Comparison,
    Odds,
    Patch,
    Simulation,
    Sweep,
    Tactics,
    TestSuite,
    Transcript,
    Tuning,
    Weights,
)

if TYPE_CHECKING:
    from .gym import FightEnv, FightVectorEnv, Reward


class Scenario(Roster):
    """A game and its rules. It never changes, and needs none of its files once it is loaded.

    A method takes its command's flags as keywords, which `tiltyard.options` lists. One that is
    left out has the flag's default. A seed is then drawn, and is in the result.
    """

    def __init__(self, source: Source) -> None:
        self._source, found = source.loaded(is_roster=False)
        self.title: str = found["title"]
        self.mode: str = found["mode"]
        self.outcomes: list[str] = found["outcomes"]
        """Every way in which a run can end."""
        self.players: list[str] = found["players"]
        """The teams and characters that `play` and `env` can take."""

    def __repr__(self) -> str:
        return f"<Scenario {self.title!r}, a {self.mode}>"

    def run(
        self, *, rolls: Iterable[float] | None = None, **options: Unpack[RunOptions]
    ) -> Transcript:
        """Narrates one run: a trial of `sim` with that seed, or one that takes its draws from `rolls`."""
        script = None if rolls is None else " ".join(map(str, rolls))
        return Transcript._of(call("run", [self._source], options, rolls=script))

    def play(self, player: str, *, seed: int | None = None, trial: int = 0) -> Game:
        """Starts a duel or a battle in which you decide for a team or a character."""
        return Game(self._source, player, seed, trial)

    def page(self, output: Path, *, slider: Mapping[str, Span] | Names = ()) -> None:
        """Writes the page for players, with this scenario and its includes inside.

        `slider` has the paths of the numbers that they can change, with or without ranges.
        """
        write_page(output, call("page", [self._source], {}, slider=_arguments.spans(slider)))

    def env(self, team: str, *, reward: Reward = None, render_mode: str | None = None) -> FightEnv:
        """A Gymnasium environment in which an agent decides for a team or a character."""
        from .gym import make

        return make(self, team, reward, render_mode)

    def vector_env(
        self, team: str, num_envs: int, *, reward: Reward = None, render_mode: str | None = None
    ) -> FightVectorEnv:
        """So many of those, which are stepped in one call."""
        from .gym import make_vector

        return make_vector(self, team, num_envs, reward, render_mode)

    def sim(
        self,
        trials: int | None = None,
        *,
        rows: bool = False,
        csv: Path | None = None,
        **options: Unpack[SimOptions],
    ) -> Simulation:
        """Samples many runs. How each one ended is kept with `rows`, or written to the file `csv`."""
        if rows and csv is not None:
            raise Error("give `rows` to keep the trials or `csv` to write them, not both")
        with nullcontext() if csv is None else replacing(csv) as draft:
            file = draft and str(draft)
            views = call("sim", [self._source], options, trials=trials, rows=rows, csv=file)
        result = Simulation._of(views)
        result._possible = self.outcomes
        result.rows = Rows(views["rows"]) if views["rows"] else None
        return result

    def shard(
        self, number: int, of: int, *, trials: int | None = None, **options: Unpack[SimOptions]
    ) -> Shard:
        """Runs one part of a simulation, from 1, for `tiltyard.merge`. `trials` counts the whole."""
        if options.get("seed") is None:
            raise TypeError("shard() needs a `seed`, the same for every part")
        views = call("sim", [self._source], options, shard=(number, of), trials=trials)
        return Shard(views["json"], self.outcomes)

    def odds(self, **options: Unpack[OddsOptions]) -> Odds:
        """Works out exact probabilities."""
        result = Odds._of(call("odds", [self._source], options))
        result._possible = self.outcomes
        return result

    def tactics(self, team: str | None = None, **options: Unpack[TacticsOptions]) -> Tactics:
        """Finds what good play is worth to a team, by default the first, and where its list errs."""
        return Tactics._of(call("tactics", [self._source], options, team=team))

    def sweep(
        self,
        vary: Mapping[str, Values] | None = None,
        *,
        points: Table | None = None,
        **options: Unpack[SweepOptions],
    ) -> Sweep:
        """Samples or solves every combination of some paths' values, and of the rows of `points`."""
        source, table = self._source.with_points(points)
        return Sweep._of(call("sweep", [source], options, vary=_arguments.grid(vary), points=table))

    def weights(self, vary: Names = (), **options: Unpack[WeightsOptions]) -> Weights:
        """Measures what one step of each number is worth to an outcome or a metric."""
        return Weights._of(call("weights", [self._source], options, vary=vary))

    def tune(
        self,
        vary: Mapping[str, Span] | Names,
        target: Mapping[str, Target],
        **options: Unpack[TuneOptions],
    ) -> Tuning | Patch:
        """Finds the values that bring outcomes, or metrics' means, to their targets.

        One path with one number to reach gives a `Tuning`, and anything else a `Patch`.
        A path with no range may move by half.
        """
        targets = [_arguments.target(name, it) for name, it in target.items()]
        views = call("tune", [self._source], options, vary=_arguments.spans(vary), target=targets)
        found = Tuning if "probes" in json.loads(views["json"]) else Patch
        return found._found(views, self._source)

    def compare(self, new: Scenario, **options: Unpack[CompareOptions]) -> Comparison:
        """Measures what changed from this scenario to a new one, with both on the same luck."""
        return Comparison._of(call("compare", [self._source, _source_of(new)], options))

    def test(self, *others: Scenario, **options: Unpack[TestOptions]) -> TestSuite:
        """Checks the `[[expect]]` tables of this scenario, and of any others. The default seed is 0."""
        sources = [_source_of(one) for one in (self, *others)]
        files = [one._source.name or one.title for one in (self, *others)]
        return TestSuite._of(call("test", sources, options, files=files))


def _source_of(scenario: Scenario) -> Source:
    if not isinstance(scenario, Scenario):
        raise TypeError(f"expected a scenario from `tiltyard.load`, not {type(scenario).__name__}")
    return scenario._source


def load(scenario: Document, *, rules: Rules = (), set: Changes | None = None) -> Scenario:
    """Loads a file, a built-in scenario, TOML text of several lines, or a dict.

    `rules` has more definitions, in any of those forms or as a data frame of classes. `set` changes
    values by their paths, as in `{"class.ogre.health": 800, "class.*.melee": "+10%"}`.
    """
    return Scenario(_source.of_scenario(scenario).with_rules(rules).with_changes(set))
