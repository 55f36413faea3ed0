"""The links of every pair of a block, dropped or not, as a table."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexspark.arrays import ranges, starts_of
from lexspark.corpus.read.blocks import Block
from lexspark.corpus.reasons import CODES, REASONS, TOO_LONG
from lexspark.scoring.linking.decoding import decode
from lexspark.scoring.linking.links import Linker
from lexspark.scoring.linking.pairing import MISPAIRED, pair_scores
from lexspark.scoring.linking.repeats import is_original, originals
from lexspark.scoring.linking.sentences import FIRST_KEY, Sentences

_LINK = pa.struct({"source": pa.int32(), "target": pa.int32(), "strength": pa.float32()})
MISPAIRED_REASON = "mispaired"


class Aligned(NamedTuple):
    """For each pair of `Sentences`. Places are among the tokens, without the gaps."""

    rows: np.ndarray
    screened: np.ndarray
    scores: np.ndarray
    sizes: np.ndarray
    places: np.ndarray
    strengths: np.ndarray

    @classmethod
    def of(cls, sentences: Sentences, linker: Linker) -> "Aligned":
        pieces = [(np.zeros(0), np.zeros(0, int), np.zeros((0, 2), np.uint16), np.zeros(0))]
        original = originals(sentences, np.ones(len(sentences.rows), bool))
        for links in linker.link(sentences, is_original(original)):
            starts, places, strengths = decode(links, sentences, linker.model, linker.traits)
            scores = pair_scores(links, sentences, linker.model, linker.traits)
            pieces.append((scores, np.diff(starts), places, strengths))
        scores, sizes, places, strengths = map(np.concatenate, zip(*pieces, strict=True))
        rows = ranges(starts_of(sizes)[original], sizes[original])
        scores, sizes = scores[original], sizes[original]
        places, strengths = places.take(rows, 0), strengths[rows]
        if len(gaps := np.flatnonzero(sentences.keys < FIRST_KEY)):
            firsts = sentences.offsets[:, :-1].T.repeat(sizes, 0)
            places = places - (
                np.searchsorted(gaps, firsts + places) - np.searchsorted(gaps, firsts)
            )
        return cls(sentences.rows, sentences.screened, scores, sizes, places, strengths)

    def table(self, text: Block) -> pa.Table:
        """A row for each pair that was read: its links, its score, and why it is not used."""
        read = np.flatnonzero(text.reasons == 0)
        here, size = read[self.rows], len(text.reasons)
        codes, sizes, scores = text.reasons.copy(), np.zeros(size, np.int64), np.full(size, np.nan)
        codes[read] = CODES[TOO_LONG]
        codes[here], sizes[here], scores[here] = self.screened, self.sizes, self.scores.round(4)
        codes[(codes == 0) & (scores < MISPAIRED)] = len(REASONS)
        fields = *self.places.T.astype(np.int32), self.strengths.astype(np.float32)
        links = pa.StructArray.from_arrays(fields, fields=list(_LINK))
        return pa.table(
            {
                "links": pa.ListArray.from_arrays(starts_of(sizes).astype(np.int32), links),
                "score": pa.array(scores, mask=np.isnan(scores)),
                "dropped": pa.array([None, *REASONS[1:], MISPAIRED_REASON]).take(codes),
            }
        )
