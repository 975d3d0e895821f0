"""A row for each trial, kept as columns."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from ._frames import library

if TYPE_CHECKING:
    import polars as pl
    from pandas import DataFrame

    from . import _native


class Rows:
    """How each trial ended, from trial 0 on. `numpy.asarray` takes a column without copying it."""

    def __init__(self, rows: _native.Rows) -> None:
        self.outcomes: list[str] = rows["outcomes"]
        """The names of the outcomes that came up."""
        self.outcome: array[int] = array("I", rows["codes"])
        """Each trial's outcome, as its place among `outcomes`."""
        self.metrics: dict[str, array[float]] = {
            name: array("d", values) for name, values in rows["metrics"]
        }
        """Each trial's value of each metric."""

    def __len__(self) -> int:
        return len(self.outcome)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows of outcome, {', '.join(self.metrics)}>"

    def to_pandas(self) -> DataFrame:
        """The columns of `sim --csv`, with the trial as the index."""
        pd = library("pandas")
        import numpy as np

        table: DataFrame = pd.DataFrame({name: np.asarray(it) for name, it in self.metrics.items()})
        outcome = pd.Categorical.from_codes(np.asarray(self.outcome), self.outcomes)
        table.insert(0, "outcome", outcome, allow_duplicates=True)
        return table.rename_axis("trial")

    def to_polars(self) -> pl.DataFrame:
        """The columns of `sim --csv`. A metric with the name of one of the first two has a prefix."""
        polars = library("polars")
        outcomes = polars.Series(self.outcomes, dtype=polars.Enum(self.outcomes))
        columns = {
            "trial": polars.int_range(len(self), eager=True),
            "outcome": outcomes.gather(polars.Series(self.outcome, dtype=polars.UInt32)),
        }
        for name, values in self.metrics.items():
            columns[f"metric.{name}" if name in columns else name] = polars.Series(values)
        table: pl.DataFrame = polars.DataFrame(columns)
        return table
