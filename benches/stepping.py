#!/usr/bin/env python3
"""Times a step of the Gymnasium environments of `party`, beside one of CartPole-v1.

    pip install './python[gymnasium]'
    python benches/stepping.py

Each replays actions that were drawn at random among the legal ones, resets included. Times are the
CPU's, and the best of several turns each. It fails if a replay goes another way, or a target is missed.
"""

import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
import numpy as np

ID = "tiltyard.gym:tiltyard/Fight-v0"
GAMES = 256
TURNS = 15


class Work(NamedTuple):
    name: str
    env: Any
    steps: int
    replay: Callable[[], None]
    most: float | None
    """How many steps of CartPole one of its own may cost."""


def record(name: str, env: Any, steps: int, most: float | None) -> Work:
    """Plays `env` once, and gives a way to do the same again."""
    is_vector = isinstance(env, gymnasium.vector.VectorEnv)
    luck, actions = np.random.default_rng(1), []
    last, info = env.reset(seed=1)
    for _ in range(steps):
        mask = info.get("action_mask", np.ones(2))
        actions.append(np.argmax(mask * (1 + luck.random(mask.shape)), axis=-1))
        last, _, terminated, truncated, info = env.step(actions[-1])
        if not is_vector and (terminated or truncated):
            last, info = env.reset()

    def replay() -> None:
        for action in actions:
            seen, _, terminated, truncated, _ = env.step(action)
            if not is_vector and (terminated or truncated):
                seen, _ = env.reset()
        if not np.array_equal(seen, last):
            sys.exit(f"{name} went another way the second time")

    return Work(name, env, steps, replay, most)


def main() -> None:
    party: dict[str, Any] = {"scenario": "party", "team": "party"}
    envs: list[tuple[str, Any, int, float | None]] = [
        ("CartPole-v1", gymnasium.make("CartPole-v1"), 5_000, None),
        ("party", gymnasium.make(ID, **party), 5_000, 3),
        (f"party, {GAMES} games", gymnasium.make_vec(ID, GAMES, **party), 200, 40),
    ]
    works = [record(*env) for env in envs]
    best = [float("inf")] * len(works)
    for _ in range(TURNS):
        for at, work in enumerate(works):
            work.env.reset(seed=1)
            start = time.process_time()
            work.replay()
            best[at] = min(best[at], (time.process_time() - start) / work.steps)

    print(f"{'':20}{'µs a step':>10}{'CartPoles':>11}{'target':>8}")
    for work, seconds in zip(works, best, strict=True):
        print(f"{work.name:20}{seconds * 1e6:10.1f}{seconds / best[0]:11.2f}{work.most or '':>8}")
    if any(work.most and own > work.most * best[0] for work, own in zip(works, best, strict=True)):
        sys.exit("a target was missed")


if __name__ == "__main__":
    main()
