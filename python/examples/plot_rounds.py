"""Plot how long a battle lasts, by who wins it.

pip install pandas matplotlib
python plot_rounds.py rounds.png
"""

import sys

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import tiltyard


def main(path: str = "rounds.png") -> None:
    result = tiltyard.load("heroes-v-ogres").sim(20_000, seed=1, rows=True)
    assert result.rows is not None
    trials = result.rows.to_pandas()
    shares = pd.crosstab(trials["rounds"].astype(int), trials["outcome"], normalize=True)

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    shares.plot.bar(ax=axes, stacked=True, rot=0, title=result.title, ylabel="share of battles")
    axes.yaxis.set_major_formatter(PercentFormatter(xmax=1, decimals=0))
    axes.legend(title="won by")
    figure.savefig(path)


if __name__ == "__main__":
    main(*sys.argv[1:2])
