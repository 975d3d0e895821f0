"""With an executor, a command gives the bytes that it gives without."""

import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest
from distributed import Client, LocalCluster

import tiltyard
from tiltyard import Scenario

HEALTH = "character.Wolf.health"

COMMANDS: dict[str, Callable[..., Any]] = {
    "sim": lambda den, **how: den.sim(500, distribution="left", **how),
    "one trial": lambda den, **how: den.sim(1, **how),
    "to a precision": lambda den, **how: den.sim(precision=0.02, **how),
    "few points": lambda den, **how: den.sweep({HEALTH: [8, 12]}, trials=50, **how),
    "many points": lambda den, **how: den.sweep(
        {HEALTH: range(1, 40)}, trials=1, where="rounds > 1", sort="rounds", top=30, **how
    ),
    "exact points": lambda den, seed, **how: den.sweep({HEALTH: [3, 4, 5]}, exact=True, **how),
    "matchups": lambda den, **how: tiltyard.roster("roster.csv").matchups(trials=3_000, **how),
    "rolled matchups": lambda den, **how: den.set({HEALTH: "2d6"}).matchups(trials=40, **how),
    "swept matchups": lambda den, **how: den.matchups(vary={HEALTH: [8, 12]}, trials=3_000, **how),
    "teams": lambda den, **how: tiltyard.roster("roster.csv").matchups(
        team_size=2, trials=20, **how
    ),
    "tournament": lambda den, **how: tiltyard.random_roster(6, seed=1).tournament(
        "round-robin", trials=20, **how
    ),
}


@pytest.fixture(scope="module", params=["threads", "processes", "Dask"])
def executor(request: pytest.FixtureRequest) -> Iterator[Executor]:
    if request.param == "threads":
        with ThreadPoolExecutor(2) as threads:
            yield threads
    elif request.param == "processes":
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
            yield processes
    else:
        cluster = LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        )
        with cluster, Client(cluster) as client:
            yield client.get_executor()


class Counted(Executor):
    def __init__(self, inner: Executor) -> None:
        self.inner, self.parts = inner, 0

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self.parts += 1
        return self.inner.submit(fn, *args, **kwargs)


def views(result: Any) -> tuple[str, ...]:
    return repr(result.to_dict()), repr(result), result.to_html()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_result_is_the_same(den: Scenario, executor: Executor, command: str) -> None:
    run, counted = COMMANDS[command], Counted(executor)
    assert views(run(den, seed=1, executor=counted, parts=3)) == views(run(den, seed=1))
    assert counted.parts > (command != "one trial")


def test_rows_and_a_drawn_seed_need_no_files(den: Scenario, executor: Executor) -> None:
    Path("den.toml").unlink()
    result = den.sim(200, csv="spread.csv", executor=executor, parts=3)
    assert den.sim(200, csv="whole.csv", seed=result.seed) == result
    assert Path("spread.csv").read_bytes() == Path("whole.csv").read_bytes()


def test_a_fault_is_that_of_the_lowest_trial(den: Scenario, executor: Executor) -> None:
    faulty = den.set({"character.Wolf.melee": "1 / (d100 > 1)"})
    messages = []
    for where in (None, executor):
        with pytest.raises(tiltyard.Error, match="in trial") as caught:
            faulty.sweep({HEALTH: [8, 9]}, trials=500, seed=1, executor=where)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


class Idle(Executor):
    """It never starts anything."""

    def __init__(self) -> None:
        self.futures: list[Future[Any]] = []

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self.futures.append(Future())
        if len(self.futures) == 1:
            self.futures[0].set_result(fn(*args, **kwargs))
        return self.futures[-1]


def test_an_interruption_cancels_the_parts_that_wait(den: Scenario) -> None:
    def interrupt(done: int, expected: int) -> None:
        assert (done, expected) == (25, 100)
        raise KeyboardInterrupt

    idle = Idle()
    with pytest.raises(KeyboardInterrupt):
        den.sim(100, executor=idle, parts=4, progress=interrupt)
    assert [it.cancelled() for it in idle.futures] == [False, True, True, True]


def test_mistakes_say_what_to_do(den: Scenario) -> None:
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(tiltyard.Error, match="`trials`"):
            den.tournament(executor=pool)
        with pytest.raises(tiltyard.Error, match="from 1 to"):
            den.sim(executor=pool, parts=0)
        with pytest.raises(tiltyard.Error, match="one part already"):
            den.shard(1, 2, seed=1, executor=pool)
    with pytest.raises(RuntimeError, match="shutdown"):
        den.sim(executor=pool)
    with pytest.raises(TypeError, match="Executor"):
        den.sim(executor=4)  # type: ignore[arg-type]
    with pytest.raises(tiltyard.Error, match="only for an `executor`"):
        den.sim(parts=4)
