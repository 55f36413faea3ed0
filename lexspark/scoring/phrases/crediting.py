"""Credit each link of a block to one pair of units, and to none of its pieces."""

import math
from collections.abc import Iterator

import numpy as np

from lexspark.compiled import Int, inline, loop
from lexspark.compiled.instructions import prefetch
from lexspark.scoring.linking.alignment import CERTAIN, FIRM, Alignment, find_anchors, links_of
from lexspark.scoring.linking.sentences import FIRST_KEY
from lexspark.scoring.linking.table import ONE_LINK
from lexspark.scoring.phrases.credits import (
    FIRM_LINKS,
    INNER_LINKS,
    LINKS,
    OCCURRENCES,
    TOKEN_LINKS,
    Credits,
)
from lexspark.scoring.phrases.occurrences import (
    Occurrences,
    firmest,
    is_news,
    length_cost,
    note,
    note_words,
    row_of,
    slot_of,
    weakness_cost,
)
from lexspark.scoring.phrases.roles import LITTLE, Roles
from lexspark.scoring.phrases.sampling import Sampling
from lexspark.scoring.phrases.units import PatternTable, find_units, is_phrase
from lexspark.scoring.phrases.windows import Windows, note_windows

_AT_ONCE = 1 << 20
_FAINT = 0.02


def credit(
    alignment: Alignment, roles: Roles, patterns: PatternTable, marks: bool, sampling: Sampling
) -> Iterator[tuple[Credits, Windows]]:
    """In pieces. With `marks`, punctuation is credited too."""
    best, sentences = alignment.scratch(), alignment.sentences
    room = _AT_ONCE + int(np.diff(alignment.spans).max(initial=0)) + best.shape[1]
    found = Occurrences.room(room)
    units, by_place = np.zeros((best.shape[1] + 1, 2, 2), np.int64), best.shape[:2]
    scratch = best, units, np.zeros(by_place, int), np.zeros(by_place, bool)
    pair = 0
    while pair < len(sentences.weights):
        windows = Windows.room(_AT_ONCE + 2 * best.shape[1])
        known = alignment, pair, roles, patterns, marks, sampling
        pair, n, sampled = _credit(*known, *scratch, found, windows)
        yield found.credits(n), windows.packed(sampled)
        found.recent[:] = 0


@loop
def _credit(
    alignment: Alignment,
    pair: int,
    roles: Roles,
    patterns: PatternTable,
    marks: bool,
    sampling: Sampling,
    best: np.ndarray,
    units: np.ndarray,
    unit_of: np.ndarray,
    is_leant_on: np.ndarray,
    found: Occurrences,
    windows: Windows,
) -> tuple[int, int, int]:
    sentences, n, sampled, spans = alignment.sentences, 0, 0, units[-1]
    keys, offsets, weights = sentences.keys, sentences.offsets, sentences.weights
    while pair < len(weights) and max(n, sampled) < _AT_ONCE:
        if alignment.is_mispaired[pair] or weights[pair] == 0:
            pair += 1
            continue
        for link in links_of(alignment, pair):
            source = keys[np.uint64(offsets[0, pair] + alignment.places[link, 0])]
            target = keys[np.uint64(offsets[1, pair] + alignment.places[link, 1])]
            prefetch(found.recent, slot_of(source, target))
        find_anchors(alignment, pair, best)
        find_units(sentences, pair, best, roles, patterns, units, unit_of, is_leant_on)
        starts, cost = (offsets[0, pair], offsets[1, pair]), length_cost(sentences, pair)
        for link in links_of(alignment, pair):
            i, j = alignment.places[link, 0], alignment.places[link, 1]
            source, target = keys[np.uint64(starts[0] + i)], keys[np.uint64(starts[1] + j)]
            strength = _strength(alignment.posteriors[link, 0], alignment.posteriors[link, 1])
            is_wanted = (strength >= _FAINT) & (min(source, target) >= FIRST_KEY)
            if not is_wanted & (marks | (min(roles.role[source], roles.role[target]) >= LITTLE)):
                continue
            is_piece, is_inner = False, True
            for side, place in enumerate((i, j)):
                unit = np.uint64(max(unit_of[side, place], 0))
                is_long = units[unit, side, 0] < units[unit, side, 1]
                is_piece |= (unit_of[side, place] >= 0) & is_phrase(units, unit)
                is_inner &= (unit_of[side, place] >= 0) & is_long
            is_shown = is_inner | (not is_piece)
            if is_news(found, source, target, cost + weakness_cost(strength), is_shown):
                spans[0, 0], spans[0, 1], spans[1, 0], spans[1, 1] = i, i, j, j
                n = note_words(sentences, pair, spans, strength, is_shown, found, n)
            links = np.int64(strength * weights[pair] * ONE_LINK)
            firm, row = (
                links * (alignment.posteriors[link, 2] == FIRM),
                row_of(found, source, target),
            )
            found.sums[row, LINKS] += links * (not is_piece)
            found.sums[row, TOKEN_LINKS] += links
            found.sums[row, FIRM_LINKS] += firm
            found.sums[row, INNER_LINKS] += firm * is_inner
            found.sums[row, OCCURRENCES] += 1
        for i in range(np.uint64(offsets[0, pair + 1] - offsets[0, pair])):
            unit = np.uint64(max(unit_of[0, i], 0))
            if (unit_of[0, i] >= 0) & (units[unit, 0, 0] == np.int64(i)) & is_phrase(units, unit):
                note(sentences, pair, units[unit], firmest(best, units, unit), False, found, n)
                n += 1
        sampled = note_windows(
            sentences, pair, best, roles, sampling, units, unit_of, windows, sampled
        )
        pair += 1
    return pair, n, sampled


@inline
def _strength(one: Int, other: Int) -> float:
    """Mostly their agreement; but a link in one direction alone still orders a word's last rows."""
    return (0.9 * math.sqrt(one * other) + 0.05 * (one + other)) * (1 / CERTAIN)
