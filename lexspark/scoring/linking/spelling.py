"""How alike two words of different languages sound."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

from lexspark.compiled import Int, inline, kernel
from lexspark.compiled.instructions import LANES, bit_count, where_equal
from lexspark.corpus.read.rows import strings
from lexspark.text.chunks import buffers
from lexspark.text.encoding import matches

# Letters that languages spell in different ways: Philosophie, filosofia, философия.
_SAME_SOUND = (("ph", "f"), ("th", "t"), ("kh", "h"), ("x", "ks"))
_SAME_LETTER = str.maketrans("cqyjwz", "kkiivs", "'")
# A word in these scripts is transliterated by meaning or native reading, and so matches by chance.
_NOT_BORROWED = r"[\p{Han}\p{Hiragana}]"
_TELLING_LENGTH = 4  # shorter words match by chance
_SAME_WORD = 0.85  # over the likeness of a compound and its longer part: Mineralöl, mineral

# The letters of all words, and where each word's start.
Sounds = tuple[np.ndarray, np.ndarray]


def laid_out(sounds: pa.Array) -> Sounds:
    """With room after the last word, since `likeness` reads many letters at once."""
    letters, starts = buffers(sounds)
    return np.append(letters, np.zeros(LANES, np.uint8)), starts.copy()


def sounds_of(words: pa.Array) -> pa.Array:
    """Each word in Latin letters, spelt so that related words differ little."""
    foreign = ~pc.string_is_ascii(words).to_numpy(zero_copy_only=False)
    rest = words.filter(foreign)
    rest = pc.if_else(matches(rest, _NOT_BORROWED), "", rest).to_pylist()
    latin = pc.replace_with_mask(words, foreign, strings([*map(anyascii, rest)]).cast(words.type))
    text = "\n".join([*pc.replace_substring(latin, "\n", "").to_pylist(), ""]).lower()
    for spelling, sound in _SAME_SOUND:
        text = text.replace(spelling, sound)
    letters = np.frombuffer(text.translate(_SAME_LETTER).encode(), np.uint8)
    is_end = letters == ord("\n")
    is_kept = ~is_end & (letters != np.roll(letters, 1))  # a doubled letter counts once
    starts = np.append(0, np.cumsum(is_kept)[is_end])
    parts = pa.py_buffer(starts), pa.py_buffer(letters[is_kept])
    return pa.LargeStringArray.from_buffers(len(words), *parts)


@inline
def may_be_alike(length: Int, other_length: Int) -> bool:
    """Whether words of so many letters can have any `likeness`."""
    return 3 * min(length, other_length) > min(max(length, other_length), LANES)


@inline
def likeness(sounds: Sounds, one: Int, other: Int) -> float:
    """From 0, for words that share half their letters or fewer, to 1 for the same long word.

    By the longest common subsequence, found a machine word at a time (Allison and Dix).
    """
    letters, starts = sounds
    length = min(starts[one + 1] - starts[one], LANES)
    other_length = min(starts[other + 1] - starts[other], LANES)
    longer, shorter = (one, other) if length > other_length else (other, one)
    least, both, unmatched = min(length, other_length), length + other_length, ~np.uint64(0)
    for at in range(np.uint64(starts[shorter]), np.uint64(starts[shorter] + least)):
        here = unmatched & where_equal(letters, starts[longer], letters[at])
        unmatched = (unmatched + here) | (unmatched - here)
    shared = bit_count(~unmatched & (np.uint64(1) << np.uint64(both - least)) - np.uint64(1))
    return (
        max(4 * shared - both, 0) * min(least, _TELLING_LENGTH) / (_TELLING_LENGTH * max(both, 1))
    )


@inline
def is_same_word(sounds: Sounds, one: Int, other: Int) -> bool:
    """A name or a loan, whose spelling leaves nothing for a neighbour to explain."""
    length = min(sounds[1][one + 1] - sounds[1][one], _TELLING_LENGTH)
    return likeness(sounds, one, other) > _SAME_WORD * max(length, 1) / _TELLING_LENGTH


@kernel
def likeness_of_pairs(sounds: Sounds, words: np.ndarray, others: np.ndarray) -> np.ndarray:
    found = np.zeros(len(words), np.float32)
    for row in range(len(words)):
        found[row] = likeness(sounds, words[row], others[row])
    return found
