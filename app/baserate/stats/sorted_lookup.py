"""The engine's inner loop: sort each point's contrasts, look each up in a table, and add them up.

It works in blocks that stay in the processor's cache, and reuses its arrays, because fresh memory
costs more than the arithmetic does.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from baserate.stats.contrasts import Singles

TABLE_STEPS = 1 << 13

_NEGLIGIBLE = 1e-8
_BLOCK_CELLS = 1 << 17
_NETWORK_BLOCK = 1 << 13
_MOST_FOR_NETWORK = 24  # numpy's sort costs as much for a short row as for one of 30


@cache
def _sorting_network(count: int) -> list[tuple[int, int]]:
    """The pairs to compare, in Batcher's (1968) merge exchange."""

    def pairs() -> Iterator[tuple[int, int]]:
        top = 1 << ((count - 1).bit_length() - 1)
        bit = top
        while bit:
            reach, wanted, distance = top, 0, bit
            while distance:
                yield from ((i, i + distance) for i in range(count - distance) if i & bit == wanted)
                distance, reach, wanted = reach - bit, reach >> 1, bit
            bit >>= 1

    return list(pairs())


class SortedLookup:
    """Places are in steps of the rising table, and those beyond it take the value at its end."""

    def __init__(self, contrasts: int, table: Singles) -> None:
        self._table = np.where(table < _NEGLIGIBLE, np.float32(0), table)
        self._first_counted = int(np.count_nonzero(table < _NEGLIGIBLE))
        self._by_network = contrasts <= _MOST_FOR_NETWORK
        fitting = max(64, 1 << (_BLOCK_CELLS // contrasts).bit_length() - 1)
        self.block = _NETWORK_BLOCK if self._by_network else fitting
        size = contrasts * self.block
        self._places = np.empty(size, np.float32)
        self._steps = np.empty(size + self.block, np.int16 if self._by_network else np.int32)
        self._index = np.empty(self.block if self._by_network else size, np.intp)
        self._ones = np.ones(self.block, np.float32)

    def total(self, slopes: Singles, points: Singles, offsets: Singles | None) -> Singles:
        """Over a block of points (columns), the sum at the largest place, the next largest, ...

        A place is `slopes @ point + offsets`, or without offsets its absolute value.
        """
        contrasts, count = len(slopes), points.shape[1]
        flat = self._places[: contrasts * count]
        if self._by_network:
            places = np.matmul(slopes, points, out=flat.reshape(contrasts, count))
        else:
            places = np.matmul(points.T, slopes.T, out=flat.reshape(count, contrasts)).T
        if offsets is None:
            np.abs(flat, out=flat)
        else:
            places += offsets[:, None]
            flat.clip(0, TABLE_STEPS - 1, out=flat)
        np.copyto(self._steps[: len(flat)], flat, "unsafe")
        sums = (self._sum_columns if self._by_network else self._sum_rows)(contrasts, count)
        totals = np.zeros(contrasts, np.float32)
        totals[: len(sums)] = sums
        return totals

    def _sum_rows(self, contrasts: int, count: int) -> Singles:
        steps = self._steps[: contrasts * count].reshape(count, contrasts)
        steps.sort()
        # Every 8th column is enough to find where the table's zeros end.
        skipped = 8 * max(0, int(steps[:, ::8].max(axis=0).searchsorted(self._first_counted)) - 1)
        index = self._index[: count * (contrasts - skipped)].reshape(count, -1)
        np.copyto(index, steps[:, skipped:])
        values = self._places[: index.size].reshape(index.shape)
        sums: Singles = self._ones[:count] @ self._table.take(index, mode="clip", out=values)
        return sums[::-1]

    def _sum_columns(self, contrasts: int, count: int) -> Singles:
        *rows, spare = self._steps[: (contrasts + 1) * count].reshape(contrasts + 1, count)
        for low, high in _sorting_network(contrasts):
            np.minimum(rows[low], rows[high], out=spare)
            np.maximum(rows[low], rows[high], out=rows[high])
            rows[low], spare = spare, rows[low]
        index, values, sums = self._index[:count], self._places[:count], [1.0]
        for row in reversed(rows):
            if not sums[-1]:  # nor will any smaller place count
                break
            np.copyto(index, row)
            self._table.take(index, mode="clip", out=values)
            sums.append(float(values @ self._ones[:count]))
        return np.array(sums[1:], np.float32)
