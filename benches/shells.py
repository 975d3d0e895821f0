#!/usr/bin/env python3
"""Times `sim` and `odds` through Python and the playground's engine, beside the command line.

    benches/shells.py           builds all three for release first
    benches/shells.py --built   takes those of the last run

It needs Rust with the target wasm32-unknown-unknown, and Node.js. Every time includes loading the
scenario, on one thread, and is the best of several. It fails if any two results differ
by more than rounding.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PROGRAM = TARGET / "release" / "tiltyard"
PACKAGE = TARGET / "shells"
TIMES = 5
MOST = {"Python": 1.1, "playground": 2.0}
"""How many times as long as the command line each may take."""

DUEL = """
title = "A duel"
mode = "duel"
character = [
  { name = "Knight", health = 60, melee = "2d6" },
  { name = "Bandit", health = 50, melee = "d12 + 1" },
]
"""


class Work(NamedTuple):
    name: str
    command: str
    scenario: str
    options: dict[str, int]


class Timed(NamedTuple):
    seconds: float
    result: Any


def output(*words: object, cwd: Path = ROOT) -> str:
    return subprocess.check_output([str(word) for word in words], cwd=cwd, encoding="utf-8")


def build() -> None:
    output("cargo", "build", "--release", "--locked")
    output(sys.executable, "-m", "pip", "install", "--upgrade", "--target", PACKAGE, "./python")
    output("npm", "--prefix", "web", "ci")
    output("npm", "--prefix", "web", "run", "build")


def all_work() -> list[Work]:
    party, battle = (output(PROGRAM, "show", name) for name in ("party", "heroes-v-ogres"))
    battle += '\n[class.hero]\nextends = "hero"\nhealth = 500\n'
    return [
        Work("`sim` of a duel, 10,000 trials", "sim", DUEL, {"seed": 1, "trials": 10_000}),
        Work("`sim party`, 100,000 trials", "sim", party, {"seed": 1, "trials": 100_000}),
        Work("`odds` of a duel", "odds", DUEL, {}),
        Work("`odds` of four heroes against four ogres", "odds", battle, {}),
    ]


def best(do: Callable[[], Any]) -> Timed:
    def once() -> Timed:
        start = time.perf_counter()
        result = do()
        return Timed(time.perf_counter() - start, result)

    return min((once() for _ in range(TIMES)), key=lambda timed: timed.seconds)


def command_line(work: Work, file: Path) -> Timed:
    flags = [f"--{name}={value}" for name, value in work.options.items()]
    words = (PROGRAM, work.command, file, *flags, "--threads=1", "--json")
    return best(lambda: json.loads(output(*words)))


def python(work: Work, file: Path) -> Timed:
    import tiltyard

    def do() -> Any:
        command = getattr(tiltyard.load(file), work.command)
        return command(**work.options, threads=1, progress=False).to_dict()

    return best(do)


def playground(work: Work, file: Path) -> Timed:
    words = ("npx", "tsx", "bench.ts", work.command, file, json.dumps(work.options), TIMES)
    return Timed(**json.loads(output(*words, cwd=ROOT / "web")))


def rounded(result: Any) -> Any:
    """WebAssembly adds exact odds up in another order."""
    return json.loads(json.dumps(result), parse_float=lambda text: round(float(text), 10))


def main() -> None:
    if "--built" not in sys.argv:
        build()
    sys.path.insert(0, str(PACKAGE))
    print("| Work | Command line | Through | Its time | Ratio | At most | Met |")
    print("|---|--:|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scenario.toml")
        for work in all_work():
            file.write_text(work.scenario, "utf-8")
            native = command_line(work, file)
            for name, shell in (("Python", python), ("playground", playground)):
                timed = shell(work, file)
                if rounded(timed.result) != rounded(native.result):
                    sys.exit(f"{work.name} has another result through {name}")
                ratio = timed.seconds / native.seconds
                met = "yes" if ratio <= MOST[name] else "**no**"
                cells = [work.name, f"{native.seconds:.3f}s", name, f"{timed.seconds:.3f}s"]
                print("|", " | ".join([*cells, f"{ratio:.2f}", f"{MOST[name]:g}", met]), "|")


if __name__ == "__main__":
    main()
