"""A duel or a battle, played one decision at a time."""

from __future__ import annotations

import copy
import json
import secrets
from typing import Any

from . import _native
from ._job import request, watch
from ._source import Source
from .results import Choice, Contestant, Event, Hints, Prompt, Transcript


class Game:
    """A run that waits at each of the player's decisions. `Scenario.play` starts one.

    It can be copied and pickled, which plays its choices again on the same dice.
    """

    prompt: Prompt | None
    """The decision that is due, until the run is over."""
    fighters: list[Contestant]
    """Those in the fight under way, standing or not."""
    events: list[Event]
    """All that has happened so far."""
    narration: str
    """The same, in words."""
    ending: Transcript | None
    """How the run ended, once it has."""

    def __init__(self, source: Source, player: str, seed: int | None, trial: int) -> None:
        self._source, self.player, self.trial = source, player, trial
        self.seed = secrets.randbits(53) if seed is None else seed
        self._begin(_native.Game(self._request(), [list(source.files.items())]))

    def restart(self, *, seed: int, trial: int = 0) -> None:
        """Starts afresh on other dice, without loading the scenario again."""
        self.seed, self.trial = seed, trial
        self._begin(self._run.again(self._request()))

    def choose(self, option: int | str | Choice) -> None:
        """Takes an option, and runs on to the next decision or the end.

        It goes by its place from 0, by its text, or by an action's name that is listed once.
        """
        place = self._place_of(option)
        self._choices.append(place)
        try:
            self._run.choose(place)
        finally:
            self._look()

    def hints(self) -> Hints:
        """What each option is worth, if the player does as well as can be from there on."""
        return Hints(json.loads(watch(self._run.hints)))

    def __repr__(self) -> str:
        if self.prompt is None:
            return f"<Game that ended in {self.ending.outcome if self.ending else 'an error'!r}>"
        options = (f"  {place}. {it.text!r}" for place, it in enumerate(self.prompt.options))
        return "\n".join([f"{self.prompt.name!r} can:", *options])

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self._source, self.player, self.seed, self.trial), copy.copy(self._choices)

    def __setstate__(self, choices: list[int]) -> None:
        for place in choices:
            self._run.choose(place)
        self._choices += choices
        self._look()

    def _request(self) -> str:
        options = {"player": self.player, "seed": self.seed, "trial": self.trial}
        return request([self._source], options)

    def _begin(self, run: _native.Game) -> None:
        self._run, self.events, self.narration = run, [], ""
        self._choices: list[int] = []
        self._look()

    def _look(self) -> None:
        state = json.loads(self._run.state(len(self.events)))
        self.events += map(Event, state["events"])
        self.narration += state["text"]
        self.fighters = [Contestant(one) for one in state["fighters"]]
        self.prompt = state["prompt"] and Prompt(state["prompt"])
        self.ending = state["ending"] and Transcript(
            state["ending"] | {"events": [it._fields for it in self.events]}, self.narration
        )

    def _place_of(self, option: int | str | Choice) -> int:
        if self.prompt is None:
            raise _native.Error("the game is over")
        options = self.prompt.options
        places = [at for at, it in enumerate(options) if option in (at, it, it.text)]
        named = [at for at, it in enumerate(options) if option == it.action]
        if not places and len(named) != 1:
            listed = ", ".join(f"{at} or {it.text!r}" for at, it in enumerate(options))
            raise _native.Error(f"{option!r} is not one option: choose {listed}")
        return (places or named)[0]
