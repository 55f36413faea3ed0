"""Which recurring runs of words hold together as phrases.

Each edge must be drawn to the rest. That is enough for a content word. A little word is drawn to
many others by grammar alone, so the rest must also seldom lack it.
"""

from typing import NamedTuple

import numpy as np

from lexspark.scoring.linking.traits import Traits
from lexspark.scoring.phrases.articles import ARTICLE, CHOOSY, LIKE_AN_ARTICLE, SOCIABLE, Manners
from lexspark.scoring.phrases.contexts import ONE_CONTEXT
from lexspark.scoring.phrases.ngrams import (
    ABOUT_THREE,
    CAPITALISED,
    CONTINUED,
    LITERAL,
    WEIGHTY,
    WITHOUT,
    Ngrams,
)
from lexspark.scoring.phrases.roles import CONTENT, JOINER, LITTLE, Roles

# How a run holds together. The three kinds after the first stay only for a steady translation, and
# the next is hardly seen but beside one more content word.
NOT_AT_ALL, BY_CHANCE, IF_AN_IDIOM, AS_A_HABIT, DOUBTFULLY, FIRMLY = range(6)
_MOSTLY, _NEARLY_ALWAYS = 0.5, 0.9
# An edge must be this many times likelier beside the rest than elsewhere. Its surprise is the log
# of that for each occurrence; the default build asks for more.
_LIFT, _SURPRISE, _SURPRISE_WITH_TERMS = 3, 14, 8
# With little words, it needs more in a corpus past this many tokens, which has more coincidences.
_SMALL_CORPUS, _PER_DOUBLING = 2e6, 2
# A phrase needs this share of its rarest word's uses, unless it is frequent. With little words, it
# needs the second if it is only loosely drawn together, and the third if it is long.
_SHARE, _LOOSE_SHARE, _LONG_SHARE, _FREQUENT, _TIGHT_LIFT = 0.004, 0.03, 0.08, 60, 100
# The same bars, with --terms, for a run whose little word is often lacking.
_LOOSE_LIFT, _IDIOM_SURPRISE, _HABIT_SURPRISE, _LOOSE_PER_DOUBLING = 4, 4.5, 22, 4
_COLLOCATION_SHARE = 0.015
# Beyond these lengths, a run with a little edge, or one that is never seen without its neighbour,
# is cut from a sentence that was repeated.
_SHORT, _MOST_CONTENT = 4, 2
_LONGEST_BY_CHANCE = 5  # nombre de base de datos
_FEWEST_WINDOWS = 3  # two sentences often share a clause
_NO_COINCIDENCE = 5  # occurrences, all with one more little word: "qu'il y" is cut from "il y a"
# Of its occurrences, those in which its rarest word translates as usual: under, and over.
_OTHER_SENSE, _SAME_SENSE = 0.3, 0.7
_UNSEEN = 2  # more occurrences of the rest are taken to lack an edge: three of three prove little
_NEVER = np.inf
# The share of the rest's occurrences that a little edge needs.
# By edge, and by `Manners.edge`. Columns: the word translates as usual; it does not; and those two
# where there is a sign of an idiom: another sense, or little words on both sides.
_SHARE_NEEDED = np.array(
    [
        [
            [0.15, 0.0, 0.05, 0.0],  # par, se
            [0.7, 0.5, 0.5, 0.1],  # de, à
            [0.8, 0.7, 0.7, 0.35],  # en, son
            [_NEVER, _NEVER, _NEVER, _NEVER],  # le
        ],
        [
            [0.45, 0.08, 0.2, 0.0],  # que
            [0.5, 0.3, 0.3, 0.15],  # a word governs the preposition after it: autour de
            [0.9, 0.75, 0.9, 0.7],
            [_NEVER, _NEVER, _NEVER, _NEVER],
        ],
    ]
)
_ALL_LITTLE_SHARE = 0.55  # is enough where there is no noun for an article to go with: il y a
# Past so many occurrences the share falls, down to this part of itself, or in the default build
# to the second: en fait, there is.
_COMMONPLACE, _LEAST_PART, _LEAST_FIXED_PART = 30, 0.1, 0.6
# The default build wants fixed phrases. It asks for this share, or for the second where the sense
# changes or the edge is a reflexive pronoun. And an edge that translates as usual makes no phrase
# unless it has the third share in so many occurrences: par exemple, instead of.
_FIXED_SHARE, _IDIOM_SHARE, _LITERAL_SHARE, _LITERAL_OCCURRENCES = 0.45, 0.12, 0.7, 12


class _Evidence(NamedTuple):
    """Of each n-gram."""

    ngrams: Ngrams
    size: np.ndarray
    seen: np.ndarray  # its occurrences in the sample
    occurrences: np.ndarray  # in the corpus, by estimate
    is_other_sense: np.ndarray
    # The rest is by edge.
    signs: np.ndarray  # `Ngrams.edges`, as shares of the occurrences
    share: np.ndarray  # of the occurrences of the rest, those that have this word
    lift: np.ndarray  # that, over the word's share of the text
    manner: np.ndarray
    is_little: np.ndarray
    may_be_article: np.ndarray  # before a word that translates as it does anywhere
    is_determiner: np.ndarray

    @classmethod
    def of(
        cls, ngrams: Ngrams, roles: Roles, traits: Traits, manners: Manners, terms: bool
    ) -> "_Evidence":
        weight, is_owner = ngrams.weight[:, None], ngrams.reach == 0
        signs = ngrams.edges / weight[..., None]
        kind, manner, is_determiner = manners.at_edges(roles.family[ngrams.words])
        is_plain = (ngrams.plain > _SAME_SENSE * ngrams.weight)[:, None]
        # The rest of an n-gram is not counted without its owner, so that edge is seen from it.
        uses = traits.uses(ngrams.owner)[:, None] * ONE_CONTEXT
        rest = np.maximum(np.where(is_owner, uses, ngrams.edges[..., WITHOUT]), weight)
        added = np.where(is_owner, ngrams.words[:, ::-1], ngrams.words)
        # In a term, a short word that translates a content word is one itself: 寺, for temple.
        is_weighty = terms & (signs[..., WEIGHTY] > _MOSTLY) & (manner != ARTICLE)
        return cls(
            ngrams,
            size=ngrams.reach.sum(1) + 1,
            seen=ngrams.worth / ONE_CONTEXT,
            occurrences=ngrams.weight / ONE_CONTEXT,
            is_other_sense=ngrams.plain < _OTHER_SENSE * ngrams.weight,
            signs=signs,
            share=weight / (rest + _UNSEEN * ONE_CONTEXT),
            lift=weight / rest * traits.tokens[added & 1] / traits.uses(added),
            manner=manner,
            is_little=(roles.role[ngrams.words] == LITTLE) & ~is_weighty,
            may_be_article=(manner > SOCIABLE) & (kind > CHOOSY) & is_plain,
            is_determiner=is_determiner,
        )

    def allowance(self, least: float) -> np.ndarray:
        return np.clip(_COMMONPLACE / self.occurrences, least, 1)[:, None]

    @property
    def is_literal(self) -> np.ndarray:
        return self.signs[..., LITERAL] > _MOSTLY

    @property
    def is_habit(self) -> np.ndarray:
        return (self.share >= _LITERAL_SHARE) & (self.seen >= _LITERAL_OCCURRENCES)[:, None]

    @property
    def is_framed(self) -> np.ndarray:
        """By little words, as many idioms are: au lieu de."""
        return self.is_little.all(1) & (self.size > 2)


def hold_together(
    ngrams: Ngrams, roles: Roles, traits: Traits, manners: Manners, terms: bool
) -> np.ndarray:
    """How well each does."""
    its = _Evidence.of(ngrams, roles, traits, manners, terms)
    beyond = roles.role[ngrams.beyond] * (its.signs[..., CONTINUED] > _NEARLY_ALWAYS)
    is_whole = (roles.role[ngrams.words] >= LITTLE).all(1) & ~_is_cut_short(its, beyond, terms)
    is_firm = _is_more_than_chance(its, traits, terms)
    may_end = ~its.is_little | _is_seldom_lacking(its)
    if terms:
        is_firm &= (may_end | _is_part_of_a_name(its)).all(1)
    else:
        is_firm &= may_end.all(1) & _is_fixed(its, roles)
    is_enclosed = (beyond == CONTENT).any(1)
    cases = {NOT_AT_ALL: ~is_whole, FIRMLY: is_firm & ~is_enclosed, DOUBTFULLY: is_firm}
    if terms:
        drawn = _drawn_loosely(its, traits)
        cases[AS_A_HABIT], cases[IF_AN_IDIOM] = drawn >= _HABIT_SURPRISE, drawn >= _IDIOM_SURPRISE
        cases[BY_CHANCE] = _may_be_a_term(its, traits)
    found = np.select([*cases.values()], [*cases], NOT_AT_ALL)
    return np.where(_has_stray_determiner(its), np.minimum(found, IF_AN_IDIOM), found)


def _drawn_loosely(its: _Evidence, traits: Traits) -> np.ndarray:
    """The surprise of a short run whose content word is mostly seen without the little one, such as
    par cœur or afin que; or 0."""
    # Like en, a word that may be an article can open one, if it does not translate as one does.
    may_open = (its.manner == LIKE_AN_ARTICLE) & (~its.is_literal | its.is_framed[:, None])
    may_end = ~its.is_little | (its.manner <= SOCIABLE) | may_open & [True, False]
    surprise = its.seen[:, None] * np.log(its.lift) * (its.lift >= _LOOSE_LIFT)
    surprise = np.where(its.ngrams.reach > 0, surprise, np.inf).min(1)
    is_short = (its.size - its.is_framed < _SHORT) & (its.ngrams.content <= 1)
    is_common = its.occurrences >= _COLLOCATION_SHARE * traits.uses(its.ngrams.owner)
    is_common &= its.ngrams.weight >= ABOUT_THREE
    may_be = may_end.all(1) & its.is_little.any(1) & is_short & is_common
    return may_be * (surprise - _LOOSE_PER_DOUBLING * _doublings(traits))


def _may_be_a_term(its: _Evidence, traits: Traits) -> np.ndarray:
    """A term may be made of words so common that chance would explain it: table name. One with a
    little word at an edge must have stood by itself, as a label does: from file."""
    windows = np.diff(its.ngrams.members)[:, 0]
    is_seen = windows >= _FEWEST_WINDOWS + _PER_DOUBLING * _doublings(traits)
    is_drawn = ((its.lift >= 1) | (its.ngrams.reach == 0)).all(1) & ~its.is_little.any(1)
    has_article = (its.is_determiner | its.is_little & (its.manner == ARTICLE)).any(1)
    is_label = (its.ngrams.alone > 0) & ~has_article & (its.size <= _SHORT)
    return is_seen & (is_label | is_drawn & (its.size <= _LONGEST_BY_CHANCE))


def _doublings(traits: Traits) -> float:
    return max(np.log2(traits.tokens.mean() / _SMALL_CORPUS), 0)


def _is_more_than_chance(its: _Evidence, traits: Traits, terms: bool) -> np.ndarray:
    is_compound = its.ngrams.content == its.size
    doublings = _doublings(traits)
    needed = _SURPRISE_WITH_TERMS + _PER_DOUBLING * doublings * ~is_compound if terms else _SURPRISE
    surprise = its.seen[:, None] * np.log(its.lift)
    is_drawn = (its.lift >= _LIFT) & (surprise >= np.reshape(needed, (-1, 1)))
    is_tight = (its.size <= _SHORT) & (its.is_other_sense | (its.lift > _TIGHT_LIFT).any(1))
    is_long = its.size > _SHORT
    share = np.select([is_compound | is_tight, is_long], [_SHARE, _LONG_SHARE], _LOOSE_SHARE)
    least = np.minimum(share * traits.uses(its.ngrams.owner), _FREQUENT)
    windows = np.diff(its.ngrams.members)[:, 0]
    is_seen = (windows >= _FEWEST_WINDOWS) | (its.size < _SHORT) & (is_compound | (doublings == 0))
    is_seen |= is_compound & (its.occurrences > its.seen + 1)  # a sample has missed some
    return (is_drawn | (its.ngrams.reach == 0)).all(1) & (its.occurrences >= least) & is_seen


def _is_cut_short(its: _Evidence, beyond: np.ndarray, terms: bool) -> np.ndarray:
    """`beyond` is the role of the word that nearly always stands beyond each edge. A short term may
    still be one, inside a longer."""
    is_enclosed = beyond == CONTENT
    may_be_term = terms & (its.size <= _SHORT) & ~its.is_little.any(1) & ~is_enclosed.all(1)
    runs_on = its.is_little.any(1) & (beyond == LITTLE).any(1) & (its.seen >= _NO_COINCIDENCE)
    return is_enclosed.any(1) & ~may_be_term | runs_on | (beyond == JOINER).any(1)


def _has_stray_determiner(its: _Evidence) -> np.ndarray:
    """A vowel draws "an" to object, and that makes no phrase. These are: a lot, La Haye."""
    is_stray = its.is_determiner & ~its.is_habit & (its.signs[..., CAPITALISED] <= _MOSTLY)
    is_stray &= its.is_literal | ~its.is_framed[:, None]
    return is_stray.any(1) & (its.ngrams.plain > _MOSTLY * its.ngrams.weight)


def _is_seldom_lacking(its: _Evidence) -> np.ndarray:
    content = its.ngrams.content
    seems_idiom = its.is_other_sense | its.is_framed & (content <= 1)
    needed = _SHARE_NEEDED[np.arange(2), its.manner, 2 * seems_idiom[:, None] + ~its.is_literal]
    needed *= np.where(its.may_be_article, 1, its.allowance(_LEAST_PART))
    is_bare = (content == 0)[:, None] & ~its.is_literal
    needed = np.where(is_bare, np.minimum(needed, _ALL_LITTLE_SHARE), needed)
    is_short = (its.size - (content <= 1) <= _SHORT) & (content <= _MOST_CONTENT)
    return (its.share >= needed) & (is_short & (its.ngrams.weight >= ABOUT_THREE))[:, None]


def _is_part_of_a_name(its: _Evidence) -> np.ndarray:
    """A common syllable that the rest is hardly seen without; or an article with a capital."""
    is_syllable = (its.manner == CHOOSY) & ~its.is_literal & (its.share > _MOSTLY)
    return is_syllable | (its.signs[..., CAPITALISED] > _MOSTLY)


def _is_fixed(its: _Evidence, roles: Roles) -> np.ndarray:
    words = np.minimum(its.ngrams.words, len(roles.usual) - 1)
    is_reflexive = (roles.usual[words, 0] == 0) & (its.manner == CHOOSY) & [True, False]
    needed = np.where(is_reflexive | its.is_other_sense[:, None], _IDIOM_SHARE, _FIXED_SHARE)
    needed *= its.allowance(_LEAST_FIXED_PART)
    is_habit = (its.manner <= [CHOOSY, SOCIABLE]) & its.is_habit
    is_telling = its.is_little & (~its.is_literal | is_habit | its.is_other_sense[:, None])
    return (~its.is_little | (its.share >= needed)).all(1) & is_telling.any(1)
