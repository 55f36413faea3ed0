"""What a pass learns from a block: links for the table, and the habits of each class of words."""

import math
from typing import NamedTuple

import numpy as np

from lexspark.arrays import starts_of, take
from lexspark.compiled import Int, inline, kernel, loop
from lexspark.compiled.instructions import WINDOW
from lexspark.scoring.linking.links import OF_SOURCE, OF_TARGET, Counted, Linker, Links, agreement
from lexspark.scoring.linking.model import END, REACH, Habits
from lexspark.scoring.linking.repeats import originals
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.table import ONE_LINK, PairLinks
from lexspark.scoring.linking.traits import RECURRING_LEVEL, USES_AT_LEVEL, Traits
from lexspark.text.chunks import MIX

_FAINT = 0.01
_FIRM = 0.3  # a link from which, and to which, a jump is counted
_NOTICED = 0.01  # the share of a word's uses at which one sentence could sway its next links


class Pass(NamedTuple):
    """What a pass of training links: a sample of this many tokens, or all of a smaller corpus."""

    tokens: float
    rare_uses: float  # and at least so many uses of every word that recurs

    def rate(self, traits: Traits) -> float:
        return min(self.tokens / float(traits.tokens.sum()), 1.0)

    def fewest_uses(self, traits: Traits) -> float:
        """A rarer word is seen too seldom to learn from, and keeps the rows that it has."""
        return 0.0 if self.rare_uses else _SEEN_ENOUGH * (1 / self.rate(traits) - 1)


# The first pass learns word order and the frequent words, and the second the rare ones. More
# passes, or larger samples, gain next to nothing.
PASSES = (Pass(1e6, 0.0), Pass(3e6, 3.0))
_SEEN_ENOUGH = 4


class Lesson(NamedTuple):
    block: int
    pairs: PairLinks
    habits: Habits
    counted: Counted


def learn(sentences: Sentences, linker: Linker, plan: Pass) -> Lesson:
    traits = linker.traits
    stands_for = _sample(sentences, traits.level, plan.rate(traits), plan.rare_uses)
    times = np.bincount(originals(sentences, stands_for > 0), stands_for > 0, len(stands_for))
    inputs = sentences, traits, stands_for, times.astype(np.int64)
    bounds = linker.model.priors.either, plan.fewest_uses(traits)
    habits, sizes = Habits.none(), np.zeros(len(stands_for), np.int64)
    best = np.zeros((2, 2, sentences.longest() + 1), np.float32)
    all_pairs, all_own = [], [Counted.nothing(0)[1:]]
    for links in linker.link(sentences, times > 0):
        room = len(links.places)
        pairs = PairLinks(*(np.empty(room, column.dtype) for column in PairLinks.none()))
        own = Counted(sizes, np.empty((room, 2), np.uint16), np.empty(room, np.float32))
        counted, noticed = _count(links, *inputs, *bounds, best, habits, pairs, own)
        all_pairs.append(PairLinks(*(column[:counted] for column in pairs)))
        all_own.append((own.places[:noticed], own.links[:noticed]))
    own = Counted(starts_of(sizes), *map(np.concatenate, zip(*all_own, strict=True)))
    return Lesson(sentences.block, PairLinks.total(all_pairs), habits, own)


def untaught(rows: PairLinks, traits: Traits, plan: Pass) -> PairLinks:
    """The rows that this pass leaves as they are."""
    uses = np.minimum(traits.uses(rows.owner), traits.uses(rows.partner))
    return take(rows, uses < plan.fewest_uses(traits))


@inline
def chance_of(digest: Int, salt: Int) -> float:
    """A number from 0 to 1 that stands in for a random one."""
    mixed = (digest ^ (digest >> np.uint64(32)) ^ np.uint64(salt)) * MIX
    return (mixed >> np.uint64(40)) / (1 << 24)


@kernel
def _sample(sentences: Sentences, levels: np.ndarray, rate: float, rare_uses: float) -> np.ndarray:
    """How many pairs each one stands for, or 0.

    The choice goes by a pair's words, and not by its place, which would depend on the blocks.
    """
    stands_for = np.zeros(len(sentences.weights), np.float32)
    for pair in range(len(stands_for)):
        rarest = np.uint8(255)
        for side in range(2 * (rare_uses > 0)):
            for at in range(sentences.offsets[side, pair], sentences.offsets[side, pair + 1]):
                level = levels[sentences.keys[np.uint64(at)]]
                rarest = min(rarest, level if level >= RECURRING_LEVEL else rarest)
        chance = min(max(rare_uses / USES_AT_LEVEL[rarest], rate), 1.0)
        if chance_of(sentences.digests[pair], 0) < chance and sentences.weights[pair] > 0:
            stands_for[pair] = 1 / chance
    return stands_for


@loop
def _count(
    links: Links,
    sentences: Sentences,
    traits: Traits,
    stands_for: np.ndarray,
    times: np.ndarray,
    either: float,
    fewest_uses: float,
    best: np.ndarray,
    habits: Habits,
    pairs: PairLinks,
    own: Counted,
) -> tuple[int, int]:
    """`times` is how often the block has each pair, or 0 for a later copy. `best` is scratch: for
    each side and place, its firmest link's strength and other end."""
    keys, offsets, kinds, counted, noticed = sentences.keys, sentences.offsets, traits.kind, 0, 0
    for k in range(len(links.starts) - 1):
        pair = links.first + k
        if times[pair] == 0:
            continue
        worth = stands_for[pair] * sentences.weights[pair] * ONE_LINK
        for link in range(np.uint64(links.starts[k]), np.uint64(links.starts[k + 1])):
            strength = agreement(links.values, link)
            mean = (links.values[link, OF_SOURCE] + links.values[link, OF_TARGET]) / 2
            count = (strength * math.sqrt(strength) + either * mean) / (1 + either)
            if count < _FAINT:
                continue
            i, j = links.places[link, 0], links.places[link, 1]
            source, target = keys[offsets[0, pair] + i], keys[offsets[1, pair] + j]
            pairs.owner[counted], pairs.partner[counted] = max(source, target), min(source, target)
            fixed = np.int64(count * worth)
            pairs.links[counted] = fixed * times[pair]
            uses = USES_AT_LEVEL[min(traits.level[source], traits.level[target])]
            counted += uses >= fewest_uses
            habits.linked[0, kinds[source]] += fixed * times[pair]
            habits.linked[1, kinds[target]] += fixed * times[pair]
            # Classes are to guide rare words, so frequent ones must not drown them.
            damped = np.int64(fixed / math.sqrt(uses))
            habits.pairs[kinds[source], kinds[target]] += damped * times[pair]
            # The pair's repeats have the same links, so its weight is left out here.
            if stands_for[pair] > _NOTICED * uses and uses >= fewest_uses:
                own.places[noticed, 0], own.places[noticed, 1] = i, j
                own.links[noticed] = count * stands_for[pair]
                own.starts[pair] += 1
                noticed += 1
            if count > best[0, 0, i]:
                best[0, 0, i], best[0, 1, i] = count, j
            if count > best[1, 0, j]:
                best[1, 0, j], best[1, 1, j] = count, i
        for side in range(2):
            _count_jumps(sentences, pair, side, kinds, best, worth, times[pair], habits)
    return counted, noticed


@inline
def _count_jumps(
    sentences: Sentences,
    pair: int,
    side: int,
    kinds: np.ndarray,
    best: np.ndarray,
    worth: float,
    times: int,
    habits: Habits,
) -> None:
    offsets, last, last_strength = sentences.offsets, -1, 1.0
    words = offsets[side, pair + 1] - offsets[side, pair]
    for place in range(words + 1):
        kind, strength, there = END, 1.0, offsets[1 - side, pair + 1] - offsets[1 - side, pair]
        if place < words:
            kind = int(kinds[sentences.keys[offsets[side, pair] + place]])
            habits.uses[side, kind] += np.int64(worth) * times
            strength, there = best[side, 0, place], np.int64(best[side, 1, place])
            best[side, 0, place] = 0
        if strength > _FIRM:
            column = last - there + REACH
            column = column if 0 <= column < WINDOW else WINDOW
            habits.jumps[side, kind, column] += np.int64(strength * last_strength * worth) * times
            last, last_strength = there, strength
