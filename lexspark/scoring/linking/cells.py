"""The pairs of places in a sentence pair that may be linked, and how strongly each attracts.

A cell's weight is the pair's links elsewhere in the corpus. Stems and spelling are a prior, which
fades as a word's uses grow.

A branch that the processor cannot foresee costs more than the work it would spare. So the loops
here write every candidate, and move on past those that count.
"""

import math

import numpy as np

from lexspark.compiled import Int, inline
from lexspark.compiled.instructions import LANES, lowest_bit, where_below
from lexspark.scoring.linking.model import LEVELS, Model
from lexspark.scoring.linking.offers import find_offers, parts_of
from lexspark.scoring.linking.scratch import Scratch
from lexspark.scoring.linking.sentences import FIRST_KEY, Sentences
from lexspark.scoring.linking.spelling import likeness, may_be_alike
from lexspark.scoring.linking.table import LinkTable
from lexspark.scoring.linking.traits import COMMON_KEYS, STEMS, Traits

# Below these, a word's stems are not worth looking up, nor its spelling worth comparing.
_STEMS_FADED, _SPELLING_FADED = np.float32(0.2), np.float32(0.05)
# Two words with no row in any table get a cell if their uses, multiplied, are fewer than this.
# A word that has a good partner in the sentence counts as if it had far more uses.
_STRANGERS_USES, _PARTNER_COUNTS_FOR = np.float32(2000), np.float32(200)
# A cell is dropped if it has less than this of the best in its row and in its column.
_NEGLIGIBLE = np.float32(0.02)
_NEGLIGIBLE_BESIDE_ONE = np.float32(0.0006)
_ONE = np.uint64(1)


@inline
def take_words(
    model: Model, traits: Traits, sentences: Sentences, pair: int, room: Scratch
) -> tuple[Int, Int]:
    """Fill in all that goes by place. Gives the number of the source's places, and of all."""
    offsets, starts, place = sentences.offsets, traits.sounds[1], np.uint64(0)
    width = offsets[1, pair + 1] - offsets[1, pair]
    for side in range(2):
        square, step = 0, 1 if side else width
        for at in range(np.uint64(offsets[side, pair]), np.uint64(offsets[side, pair + 1])):
            room.keys[place] = key = sentences.keys[at]
            room.factors[place] = model.factors[np.uint64(side * LEVELS + traits.level[key])]
            for k in range(np.uint64(STEMS)):
                room.stems[np.uint64(STEMS) * place + k] = traits.stems[key, k]
            its = room.places[place]
            its.square, its.kind = square, traits.kind[key]
            its.letters = starts[key + _ONE] - starts[key]
            place, square = place + _ONE, square + step
    return place - np.uint64(width), place


@inline
def find_cells(
    model: Model, words: LinkTable, traits: Traits, room: Scratch, m: Int, size: Int
) -> Int:
    """The number of cells, given the words and each square's `own`."""
    n = _from_words(words, room, size)
    n = _from_stems(model, room, size, n)
    n = _strangers(np.float32(model.priors.known), room, m, size, n)
    _add_priors(model, traits, room, n)
    kept, cells, best = np.uint64(0), room.cells, room.best
    for k in range(n):
        one, other, weight = best[cells[k].source], best[cells[k].target], cells[k].weight
        cells[kept] = cells[k]
        low, high = (one, other) if one < other else (other, one)
        kept += np.uint64((weight >= _NEGLIGIBLE * low) & (weight >= _NEGLIGIBLE_BESIDE_ONE * high))
    return kept


@inline
def square_of(room: Scratch, one: Int, other: Int) -> np.void:
    """Of two places, one from each side, given in either order."""
    return room.squares[np.uint32(room.places[one].square + room.places[other].square)]


@inline
def _start(cell: np.void, one: Int, other: Int) -> None:
    cell["source"], cell["target"] = min(one, other), max(one, other)
    cell["weight"] = cell["evidence"] = cell["likeness"] = 0


@inline
def _raise_best(best: np.ndarray, cell: np.void) -> None:
    weight = cell["weight"]
    for place in cell["source"], cell["target"]:
        best[place] = weight if weight > best[place] else best[place]


@inline
def _from_words(words: LinkTable, room: Scratch, size: Int) -> Int:
    factors, n = room.factors, np.uint64(0)
    for place in range(size):
        room.chosen[place] = place
    for k in range(find_offers(words, room.keys, size, size, room)):
        row, place, other = parts_of(room.offers[k])
        square, cell = square_of(room, place, other), room.cells[n]
        # A sentence must not vouch for itself, or a rare word would keep its first guess.
        links = words.links[row] - square["own"]
        if links > 0:
            share = links * (factors[place].norm * factors[other].norm + factors[place].alone)
            _start(cell, place, other)
            cell.weight, cell.evidence = share * math.sqrt(math.sqrt(share)), share
            n = square["cell"] = n + _ONE
    return n


@inline
def _from_stems(model: Model, room: Scratch, size: Int, n: Int) -> Int:
    stems, keys, each, asking = room.stems, room.keys, np.uint64(STEMS), np.uint64(0)
    for place in range(size):
        for k in range(each):
            room.chosen[asking + k] = each * place + k
        asking += each * np.uint64(room.factors[place].fade >= _STEMS_FADED)
    if not asking:
        return n
    trust = np.float32(model.priors.long_stem), np.float32(model.priors.short_stem)
    for k in range(find_offers(model.stems, stems, each * size, asking, room)):
        row, stem, other_stem = parts_of(room.offers[k])
        place, other = stem // each, other_stem // each
        square, taught = square_of(room, place, other), max(keys[place], keys[other]) < COMMON_KEYS
        rest = model.stems.links[row] - square["own"] * np.float32(taught)
        if rest > 0:
            if not square["cell"]:
                _start(room.cells[n], place, other)
                n = square["cell"] = n + _ONE
            scale = (trust[1] if stem % each else trust[0]) * room.factors[place].fade
            scale *= model.stem_norms[stems[stem]]
            weight = rest * scale * model.stem_norms[stems[other_stem]]
            room.cells[square["cell"] - _ONE].weight += weight
    return n


@inline
def _strangers(most_uses: float, room: Scratch, m: Int, size: Int, n: Int) -> Int:
    """Cells for rare words that have never met elsewhere: place and spelling must decide."""
    known, waiting, count = room.best, room.chosen, np.uint64(0)
    for place in range(size):
        known[place] = 0
    for k in range(n):
        _raise_best(known, room.cells[k])
    for place in range(size):
        uses = room.factors[place].uses
        uses = uses if uses < most_uses else most_uses
        uses *= np.float32(1) + _PARTNER_COUNTS_FOR * known[place]
        is_free = (uses < _STRANGERS_USES) & (room.keys[place] >= FIRST_KEY)
        known[place], waiting[count] = uses if is_free else np.float32(np.inf), place
        count += np.uint64(is_free & (place < m))
    for at in range(np.uint64(LANES)):
        known[size + at] = np.inf
    for first in range(m, size, np.uint64(LANES)):
        for k in range(count):
            i = np.uint64(waiting[k])
            found = where_below(known, first, _STRANGERS_USES / known[i])
            while found:
                j, found = first + lowest_bit(found), found & found - _ONE
                _start(room.cells[n], i, j)
                n += np.uint64(square_of(room, i, j)["cell"] == 0)
    for place in range(size):
        known[place] = 0
    return n


@inline
def _add_priors(model: Model, traits: Traits, room: Scratch, n: Int) -> None:
    keys, places, factors, cells = room.keys, room.places, room.factors, room.cells
    gain, spelt, count = np.float32(model.priors.sound_gain), room.chosen, np.uint64(0)
    for k in range(n):
        i, j, spelt[count] = cells[k].source, cells[k].target, k
        is_rare = (factors[i].fade >= _SPELLING_FADED) | (factors[j].fade >= _SPELLING_FADED)
        count += np.uint64(is_rare & may_be_alike(places[i].letters, places[j].letters))
    for k in range(count):
        cell = cells[spelt[k]]
        cell.likeness = likeness(traits.sounds, keys[cell.source], keys[cell.target])
    for k in range(n):
        cell = cells[k]
        one, other, alike = factors[cell.source], factors[cell.target], cell.likeness
        square_of(room, cell.source, cell.target)["cell"] = 0
        fade = one.fade if one.fade > other.fade else other.fade
        weight = cell.weight + one.base * other.base
        weight += weight * gain * alike * fade + alike * alike * one.sound * other.sound
        cell.weight = weight * model.lifts[places[cell.source].kind, places[cell.target].kind]
        _raise_best(room.best, cell)
