"""The two looks at each block: one to learn about the corpus, and one to judge its pairs."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from lexspark.corpus.read.blocks import Block
from lexspark.corpus.reasons import CODES, COPY
from lexspark.scoring.counting.sentences import TokenBlock
from lexspark.scoring.screening.languages import LanguageModels, learn_languages
from lexspark.scoring.screening.sample import Sample
from lexspark.scoring.screening.templates import COUNTED, NO_BAND, Signatures
from lexspark.scoring.screening.text import Screening, tokenize_and_mark
from lexspark.scoring.screening.words import BlockWords
from lexspark.text.hashes import word_hashes
from lexspark.text.tokenizer import Tokenizer

_PAIRS_AT_ONCE = 20_000  # their words stay in the processor's cache


def survey(words: BlockWords) -> tuple[Sample, np.ndarray]:
    """The block's part of the sample, and for each pair the signatures to count."""
    screened, hashes = words.block.screened, word_hashes(words.words)
    rows = np.flatnonzero(screened == 0)
    tables = [Signatures.of(words.codes(batch), hashes).table for batch in _batches(rows)]
    signatures = Signatures(np.concatenate(tables))
    counted = np.full((len(screened), COUNTED), NO_BAND, np.uint64)
    counted[rows] = signatures.counted
    return Sample.of(words, rows, signatures), counted


def judged(words: BlockWords, screening: Screening, languages: LanguageModels | None) -> TokenBlock:
    """The block with its pairs in the wrong languages marked."""
    block = words.block
    if languages is None:
        return block
    evidence, batches = languages.evidence(words.words), _batches(np.arange(len(block.screened)))
    reasons = np.concatenate([languages.reasons(evidence, words.codes(rows)) for rows in batches])
    reasons[(reasons == CODES[COPY]) & ~screening.drops_copies[block.files]] = 0
    return block.marked(reasons)


def screen_in_turn(
    tokenizers: tuple[Tokenizer, Tokenizer], screening: Screening, text: Iterable[Block]
) -> Iterator[TokenBlock]:
    """The reasons that the Spark stage gives, in this process and one block at a time."""
    blocks = (tokenize_and_mark(tokenizers, screening, block) for block in text)
    if not screening.is_full:
        yield from blocks
        return
    with tempfile.TemporaryFile(prefix="lexspark-") as spool:

        def spooled(block: TokenBlock) -> Sample:
            pickle.dump(words := BlockWords.of(block), spool, pickle.HIGHEST_PROTOCOL)
            return survey(words)[0]

        languages = learn_languages(reduce(Sample.merged, map(spooled, blocks), Sample.empty()))
        end = spool.tell()
        spool.seek(0)
        while spool.tell() < end:
            yield judged(pickle.load(spool), screening, languages)


def _batches(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) // _PAIRS_AT_ONCE + 1)
