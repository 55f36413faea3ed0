"""The translation table: how often each pair of words was linked, or is guessed to be."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexspark.arrays import joined, paired, run_starts, stable_order, take
from lexspark.scoring.linking.traits import STEMS, Traits

# Links are summed as integers, so that the sum is the same in any order.
ONE_LINK = 1 << 16
# A pair with fewer links than this, or with less of its rarer word's uses, is left out.
_FEWEST_LINKS, LEAST_SHARE = 0.02, 0.003
_LEAST_STEM_SHARE = 0.02


class PairLinks(NamedTuple):
    """A pair is filed under its rarer word, its owner, which keeps every word's list short."""

    owner: np.ndarray
    partner: np.ndarray
    links: np.ndarray

    @classmethod
    def of(cls, one: np.ndarray, other: np.ndarray, links: np.ndarray) -> "PairLinks":
        return cls(np.maximum(one, other), np.minimum(one, other), links)

    @classmethod
    def none(cls) -> "PairLinks":
        return cls(np.zeros(0, np.uint32), np.zeros(0, np.uint32), np.zeros(0, np.int64))

    @classmethod
    def total(cls, pieces: Iterable["PairLinks"]) -> "PairLinks":
        """Each pair once, in order."""
        rows = joined([cls.none(), *pieces])
        order = stable_order(pairs := paired(rows.owner, rows.partner))
        starts = run_starts(pairs[order])[:-1]
        first = order[starts]
        return cls(
            rows.owner[first], rows.partner[first], np.add.reduceat(rows.links[order], starts)
        )

    def worth_keeping(self, traits: Traits) -> "PairLinks":
        least = np.maximum(LEAST_SHARE * traits.uses(self.owner), _FEWEST_LINKS)
        return take(self, self.links > least * ONE_LINK)

    def in_order(self) -> "PairLinks":
        """The order of a word's rows decides the last bits of sums, so it must be fixed."""
        return take(self, stable_order(paired(self.owner, self.partner)))


class LinkTable(NamedTuple):
    """The rows of a key are those from `spans[key, 0]` up to `spans[key, 1]`."""

    spans: np.ndarray
    partners: np.ndarray
    links: np.ndarray
    most_rows: int  # of one key

    @classmethod
    def of(cls, rows: PairLinks, keys: int) -> "LinkTable":
        """From rows in order. Pages that are never touched cost nothing, however many keys."""
        links = (rows.links / ONE_LINK).astype(np.float32)
        most_rows = int(np.diff(run_starts(rows.owner)).max(initial=0))
        return cls(spans_of(rows.owner, keys), rows.partner.copy(), links, most_rows)


def spans_of(owners: np.ndarray, keys: int) -> np.ndarray:
    """For each key, where its run starts and stops among these sorted ones."""
    spans, starts = np.zeros((keys, 2), np.uint32), run_starts(owners)
    spans[owners[starts[:-1]]] = np.stack([starts[:-1], starts[1:]], 1)
    return spans


def stem_table(common: PairLinks, traits: Traits, scale: float) -> LinkTable:
    """The links between stems, filed under both: only a rare word's list is ever read."""
    stems = (traits.stems[common.owner].ravel(), traits.stems[common.partner].ravel())
    pairs = PairLinks.total([PairLinks.of(*stems, common.links.repeat(STEMS))])
    rows = joined([pairs, PairLinks(pairs.partner, pairs.owner, pairs.links)])
    rows = rows._replace(links=rows.links * scale)
    least = np.maximum(_LEAST_STEM_SHARE * traits.stem_uses[rows.owner], _FEWEST_LINKS)
    return LinkTable.of(take(rows, rows.links > least * ONE_LINK).in_order(), len(traits.stem_uses))
