"""The smoothest whole counts of people that reproduce a published table of ranks and intervals."""

import numpy as np

from baserate.analyses.mood.ranks import interval_text, rank_text
from baserate.stats.percentile_rank import mid_ranks, rank_intervals


def _fitting_steps(printed, people, starts):
    """The (number below, number at or below) for one score that print as `printed`."""
    middle = float(printed[0].lstrip(">")) * people / 100
    steps = np.array(
        [
            (start, end)
            for start in starts
            for end in range(max(start, int(2 * middle - start) - 32), int(2 * middle - start) + 33)
            if end <= people
        ],
        dtype=float,
    )
    below, tied = steps[:, 0], steps[:, 1] - steps[:, 0]
    rows = zip(mid_ranks(below, tied, people), *rank_intervals(below, tied, people), strict=True)
    fits = [
        (rank_text(row[0], "published"), interval_text(*row, "published")) == printed
        for row in rows
    ]
    return steps[fits].astype(int).tolist()


def rebuilt_counts(table, people):
    """Solves the integer program exactly, by dynamic programming over cumulative counts.

    Smoothest means the least sum of squared second differences in log(count + 1).
    """
    # By the last three cumulative counts: the roughness so far, and the counts.
    paths = {(0,): (0.0, ())}
    for printed in table:
        ends = {}
        for start, end in _fitting_steps(printed, people, sorted({state[-1] for state in paths})):
            ends.setdefault(start, []).append(end)
        extended = {}
        for state, (roughness, counts) in paths.items():
            for end in ends.get(state[-1], ()):
                longer = (*counts, end - state[-1])
                logs = [np.log1p(count) for count in longer[-3:]]
                bend = (logs[0] - 2 * logs[1] + logs[2]) ** 2 if len(logs) == 3 else 0
                key = (*state[-2:], end)
                if key not in extended or roughness + bend < extended[key][0]:
                    extended[key] = (roughness + bend, longer)
        paths = extended
    return min(path for state, path in paths.items() if state[-1] == people)[1]
