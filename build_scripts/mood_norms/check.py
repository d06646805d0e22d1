"""How well modelled ranks and their intervals match real distributions of scores.

uv run python build_scripts/mood_norms/check.py COUNTS.csv

The file has the columns sample, scale, raw and count. Each distribution is modelled from its own
mean, SD and median alone. The allowance is chosen on the other samples and tried on the one left
out, since one sample's scales share their people.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from model import modelled_shares
from scipy.special import ndtr

from baserate.stats.percentile_rank import LARGEST_ALLOWANCE, model_allowance, rank_intervals

LARGEST_NORM_SAMPLE = 2928
ALLOWANCES = np.arange(0, 5.01, 0.5)


def read_distributions(path):
    distributions = {}
    with Path(path).open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            distributions.setdefault((row["sample"], row["scale"]), []).append(int(row["count"]))
    return {key: np.array(counts, float) for key, counts in distributions.items()}


def compare(counts):
    """Columns for each score that somebody had: people, real rank, model rank, limits, normal."""
    scores, shares = np.arange(len(counts)), counts / counts.sum()
    mean = shares @ scores
    sd = np.sqrt(shares @ (scores - mean) ** 2)
    model = modelled_shares(scores[-1], mean, sd, np.searchsorted(shares.cumsum(), 0.5))
    # The narrowest intervals that any shipped modelled scale has.
    size = max(counts.sum(), LARGEST_NORM_SAMPLE)
    limits = rank_intervals(size * (model.cumsum() - model), size * model, size)
    ranks = [100 * (each.cumsum() - each / 2) for each in (shares, model)]
    return np.array([shares, *ranks, *limits, 100 * ndtr((scores - mean) / sd)])[:, counts > 0]


def covered(table, largest):
    _, real, model, lower, upper, _ = table
    allowance = model_allowance(model, largest)
    return (lower - allowance <= real) & (real <= upper + allowance)


def main(path):
    tables = {key: compare(counts) for key, counts in read_distributions(path).items()}
    everything = np.hstack(list(tables.values()))
    _, real, model, _, _, normal = everything
    errors = np.abs(model - real)
    print(f"{len(tables)} distributions, {len(real)} scores")
    print(f"worst error: model {errors.max():.1f}, normal curve {np.abs(normal - real).max():.1f}")
    print(f"mean error {errors.mean():.2f}; worst above the 80th {errors[real > 80].max():.1f}")
    print(f"worst where the model says 99 or more: {errors[model >= 99].max():.2f}")
    print(f"coverage with no allowance: {covered(everything, 0).mean():.1%}")
    left_out = []
    for sample in dict.fromkeys(sample for sample, _ in tables):
        others = np.hstack([table for key, table in tables.items() if key[0] != sample])
        own = np.hstack([table for key, table in tables.items() if key[0] == sample])
        chosen = next((a for a in ALLOWANCES if covered(others, a).mean() >= 0.99), ALLOWANCES[-1])
        left_out.append(covered(own, chosen))
        print(f"  {sample}: allowance {chosen}, coverage {left_out[-1].mean():.1%}")
    print(f"leave-one-sample-out coverage: {np.concatenate(left_out).mean():.1%}")
    print(f"coverage as shipped: {covered(everything, LARGEST_ALLOWANCE).mean():.1%}")


if __name__ == "__main__":
    main(sys.argv[1])
