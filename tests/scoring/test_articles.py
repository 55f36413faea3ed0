"""Which little words are articles, from votes like those of real corpora."""

import numpy as np
import pytest

from lexspark.scoring.phrases.articles import ARTICLE, VOTE_COLUMNS, Manners
from lexspark.scoring.phrases.contexts import SPAN
from lexspark.scoring.phrases.edges import reach_of
from lexspark.scoring.phrases.patterns import Patterns
from lexspark.scoring.phrases.reasons import (
    COMPLETES,
    NEEDED,
    NEVER_LACKING,
    UNLESS_ARTICLE,
    UNLESS_SOCIABLE,
)
from lexspark.scoring.phrases.roles import LITTLE, LITTLE_KEYS, STOP, Roles
from lexspark.scoring.rehearsal import TRAITS

# Of a thousand words, those that it leads and follows; and the percentage of its uses before a
# little word. The English is a manual's, whose verbs are followed by "the".
WORDS = {
    **{"la": (39, 6, 1), "the": (67, 36, 1), "un": (5, 1, 1), "a": (14, 3, 1)},
    **{"de": (43, 65, 28), "to": (15, 14, 40), "en": (12, 1, 6), "in": (10, 4, 43)},
    **{"se": (4, 0, 3), "an": (2, 0, 2)},
}
KEYS = {word: key for key, word in enumerate(WORDS, 2)}
PARTNERS = {"la": "the", "un": "a", "en": "in", "de": "to"}


def roles(partners):
    usual = np.zeros((12, 1), np.uint32)
    for word, partner in partners.items():
        usual[KEYS[word]] = KEYS[partner]
    role = np.array(2 * [STOP] + 10 * [LITTLE], np.uint8)
    return Roles(role, np.arange(12, dtype=np.uint32), usual)


def manners(partners, voters=1000):
    votes = np.zeros((LITTLE_KEYS, VOTE_COLUMNS), int)
    votes[:2, 0] = voters
    votes[2:12] = [(leads, follows, 100, little) for leads, follows, little in WORDS.values()]
    return Manners.of(votes, roles(partners))


def reach(partners, before=None, after=None, leader="in"):
    """Of a pattern with a word, and a reason for it, on either side."""
    families, reasons = np.zeros((1, 2, SPAN), np.uint32), np.zeros((1, 2, SPAN), np.uint8)
    for direction, neighbour in enumerate((before, after)):
        if neighbour:
            families[0, direction, 0], reasons[0, direction, 0] = KEYS[neighbour[0]], neighbour[1]
    word = np.array([3], np.uint32)
    patterns = Patterns(word, word, word - 1, np.array([KEYS[leader]]), families, reasons)
    return reach_of(patterns, manners(partners), roles(partners), TRAITS)[0].tolist()


def those(is_one):
    return {word for word, key in KEYS.items() if is_one[key].all()}


@pytest.fixture
def mutual():
    return PARTNERS | {partner: word for word, partner in PARTNERS.items()} | {"an": "un"}


def test_the_is_an_article_in_a_manual_too(mutual):
    assert those(manners(mutual).edge == ARTICLE) == {"la", "the"}


def test_neither_a_preposition_nor_a_reflexive_pronoun_is_a_determiner(mutual):
    assert those(manners(mutual).is_determiner) == {"la", "the", "un", "a", "an"}


def test_determiners_need_no_partners_if_the_other_language_has_none():
    assert those(manners({}).is_determiner) & {"the", "a", "an", "in", "to"} == {"the", "a", "an"}


def test_a_small_corpus_cannot_tell_its_determiners(mutual):
    assert those(manners(mutual, voters=100).edge == ARTICLE) == set(WORDS)
    assert those(manners(mutual, voters=100).is_determiner) == set()


@pytest.mark.parametrize(
    ("leader", "following", "reason", "words"),
    [
        ("in", "to", NEEDED, 1),  # according to
        ("the", "to", NEEDED, 0),  # the right to
        ("in", "the", NEEDED, 0),  # all the
        ("in", "a", NEVER_LACKING, 1),  # quelqu' un
    ],
)
def test_no_unit_ends_in_a_word_that_belongs_to_what_follows(
    mutual, leader, following, reason, words
):
    assert reach(mutual, after=(following, reason), leader=leader) == [0, words]


@pytest.mark.parametrize(("article", "reason"), [("the", NEEDED), ("a", UNLESS_ARTICLE)])
def test_an_article_is_a_stray_beside_a_language_that_has_none(mutual, article, reason):
    assert reach(mutual, before=(article, reason)) == [1, 0]
    assert reach({}, before=(article, reason)) == [0, 0]
    assert reach({}, before=(article, reason), after=("in", NEEDED)) == [1, 1]


def test_a_little_word_completes_an_idiom_but_makes_none(mutual):
    assert reach(mutual, before=("in", NEEDED), after=("to", COMPLETES)) == [1, 1]
    assert reach(mutual, before=("in", NEEDED), after=("the", COMPLETES)) == [1, 0]
    assert reach(mutual, before=("in", UNLESS_SOCIABLE), after=("to", COMPLETES)) == [0, 0]


def test_a_weak_reason_on_each_side_makes_an_idiom_but_not_a_date(mutual):
    weak = UNLESS_SOCIABLE + COMPLETES
    assert reach(mutual, before=("in", weak), after=("to", weak)) == [1, 1]
    assert reach(mutual, before=("de", weak), after=("de", weak)) == [0, 0]
