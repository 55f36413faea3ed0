"""The pipeline's kernels on a corpus of one block, without Spark: a fit runs them many times."""

import numpy as np
import pyarrow as pa

from lexspark.arrays import joined
from lexspark.corpus.read.blocks import block_of
from lexspark.scoring.counting import vocabulary
from lexspark.scoring.counting.contingency import contingencies, with_g2
from lexspark.scoring.counting.pairs import count_pairs
from lexspark.scoring.counting.sentences import tokenize_block
from lexspark.scoring.linking import training
from lexspark.scoring.linking.alignment import Alignment
from lexspark.scoring.linking.links import Counted, Linker
from lexspark.scoring.linking.model import Model, Priors
from lexspark.scoring.linking.seeds import may_seed, seeds
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.table import PairLinks
from lexspark.scoring.linking.traits import COMMON_KEYS, Traits, with_looks
from lexspark.scoring.phrases import patterns
from lexspark.scoring.phrases.articles import Manners
from lexspark.scoring.phrases.contexts import contexts_of
from lexspark.scoring.phrases.crediting import credit
from lexspark.scoring.phrases.credits import Credits
from lexspark.scoring.phrases.listed import listed_phrases
from lexspark.scoring.phrases.meetings import answer
from lexspark.scoring.phrases.roles import Roles
from lexspark.scoring.phrases.sampling import Sampling
from lexspark.scoring.phrases.units import PatternTable
from lexspark.scoring.ranking import candidates
from lexspark.text.tokenizer import Tokenizer

AS_IT_STANDS = (Tokenizer(pretokenized=True),) * 2


class OneBlock:
    def __init__(self, sources, targets, tokenizers=AS_IT_STANDS):
        text = block_of(0, pa.array(sources), pa.array(targets))
        block, self.tokenizers = tokenize_block(text, tokenizers), tokenizers
        self.lines = np.flatnonzero(text.reasons == 0)[block.rows]
        forms = (vocabulary.count_forms(tokens, block.weights) for tokens in block.sides)
        words = map(vocabulary.words_of, forms, tokenizers, (True, True))
        sides = [vocabulary.Vocabulary.of([with_looks(table)]) for table in words]
        self.marginals = vocabulary.Marginals(len(block.rows), *sides)
        self.sentences, self.traits = Sentences.of(block, self.marginals), Traits.of(self.marginals)
        assert len(self.traits.level) <= COMMON_KEYS, "rare words' rows would have to be delivered"
        sets = (self.sentences.word_sets(n, side.counts > 1) for n, side in enumerate(sides))
        _, counts = next(count_pairs(*sets, shards=1))
        self.scored = [
            with_g2(may_seed(pairs)) for pairs in contingencies(counts, self.marginals, 2)
        ]
        self._seeds = {}

    def train(self, priors=None):
        priors, traits = priors or Priors.fitted(), self.traits
        powers = priors.seed_power, priors.seed_rare_power
        if powers not in self._seeds:
            rows = joined(seeds(scored, self.marginals, priors) for scored in self.scored)
            self._seeds = {powers: rows.worth_keeping(traits)}
        model = Model.of(priors, traits, self._seeds[powers], None)
        linker = Linker(model, traits, PairLinks.none(), Counted.nothing(len(self.lines)))
        for plan in training.PASSES:
            lesson = training.learn(self.sentences, linker, plan)
            rows = joined([lesson.pairs, training.untaught(model.words, traits, plan)])
            model = Model.of(priors, traits, rows.worth_keeping(traits), lesson.habits)
            linker = linker._replace(model=model, counted=lesson.counted)
        return linker

    def candidates(self, linker, terms=False):
        alignment, keys = Alignment.of(self.sentences, linker), len(self.traits.level)
        roles = Roles.of(self.marginals, self.traits, linker.model.words)
        contexts = contexts_of(alignment, self.traits, roles)
        found, votes = patterns.learn(contexts, roles.role, self.traits)
        manners, marks = Manners.of(votes, roles), self.tokenizers[0].pretokenized
        table = PatternTable.of(found, manners, roles, self.traits)
        sampling = Sampling.of(self.traits, terms)
        pieces, windows = zip(*credit(alignment, roles, table, marks, sampling), strict=True)
        credits = Credits.total(pieces)
        listed = listed_phrases(windows, roles, self.traits, manners, terms)
        firm = [candidates.firm_links(credits)]
        credits = candidates.worth_counting(credits, firm, listed, self.traits)
        questions = candidates.questions_about(credits, 0)
        answers = answer(self.sentences, questions, keys)
        known = self.marginals, self.traits, linker.model, self.tokenizers
        return candidates.candidates(credits, [answers], *known)
