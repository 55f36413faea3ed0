"""Find the rows of a table whose two words, or two stems, both stand in a sentence pair."""

import numpy as np

from lexspark.compiled import Int, inline
from lexspark.compiled.instructions import prefetch
from lexspark.scoring.linking.scratch import USUAL_ROWS, Scratch
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.table import LinkTable
from lexspark.scoring.linking.traits import STEMS, Traits

# An offer is one number: a row, then where its owner stands, then where its partner does.
_ASKER, _OTHER, _ONE = np.uint64(32), np.uint64(48), np.uint64(1)
_WITHOUT_OTHER = np.uint64((1 << 48) - 1)
_CACHED_KEYS = 2000  # the words that are met so often that the processor's cache keeps them


@inline
def find_offers(table: LinkTable, keys: np.ndarray, size: Int, asking: Int, room: Scratch) -> Int:
    """Fill `room.offers` for so many of `keys`, as `room.chosen` lists them. Gives their number."""
    offers, last, earlier = room.offers, room.last, room.earlier
    for place in range(np.uint64(size)):
        key = keys[place]
        earlier[place], last[key] = last[key], place + _ONE
    rows = np.uint64(0)
    for k in range(np.uint64(asking)):
        place = room.chosen[k]
        first, stop = table.spans[keys[place], 0], table.spans[keys[place], 1]
        offer, count = np.uint64(place) << _ASKER | first, np.uint64(stop - first)
        for at in range(np.uint64(USUAL_ROWS)):
            offers[rows + at] = offer + at
        for at in range(np.uint64(USUAL_ROWS), count):
            offers[rows + at] = offer + at
        rows += count
    n = np.uint64(0)
    for at in range(rows):
        offer = offers[at]
        other = np.uint64(last[table.partners[np.uint32(offer)]])
        offers[n] = offer | other - _ONE << _OTHER
        n += np.uint64(other > 0)
    done = np.uint64(0)
    while done < n:  # a partner that stands here again joins the end of the list
        offer = offers[done]
        other = np.uint64(earlier[offer >> _OTHER])
        offers[n] = offer & _WITHOUT_OTHER | other - _ONE << _OTHER
        n, done = n + np.uint64(other > 0), done + _ONE
    for place in range(np.uint64(size)):
        last[keys[place]] = 0
    return n


@inline
def parts_of(offer: Int) -> tuple[Int, Int, Int]:
    """Its row, where the row's owner stands, and where its partner does."""
    return np.uint32(offer), np.uint64(np.uint16(offer >> _ASKER)), offer >> _OTHER


@inline
def fetch_ahead(
    words: LinkTable, traits: Traits, room: Scratch, sentences: Sentences, pair: int, later: int
) -> None:
    """Start to load, for a later pair, all that goes by key; and for this one, what that leads
    to."""
    letters, starts = traits.sounds
    for k in range(_uncached(sentences, later, room.chosen)):
        key = np.int64(room.chosen[k])
        prefetch(traits.level, key)
        prefetch(traits.kind, key)
        prefetch(traits.stems, STEMS * key)
        prefetch(starts, key)
        prefetch(words.spans, 2 * key)
        prefetch(room.last, key)
    for k in range(_uncached(sentences, pair, room.chosen)):
        word = room.chosen[k]
        prefetch(letters, starts[word])
        prefetch(words.partners, words.spans[word, 0])
        prefetch(words.links, words.spans[word, 0])


@inline
def _uncached(sentences: Sentences, pair: int, found: np.ndarray) -> Int:
    n, offsets = np.uint64(0), sentences.offsets
    for side in range(2):
        for at in range(np.uint64(offsets[side, pair]), np.uint64(offsets[side, pair + 1])):
            found[n] = key = sentences.keys[at]
            n += np.uint64(key >= _CACHED_KEYS)
    return n
