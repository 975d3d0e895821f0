"""The examples and the manual do what they say."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster

import tiltyard

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "python" / "examples"


def example(name: str, *arguments: str) -> str:
    return subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], text=True)


def test_optuna_comes_near_its_target() -> None:
    share = re.search(r"heroes +([\d.]+)%", example("optuna_search.py"))
    assert share is not None
    assert 50 < float(share[1]) < 70


def test_the_plot_is_drawn() -> None:
    example("plot_rounds.py", "plot.png")
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_dask_gives_the_unsharded_result(den: tiltyard.Scenario) -> None:
    printed = example("dask_shards.py", "den.toml", "--trials=2000", "--shards=4", "--json")
    assert json.loads(printed) == den.sim(2_000, seed=1).to_dict()


def test_dask_outlives_a_worker_and_needs_no_files(den: tiltyard.Scenario) -> None:
    died = Path("died").absolute()

    class Fatal:
        """Ends the first worker that is given shard 3."""

        def shard(self, number: int, of: int, **options: Any) -> tiltyard.Shard:
            if number == 3 and not died.exists():
                died.touch()
                os._exit(1)
            return den.shard(number, of, **options)

    Path("den.toml").unlink()
    simulate = runpy.run_path(str(EXAMPLES / "dask_shards.py"))["simulate"]
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        merged = simulate(client, Fatal(), trials=2_000, seed=1, shards=4)
    assert died.exists()
    assert merged == den.sim(2_000, seed=1)


def test_the_manual_runs() -> None:
    for page in (ROOT / "README.md", ROOT / "docs" / "python.md"):
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
        assert blocks
        exec(compile("\n".join(blocks), page, "exec"), {"__name__": "__main__"})  # noqa: S102
