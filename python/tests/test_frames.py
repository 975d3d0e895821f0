"""Polars frames work wherever those of pandas do."""

from typing import Any

import pandas as pd
import polars as pl
import pytest

import tiltyard
from tiltyard import Scenario

ENTRANTS: dict[str, list[Any]] = {
    "name": ["Al", 'Bo, "the Bold"', "Çy"],
    "health": [10.0, 12.5, 7.0],
    "melee": ["d6", "d4", "d8"],
    "revive": [1.0, float("nan"), None],
    "hidden": [False, True, False],
}


@pytest.mark.parametrize("kind", [pl.DataFrame, pl.LazyFrame])
def test_a_frame_is_a_roster_classes_or_points(den: Scenario, kind: Any) -> None:
    def results(frame: Any) -> list[object]:
        points = frame({"character.Wolf.health": [8, 9], "character.Wolf.melee": ["d4", "2"]})
        classes = frame({"name": ["ox", "elk"], "health": [20, 9], "melee": ["d4", "d8"]})
        drawn = tiltyard.random_roster(4, seed=1, classes=["ox", "elk"], rules=classes)
        return [
            tiltyard.roster(frame(ENTRANTS)).matchups(trials=20, seed=1),
            tiltyard.check(frame(ENTRANTS)),
            drawn.tournament(seed=1),
            den.sweep(points=points, trials=20, seed=1).to_csv(),
            den.matchups(points=points, trials=20, seed=1),
        ]

    assert results(kind) == results(pd.DataFrame)


def test_a_series_is_the_values_of_a_sweep(den: Scenario) -> None:
    sweeps = [
        den.sweep({"character.Wolf.health": values}, trials=20, seed=1)
        for values in ([8, 9], pl.Series([8, 9]))
    ]
    assert sweeps[0] == sweeps[1]


def test_every_table_has_the_columns_and_cells_that_it_has_in_pandas(den: Scenario) -> None:
    health = "character.Wolf.health"
    results = [
        den.run(seed=1),
        den.sim(50, seed=1, distribution="rounds"),
        den.odds(),
        den.tactics(),
        den.sweep({health: [8, 9], "character.Wolf.melee": [2, "d4"]}, trials=20, seed=1),
        den.weights(trials=20, seed=1),
        den.tune({health: (5, 15)}, {"Hero": 0.5}, exact=True),
        den.compare(den.set({health: 5}), trials=20, seed=1),
        den.test(),
        den.matchups(trials=20, seed=1),
        den.matchups(vary={health: [8, 9]}, trials=20, seed=1),
        den.tournament(trials=5, seed=1),
        tiltyard.roll("2d6"),
    ]
    for result in results:
        fields = [name for name, it in result.to_dict().items() if isinstance(it, list | dict)]
        for field in [None, *fields]:
            ours, theirs = result.to_polars(field), result.to_pandas(field)
            assert (ours.columns, len(ours)) == (list(theirs.columns), len(theirs))
            for column in ours:
                if column.dtype.is_numeric():
                    assert column.drop_nulls().to_list() == list(theirs[column.name].dropna())


def test_the_rows_of_a_simulation(den: Scenario) -> None:
    rows = den.sim(100, seed=1, rows=True).rows
    assert rows is not None
    expected = rows.to_pandas().reset_index().to_dict("list")
    assert rows.to_polars().to_dict(as_series=False) == expected
