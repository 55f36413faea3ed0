"""The runs of words that recur in some windows, with what tells whether each holds together."""

from typing import NamedTuple

import numpy as np

from lexspark.arrays import run_starts, take
from lexspark.compiled import Int, inline, loop
from lexspark.scoring.phrases.contexts import ONE_CONTEXT
from lexspark.scoring.phrases.roles import CONTENT, JOINER, LONGEST, STOP, Roles
from lexspark.scoring.phrases.windows import ANCHORED, BOUND, RECASED, Windows

# The last axis of `Ngrams.edges`. The weight of the n-gram without the word at this edge, or 0 if
# that is the owner. Then that of the occurrences in which the word has a firm anchor to a content
# word; or to one of its usual translations; is written against its habit; and has the commonest
# neighbour beyond it.
SIGNS = 5
WITHOUT, WEIGHTY, LITERAL, CAPITALISED, CONTINUED = range(SIGNS)
# An n-gram must be in three windows. Two will do if they stand for more occurrences than that, or
# for this share of the owner's, and are no repeats of one sentence.
ABOUT_THREE, _ABOUT_TWO, _SHARE_FOR_TWO = 2.5 * ONE_CONTEXT, 1.5 * ONE_CONTEXT, 0.25
_MOST_NGRAMS = LONGEST * (LONGEST + 1) // 2  # in one window


class Ngrams(NamedTuple):
    """The second axis of a column is the direction. Weights are those of `Windows`."""

    members: np.ndarray  # the range of the list of windows that have it
    reach: np.ndarray  # from the owner
    owner: np.ndarray
    weight: np.ndarray
    worth: np.ndarray
    plain: np.ndarray  # the weight of the windows in which the owner has a usual partner
    alone: np.ndarray  # the windows in which it is all that stands between two stops
    content: np.ndarray  # how many content words it has
    words: np.ndarray  # at its edges
    beyond: np.ndarray  # their commonest neighbours, or 0
    edges: np.ndarray


def recurring(windows: Windows, roles: Roles) -> tuple[Ngrams, np.ndarray]:
    """From windows in order of owner. Also gives the list of windows to which `members` refers."""
    room, owners = _MOST_NGRAMS * len(windows.owner), run_starts(windows.owner)
    size = room // 2 + len(owners)
    members, reach = np.empty((2, size, 2), np.int64)
    words, beyond = np.empty((2, size, 2), np.uint32)
    weight, worth, plain, alone, content = np.empty((5, size), np.int64)
    owner, edges = np.empty(size, np.uint32), np.empty((size, 2, SIGNS), np.int64)
    found = Ngrams(
        members, reach, owner, weight, worth, plain, alone, content, words, beyond, edges
    )
    listed, most = np.empty(room, np.int32), np.diff(owners).max()
    tally = np.zeros((len(roles.role), 3), np.int64)  # by key: weight, windows, and next free slot
    # By an owner's window and by reach, the n-gram that stands there.
    ngram_at, near = np.empty((most, LONGEST, LONGEST), np.int32), np.empty(most, np.uint32)
    n = _recurring(windows, owners, roles, tally, ngram_at, near, listed, found)
    return take(found, np.flatnonzero(reach[:n].any(1))), listed


@loop
def _recurring(
    windows: Windows,
    owners: np.ndarray,
    roles: Roles,
    tally: np.ndarray,
    ngram_at: np.ndarray,
    near: np.ndarray,
    listed: np.ndarray,
    found: Ngrams,
) -> int:
    """Breadth first, from the owner alone: an n-gram grows to the left, and then to the right."""
    tokens, starts = windows.tokens
    n = used = 0
    for k in range(len(owners) - 1):
        size, root, ngram = owners[k + 1] - owners[k], n, n
        for member in range(size):
            listed[used + member] = owners[k] + member
        _add(found, n, used, size, 0, 0)
        n, used = n + 1, used + size
        while ngram < n:
            first, stop = found.members[ngram, 0], found.members[ngram, 1]
            left, right = found.reach[ngram, 0], found.reach[ngram, 1]
            _describe(windows, listed, roles, found, ngram)
            for member in range(first, stop):
                ngram_at[listed[member] - owners[k], left, right] = ngram
            seen = ngram_at[listed[first] - owners[k]]
            found.edges[ngram, 0, WITHOUT] = found.weight[seen[left - 1, right]] if left else 0
            found.edges[ngram, 1, WITHOUT] = found.weight[seen[left, right - 1]] if right else 0
            for direction in range(2):
                commonest, step = 0, right + 1 if direction else -left - 1
                for member in range(first, stop):
                    row = listed[member]
                    place = windows.at[row] + step
                    key = near[member - first] = tokens[starts[row] + place].key
                    tally[key, 0] += windows.weight[row] * (roles.role[key] >= JOINER)
                    tally[key, 1] += 0 < place < windows.size[row] - 1
                    if (tally[key, 0], commonest) > (tally[commonest, 0], key):
                        commonest = key
                found.beyond[ngram, direction] = commonest
                found.edges[ngram, direction, CONTINUED] = tally[commonest, 0]
                grows = (direction or not right) and left + right + 1 < LONGEST
                for member in range(first, stop * grows):
                    key = near[member - first]
                    if not _recurs(tally[key, 0], tally[key, 1], found.weight[root]):
                        continue
                    if not tally[key, 2]:
                        tally[key, 2] = used
                        _add(found, n, used, tally[key, 1], left + 1 - direction, right + direction)
                        n, used = n + 1, used + tally[key, 1]
                    listed[tally[key, 2]] = listed[member]
                    tally[key, 2] += 1
                for key in near[: stop - first]:
                    tally[key, 0] = tally[key, 1] = tally[key, 2] = 0
            ngram += 1
    return n


@inline
def _recurs(weight: Int, windows: Int, of_owner: Int) -> bool:
    is_telling = windows > 2 or weight >= min(ABOUT_THREE, _SHARE_FOR_TWO * of_owner)
    return windows > 1 and weight >= _ABOUT_TWO and is_telling


@inline
def _add(found: Ngrams, n: Int, first: Int, size: Int, left: Int, right: Int) -> None:
    found.members[n, 0], found.members[n, 1] = first, first + size
    found.reach[n, 0], found.reach[n, 1] = left, right


@inline
def _describe(windows: Windows, listed: np.ndarray, roles: Roles, found: Ngrams, n: Int) -> None:
    tokens, starts = windows.tokens
    left, right = found.reach[n, 0], found.reach[n, 1]
    found.weight[n] = found.worth[n] = found.plain[n] = found.alone[n] = found.content[n] = 0
    for sign in range(SIGNS):
        found.edges[n, 0, sign] = found.edges[n, 1, sign] = 0
    for member in range(found.members[n, 0], found.members[n, 1]):
        row = listed[member]
        at, weight = starts[row] + windows.at[row], windows.weight[row]
        found.weight[n] += weight
        found.worth[n] += windows.worth[row]
        around = roles.role[tokens[at - left - 1].key], roles.role[tokens[at + right + 1].key]
        found.alone[n] += max(around) == STOP
        if tokens[at].partner >= 0:
            partner = tokens[starts[row] + tokens[at].partner].key
            found.plain[n] += weight * _is_usual(tokens[at].key, partner, roles)
        for direction in range(2):
            token = tokens[at + right if direction else at - left]
            found.words[n, direction] = token.key
            found.edges[n, direction, CAPITALISED] += weight * (token.flags & RECASED > 0)
            if token.flags & ANCHORED and token.partner >= 0 and roles.role[token.key] != CONTENT:
                partner = tokens[starts[row] + token.partner].key
                found.edges[n, direction, LITERAL] += weight * _is_usual(token.key, partner, roles)
                is_weighty = roles.role[partner] == CONTENT
                is_weighty &= not tokens[at + right if direction else at - left + 1].flags & BOUND
                found.edges[n, direction, WEIGHTY] += weight * is_weighty
    found.owner[n] = windows.owner[row]
    for place in range(at - left, at + right + 1):
        found.content[n] += roles.role[tokens[place].key] == CONTENT


@inline
def _is_usual(word: Int, partner: Int, roles: Roles) -> bool:
    """A rare word is given the benefit of the doubt."""
    is_usual = word >= len(roles.usual)
    for k in range(roles.usual.shape[1] * (word < len(roles.usual))):
        is_usual |= roles.usual[word, k] == roles.family[partner]
    return is_usual
