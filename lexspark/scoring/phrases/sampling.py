"""Which uses of a word are looked at for phrases: all of a rare word's, and some of the others'."""

from typing import NamedTuple

import numpy as np

from lexspark.compiled import Int, inline
from lexspark.scoring.linking.alignment import ANCHOR, PARTNER
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.traits import USES_AT_LEVEL, Traits
from lexspark.scoring.phrases.roles import CONTENT, JOINER, LITTLE, Roles

_FEWEST_USES, _FEWEST_USES_WITH_TERMS = 3.7, 1.7  # about four, and two
# A word gets this many windows, if it has the uses; and in proportion more where a side has fewer
# tokens than a large corpus, since there they cost little. Those of a common word grow as a root.
_FEWEST_WINDOWS, _FEWEST_WINDOWS_WITH_TERMS, _LARGE_CORPUS, _ROOT_BEYOND = 16, 32, 2e7, 3
# A name or a term may be made of well-used words, and yet stand in only three sentences.
_TIMES_FOR_A_COMPOUND = 8


class Sampling(NamedTuple):
    """By level, the chance that a use of a word gets a window."""

    levels: np.ndarray  # by key
    chance: np.ndarray
    in_compound: np.ndarray  # if it has a content word or a joiner beside it
    takes_content: bool  # whether a window has content words other than its owner

    @classmethod
    def of(cls, traits: Traits, terms: bool) -> "Sampling":
        fewest = _FEWEST_WINDOWS_WITH_TERMS if terms else _FEWEST_WINDOWS
        floor = fewest * max(_LARGE_CORPUS / traits.tokens.mean(), 1)
        wanted = np.maximum(floor, np.sqrt(USES_AT_LEVEL * fewest) / _ROOT_BEYOND)
        is_recurring = np.greater(USES_AT_LEVEL, _FEWEST_USES_WITH_TERMS if terms else _FEWEST_USES)
        chance, in_compound = (
            np.minimum(each / USES_AT_LEVEL, 1) * is_recurring
            for each in (wanted, np.maximum(wanted, _TIMES_FOR_A_COMPOUND * floor))
        )
        return cls(traits.level, chance, in_compound, terms)


@inline
def chance_at(
    sentences: Sentences,
    pair: int,
    side: int,
    place: Int,
    best: np.ndarray,
    roles: Roles,
    sampling: Sampling,
) -> float:
    keys, offsets, levels = sentences.keys, sentences.offsets, sampling.levels
    word = keys[np.uint64(offsets[side, pair] + place)]
    chance = sampling.chance[levels[word]] * (roles.role[word] >= LITTLE)
    if (
        sampling.takes_content
        and 0 < chance < 1
        and _is_in_compound(sentences, pair, side, place, roles)
    ):
        chance = sampling.in_compound[levels[word]]
        if best[side, place, ANCHOR]:  # common characters may face a rare word
            partner = keys[np.uint64(offsets[1 - side, pair] + best[side, place, PARTNER])]
            chance = max(chance, sampling.in_compound[levels[partner]])
    return chance


@inline
def _is_in_compound(sentences: Sentences, pair: int, side: int, place: Int, roles: Roles) -> bool:
    keys, at, found = sentences.keys, sentences.offsets[side, pair] + place, False
    for near in at - 1, at + 1:
        if sentences.offsets[side, pair] <= near < sentences.offsets[side, pair + 1]:
            key = keys[np.uint64(near)]
            is_part = (roles.role[key] == CONTENT) | (roles.role[key] == JOINER)
            found |= is_part & (key <= keys[np.uint64(at)])
    return found and roles.role[keys[np.uint64(at)]] == CONTENT
