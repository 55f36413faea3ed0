"""Bring the rows of a table to the blocks that need them, with nothing large on the driver.

Each row has an owner, its rarest word. The rows of the common words are needed everywhere, and are
shared. A rare word's rows go by key to the few blocks that hold it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from pyspark import RDD

from lexspark.arrays import (
    grouped,
    joined,
    ranges,
    run_starts,
    sorted_set,
    stable_order,
    starts_of,
    take,
)
from lexspark.pipeline.run import Run
from lexspark.pipeline.spark.shuffles import gather, zipped
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.traits import COMMON_KEYS

Owned = Any  # a named tuple of arrays, one of which is `owner`


class _Holders(NamedTuple):
    """Rare words, and for each a block that holds it. A block's rows stand together."""

    owner: np.ndarray
    block: np.ndarray


@dataclass(frozen=True)
class Directory:
    shards: int
    blocks: int
    holders: "RDD[_Holders] | None"  # None if all words are common

    @classmethod
    def of(cls, run: Run, sentences: "RDD[Sentences]", keys: int, tokens: int) -> "Directory":
        shards = run.table_shards(tokens, keys)
        listed = gather(sentences.flatMap(partial(_rare_words, shards)), shards, _all_holders)
        holders = run.keep(listed) if keys > COMMON_KEYS else None
        return cls(shards, sentences.getNumPartitions(), holders)

    def with_rare_rows(self, tables: "RDD[Owned]", *of_blocks: RDD) -> "RDD[tuple]":
        """For each block, its records in `of_blocks` and then a list of pieces of the table."""
        if self.holders is None:
            return zipped(*of_blocks).map(lambda records: (*records, []))
        rare = gather(tables.flatMap(partial(_rare_rows, self.shards)), self.shards)
        addressed = zipped(rare, self.holders).flatMap(_addressed)
        return zipped(*of_blocks, gather(addressed, self.blocks))


def by_shard(
    shards: int, rows: Owned, keys: np.ndarray | None = None
) -> Iterator[tuple[int, Owned]]:
    """Cut rows into the records of a shuffle, by their owner unless `keys` are given."""
    keys = rows.owner if keys is None else keys
    for shard, some in grouped((keys >> 1) % np.uint32(shards)):
        yield shard, take(rows, some)


def common_rows(rows: Owned) -> Owned:
    return take(rows, rows.owner < COMMON_KEYS)


def _rare_rows(shards: int, rows: Owned) -> Iterator[tuple[int, Owned]]:
    return by_shard(shards, take(rows, rows.owner >= COMMON_KEYS))


def _rare_words(shards: int, sentences: Sentences) -> Iterator[tuple[int, _Holders]]:
    words = sorted_set(sentences.keys[sentences.keys >= COMMON_KEYS])
    return by_shard(shards, _Holders(words, np.full(len(words), sentences.block, np.uint32)))


def _all_holders(_: int, pieces: list[_Holders]) -> _Holders:
    return joined([_Holders(np.zeros(0, np.uint32), np.zeros(0, np.uint32)), *pieces])


def _addressed(both: tuple[list[Owned], _Holders]) -> Iterator[tuple[int, Owned]]:
    pieces, (words, blocks) = both
    if not pieces:
        return
    rows = joined(pieces)
    rows = take(rows, stable_order(rows.owner))
    starts = run_starts(rows.owner)
    owners = rows.owner[starts[:-1]]
    at = np.searchsorted(owners, words).clip(max=len(owners) - 1)
    sizes = np.diff(starts)[at] * (owners[at] == words)
    wanted, firsts = ranges(starts[at], sizes), run_starts(blocks)
    cuts = pairwise(starts_of(sizes)[firsts])
    for block, (first, stop) in zip(blocks[firsts[:-1]], cuts, strict=True):
        if first < stop:
            yield int(block), take(rows, wanted[first:stop])
