"""What part each word can play in a phrase, from the corpus alone."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexspark.arrays import max_by, places_in_runs, run_starts, sum_by
from lexspark.scoring.counting.vocabulary import Marginals
from lexspark.scoring.linking.sentences import FIRST_KEY, keys_of
from lexspark.scoring.linking.table import ONE_LINK, PairLinks
from lexspark.scoring.linking.traits import COMMON_KEYS, COMMON_WORDS, Traits
from lexspark.text.encoding import matches

# No phrase crosses a stop. A joiner, such as a hyphen that was split off, stands only inside one.
STOP, JOINER, LITTLE, CONTENT = range(4)
LONGEST = 8  # words on either side
_JOINERS = r"^([-'’/・·&]|@-@)$"
# Katakana spells no grammar, so a short and common run of it is cut from longer words: トリ.
_NEVER_LITTLE = r"\pN|^[\p{Katakana}ー]+$"
# A little word has at least this share of the tokens, so it is among so many commonest words.
_LITTLE_SHARE = 4e-4
_CANDIDATES = round(1 / _LITTLE_SHARE)
LITTLE_KEYS = FIRST_KEY + 2 * _CANDIDATES
_FEWEST_USES = 14
_LONG_LITTLE_SHARE = 1e-3  # for a word that is not short
# It is also short, or its links are spread: for 1, 2, ... letters, the most that one stem may have
# of them. A Han character counts as four letters.
_MOST_FOCUS = np.array([0, 0.8, 0.7, 0.55, 0.42, 0.3, 0.25, 0.15])
_ALWAYS_LITTLE_SHARE, _SHORT = 0.008, 3
# No language has so many little words, unless its syllables stand apart, as in Vietnamese or Thai.
# There a word is none if most of its links go to words that are not among the very commonest. One
# that is hardly linked is judged as if this share of its uses were.
_TOO_MANY, _SYLLABLE_LINKS, _LEAST_LINKED = 160, 0.5, 0.25
# A usual partner has this share of a word's uses, over up to so many forms.
_USUAL_PARTNERS, _USUAL_SHARE, _FORMS = 4, 0.1, 4


class Roles(NamedTuple):
    """By key."""

    role: np.ndarray
    # One key for the words that a phrase may vary between: chemin and chemins, que and qu'.
    family: np.ndarray
    usual: np.ndarray  # for the common keys: a row of the families that they usually link to, or 0

    @classmethod
    def of(cls, marginals: Marginals, traits: Traits, common: PairLinks) -> "Roles":
        role = np.where(traits.is_mark, STOP, CONTENT).astype(np.uint8)
        family = np.arange(len(role), dtype=np.uint32)
        focus, is_syllable = _focus(traits, common)
        for side, vocabulary in enumerate(marginals.facing(False)):
            words = vocabulary.words[:COMMON_WORDS]
            keys = keys_of(np.arange(len(words)), side)
            role[keys[matches(words, _JOINERS)]] = JOINER
            first = keys[:_CANDIDATES]
            letters = _letters(words[:_CANDIDATES])
            share = traits.uses(first) / traits.tokens[side]
            is_little = (share >= _LITTLE_SHARE) & (focus[first] < _MOST_FOCUS[letters])
            is_little &= (share >= _LONG_LITTLE_SHARE) | (letters <= _SHORT)
            is_little |= (share >= _ALWAYS_LITTLE_SHARE) & (letters <= _SHORT)
            is_little &= (traits.uses(first) >= _FEWEST_USES) & (role[first] == CONTENT)
            if is_little.sum() > _TOO_MANY:
                is_little &= ~is_syllable[first]
            role[first[is_little & ~matches(words[:_CANDIDATES], _NEVER_LITTLE)]] = LITTLE
            content = keys[role[keys] == CONTENT]
            _, leaders, stem = np.unique(traits.stems[content, 0], True, True)
            family[content] = content[leaders][stem]
            for elided, full in _elisions(words[:_CANDIDATES].to_pylist()):
                family[first[elided]], role[first[elided]] = family[first[full]], role[first[full]]
        return cls(role, family, _usual_partners(traits, common, family))


def _focus(traits: Traits, common: PairLinks) -> tuple[np.ndarray, np.ndarray]:
    """For each of the commonest words, the most of its uses that are linked to any one stem; and
    whether it is linked as a syllable of many words would be.

    Links to the very commonest words say that it is one of their kind, and do not count.
    """
    pieces = [
        PairLinks(own[mine], traits.stems[other[mine], -1], common.links[mine])
        for own, other in (common[:2], common[1::-1])
        for mine in [
            (own < LITTLE_KEYS)
            & (traits.uses(other) < _ALWAYS_LITTLE_SHARE * traits.tokens[other & 1])
        ]
    ]
    by_stem, size = PairLinks.total(pieces), min(LITTLE_KEYS, len(traits.level))
    uses = traits.uses(np.arange(size)) * ONE_LINK
    linked = sum(sum_by(own, common.links, size)[:size] for own in common[:2])
    is_syllable = sum_by(by_stem.owner, by_stem.links, size) > _SYLLABLE_LINKS * np.maximum(
        linked, _LEAST_LINKED * uses
    )
    return max_by(by_stem.owner, by_stem.links, size) / uses, is_syllable


def _usual_partners(traits: Traits, common: PairLinks, family: np.ndarray) -> np.ndarray:
    pieces = [
        PairLinks(own[mine], family[other[mine]], common.links[mine])
        for own, other in (common[:2], common[1::-1])
        for mine in [common.links >= _USUAL_SHARE / _FORMS * ONE_LINK * traits.uses(own)]
    ]
    word, partner, links = PairLinks.total(pieces)
    rows = np.flatnonzero(links >= _USUAL_SHARE * ONE_LINK * traits.uses(word))
    rows = rows[np.lexsort((partner[rows], -links[rows], word[rows]))]
    rank = places_in_runs(run_starts(word[rows]))
    rows, rank = rows[rank < _USUAL_PARTNERS], rank[rank < _USUAL_PARTNERS]
    usual = np.zeros((min(len(family), COMMON_KEYS), _USUAL_PARTNERS), np.uint32)
    usual[word[rows], rank] = partner[rows]
    return usual


def _letters(words: pa.Array) -> np.ndarray:
    han = pc.count_substring_regex(words, r"\p{Han}").to_numpy()
    return np.minimum(pc.utf8_length(words).to_numpy() + 3 * han, len(_MOST_FOCUS) - 1)


def _elisions(words: list[str]) -> list[tuple[int, int]]:
    """Each word that ends in an apostrophe, and the commonest that has a letter there."""
    full = {word[:-1]: n for n, word in reversed(list(enumerate(words))) if word[-1].isalpha()}
    return [
        (n, full[w[:-1]]) for n, w in enumerate(words) if w[1:] and w[-1] in "'’" and w[:-1] in full
    ]
