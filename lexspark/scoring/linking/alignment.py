"""The links of the last pass, kept small, for phrases and entries to be taken from."""

from typing import NamedTuple

import numpy as np

from lexspark.arrays import starts_of
from lexspark.compiled import inline, kernel
from lexspark.scoring.linking.links import EVIDENCE, OF_SOURCE, OF_TARGET, WEIGHT, Linker, Links
from lexspark.scoring.linking.pairing import MISPAIRED, pair_scores
from lexspark.scoring.linking.repeats import is_original, originals
from lexspark.scoring.linking.sentences import Sentences

CERTAIN = 255  # a posterior of 1
# An anchor is a link that is the strongest of both its words, and has this mean posterior.
_ANCHOR = 0.4
# The HMMs pair off leftover words by their places alone. An anchor is firm only if its cell has
# this weight: if the rest of the corpus, or spelling, vouches for it.
_VOUCHED = 0.01
LOOSE, FIRM = 1, 2
# A loose link of two words that were never linked elsewhere is noise, unless its posteriors add up
# to this.
_STRAY = 0.5
# The columns of the array that `find_anchors` fills, for each side and place.
PARTNER, STRENGTH, OWN_POSTERIOR, ANCHOR = range(4)


class Alignment(NamedTuple):
    """The links of pair k are those from `spans[k, 0]` up to `spans[k, 1]`."""

    sentences: Sentences
    spans: np.ndarray
    places: np.ndarray
    # By link: the source word's and the target word's, of CERTAIN; and LOOSE or FIRM.
    posteriors: np.ndarray
    is_mispaired: np.ndarray

    @classmethod
    def of(cls, sentences: Sentences, linker: Linker) -> "Alignment":
        none = np.zeros(0, int), np.zeros((0, 2), "u2"), np.zeros((0, 3), "u1"), np.zeros(0)
        pieces: list[tuple] = [none]
        original = originals(sentences, is_used := sentences.weights > 0)
        for links in linker.link(sentences, is_used & is_original(original)):
            scores = pair_scores(links, sentences, linker.model, linker.traits)
            pieces.append((*_worth_keeping(links), scores))
        sizes, places, posteriors, scores = map(np.concatenate, zip(*pieces, strict=True))
        starts = starts_of(sizes).astype(np.uint32)
        spans = np.stack([starts[original], starts[original + 1]], 1)
        return cls(sentences, spans, places, posteriors, scores[original] < MISPAIRED)

    def scratch(self) -> np.ndarray:
        """For `find_anchors`."""
        return np.zeros((2, self.sentences.longest() + 1, 4), np.int16)


@kernel
def _worth_keeping(links: Links) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many links each pair keeps, their places, and their posteriors in bytes."""
    sizes, values, n = np.zeros(len(links.starts) - 1, np.int64), links.values, np.uint64(0)
    places, found = np.empty((len(values), 2), np.uint16), np.empty((len(values), 3), np.uint8)
    for pair in range(len(sizes)):
        for link in range(np.uint64(links.starts[pair]), np.uint64(links.starts[pair + 1])):
            for side in range(2):
                places[n, side] = links.places[link, side]
                found[n, side] = values[link, side] * np.float32(CERTAIN) + np.float32(0.5)
            is_firm = values[link, WEIGHT] > _VOUCHED
            is_strong = values[link, OF_SOURCE] + values[link, OF_TARGET] >= _STRAY
            is_kept = is_firm | is_strong | (values[link, EVIDENCE] > 0)
            found[n, 2] = FIRM if is_firm else LOOSE
            sizes[pair] += is_kept
            n += np.uint64(is_kept)
    return sizes, places[:n], found[:n]


@kernel
def linked_words(alignment: Alignment, is_mark: np.ndarray) -> np.ndarray:
    """For each pair that is used: about how many of its words have a firm link, and its words."""
    sentences = alignment.sentences
    keys, offsets, weights = sentences.keys, sentences.offsets, sentences.weights
    counts, n = np.zeros((2, len(weights)), np.int64), 0
    for pair in range(len(weights)):
        firm = words = 0
        for link in links_of(alignment, pair):
            is_word = not is_mark[keys[offsets[0, pair] + alignment.places[link, 0]]]
            firm += is_word & (
                2 * min(alignment.posteriors[link, 0], alignment.posteriors[link, 1]) > CERTAIN
            )
        for side in range(2):
            for at in range(np.uint64(offsets[side, pair]), np.uint64(offsets[side, pair + 1])):
                words += not is_mark[keys[at]]
        counts[0, n], counts[1, n] = (
            min(2 * firm, words) * (not alignment.is_mispaired[pair]),
            words,
        )
        n += weights[pair] > 0
    return counts[:, :n]


@inline
def links_of(alignment: Alignment, pair: int) -> range:
    return range(np.uint64(alignment.spans[pair, 0]), np.uint64(alignment.spans[pair, 1]))


@inline
def find_anchors(alignment: Alignment, pair: int, best: np.ndarray) -> None:
    """Note each word's strongest link. Its strength is the sum of the two posteriors."""
    offsets, places, posteriors = (
        alignment.sentences.offsets,
        alignment.places,
        alignment.posteriors,
    )
    for side in range(2):
        for place in range(np.uint64(offsets[side, pair + 1] - offsets[side, pair])):
            best[side, place, PARTNER] = -1
            best[side, place, STRENGTH] = best[side, place, OWN_POSTERIOR] = 0
            best[side, place, ANCHOR] = 0
    links = links_of(alignment, pair)
    for link in links:
        strength = np.int16(posteriors[link, 0]) + np.int16(posteriors[link, 1])
        for side in range(2):
            place = places[link, side]
            if strength > best[side, place, STRENGTH]:
                best[side, place, PARTNER] = places[link, 1 - side]
                best[side, place, STRENGTH] = strength
                best[side, place, OWN_POSTERIOR] = posteriors[link, side]
    for link in links:
        i, j = places[link, 0], places[link, 1]
        is_mutual = (best[0, i, PARTNER] == j) & (best[1, j, PARTNER] == i)
        if is_mutual & (best[0, i, STRENGTH] > 2 * CERTAIN * _ANCHOR):
            best[0, i, ANCHOR] = best[1, j, ANCHOR] = posteriors[link, 2]
