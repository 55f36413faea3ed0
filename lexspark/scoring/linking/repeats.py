"""Pairs that stand in a block more than once need to be linked only once."""

import numpy as np
import pyarrow as pa

from lexspark.arrays import distinct
from lexspark.compiled import inline, loop
from lexspark.scoring.linking.sentences import Sentences


def originals(sentences: Sentences, wanted: np.ndarray) -> np.ndarray:
    """For each wanted pair, the first that has its words and its weight. Any other is its own."""
    pairs, found = np.flatnonzero(wanted), np.arange(len(wanted))
    digests = sentences.digests[pairs] + sentences.weights[pairs].view(np.uint32)
    kinds, kind = distinct(pa.array(digests))
    _compare(sentences, pairs, kind, np.full(len(kinds), -1), np.empty_like(found), found)
    return found


def is_original(originals: np.ndarray) -> np.ndarray:
    return originals == np.arange(len(originals))


@loop
def _compare(
    sentences: Sentences,
    pairs: np.ndarray,
    kind: np.ndarray,
    latest: np.ndarray,
    earlier: np.ndarray,
    found: np.ndarray,
) -> None:
    """Digests may clash, so each kind has a list of originals: `latest`, and then `earlier`."""
    for k, pair in enumerate(pairs):
        other = latest[kind[k]]
        while other >= 0 and not _are_same(sentences, pair, other):
            other = earlier[other]
        if other < 0:
            earlier[pair], latest[kind[k]] = latest[kind[k]], pair
        else:
            found[pair] = other


@inline
def _are_same(sentences: Sentences, pair: int, other: int) -> bool:
    keys, offsets = sentences.keys, sentences.offsets
    is_same = sentences.weights[pair] == sentences.weights[other]
    for side in range(2):
        start, other_start = offsets[side, pair], offsets[side, other]
        length = offsets[side, pair + 1] - start
        is_same &= length == offsets[side, other + 1] - other_start
        for place in range(length * is_same):
            is_same &= keys[start + place] == keys[other_start + place]
    return is_same
