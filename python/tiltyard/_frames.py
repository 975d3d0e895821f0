"""Data frames of pandas and of Polars, in and out. Neither is imported until one is asked for."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

DataFrame: TypeAlias = "pd.DataFrame | pl.DataFrame | pl.LazyFrame"


def library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ImportError(f"to_{name}() needs {name}: pip install {name}") from error


def is_frame(given: object) -> bool:
    return any(hasattr(given, method) for method in ("to_csv", "write_csv", "sink_csv"))


def as_csv(frame: Any) -> str:
    if hasattr(frame, "to_csv"):
        # A column of whole numbers with a gap in it is one of floats, until it is converted.
        has_named_index = any(name is not None for name in frame.index.names)
        return str(frame.convert_dtypes().to_csv(index=has_named_index))
    # NaN is a gap to pandas, and so it is here.
    frame = frame.lazy().fill_nan(None).collect()
    whole = (it for it in frame if it.dtype.is_float() and (it % 1 == 0).all())
    small = [it.cast(int) for it in whole if (it.abs() < 2**53).all()]
    return str(frame.with_columns(small).write_csv())


def to_pandas(rows: list[dict[str, Any]]) -> pd.DataFrame:
    frame: pd.DataFrame = library("pandas").json_normalize(rows)
    return frame


def to_polars(rows: list[dict[str, Any]]) -> pl.DataFrame:
    """The columns of `to_pandas`. One whose values are of several types is text."""
    polars, flat = library("polars"), [_flatten(row) for row in rows]
    names = dict.fromkeys(name for row in flat for name in row)
    columns = {name: [row.get(name) for row in flat] for name in names}
    frame: pl.DataFrame = polars.DataFrame(columns, strict=False, infer_schema_length=None)
    return frame


def _flatten(row: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """As pandas has it: a nested dict's keys are joined by dots, and come last in the outermost."""
    entries = sorted(row.items(), key=lambda it: not prefix and isinstance(it[1], dict))
    flat: dict[str, Any] = {}
    for key, value in entries:
        name = prefix + key
        flat |= _flatten(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat
