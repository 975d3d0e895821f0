"""Scenarios, and the commands that measure one."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Unpack

from . import _arguments, _source
from ._arguments import Names, Span, Target, Values
from ._game import Game
from ._job import Control, call
from ._roster import Roster
from ._rows import Rows
from ._source import Changes, Document, Rules, Source, Table
from .results import (
    Comparison,
    Odds,
    Patch,
    Shard,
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

    An argument that is left out has the default of the command's flag. A seed is then drawn, and
    is in the result.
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
        self, *, seed: int | None = None, trial: int = 0, rolls: Iterable[float] | None = None
    ) -> Transcript:
        """Narrates one run: a trial of `sim` with that seed, or one that takes its draws from `rolls`."""
        script = None if rolls is None else " ".join(map(str, rolls))
        return Transcript._of(call("run", [self._source], {}, seed=seed, trial=trial, rolls=script))

    def play(self, player: str, *, seed: int | None = None, trial: int = 0) -> Game:
        """Starts a duel or a battle in which you decide for a team or a character."""
        return Game(self._source, player, seed, trial)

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
        seed: int | None = None,
        precision: float | None = None,
        distribution: Names = (),
        rows: bool = False,
        **control: Unpack[Control],
    ) -> Simulation:
        """Samples many runs. With `rows`, the result also has how each one ended."""
        views = call(
            "sim",
            [self._source],
            control,
            trials=trials,
            seed=seed,
            precision=precision,
            distribution=_arguments.names(distribution),
            rows=rows,
        )
        result = Simulation._of(views)
        result._possible = self.outcomes
        result.rows = Rows(views["rows"]) if views["rows"] else None
        return result

    def shard(
        self,
        number: int,
        of: int,
        *,
        seed: int,
        trials: int | None = None,
        distribution: Names = (),
        **control: Unpack[Control],
    ) -> Shard:
        """Runs one part of a simulation, from 1, for `tiltyard.merge`. `trials` counts the whole."""
        views = call(
            "sim",
            [self._source],
            control,
            shard=(number, of),
            trials=trials,
            seed=seed,
            distribution=_arguments.names(distribution),
        )
        return Shard(views["json"], self.outcomes)

    def odds(
        self, *, max_states: int | None = None, distribution: Names = (), **control: Unpack[Control]
    ) -> Odds:
        """Works out exact probabilities."""
        metrics = _arguments.names(distribution)
        views = call("odds", [self._source], control, max_states=max_states, distribution=metrics)
        result = Odds._of(views)
        result._possible = self.outcomes
        return result

    def tactics(
        self,
        team: str | None = None,
        *,
        trials: int | None = None,
        seed: int | None = None,
        max_states: int | None = None,
        **control: Unpack[Control],
    ) -> Tactics:
        """Finds what good play is worth to a team, by default the first, and where its list errs."""
        views = call(
            "tactics",
            [self._source],
            control,
            team=team,
            trials=trials,
            seed=seed,
            max_states=max_states,
        )
        return Tactics._of(views)

    def sweep(
        self,
        vary: Mapping[str, Values] | None = None,
        *,
        points: Table | None = None,
        where: Names = (),
        sort: Names = (),
        top: int | None = None,
        per: str | None = None,
        trials: int | None = None,
        seed: int | None = None,
        exact: bool = False,
        max_states: int | None = None,
        **control: Unpack[Control],
    ) -> Sweep:
        """Samples or solves every combination of some paths' values, and of the rows of `points`."""
        source, table = self._source.with_points(points)
        views = call(
            "sweep",
            [source],
            control,
            vary=[(path, _arguments.values(it)) for path, it in (vary or {}).items()],
            points=table,
            filter=_arguments.names(where),
            sort=_arguments.names(sort),
            top=top,
            per=per,
            trials=trials,
            seed=seed,
            exact=exact,
            max_states=max_states,
        )
        return Sweep._of(views)

    def weights(
        self,
        vary: Names = (),
        *,
        of: str | None = None,
        trials: int | None = None,
        seed: int | None = None,
        exact: bool = False,
        max_states: int | None = None,
        **control: Unpack[Control],
    ) -> Weights:
        """Measures what one step of each number is worth to an outcome or a metric."""
        views = call(
            "weights",
            [self._source],
            control,
            vary=_arguments.names(vary),
            of=of,
            trials=trials,
            seed=seed,
            exact=exact,
            max_states=max_states,
        )
        return Weights._of(views)

    def tune(
        self,
        vary: Mapping[str, Span] | Names,
        target: Mapping[str, Target],
        *,
        tolerance: float | None = None,
        trials: int | None = None,
        seed: int | None = None,
        exact: bool = False,
        max_states: int | None = None,
        **control: Unpack[Control],
    ) -> Tuning | Patch:
        """Finds the values that bring outcomes, or metrics' means, to their targets.

        One path with one number to reach gives a `Tuning`, and anything else a `Patch`.
        A path with no range may move by half.
        """
        numbers = [(name, it) for name, it in target.items() if isinstance(it, Real)]
        views = call(
            "tune",
            [self._source],
            control,
            vary=_arguments.spans(vary),
            target=[_arguments.target(name, it) for name, it in target.items()],
            only_target=numbers[0] if len(numbers) == len(target) == 1 else None,
            tolerance=tolerance,
            trials=trials,
            seed=seed,
            exact=exact,
            max_states=max_states,
        )
        return Tuning._of(views) if "probes" in json.loads(views["json"]) else Patch._of(views)

    def compare(
        self,
        new: Scenario,
        *,
        tolerance: float | None = None,
        trials: int | None = None,
        seed: int | None = None,
        exact: bool = False,
        max_states: int | None = None,
        **control: Unpack[Control],
    ) -> Comparison:
        """Measures what changed from this scenario to a new one, with both on the same luck."""
        views = call(
            "compare",
            [self._source, _source_of(new)],
            control,
            tolerance=tolerance,
            trials=trials,
            seed=seed,
            exact=exact,
            max_states=max_states,
        )
        return Comparison._of(views)

    def test(
        self,
        *others: Scenario,
        trials: int | None = None,
        seed: int = 0,
        exact: bool = False,
        max_states: int | None = None,
        **control: Unpack[Control],
    ) -> TestSuite:
        """Checks the `[[expect]]` tables of this scenario, and of any others."""
        views = call(
            "test",
            [_source_of(one) for one in (self, *others)],
            control,
            files=[one._source.name or one.title for one in (self, *others)],
            trials=trials,
            seed=seed,
            exact=exact,
            max_states=max_states,
        )
        return TestSuite._of(views)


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
