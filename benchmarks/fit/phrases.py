"""Fit the chance that a pair with a phrase is whole, on model-labelled entries.

    python -m benchmarks.fit.phrases DATA WORK

prints each labelled entry, and how well the weights in use tell the right from the wrong. The
entries come from corpora that may not be copied here, so phrases.tsv knows them by a digest. They
were drawn at random from the first three ranks, with and without --terms, and again from the
frequent ones. An entry is wrong if one side has a word of meaning that the other lacks, or cuts a
name or an idiom. An article, the "to" of an infinitive and a governed preposition are let pass.
"""

import hashlib
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.data import Corpus, read_lines
from benchmarks.fit import learners
from benchmarks.fit.one_block import AS_IT_STANDS, OneBlock
from benchmarks.fit.ranking import facing
from benchmarks.timing import print_table
from lexspark.scoring.ranking import entries
from lexspark.scoring.ranking.wholeness import wholeness_features
from lexspark.scoring.weights import logistic, weighted_sum
from lexspark.text.tokenizer import Tokenizer

HELD_OUT = ("wmtnews-de", "hansards-full")
_BANDS = (0, 0.25, 0.5, 0.7, 0.9, 1)


def digest(terms, reverse, source, target):
    return hashlib.sha256(f"{terms:d}{reverse:d}\t{source}\t{target}".encode()).hexdigest()[:10]


def labels():
    found = defaultdict(dict)
    for line in read_lines(Path(__file__).with_suffix(".tsv"))[1:]:
        corpus, entry, label = line.split("\t")
        found[corpus][entry] = label == "right"
    return found


def block_of(corpus):
    """Into English, without repeats or copies, as screening would leave it."""
    sides = sorted(corpus.raw, key=lambda path: path.suffix == ".en")
    pairs = dict.fromkeys(zip(*map(read_lines, sides), strict=True))
    sources, targets = map(list, zip(*(pair for pair in pairs if pair[0] != pair[1]), strict=True))
    raw = tuple(Tokenizer(side.suffix[1:]) for side in sides)
    return OneBlock(sources, targets, AS_IT_STANDS if corpus.name == "hansards-full" else raw)


def labelled(corpus, known):
    """The entries that today's code still makes: their texts, features and labels."""
    block = block_of(corpus)
    linker, texts, features, is_right = block.train(), [], defaultdict(list), []
    for terms in False, True:
        table = entries.each_once(block.candidates(linker, terms))
        for reverse in False, True:
            rows = facing(table, reverse, block.marginals.n)
            rows = rows.only(np.flatnonzero(rows.has_phrase))
            pairs = zip(*(rows.table[n].to_pylist() for n in ("source", "target")), strict=True)
            found = {
                n: (pair, known[key])
                for n, pair in enumerate(pairs)
                if (key := digest(terms, reverse, *pair)) in known
            }
            texts += [pair for pair, _ in found.values()]
            is_right += [label for _, label in found.values()]
            for name, values in wholeness_features(rows.only(np.array([*found], int))).items():
                features[name] += values.tolist()
    return texts, {name: np.array(v, float) for name, v in features.items()}, np.array(is_right)


def wholeness(data, work):
    sets = [
        labelled(Corpus(data, name, work), known)
        for name, known in labels().items()
        if name not in HELD_OUT
    ]
    features = np.concatenate([np.column_stack([*each[1].values()]) for each in sets])
    is_right = np.concatenate([each[2] for each in sets])
    worth = np.full(len(is_right), 1 / len(is_right))
    return learners.regression(list(sets[0][1]), features, is_right, worth)


def main(data, work):
    rows, bands = [], list(zip(_BANDS, _BANDS[1:], strict=False))
    for name, known in labels().items():
        texts, features, is_right = labelled(Corpus(data, name, work), known)
        chances = logistic(weighted_sum("wholeness", features))
        for pair, label, chance in zip(texts, is_right, chances, strict=True):
            print(name, *pair, "right" if label else "wrong", f"{chance:.2f}", sep="\t")
        found = (is_right[(chances > low) & (chances <= high)] for low, high in bands)
        label = name + " (held out)" * (name in HELD_OUT)
        rows.append([label, *(f"{some.sum()} of {len(some)}" for some in found)])
    print_table(["corpus", *(f"{low}-{high}" for low, high in bands)], rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
