"""Tokenise the blocks, mark the pairs that are left out, and weigh the others.

Each block sends its signatures to be counted, and its part of a sample to the task that learns the
languages. The answers come back by a second shuffle. So the stage runs no job of its own, and
nothing passes through the driver.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from pyspark import RDD

from lexspark.arrays import grouped
from lexspark.corpus.checks.account import Account
from lexspark.corpus.read.blocks import Block
from lexspark.pipeline.run import Run
from lexspark.pipeline.spark.parking import parked
from lexspark.pipeline.spark.shuffles import gather, zipped
from lexspark.scoring.counting.sentences import TokenBlock
from lexspark.scoring.screening.blocks import judged, survey
from lexspark.scoring.screening.languages import LanguageModels, learn_languages
from lexspark.scoring.screening.sample import Sample
from lexspark.scoring.screening.templates import COUNTED, NO_BAND, occurrences, weights_from
from lexspark.scoring.screening.text import Screening, tokenize_and_mark
from lexspark.scoring.screening.words import BlockWords

_LEARNER = 0  # the shard that gets the sample
_SAMPLES_HELD = 16


class _Question(NamedTuple):
    block: int
    cells: np.ndarray  # in the block's table of signatures
    signatures: np.ndarray


class _Recurring(NamedTuple):
    cells: np.ndarray
    counts: np.ndarray


class _Verdict(NamedTuple):
    """The fields of a block that screening changes."""

    weights: np.ndarray
    screened: np.ndarray
    account: Account


_Answer = _Recurring | LanguageModels | None


def tokenize_and_screen(
    run: Run, text: "RDD[Block]", keeps_copies: tuple[bool, ...]
) -> "RDD[TokenBlock]":
    """The token blocks, in the partitions of `text`, kept until their pairs are counted."""
    screening = Screening.of(run.method, keeps_copies)
    blocks = text.map(partial(tokenize_and_mark, run.tokenizers, screening))
    if not screening.is_full:
        return run.keep(blocks, until="counting pairs")
    words = run.keep(blocks.map(BlockWords.of), until="counting pairs")
    count = words.getNumPartitions()
    asked = parked(words.flatMap(partial(_ask, count))).partitionBy(count, int)
    answers = gather(asked.mapPartitionsWithIndex(partial(_answer, count)), count)
    verdicts = zipped(words, answers).map(partial(_verdict, screening))
    # Kept apart from the tokens, which are so written only once.
    verdicts = run.keep(verdicts, until="counting pairs")
    return zipped(words, verdicts).map(lambda both: both[0].block._replace(**both[1]._asdict()))


def _ask(shards: int, words: BlockWords) -> Iterator[tuple[int, Sample | _Question]]:
    sample, table = survey(words)
    yield _LEARNER, sample
    cells = np.flatnonzero(table != NO_BAND).astype(np.uint32)
    signatures = table.ravel()[cells]
    for shard, dealt_out in grouped(signatures.astype(np.uint32) % shards):
        yield shard, _Question(words.block.number, cells[dealt_out], signatures[dealt_out])


def _answer(
    blocks: int, shard: int, asked: Iterable[tuple[int, Sample | _Question]]
) -> Iterator[tuple[int, _Answer]]:
    samples, questions = [Sample.empty()], []
    for _, record in asked:
        if not isinstance(record, Sample):
            questions.append(record)
            continue
        samples.append(record)
        if len(samples) > _SAMPLES_HELD:
            samples = [Sample.merged(*samples)]
    if shard == _LEARNER:
        languages = learn_languages(Sample.merged(*samples))
        yield from ((block, languages) for block in range(blocks))
    if questions:
        counts = occurrences(np.concatenate([question.signatures for question in questions]))
        for block, cells, _ in questions:
            found, counts = np.split(counts, [len(cells)])
            yield block, _Recurring(cells[found > 1], found[found > 1])


def _verdict(screening: Screening, both: tuple[BlockWords, list[_Answer]]) -> _Verdict:
    words, answers = both
    block = words.block
    counts = np.ones((len(block.screened), COUNTED), np.uint32)
    for answer in answers:
        if isinstance(answer, _Recurring):
            counts.ravel()[answer.cells] = answer.counts
        else:
            block = judged(words, screening, answer)
    return _Verdict(weights_from(counts), block.screened, block.account)
