"""The languages of a corpus, learnt from a sample of it, and the pairs that are in the wrong ones.

Each language is a bag of words that falls back on spelling. Only a side's own words count, never
those that the other side has too, so names, numbers and quoted code say nothing. Evidence is the
natural logarithm of odds.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexspark.corpus.reasons import CODES, COPY, FOREIGN, GARBLED, SWAPPED
from lexspark.scoring.screening.code_pages import find_stand_ins, misreading
from lexspark.scoring.screening.letters import learn_letters, spelling_chances
from lexspark.scoring.screening.sample import Sample
from lexspark.scoring.screening.strangers import find_strangers
from lexspark.scoring.screening.words import Ragged, own_words, quoted_prose
from lexspark.text.hashes import word_hashes

# Four languages are modelled: those of the two sides, and on each side all others together.
_SOURCE, _TARGET, _STRANGERS = 0, 1, 2
_FEWEST_PAIRS = 50
_SWAP_STEPS, _REFITS = 3, 2
_UNSEEN = 0.1  # swapped pairs that a sample without any is taken to hold
_MOST_EVIDENCE = 4.0  # from one word
_MARGIN = 2.5  # beyond the odds that the sample gives a fault
_SURE, _SURE_A_WORD = 10.0, 1.5  # for the faults that the sample gives no odds
_NEAR_COPY = 0.75  # of the words of each side
# The sides are two languages if this share of the recurring words, by use, keeps to one side.
_TWO_LANGUAGES, _RECURRING, _STRAY_USES = 0.45, 5, 0.05


class Evidence(NamedTuple):
    """What each word of some list says."""

    for_target: np.ndarray  # against the source language
    for_strangers: tuple[np.ndarray, np.ndarray]  # on each side, against that side's language
    for_misreading: list[np.ndarray]


class _Swaps(NamedTuple):
    sides_differ: bool
    odds: float
    in_place: list[np.ndarray]  # for each side, the sentences that are not in the other's language


class LanguageModels(NamedTuple):
    hashes: np.ndarray  # of the words that a language used more than once, in order
    later_uses: np.ndarray  # by word and language: uses after the first
    types: np.ndarray
    tokens: np.ndarray
    letters: np.ndarray
    sides_differ: bool
    swapped_odds: float
    stranger_odds: np.ndarray
    stand_ins: tuple[dict[str, str], ...] = ()

    def evidence(self, words: pa.Array) -> Evidence:
        hashes = word_hashes(words)
        place = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        uses = self.later_uses[place] * (self.hashes[place] == hashes)[:, None]
        spelt = spelling_chances(self.letters, words)
        logs = np.log((uses + (self.types + 1) * spelt) / (self.tokens + 1))

        def odds(language: int, against: int) -> np.ndarray:
            return (logs[:, language] - logs[:, against]).clip(-_MOST_EVIDENCE, _MOST_EVIDENCE)

        source, target = (odds(_STRANGERS + side, side) for side in (_SOURCE, _TARGET))
        misread = [misreading(words, letters) for letters in self.stand_ins]
        return Evidence(odds(_TARGET, _SOURCE) * self.sides_differ, (source, target), misread)

    def reasons(self, evidence: Evidence, codes: Ragged) -> np.ndarray:
        """The code of each pair's reason, or 0."""
        own = own_words(codes)
        misplaced, lengths = _misplaced(own, evidence.for_target), own.lengths.reshape(-1, 2).T
        is_copy = _is_near_copy(quoted_prose(codes), lengths, misplaced, evidence.for_target)
        is_swapped = _is_swapped(misplaced, self.swapped_odds)
        is_foreign = _is_sure(misplaced, lengths).any(0)
        for side in np.flatnonzero(np.isfinite(self.stranger_odds)):
            strange = own.add_up(_sides(own)[side], evidence.for_strangers[side])
            is_foreign |= strange + self.stranger_odds[side] > _MARGIN
        is_garbled = np.zeros(len(is_copy), bool)
        for rows, worth in zip(_sides(own), evidence.for_misreading, strict=True):
            if worth.any():
                is_garbled |= own.add_up(rows, worth) > 0
        reasons = [CODES[reason] for reason in (COPY, SWAPPED, FOREIGN, GARBLED)]
        return np.select([is_copy, is_swapped, is_foreign, is_garbled], reasons).astype(np.uint8)


def learn_languages(sample: Sample) -> LanguageModels | None:
    """None if the sample is too small to tell."""
    own, width = sample.own, len(sample.words)
    if len(sample.families) < _FEWEST_PAIRS or not width:
        return None
    swaps = _find_swaps(own, width)
    strangers = [find_strangers(own, rows, width) for rows in swaps.in_place]
    languages = _fitted(sample, swaps, strangers)
    # The search saw only the words that recur. Spelling places the other sentences.
    for _ in range(_REFITS if any(map(len, strangers)) else 0):
        evidence = languages.evidence(sample.words).for_strangers
        sides = zip(swaps.in_place, evidence, languages.stranger_odds, strict=True)
        strangers = [rows[own.add_up(rows, worth) + odds > 0] for rows, worth, odds in sides]
        languages = _fitted(sample, swaps, strangers)
    uses = (own.tally(rows, width) for rows in swaps.in_place)
    return languages._replace(stand_ins=tuple(find_stand_ins(sample.words, side) for side in uses))


def _fitted(sample: Sample, swaps: _Swaps, strangers: list[np.ndarray]) -> LanguageModels:
    everyone, strange = (
        np.stack([sample.own.tally(rows, len(sample.words)) for rows in sides], 1)
        for sides in (swaps.in_place, strangers)
    )
    counts = np.hstack([everyone - strange, strange])
    # Without a word's first use, a sentence of the sample is no witness for itself.
    later_uses = np.maximum(counts - 1, 0).astype(np.float32)
    is_known = later_uses.any(1)
    is_known[0] = True  # so that there is always something to search
    with np.errstate(divide="ignore"):
        stranger_odds = np.log(np.array([*map(len, strangers)]) / len(sample.families))
    return LanguageModels(
        hashes=word_hashes(sample.words)[is_known],
        later_uses=later_uses[is_known],
        types=np.count_nonzero(counts, axis=0),
        tokens=counts.sum(0),
        letters=learn_letters(sample.words, counts > 0),
        sides_differ=swaps.sides_differ,
        swapped_odds=swaps.odds,
        stranger_odds=stranger_odds,
    )


def _find_swaps(own: Ragged, width: int) -> _Swaps:
    """Hard EM: count each side's words, turn round the pairs that fit better so, count again."""
    sides = _sides(own)
    is_swapped = np.zeros(len(sides[0]), bool)
    for _ in range(_SWAP_STEPS):
        source, target = (own.tally(rows ^ is_swapped, width) for rows in sides)
        odds = (target + 1) / (source + 1) * (source.sum() + width) / (target.sum() + width)
        misplaced = _misplaced(own, np.log(odds).clip(-_MOST_EVIDENCE, _MOST_EVIDENCE))
        is_swapped = _is_swapped(misplaced, 0)
    is_in_place = ~is_swapped & (misplaced <= _MARGIN)
    in_place = [rows[kept] for rows, kept in zip(sides, is_in_place, strict=True)]
    counts = np.stack([own.tally(rows, width) for rows in in_place])
    uses = counts.sum(0) * (counts.sum(0) >= _RECURRING)
    if uses[counts.min(0) < _STRAY_USES * uses].sum() <= _TWO_LANGUAGES * uses.sum():
        return _Swaps(False, -np.inf, list(sides))
    return _Swaps(True, np.log((is_swapped.sum() + _UNSEEN) / len(is_swapped)), in_place)


def _sides(sentences: Ragged) -> tuple[np.ndarray, np.ndarray]:
    count = len(sentences.offsets) - 1
    return np.arange(0, count, 2), np.arange(1, count, 2)


def _misplaced(own: Ragged, for_target: np.ndarray) -> np.ndarray:
    """For each side and pair, the evidence that it is in the language of the other side."""
    source, target = (own.add_up(rows, for_target) for rows in _sides(own))
    return np.stack([source, -target])


def _is_swapped(misplaced: np.ndarray, odds: float) -> np.ndarray:
    return (misplaced.min(0) > 0) & (misplaced.sum(0) + odds > _MARGIN)


def _is_sure(evidence: np.ndarray, words: np.ndarray) -> np.ndarray:
    return evidence > np.maximum(_SURE, _SURE_A_WORD * words)


def _is_near_copy(
    quoted: Ragged, own_lengths: np.ndarray, misplaced: np.ndarray, for_target: np.ndarray
) -> np.ndarray:
    """Nearly all is on both sides and in one language, and nothing in the other was added."""
    shared, said = quoted.lengths[::2], quoted.add_up(_sides(quoted)[_SOURCE], for_target)
    is_untranslated = np.where(said > 0, misplaced[_SOURCE], misplaced[_TARGET]) >= 0
    is_nearly_all = shared >= _NEAR_COPY * (shared + own_lengths.max(0))
    return is_nearly_all & _is_sure(np.abs(said), shared) & is_untranslated
