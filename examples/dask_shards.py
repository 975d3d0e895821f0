"""Spread one `tiltyard sim` over a Dask cluster, and print the merged result.

    pip install 'dask[distributed]'
    python examples/dask_shards.py --shards 16 -- party --trials 1000000 --seed 1

Every worker needs tiltyard and the scenario's files. Dask runs a lost shard again
elsewhere, which is safe because a shard depends on nothing but its command.
"""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from distributed import Client, LocalCluster


def run(*command: str) -> bytes:
    """Return what a command prints, or raise with its complaint."""
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode != 0:
        complaint = done.stderr.decode(errors="replace").strip()
        raise ChildProcessError(complaint or f"exit status {done.returncode}")
    return done.stdout


def run_shards(client: Client, program: str, sim: list[str], count: int) -> list[bytes]:
    """Run each shard on one thread, since Dask already fills every core."""
    futures = [
        client.submit(run, program, "sim", *sim, "--threads=1", f"--shard={i}/{count}")
        for i in range(1, count + 1)
    ]
    shards: list[bytes] = client.gather(futures)
    return shards


def merge(program: str, shards: list[bytes], flags: list[str]) -> bytes:
    """Join the shards on this machine."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}.json") for i in range(1, len(shards) + 1)]
        for path, shard in zip(paths, shards, strict=True):
            path.write_bytes(shard)
        return run(program, "merge", *map(str, paths), *flags)


def main() -> None:
    parser = argparse.ArgumentParser(description="Spread `tiltyard sim` over Dask.")
    parser.add_argument("--scheduler", help="its address (default: a local cluster)")
    parser.add_argument("--tiltyard", default="tiltyard", help="the program to run")
    parser.add_argument("--shards", type=int, default=16, help="how many parts")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("sim", nargs="+", help="the arguments of `sim`, with a --seed")
    args = parser.parse_args()

    with ExitStack() as stack:
        cluster = args.scheduler or stack.enter_context(
            LocalCluster(host="127.0.0.1", dashboard_address=None)
        )
        client = stack.enter_context(Client(cluster))
        shards = run_shards(client, args.tiltyard, args.sim, args.shards)
    flags = ["--json"] if args.json else []
    sys.stdout.buffer.write(merge(args.tiltyard, shards, flags))


if __name__ == "__main__":
    try:
        main()
    except (ChildProcessError, FileNotFoundError) as error:
        sys.exit(str(error))
