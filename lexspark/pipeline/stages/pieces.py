"""The lexicon's tables, cut into alphabetical ranges of words that executors hold."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexspark.arrays import distinct, grouped
from lexspark.scoring.counting.vocabulary import Marginals
from lexspark.scoring.ranking.features import SIDES

_WORDS_IN_A_RANGE = 150_000
_FEWEST_WORDS = 5_000  # for which one more task is worth starting


class Piece(NamedTuple):
    """The rows of one of the lexicon's tables whose keys are from `first` and before `stop`."""

    name: str
    shard: int
    rows: pa.Table
    first: str | None = None
    stop: str | None = None


class Ranges(NamedTuple):
    """Both sides have `each` ranges."""

    each: int
    bounds: tuple[list[str], ...]  # by side: the first word of each range but the first
    words: tuple[int, ...]  # by side

    @classmethod
    def of(cls, marginals: Marginals, cores: int) -> "Ranges":
        sides = marginals.facing(False)
        sizes = [len(words) for words in sides]
        waves = math.ceil(max(sizes) / _WORDS_IN_A_RANGE / cores)
        worthwhile = math.ceil(max(sizes) / min(_FEWEST_WORDS, _WORDS_IN_A_RANGE))
        each = max(1, min(waves * cores, worthwhile, *sizes))
        firsts = (
            np.flatnonzero(np.isin(words.alphabetical, -(-np.arange(1, each) * len(words) // each)))
            for words in sides
        )
        bounds = (sorted(w.words.take(n).to_pylist()) for w, n in zip(sides, firsts, strict=True))
        return cls(each, tuple(bounds), tuple(sizes))

    def of_words(self, alphabetical: np.ndarray, words: int) -> np.ndarray:
        """The range of each word, from its place among all `words`."""
        return alphabetical.astype(np.int64) * self.each // max(words, 1)

    def of_texts(self, texts: pa.ChunkedArray, side: int) -> np.ndarray:
        found, which = distinct(texts.combine_chunks())
        bounds = pa.array(self.bounds[side], found.type)
        order = pc.sort_indices(pa.concat_arrays([bounds, found])).to_numpy()
        numbers = np.empty(len(order), np.int64)
        numbers[order] = np.cumsum(order < len(bounds))
        return numbers[len(bounds) :][which]

    def cut(self, table: pa.Table, column: str, side: int) -> Iterator[tuple[int, pa.Table]]:
        """The rows of each range, by their text in this column."""
        return _cut(table, self.of_texts(table[column], side))

    def cut_units(self, side: int, table: pa.Table) -> Iterator[tuple[int, pa.Table]]:
        """The same for candidates, whose single words come with their places."""
        name = SIDES[side]
        numbers = self.of_words(table[f"{name}_alphabetical"].to_numpy(), self.words[side])
        is_phrase = table[f"{name}_is_phrase"].to_numpy()
        numbers[is_phrase] = self.of_texts(table[name].filter(is_phrase), side)
        return _cut(table, numbers)

    def piece(self, name: str, side: int, number: int, rows: pa.Table) -> Piece:
        first, stop = [None, *self.bounds[side], None][number : number + 2]
        return Piece(name, number, rows, first, stop)


def _cut(table: pa.Table, numbers: np.ndarray) -> Iterator[tuple[int, pa.Table]]:
    return ((number, table.take(rows)) for number, rows in grouped(numbers))
