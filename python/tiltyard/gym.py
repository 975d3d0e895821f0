"""A duel or a battle as a Gymnasium environment. `Scenario.env` makes one."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any, TypeAlias

try:
    import gymnasium
except ImportError as error:
    raise ImportError("an environment needs Gymnasium: pip install gymnasium") from error
import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from ._native import Error
from ._scenario import Scenario, load
from ._source import Document
from .results import Transcript

Observation: TypeAlias = NDArray[np.float32]
Reward: TypeAlias = str | Callable[[Transcript], float] | None
"""The name of a metric, a function of the ending, or None for 1 if the team wins and else 0."""

ID = "tiltyard/Fight-v0"
_LARGEST = float(np.finfo(np.float32).max)


class FightEnv(gymnasium.Env[Observation, np.int64]):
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
        if render_mode not in (None, "ansi"):
            raise Error(f"there is no render mode {render_mode!r}: use 'ansi'")
        scenario = scenario if isinstance(scenario, Scenario) else load(scenario)
        self.game = scenario.play(team, seed=0)
        """The episode under way."""
        self.render_mode, self._reward = render_mode, reward
        self._outline = outline = self.game.outline()

        targets = [None, *range(len(outline.seats))]
        deeds = [(action, target) for action in outline.actions for target in targets]
        self._numbers = {deed: number for number, deed in enumerate(deeds)}
        self.action_names = [
            action if target is None else f"{action} → {outline.seats[target]}"
            for action, target in deeds
        ] + [f"other {number}" for number in range(1, 2 * len(targets) + 1)]
        """What each action does. The last few stand for options that no character lists."""
        self.action_space = Discrete(len(self.action_names))

        facts = ["present", "deciding", "health", "max_health", *outline.stats]
        facts += [f"status.{name}" for name in outline.statuses]
        self.observation_names = [f"{seat}.{fact}" for seat in outline.seats for fact in facts]
        """What each number of an observation is."""
        self.observation_space = Box(-_LARGEST, _LARGEST, (len(self.observation_names),))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.game.restart(seed=int(self.np_random.integers(2**53)))
        return self._observe(), self._info()

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        option = self._legal().get(int(action))
        # A run can end before the team has had a say. Its episode is then this one step.
        if self.game.prompt:
            self.game.choose(option or 0)
        ending = self.game.ending
        info = self._info() | {"replaced": option is None}
        if ending is None:
            return self._observe(), 0.0, False, False, info
        info |= {"outcome": ending.outcome, "metrics": ending.metrics}
        return self._observe(), self._score(ending), True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions can be taken now, under the name that MaskablePPO looks for."""
        mask = np.zeros(len(self.action_names), np.bool_)
        mask[list(self._legal())] = True
        return mask

    def render(self) -> Any:
        return self.game.narration if self.render_mode else None

    def _legal(self) -> dict[int, int]:
        """The option that each legal action stands for."""
        if self.game.prompt is None:
            return {0: 0}
        legal: dict[int, int] = {}
        spare = iter(range(len(self._numbers), len(self.action_names)))
        for place, option in enumerate(self.game.prompt.options):
            number = self._numbers.get((option.action, option.target))
            if number is None or number in legal:
                number = next(spare, None)
            if number is not None:
                legal[number] = place
        return legal

    def _observe(self) -> Observation:
        outline, prompt = self._outline, self.game.prompt
        table = np.zeros(len(self.observation_names)).reshape(len(outline.seats), -1)
        for one in self.game.fighters:
            table[one.seat] = [
                1,
                prompt is not None and prompt.seat == one.seat,
                one.health,
                one.max_health,
                *(one.stats.get(name, 0) for name in outline.stats),
                *(one.statuses.get(name, 0) for name in outline.statuses),
            ]
        return table.clip(-_LARGEST, _LARGEST).astype(np.float32).ravel()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8)}

    def _score(self, ending: Transcript) -> float:
        if self._reward is None:
            return float(ending.outcome == self._outline.side)
        if callable(self._reward):
            return float(self._reward(ending))
        if self._reward not in ending.metrics:
            raise Error(f"unknown metric `{self._reward}`: choose from {', '.join(ending.metrics)}")
        return float(ending.metrics[self._reward])


def make(scenario: Scenario, team: str, reward: Reward, render_mode: str | None) -> FightEnv:
    """An environment without Gymnasium's wrappers, but with the `spec` that makes another like it."""
    env = FightEnv(scenario, team, reward, render_mode)
    arguments = {"scenario": scenario, "team": team, "reward": reward, "render_mode": render_mode}
    env.spec = dataclasses.replace(gymnasium.spec(ID), kwargs=arguments)
    return env


gymnasium.register(ID, f"{__name__}:FightEnv")
