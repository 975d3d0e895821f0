"""Spread one simulation over a Dask cluster, and print the merged result.

    pip install 'dask[distributed]'
    python dask_shards.py party --trials 1000000 --seed 1 --shards 16

The workers need only the `tiltyard` package: the scenario is sent to them with its files. Dask runs
a lost shard again elsewhere, which is safe because a shard depends on nothing but its arguments.
"""

import argparse
import json
import sys
from contextlib import ExitStack

from distributed import Client, LocalCluster

import tiltyard
from tiltyard.results import Simulation


def simulate(
    client: Client, scenario: tiltyard.Scenario, *, trials: int, seed: int, shards: int
) -> Simulation:
    """Run each shard on one thread, since Dask already fills every core."""
    futures = [
        client.submit(
            scenario.shard, number, shards, trials=trials, seed=seed, threads=1, progress=False
        )
        for number in range(1, shards + 1)
    ]
    return tiltyard.merge(client.gather(futures))


def main() -> None:
    parser = argparse.ArgumentParser(description="Spread `tiltyard sim` over Dask.")
    parser.add_argument("scenario", help="a TOML file, or the name of a built-in scenario")
    parser.add_argument("--trials", type=int, default=100_000, help="how many runs in all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shards", type=int, default=16, help="how many parts")
    parser.add_argument("--scheduler", help="its address (default: a local cluster)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    args = parser.parse_args()

    scenario = tiltyard.load(args.scenario)
    with ExitStack() as stack:
        cluster = args.scheduler or stack.enter_context(
            LocalCluster(host="127.0.0.1", dashboard_address=None)
        )
        client = stack.enter_context(Client(cluster))
        result = simulate(client, scenario, trials=args.trials, seed=args.seed, shards=args.shards)
    print(json.dumps(result.to_dict(), indent=2) if args.json else result)


if __name__ == "__main__":
    try:
        main()
    except tiltyard.Error as error:
        sys.exit(str(error))
