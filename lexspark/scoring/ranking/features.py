"""The signs by which a translation is ranked, and by which its chance of being right is judged."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexspark.arrays import distinct, max_by, paired, sum_by
from lexspark.scoring.linking.table import ONE_LINK

SIDES = ("source", "target")
Features = dict[str, np.ndarray]
# The links of a word at which all signs but its links count half. Past a hundred, a word's
# translations come in order of use, unless they run close.
_FADE = 50.0
_VOUCHING_FADE = 12.0  # the same for an entry's own links, in its confidence
_STEM_LETTERS = 4


class Facing(NamedTuple):
    """Candidates as one direction sees them. The head is the unit that gets the entry."""

    table: pa.Table
    sides: tuple[str, ...]  # the head's, and the other's
    head: np.ndarray  # its place in code-point order
    links: np.ndarray
    total: np.ndarray  # all the head's links
    pairs: int  # N

    @classmethod
    def of(cls, table: pa.Table, reverse: bool, pairs: int, head: np.ndarray) -> "Facing":
        sides, links = SIDES[:: -1 if reverse else 1], links_of(table, reverse)
        return cls(table, sides, head, links, sums_of_links(head, links), pairs)

    def only(self, rows: np.ndarray) -> "Facing":
        head, links, total = self.head[rows], self.links[rows], self.total[rows]
        return self._replace(table=self.table.take(rows), head=head, links=links, total=total)

    @property
    def has_phrase(self) -> np.ndarray:
        return self.column("{0}_is_phrase") + self.column("{1}_is_phrase") > 0

    def column(self, name: str) -> np.ndarray:
        """In a name, {0} stands for the head's side and {1} for the other's."""
        return self.table[name.format(*self.sides)].to_numpy().astype(float)

    def sentences(self, side: str) -> np.ndarray:
        """Of the unit on side {0} or {1}, with repeats discounted as they are in its links."""
        return np.maximum(
            self.column(side + "_count") * self.column(side + "_word_weight"), self.links
        )

    @property
    def meetings(self) -> np.ndarray:
        return np.minimum.reduce(
            [self.column("count"), self.sentences("{0}"), self.sentences("{1}")]
        )

    def wholes(self) -> np.ndarray:
        """The row of the head's most linked phrase, for each piece of that phrase; or else -1."""
        rows = np.flatnonzero(self.column("{1}_is_phrase"))
        bits = self.table[f"{self.sides[1]}_word_bits"].to_numpy()
        listed = self.column("{0}_listed_links")  # which have seen all the occurrences together
        rows = rows[np.lexsort((bits[rows], self.links[rows], listed[rows]))]
        whole = np.full(self.head.max(initial=0) + 1, -1)
        whole[self.head[rows]] = rows  # the last one stays
        whole = whole[self.head]
        return np.where((bits & ~bits[whole] == 0) & (bits != bits[whole]), whole, -1)

    @property
    def fade(self) -> np.ndarray:
        return 1 / (1 + (self.total / _FADE) ** 2)


def links_of(table: pa.Table, reverse: bool) -> np.ndarray:
    """A phrase may have been credited and listed for the same occurrences."""
    return np.maximum(
        *(table[name].to_numpy() for name in ("links", f"{SIDES[reverse]}_listed_links"))
    )


def places_of(texts: pa.ChunkedArray) -> np.ndarray:
    found, which = distinct(texts.combine_chunks())
    return pc.rank(found).to_numpy().astype(np.int32)[which] - 1


def prior_features(rows: Facing) -> Features:
    """What speaks for a translation besides its links. It fades as they accumulate."""
    links, count, others = rows.links, rows.meetings, rows.sentences("{1}")
    stems = distinct(
        pc.utf8_slice_codeunits(rows.table[rows.sides[1]], 0, _STEM_LETTERS).combine_chunks()
    )
    with_stem = distinct(pa.array(paired(rows.head, stems[1])))[1]
    is_copy = pc.equal(rows.table["source"], rows.table["target"]).to_numpy()
    is_word = rows.column("{1}_is_phrase") == 0
    word_count, length = rows.column("{1}_word_count"), rows.column("{1}_word_length")
    stems_agree = np.sqrt(rows.column("{0}_stem_1")) + np.sqrt(rows.column("{1}_stem_0"))
    return {
        "log_links": np.log(links),
        "linked_when_met": np.log(np.minimum(links / count, 1)),
        "share_of_other": np.log(np.minimum(links / others, 1) + 0.01),
        "other_is_common": np.log(word_count * rows.column("{1}_word_weight") / rows.pairs + 0.003),
        "other_sentences": np.log(others + 0.1),
        "other_is_unique": word_count == 1,
        "firmness": rows.column("firmness"),
        "met_share": np.log(np.minimum(count / rows.sentences("{0}"), 1)),
        "is_short": 1 / pc.binary_length(rows.table[rows.sides[1]]).to_numpy(),
        "length_gap": np.log(length / rows.column("{0}_word_length")) ** 2,
        "longer_form": is_word & (1 / length < max_by(with_stem, 1 / length)[with_stem]),
        "rarer_than_head": np.maximum(np.log(rows.sentences("{0}") / others), 0),
        "likeness": rows.column("likeness"),
        "stray_copy": is_copy * (1 - links / rows.total),
        "phrase_seen_once": ~is_word & (count == 1),
        "endings": rows.column("endings"),
        "other_forms": np.log(sums_of_links(with_stem, links) / rows.total),
        "head_long_stem": np.sqrt(rows.column("{0}_stem_0")),
        "head_short_stem": np.sqrt(rows.column("{0}_stem_1")),
        "other_long_stem": np.sqrt(rows.column("{1}_stem_0")),
        "other_short_stem": np.sqrt(rows.column("{1}_stem_1")),
        "stems_for_few_links": stems_agree / (1 + links / 2),
        "common_for_few_links": np.log(others + 0.1) / (1 + rows.total / 4),
    }


def confidence_features(rows: Facing, prior: Features, score: np.ndarray) -> Features:
    links, heads = rows.links, rows.sentences("{0}")
    best = max_by(rows.head, score)[rows.head]
    # Spelling, stems and endings vouch for an entry until its own links do.
    faded = {name: prior[name] / (1 + links / _VOUCHING_FADE) for name in _VOUCHING}
    return faded | {
        "attested": links / (links + 3),
        "well_attested": links / (links + 30),
        "linked_when_met": np.minimum(links / (rows.meetings + 0.5), 1),
        "share": np.sqrt(np.minimum(links / np.maximum(rows.total, heads / 2), 1)),
        "share_of_sentences": np.sqrt(np.minimum(links / (heads + 1), 1)),
        "share_of_other": np.sqrt(np.minimum(links / (rows.sentences("{1}") + 1), 1)),
        "near_best": score / best,
        "is_best": score == best,
        "other_is_common": prior["other_is_common"] * (1 - links / rows.total),
        "other_forms": np.exp(prior["other_forms"]),
        "stray_copy": prior["stray_copy"],
    }


_VOUCHING = (
    "firmness",
    "likeness",
    "endings",
    "head_long_stem",
    "head_short_stem",
    "other_long_stem",
    "other_short_stem",
)


def sums_of_links(groups: np.ndarray, links: np.ndarray) -> np.ndarray:
    """For each row, its group's links. In fixed point, so that their order does not matter."""
    return sum_by(groups, links * ONE_LINK, 0)[groups] / ONE_LINK
