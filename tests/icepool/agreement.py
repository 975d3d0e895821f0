"""Checks `tiltyard roll` against icepool, which counts in exact fractions.

Usage: python agreement.py PATH/TO/tiltyard
"""

import json
import math
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypedDict

from icepool import Die, Pool, d, highest, lowest

TOLERANCE = 1e-12


class Possibility(TypedDict):
    value: float
    p: float


class Odds(TypedDict):
    formula: str
    mean: float
    sd: float
    distribution: list[Possibility]
    at_least: list[Possibility]


def exploding(sides: int) -> Die[int]:
    return d(sides).explode(depth=20)


def fudge() -> Die[int]:
    return Die([-1, 0, 1])


def coin(heads: int, out_of: int) -> Die[bool]:
    return Die({True: heads, False: out_of - heads})


FORMULAS: dict[str, Die[Any]] = {
    "d20": d(20),
    "d%": d(100),
    "3d6 + 2": 3 @ d(6) + 2,
    "100d6": 100 @ d(6),
    "2d8 - d12": 2 @ d(8) - d(12),
    "d6 * d6": d(6) * d(6),
    "d8 / d4": d(8).map(Fraction) / d(4),
    "(d20 - 10) % 3": (d(20) - 10) % 3,
    "d4 ** d3": d(4) ** d(3),
    "4d6kh3": d(6).highest(4, 3),
    "2d20kl1": d(20).lowest(2),
    "10d10kh4": d(10).highest(10, 4),
    "4d6dl1": d(6).highest(4, 3),
    "5d8dh2": d(8).lowest(5, 3),
    "3d6!": 3 @ exploding(6),
    "d2!": exploding(2),
    "3d4!kh2": exploding(4).highest(3, 2),
    "4dF + 1": 4 @ fudge() + 1,
    "5dFkl3": fudge().lowest(5, 3),
    "d6!=3": d(6) != 3,
    "dice(d4, 6)": d(4) @ d(6),
    "dice(2, d6)": d(6).map(lambda sides: 2 @ d(sides)),
    "random(-3, 9)": d(13) - 4,
    "uniform(0, 1) + d2": (d(101) - 1).map(lambda n: Fraction(n, 100)) + d(2),
    "if(chance(0.15), 4d6, 2d6)": coin(3, 20).if_else(4 @ d(6), 2 @ d(6)),
    "if(d20 + 5 >= 15, 2d6 + 3, 0)": (d(20) + 5 >= 15).if_else(2 @ d(6) + 3, 0),
    "d6 > 2 and not d8 <= 3 or d4 == 1": (d(6) > 2) & (d(8) > 3) | (d(4) == 1),
    "2 < d6 <= d8": d(6).map(lambda n: d(8) >= n if n > 2 else False),
    "min(d6, d8) + max(d4, d10, 3)": lowest(d(6), d(8)) + highest(d(4), d(10), 3),
    "floor(8d6 / 2)": (8 @ d(6)) // 2,
    "ceil(d20 / 3) + round(d10 / 4)": (d(20) + 2) // 3 + (d(10) + 2) // 4,
    "abs(d6 - d10)": abs(d(6) - d(10)),
    "clamp(3d6, 8, 14)": (3 @ d(6)).clip(8, 14),
    "sqrt(d20)": d(20).map(lambda n: math.sqrt(n)),
    "log(d8)": d(8).map(lambda n: math.log(n)),
    "exp(dF)": fudge().map(lambda n: math.exp(n)),
    "pick(d4, 2d6, 20)": Die([d(4), 2 @ d(6), 20]),
    "nth(d6 - 1, d4, d8, d12)": Die([d(4), d(4), d(8), d(12), d(12), d(12)]),
    "nth_highest(2, d4, d6, d8, d10)": Pool([d(4), d(6), d(8), d(10)])[-2],
    "repeat(12, d10 >= 8)": 12 @ (d(10) >= 8),
    "repeat(2, reroll(d6, 2))": 2 @ d(6).reroll([1, 2], depth=1),
    "reroll(2d6, 5)": (2 @ d(6)).reroll([2, 3, 4, 5], depth=1),
    "repeat(repeat(10, d6 >= 3), d6 >= 5)": (10 @ (d(6) >= 3)) @ (d(6) >= 5),
}


def pairs(odds: Odds, die: Die[Any]) -> Iterator[tuple[str, float, float]]:
    """Each number that tiltyard gave: what it is, its value, and icepool's."""
    yield "the count of values", len(odds["distribution"]), len(die)
    yield "the mean", odds["mean"], float(die.mean())
    yield "the standard deviation", odds["sd"], math.sqrt(die.variance())
    for value, exactly, at_least in zip(die, odds["distribution"], odds["at_least"]):
        yield "a value", exactly["value"], float(value)
        yield f"P({value})", exactly["p"], float(die.probability(value))
        yield f"P({value} or more)", at_least["p"], float(die.probability(">=", value))


def main(tiltyard: str) -> int:
    command = [tiltyard, "roll", "--json", *FORMULAS]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    rolled: list[Odds] = json.loads(printed)["formulas"]
    faults = [
        f"{formula}: {what} is {ours}, and icepool has {theirs}"
        for (formula, die), odds in zip(FORMULAS.items(), rolled, strict=True)
        for what, ours, theirs in pairs(odds, die)
        if not abs(ours - theirs) <= TOLERANCE
    ]
    print("\n".join(faults) or f"icepool: {len(rolled)} formulas agree to {TOLERANCE}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
