"""The keywords that each command takes. One that is left out or None has its default.

generate.py writes this file from the library's schemas.
"""

from __future__ import annotations

from collections.abc import Sequence

from ._arguments import Control, Divisible


class BalanceOptions(Control, total=False):
    """The options of `balance`."""

    between: tuple[float, float] | None
    """The range for every entrant's overall share: LOW,HIGH or LOW..HIGH"""
    team_size: int | None
    """Have every team of N entrants fight every other, or the contenders if they are too many"""
    repeats: bool | None
    """With --team-size, let a team have an entrant more than once"""
    ordered: bool | None
    """With --team-size, make each order of the members a team of its own [default: each battle
    draws it]"""
    teams: bool | None
    """Match the teams that the characters are in [default: if any has several members]"""
    alone: bool | None
    """Have each duel by itself, whatever its team"""
    trials: int | None
    """How many fights each pair has in each seating, to judge a patch and to confirm the answer
    [default: what the range needs]"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class CompareOptions(Control, total=False):
    """The options of `compare`."""

    tolerance: float | None
    """Fail when an outcome's share has clearly moved by more than this"""
    trials: int | None
    """How many runs of each [default: 100,000]"""
    exact: bool | None
    """Work out exact probabilities, as `odds` does, in place of sampling"""
    max_states: int | None
    """With --exact, give up beyond this many states"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class MatchupsOptions(Divisible, total=False):
    """The options of `matchups`."""

    team_size: int | None
    """Have every team of N entrants fight every other, or the contenders if they are too many"""
    repeats: bool | None
    """With --team-size, let a team have an entrant more than once"""
    ordered: bool | None
    """With --team-size, make each order of the members a team of its own [default: each battle
    draws it]"""
    teams: bool | None
    """Match the teams that the characters are in [default: if any has several members]"""
    alone: bool | None
    """Have each duel by itself, whatever its team"""
    trials: int | None
    """How many fights each pair has in each seating [default: 1,000, or fewer among many teams]"""
    between: tuple[float, float] | None
    """Fail when an entrant's overall share, or with --team-size a member's, is clearly outside
    this range: LOW,HIGH or LOW..HIGH"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class OddsOptions(Control, total=False):
    """The options of `odds`."""

    max_states: int | None
    """Give up beyond this many states; above the default, the other limits grow with it"""
    distribution: Sequence[str] | None
    """Also give the chance of each value of this metric, and its percentiles (repeatable)"""


class RollOptions(Control, total=False):
    """The options of `roll`."""


class RunOptions(Control, total=False):
    """The options of `run` and `play`."""

    trial: int | None
    """Replay this trial of `sim` with the same seed"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class SimOptions(Divisible, total=False):
    """The options of `sim`."""

    precision: float | None
    """Go on until every outcome's 95% interval is within this much of its share"""
    distribution: Sequence[str] | None
    """Also give the chance of each value of this metric, and its percentiles (repeatable)"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class SweepOptions(Divisible, total=False):
    """The options of `sweep`. Its formulas read metrics' means, outcomes' shares and varied
    numbers."""

    trials: int | None
    """How many runs at each point [default: 100,000]"""
    exact: bool | None
    """Work out exact probabilities, as `odds` does, in place of sampling"""
    max_states: int | None
    """With --exact, give up beyond this many states"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""
    distribution: Sequence[str] | None
    """Also give the chance of each value of this metric, and its percentiles (repeatable)"""
    where: Sequence[str] | None
    """Keep the points where this holds, as in 'party > 0.9 and rounds < 6' (repeatable)"""
    sort: Sequence[str] | None
    """Order the points by this, lowest first; -party puts the highest first (repeat to break
    ties)"""
    top: int | None
    """Keep the first N points, of each group with --per"""
    per: str | None
    """Group the points by this formula or varied path, and keep the top of each: 1 by default"""


class TacticsOptions(Control, total=False):
    """The options of `tactics`."""

    trials: int | None
    """Where the game is too large to solve: how many runs for each chance under lookahead
    [default: 200, or fewer where they tell as much]"""
    max_states: int | None
    """The most states of a game that is solved"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class TestOptions(Control, total=False):
    """The options of `test`. Its seed is never drawn, so that the verdicts are the same every
    time."""

    trials: int | None
    """The most runs of one file; a value still too near an end of its range is borderline
    [default: 1,000,000]"""
    exact: bool | None
    """Work out exact probabilities, as `odds` does, in place of sampling"""
    max_states: int | None
    """With --exact, give up beyond this many states"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class TournamentOptions(Divisible, total=False):
    """The options of `tournament`."""

    rounds: int | None
    """How many rounds a swiss tournament has [default: ⌈log₂ n⌉]"""
    shuffle: bool | None
    """Draw the roster's order at random"""
    keep_order: bool | None
    """With --trials, give every trial the roster's order"""
    alone: bool | None
    """Enter each member of a team by itself"""
    trials: int | None
    """Hold it this many times, each in an order drawn anew, and give each entrant's chance of
    the title"""
    top: int | None
    """How many standings to show"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class TuneOptions(Control, total=False):
    """The options of `tune`."""

    tolerance: float | None
    """How near to a target of one value counts as reached"""
    trials: int | None
    """The most runs for one value, and the runs that confirm the answer [default: what the
    targets need, up to 1,000,000]"""
    exact: bool | None
    """Work out exact probabilities, as `odds` does, in place of sampling"""
    max_states: int | None
    """With --exact, give up beyond this many states"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""


class WeightsOptions(Control, total=False):
    """The options of `weights`."""

    add: Sequence[str] | None
    """In place of numbers, weigh starting with one more of this item, card or action, or of each
    of the `items`, `cards` or `rewards` (repeatable, or with commas)"""
    to: str | None
    """The character that gets what is added [default: the first]"""
    of: str | None
    """The outcome or metric to watch [default: the first team's share, or that of --to's]"""
    team_size: int | None
    """Have every team of N entrants fight every other, or the contenders if they are too many"""
    repeats: bool | None
    """With --team-size, let a team have an entrant more than once"""
    ordered: bool | None
    """With --team-size, make each order of the members a team of its own [default: each battle
    draws it]"""
    teams: bool | None
    """Match the teams that the characters are in [default: if any has several members]"""
    alone: bool | None
    """Have each duel by itself, whatever its team"""
    trials: int | None
    """How many runs for each number [default: 20,000]"""
    exact: bool | None
    """Work out exact probabilities, as `odds` does, in place of sampling"""
    max_states: int | None
    """With --exact, give up beyond this many states"""
    seed: int | None
    """The same seed gives the same result [default: drawn afresh, and shown]"""
