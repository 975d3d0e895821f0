"""Checks the equilibrium of `tiltyard matchups` against nashpy.

Usage: agreement.py PATH/TO/tiltyard

nashpy gets the shares that tiltyard printed, and finds every equilibrium of that
game by trying each support, which has nothing in common with a linear programme.
"""

import json
import random
import subprocess
import sys
from typing import TypedDict

import numpy as np
from nashpy.game import Game
from numpy.typing import NDArray

TOLERANCE = 1e-7


class Pair(TypedDict):
    a: str
    b: str
    p: float


class Weight(TypedDict):
    name: str
    weight: float


class Matchups(TypedDict):
    pairs: list[Pair]
    equilibrium: list[Weight]


def roster(count: int, seed: int) -> str:
    """Entrants on a ring of elements, each strong against the next two."""
    luck = random.Random(seed)
    melee = f"d6 + 2 * ((target.element + {count - 1} - element) % {count} < 2)"
    rows = [f"E{at},{luck.randint(17, 20)},{melee},{at}\n" for at in range(count)]
    return "name,health,melee,element\n" + "".join(rows)


def matchups(tiltyard: str, table: str, flags: list[str]) -> Matchups:
    command = [tiltyard, "matchups", "-", "--seed=1", "--trials=997", "--json", *flags]
    ran = subprocess.run(
        command, input=table, text=True, stdout=subprocess.PIPE, check=True
    )
    result: Matchups = json.loads(ran.stdout)
    return result


def leads(result: Matchups) -> NDArray[np.float64]:
    """Each entrant's share against each other one, less a half."""
    places = {one["name"]: at for at, one in enumerate(result["equilibrium"])}
    matrix = np.zeros((len(places), len(places)))
    for pair in result["pairs"]:
        matrix[places[pair["a"]], places[pair["b"]]] = pair["p"] - 0.5
    return matrix


def main(tiltyard: str) -> None:
    games: list[tuple[int, list[str]]] = [(count, []) for count in [4, 5, 6, 7] * 3]
    games += [(4, ["--team-size=2"]), (3, ["--team-size=2", "--repeats"])]
    supports = set()
    for seed, (count, flags) in enumerate(games):
        result = matchups(tiltyard, roster(count, seed), flags)
        ours = np.array([one["weight"] for one in result["equilibrium"]])
        theirs = [row for row, _ in Game(leads(result)).support_enumeration(tol=1e-12)]
        if not any(np.abs(ours - mix).max() < TOLERANCE for mix in theirs):
            sys.exit(f"game {seed}: tiltyard has {ours}, and nashpy {theirs}")
        supports.add(int(np.count_nonzero(ours)))
    if not {1, 3, 5} <= supports:
        sys.exit(f"the games are too alike to tell much: their mixes have {supports}")
    print(f"nashpy: {len(games)} equilibria agree to {TOLERANCE}")


if __name__ == "__main__":
    main(sys.argv[1])
