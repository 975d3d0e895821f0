"""Games, and the Gymnasium environment over them."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import tiltyard
from tiltyard import Scenario
from tiltyard.gym import FightEnv


def test_a_game_that_follows_the_list_is_that_run(den: Scenario) -> None:
    game = den.play("Hero", seed=7)
    while game.prompt:
        game.choose("strike")
    assert game.ending == den.run(seed=7)
    with pytest.raises(tiltyard.Error, match="over"):
        game.choose(0)


def test_the_best_hint_is_the_chance_under_best_play(den: Scenario) -> None:
    hints = den.play("Hero").hints()
    best = den.set({"character.Hero.policy": "best"}).odds().probability("Hero")
    assert hints.is_exact
    assert max(hints.chances) == pytest.approx(best)


def test_a_copy_goes_its_own_way(den: Scenario) -> None:
    game = den.play("Hero", seed=7)
    game.choose("potion")
    other = copy.deepcopy(game)
    assert other.narration == game.narration
    other.choose("strike → Wolf")
    assert other.fighters[1].health < game.fighters[1].health == 10
    with pytest.raises(tiltyard.Error, match="1 or 'brace'"):
        game.choose("potion")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "team"), [("den.toml", "Hero"), ("party", "party")])
def test_the_environment_passes_gymnasiums_checker(name: str, team: str) -> None:
    check_env(tiltyard.load(name).env(team))


def legal(env: FightEnv) -> list[str]:
    return [env.action_names[action] for action in np.flatnonzero(env.action_masks())]


def test_the_mask_follows_the_rules(den: Scenario) -> None:
    env = den.env("Hero")
    observation, info = env.reset(seed=1)
    seen = dict(zip(env.observation_names, observation, strict=True))
    assert (seen["Hero.health"], seen["Hero.deciding"], seen["Wolf.deciding"]) == (12, 1, 0)
    assert list(info["action_mask"]) == list(env.action_masks())
    strike, brace, potion = legal(env)
    assert not env.step(env.action_names.index(potion))[4]["replaced"]
    assert legal(env) == [strike, brace]
    assert env.step(env.action_names.index(potion))[4]["replaced"]


def test_an_option_that_nobody_lists_can_still_be_taken(den: Scenario) -> None:
    env = den.set({"character.Wolf.defend_when": 1}).env("Wolf")
    env.reset(seed=1)
    env.step(env.action_names.index("other 1"))
    assert "Wolf defends" in env.game.narration


@pytest.mark.parametrize("wolf", [{}, {"character.Hero.id": "me", "character.Wolf.health": 14}])
def test_the_mean_reward_is_the_chance_of_winning(den: Scenario, wolf: dict[str, object]) -> None:
    scenario = den.set({"metric.left": "rounds", "expect": [], **wolf})
    env, rewards = scenario.env("Hero"), []
    for seed in range(200):
        env.reset(seed=seed)
        while not (step := env.step(env.action_names.index("strike → Wolf")))[2]:
            assert step[1] == 0
        rewards.append(step[1])
    assert np.mean(rewards) == pytest.approx(scenario.odds().outcomes[0].p, abs=0.1)


def test_a_run_that_ends_before_any_decision_is_one_step() -> None:
    env = gymnasium.make(
        "tiltyard/Fight-v0",
        scenario=tiltyard.load("den.toml", set={"character.Wolf.health": 1}),
        team="Wolf",
        reward="left",
    )
    env.reset(seed=1)
    assert env.step(0)[1:3] == (12, True)
