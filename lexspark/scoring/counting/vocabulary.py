"""The words of a corpus and their marginal counts, from counts of each block's forms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexspark.arrays import distinct, ranges, sum_by
from lexspark.compiled import kernel
from lexspark.corpus.read.rows import strings, to_mask
from lexspark.scoring.counting.sentences import NO_WORD, tally, word_sets
from lexspark.text.encoding import Tokens, matches
from lexspark.text.hashes import short_hashes
from lexspark.text.tokenizer import Tokenizer

WORD = r"[\pL\pN]"
_FORMS_LISTED = 20
_NUMBER = (1 << 32) - 1
# A word's worth is its uses, each weighted as its sentence pair is. It is summed as an integer.
ONE_USE = 1 << 16
_SUMMED = ("count", "uses", "inside", "worth")


def count_forms(tokens: Tokens, weights: np.ndarray, unused_too: bool = False) -> pa.Table:
    """A row for each form. A word's count of sentences stands on one of its forms alone."""
    sets = word_sets(tokens.ids, tokens.offsets, tokens.word_of_form, len(tokens.words))
    worths = np.rint(weights * ONE_USE).astype(np.int64)
    uses, inside, worth = _count_uses(tokens.ids, tokens.offsets, opens_sentence(tokens), worths)
    used = np.flatnonzero((uses > 0) | unused_too)
    carrier = np.full(len(tokens.words), len(uses))
    carrier[tokens.word_of_form[used]] = used
    count = np.zeros(len(uses) + 1, np.int64)
    count[carrier] = tally(sets.words, sets.width)
    words = tokens.words.take(tokens.word_of_form)
    columns = {"word": words, "form": tokens.forms, "count": count[:-1]}
    return pa.table(columns | {"uses": uses, "inside": inside, "worth": worth}).take(used)


def opens_sentence(tokens: Tokens) -> np.ndarray:
    """The forms after which a capital letter says nothing about a word."""
    return ~matches(tokens.forms, WORD + "|^[,;]$")


def shard_of_words(forms: pa.Table, shards: int) -> np.ndarray:
    return short_hashes(forms["word"].combine_chunks()) % shards


def add_form_counts(tables: list[pa.Table]) -> pa.Table:
    if len(tables) == 1:
        return tables[0]
    table = pa.concat_tables(tables)
    forms, form = distinct(table["form"].combine_chunks())
    row = np.empty(len(forms), np.int64)
    row[form] = np.arange(len(form))
    sums = {name: _sum(form, table[name], len(forms)) for name in _SUMMED}
    return pa.table({"word": table["word"].take(row), "form": forms} | sums)


def words_of(forms: pa.Table, tokenizer: Tokenizer, punctuation: bool) -> pa.Table:
    """A row for each word, with its usual spelling."""
    words, word = distinct(forms["word"].combine_chunks())
    sums = {name: _sum(word, forms[name], len(words)) for name in ("count", "uses", "worth")}
    kept = matches(words, "(?s)." if punctuation else WORD)  # a gap is neither
    forms, word = forms.filter(kept[word]), (np.cumsum(kept) - 1)[word[kept[word]]]
    words = words.filter(kept)
    spelling = _usual_spellings(words, word, forms, tokenizer)
    table = pa.table({"word": words, "spelling": spelling} | {n: v[kept] for n, v in sums.items()})
    if tokenizer.lemmas:
        return table.append_column("forms", _forms_seen(len(words), word, forms, tokenizer))
    return table


@dataclass(frozen=True)
class Vocabulary:
    """Words are numbered from the most frequent, so the hot end of every array stays in cache."""

    table: pa.Table
    counts: np.ndarray
    alphabetical: np.ndarray  # the place of each word in code-point order
    hashes: np.ndarray  # as `_hash_index` gives them

    @classmethod
    def of(cls, tables: list[pa.Table]) -> "Vocabulary":
        table = pa.concat_tables(tables)
        by_word = pc.sort_indices(table["word"].combine_chunks()).to_numpy()
        place = np.argsort(-table["count"].to_numpy()[by_word], kind="stable")
        order = by_word[place]  # a column at a time, so that the table is never held three times
        table = pa.table([c.combine_chunks().take(order) for c in table], table.column_names)
        index = _hash_index(table["word"].combine_chunks())
        return cls(table, table["count"].to_numpy().copy(), place.astype(np.int32), index)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def words(self) -> pa.Array:
        return self.column("word")

    def column(self, name: str) -> pa.Array:
        column = self.table[name]
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()  # a copy

    def weights(self, numbers: np.ndarray) -> np.ndarray:
        """What a use of each of these words is worth as evidence: under 1 if it is in repeats."""
        worth, uses = (self.column(name).to_numpy()[numbers] for name in ("worth", "uses"))
        return worth / ONE_USE / np.maximum(uses, 1)

    def numbers(self, tokens: Tokens) -> np.ndarray:
        """The word number of each form of a block."""
        wanted = _hash_index(tokens.words)  # in order, which keeps the search in the cache
        first, stop = (
            np.searchsorted(self.hashes, at) for at in (wanted & ~_NUMBER, wanted | _NUMBER)
        )
        ours = self.hashes[ranges(first, stop - first)] & _NUMBER
        theirs = (wanted & _NUMBER).repeat(stop - first)
        is_same = to_mask(pc.equal(self.words.take(ours), tokens.words.take(theirs)))
        numbers = np.full(len(wanted), NO_WORD, np.int32)
        numbers[theirs[is_same]] = ours[is_same]
        return numbers[tokens.word_of_form]


class Marginals(NamedTuple):
    """N, n(a) and n(b)."""

    n: int
    source: Vocabulary
    target: Vocabulary

    def facing(self, reverse: bool) -> tuple[Vocabulary, Vocabulary]:
        return (self.target, self.source) if reverse else (self.source, self.target)


def _hash_index(words: pa.Array) -> np.ndarray:
    """In rising order: each word's hash, and under it the word's number."""
    return np.sort(short_hashes(words) << 32 | np.arange(len(words)))


def _sum(groups: np.ndarray, values: pa.ChunkedArray, size: int) -> np.ndarray:
    return sum_by(groups, values.to_numpy(), size)


def _usual_spellings(
    words: pa.Array, word: np.ndarray, forms: pa.Table, tokenizer: Tokenizer
) -> pa.Array:
    """The commonest form inside a sentence: Haus and NATO, but not The."""
    spelt = forms["form"].combine_chunks()
    if tokenizer.lemmas:
        spelt = strings(tokenizer.dictionary_forms(spelt.to_pylist()))
    if pc.equal(spelt, words.take(word)).false_count == 0:
        return words
    spellings, spelling = distinct(spelt)
    inside, uses = (_sum(spelling, forms[n], len(spellings))[spelling] for n in ("inside", "uses"))
    # Starting a sentence explains one capital, but not those of NATO or iPhone.
    has_capital, is_odd = matches(spelt, r"\p{Lu}"), matches(spelt, r".\p{Lu}")
    order = np.lexsort((pc.rank(spelt).to_numpy(), -uses, is_odd, has_capital, -inside, word))
    best = order[np.flatnonzero(np.diff(word[order], prepend=-1))]
    only_opens = pa.array((has_capital & ~is_odd & (inside == 0))[best])
    usual = spelt.take(best)
    lowered = strings(tokenizer.lower(usual.filter(only_opens).to_pylist()))
    return pc.replace_with_mask(usual, only_opens, lowered)


def _forms_seen(size: int, word: np.ndarray, forms: pa.Table, tokenizer: Tokenizer) -> pa.Array:
    """Each lemma's commonest forms, with spaces between them."""
    seen: list[dict[str, int]] = [{} for _ in range(size)]
    folded = tokenizer.fold(forms["form"].to_pylist())
    for number, form, uses in zip(word.tolist(), folded, forms["uses"].to_pylist(), strict=True):
        seen[number][form] = seen[number].get(form, 0) - uses
    ranked = (sorted(sorted(uses), key=uses.__getitem__) for uses in seen)
    return strings([" ".join(listed[:_FORMS_LISTED]) for listed in ranked])


@kernel
def _count_uses(
    ids: np.ndarray, offsets: np.ndarray, opens_sentence: np.ndarray, worths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often each form is used, how often where a sentence cannot be starting, and its worth."""
    uses = np.zeros(len(opens_sentence), np.int64)
    worth = np.zeros(len(opens_sentence), np.int64)
    inside = np.zeros(len(opens_sentence), np.int64)
    for sentence in range(len(offsets) - 1):
        is_inside = False
        for at in range(np.uint64(offsets[sentence]), np.uint64(offsets[sentence + 1])):
            form = np.uint32(ids[at])
            uses[form] += 1
            worth[form] += worths[sentence]
            inside[form] += is_inside
            is_inside = not opens_sentence[form]
    return uses, inside, worth
