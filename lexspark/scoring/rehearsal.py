"""Run a late step on one made-up sentence pair, so that its kernels are compiled and kept.

A first build has a process for each core do this, while it starts Spark and counts.
"""

import sys

import numpy as np

from lexspark.compiled import is_kept
from lexspark.scoring.linking import training
from lexspark.scoring.linking.alignment import FIRM, Alignment, linked_words
from lexspark.scoring.linking.links import Counted, Linker
from lexspark.scoring.linking.model import Model, Priors
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.table import PairLinks
from lexspark.scoring.linking.traits import STEMS, Traits
from lexspark.scoring.phrases import patterns
from lexspark.scoring.phrases.articles import VOTE_COLUMNS, Manners
from lexspark.scoring.phrases.contexts import SPAN, contexts_of
from lexspark.scoring.phrases.crediting import credit
from lexspark.scoring.phrases.listed import listed_phrases
from lexspark.scoring.phrases.meetings import answer
from lexspark.scoring.phrases.roles import CONTENT, LITTLE_KEYS, Roles
from lexspark.scoring.phrases.sampling import Sampling
from lexspark.scoring.phrases.units import PatternTable
from lexspark.scoring.phrases.windows import Windows
from lexspark.scoring.ranking.candidates import questions_about

_KEYS = 4
SENTENCES = Sentences(
    keys=np.array([2, 3], np.uint32),
    offsets=np.array([[0, 1], [1, 2]]),
    weights=np.ones(1, np.float32),
    block=0,
    rows=np.zeros(1, np.int32),
    screened=np.zeros(1, np.uint8),
    recased=np.zeros(1, np.uint8),
    digests=np.zeros(1, np.uint64),
)
TRAITS = Traits(
    level=np.ones(_KEYS, np.uint8),
    kind=np.zeros(_KEYS, np.uint8),
    is_mark=np.zeros(_KEYS, bool),
    is_unspaced=np.zeros(_KEYS, bool),
    stems=np.zeros((_KEYS, STEMS), np.uint32),
    sounds=(np.zeros(1, np.uint8), np.zeros(_KEYS + 1, np.int64)),
    stem_uses=np.ones(_KEYS),
    tokens=np.ones(2),
)
_ROLES = Roles(
    np.full(_KEYS, CONTENT, np.uint8),
    np.arange(_KEYS, dtype=np.uint32),
    np.zeros((_KEYS, 1), np.uint32),
)
_MANNERS = Manners.of(np.zeros((LITTLE_KEYS, VOTE_COLUMNS), int), _ROLES)
_LINK = np.zeros((1, 2), np.uint16), np.array([[255, 255, FIRM]], np.uint8)
_ALIGNMENT = Alignment(SENTENCES, np.array([[0, 1]], np.uint32), *_LINK, np.zeros(1, bool))


def _linking() -> None:
    model = Model.of(Priors.fitted(), TRAITS, PairLinks.none(), None)
    linker = Linker(model, TRAITS, PairLinks.none(), Counted.nothing(1))
    training.learn(SENTENCES, linker, training.PASSES[0])
    Alignment.of(SENTENCES, linker)


def _patterns() -> None:
    linked_words(_ALIGNMENT, TRAITS.is_mark)
    patterns.learn(contexts_of(_ALIGNMENT, TRAITS, _ROLES), _ROLES.role, TRAITS)
    windows = Windows.room(1)
    for column, value in zip(windows, (2, 1, 3, 1, 1, 0), strict=False):
        column[0] = value
    tokens, starts = windows.tokens
    tokens[:3], starts[1] = (2, -1, 0), 3
    list(listed_phrases([windows.packed(1)], _ROLES, TRAITS, _MANNERS, False))


def _crediting() -> None:
    words, around = np.zeros(0, np.uint32), np.zeros((0, 2, SPAN), np.uint32)
    none = patterns.Patterns(words, words, words, words, around, around.astype(np.uint8))
    table = PatternTable.of(none, _MANNERS, _ROLES, TRAITS)
    for credits, _ in credit(_ALIGNMENT, _ROLES, table, False, Sampling.of(TRAITS, False)):
        answer(SENTENCES, questions_about(credits, 0), _KEYS)


# By the module of each step's slowest kernel. Two cores share them most evenly in this order.
_STEPS = {"links": _linking, "crediting": _crediting, "patterns": _patterns}


def steps_to_compile(phrases: bool) -> list[str]:
    return [step for step in _STEPS if (phrases or step == "links") and not is_kept(step)]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _STEPS[name]()
