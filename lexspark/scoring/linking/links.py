"""Link the words of a block's sentence pairs: find the cells, and run an HMM each way."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexspark.arrays import joined
from lexspark.compiled import Int, inline, loop
from lexspark.scoring.linking.cells import find_cells, square_of, take_words
from lexspark.scoring.linking.hmm import Lattice, forward_backward, from_word
from lexspark.scoring.linking.model import Model
from lexspark.scoring.linking.offers import fetch_ahead
from lexspark.scoring.linking.scratch import Scratch
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.table import LinkTable, PairLinks
from lexspark.scoring.linking.traits import Traits

# A cell is a link if its two posteriors add up to this. So a word has at most 1 / _FAINT of them.
_FAINT = 0.06
_SINKHORN_SLACK = 0.02  # what a word with no cells at all is taken to have

# The columns of `Links.values`. The first two are the posteriors of the source's and the
# target's word: how likely each is to have chosen the other.
OF_SOURCE, OF_TARGET, WEIGHT, EVIDENCE, LIKENESS = range(5)


class Links(NamedTuple):
    """The links of pair `first + k` are those from `starts[k]` up to the next."""

    first: int
    starts: np.ndarray
    places: np.ndarray  # by link: its place in the source, and in the target
    values: np.ndarray
    likelihoods: np.ndarray  # by pair and side: the log of how much its links explain it


class Counted(NamedTuple):
    """What a pass added to the table for each sentence pair, where the next pass would notice."""

    starts: np.ndarray
    places: np.ndarray
    links: np.ndarray

    @classmethod
    def nothing(cls, pairs: int) -> "Counted":
        return cls(np.zeros(pairs + 1, np.int64), np.zeros((0, 2), np.uint16), np.zeros(0, "f4"))


class Linker(NamedTuple):
    """The model, made whole for one block."""

    model: Model
    traits: Traits
    rare_words: PairLinks
    counted: Counted

    def link(self, sentences: Sentences, wanted: np.ndarray) -> Iterator[Links]:
        """The links of the wanted pairs, in batches. Each `Links` is overwritten by the next."""
        model, traits = self.model, self.traits
        words = LinkTable.of(joined([model.words, self.rare_words.in_order()]), len(traits.level))
        nulls = (model.unlinked**model.priors.null_class_power).astype(np.float32)
        longest, batches = sentences.longest(), list(sentences.batches())
        scratch = Scratch.room(longest, words, model.stems), Lattice.room(longest)
        ends = sentences.offsets.sum(0)
        room = 1 + int(max((ends[b] - ends[a] for a, b in batches), default=0) / _FAINT)
        places, values = np.empty((room, 2), np.uint16), np.empty((room, 5), np.float32)
        steps = np.empty(longest * longest + 1, [("source", "u4"), ("target", "u4")])
        for first, stop in batches:
            starts, likelihoods = np.zeros(stop - first + 1, np.int64), np.zeros((stop - first, 2))
            links = Links(first, starts, places, values, likelihoods)
            pairs = first + np.flatnonzero(wanted[first:stop])
            inputs = model, words, nulls, traits, sentences, pairs, self.counted
            _link(*inputs, *scratch, steps, links)
            starts.cumsum(out=starts)
            yield links._replace(places=places[: starts[-1]], values=values[: starts[-1]])


@inline
def agreement(values: np.ndarray, link: int) -> float:
    """A link's strength: the geometric mean of its posteriors."""
    return math.sqrt(values[link, OF_SOURCE] * values[link, OF_TARGET])


@loop
def _link(
    model: Model,
    words: LinkTable,
    nulls: np.ndarray,
    traits: Traits,
    sentences: Sentences,
    pairs: np.ndarray,
    counted: Counted,
    room: Scratch,
    lattice: Lattice,
    steps: np.ndarray,
    links: Links,
) -> None:
    """Notes the number of each pair's links, in the row of `links.starts` after its own."""
    kept, last = np.uint64(0), len(pairs) - 1
    for k, pair in enumerate(pairs):
        soon, later = pairs[min(k + 1, last)], pairs[min(k + 2, last)]
        fetch_ahead(words, traits, room, sentences, soon, later)
        m, size = take_words(model, traits, sentences, pair, room)
        _set_own(counted, pair, room, m, np.float32(1))
        n = find_cells(model, words, traits, room, m, size)
        _set_own(counted, pair, room, m, np.float32(0))
        _lay_out(room, n, m, size, nulls, lattice, steps)
        for side in range(2):
            first, own, others = (m, size - m, m) if side else (np.uint64(0), m, size - m)
            jumps, far = model.jumps[side], model.far[side]
            thinning = 1 / (1 + others / model.priors.far_places)
            links.likelihoods[pair - links.first, side] = forward_backward(
                from_word(lattice, first), np.int64(own), np.int64(others), jumps, far, thinning
            )
        count = _keep(room, n, m, lattice.posteriors, steps, links, kept)
        links.starts[pair - links.first + 1] = count
        kept += count


@inline
def _set_own(counted: Counted, pair: int, room: Scratch, m: Int, on: float) -> None:
    for link in range(np.uint64(counted.starts[pair]), np.uint64(counted.starts[pair + 1])):
        i, j = counted.places[link, 0], counted.places[link, 1] + m
        square_of(room, i, j)["own"] = on * counted.links[link]


@inline
def _lay_out(
    room: Scratch,
    n: Int,
    m: Int,
    size: Int,
    nulls: np.ndarray,
    lattice: Lattice,
    steps: np.ndarray,
) -> None:
    """Make each cell a step of its source and one of its target, and note where those went.

    With half a step of Sinkhorn scaling: a word that has many offers is worth less to each.
    """
    places, starts, one = room.places, lattice.starts, np.uint32(1)
    for place in range(size):
        places[place].offered, starts[place] = _SINKHORN_SLACK, 0
    for k in range(n):
        cell = room.cells[k]
        for end in cell.source, cell.target:
            places[end].offered += cell.weight
            starts[end] += one
    total = np.uint64(0)
    for place in range(size):
        its, factors, kind = places[place], room.factors[place], places[place].kind
        its.pull = factors.bias / math.sqrt(its.offered)
        its.eagerness = np.float32(1) / (factors.null * nulls[np.uint64(place >= m), kind])
        total += starts[place]
        starts[place], lattice.kinds[place] = total, kind
    starts[size] = total
    for k in range(n):
        i, j, weight = room.cells[k].source, room.cells[k].target, room.cells[k].weight
        starts[i] = steps[k].source = of_source = np.uint32(starts[i] - one)
        starts[j] = steps[k].target = of_target = np.uint32(starts[j] - one)
        lattice.places[of_source], lattice.places[of_target] = j - m + one, i + one
        lattice.weights[of_source] = weight * places[i].eagerness * places[j].pull
        lattice.weights[of_target] = weight * places[j].eagerness * places[i].pull


@inline
def _keep(
    room: Scratch, n: Int, m: Int, posteriors: np.ndarray, steps: np.ndarray, links: Links, at: Int
) -> Int:
    """Write the cells that are links, from this row on, and give their number."""
    count = np.uint64(0)
    for k in range(n):
        room.chosen[count] = k
        count += np.uint64(posteriors[steps[k].source] + posteriors[steps[k].target] > _FAINT)
    for k in range(count):
        cell, step, link = room.cells[room.chosen[k]], steps[room.chosen[k]], at + k
        links.places[link, 0], links.places[link, 1] = cell.source, cell.target - m
        links.values[link, OF_SOURCE] = posteriors[step.source]
        links.values[link, OF_TARGET] = posteriors[step.target]
        links.values[link, WEIGHT], links.values[link, EVIDENCE] = cell.weight, cell.evidence
        links.values[link, LIKENESS] = cell.likeness
    return count
