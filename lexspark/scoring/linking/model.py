"""The linking model: all that one pass over the corpus needs, apart from rare words' rows."""

from typing import NamedTuple

import numpy as np

from lexspark.compiled.instructions import WINDOW
from lexspark.scoring.linking.table import ONE_LINK, LinkTable, PairLinks, stem_table
from lexspark.scoring.linking.traits import CLASSES, USES_AT_LEVEL, Traits
from lexspark.scoring.weights import all_weights

# Jumps from 7 places back to 8 ahead have a probability each. Farther ones share one.
REACH = WINDOW // 2
END = CLASSES  # the class of the jump to the end of the sentence
_JUMP_LENGTHS = REACH - np.arange(WINDOW)
_UNTRAINED_JUMPS = 20  # how many links the first pass's jumps are worth, once there are others
_USUAL_SHARE = 1 / 30_000  # of all tokens: powers of a word's share are 1 here

LEVELS = len(USES_AT_LEVEL)
FACTORS = np.dtype(
    [(name, "f4") for name in ("uses", "norm", "alone", "base", "fade", "null", "bias", "sound")]
)


class Priors(NamedTuple):
    """The fitted numbers of the model. They are the same for all languages."""

    seed_power: float  # of G² as a share of the most that the commoner word could reach
    seed_rare_power: float  # the same for the rarer word
    seed_stems: float  # how much more a seed's stems count than a pass's
    seed_null: float  # the share of each class that the first pass expects to have no link
    seed_jumps: float  # how fast the first pass's jumps fall off with their length
    seed_back: float  # and how likely they are to go back
    seed_far: float
    smoothing: float  # uses added to every word's
    common_power: float  # frequent words attract less
    rare_share: float  # the weight of a pair's share of its rarer word alone
    long_stem: float
    short_stem: float
    fade: float  # the uses at which stems and spelling count half
    base: float  # what any two rare words have
    base_power: float
    known: float  # the uses past which a word is no less of a stranger
    sound_gain: float  # likeness multiplies what a pair has
    sound: float  # and adds to it
    sound_power: float
    lift_power: float  # of how much oftener than by chance two classes are linked
    lift_smoothing: float
    null: float  # the weight of having no partner
    null_class_power: float
    null_common_power: float
    bias_power: float  # frequent words explain less
    far: float  # the share of far jumps that goes to any one place
    far_places: float  # the length of sentence at which that is halved
    jump_smoothing: float  # links' worth of all classes' jumps in each one's
    jump_power: float
    either: float  # what a link in one direction alone adds to the table

    @classmethod
    def fitted(cls) -> "Priors":
        return cls(**{name: float(value[0]) for name, value in all_weights()["priors"].items()})


class Habits(NamedTuple):
    """What a pass saw of the classes of words, in fixed point. The first axis is the side."""

    uses: np.ndarray
    linked: np.ndarray
    jumps: np.ndarray  # to a word of each class, by length; the last column is for far ones
    pairs: np.ndarray  # links between a source class and a target class

    @classmethod
    def none(cls) -> "Habits":
        shapes = (2, CLASSES), (2, CLASSES), (2, CLASSES + 1, WINDOW + 1), (CLASSES, CLASSES)
        return cls(*(np.zeros(shape, np.int64) for shape in shapes))

    def plus(self, other: "Habits") -> "Habits":
        return Habits(*map(np.add, self, other))


class Model(NamedTuple):
    priors: Priors
    words: PairLinks  # of the common words, in order
    stems: LinkTable
    stem_norms: np.ndarray
    factors: np.ndarray  # `FACTORS`, for each level of use of one side and then of the other
    unlinked: np.ndarray  # by side and class: the share of its words that have no link
    lifts: np.ndarray  # by source class and target class
    jumps: np.ndarray  # by side and class: for each length, what it has above a far jump
    far: np.ndarray
    linked_share: float  # of all words

    @classmethod
    def of(cls, priors: Priors, traits: Traits, words: PairLinks, habits: Habits | None) -> "Model":
        """Without habits, the model of the first pass, in which `words` are seeds from G²."""
        uses, linked, jumps, pairs = (sums / ONE_LINK for sums in habits or Habits.none())
        unlinked = np.clip(1 - linked / (uses + 2), 0.01, 1)
        expected = np.outer(pairs.sum(1), pairs.sum(0)) / max(pairs.sum(), 1)
        lifts = (pairs + priors.lift_smoothing) / (expected + priors.lift_smoothing)
        sides = np.arange(len(traits.stem_uses)) % 2
        return cls(
            priors,
            words.in_order(),
            stem_table(words, traits, 1 if habits else priors.seed_stems),
            _norm(priors, traits.stem_uses + 0.5, traits.tokens[sides]).astype(np.float32),
            np.concatenate([_factors(priors, tokens) for tokens in traits.tokens]),
            unlinked * (1 if habits else priors.seed_null),
            (lifts**priors.lift_power).astype(np.float32),
            *_jumps(priors, jumps),
            float(linked.sum() / max(uses.sum(), 1)),
        )


def _norm(priors: Priors, uses: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    return (uses / tokens / _USUAL_SHARE) ** -priors.common_power / np.sqrt(uses + priors.smoothing)


def _factors(priors: Priors, tokens: np.ndarray) -> np.ndarray:
    """What fades with evidence goes by a word's uses, and all else by its share of the text."""
    uses = np.maximum(USES_AT_LEVEL, 1)
    share = uses / tokens / _USUAL_SHARE
    factors = np.zeros(LEVELS, FACTORS)
    factors["uses"] = USES_AT_LEVEL
    factors["norm"] = _norm(priors, uses, tokens)
    factors["alone"] = priors.rare_share / (USES_AT_LEVEL + 1)
    factors["base"] = np.minimum(uses, priors.known) ** -priors.base_power * np.sqrt(priors.base)
    factors["fade"] = priors.fade / (priors.fade + uses)
    factors["null"] = priors.null * share**priors.null_common_power
    factors["bias"] = share**-priors.bias_power
    factors["sound"] = uses**-priors.sound_power * np.sqrt(priors.sound)
    return factors


def _jumps(priors: Priors, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    near = np.where(_JUMP_LENGTHS > 0, 1, priors.seed_back)
    untrained = np.append(near / (1 + abs(_JUMP_LENGTHS - 1)) ** priors.seed_jumps, priors.seed_far)
    usual = seen[:, :END].sum(1, keepdims=True) + _UNTRAINED_JUMPS * _shares(untrained)
    jumps = _shares(_shares(seen + priors.jump_smoothing * _shares(usual)) ** priors.jump_power)
    far = jumps[:, :, -1] * priors.far
    return np.maximum(jumps[:, :, :-1] - far[:, :, None], 0), far


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(-1, keepdims=True)
