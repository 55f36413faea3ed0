"""From each block's links to the pairs of units of the whole corpus, with their exact counts."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from pyspark import RDD

from lexspark.arrays import grouped, joined, sum_by, take
from lexspark.pipeline.run import Run
from lexspark.pipeline.spark.shared import Shared
from lexspark.pipeline.spark.shuffles import gather, zipped
from lexspark.pipeline.stages.delivery import Directory, by_shard, common_rows
from lexspark.pipeline.stages.linking import Alignments
from lexspark.pipeline.stages.marginals import Census
from lexspark.scoring.linking.alignment import Alignment, linked_words
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.table import PairLinks
from lexspark.scoring.linking.traits import Traits
from lexspark.scoring.phrases.articles import Manners
from lexspark.scoring.phrases.contexts import Contexts, contexts_of
from lexspark.scoring.phrases.crediting import credit
from lexspark.scoring.phrases.credits import Credits, owners_of
from lexspark.scoring.phrases.listed import listed_phrases
from lexspark.scoring.phrases.meetings import Answers, Questions, answer
from lexspark.scoring.phrases.patterns import Patterns, learn
from lexspark.scoring.phrases.roles import Roles
from lexspark.scoring.phrases.sampling import Sampling
from lexspark.scoring.phrases.units import PatternTable
from lexspark.scoring.phrases.windows import Windows
from lexspark.scoring.ranking.candidates import firm_links, questions_about, worth_counting
from lexspark.settings.method import Method

_STRETCHES = 100


class Learnt(NamedTuple):
    patterns: "RDD[Patterns]"
    common: Shared[tuple[Patterns, Manners]]
    figures: dict[str, Any]


def learn_phrases(
    run: Run,
    alignments: Alignments,
    traits: Shared[Traits],
    roles: Shared[Roles],
    directory: Directory,
    census: Census,
) -> Learnt:
    starts, shards = np.cumsum([0, *census.block_sizes]), directory.shards
    contexts = zipped(*alignments).flatMap(partial(_contexts, traits, roles, shards, starts))
    learnt = run.keep(gather(contexts, shards, partial(_learn, traits, roles)))
    common, votes, along = zip(
        *learnt.map(lambda s: (common_rows(s[0]), *s[1:])).collect(), strict=True
    )
    linked, words = np.sum(along, 0)
    figures = {
        "linked_share": round(linked.sum() / max(words.sum(), 1), 4),
        "linked_share_along": (linked[words > 0] / words[words > 0]).round(4).tolist(),
    }
    shared = run.share((joined(common), Manners.of(np.sum(votes, 0), roles.value)))
    return Learnt(learnt.map(lambda shard: shard[0]), shared, figures)


def credit_units(
    run: Run,
    alignments: Alignments,
    learnt: Learnt,
    traits: Shared[Traits],
    roles: Shared[Roles],
    directory: Directory,
) -> "RDD[Credits]":
    blocks = directory.with_rare_rows(learnt.patterns, *alignments)
    known = run.method, learnt.common, traits, roles
    credits = blocks.flatMap(partial(_credit, *known, directory.shards))
    return run.keep(gather(credits, directory.shards, partial(_total, *known)))


def count_units(
    run: Run, sentences: "RDD[Sentences]", credits: "RDD[Credits]", keys: int, directory: Directory
) -> "RDD[tuple[Credits, list[Answers]]]":
    questions = credits.mapPartitionsWithIndex(lambda n, one: (questions_about(c, n) for c in one))
    common = run.share(joined(questions.map(common_rows).collect()))
    answers = directory.with_rare_rows(questions, sentences).flatMap(partial(_answer, common, keys))
    return zipped(credits, gather(answers, directory.shards))


def _contexts(
    traits: Shared[Traits],
    roles: Shared[Roles],
    shards: int,
    starts: np.ndarray,
    parts: tuple[Sentences, tuple],
) -> Iterator[tuple[int, Contexts | np.ndarray]]:
    block = Alignment(parts[0], *parts[1])
    number, counts = block.sentences.block, linked_words(block, traits.value.is_mark)
    stretch = (starts[number] + np.arange(counts.shape[1])) * _STRETCHES // starts[-1]
    yield number % shards, np.stack([sum_by(stretch, row, _STRETCHES) for row in counts])
    contexts = contexts_of(block, traits.value, roles.value)
    yield from by_shard(shards, contexts, contexts.word)


def _learn(
    traits: Shared[Traits], roles: Shared[Roles], _: int, records: list
) -> tuple[Patterns, np.ndarray, np.ndarray]:
    along = sum((r for r in records if isinstance(r, np.ndarray)), np.zeros((2, _STRETCHES), int))
    contexts = joined([Contexts.room(0), *(r for r in records if isinstance(r, Contexts))])
    return *learn(contexts, roles.value.role, traits.value), along


def _credit(
    method: Method,
    common: Shared[tuple[Patterns, Manners]],
    traits: Shared[Traits],
    roles: Shared[Roles],
    shards: int,
    block: tuple[Sentences, tuple, list[Patterns]],
) -> Iterator[tuple[int, Credits | PairLinks | Windows]]:
    (sentences, links, rare), (patterns, manners) = block, common.value
    alignment = Alignment(sentences, *links)
    table = PatternTable.of(joined([patterns, *rare]), manners, roles.value, traits.value)
    sampling = Sampling.of(traits.value, method.terms)
    for credits, windows in credit(alignment, roles.value, table, method.pretokenized, sampling):
        yield from by_shard(shards, credits, owners_of(credits.units))
        yield from by_shard(shards, firm_links(credits))
        yield from by_shard(shards, windows)


def _total(
    method: Method,
    common: Shared[tuple[Patterns, Manners]],
    traits: Shared[Traits],
    roles: Shared[Roles],
    _: int,
    records: list[Credits | PairLinks | Windows],
) -> Credits:
    firm = [record for record in records if isinstance(record, PairLinks)]
    credits = Credits.total(record for record in records if isinstance(record, Credits))
    windows = [record for record in records if isinstance(record, Windows)]
    listed = listed_phrases(windows, roles.value, traits.value, common.value[1], method.terms)
    return worth_counting(credits, firm, listed, traits.value)


def _answer(
    common: Shared[Questions], keys: int, block: tuple[Sentences, list[Questions]]
) -> Iterator[tuple[int, Answers]]:
    answers = answer(block[0], joined([common.value, *block[1]]), keys)
    return ((shard, take(answers, rows)) for shard, rows in grouped(answers.shard))
