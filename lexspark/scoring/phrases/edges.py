"""Where a pattern ends, once the whole corpus has shown which little words are articles."""

import numpy as np

from lexspark.scoring.linking.traits import Traits
from lexspark.scoring.phrases.articles import ARTICLE, CHOOSY, Manners
from lexspark.scoring.phrases.contexts import SPAN
from lexspark.scoring.phrases.patterns import Patterns
from lexspark.scoring.phrases.reasons import (
    COMPLETES,
    NEEDED,
    NEVER_LACKING,
    PASSED,
    UNLESS_ARTICLE,
    UNLESS_SOCIABLE,
)
from lexspark.scoring.phrases.roles import CONTENT, LITTLE_KEYS, Roles

# The reason that a word needs to end a phrase, by its kind of `Manners`.
_REASON_NEEDED = np.array([UNLESS_SOCIABLE, UNLESS_ARTICLE, NEEDED, NEEDED])


def reach_of(patterns: Patterns, manners: Manners, roles: Roles, traits: Traits) -> np.ndarray:
    """For each pattern, how many words it takes in before its word, and after."""
    families, its = patterns.families, manners.at_edges(patterns.families)
    completes, reasons = np.divmod(patterns.reasons, COMPLETES)
    may_end = reasons >= _REASON_NEEDED[its.kind]

    # A determiner belongs to what follows it, and so does a noun's "of": the contents of.
    is_noun = manners.is_determiner[np.minimum(patterns.leader, LITTLE_KEYS)]
    is_noun &= ~may_end[:, 0].any(1) & ~traits.is_unspaced[patterns.word]
    dangles = its.is_determiner[:, 1] | is_noun[:, None] & (its.kind[:, 1] > CHOOSY)
    may_end[:, 1] &= ~dangles | (reasons[:, 1] == NEVER_LACKING)

    # Beside a language that has no articles, one is free by grammar alone: the moon, an accident.
    # A lesser determiner stays if it is nearly always there, as "my" is for a possessive ending.
    is_stray = (its.kind == ARTICLE) | its.is_determiner & (reasons < NEEDED) & (completes == 0)
    is_stray = is_stray[:, 0, 0] & ~traits.is_unspaced[patterns.word]  # a prefix, cut off: お皿
    has_no_partner = roles.usual[families[:, 0, 0].clip(max=len(roles.usual) - 1), 0] == 0
    may_end[:, 0, 0] &= ~(is_stray & has_no_partner & (may_end.sum((1, 2)) == 1))

    is_completing = (completes > 0) & (its.edge < ARTICLE) & ~its.is_determiner
    # A weak reason on each side makes a good one: in front of. A date's is twice the same word:
    # de diciembre de.
    is_framed = (is_completing & (reasons > PASSED)).any(2).all(1)
    is_framed &= families[:, 0, 0] != families[:, 1, 0]
    is_idiom = (may_end.any((1, 2)) | is_framed) & (roles.role[families] != CONTENT).all((1, 2))
    may_end |= is_completing & is_idiom[:, None, None]
    return (may_end * np.arange(1, SPAN + 1)).max(2, initial=0)
