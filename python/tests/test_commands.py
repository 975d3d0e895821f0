"""Each command gives what the command line gives."""

import json
import pickle
import shlex
import subprocess
import sysconfig
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_type_hints

import pandas as pd
import pytest

import tiltyard
from tiltyard import Scenario
from tiltyard._record import Record, Result

WOLF = "character.Wolf.health"


def command(line: str) -> subprocess.CompletedProcess[str]:
    program = Path(sysconfig.get_path("scripts"), "tiltyard")
    return subprocess.run(
        [program, *shlex.split(line)], capture_output=True, text=True, check=False
    )


COMMANDS: dict[str, Callable[[Scenario], Result]] = {
    "run den.toml --seed 3 --trial 2": lambda den: den.run(seed=3, trial=2),
    "sim den.toml --trials 500 --seed 1 --distribution left": lambda den: den.sim(
        500, seed=1, distribution="left"
    ),
    "sim dungeon --trials 20 --seed 1": lambda _: tiltyard.load("dungeon").sim(20, seed=1),
    "sim den.toml --precision 0.05 --seed 1": lambda den: den.sim(precision=0.05, seed=1),
    "odds den.toml --distribution rounds": lambda den: den.odds(distribution=["rounds"]),
    "tactics den.toml --team Hero --seed 1": lambda den: den.tactics("Hero", seed=1),
    "roll 2d6 d12": lambda _: tiltyard.roll("2d6", "d12"),
    f"sweep den.toml --vary {WOLF}=8,10,12 --exact --sort Hero --top 2": lambda den: den.sweep(
        {WOLF: range(8, 13, 2)}, exact=True, sort="Hero", top=2
    ),
    f"sweep den.toml --vary {WOLF}=8..9 --where 'Hero > 0' --trials 50 --seed 1": lambda den: (
        den.sweep({WOLF: "8..9"}, where="Hero > 0", trials=50, seed=1)
    ),
    f"sweep den.toml --vary {WOLF}=8,9 --exact --distribution rounds": lambda den: den.sweep(
        {WOLF: [8, 9]}, exact=True, distribution="rounds"
    ),
    "weights roster.csv --team-size 2 --trials 99 --seed 1": lambda _: tiltyard.roster(
        "roster.csv"
    ).stat_weights(team_size=2, trials=99, seed=1),
    "weights den.toml --of rounds --trials 200 --seed 1": lambda den: den.weights(
        of="rounds", trials=200, seed=1
    ),
    f"tune den.toml --vary {WOLF}=5..20 --target Hero=0.5 --exact": lambda den: den.tune(
        {WOLF: (5, 20)}, {"Hero": 0.5}, exact=True
    ),
    f"tune den.toml --vary {WOLF}=5..20:1 --target Hero=0.3..0.6 --target 'rounds<=9' --exact": (
        lambda den: den.tune(
            {WOLF: range(5, 21)}, {"Hero": (0.3, 0.6), "rounds": "<=9"}, exact=True
        )
    ),
    f"compare den.toml den.toml --set-new {WOLF}=11 --trials 300 --seed 1": lambda den: den.compare(
        den.set({WOLF: 11}), trials=300, seed=1
    ),
    "test den.toml --exact": lambda den: den.test(exact=True),
    "tournament roster.csv --format swiss --trials 20 --seed 1": lambda _: tiltyard.roster(
        "roster.csv"
    ).tournament("Swiss", trials=20, seed=1),
    "tournament --random 20 --seed 4": lambda _: tiltyard.random_roster(20, seed=4).tournament(
        seed=4
    ),
    "matchups roster.csv --between 0.4,0.6 --trials 50 --seed 1": lambda _: tiltyard.roster(
        "roster.csv"
    ).matchups(between=(0.4, 0.6), trials=50, seed=1),
    "matchups roster.csv --team-size 2 --repeats --trials 10 --seed 1": lambda _: tiltyard.roster(
        "roster.csv"
    ).matchups(team_size=2, repeats=True, trials=10, seed=1),
    "matchups party --teams --trials 5 --seed 1": lambda _: tiltyard.load("party").matchups(
        teams=True, trials=5, seed=1
    ),
    "matchups classes.toml --vary class.ox.health=10,15 --trials 50 --seed 1": lambda _: (
        tiltyard.roster("classes.toml").matchups(
            vary={"class.ox.health": [10, 15]}, trials=50, seed=1
        )
    ),
    "balance classes.toml --vary 'class.*.health' --trials 200 --seed 1": lambda _: tiltyard.roster(
        "classes.toml"
    ).balance("class.*.health", trials=200, seed=1),
}


def assert_as_declared(value: Any) -> None:
    """Every field that the types promise is there, all the way down."""
    if isinstance(value, Record):
        for name, kind in get_type_hints(type(value)).items():
            field = getattr(value, name, None)
            assert field is not None or types.NoneType in get_args(kind) or kind is Any, (
                value,
                name,
            )
            assert_as_declared(field)
    elif isinstance(value, list | dict):
        for one in value.values() if isinstance(value, dict) else value:
            assert_as_declared(one)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_result_is_the_command_lines(line: str, den: Scenario) -> None:
    result = COMMANDS[line](den)
    printed = command(f"{line} --json")
    assert printed.stdout, printed.stderr
    assert result.to_dict() == json.loads(printed.stdout)
    assert_as_declared(result)
    assert not result.to_pandas().empty
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_result_prints_as_its_command_and_shows_as_its_report(den: Scenario) -> None:
    odds = den.set({"title": "<b>Den</b>"}).odds()
    assert f"{odds}\n" == command("odds den.toml --set 'title=<b>Den</b>'").stdout
    assert "<h1>" in odds.to_html()
    assert "<b>Den" not in odds.to_html() + odds.to_svg("den.svg")
    assert Path("den.svg").read_text("utf-8").startswith("<svg")
    assert "&lt;h1&gt;" in odds._repr_html_()


def test_fields_are_attributes(den: Scenario) -> None:
    result = den.sim(100, seed=1)
    assert result.probability("Hero") == result.outcomes[0].count / 100
    assert result.metrics["rounds"].mean == result.to_dict()["metrics"]["rounds"]["mean"]
    assert result.encounters is None
    assert result.probability("Stalemate") == 0
    assert list(result.to_pandas("metrics")["name"]) == list(result.metrics)
    with pytest.raises(AttributeError, match="outcoms"):
        _ = result.outcoms  # type: ignore[attr-defined]
    with pytest.raises(tiltyard.Error, match="Hero, Wolf"):
        result.probability("Hreo")


def test_rows_are_the_columns_of_the_csv(den: Scenario) -> None:
    rows = den.sim(300, seed=1, rows=True).rows
    assert rows is not None
    command("sim den.toml --trials 300 --seed 1 --csv rows.csv")
    written = pd.read_csv("rows.csv", index_col="trial")
    assert rows.to_pandas().to_dict() == written.to_dict()
    assert memoryview(rows.metrics["left"]).nbytes == 8 * 300


@pytest.mark.parametrize(
    "line", [it for it in COMMANDS if it.startswith(("roll", "sweep", "tune", "matchups"))]
)
def test_csv_is_the_command_lines(line: str, den: Scenario) -> None:
    command(f"{line} --csv theirs.csv")
    text = COMMANDS[line](den).to_csv("ours.csv")
    assert text.encode() == Path("ours.csv").read_bytes() == Path("theirs.csv").read_bytes()


def test_sim_writes_its_trials_whole_or_not_at_all(den: Scenario) -> None:
    command("sim den.toml --trials 300 --seed 1 --csv theirs.csv")
    assert den.sim(300, seed=1, csv="ours.csv") == den.sim(300, seed=1)
    with pytest.raises(tiltyard.Error, match="nothing"):
        den.sim(csv="ours.csv", distribution="nothing")
    assert Path("ours.csv").read_bytes() == Path("theirs.csv").read_bytes()
    assert not list(Path().glob(".tiltyard-*"))
    with pytest.raises(tiltyard.Error, match="to_pandas"):
        den.odds().to_csv()


def test_a_tournament_is_narrated_as_on_the_command_line() -> None:
    entrants = tiltyard.roster("roster.csv")
    result = entrants.tournament(seed=1, narrate=True)
    printed = command("tournament roster.csv --seed 1 --narrate").stdout
    assert f"{result.narration}\n{result}\n" == printed
    assert entrants.tournament(seed=1).narration is None
    assert len(tiltyard.random_roster(12, seed=1).tournament(top=None).standings) == 12


def test_a_patch_is_written_as_on_the_command_line(den: Scenario) -> None:
    before = Path("den.toml").read_text()
    Path("theirs.toml").write_text(before)
    command(f"tune theirs.toml --vary {WOLF}=12..20 --target Hero=0.05..0.3 --exact --write")
    found = den.tune({WOLF: (12, 20)}, {"Hero": (0.05, 0.3)}, exact=True)
    assert found.write() == [Path("den.toml").resolve()]
    assert before != Path("den.toml").read_text() == Path("theirs.toml").read_text()
    with pytest.raises(tiltyard.Error, match="load it again"):
        found.write()


def test_a_patch_of_a_table_is_written_in_its_cells() -> None:
    Path("pets.csv").write_bytes(b"name,health,melee\r\nOx,40,5\r\nFox,30,5\r\n")
    Path("pets.toml").write_text("include = 'pets.csv'")
    patch = tiltyard.roster("pets.toml").balance({"class.*.health": "-50%..+0%"})
    assert patch.write() == [Path("pets.csv").resolve()]
    assert Path("pets.csv").read_bytes() == b"name,health,melee\r\nOx,30,5\r\nFox,30,5\r\n"


def test_a_patch_that_has_no_place_or_falls_short_is_not_written(den: Scenario) -> None:
    before = Path("den.toml").read_text()

    def write(scenario: Scenario, share: float = 0.5, tolerance: float = 0.5) -> None:
        scenario.tune({WOLF: (12, 14)}, {"Hero": share}, tolerance=tolerance, exact=True).write()

    with pytest.raises(tiltyard.Error, match="fell short"):
        write(den, 1, 0.01)
    with pytest.raises(tiltyard.Error, match="--set"):
        write(den.set({WOLF: 13}))
    with pytest.raises(tiltyard.Error, match="no TOML file"):
        write(tiltyard.load(before))
    Path("den.toml").chmod(0o444)
    with pytest.raises(tiltyard.Error, match="read-only"):
        write(den)
    assert Path("den.toml").read_text() == before


def test_shards_merge_into_the_whole_wherever_they_were_run(den: Scenario) -> None:
    Path("1.json").write_text(command("sim den.toml --trials 90 --seed 1 --shard 1/2").stdout)
    second = pickle.loads(pickle.dumps(den.shard(2, 2, trials=90, seed=1)))
    assert tiltyard.merge([second, "1.json"]) == den.sim(90, seed=1)
    with pytest.raises(tiltyard.Error, match="missing"):
        tiltyard.merge([second])


def test_the_commands_that_only_describe() -> None:
    assert tiltyard.list().to_dict() == json.loads(command("list --json").stdout)
    assert (
        tiltyard.show("ox", rules="classes.toml") == command("show ox --rules classes.toml").stdout
    )
    assert tiltyard.schema() == json.loads(command("schema").stdout)


def test_an_error_has_the_command_lines_message() -> None:
    Path("bad.toml").write_text('mode = "duel"\ncharacter = [{ class = "wizzard" }]\n')
    with pytest.raises(tiltyard.Error) as raised:
        tiltyard.load("bad.toml")
    refusal = command("sim bad.toml")
    assert (refusal.returncode, refusal.stderr.strip()) == (2, str(raised.value))
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    problem = next(it for it in tiltyard.check("bad.toml") if "wizzard" in it.message)
    assert (problem.file, problem.line, problem.is_warning) == ("bad.toml", 2, False)


def test_the_command_names_itself_in_a_report() -> None:
    assert command("odds den.toml --html den.html").returncode == 0
    assert ">tiltyard odds den.toml<" in Path("den.html").read_text()
