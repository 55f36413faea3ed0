"""From posteriors to the links that a person would draw.

The two HMMs give each word one partner at most. People also join a compound to both its parts,
and an auxiliary to its verb. So each likely cell, and each cell beside one, is judged by its
surroundings.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexspark.arrays import starts_of
from lexspark.compiled import inline, loop
from lexspark.scoring.linking.links import EVIDENCE, LIKENESS, WEIGHT, Links, agreement
from lexspark.scoring.linking.model import Model
from lexspark.scoring.linking.sentences import FIRST_KEY, Sentences
from lexspark.scoring.linking.traits import USES_AT_LEVEL, Traits
from lexspark.scoring.network import Network

_OF_CELL = (
    *("agreement", "likeness", "log_weight", "evidence"),
    *("diagonal_before", "diagonal_after", "diagonal_two_away", "other_diagonal"),
)
_OF_WORD = ("commonness", "unlinked", "is_mark", "rarity", "length")
_OF_NEIGHBOUR = _OF_WORD[:3]
# Once for the source's word and once for the target's.
_OF_SIDE = (
    *("posterior", "chooses_others", "chosen_by_others", "agrees_elsewhere"),
    *("previous_here", "next_here", "second_previous_here", "second_next_here"),
    *("previous_linked", "next_linked", "chooses_previous", "chooses_next", "skewed_diagonal"),
    *_OF_WORD,
    *(f"{where}_{name}" for where in ("previous", "next") for name in _OF_NEIGHBOUR),
)
FEATURES = (*_OF_CELL, *(f"{side}_{name}" for side in ("source", "target") for name in _OF_SIDE))
_CELL_FEATURES, _SIDE_FEATURES = len(_OF_CELL), len(_OF_SIDE)

LINKED = 0.45  # error rates are least a little under even odds
_LIKELY, _HAS_NEIGHBOURS = 0.1, 0.3
_TAKEN = 0.5  # two words that each agree so well with others are never joined for being neighbours
_MARGIN = 2
_CELLS_AT_ONCE = 1 << 14
_COMMON_SHARE = 1e-4  # of all tokens: any rarer word has a commonness of 0


class Surroundings(NamedTuple):
    """Cells in order of pair, source place and target place."""

    pair: np.ndarray
    places: np.ndarray
    features: np.ndarray


class Decoded(NamedTuple):
    """The links of pair k are those from `starts[k]` up to the next."""

    starts: np.ndarray
    places: np.ndarray
    strengths: np.ndarray


def decode(links: Links, sentences: Sentences, model: Model, traits: Traits) -> Decoded:
    network, found = Network.fitted("links", FEATURES), []
    for pair, places, features in surroundings(links, sentences, model, traits):
        strengths = network.chances(features)
        kept = np.flatnonzero(strengths > LINKED)
        found.append((pair[kept], places[kept], strengths[kept]))
    pair, places, strengths = map(np.concatenate, zip(*found, strict=True))
    return Decoded(starts_of(np.bincount(pair, None, len(links.starts) - 1)), places, strengths)


def surroundings(
    links: Links, sentences: Sentences, model: Model, traits: Traits
) -> Iterator[Surroundings]:
    """The cells worth judging, some at a time. Each `Surroundings` is overwritten by the next."""
    pairs = len(links.starts) - 1
    width = sentences.longest(links.first, pairs) + 2 * _MARGIN
    room = _CELLS_AT_ONCE + 5 * int(np.diff(links.starts).max())
    cells = Surroundings(
        np.empty(room, np.int32),
        np.empty((room, 2), np.uint16),
        np.empty((room, len(FEATURES)), np.float32),
    )
    share = USES_AT_LEVEL / traits.tokens[:, None] / _COMMON_SHARE
    rarity = np.broadcast_to(np.maximum(USES_AT_LEVEL, 1) ** -0.5, share.shape)
    by_level = np.stack([np.log(np.maximum(share, 1)) / 5, rarity], 2)
    scratch = np.zeros((width * width, 3), np.float32), np.zeros((2, width, 8), np.float32)
    numbers, done = np.zeros(width * width, np.int32), 0
    while done < pairs:
        words = traits, by_level, model.unlinked
        done, n = _describe(links, done, sentences, *words, *scratch, numbers, cells)
        yield Surroundings(*(column[:n] for column in cells))


@loop
def _describe(
    links: Links,
    done: int,
    sentences: Sentences,
    traits: Traits,
    by_level: np.ndarray,
    unlinked: np.ndarray,
    grid: np.ndarray,
    words: np.ndarray,
    numbers: np.ndarray,
    cells: Surroundings,
) -> tuple[int, int]:
    """`grid` holds the two posteriors and their agreement, with a margin all round. `words` holds
    the traits of each word and its sums of those three. `numbers` holds a cell's link plus 2, or 1.
    """
    n, offsets = 0, sentences.offsets
    while done + 1 < len(links.starts) and n < _CELLS_AT_ONCE:
        pair = links.first + done
        if links.starts[done] == links.starts[done + 1]:
            done += 1
            continue
        height = offsets[0, pair + 1] - offsets[0, pair]
        width = offsets[1, pair + 1] - offsets[1, pair]
        stride = width + 2 * _MARGIN
        grid[: (height + 2 * _MARGIN) * stride] = 0
        numbers[: (height + 2 * _MARGIN) * stride] = 0
        for side in range(2):
            size = width if side else height
            words[side, : size + 2 * _MARGIN] = 0
            for place in range(size):
                key, word = (
                    sentences.keys[offsets[side, pair] + place],
                    words[side, place + _MARGIN],
                )
                word[0], word[3] = by_level[side, traits.level[key]]
                word[1], word[2] = unlinked[side, traits.kind[key]], traits.is_mark[key]
                word[4] = min(traits.sounds[1][key + 1] - traits.sounds[1][key], 12) / 8
        # The two ends of the sentence pair count as links.
        grid[stride + 1, 2] = grid[(height + _MARGIN) * stride + width + _MARGIN, 2] = 1
        for link in range(links.starts[done], links.starts[done + 1]):
            i, j = links.places[link, 0] + _MARGIN, links.places[link, 1] + _MARGIN
            at, values = i * stride + j, links.values[link]
            for k, value in enumerate(
                (values[0], values[1], np.float32(agreement(links.values, link)))
            ):
                grid[at, k] = value
                words[0, i, 5 + k] += value
                words[1, j, 5 + k] += value
            if values[0] + values[1] >= _LIKELY:
                numbers[at] = link + 2
            if grid[at, 2] >= _HAS_NEIGHBOURS:
                for beside in at - stride, at - 1, at + 1, at + stride:
                    numbers[beside] = max(numbers[beside], 1)
        for i in range(height):
            for j in range(width):
                at = (i + _MARGIN) * stride + j + _MARGIN
                if not numbers[np.uint64(at)]:
                    continue
                keys = sentences.keys[offsets[0, pair] + i], sentences.keys[offsets[1, pair] + j]
                is_taken = min(words[0, i + _MARGIN, 7], words[1, j + _MARGIN, 7]) > _TAKEN
                if numbers[at] == 1 and (is_taken or min(keys) < FIRST_KEY):
                    continue
                cells.pair[n], cells.places[n, 0], cells.places[n, 1] = done, i, j
                row = cells.features[n]
                _of_cell(row, grid, at, stride, links.values, numbers[at] - 2)
                _of_side(row[_CELL_FEATURES:], grid, at, stride, 1, 0, words[0], i + _MARGIN)
                rest = row[_CELL_FEATURES + _SIDE_FEATURES :]
                _of_side(rest, grid, at, 1, stride, 1, words[1], j + _MARGIN)
                n += 1
        done += 1
    return done, n


@inline
def _of_cell(
    row: np.ndarray, grid: np.ndarray, at: int, stride: int, values: np.ndarray, link: int
) -> None:
    row[0], row[1], row[2], row[3] = grid[at, 2], 0, 0, 0
    if link >= 0:
        row[1], row[3] = values[link, LIKENESS], math.sqrt(values[link, EVIDENCE])
        row[2] = math.log(1 + 1000 * values[link, WEIGHT]) / 4
    down, up = stride + 1, stride - 1
    row[4], row[5] = grid[np.uint64(at - down), 2], grid[np.uint64(at + down), 2]
    row[6] = grid[np.uint64(at - 2 * down), 2] + grid[np.uint64(at + 2 * down), 2]
    row[7] = grid[np.uint64(at - up), 2] + grid[np.uint64(at + up), 2]


@inline
def _of_side(
    row: np.ndarray,
    grid: np.ndarray,
    at: int,
    own_step: int,
    other_step: int,
    side: int,
    words: np.ndarray,
    place: int,
) -> None:
    here, before, after = np.uint64(place), np.uint64(place - 1), np.uint64(place + 1)
    row[0] = grid[np.uint64(at), side]
    row[1] = words[here, 5 + side] - row[0]
    row[2] = min(words[here, 6 - side] - grid[np.uint64(at), 1 - side], 2)
    row[3] = words[here, 7] - grid[np.uint64(at), 2]
    row[4], row[5] = grid[np.uint64(at - own_step), 2], grid[np.uint64(at + own_step), 2]
    row[6], row[7] = grid[np.uint64(at - 2 * own_step), 2], grid[np.uint64(at + 2 * own_step), 2]
    row[8], row[9] = words[before, 7], words[after, 7]
    row[10], row[11] = (
        grid[np.uint64(at - other_step), side],
        grid[np.uint64(at + other_step), side],
    )
    skew = own_step + 2 * other_step
    row[12] = grid[np.uint64(at - skew), 2] + grid[np.uint64(at + skew), 2]
    for k in range(5):
        row[13 + k] = words[here, k]
    for k in range(3):
        row[18 + k], row[21 + k] = words[before, k], words[after, k]
