"""Forward-backward over the cells of one sentence pair, in one direction.

Each word of one side either links to a place on the other, by a jump from the last linked place,
or has no partner and leaves that place as it is. So the state is one vector over places. Weights
are taken relative to having no partner, and then a word changes the state only at its own cells.
"""

import math
from typing import NamedTuple

import numpy as np

from lexspark.compiled import Int, inline
from lexspark.compiled.instructions import WINDOW, add_window, dot_window
from lexspark.scoring.linking.model import END, REACH

_TOO_LARGE = 1e100


class Lattice(NamedTuple):
    """Scratch space. The steps of word t are those from `starts[t]` up to the next."""

    starts: np.ndarray
    kinds: np.ndarray  # by word: its class
    rescaled: np.ndarray  # by word: whether the state was scaled down after it
    places: np.ndarray  # by step: the place on the other side, from 1
    weights: np.ndarray
    posteriors: np.ndarray
    state: np.ndarray

    @classmethod
    def room(cls, longest: int) -> "Lattice":
        """For both directions."""
        words, steps = 2 * longest + 2, 2 * longest * longest + 1
        return cls(
            np.zeros(words, np.uint32),
            np.zeros(words, np.uint32),
            np.zeros(words, bool),
            np.zeros(steps, np.uint32),
            np.zeros(steps),
            np.zeros(steps),
            np.zeros(words + WINDOW),
        )


@inline
def from_word(lattice: Lattice, first: Int) -> Lattice:
    starts, kinds, rescaled, places, weights, posteriors, state = lattice
    return Lattice(starts[first:], kinds[first:], rescaled, places, weights, posteriors, state)


@inline
def forward_backward(
    lattice: Lattice, words: int, others: int, jumps: np.ndarray, far: np.ndarray, thinning: float
) -> float:
    """Fill in the posteriors. Gives the log of how much likelier the words are with links."""
    starts, kinds, rescaled, places, weights, posteriors, state = lattice
    used = np.uint64(others + 1 + WINDOW)
    for at in range(used):
        state[at] = 0
    state[REACH] = total = 1.0
    for word in range(np.uint64(words)):
        kind, first, stop = kinds[word], starts[word], starts[word + np.uint64(1)]
        from_far = far[kind] * thinning * total
        for step in range(first, stop):
            near = dot_window(state, places[step], jumps, kind * WINDOW)
            posteriors[step] = (near + from_far) * weights[step]
        for step in range(first, stop):
            state[places[step] + np.uint32(REACH)] += posteriors[step]
            total += posteriors[step]
        rescaled[word] = total > _TOO_LARGE
        if rescaled[word]:
            total /= _TOO_LARGE
            for at in range(used):
                state[at] /= _TOO_LARGE
    likelihood = dot_window(state, others + 1, jumps, END * WINDOW) + far[END] * thinning * total
    log_likelihood = math.log(likelihood)
    for at in range(used):
        state[at] = 0
    add_window(state, others + 1, jumps, END * WINDOW, 1 / likelihood)
    everywhere = far[END] * thinning / likelihood
    for back in range(words):
        last = np.uint64(words - 1 - back)
        kind, first, stop = kinds[last], starts[last], starts[last + np.uint64(1)]
        if rescaled[last]:
            everywhere /= _TOO_LARGE
            log_likelihood += math.log(_TOO_LARGE)
            for at in range(used):
                state[at] /= _TOO_LARGE
        for step in range(first, stop):
            rest = state[places[step] + np.uint32(REACH)] + everywhere
            posteriors[step] *= rest
            weights[step] *= rest
        for step in range(first, stop):
            add_window(state, places[step], jumps, kind * WINDOW, weights[step])
            everywhere += weights[step] * far[kind] * thinning
    return log_likelihood
