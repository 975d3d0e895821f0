"""Games, played a decision at a time."""

import copy

import pytest

import tiltyard
from tiltyard import Scenario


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
