"""How the words of a language are spelt: a trigram model of letters, for words too rare to know."""

import numpy as np
import pyarrow as pa

from lexspark.compiled import Int, inline, kernel
from lexspark.text.chunks import MIX, NO_CHARACTER, buffers, character_at

_BITS = 16
_SLOTS = 1 << _BITS
_BACKOFF = 6.0  # how many sightings of a context it takes to count as much as the shorter one
_ALPHABET = 1000.0


def learn_letters(words: pa.Array, is_in: np.ndarray) -> np.ndarray:
    """Counts of runs of up to three letters, by hash. `is_in[word, language]` picks the words."""
    return _learn(*buffers(words), is_in)


def spelling_chances(runs: np.ndarray, words: pa.Array) -> np.ndarray:
    """Each word's probability in each language, letter by letter."""
    return _chances(runs, *buffers(words))


@inline
def _slot(first: Int, second: Int, third: Int) -> Int:
    key = np.uint64(first * 0x1F3D5B79 + second * 0x2545F491 + third * 0x61C88647 + 1)
    return key * MIX >> np.uint64(64 - _BITS)


@inline
def _slots(first: Int, second: Int, letter: Int) -> tuple:
    """Of a letter with none, one and two before it, and of those three contexts."""
    runs = _slot(0, 0, letter), _slot(0, second, letter), _slot(first, second, letter)
    return runs, (_slot(0, 0, 0), _slot(0, second, 0), _slot(first, second, 0))


@kernel
def _learn(data: np.ndarray, starts: np.ndarray, is_in: np.ndarray) -> np.ndarray:
    counts = np.zeros((_SLOTS, is_in.shape[1]), np.float32)
    for word, language in zip(*np.nonzero(is_in)):  # noqa: B905  numba's zip has no `strict`
        first, second, at = NO_CHARACTER, NO_CHARACTER, starts[word]
        while at <= starts[word + 1]:
            letter, at = character_at(data, at, starts[word + 1])
            runs, contexts = _slots(first, second, letter)
            for slot in runs + contexts:
                counts[slot, language] += 1
            first, second = second, letter
    return counts


@kernel
def _chances(counts: np.ndarray, data: np.ndarray, starts: np.ndarray) -> np.ndarray:
    chances = np.ones((len(starts) - 1, counts.shape[1]))
    for word in range(len(chances)):
        first, second, at = NO_CHARACTER, NO_CHARACTER, starts[word]
        while at <= starts[word + 1]:
            letter, at = character_at(data, at, starts[word + 1])
            runs, contexts = _slots(first, second, letter)
            for language in range(counts.shape[1]):
                chance = 1 / _ALPHABET
                for order in range(3):
                    seen = counts[contexts[order], language]
                    followed = min(counts[runs[order], language], seen)  # slots may be shared
                    chance = (followed + _BACKOFF * chance) / (seen + _BACKOFF)
                chances[word, language] *= chance
            first, second = second, letter
    return chances + 1e-300
