"""What the commands return: the fields of `--json`. One that does not apply is None.

generate.py writes this file from the library's schemas.
"""

from __future__ import annotations

from typing import Any, Literal

from ._record import Record, Result
from ._results import (
    Checks,
    Duels,
    Formulas,
    Message,
    Points,
    Rankings,
    Search,
    Shares,
    Trials,
)


class Problem(Message):
    """An error or a warning."""

    text: str
    """All of it, as the command line prints it."""
    message: str
    help: str | None
    is_warning: bool
    file: str | None
    line: int | None
    column: int | None
    bytes: list[int] | None
    """Where in the file it starts and ends."""


class Caption(Record):
    """How a metric is to be shown."""

    label: str | None
    """What reports call it, in place of its name."""
    headline: bool | None
    """Whether reports lead with it."""
    condition: bool | None
    """Whether it holds or does not, so that its mean is a share of the runs."""
    given: str | None
    """The condition that a run must meet to count. Where none does, the metric is not listed."""


class Contestant(Record):
    """A fighter as a `Game` stands."""

    seat: int
    """Its seat, which it keeps for the whole run."""
    name: str
    """Its name."""
    class_: str | None
    """Its class, if it has one."""
    team: str | None
    """Its team, if the mode has teams."""
    health: float
    """Its health, which is 0 or less if it is out."""
    stats: dict[str, float]
    """Its stats."""
    max_health: float
    """The most health that healing can give it."""
    statuses: dict[str, float]
    """The stacks of each status that it has."""
    is_played: bool
    """Whether the player makes its decisions."""


class Hints(Record):
    """What each option of a `Prompt` is worth, if the player does as well as can be from there
    on."""

    chances: list[float]
    """By option, the team's chance to win, or the mean of its `[goal]` if it has one."""
    is_exact: bool
    """Whether they are exact. Those of a game too large to solve are sampled with simple play
    after each option, and serve only to compare the options."""
    is_goal: bool
    """Whether they are means of a goal, and so need not be between 0 and 1."""


class IndexEntry(Record):
    """One name in an `Index`."""

    name: str
    """What to call it in a file or a command."""
    description: str
    """One line about it. For a definition without a `description`, that is its first keys."""


class EntrantShare(Record):
    """How one entrant fares against all the others."""

    name: str
    """Its name."""
    class_: str | None
    """Its class, if it has one."""
    p: float
    """Its share of its duels."""
    low: float
    """The low end of the 95% interval."""
    high: float
    """The high end."""
    outside: bool
    """Whether it is clearly outside the expected range."""
    members: list[str] | None
    """Its members, if it is a team."""


class LeftOut(Record):
    """A class that did not enter, where one of each did."""

    name: str
    """Its name."""
    reason: str
    """Why, in a few words."""


class Matchup(Record):
    """How one entrant fares against one other."""

    a: str
    """The entrant."""
    b: str
    """Its opponent."""
    p: float
    """`a`'s share, over both seatings."""
    first: float
    """`a`'s share when it strikes first."""
    second: float
    """`a`'s share when it strikes second."""


class MixWeight(Record):
    """An entrant's part in the equilibrium."""

    name: str
    """Its name."""
    weight: float
    """How often to choose it, from 0 to 1."""
    p: float
    """Its share against the mix, which is a half for those who are in it."""


class TeamField(Record):
    """Which teams there were in some `Matchups`."""

    size: int | None
    """How many members each has, unless they are the roster's own teams."""
    repeats: bool
    """Whether a team can have an entrant more than once."""
    ordered: bool
    """Whether each order of the same members is a team of its own."""
    count: int
    """How many teams there are."""
    sampled: bool
    """Whether they were too many for all to meet. The `entrants` are then the contenders, each
    with its share against all teams; and `pairs` and `equilibrium` are among the contenders."""
    battles: int
    """How many battles were fought in all."""


class MemberShare(Record):
    """How the teams fare that have one member."""

    name: str
    """Its name."""
    class_: str | None
    """Its class, if it has one."""
    p: float
    """The mean share of the teams that have it."""
    low: float
    """The low end of the 95% interval."""
    high: float
    """The high end."""
    adds: float
    """How much higher that is than the mean share of the teams that lack it."""
    outside: bool
    """Whether it is clearly outside the expected range."""


class Matchups(Result):
    """The result of `Roster::matchups`. A fight that nobody wins counts half for each. Where
    teams are matched, each team is an entrant, and its duels are battles."""

    seed: int
    """The seed."""
    trials: int
    """How many duels each pair had in each seating."""
    entrants: list[EntrantShare]
    """Each entrant's share of all its duels, in the roster's order."""
    pairs: list[Matchup]
    """Each entrant against each other one, in the roster's order. So every pair is here both
    ways."""
    first_strike: float
    """The share of all duels of whoever is listed first, and so strikes first unless a
    `turn_order` or an `initiative` says otherwise."""
    answer: str | None
    """The entrant that clearly beats each of the others, if one does."""
    level: list[str]
    """If none does, those at the top whom the duels do not tell apart. It is empty if each
    entrant is clearly beaten by some other."""
    equilibrium: list[MixWeight]
    """The mix of entrants that none of them beats: a weight for each, in their order."""
    exploitability: float
    """How far above a half the best entrant's share against that mix is. It is 0 unless more
    than 256 entrants contend for the mix, which is then that of those alone."""
    passed: bool
    """Whether none of those is clearly outside that range."""
    left_out: list[LeftOut] | None
    """The classes that did not enter, if one of each did."""
    incomplete: dict[str, str] | None
    """What each entrant or member lacks, if it is `incomplete`."""
    teams: TeamField | None
    """Which teams there were, if teams were matched."""
    members: list[MemberShare] | None
    """How the teams of each member fare, in the roster's order. Empty unless teams were matched."""
    between: list[float] | None
    """The range in which every entrant's share was expected; with a team size, every member's."""


class ExactOutcome(Record):
    """The probability of one outcome."""

    name: str
    """The outcome."""
    p: float
    """Its probability."""


class Possibility(Record):
    """One value of a `Distribution`."""

    value: float
    """The value."""
    p: float
    """Its probability."""


class Edit(Record):
    """One value that a `Patch` sets."""

    path: str
    """The path."""
    old: Any
    """Its value today, if it has one."""
    new: Any
    """Its new value. That is the old one where it would otherwise inherit another change."""


class Target(Record):
    """One share or mean that a `Patch` aimed at."""

    name: str
    """The outcome, metric, entrant or member."""
    kind: Literal["outcome", "metric"]
    """Whether it is a share or a mean."""
    between: list[float | None]
    """The ends of the range that was wanted, where it has them."""
    before: float | None
    """Its share or mean today, if the files load as they are."""
    p: float
    """Its share or mean with the patch, on trials that the search never saw."""
    low: float
    """The low end of its 95% interval."""
    high: float
    """The high end."""
    reached: bool
    """Whether `p` is in the range."""
    label: str | None
    """What reports call it, in place of its name."""
    headline: bool | None
    """Whether reports lead with it."""
    condition: bool | None
    """Whether it holds or does not, so that its mean is a share of the runs."""
    given: str | None
    """The condition that a run must meet to count. Where none does, the metric is not listed."""


class Choice(Record):
    """One of the options at a `Prompt`. It prints in words, as 'strike → Ogre 2'."""

    action: str
    """The name of the action or attack."""
    target: int | None
    """The seat of its target, where that is the player's to choose."""
    text: str
    """The action in words, with its target unless it can only be the fighter itself."""
    place: int | None
    """Where it moves to, as the game's `picture` numbers places."""


class HeldCard(Record):
    """One kind of card in a `Hand`."""

    name: str
    """The name of its action."""
    count: int
    """How many of it there are."""
    cost: dict[str, str]
    """What playing it costs of each stat: a number or a formula, as it is written."""


class FormulaOdds(Record):
    """The odds of one formula."""

    formula: str
    """As it was given."""
    mean: float
    """Its mean."""
    sd: float
    """Its standard deviation."""
    min: float
    """Its least value."""
    median: float
    """The least value that half of all rolls are at or below."""
    max: float
    """Its greatest value."""
    distribution: list[Possibility]
    """The probability of each value."""
    at_least: list[Possibility]
    """For the same values, the probability of that one or a greater."""


class StatWeight(Record):
    """What one step of one stat does for one entrant."""

    entrant: str
    """The entrant."""
    p: float
    """Its share today. With a team size, that is the mean share of the teams that have it."""
    stat: str
    """The number's path from the entrant on, such as `health` or `stats.attack`."""
    path: str
    """Its whole path."""
    value: Any
    """Its value today."""
    step: float
    """What was added to it, which is the same for every entrant: 1, or less if the stat has
    decimals."""
    change: float
    """The change in the entrant's share."""
    low: float
    """The low end of the change's paired 95% interval."""
    high: float
    """The high end."""
    clear: bool
    """Whether the interval leaves out 0."""


class OutcomeSummary(Record):
    """How often runs ended one way."""

    name: str
    """The outcome."""
    p: float
    """Its share of the runs."""
    low: float
    """The low end of Wilson's interval."""
    high: float
    """The high end."""
    count: int
    """How many runs ended so."""
    example: int | None
    """The first trial that did, for `Luck::Trial` to replay."""


class MetricSummary(Record):
    """A number that each run ends with."""

    mean: float
    """Its mean."""
    low: float
    """The low end of the mean's interval. Where the metric never varied and its formula sets no
    bounds, nothing can be said: both ends are then the mean."""
    high: float
    """The high end."""
    min: float
    """The least in any run."""
    max: float
    """The most in any run."""
    label: str | None
    """What reports call it, in place of its name."""
    headline: bool | None
    """Whether reports lead with it."""
    condition: bool | None
    """Whether it holds or does not, so that its mean is a share of the runs."""
    given: str | None
    """The condition that a run must meet to count. Where none does, the metric is not listed."""
    percentiles: dict[str, float] | None
    distribution: list[Possibility] | None
    """Every value that something can have, from the least up, and how likely each is."""


class ActionSummary(Record):
    """What one attack, action or status did, in means per run."""

    name: str
    """Its name."""
    uses: float
    """The times that it was taken."""
    hits: float
    """Its blows that landed."""
    damage: float
    """The health that it took, overkill aside."""
    healing: float
    """The health that it gave."""


class EncounterSummary(Record):
    """How one encounter in a row went."""

    title: str | None
    """Its title, if it has one."""
    reached: float
    """The share of all runs that got as far."""
    cleared: float
    """The share of all runs that won it."""
    deadliness: float
    """The share of the runs that got as far which ended there, or 0 if none got as far."""
    health: float
    """The party's mean total health after winning it, or 0 if it never did."""
    rested: float | None
    """The same after the `rest` that follows it, if it has one."""


class PlaceSummary(Record):
    """What a team did at one place, in means per run."""

    place: int
    """The number of the tile or zone, from 0 in reading order."""
    turns: float
    """The turns that its members ended there."""
    falls: float
    """The times that they went out there."""


class Selection(Record):
    """How the points of a `Sweep` were chosen from all that it visited."""

    visited: int
    """How many points were visited."""
    met: int
    """How many of them met the conditions."""
    where: list[str] | None
    """The conditions, which must all hold."""
    sort: list[str] | None
    """The formulas that order the points, lowest first. A later one breaks ties."""
    top: int | None
    """How many points are kept, of each group if there are groups."""
    per: str | None
    """The formula or varied path whose values are the groups."""


class PointOutcome(Record):
    """How often runs ended one way at one point."""

    name: str
    """The outcome."""
    p: float
    """Its share of the runs."""
    low: float
    """The low end of its interval."""
    high: float
    """The high end."""
    example: int | None
    """The first trial that did."""
    count: int | None
    """How many runs ended so, if they were sampled."""


class PointMetric(Record):
    """A metric at one point."""

    mean: float
    """Its mean."""
    low: float
    """The low end of the mean's interval."""
    high: float
    """The high end."""
    min: float | None
    """The least in any run, if they were sampled."""
    max: float | None
    """The most in any run, if they were sampled."""
    percentiles: dict[str, float] | None
    """Its percentiles, if its distribution was asked for."""


class PolicyChance(Record):
    """A team's chance of winning under one policy."""

    name: str
    """The policy."""
    p: float
    """The chance."""
    low: float | None
    """Its lower end."""
    high: float | None
    """Its upper end."""
    trials: int | None
    """How many runs it comes from."""


class ActionWorth(Record):
    """How much an action matters to good play."""

    character: str
    """Who has it."""
    name: str
    """The action."""
    uses: float
    """How often good play chooses it in a run, on average."""
    p_without: float
    """The chance of good play that never chooses it."""
    low: float | None
    """Its lower end."""
    high: float | None
    """Its upper end."""
    trials: int | None
    """How many runs it comes from."""


class Mistake(Record):
    """A kind of situation in which the list does not take the best move. It prints as `with 9
    health, Boss wound 2: block, not strike (+41%)`."""

    character: str
    """Whose decision it is."""
    situation: str
    """Its health, and whatever has changed about anyone's stats and statuses."""
    best: str
    """The best move, in words."""
    list: str
    """The list's move."""
    gain: float
    """How much the best move adds to the team's chance there, or to its goal, on average."""
    times: float
    """How often the list comes to it in a run."""


class MixedChoice(Record):
    """A mix of moves at a hidden choice. It prints as `with 1 health: left 38%, right 62%`."""

    character: str
    """Whose decision it is."""
    situation: str
    """Its health, and whatever has changed about anyone's stats and statuses."""
    moves: dict[str, float]
    """The moves in words, each with how often it is taken."""
    times: float
    """How often best play comes to it in a run."""


class Champion(Record):
    """A tournament's winner."""

    name: str
    """Its name."""
    class_: str | None
    """Its class, if it has one."""
    health: float
    """Its health after its last duel in a ladder or a knockout, and otherwise its starting
    health."""


class Standing(Record):
    """One entrant's record."""

    name: str
    """Its name."""
    class_: str | None
    """Its class, if it has one."""
    wins: int
    """Duels won. In a ladder or a knockout, going on from a duel without a winner counts."""
    draws: int
    """Duels without a winner, in a round-robin or a swiss tournament."""
    points: float
    """1 for each win or bye, and ½ for each draw."""
    buchholz: float | None
    """In a swiss tournament, the points of all its opponents, which rank those of equal points."""


class TitleChance(Record):
    """One entrant's chance of winning the tournament."""

    name: str
    """Its name."""
    p: float
    """Its share of the trials. Those level at the top of one each get an equal part of it."""
    low: float
    """The low end of Wilson's 95% interval."""
    high: float
    """The high end."""


class FinalState(Record):
    """A fighter as a run leaves it, standing or not."""

    name: str
    """Its name."""
    class_: str | None
    """Its class, if it has one."""
    team: str | None
    """Its team, if the mode has teams."""
    health: float
    """Its health, which is 0 or less if it is out."""
    stats: dict[str, float]
    """Its stats."""


class Event(Record):
    """Something that happened. Its other fields depend on its `type`."""

    type: str


class Probe(Record):
    """One value that a search tried."""

    value: Any
    """The value."""
    p: float
    """The share or mean there."""
    low: float
    """The low end of its 95% interval."""
    high: float
    """The high end."""
    trials: int | None
    """The trials that were spent on it, if it was sampled."""


class Weight(Record):
    """What one step of one number does."""

    path: str
    """The number."""
    value: Any
    """Its value today."""
    step: float
    """What was added to it: 1 if it is whole or a formula, and else a tenth of it. It is
    negative where the number can go no higher."""
    change: float
    """The change in the share or the mean."""
    low: float
    """The low end of the change's paired 95% interval."""
    high: float
    """The high end."""
    clear: bool
    """Whether the interval leaves out 0."""
    added: str | None
    """The item, card or action that the number counts, if one was added."""


class Change(Record):
    """How one outcome's share, or one metric's mean, changed."""

    name: str
    """The outcome or metric."""
    kind: Literal["outcome", "metric"]
    """Which of the two it is."""
    old: float
    """Its share or mean in the old scenario."""
    new: float
    """And in the new one."""
    change: float
    """The new less the old."""
    low: float
    """The low end of the change's paired 95% interval."""
    high: float
    """The high end."""
    clear: bool
    """Whether the interval leaves out 0."""
    beyond_tolerance: bool
    """Whether it is an outcome whose whole interval is beyond the tolerance."""


class Index(Record):
    """Everything that a file or a command can name, from `Loader::index`."""

    scenarios: list[IndexEntry]
    """The built-in scenarios."""
    classes: list[IndexEntry]
    """The classes."""
    items: list[IndexEntry]
    """The items."""
    ingredients: list[IndexEntry]
    """The ingredients."""
    sections: dict[str, list[IndexEntry]]
    """The definitions of each other section that has any, such as `status` and `action`."""
    components: list[IndexEntry]
    """The keys of classes, characters and items."""


class MatchupPoint(Record):
    """One combination of values, and the matchups there."""

    values: dict[str, Any]
    """Each varied path's value."""
    seed: int
    """The seed."""
    trials: int
    """How many duels each pair had in each seating."""
    entrants: list[EntrantShare]
    """Each entrant's share of all its duels, in the roster's order."""
    pairs: list[Matchup]
    """Each entrant against each other one, in the roster's order. So every pair is here both
    ways."""
    first_strike: float
    """The share of all duels of whoever is listed first, and so strikes first unless a
    `turn_order` or an `initiative` says otherwise."""
    answer: str | None
    """The entrant that clearly beats each of the others, if one does."""
    level: list[str]
    """If none does, those at the top whom the duels do not tell apart. It is empty if each
    entrant is clearly beaten by some other."""
    equilibrium: list[MixWeight]
    """The mix of entrants that none of them beats: a weight for each, in their order."""
    exploitability: float
    """How far above a half the best entrant's share against that mix is. It is 0 unless more
    than 256 entrants contend for the mix, which is then that of those alone."""
    passed: bool
    """Whether none of those is clearly outside that range."""
    left_out: list[LeftOut] | None
    """The classes that did not enter, if one of each did."""
    incomplete: dict[str, str] | None
    """What each entrant or member lacks, if it is `incomplete`."""
    teams: TeamField | None
    """Which teams there were, if teams were matched."""
    members: list[MemberShare] | None
    """How the teams of each member fare, in the roster's order. Empty unless teams were matched."""
    between: list[float] | None
    """The range in which every entrant's share was expected; with a team size, every member's."""


class ExactMetric(Record):
    """A number that each run ends with."""

    mean: float
    """Its expected value."""
    label: str | None
    """What reports call it, in place of its name."""
    headline: bool | None
    """Whether reports lead with it."""
    condition: bool | None
    """Whether it holds or does not, so that its mean is a share of the runs."""
    given: str | None
    """The condition that a run must meet to count. Where none does, the metric is not listed."""
    percentiles: dict[str, float] | None
    distribution: list[Possibility] | None
    """Every value that something can have, from the least up, and how likely each is."""


class Patch(Search):
    """The result of `Loader::patch` and of `Loader::balance`."""

    title: str
    """The scenario's title, or what to call the roster."""
    reached: bool
    """Whether every target is in its range, on trials that the search never saw."""
    values: dict[str, Any]
    """Every varied path and its value, changed or not."""
    changes: list[Edit]
    """What must be set to get those values."""
    at_limit: list[str]
    """The paths whose values are at an end of the range that they were given."""
    targets: list[Target]
    """Each target, or each entrant or member of a roster."""
    exact: bool
    """Whether patches were solved, and not sampled."""
    tried: int
    """How many times the search measured a patch."""
    left_out: list[LeftOut] | None
    """The classes that did not enter, if one of each did."""
    seed: int | None
    """The seed of the search, if it sampled."""
    confirmation_seed: int | None
    """The seed with which `sim` or `matchups` gives the targets' figures."""
    trials: int | None
    """The trials with which it does."""
    fights: int | None
    """How many fights that took in all, if it sampled."""


class Hand(Record):
    """A fighter's cards. It prints as 'Hand: bash (2 energy), jab ×2. 3 energy, 5 in the pile, 0
    discarded.'"""

    cards: list[HeldCard]
    """Each kind that it holds."""
    funds: dict[str, float]
    """How much it has of each stat that those cost."""
    pile: int
    """How many cards its pile has."""
    discards: int
    """How many it has discarded since they last became the pile."""


class RollOdds(Formulas):
    """The odds of some formulas."""

    formulas: list[FormulaOdds]
    """In the order given."""


class RosterWeights(Result):
    """The result of `Loader::roster_weights`."""

    seed: int
    """The seed."""
    trials: int
    """How many fights each entrant had, today and after each step."""
    weights: list[StatWeight]
    """Each entrant's numbers, in the roster's order."""
    fixed: list[str]
    """The numbers with which the roster does not load a step higher, such as a chance of 1."""
    team_size: int | None
    """How many members the teams had, if every team of a size was meant."""
    left_out: list[LeftOut] | None
    """The classes that did not enter, if one of each did."""
    incomplete: dict[str, str] | None
    """What each entrant lacks, if it is `incomplete`."""


class CharacterSummary(Record):
    """One character's work, in means per run."""

    name: str
    """Its name."""
    team: str | None
    """Its team, if the mode has teams."""
    survival: float
    """The share of runs that it ended standing. For a monster, the share of the times it was
    met."""
    damage_dealt: float
    """The health that it took from others, overkill aside."""
    overkill: float
    """The damage that it did beyond its targets' health."""
    damage_taken: float
    """The health that it lost, overkill aside."""
    healing: float
    """The health that it gave, to itself or to others."""
    actions: list[ActionSummary]
    """Its attacks and actions, used or not, and the statuses that it applied, by name."""


class TeamPlaces(Record):
    """Where one team stood and fell."""

    name: str
    """Its name."""
    places: list[PlaceSummary]
    """Each place where it ever did, in reading order."""


class SweepPoint(Record):
    """One combination of values, and what came of it."""

    values: dict[str, Any]
    """Each varied path's value."""
    outcomes: list[PointOutcome]
    """Each team, and each other outcome that happened here."""
    metrics: dict[str, PointMetric]
    """The mode's metrics and the file's."""
    incomplete: dict[str, str] | None
    """What each class here lacks, if it is `incomplete`."""
    sort: list[float] | None
    """What each of `SweepJob::sort`'s formulas comes to here."""
    group: float | None
    """What `SweepJob::per`'s formula comes to here."""


class Tactics(Result):
    """The result of `Scenario::tactics`."""

    title: str
    """The scenario's title."""
    team: str
    """Whose play it is about."""
    policies: list[PolicyChance]
    """The team's chance under `list`, `random` and `best`; or `lookahead`, where `best` is out
    of reach."""
    actions: list[ActionWorth]
    """Each action that the team can choose."""
    mistakes: list[Mistake]
    """The situations in which the list loses most: the costliest for each pair of a best move
    and the list's, and then the others. None under `lookahead`."""
    seed: int | None
    """The seed, if anything was sampled."""
    mixes: list[MixedChoice] | None
    """The commonest hidden choices at which best play mixes its moves."""


class Check(Record):
    """One expectation, and how it fared."""

    title: str | None
    """Its title, if it has one."""
    name: str
    """The outcome or metric."""
    kind: Literal["outcome", "metric"]
    """Which of the two it is."""
    between: list[float]
    """The least and the most that were expected."""
    value: float
    """The share or mean that was found."""
    low: float
    """The low end of its 95% interval."""
    high: float
    """The high end."""
    verdict: Literal["passed", "borderline", "failed"]
    """Whether it holds."""
    label: str | None
    """What reports call it, in place of its name."""
    headline: bool | None
    """Whether reports lead with it."""
    condition: bool | None
    """Whether it holds or does not, so that its mean is a share of the runs."""
    given: str | None
    """The condition that a run must meet to count. Where none does, the metric is not listed."""
    trials: int | None
    """The trials that it took to decide, if it was sampled."""


class Tournament(Duels):
    """The result of `Roster::tournament`."""

    seed: int
    """The seed."""
    format: Literal["ladder", "knockout", "round-robin", "swiss"]
    """The format."""
    entrants: int
    """How many entered."""
    bouts: int
    """How many duels there were."""
    order_matters: bool
    """Whether the roster's order, unshuffled, had a say in who wins: in the title chances if
    there are any, and otherwise in the winner."""
    winner: Champion | None
    """The winner, unless nobody entered or the ladder's last two fell together."""
    standings: list[Standing]
    """The winner, and then the rest by points, by `buchholz`, and in roster order."""
    left_out: list[LeftOut] | None
    """The classes that did not, if one of each entered."""
    rematches: int | None
    """In a swiss tournament, how many duels were between two who had met, since no pairing
    avoided it."""
    trials: int | None
    """How many times it was held, if title chances were asked for."""
    titles: list[TitleChance] | None
    """Each entrant that won or shared any of those, the likeliest first."""


class Transcript(Result):
    """One run. It prints as its narration."""

    seed: int | None
    """The seed, unless the run had `Rolls`."""
    trial: int | None
    """Which trial of that seed it was."""
    outcome: str
    """How it ended: a winner, a team, `stalemate`, `died` and so on."""
    metrics: dict[str, float]
    """The mode's metrics and the file's."""
    characters: list[FinalState]
    """The scenario's characters, and the enemies of its last fight, as they end."""
    events: list[Event]
    """What happened, in order."""


class Tuning(Search):
    """The result of `Loader::tune`."""

    title: str
    """The scenario's title."""
    name: str
    """The outcome or metric that was aimed at."""
    kind: Literal["outcome", "metric"]
    """Which of the two it is."""
    target: float
    """The share or mean that was wanted."""
    tolerance: float
    """How near counts as reached."""
    values: dict[str, Any]
    """The varied path, and the value that came nearest."""
    p: float
    """The share or mean at that value, on trials that the search never saw."""
    low: float
    """The low end of its 95% interval."""
    high: float
    """The high end."""
    reached: bool
    """Whether `p` is within the tolerance of the target."""
    exact: bool
    """Whether values were solved, and not sampled."""
    probes: list[Probe]
    """Every value that the search tried, in the order of the range."""
    label: str | None
    """What reports call it, in place of its name."""
    headline: bool | None
    """Whether reports lead with it."""
    condition: bool | None
    """Whether it holds or does not, so that its mean is a share of the runs."""
    given: str | None
    """The condition that a run must meet to count. Where none does, the metric is not listed."""
    seed: int | None
    """The seed of the search, if it sampled."""
    confirmation_seed: int | None
    """The seed with which `Scenario::sim` gives `p`."""
    trials: int | None
    """How many trials confirmed it."""


class Weights(Result):
    """The result of `Loader::weights`."""

    title: str
    """The scenario's title."""
    name: str
    """The outcome or metric that was watched."""
    kind: Literal["outcome", "metric"]
    """Which of the two it is."""
    p: float
    """Its share or mean today."""
    exact: bool
    """Whether each scenario was solved, and not sampled."""
    weights: list[Weight]
    """Each number, the one with the largest change first; or each addition, the one that raises
    it most first."""
    fixed: list[str]
    """The numbers with which the scenario loads neither a step higher nor a step lower, or the
    additions with which it does not load."""
    label: str | None
    """What reports call it, in place of its name."""
    headline: bool | None
    """Whether reports lead with it."""
    condition: bool | None
    """Whether it holds or does not, so that its mean is a share of the runs."""
    given: str | None
    """The condition that a run must meet to count. Where none does, the metric is not listed."""
    seed: int | None
    """The seed of all of them, if they were sampled."""
    trials: int | None
    """How many runs each had, if they were sampled."""
    to: str | None
    """The character that things were added to, if any were."""


class Comparison(Result):
    """The result of `Scenario::compare`."""

    old_title: str
    """The old scenario's title."""
    new_title: str
    """The new one's."""
    exact: bool
    """Whether both were solved, and not sampled."""
    tolerance: float
    """How far an outcome may move."""
    passed: bool
    """Whether no outcome clearly moved further than that."""
    changes: list[Change]
    """Each team and each other outcome that happened, and then each metric that both have. An
    outcome that one scenario lacks has a share of 0 there."""
    only_old: dict[str, float]
    """The metrics that only the old scenario has, and their means."""
    only_new: dict[str, float]
    """The metrics that only the new one has."""
    seed: int | None
    """The seed of both, if they were sampled."""
    trials: int | None
    """How many runs each had, if they were sampled."""
    captions: dict[str, Caption] | None
    """How to show each metric that has a label, is a headline or is a condition."""


class MatchupSweep(Rankings):
    """The result of `Loader::sweep_matchups`."""

    seed: int
    """The seed of every point."""
    trials: int
    """How many duels each pair had in each seating, at each point."""
    passed: bool
    """Whether every point passed."""
    points: list[MatchupPoint]
    """Every combination. The last path changes fastest."""


class Odds(Shares):
    """The result of `odds`."""

    title: str
    """A name that a user wrote. It prints with control characters escaped, so that it cannot
    steer a terminal; `as_str` and JSON have it as written."""
    outcomes: list[ExactOutcome]
    unresolved: float
    states: int
    metrics: dict[str, ExactMetric]


class Prompt(Record):
    """The decision that a `Game` is waiting for."""

    seat: int
    """The seat of the fighter whose decision it is."""
    name: str
    """That fighter's name."""
    options: list[Choice]
    """What it can do. There is at least one."""
    hand: Hand | None
    """Its cards, if it has a deck and the fight is not over."""


class MapSummary(Record):
    """Where each team stood and fell on one map."""

    teams: list[TeamPlaces]
    """Each team that was ever on it."""
    rows: list[str] | None
    """A grid's rows, with a symbol for each tile: `.` is open, and `#` is a wall."""
    hexes: bool | None
    """Whether every second row is half a tile to the right."""
    zones: list[str] | None
    """Or else the name of each zone."""
    encounter: int | None
    """If it is an encounter's own, the number of the first fight on it."""


class Sweep(Points):
    """The result of `Loader::sweep`. Intervals are 95% ones, and have no width if it is exact."""

    title: str
    """The scenario's title."""
    exact: bool
    """Whether each point was solved, and not sampled."""
    points: list[SweepPoint]
    """Every combination, with the last path changing fastest, or else those that were chosen."""
    seed: int | None
    """The seed of every point, if they were sampled."""
    trials: int | None
    """How many runs each point had, if they were sampled."""
    selection: Selection | None
    """How the points were chosen, unless they are all here as they were visited."""
    captions: dict[str, Caption] | None
    """How to show each metric that has a label, is a headline or is a condition."""


class TestedFile(Record):
    """One file of a `TestSuite`."""

    file: str
    """Its name."""
    title: str
    """The scenario's title."""
    passed: bool
    """Whether no expectation failed."""
    exact: bool
    """Whether the scenario was solved, and not sampled."""
    checks: list[Check]
    """Each expectation, in the file's order."""
    seed: int | None
    """The seed, if it was sampled."""


class Simulation(Trials):
    """The result of `sim`. Intervals are 95% ones."""

    title: str
    """A name that a user wrote. It prints with control characters escaped, so that it cannot
    steer a terminal; `as_str` and JSON have it as written."""
    mode: Literal["duel", "battle", "survival", "brew"]
    """Which game a scenario is."""
    seed: int
    trials: int
    outcomes: list[OutcomeSummary]
    metrics: dict[str, MetricSummary]
    lengths: dict[str, int]
    characters: list[CharacterSummary]
    partial: bool | None
    encounters: list[EncounterSummary] | None
    maps: list[MapSummary] | None


class TestSuite(Checks):
    """The reports of several files. Collect one from each file's name and its report."""

    passed: bool
    """Whether no expectation of any file failed."""
    files: list[TestedFile]
    """Each file, in the order given."""
