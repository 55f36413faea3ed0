"""Pairs that stand in a block more than once need to be linked only once."""

import numpy as np
import pyarrow as pa

from lexspark.arrays import distinct
from lexspark.compiled import loop
from lexspark.scoring.linking.sentences import Sentences


def originals(sentences: Sentences, wanted: np.ndarray) -> np.ndarray:
    """For each wanted pair, the first that has its words and its weight. Any other is its own."""
    pairs, found = np.flatnonzero(wanted), np.arange(len(wanted))
    digests = sentences.digests[pairs] + sentences.weights[pairs].view(np.uint32)
    kinds, kind = distinct(pa.array(digests))
    _compare(sentences, pairs, kind, np.full(len(kinds), -1), found)
    return found


def is_original(originals: np.ndarray) -> np.ndarray:
    return originals == np.arange(len(originals))


@loop
def _compare(
    sentences: Sentences, pairs: np.ndarray, kind: np.ndarray, first: np.ndarray, found: np.ndarray
) -> None:
    """A digest may clash, so it only suggests."""
    keys, offsets = sentences.keys, sentences.offsets
    for k in range(len(pairs)):
        pair, other = pairs[k], first[kind[k]]
        if other < 0:
            first[kind[k]] = pair
            continue
        is_same = sentences.weights[pair] == sentences.weights[other]
        for side in range(2):
            start, other_start = offsets[side, pair], offsets[side, other]
            length = offsets[side, pair + 1] - start
            is_same &= length == offsets[side, other + 1] - other_start
            for place in range(length * is_same):
                is_same &= keys[start + place] == keys[other_start + place]
        found[pair] = other if is_same else pair
