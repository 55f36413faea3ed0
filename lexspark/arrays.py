"""Rows in groups: what NumPy and Arrow leave to their user."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Columns = TypeVar("Columns", bound=tuple)


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """Where each of these consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The numbers of all these ranges, one range after another."""
    ends = starts_of(lengths)
    return np.arange(ends[-1]) + np.repeat(starts - ends[:-1], lengths)


def run_starts(keys: np.ndarray | pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The rows at which sorted keys take a new value, and then the number of rows."""
    is_new = np.ones(len(keys) + 1, bool)
    is_new[1:-1] = (np.not_equal if _is_numpy(keys) else pc.not_equal)(keys[1:], keys[:-1])
    return np.flatnonzero(is_new)


def sorted_set(numbers: np.ndarray) -> np.ndarray:
    """np.unique, whose hash table is several times as slow as this for large arrays."""
    numbers = np.sort(numbers)
    return numbers[run_starts(numbers)[:-1]]


def places_in_runs(starts: np.ndarray) -> np.ndarray:
    """For each row, how many rows of its run are before it."""
    return np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))


def stable_order(keys: np.ndarray) -> np.ndarray:
    """A stable argsort of numbers from 0. A plain sort of each key with its row under it is
    five times as fast. Keys that leave no room for that are sorted by their low bits first."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)) >> (room := 63 - bits):
        order = stable_order(keys & (1 << room) - 1)
        return order[stable_order(keys[order] >> room)]
    packed = keys.astype(np.int64)
    packed <<= bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One number for each row's two, in the same order as they are."""
    return first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second


def grouped(keys: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each number that occurs, with the rows that have it."""
    is_small = keys.max(initial=0) < 1 << 16  # which NumPy sorts by radix, twice as fast again
    order = np.argsort(keys.astype(np.uint16), kind="stable") if is_small else stable_order(keys)
    starts = run_starts(keys[order]).tolist()
    for start, stop in zip(starts, starts[1:], strict=False):
        yield int(keys[order[start]]), order[start:stop]


def distinct(values: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct values, and the place of each value among them."""
    coded = values.dictionary_encode()
    return coded.dictionary, coded.indices.to_numpy().copy()


def sum_by(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """Sums of integers, exact up to 2⁵³, and so the same in any order."""
    return np.bincount(groups, values, size).astype(np.int64)


def max_by(groups: np.ndarray, values: np.ndarray, size: int = 0) -> np.ndarray:
    """0 for a group with no rows. There are at least `size` groups."""
    highest = np.zeros(max(size, int(groups.max(initial=0)) + 1), values.dtype)
    np.maximum.at(highest, groups, values)
    return highest


def take(columns: Columns, rows: Any) -> Columns:
    """Some rows of a named tuple of NumPy and Arrow arrays."""
    rows = np.flatnonzero(rows) if rows.dtype == bool else rows
    return type(columns)(
        *(column.take(rows, 0) if _is_numpy(column) else column.take(rows) for column in columns)
    )


def joined(pieces: Iterable[Columns]) -> Columns:
    """The rows of one or more such tuples."""
    pieces = list(pieces)
    return type(pieces[0])(*map(_concatenated, zip(*pieces, strict=True)))


def _concatenated(columns: Sequence[Any]) -> Any:
    if len(columns) == 1:
        return columns[0]
    return np.concatenate(columns) if _is_numpy(columns[0]) else pa.concat_arrays(list(columns))


def _is_numpy(column: object) -> bool:
    return isinstance(column, np.ndarray)
