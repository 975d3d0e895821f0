"""The Gymnasium environments."""

import copy
import pickle
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env, data_equivalence

import tiltyard
from tiltyard import Scenario
from tiltyard.gym import ID, FightEnv, FightVectorEnv, Reward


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
    assert (seen["Hero.health"], seen["Hero.deciding"], seen["Wolf.health"]) == (12, 1, 10)
    assert list(info["action_mask"]) == list(env.action_masks())
    strike, brace, potion = legal(env)
    assert not env.step(env.action_names.index(potion))[4]["replaced"]
    assert legal(env) == [strike, brace]
    assert env.step(env.action_names.index(potion))[4]["replaced"]


def test_a_rule_that_is_no_action_has_its_own(den: Scenario) -> None:
    env = den.set({"character.Wolf.defend_when": 1}).env("Wolf", render_mode="ansi")
    assert sorted(env.action_names) == ["defend", "melee → Hero"]
    env.reset(seed=1)
    env.step(env.action_names.index("defend"))
    assert "Wolf defends" in env.render()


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


def test_cooldowns_and_uses_are_observed(den: Scenario) -> None:
    env = den.env("Hero")
    env.reset(seed=1)
    env.step(env.action_names.index("potion → Hero"))
    observation, *_ = env.step(env.action_names.index("brace → Hero"))
    seen = dict(zip(env.observation_names, observation, strict=True))
    assert (seen["round"], seen["Hero.potion.uses"], seen["Hero.brace.cooldown"]) == (3, 0, 1)


def test_the_round_limit_truncates(den: Scenario) -> None:
    env = den.set({"round_limit": 1}).env("Hero")
    env.reset(seed=1)
    _, reward, terminated, truncated, info = env.step(0)
    assert (reward, terminated, truncated, info["outcome"]) == (0, False, True, "stalemate")
    assert env.step(0)[2]


def test_a_seed_stands_for_a_game_and_a_reward_can_read_its_events(den: Scenario) -> None:
    env = den.env("Hero", reward=lambda ending: len(ending.events))
    env.reset(seed=3)
    while not (step := env.step(0))[2]:
        pass
    run = den.run(seed=int(np.random.default_rng(3).integers(2**53)))
    assert (env.game.ending, step[1], step[4]["metrics"]) == (run, len(run.events), run.metrics)


def test_a_spec_goes_through_json_and_needs_no_file(den: Scenario) -> None:
    envs: list[Any] = [
        den.env("Hero", reward="left"),
        gymnasium.make(ID, scenario=den, team="Hero"),
    ]
    Path("den.toml").unlink()
    for env in envs:
        again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
        assert data_equivalence(again.reset(seed=1), env.reset(seed=1))
    vectors: list[Any] = [
        den.vector_env("Hero", 3),
        gymnasium.make_vec(ID, 3, scenario=den, team="Hero"),
    ]
    for env in vectors:
        many = gymnasium.make_vec(EnvSpec.from_json(env.spec.to_json()))
        assert isinstance(many, FightVectorEnv)
        assert data_equivalence(many.reset(seed=1), env.reset(seed=1))


def test_a_copy_goes_on_as_the_original_does() -> None:
    party = tiltyard.load("party")
    one, many = party.env("party"), party.vector_env("party", 2)
    pairs: list[tuple[Any, Any]] = [(one, 0), (many, [0, 0])]
    for env, action in pairs:
        env.reset(seed=1)
        env.step(action)
        copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
        for _ in range(3):
            expected = env.step(action)
            assert all(data_equivalence(it.step(action), expected) for it in copies)


@pytest.mark.parametrize("reward", [None, "left", lambda ending: len(ending.events)])
def test_a_vector_plays_the_games_of_single_environments(den: Scenario, reward: Reward) -> None:
    arguments: Any = {"scenario": den.set({"round_limit": 4}), "team": "Hero", "reward": reward}
    native = gymnasium.make_vec(ID, 5, **arguments)
    plain = gymnasium.make_vec(ID, 5, "sync", **arguments)
    assert (native.observation_space, native.action_space) == (
        plain.observation_space,
        plain.action_space,
    )
    assert data_equivalence(native.reset(seed=1), plain.reset(seed=1))
    native.action_space.seed(1)
    endings = np.zeros(2)
    for number in range(60):
        if number == 30:
            mask = np.array([True, False, False, True, False])
            shown = [it.reset(options={"reset_mask": mask})[0] for it in (native, plain)]
            assert data_equivalence(*shown)
        actions = native.action_space.sample()
        *ours, info = native.step(actions)
        *theirs, expected = plain.step(actions)
        assert data_equivalence(tuple(ours), tuple(theirs))
        np.testing.assert_equal({key: info[key] for key in expected}, expected)
        endings += ours[2].sum(), ours[3].sum()
    assert endings.all()


def test_mistakes_say_what_to_do(den: Scenario) -> None:
    with pytest.raises(tiltyard.Error, match="choose from rounds, turns, left"):
        den.env("Hero", reward="right")
    with pytest.raises(tiltyard.Error, match="at least 1"):
        den.vector_env("Hero", 0)
    with pytest.raises(tiltyard.Error, match="fewer games"):
        den.vector_env("Hero", 10**9)
    with pytest.raises(tiltyard.Error, match="an integer for each of 2 games"):
        den.vector_env("Hero", 2).step([0.5, 1])
    with pytest.raises(tiltyard.Error, match="never has anything to choose"):
        den.set({"character.Wolf.melee": False}).env("Wolf")
