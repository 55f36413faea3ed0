"""Signatures that repeats and the fillings of one template share, and weights from their counts.

A pair's *skeleton* is its words without numbers and quoted names. Pairs with one skeleton are
repeats. A template may have other gaps too, so a long pair also gets *bands* (as in MinHash): each
is one run of words from each side, chosen by hash, and pairs that are mostly alike share many.
Bands leave out all words with a capital, since a name may be translated or in another script.
"""

from typing import NamedTuple

import numpy as np

from lexspark.compiled import Int, inline, kernel
from lexspark.compiled.instructions import prefetch
from lexspark.scoring.screening.words import CAPITAL, FLAG_BITS, NUMBER, QUOTED, Ragged
from lexspark.text.hashes import mixed

_AHEAD = 16  # signatures, whose slots are loaded meanwhile
_BANDS = 8
_RUN = 3  # words
# In a shorter side a stock phrase would pass for a template, so its bands are the whole of it.
_FEWEST_FOR_RUNS = 8
_FEWEST_IN_SKELETON = 4
_BANDS_IN_COMMON = 3
_MULTIPLIERS = (np.arange(1, _BANDS + 1, dtype=np.uint32) * np.uint32(0x9E3779B9)) ** 3 | 1
NO_BAND = 0
COUNTED = 1 + _BANDS  # signatures of a pair
_TEXT, _SKELETON, _FIRST_BAND = range(3)


class Signatures(NamedTuple):
    """A row for each pair: hashes of its text, its skeleton and its bands."""

    table: np.ndarray

    @classmethod
    def of(cls, codes: Ragged, hashes: np.ndarray) -> "Signatures":
        return cls(_signatures(*codes, hashes))

    @property
    def text(self) -> np.ndarray:
        return self.table[:, _TEXT]

    @property
    def family(self) -> np.ndarray:
        """One signature that most fillings of a template share."""
        band = self.table[:, _FIRST_BAND]
        return np.where(band == NO_BAND, self.table[:, _SKELETON], band)

    @property
    def counted(self) -> np.ndarray:
        return self.table[:, _SKELETON:]


def weights_from(counts: np.ndarray) -> np.ndarray:
    """From how many pairs of the corpus have each of `Signatures.counted`."""
    alike = np.sort(counts[:, 1:], axis=1)[:, -_BANDS_IN_COMMON]
    return (1 / np.maximum(counts[:, 0], alike)).astype(np.float32)


@kernel
def occurrences(signatures: np.ndarray) -> np.ndarray:
    """For each signature, how many are equal to it."""
    size = 2 * len(signatures) + 1
    slots, table = np.empty(len(signatures), np.uint32), np.zeros((size, 2), np.uint64)
    for at, signature in enumerate(signatures):
        prefetch(table, 2 * _slot(signatures[min(at + _AHEAD, len(slots) - 1)], size))
        slot = _slot(signature, size)
        while table[slot, 1] and table[slot, 0] != signature:
            slot = slot + 1 if slot + 1 < size else 0
        table[slot, 0], slots[at] = signature, slot
        table[slot, 1] += np.uint64(1)
    for at in range(len(slots)):
        slots[at] = table[slots[at], 1]
    return slots


@inline
def _slot(signature: Int, size: int) -> Int:
    return np.int64((signature >> np.uint64(32)) * np.uint64(size) >> np.uint64(32))


@inline
def _digest(codes: np.ndarray, start: Int, end: Int, hashes: np.ndarray, gaps: Int) -> tuple:
    """A hash of the words that have none of the flags `gaps`, and their number."""
    key, words = np.uint64(1), 0
    for at in range(np.uint64(start), np.uint64(end)):
        if not codes[at] & gaps:
            key, words = mixed(key, hashes[np.uint32(codes[at] >> FLAG_BITS)]), words + 1
    return key, words


@inline
def _mostly_quoted(codes: np.ndarray, start: Int, end: Int) -> bool:
    """As in close languages, where a word on both sides is no gap in a template."""
    lead = 0
    for at in range(np.uint64(start), np.uint64(end)):
        lead += (codes[at] & (NUMBER | CAPITAL | QUOTED) == QUOTED) - (not codes[at] & QUOTED)
    return lead >= 0


@inline
def _least_runs(
    codes: np.ndarray, start: Int, end: Int, hashes: np.ndarray, gaps: Int, least: np.ndarray
) -> Int:
    """Each band's choice among the runs of one side. Returns the number of words that count."""
    least[:] = 0xFFFFFFFF
    run, words = np.uint64(0), 0
    for at in range(np.uint64(start), np.uint64(end)):
        if not codes[at] & gaps:
            # A word's bits are shifted out after _RUN words.
            run = run << np.uint64(-(-64 // _RUN)) ^ hashes[np.uint32(codes[at] >> FLAG_BITS)]
            words += 1
            if words >= _RUN:
                key = np.uint32(mixed(run, np.uint64(0)) >> np.uint64(32))
                for band in range(_BANDS):
                    least[band] = min(least[band], np.uint32(key * _MULTIPLIERS[band]))
    return words


@kernel
def _signatures(codes: np.ndarray, offsets: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    table = np.zeros((len(offsets) // 2, _FIRST_BAND + _BANDS), np.uint64)
    source, target = np.empty(_BANDS, np.uint32), np.empty(_BANDS, np.uint32)
    for pair in range(len(table)):
        start, middle, end = offsets[2 * pair], offsets[2 * pair + 1], offsets[2 * pair + 2]
        text = mixed(_digest(codes, start, end, hashes, 0)[0], np.uint64(middle - start))
        gaps = NUMBER if _mostly_quoted(codes, start, end) else NUMBER | QUOTED
        skeleton, words = _digest(codes, start, end, hashes, gaps)
        table[pair, _TEXT] = text
        table[pair, _SKELETON] = skeleton if words >= _FEWEST_IN_SKELETON else text
        gaps |= CAPITAL
        words = _least_runs(codes, start, middle, hashes, gaps, source)
        words = min(words, _least_runs(codes, middle, end, hashes, gaps, target))
        if words >= _FEWEST_FOR_RUNS:
            for band in range(_BANDS):
                both = np.uint64(source[band]) << np.uint64(32) | np.uint64(target[band])
                table[pair, _FIRST_BAND + band] = mixed(both, np.uint64(band))
        elif words >= _FEWEST_IN_SKELETON:
            whole = _digest(codes, start, end, hashes, gaps)[0]
            for band in range(_BANDS_IN_COMMON):
                table[pair, _FIRST_BAND + band] = mixed(whole, np.uint64(band))
    return table
