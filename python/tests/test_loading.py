"""Scenarios and rosters, from each form that they can have."""

import pickle
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tiltyard
from tiltyard import Scenario


def test_a_file_its_text_and_its_dict_are_one_scenario(den: Scenario) -> None:
    text = Path("den.toml").read_text()
    for same in (Path("den.toml"), text, tomllib.loads(text)):
        assert tiltyard.load(same).odds().outcomes == den.odds().outcomes


def test_a_change_can_be_any_value_and_leaves_the_original_alone(den: Scenario) -> None:
    bite = [{"name": 'a "bite"', "damage": np.int64(50), "when": None}]
    fierce = den.set({"character.Wolf.health": "+100%", "character.Wolf.actions": bite})
    run = fierce.run(seed=1)
    assert (run.outcome, run.metrics["rounds"]) == ("Wolf", 1)
    assert "Wolf - HP: 20" in str(run)
    assert "Wolf - HP: 10" in str(den.run(seed=1))


def test_a_pickled_scenario_needs_none_of_its_files() -> None:
    Path("game/fights").mkdir(parents=True)
    Path("game/beasts.csv").write_text("name,health,melee\nimp,9,d4\n")
    Path("game/fights/imp.toml").write_text(
        'mode = "duel"\ninclude = "../beasts.csv"\n'
        'character = [{ name = "A", class = "imp" }, { name = "B", class = "fox" }]'
    )
    scenario = tiltyard.load(
        "game/fights/imp.toml", rules="classes.toml", set={"class.imp.health": 7}
    )
    before, sent = scenario.sim(50, seed=1), pickle.dumps(scenario)
    shutil.rmtree("game")
    Path("classes.toml").unlink()
    assert pickle.loads(sent).sim(50, seed=1) == before


def test_a_roster_can_be_a_data_frame() -> None:
    held = tiltyard.roster("roster.csv").tournament("round-robin", seed=1)
    frame = pd.read_csv("roster.csv")
    for same in (frame, frame.set_index("name")):
        assert tiltyard.roster(same).tournament("round-robin", seed=1) == held


def test_a_gap_in_a_data_frame_is_an_empty_cell() -> None:
    frame = pd.DataFrame({"name": ["A", "B"], "class": "ox", "health": [None, 500]})
    roster = tiltyard.roster(frame, rules={"class": {"ox": {"health": 3, "melee": 1}}})
    winner = roster.tournament(seed=1).winner
    assert winner is not None
    assert (winner.name, winner.class_) == ("B", "ox")


def test_classes_and_points_can_be_data_frames(den: Scenario) -> None:
    ogres = pd.DataFrame({"name": ["ogre"], "health": [1], "melee": [1]})
    assert tiltyard.load("heroes-v-ogres", rules=ogres).sim(20).probability("heroes") == 1
    points = pd.DataFrame({"character.Wolf.health": [1, 500]})
    table = den.sweep(points=points, trials=20).to_pandas()
    assert list(table["Hero"]) == [1, 0]


def test_a_warning_points_at_the_caller() -> None:
    with pytest.warns(tiltyard.ScenarioWarning, match="luck") as caught:
        tiltyard.load("stats = { luck = 1 }\n" + Path("den.toml").read_text())
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_a_warning_is_given_once_and_is_on_every_page() -> None:
    with pytest.warns(tiltyard.ScenarioWarning):
        den = tiltyard.load("stats = { luck = 1 }\n" + Path("den.toml").read_text())
    for result in (den.odds(), den.sweep({"character.Wolf.health": [9]}, exact=True)):
        assert "`luck`" in result.to_html()


def test_bad_arguments_are_named(den: Scenario) -> None:
    assert den.sim(1e2).trials == 100  # type: ignore[arg-type]
    with pytest.raises(tiltyard.Error, match="`trials`"):
        den.sim(-1)
    with pytest.raises(TypeError, match="trails"):
        den.sim(trails=5)  # type: ignore[call-arg]
    with pytest.raises(tiltyard.Error, match="`max_states` is only"):
        den.weights(max_states=10)
    with pytest.raises(tiltyard.Error, match="finite"):
        den.set({"character.Wolf.health": float("nan")})
    with pytest.raises(tiltyard.Error, match="not both"):
        den.matchups(teams=True, team_size=2)
    with pytest.raises(TypeError, match=r"tiltyard\.load"):
        den.compare("duel")  # type: ignore[arg-type]
    with pytest.raises(tiltyard.Error, match="swiss"):
        den.tournament("swis")
    with pytest.raises(tiltyard.Error, match=r"nowhere\.toml"):
        tiltyard.load("nowhere.toml")
