"""The phrases that are listed beside their words, and take no links from them.

Any run of words that recurs and holds together gets the translations that its links project to.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexspark.arrays import joined, max_by, run_starts, stable_order, starts_of, take
from lexspark.scoring.linking.table import ONE_LINK
from lexspark.scoring.linking.traits import Traits
from lexspark.scoring.phrases.articles import ARTICLE, CHOOSY, SOCIABLE, Manners
from lexspark.scoring.phrases.cohesion import (
    AS_A_HABIT,
    BY_CHANCE,
    FIRMLY,
    IF_AN_IDIOM,
    hold_together,
)
from lexspark.scoring.phrases.contexts import ONE_CONTEXT
from lexspark.scoring.phrases.credits import (
    DOUBTFUL,
    FOUND_FROM,
    LINKS,
    OCCURRENCES,
    REVERSIBLE,
    Credits,
)
from lexspark.scoring.phrases.ngrams import Ngrams, recurring
from lexspark.scoring.phrases.projection import project
from lexspark.scoring.phrases.roles import CONTENT, LITTLE_KEYS, Roles
from lexspark.scoring.phrases.sides import Units
from lexspark.scoring.phrases.windows import Windows

_AT_ONCE = 20_000  # windows: they stay in the processor's cache
_BARE_SHARE, _USUAL_SHARE, _OWN_SHARE = 0.4, 0.25, 0.33  # of a phrase's occurrences
_BARE_WORDS, _OFTEN = 2, 5  # il y a is a translation; so is one that five windows agree on
# Of the uses of the translation's rarest word, under which a phrase is no name for it; and of those
# of a word, from which it governs the little one beside it, as autour does de.
_PARTIAL_SHARE, _GOVERNED_SHARE = 0.1, 0.7


def listed_phrases(
    pieces: Sequence[Windows], roles: Roles, traits: Traits, manners: Manners, terms: bool
) -> Iterator[Credits]:
    """From all the windows of some words."""
    for windows in _in_batches(pieces):
        ngrams, members = recurring(windows, roles)
        cohesion = hold_together(ngrams, roles, traits, manners, terms)
        phrases, cohesion = take(ngrams, cohesion > 0), cohesion[cohesion > 0]
        credits, phrase = project(windows, phrases, members, roles, manners)
        phrases, sides = take(phrases, phrase), Units.of_both_sides(credits.units)
        is_by_chance = cohesion[phrase] == BY_CHANCE
        flags = REVERSIBLE * (_are_reversible(sides, phrases, roles, manners) & ~is_by_chance)
        wording = _Wording.of(sides, phrases, roles, manners)
        is_partial = _are_partial(wording, phrases, roles, traits, manners)
        flags += DOUBTFUL * ((cohesion[phrase] < FIRMLY) | is_partial)
        credits.kind[:] = np.take(FOUND_FROM, phrases.owner & 1) + flags
        share = credits.sums[:, LINKS] / ONE_LINK / (phrases.weight / ONE_CONTEXT)
        is_kept = _are_steady(credits, share, sides, phrases, phrase, roles)
        is_own = (share == max_by(phrase, share)[phrase]) & (share >= _OWN_SHARE) & ~is_partial
        is_own &= (cohesion[phrase] != IF_AN_IDIOM) | ~wording.adds_nothing
        is_own &= ~(is_by_chance & wording.is_one_usual_word)
        is_kept &= (cohesion[phrase] > AS_A_HABIT) | np.isin(phrase, phrase[is_own])
        yield take(credits, is_kept & (terms | ~is_partial))


class _Wording(NamedTuple):
    """The keys of each phrase and of its translation, padded with 0."""

    own: np.ndarray
    other: np.ndarray
    is_usual: np.ndarray  # by own word and other word: whether that usually translates it

    @classmethod
    def of(cls, sides: list[Units], phrases: Ngrams, roles: Roles, manners: Manners) -> "_Wording":
        source, target = (side.padded() for side in sides)
        is_reverse = phrases.owner[:, None] & 1
        own, other = np.where(is_reverse, target, source), np.where(is_reverse, source, target)
        usual = roles.usual[own * (own < len(roles.usual))]
        is_usual = (usual[..., None] == roles.family[other][:, None, None]).any(2)
        ours, theirs = (manners.is_determiner[np.minimum(k, LITTLE_KEYS)] for k in (own, other))
        is_usual |= ours[:, :, None] & theirs[:, None]  # any determiner will do for another
        return cls(own, other, is_usual & (other > 0)[:, None])

    @property
    def adds_nothing(self) -> np.ndarray:
        """Whether each word of the translation is the usual one for some word of the phrase."""
        return (self.is_usual.any(1) == (self.other > 0)).all(1)

    @property
    def is_one_usual_word(self) -> np.ndarray:
        return self.adds_nothing & (self.other[:, 1] == 0)


def _in_batches(pieces: Sequence[Windows]) -> Iterator[Windows]:
    """Unpacked and in order of owner. No owner is split."""
    if not pieces:
        return
    windows = joined(pieces)
    order = stable_order(windows.owner)
    owners = run_starts(windows.owner[order])
    cuts = owners[np.searchsorted(owners, [*range(0, len(order), _AT_ONCE), len(order)])]
    for first, stop in pairwise(np.unique(cuts)):
        yield take(windows, order[first:stop]).unpacked()


def _are_steady(
    credits: Credits,
    share: np.ndarray,
    sides: list[Units],
    phrases: Ngrams,
    phrase: np.ndarray,
    roles: Roles,
) -> np.ndarray:
    """Little words alone are mostly what is left of a translation that the links missed. And a run
    with a little edge is no phrase if it translates differently each time."""
    contents = (np.diff(starts_of(roles.role[side.keys] == CONTENT)[side.starts]) for side in sides)
    is_bare = (np.minimum(*contents) == 0) & (phrases.content > 0)
    is_bare &= np.where(phrases.owner & 1, *(np.diff(side.starts) for side in sides)) <= _BARE_WORDS
    is_often = credits.sums[:, OCCURRENCES] >= _OFTEN
    share = share * (~is_bare | (share >= np.where(is_often, _USUAL_SHARE, _BARE_SHARE)))
    is_steady = (share >= _USUAL_SHARE) | is_often & (share > 0)
    is_term = (roles.role[phrases.words] == CONTENT).all(1)
    return (share > 0) & (is_term | np.isin(phrase, phrase[is_steady]))


def _are_partial(
    wording: _Wording, phrases: Ngrams, roles: Roles, traits: Traits, manners: Manners
) -> np.ndarray:
    """Whether a translation is just the usual one of some of the phrase's words: lines, for lignes
    secondaires; or tour, for tournée de. Some are right, as girl is for jeune fille."""
    own, other, is_usual = wording
    is_content, is_other_content = (roles.role[keys] == CONTENT for keys in (own, other))
    occurrences, size = phrases.weight / ONE_CONTEXT, (other > 0).sum(1)
    lacks_content = (is_content & ~is_usual.any(2)).any(1)
    lacks_content &= is_other_content.sum(1) < phrases.content
    lacks_content &= occurrences < _PARTIAL_SHARE * traits.uses(other.max(1))
    edge = manners.at_edges(roles.family[phrases.words]).edge
    is_stray = (roles.role[phrases.words] != CONTENT) & ((edge > CHOOSY) | [False, True])
    is_governed = occurrences >= _GOVERNED_SHARE * traits.uses(phrases.owner)
    has_article = (manners.edge[np.minimum(own, LITTLE_KEYS), 0] == ARTICLE).any(1)
    lacks_edge = is_stray.any(1) & (phrases.content == 1) & (size == 1)
    lacks_edge &= has_article | ~is_governed
    return wording.adds_nothing & (lacks_content | lacks_edge)


def _are_reversible(
    sides: list[Units], phrases: Ngrams, roles: Roles, manners: Manners
) -> np.ndarray:
    """A translation has passed no test of its own. So it heads an entry only if it translates a
    term, and has no article at an edge."""
    ends = [side.keys[np.stack([side.starts[:-1], side.starts[1:] - 1], 1)] for side in sides]
    edges = np.where(phrases.owner[:, None] & 1, *ends)
    is_clean = manners.at_edges(roles.family[edges]).edge <= SOCIABLE
    is_clean |= roles.role[edges] == CONTENT
    return (is_clean & (roles.role[phrases.words] == CONTENT)).all(1)
