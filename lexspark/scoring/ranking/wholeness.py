"""Whether the two sides of a pair with a phrase say the same: no word too many, and none cut off.

A dictionary cannot teach this, since it lists no fragments: sur la scène = scene.
"""

import math

import numpy as np

from lexspark.compiled import Int, inline, loop
from lexspark.scoring.linking.table import ONE_LINK, PairLinks
from lexspark.scoring.linking.traits import COMMON_KEYS, USES_AT_LEVEL, Traits
from lexspark.scoring.phrases.credits import NO_EXAMPLE
from lexspark.scoring.phrases.sides import Units
from lexspark.scoring.ranking.features import SIDES, Facing, Features

# What the words of one side show, each from 0 to 1:
SIGNS = (
    "edge_is_loose",  # the first or last is seldom linked to the other side, even in this pair
    "is_stranger",  # one of them has no partner there that it has elsewhere
    "opens_idly",  # the first is such a word, and a common one
    "least_explained",  # of any one's uses, the lowest share that is linked to the other side
    "most_explained",
    "has_more_words",
)
_FULL = 255  # they are kept as bytes, since every candidate is shuffled with them
_COMMON_SHARE = 0.002  # of the tokens, at which a word counts as half common


def sign_columns(
    sides: list[Units], counts: np.ndarray, common: PairLinks, traits: Traits
) -> dict[str, np.ndarray]:
    """All 0 for a pair of words. `counts` are of the sentence pairs that each one stands in."""
    rows = np.flatnonzero(sides[0].is_phrase | sides[1].is_phrase)
    columns: dict[str, np.ndarray] = {}
    for name, own, other in zip(SIDES, sides, sides[::-1], strict=True):
        found = np.zeros((len(SIGNS), len(counts)), np.uint8)
        _signs(own.keys, own.starts, other.keys, other.starts, rows, counts, common, traits, found)
        columns |= {f"{name}_word_{sign}": row for sign, row in zip(SIGNS, found, strict=True)}
    return columns


def wholeness_features(rows: Facing) -> Features:
    """Of rows that have a phrase."""
    head, other = (_of_side(rows, *sides) for sides in (("{0}", "{1}"), ("{1}", "{0}")))
    lengths = np.log(rows.column("{0}_word_length") / rows.column("{1}_word_length"))
    links, credited = rows.links, rows.column("links")
    # An idiom looks like a word and a stray, but its pattern has passed its tests many times over.
    is_proven = credited / (credited + 30)
    return {name: head[name] + other[name] for name in head} | {
        "head_opens_idly": head["opens_idly"],
        "length_gap": abs(lengths),
        "length_gap_squared": np.minimum(lengths**2, 2),
        "is_proven": is_proven,
        "proven_opens_idly": is_proven * (head["opens_idly"] + other["opens_idly"]),
        "attested": links / (links + 3),
        "linked_when_met": np.minimum(links / (rows.meetings + 0.5), 1),
        "has_one_setting": rows.table["example_1"].to_numpy() == NO_EXAMPLE,
        "is_doubtful": rows.column("is_doubtful"),
    }


def _of_side(rows: Facing, own: str, other: str) -> Features:
    def sign(side: str, name: str) -> np.ndarray:
        return rows.column(f"{side}_word_{name}") / _FULL

    count, others, rarest = (rows.column(f"{n}_count") for n in (own, other, f"{own}_word"))
    is_phrase = rows.column(f"{own}_is_phrase")
    # A phrase whose translation mostly occurs without it is likely a word and its neighbour.
    outnumbered = is_phrase * np.log(np.maximum(others / count, 1))
    uneven = sign(own, "most_explained") - sign(own, "least_explained")
    return {
        "edge_is_loose": sign(own, "edge_is_loose"),
        "is_stranger": sign(own, "is_stranger"),
        "opens_idly": sign(own, "opens_idly") * sign(other, "least_explained"),
        "outnumbered": outnumbered,
        "outnumbered_and_uneven": np.sqrt(outnumbered) * uneven,
        "longer_and_uneven": sign(own, "has_more_words") * uneven,
        "rarest_word_would_do": is_phrase * np.minimum(others / rarest, 1),
        "share_of_rarest_word": is_phrase * np.sqrt(np.minimum(count / rarest, 1)),
    }


@loop
def _signs(
    keys: np.ndarray,
    starts: np.ndarray,
    other_keys: np.ndarray,
    other_starts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    common: PairLinks,
    traits: Traits,
    found: np.ndarray,
) -> None:
    for row in rows:
        partners, count = other_keys[other_starts[row] : other_starts[row + 1]], max(counts[row], 1)
        words, least, most = 0, 1.0, 0.0
        first = last = stranger = idle = 0.0
        for at in range(starts[row], starts[row + 1]):
            if traits.is_mark[keys[at]]:
                continue
            uses = USES_AT_LEVEL[traits.level[keys[at]]]
            links, bond = _ties(keys[at], partners, count, common, traits)
            last, explained = 1 - _root(links / count), _root(links / uses)
            least, most = min(least, explained), max(most, explained)
            stranger = max(stranger, (1 - bond) ** 2)
            if not words:
                commonness = uses / (uses + _COMMON_SHARE * traits.tokens[keys[at] & 1])
                first, idle = last, commonness * (1 - bond)
            words += 1
        others = 0
        for partner in partners:
            others += not traits.is_mark[partner]
        if words > 1:
            found[0, row], found[1, row] = _FULL * max(first, last), _FULL * stranger
            found[2, row] = _FULL * idle
        found[3, row], found[4, row] = _FULL * min(least, most), _FULL * most
        found[5, row] = _FULL * (words > others)


@inline
def _ties(
    word: Int, partners: np.ndarray, count: Int, common: PairLinks, traits: Traits
) -> tuple[float, float]:
    """A word's links to all these, and its closest bond with one, from 0 to 1."""
    total = bond = 0.0
    for partner in partners:
        links = count / len(partners)  # a guess, where the rows are not shared
        if max(word, partner) < COMMON_KEYS:
            links = _links(common, max(word, partner), min(word, partner))
        if not traits.is_mark[partner]:
            uses = USES_AT_LEVEL[min(traits.level[word], traits.level[partner])]
            total, bond = total + links, max(bond, links / uses)
    return total, _root(bond)


@inline
def _links(rows: PairLinks, owner: Int, partner: Int) -> float:
    """By bisection, since an index would cost each shard as much as the table is long."""
    low, high = 0, len(rows.owner)
    while low < high:
        middle = (low + high) // 2
        if (rows.owner[middle], rows.partner[middle]) < (owner, partner):
            low = middle + 1
        else:
            high = middle
    is_there = low < len(rows.owner) and rows.owner[low] == owner and rows.partner[low] == partner
    return rows.links[low] / ONE_LINK if is_there else 0.0


@inline
def _root(share: float) -> float:
    return math.sqrt(min(share, 1.0))
