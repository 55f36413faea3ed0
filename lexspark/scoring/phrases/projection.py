"""What a recurring phrase translates to: the spans that its windows agree on."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexspark.arrays import take
from lexspark.compiled import Int, inline, loop
from lexspark.scoring.linking.table import ONE_LINK
from lexspark.scoring.phrases.articles import CHOOSY, LIKE_AN_ARTICLE, Manners
from lexspark.scoring.phrases.contexts import ONE_CONTEXT
from lexspark.scoring.phrases.credits import (
    LINKS,
    OCCURRENCES,
    PLACE_BITS,
    Credits,
    offer,
    units_of,
)
from lexspark.scoring.phrases.ngrams import Ngrams
from lexspark.scoring.phrases.occurrences import OPENING_COST, neighbours_digest
from lexspark.scoring.phrases.roles import CONTENT, LITTLE, LITTLE_KEYS, LONGEST, Roles
from lexspark.scoring.phrases.spans import POOLS, find_span, has_little_edge, hear_links
from lexspark.scoring.phrases.windows import ANCHORED, BOUND, MOST_TOKENS, OPENS, RECASED, Windows
from lexspark.text.chunks import MIX

_LEAST_SHARE = 0.12  # of the phrase's occurrences, for one translation
# The little words of two idioms seldom pair off. So a translation takes in a free little word that
# stands beside it in this share of its windows, and in this many: "order to" becomes "in order to".
_BESIDE_SHARE, _FEWEST_BESIDE = 0.6, 3
# One word for three takes less, since what completes it may vary: "there is" and "there are".
_STUB_SHARE = 0.3
# So do little words alone, which another may part: "il y a" and "il n'y a".
_BARE_SHARE = 0.4
# A term takes more, and only if its translation is the shorter and the word goes with few others:
# a common noun may pass for a little word, as time does in local time.
_TERM_SHARE = 0.75
# Where no two windows of a name agree, each one's span is a guess for the exact counts to judge.
_FEWEST_TO_GUESS = 3
_NO_VOTE = -1


class _Ballot(NamedTuple):
    """Room for one phrase at a time."""

    # By window:
    says: np.ndarray  # for `find_span`
    spans: np.ndarray  # the phrase's first and last token, and then its translation's
    vote: np.ndarray  # the number of its translation
    # By translation:
    leader: np.ndarray  # the first window that has it
    digest: np.ndarray
    windows: np.ndarray
    weight: np.ndarray

    @classmethod
    def room(cls, size: int) -> "_Ballot":
        says, spans = np.empty((size, MOST_TOKENS), np.int64), np.empty((size, 2, 2), np.int64)
        vote, leader, windows, weight = np.empty((4, size), np.int64)
        return cls(says, spans, vote, leader, np.empty(size, np.uint64), windows, weight)


def project(
    windows: Windows, ngrams: Ngrams, members: np.ndarray, roles: Roles, manners: Manners
) -> tuple[Credits, np.ndarray]:
    """The translations that recur, and the n-gram of each."""
    sizes = np.diff(ngrams.members)
    room = int(np.minimum(sizes, 1 / _LEAST_SHARE).sum())
    keys, starts = np.empty(2 * LONGEST * room, np.uint32), np.zeros(room + 1, np.int64)
    found, ngram_of = Credits.room(pa.nulls(room)), np.empty(room, np.int64)
    scratch = _Ballot.room(sizes.max(initial=0)), np.zeros((len(roles.role), POOLS), np.int32)
    columns = keys, starts, found.sums, found.examples, found.neighbours, ngram_of
    n = _project(windows, ngrams, members, roles, manners, *scratch, *columns)
    found = take(found, np.arange(n))._replace(units=units_of(keys, starts[: n + 1]))
    return found, ngram_of[:n]


@loop
def _project(
    windows: Windows,
    ngrams: Ngrams,
    members: np.ndarray,
    roles: Roles,
    manners: Manners,
    ballot: _Ballot,
    pooled: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    sums: np.ndarray,
    examples: np.ndarray,
    neighbours: np.ndarray,
    ngram_of: np.ndarray,
) -> int:
    tokens, spans, n = windows.tokens[0], ballot.spans, 0
    for ngram in range(len(ngrams.owner)):
        rows = members[ngrams.members[ngram, 0] : ngrams.members[ngram, 1]]
        _find_spans(windows, rows, ngrams.reach[ngram], roles, manners, pooled, ballot)
        distinct, may_widen = 0, True
        while may_widen:
            distinct, may_widen = _count_votes(windows, rows, ballot), False
            for found in range(distinct):
                if ballot.windows[found] >= _FEWEST_BESIDE:
                    may_widen |= _widen(windows, rows, found, roles, manners, pooled[:, 0], ballot)
        is_compound = ngrams.content[ngram] == ngrams.reach[ngram, 0] + ngrams.reach[ngram, 1] + 1
        fewest = 1 if is_compound and len(rows) >= _FEWEST_TO_GUESS else 2
        for found in range(distinct):
            fewest = max(fewest, min(ballot.windows[found], 2))
        side, least = np.int64(ngrams.owner[ngram] & 1), _LEAST_SHARE * ngrams.weight[ngram]
        for found in range(distinct):
            if ballot.windows[found] < fewest or ballot.weight[found] < least:
                continue
            end, leader = starts[n], ballot.leader[found]
            for half in side, 1 - side:
                for at in range(spans[leader, half, 0], spans[leader, half, 1] + 1):
                    keys[end], end = tokens[at].key, end + 1
            starts[n + 1], ngram_of[n], sums[n, OCCURRENCES] = end, ngram, ballot.windows[found]
            sums[n, LINKS] = ballot.weight[found] * (ONE_LINK // ONE_CONTEXT)
            for k in range(leader, len(rows)):
                if ballot.vote[k] == found:
                    example, digest = _example(windows, rows[k], spans[k], side)
                    offer(examples, neighbours, n, example, digest)
            n += 1
    return n


@inline
def _find_spans(
    windows: Windows,
    rows: np.ndarray,
    reach: np.ndarray,
    roles: Roles,
    manners: Manners,
    pooled: np.ndarray,
    ballot: _Ballot,
) -> None:
    (tokens, starts), says, spans = windows.tokens, ballot.says, ballot.spans
    for k, row in enumerate(rows):
        at = starts[row] + windows.at[row]
        spans[k, 0, 0], spans[k, 0, 1] = at - reach[0], at + reach[1]
        hear_links(windows, row, spans[k], says[k], pooled)
    for k, row in enumerate(rows):
        has_span = find_span(windows, row, len(rows), roles, manners, says[k], pooled, spans[k])
        ballot.vote[k] = 0 if has_span else _NO_VOTE
    for row in rows:
        for at in range(starts[row] + windows.size[row], starts[row + 1]):
            for column in range(POOLS):
                pooled[tokens[at].key, column] = 0


@inline
def _count_votes(windows: Windows, rows: np.ndarray, ballot: _Ballot) -> int:
    """Gives the number of distinct translations."""
    tokens, spans, distinct = windows.tokens[0], ballot.spans, 0
    for k, row in enumerate(rows):
        if ballot.vote[k] == _NO_VOTE:
            continue
        digest, found = np.uint64(0), 0
        for at in range(spans[k, 1, 0], spans[k, 1, 1] + 1):
            digest = (digest + np.uint64(tokens[at].key)) * MIX
        while found < distinct and not (
            ballot.digest[found] == digest
            and _are_same(tokens, spans[ballot.leader[found], 1], spans[k, 1])
        ):
            found += 1
        if found == distinct:
            ballot.leader[found], ballot.digest[found], distinct = k, digest, distinct + 1
            ballot.windows[found] = ballot.weight[found] = 0
        ballot.vote[k] = found
        ballot.windows[found] += 1
        ballot.weight[found] += windows.weight[row]
    return distinct


@inline
def _widen(
    windows: Windows,
    rows: np.ndarray,
    found: int,
    roles: Roles,
    manners: Manners,
    tally: np.ndarray,
    ballot: _Ballot,
) -> bool:
    """By one word, in the windows that have it. `tally` is by key, and is left as it was: empty."""
    tokens, spans, leader = windows.tokens[0], ballot.spans, ballot.leader[found]
    own, size = _size(spans[leader, 0]), _size(spans[leader, 1])
    is_idiom = has_little_edge(tokens, spans[leader], roles)
    if size >= (LONGEST if is_idiom else own):
        return False
    has_content = _has_content(tokens, spans[leader, 1], roles)
    may_have_noun = has_content & _has_content(tokens, spans[leader, 0], roles)
    share = _BESIDE_SHARE if has_content or size == 1 else _BARE_SHARE
    share = _STUB_SHARE if size == 1 and own >= 3 else share
    least = max((share if is_idiom else _TERM_SHARE) * ballot.windows[found], _FEWEST_BESIDE)
    for direction in range(2):
        usual = 0
        for k in range(leader, len(rows)):
            if ballot.vote[k] == found:
                key = _free_beside(windows, rows[k], spans[k], direction, roles)
                tally[key] += key > 0
                usual = key if tally[key] >= least else usual
        manner = manners.edge[min(usual, LITTLE_KEYS), direction]
        if may_have_noun and manner >= LIKE_AN_ARTICLE or not is_idiom and manner != CHOOSY:
            usual = 0
        for k in range(leader, len(rows)):
            if ballot.vote[k] == found:
                key = _free_beside(windows, rows[k], spans[k], direction, roles)
                tally[key] = 0
                spans[k, 1, direction] += (2 * direction - 1) * (key == usual > 0)
        if usual:
            return True
    return False


@inline
def _size(span: np.ndarray) -> Int:
    return span[1] - span[0] + 1


@inline
def _has_content(tokens: np.ndarray, span: np.ndarray, roles: Roles) -> bool:
    has_content = False
    for at in range(span[0], span[1] + 1):
        has_content |= roles.role[tokens[at].key] == CONTENT
    return has_content


@inline
def _free_beside(
    windows: Windows, row: Int, spans: np.ndarray, direction: int, roles: Roles
) -> Int:
    """The key of the little word beside the translation, unless something else has it; or 0."""
    tokens, starts = windows.tokens
    at = spans[1, direction] + 2 * direction - 1
    if at < starts[row] + windows.size[row] or at >= starts[row + 1]:
        return 0
    token = tokens[at]
    is_ours = token.partner >= 0 and spans[0, 0] <= starts[row] + token.partner <= spans[0, 1]
    is_free = not token.flags & BOUND and (is_ours or not token.flags & ANCHORED)
    return np.int64(token.key) * (is_free and roles.role[token.key] == LITTLE)


@inline
def _are_same(tokens: np.ndarray, one: np.ndarray, other: np.ndarray) -> bool:
    is_same = one[1] - one[0] == other[1] - other[0]
    for k in range((one[1] - one[0] + 1) * is_same):
        is_same &= tokens[one[0] + k].key == tokens[other[0] + k].key
    return is_same


@inline
def _example(windows: Windows, row: Int, spans: np.ndarray, side: Int) -> tuple[Int, Int]:
    """As `Credits.examples` and `Credits.neighbours` hold it."""
    tokens, cost, recased = windows.tokens[0], 0, 0
    for half in range(2):
        first, last = spans[half, 0], spans[half, 1]
        cost += OPENING_COST * (tokens[first].flags & OPENS > 0 and first < last)
        for at in range(first, last + 1):
            recased |= (tokens[at].flags & RECASED > 0) << LONGEST * (half ^ side) + at - first
    digest = neighbours_digest(tokens[spans[0, 0] - 1].key, tokens[spans[0, 1] + 1].key, recased)
    return windows.example[row] + (cost << PLACE_BITS), digest
