"""A row for each trial, kept as columns."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from ._record import pandas

if TYPE_CHECKING:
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
        pd = pandas()
        import numpy as np

        table: DataFrame = pd.DataFrame({name: np.asarray(it) for name, it in self.metrics.items()})
        outcome = pd.Categorical.from_codes(np.asarray(self.outcome), self.outcomes)
        table.insert(0, "outcome", outcome, allow_duplicates=True)
        return table.rename_axis("trial")
