"""Who wins, how often, and what should I change? Turn-based combat for game designers.

>>> import tiltyard
>>> battle = tiltyard.load("heroes-v-ogres", set={"class.ogre.health": 750})
>>> battle.sim(trials=2_000, seed=1).probability("heroes") > 0.6
True
"""

from . import _commands, options, results
from ._commands import check, merge, page, roll, schema, show
from ._game import Game
from ._job import ScenarioWarning
from ._native import Error
from ._results import Shard
from ._roster import Roster, random_roster, roster
from ._scenario import Scenario, load

# It is left out of `__all__`, where it would hide the built-in `list`.
list = _commands.index

__all__ = [
    "Error",
    "Game",
    "Roster",
    "Scenario",
    "ScenarioWarning",
    "Shard",
    "check",
    "load",
    "merge",
    "options",
    "page",
    "random_roster",
    "results",
    "roll",
    "roster",
    "schema",
    "show",
]
