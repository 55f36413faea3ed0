"""Listed phrases, from windows that are written by hand."""

import numpy as np
import pytest

from lexspark.scoring.phrases.articles import VOTE_COLUMNS, Manners
from lexspark.scoring.phrases.contexts import ONE_CONTEXT
from lexspark.scoring.phrases.credits import OCCURRENCES, unit_keys
from lexspark.scoring.phrases.listed import listed_phrases
from lexspark.scoring.phrases.roles import CONTENT, LITTLE_KEYS, STOP, Roles
from lexspark.scoring.phrases.windows import ANCHORED, BOUND, LINKED, Windows
from lexspark.scoring.rehearsal import TRAITS

KEYS = 20
ROLES = Roles(
    np.array(2 * [STOP] + (KEYS - 2) * [CONTENT], np.uint8),
    np.arange(KEYS, dtype=np.uint32),
    np.zeros((KEYS, 1), np.uint32),
)
FIRM, FREE = LINKED | ANCHORED, (-1, 0)


def window(translation, flags=FIRM):
    """The phrase 2 4, whose owner 4 is anchored to 5. `translation` has (key, partner, flags)."""
    partner = 4 + [key for key, *_ in translation].index(5)
    found = Windows.room(1)
    for column, value in zip(found, (4, 2, 4, ONE_CONTEXT, ONE_CONTEXT, 0), strict=False):
        column[0] = value
    tokens = [(0, *FREE), (2, -1, flags & BOUND), (4, partner, FIRM), (0, *FREE), *translation]
    found.tokens[0][: len(tokens)], found.tokens[1][1] = tokens, len(tokens)
    return found.packed(1)


def listed(windows):
    traits = TRAITS._replace(level=np.full(KEYS, 24, np.uint8), tokens=np.full(2, 1e5))
    manners, found = Manners.of(np.zeros((LITTLE_KEYS, VOTE_COLUMNS), int), ROLES), {}
    for credits in listed_phrases(windows, ROLES, traits, manners, terms=True):
        keys, starts = unit_keys(credits.units)
        for start, stop, sums in zip(starts, starts[1:], credits.sums, strict=False):
            found[tuple(keys[start:stop].tolist())] = sums[OCCURRENCES]
    return found


@pytest.mark.parametrize("step", [1, -1])
def test_a_word_that_is_always_there_needs_no_link_and_a_stranger_is_left_out(step):
    windows = [
        window([(3, *FREE), (5, 2, FIRM), (7, 1, LINKED)]),
        window([(9, *FREE), (3, *FREE), (5, 2, FIRM)]),
        window([(3, *FREE), (5, 2, FIRM), (11, *FREE)]),
    ]
    assert listed(windows[::step]) == {(2, 4, 3, 5): 3}


def test_a_word_that_something_else_has_is_left_out():
    assert listed(3 * [window([(3, -1, FIRM), (5, 2, FIRM)])]) == {(2, 4, 5): 3}


def test_a_piece_of_a_unit_gets_no_translation():
    assert listed(3 * [window([(5, 2, FIRM)], BOUND)]) == {}


def test_windows_that_disagree_each_give_a_guess():
    windows = [window([(key, 1, FIRM), (5, 2, FIRM)]) for key in (7, 9, 11)]
    assert listed(windows) == {(2, 4, key, 5): 1 for key in (7, 9, 11)}
    assert listed(windows[:2]) == {}
