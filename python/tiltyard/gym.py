"""A duel or a battle as a Gymnasium environment. `Scenario.env` and `Scenario.vector_env` make them."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

try:
    import gymnasium
except ImportError as error:
    raise ImportError("an environment needs Gymnasium: pip install gymnasium") from error
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Box, Discrete
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._game import Game
from ._native import Error
from ._scenario import Scenario, load
from ._source import Document, Source
from .results import Transcript

Observation: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Info: TypeAlias = dict[str, Any]
Reward: TypeAlias = str | Callable[[Transcript], float] | None
"""The name of a metric, a function of the ending, or None for 1 if the team wins and else 0."""

ID = "tiltyard/Fight-v0"
_LARGEST = float(np.finfo(np.float32).max)
_SEEDS = 2**53
_PACKED = "loaded"
"""The one key of a dict that stands for a loaded scenario in a `spec`. No file has such a key."""


class _Fights:
    """What one environment and a vector of them have in common: games that are stepped together."""

    action_names: list[str]
    """What each action does."""
    observation_names: list[str]
    """What each number of an observation is."""
    _spec: EnvSpec | None = None

    def __init__(
        self,
        count: int,
        scenario: Scenario | Document,
        team: str,
        reward: Reward,
        render_mode: str | None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise Error(f"there is no render mode {render_mode!r}: use 'ansi'")
        if isinstance(scenario, Mapping) and scenario.keys() == {_PACKED}:
            scenario = Scenario(Source.from_json(scenario[_PACKED]))
        self._scenario = scenario if isinstance(scenario, Scenario) else load(scenario)
        self._count, self._reward, self.render_mode = count, reward, render_mode
        self._narrator = self._scenario.play(team, seed=0)
        self._games = self._narrator._run.environments(team, max(count, 0))
        self.action_names = self._games.action_names
        self.observation_names = self._games.observation_names
        self._metric_names = self._games.metric_names
        if not (reward is None or callable(reward) or reward in self._metric_names):
            raise Error(f"unknown metric `{reward}`: choose from {', '.join(self._metric_names)}")

    @property
    def spec(self) -> EnvSpec | None:
        """How to make another like it. It holds the whole scenario, in a form that JSON can."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        packed = {"scenario": {_PACKED: self._scenario._source.to_json()}}
        self._spec = spec and dataclasses.replace(spec, kwargs=spec.kwargs | packed)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_games": [self._games.history(at) for at in range(self._count)]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._games = self._narrator._run.environments(self._narrator.player, self._count)
        self._games.replay(state["_games"])

    def _spaces(self) -> tuple[Box[np.float32], Discrete[np.int64]]:
        width = len(self.observation_names)
        return Box(-_LARGEST, _LARGEST, (width,)), Discrete(len(self.action_names))

    def _masks(self) -> Flags:
        return np.frombuffer(self._games.step([], [])[1], np.bool_)

    def _narrated(self, game: int) -> Game:
        """Plays a game again with its words, which stepping does without."""
        seed, choices = self._games.history(game)
        self._narrator.restart(seed=seed)
        self._narrator.__setstate__(choices)
        return self._narrator

    def _judged(self, game: int, reward: Callable[[Transcript], float]) -> float:
        ending = self._narrated(game).ending
        return float(reward(ending)) if ending else 0.0


class FightEnv(_Fights, gymnasium.Env[Observation, np.int64]):
    """An episode is one run, and a step is one decision of the team.

    An action is a deed and its target, and means the same at every step. One that the mask rules out
    is replaced by the first option, and `info["replaced"]` says so. The only reward is at the end.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        scenario: Scenario | Document,
        team: str,
        reward: Reward = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(1, scenario, team, reward, render_mode)
        self.observation_space, self.action_space = self._spaces()
        self._is_over = False

    @property
    def game(self) -> Game:
        """The episode so far, with its narration and hints. Choices made in it count for nothing."""
        return self._narrated(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._is_over = False
        observation, mask, *_ = self._games.step([], [(0, int(self.np_random.integers(_SEEDS)))])
        return np.frombuffer(observation, np.float32), {"action_mask": np.frombuffer(mask, np.int8)}

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, Info]:
        observation, mask, flags, outcome, metrics = self._games.step([int(action)], [])
        replaced, terminated, truncated, won = map(bool, flags)
        info: Info = {"action_mask": np.frombuffer(mask, np.int8), "replaced": replaced}
        reward = 0.0
        if terminated or truncated:
            info["outcome"] = self._scenario.outcomes[memoryview(outcome).cast("I")[0]]
            values = memoryview(metrics).cast("d")
            info["metrics"] = dict(zip(self._metric_names, values, strict=True))
            if callable(self._reward):
                reward = self._judged(0, self._reward)
            else:
                reward = float(won) if self._reward is None else info["metrics"][self._reward]
            # Nothing can follow a truncation either, so a loop that overlooks one still ends.
            terminated, self._is_over = terminated or self._is_over, True
        return np.frombuffer(observation, np.float32), reward, terminated, truncated, info

    def action_masks(self) -> Flags:
        """Which actions can be taken now, under the name that MaskablePPO looks for."""
        return self._masks()

    def render(self) -> Any:
        return self.game.narration if self.render_mode else None


class FightVectorEnv(_Fights, VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many games, stepped in one call. They are those of a `SyncVectorEnv` of `FightEnv`s.

    A game that ends is reset by the next step, which ignores its action.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        **FightEnv.metadata,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int,
        scenario: Scenario | Document,
        team: str,
        reward: Reward = None,
        render_mode: str | None = None,
    ) -> None:
        self.num_envs = operator.index(num_envs)
        super().__init__(self.num_envs, scenario, team, reward, render_mode)
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._outcomes = np.array([None, *self._scenario.outcomes], object)
        self._seeds = [_Seeds(None) for _ in range(self.num_envs)]
        self._ended: list[int] = []

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """One `seed` is the first game's, and the others count up from it."""
        count = self.num_envs
        seeds = range(seed, seed + count) if isinstance(seed, int) else seed
        chosen = np.array((options or {}).get("reset_mask", [True] * count), np.bool_)
        if chosen.shape != (count,) or seeds is not None and len(seeds) != count:
            raise Error(
                f"a list of seeds or a `reset_mask` needs one entry for each of {count} games"
            )
        games: list[int] = np.flatnonzero(chosen).tolist()
        for game in games:
            if seeds is not None and seeds[game] is not None:
                self._seeds[game] = _Seeds(seeds[game])
        self._ended = [game for game in self._ended if not chosen[game]]
        observations, masks, *_ = self._games.step([], self._restarts(games))
        info = {"action_mask": self._rows(masks, np.int8), "_action_mask": chosen}
        return self._rows(observations, np.float32), info

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        count, given = self.num_envs, np.asarray(actions)
        if given.shape != (count,) or given.dtype.kind not in "iu":
            raise Error(
                f"give an integer for each of {count} games, not {given.dtype}{given.shape}"
            )
        arrays = self._games.step(given.tolist(), self._restarts(self._ended))
        observations, masks, flags, outcomes, metrics = arrays
        replaced, terminated, truncated, won = np.frombuffer(flags, np.bool_).reshape(-1, count)
        values = np.frombuffer(metrics).reshape(-1, count)
        everyone, over = np.ones(count, np.bool_), terminated | truncated
        stepped = everyone.copy()
        stepped[self._ended] = False
        self._ended = over.nonzero()[0].tolist()

        # Gymnasium's layout: `_key` says which games have an entry under `key`.
        info: Info = {"action_mask": self._rows(masks, np.int8), "_action_mask": everyone}
        info["replaced"], info["_replaced"] = replaced, stepped
        if self._ended:
            info["outcome"] = self._outcomes.take(np.frombuffer(outcomes, np.uint32) + over)
            info["metrics"] = dict(zip(self._metric_names, values, strict=True))
            info["metrics"] |= {f"_{name}": over for name in self._metric_names}
            info["_outcome"] = info["_metrics"] = over
        if isinstance(self._reward, str):
            rewards = values[self._metric_names.index(self._reward)].copy()
        else:
            rewards = won.astype(np.float64)
        if callable(self._reward):
            rewards[self._ended] = [self._judged(game, self._reward) for game in self._ended]
        return self._rows(observations, np.float32), rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """Which actions can be taken now, in a row for each game."""
        return self._masks().reshape(self.num_envs, -1)

    def render(self) -> Any:
        games = range(self.num_envs)
        return tuple(self._narrated(it).narration for it in games) if self.render_mode else None

    def _restarts(self, games: list[int]) -> list[tuple[int, int]]:
        return [(game, self._seeds[game].draw()) for game in games]

    def _rows(self, data: bytearray, kind: type[np.generic]) -> NDArray[Any]:
        return np.frombuffer(data, kind).reshape(self.num_envs, -1)


class _Seeds:
    """The seeds that a `FightEnv` would draw for its runs. Drawing one at a time would be slow."""

    def __init__(self, seed: int | None) -> None:
        self._generator, _ = np_random(seed)
        self._drawn: list[int] = []

    def draw(self) -> int:
        if not self._drawn:
            self._drawn = self._generator.integers(_SEEDS, size=64)[::-1].tolist()
        return self._drawn.pop()


def make(scenario: Scenario, team: str, reward: Reward, render_mode: str | None) -> FightEnv:
    """An environment without Gymnasium's wrappers, but with the `spec` that makes another like it."""
    env = FightEnv(scenario, team, reward, render_mode)
    arguments = {"team": team, "reward": reward, "render_mode": render_mode}
    env.spec = dataclasses.replace(gymnasium.spec(ID), kwargs=arguments)
    return env


def make_vector(
    scenario: Scenario, team: str, count: int, reward: Reward, render_mode: str | None
) -> FightVectorEnv:
    """The same for a vector of them."""
    env = FightVectorEnv(count, scenario, team, reward, render_mode)
    arguments = {"num_envs": count, "team": team, "reward": reward, "render_mode": render_mode}
    env.spec = dataclasses.replace(gymnasium.spec(ID), kwargs=arguments)
    return env


gymnasium.register(ID, f"{__name__}:FightEnv", vector_entry_point=f"{__name__}:FightVectorEnv")
