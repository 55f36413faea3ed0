"""Which little words go with so many others that their company says nothing: articles above all."""

from typing import NamedTuple

import numpy as np

from lexspark.compiled import kernel
from lexspark.scoring.linking.sentences import FIRST_KEY
from lexspark.scoring.phrases.contexts import Contexts
from lexspark.scoring.phrases.neighbours import commonest
from lexspark.scoring.phrases.roles import CONTENT, LITTLE, LITTLE_KEYS, Roles

# A word votes for the little neighbour that it has in this share of its uses. One that gets many
# votes is sociable, as "de" is. An article gets more still, and few from the words before it.
_VOTING_USES, _VOTE_SHARE = 6, 0.45
_FEWEST_VOTERS = 150  # with fewer, any little word may be an article
_SOCIABLE_VOTES, _ARTICLE_VOTES = 0.005, 0.014
_LEADER_FOLLOWS, _ARTICLE_FOLLOWS = 0.5, 0.63  # a manual's verbs have one after them: select the
_LESSER_ARTICLE_VOTES = 0.0025  # as une or das has; and some pronouns and prepositions
_LESSER_FOLLOWS, _CLITIC_FOLLOWS = 0.75, 0.15  # des follows some words, as de + les; se hardly any
# A determiner is seldom followed by a little word, as a preposition or an auxiliary is: in the.
_DETERMINER_VOTES, _BEFORE_LITTLE, _FEWEST_SIGHTINGS = 0.001, 0.08, 20
# The columns of the votes: from the words after it, and before it; then its sightings after an
# anchor, and those of them in which a little word follows.
VOTE_COLUMNS, _SIGHTINGS, _LITTLE_FOLLOWS = 4, 2, 3
CHOOSY, SOCIABLE, LIKE_AN_ARTICLE, ARTICLE = range(4)


class Manners(NamedTuple):
    """By key, and by the edge of a phrase at which it stands. The last row is for all the words
    that are too rare to be little."""

    kind: np.ndarray  # CHOOSY, SOCIABLE or ARTICLE: what its own votes make certain
    edge: np.ndarray  # the same with the doubtful cases, which are LIKE_AN_ARTICLE
    is_determiner: np.ndarray  # by key alone: whether it opens noun phrases: the, un, an, my

    @classmethod
    def of(cls, votes: np.ndarray, roles: Roles) -> "Manners":
        """The voters of each side are counted under its key for no word."""
        voters = votes[np.arange(LITTLE_KEYS) % 2, :1]
        shares = np.append(votes[:, :_SIGHTINGS] / np.maximum(voters, 1), [[0, 0]], 0)
        shares[:FIRST_KEY] = 0
        before, after = shares[:, :1], shares[:, 1:]
        leads = after < _LEADER_FOLLOWS * before
        is_article = (after < _ARTICLE_FOLLOWS * before) & (before > _ARTICLE_VOTES)
        is_few = np.append(voters < _FEWEST_VOTERS, [[False]], 0)
        is_article |= is_few
        kind = np.select([is_article, shares > _SOCIABLE_VOTES], [ARTICLE, SOCIABLE], CHOOSY)

        partner, usual = np.zeros(len(shares), np.int64), roles.usual[:LITTLE_KEYS, 0]
        partner[: len(usual)] = usual
        partner = np.minimum(partner, LITTLE_KEYS)
        has_partner, leads_many = (partner > 0)[:, None], before > _LESSER_ARTICLE_VOTES
        is_like = leads_many & np.hstack([leads, after < _LESSER_FOLLOWS * before])
        is_like |= has_partner & is_article[partner]
        # "en" may get an article's votes, but translates to a little word that gets fewer.
        is_article &= is_article[partner] | ~leads_many[partner]
        # A reflexive pronoun leads many verbs, but follows no word and translates to none.
        is_clitic = ~has_partner & (after < _CLITIC_FOLLOWS * before) & [True, False]
        cases = [is_article, is_clitic, is_like, leads_many]
        edge = np.select(cases, [ARTICLE, CHOOSY, LIKE_AN_ARTICLE, SOCIABLE], kind)
        may_be = (is_article | leads & (before > _DETERMINER_VOTES)) & ~is_few
        return cls(kind, edge, may_be[:, 0] & _open_nouns(votes, partner, is_article))

    def at_edges(self, families: np.ndarray) -> "Manners":
        """For an array of families whose second axis is the direction."""
        direction = np.arange(2).reshape(2, *[1] * (families.ndim - 2))
        rows = np.minimum(families, LITTLE_KEYS)
        at = rows, direction
        return Manners(self.kind[at], self.edge[at], self.is_determiner[rows])


def _open_nouns(votes: np.ndarray, partner: np.ndarray, is_article: np.ndarray) -> np.ndarray:
    """The words that a little word seldom follows. That must hold for the partner too, which rules
    out "en" by "in". Where the articles have no partners, a word needs none."""
    seen, before_little = np.append(votes[:, _SIGHTINGS:], [[0, 0]], 0).T
    opens = (seen >= _FEWEST_SIGHTINGS) & (before_little < _BEFORE_LITTLE * seen)
    sides = np.arange(len(opens)) % 2
    lead_of_unpartnered = np.bincount(sides, is_article[:, 0] * np.where(partner, -1, 1))
    agrees = np.where(partner, (opens | is_article[:, 0])[partner], lead_of_unpartnered[sides] > 0)
    return opens & (agrees | is_article[:, 0])


@kernel
def votes_of(
    contexts: Contexts, words: np.ndarray, role: np.ndarray, sums: np.ndarray
) -> np.ndarray:
    """By key. `words` are the rows at which each word's contexts start."""
    votes = np.zeros((LITTLE_KEYS, VOTE_COLUMNS), np.int64)
    for row in range(len(contexts.word)):
        family, following = contexts.around[row, 1, 0] >> 1, contexts.around[row, 1, 1] >> 1
        if family < LITTLE_KEYS and role[family] == LITTLE:
            votes[family, _SIGHTINGS] += 1
            votes[family, _LITTLE_FOLLOWS] += role[following] == LITTLE
    for n in range(len(words) - 1):
        word, size = contexts.word[words[n]], words[n + 1] - words[n]
        if role[word] == CONTENT and size >= _VOTING_USES:
            votes[word & 1, 0] += 1
            rows = np.arange(words[n], words[n + 1])
            for direction in range(2):
                family, share, _, _ = commonest(contexts, rows, size, direction, 0, sums)
                if role[family] == LITTLE and family < LITTLE_KEYS:
                    votes[family, direction] += share >= _VOTE_SHARE
    return votes
