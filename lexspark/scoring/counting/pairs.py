"""Count the sentence pairs that each source word shares with each target word.

With X and Y the 0/1 matrices of a block's two sides, the counts are Xᵀ·Y. Each of its rows is
summed in a dense array.
"""

from collections.abc import Iterator

import numpy as np

from lexspark.arrays import grouped, starts_of
from lexspark.compiled import Int, kernel
from lexspark.compiled.instructions import prefetch
from lexspark.scoring.counting.sentences import WordSets, tally
from lexspark.scoring.counting.shards import (
    RowScratch,
    Shard,
    pack_row,
    room_for,
    sort_distinct,
    trimmed,
)


def count_pairs(source: WordSets, target: WordSets, shards: int) -> Iterator[tuple[int, Shard]]:
    """Xᵀ·Y in shards. Dealing rows out in turn spreads the frequent words evenly."""
    starts = starts_of(tally(source.words, source.width))
    spans, events = _transpose(source.words, source.offsets, target.offsets, starts)
    scratch = RowScratch.of(target.width)
    present = np.flatnonzero(events)[::-1].astype(np.int32)
    for shard, rows in grouped(present % shards):
        sources = present[rows]
        room = room_for(sources, int(np.minimum(events[sources], target.width).sum()))
        used = _multiply(sources, starts, spans, events, target.words, scratch, *room[1:])
        yield shard, Shard([trimmed(room, *used)], target.width)


@kernel
def _transpose(
    words: np.ndarray, offsets: np.ndarray, target_offsets: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each source word, where the target words of its sentences lie, and their number."""
    spans, free = np.zeros((len(words) + 8, 2), np.uint32), starts[:-1].astype(np.uint32)
    events = np.zeros(len(free), np.int64)
    for sentence in range(len(offsets) - 1):
        begin, end = target_offsets[sentence], target_offsets[sentence + 1]
        for at in range(offsets[sentence], offsets[sentence + 1]):
            word = words[at]
            spans[free[word], 0], spans[free[word], 1] = begin, end
            free[word] += 1
            events[word] += end - begin
    return spans, events


@kernel
def _multiply(
    sources: np.ndarray,
    starts: np.ndarray,
    spans: np.ndarray,
    events: np.ndarray,
    targets: np.ndarray,
    scratch: RowScratch,
    sizes: np.ndarray,
    codes: np.ndarray,
    overflow: np.ndarray,
) -> tuple[int, int]:
    sums, touched, width = scratch.sums, scratch.touched, len(scratch.sums)
    coded: Int = 0
    spilt = 0
    for row, source in enumerate(sources):
        n, is_dense = np.uint64(0), events[source] > 2 * width
        for posting in range(np.uint64(starts[source]), np.uint64(starts[source + 1])):
            ahead = spans[posting + np.uint64(6), 0]
            prefetch(targets, ahead)
            prefetch(targets, ahead + 16)
            if is_dense:  # cheaper to find the targets afterwards than to note them as they come
                for at in range(spans[posting, 0], spans[posting, 1]):
                    sums[targets[at]] += 1
            else:
                for at in range(spans[posting, 0], spans[posting, 1]):
                    target = targets[at]
                    touched[n] = target
                    n += np.uint64(sums[target] == 0)
                    sums[target] += 1
        if is_dense:
            for target in range(np.uint64(width)):
                touched[n] = target
                n += np.uint64(sums[target] != 0)
        else:
            sort_distinct(touched, n, scratch)
        spilt = pack_row(touched, n, sums, codes, coded, overflow, spilt)
        sizes[row] = n
        coded += np.int64(n)
    return coded, spilt
