"""Train the linking model: each pass links a sample, and sums its links into the next table."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from pyspark import RDD

from lexspark.arrays import joined
from lexspark.pipeline.run import Run
from lexspark.pipeline.spark.shared import Shared
from lexspark.pipeline.spark.shuffles import gather
from lexspark.pipeline.stages.delivery import Directory, by_shard, common_rows
from lexspark.scoring.counting.contingency import Scored
from lexspark.scoring.counting.vocabulary import Marginals
from lexspark.scoring.linking.alignment import Alignment
from lexspark.scoring.linking.links import Counted, Linker
from lexspark.scoring.linking.model import Habits, Model, Priors
from lexspark.scoring.linking.seeds import seeds
from lexspark.scoring.linking.sentences import Sentences
from lexspark.scoring.linking.table import PairLinks
from lexspark.scoring.linking.training import PASSES, Lesson, Pass, learn, untaught
from lexspark.scoring.linking.traits import Traits


class Trained(NamedTuple):
    model: Shared[Model]
    linkers: "RDD[tuple[Sentences, Linker]]"  # to be used in the stage that makes them


class Alignments(NamedTuple):
    """Each block's `Alignment` in two parts, so that its sentences are not written again."""

    sentences: "RDD[Sentences]"
    links: "RDD[tuple]"


def seed(
    marginals: Shared[Marginals], traits: Shared[Traits], scored: Iterable[Scored]
) -> Iterator[PairLinks]:
    priors, words, known = Priors.fitted(), marginals.value, traits.value
    found = (seeds(each, words, priors).worth_keeping(known) for each in scored)
    yield joined([PairLinks.none(), *found])


def train(
    run: Run,
    sentences: "RDD[Sentences]",
    seeded: "RDD[PairLinks]",
    traits: Shared[Traits],
    directory: Directory,
) -> Trained:
    """A stage is named for the work that its job does: the first counts the pairs."""
    table: RDD[_Shard] = seeded.map(lambda rows: (rows, None))
    own: list[RDD[Counted]] = []
    for stage, plan in zip(_STAGES, (*PASSES, None), strict=True):
        with run.stage(stage):
            table = run.keep(table)
            model = run.share(_model(traits.value, table.map(_for_the_driver).collect()))
        blocks = directory.with_rare_rows(table.keys(), sentences, *own)
        linkers = blocks.map(partial(_linker, model, traits))
        if plan is not None:
            lessons = run.keep(linkers.map(partial(_lesson, plan)))
            sums = lessons.flatMap(partial(_sums, directory.shards))
            if plan.fewest_uses(traits.value):
                sums = sums.union(table.flatMap(partial(_untaught, traits, plan, directory.shards)))
            table = gather(sums, directory.shards, partial(_table, traits))
            own = [lessons.map(lambda lesson: lesson.counted)]
    return Trained(model, linkers)


def link(
    run: Run, sentences: "RDD[Sentences]", linkers: "RDD[tuple[Sentences, Linker]]"
) -> Alignments:
    links = linkers.map(lambda both: Alignment.of(*both)[1:])
    return Alignments(sentences, run.keep(links, until="finding phrases"))


_STAGES = (
    "counting pairs",
    *(f"training, pass {n + 1} of {len(PASSES)}" for n in range(len(PASSES))),
)
_Shard = tuple[PairLinks, Habits | None]


def _linker(model: Shared[Model], traits: Shared[Traits], block: tuple) -> tuple[Sentences, Linker]:
    sentences, *counted, rare = block
    own = counted[0] if counted else Counted.nothing(len(sentences.weights))
    return sentences, Linker(model.value, traits.value, joined([PairLinks.none(), *rare]), own)


def _lesson(plan: Pass, block: tuple[Sentences, Linker]) -> Lesson:
    return learn(block[0], block[1], plan)


def _sums(shards: int, lesson: Lesson) -> Iterator[tuple[int, PairLinks | Habits]]:
    yield lesson.block % shards, lesson.habits
    yield from by_shard(shards, lesson.pairs)


def _untaught(
    traits: Shared[Traits], plan: Pass, shards: int, table: _Shard
) -> Iterator[tuple[int, PairLinks]]:
    return by_shard(shards, untaught(table[0], traits.value, plan))


def _table(traits: Shared[Traits], _: int, sums: list[PairLinks | Habits]) -> _Shard:
    habits = [each for each in sums if isinstance(each, Habits)]
    rows = PairLinks.total(each for each in sums if isinstance(each, PairLinks))
    return rows.worth_keeping(traits.value), reduce(Habits.plus, habits) if habits else None


def _for_the_driver(shard: _Shard) -> _Shard:
    return common_rows(shard[0]), shard[1]


def _model(traits: Traits, shards: list[_Shard]) -> Model:
    habits = [habits for _, habits in shards if habits]
    rows = joined(rows for rows, _ in shards)
    return Model.of(Priors.fitted(), traits, rows, reduce(Habits.plus, habits) if habits else None)
