"""The tokeniser over a whole block: the rules run once for each distinct chunk, not each token."""

from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexspark.arrays import distinct, starts_of
from lexspark.compiled import kernel
from lexspark.corpus.read.rows import strings, to_mask
from lexspark.text import rules
from lexspark.text.chunks import Coded, split_chunks
from lexspark.text.tokenizer import Tokenizer

_MAY_FOLD = "[^ -@a-zà-ÿ]"  # a form of these characters alone is its own word


class Tokens(NamedTuple):
    """One side of a block. Sentence i is `forms[ids[offsets[i]:offsets[i + 1]]]`."""

    forms: pa.Array
    ids: np.ndarray
    offsets: np.ndarray
    words: pa.Array
    word_of_form: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def without(self, dropped: np.ndarray) -> "Tokens":
        ids = self.ids[np.repeat(~dropped, self.lengths)]
        return self._replace(ids=ids, offsets=starts_of(self.lengths[~dropped]))


def encode(lines: pa.Array, tokenizer: Tokenizer) -> Tokens:
    """Gives each line the tokens that `tokenizer.forms` would, and the gaps between them."""
    if tokenizer.pretokenized:
        coded = split_chunks(lines)
    else:
        coded = _split_into_forms(split_chunks(_settled(lines)), tokenizer)
    forms = coded.dictionary
    if tokenizer.pretokenized and not tokenizer.lemmas:
        return Tokens(*coded, forms, np.arange(len(forms), dtype=np.int32))
    return Tokens(*coded, *distinct(_words(forms, tokenizer)))


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    return to_mask(pc.match_substring_regex(values, pattern))


def _settled(lines: pa.Array) -> pa.Array:
    unsettled = pc.match_substring_regex(lines, rules.NEEDS_SETTLING)
    if not unsettled.true_count:
        return lines
    some = lines.filter(unsettled)
    for rule in rules.SETTLING:
        signed = pc.match_substring_regex(some, rule.sign)
        if signed.true_count:
            rewritten = strings(map(rule.apply, some.filter(signed).to_pylist()))
            some = pc.replace_with_mask(some, signed, rewritten)
    return pc.replace_with_mask(lines, unsettled, some)


def _words(forms: pa.Array, tokenizer: Tokenizer) -> pa.Array:
    if tokenizer.lemmas:
        return strings(tokenizer.words(forms.to_pylist()))
    may_fold = pc.match_substring_regex(forms, _MAY_FOLD)
    folded = strings(tokenizer.fold(forms.filter(may_fold).to_pylist()))
    return pc.replace_with_mask(forms, may_fold, folded)


def _split_into_forms(chunks: Coded, tokenizer: Tokenizer) -> Coded:
    plain = matches(chunks.dictionary, rules.PLAIN_WORD)
    language = tokenizer.language
    others = [rules.split(c, language) for c in chunks.dictionary.filter(~plain).to_pylist()]
    forms, pieces = distinct(
        pa.concat_arrays([chunks.dictionary.filter(plain), strings(chain.from_iterable(others))])
    )
    # `pieces` holds the forms of the plain chunks, one each, and then those of the others.
    order = np.argsort(~plain, kind="stable")
    sizes, firsts = np.ones(len(plain), np.int32), np.empty(len(plain), np.int32)
    sizes[~plain] = [len(split) for split in others]
    firsts[order] = starts_of(sizes[order])[:-1]
    ids, spare = chunks.ids.view(np.uint32), np.append(pieces, np.int32(0))
    return Coded(forms, *_expand(ids, chunks.offsets, firsts, sizes, spare))


@kernel
def _expand(
    ids: np.ndarray, offsets: np.ndarray, firsts: np.ndarray, sizes: np.ndarray, pieces: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Most chunks are one form, so a first piece is copied unasked: `pieces` has one to spare."""
    total = 0
    for chunk in ids:
        total += sizes[chunk]
    out, out_offsets, n = np.empty(total + 1, np.int32), np.zeros_like(offsets), np.uint64(0)
    for line in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[line]), np.uint64(offsets[line + 1])):
            first, size = np.uint64(firsts[ids[at]]), np.uint64(sizes[ids[at]])
            out[n] = pieces[first]
            for piece in range(np.uint64(1), size):
                out[n + piece] = pieces[first + piece]
            n += size
        out_offsets[line + 1] = n
    return out[:total], out_offsets
