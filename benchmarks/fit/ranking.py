"""Fit the ranking and the confidence, on dictionaries."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from benchmarks import use
from benchmarks.data import Corpus, neutral, read_lines
from benchmarks.fit import learners
from benchmarks.fit.links import SETS
from benchmarks.fit.one_block import OneBlock
from lexspark.arrays import distinct
from lexspark.scoring.ranking import entries
from lexspark.scoring.ranking.features import Facing, confidence_features, places_of, prior_features

CORPORA = ["wmtnews-fr", "wmtnews-fi", "wmtnews-tr", "wmtnews-zh", "tatoeba-fr", "tatoeba-ja"]
CORPORA += ["pydocs-fr", "ntrex-ru"]
_SHARPNESS = 2.0  # how much more a dictionary favours the first translation than its share of use


def facing(table, reverse, pairs):
    table = entries.as_units(table, reverse)
    return Facing.of(table, reverse, pairs, places_of(table["target" if reverse else "source"]))


class Labelled:
    """The candidates of one direction of a corpus, and which of them a dictionary lists."""

    def __init__(self, corpus, table, pairs, reverse):
        self.rows = rows = facing(table, reverse, pairs)
        muse, freedict = (corpus.gold(name, reverse) for name in ("muse", "freedict"))
        heads, others = (rows.table[side].to_pylist() for side in rows.sides)
        known = set(heads)
        listed = {
            head: found
            for head, found in muse.items()
            if head in known and (head not in found or len(found) == 1)
        }
        is_asked = {
            head for head, found in listed.items() if found & corpus.counts[not reverse].keys()
        }
        for head, found in freedict.items():
            if (head := " ".join(neutral(head)) if " " in head else head) in known:
                listed[head] = listed.get(head, set()) | {" ".join(neutral(t)) for t in found}
        self.is_right = np.array(
            [b in listed.get(a, ()) for a, b in zip(heads, others, strict=True)]
        )
        has_phrase = rows.has_phrase
        # MUSE lists no phrases, so a phrase is judged only where a listed one was found.
        has_right_phrase = np.isin(rows.head, rows.head[self.is_right & has_phrase])
        is_judged = np.array([head in is_asked for head in heads]) & ~has_phrase
        self.is_judged = (is_judged | has_right_phrase) & (rows.column("{0}_count") >= 2)
        self.prior = prior_features(rows)


class InUse:
    """The same from gold links: the share of the head's tokens for which a candidate is right."""

    def __init__(self, corpus, table, pairs, reverse):
        self.rows = rows = facing(table, reverse, pairs)
        tokens = defaultdict(list)
        for word, *token in use.tokens(corpus, reverse):
            tokens[word].append(token)
        heads, others = (rows.table[side].to_pylist() for side in rows.sides)
        self.is_judged = np.array([head in tokens for head in heads])
        self.is_right = np.array(
            [
                np.mean([use.is_right(other, *token) for token in tokens[head]]) if judged else 0
                for head, other, judged in zip(heads, others, self.is_judged, strict=True)
            ]
        )
        self.prior = prior_features(rows)


def in_use(data, work):
    for name in SETS:
        corpus = Corpus(data, name, work)
        block = OneBlock(*map(read_lines, corpus.tokens))
        table = entries.each_once(block.candidates(block.train()))
        yield from (InUse(corpus, table, block.marginals.n, reverse) for reverse in (False, True))


def labelled(data, work):
    for name in CORPORA:
        corpus = Corpus(data, name, work)
        block = OneBlock(*map(read_lines, corpus.tokens))
        table = entries.each_once(block.candidates(block.train()))
        for reverse in False, True:
            if corpus.gold("muse", reverse) and (not reverse or name.startswith("wmtnews")):
                yield Labelled(corpus, table, block.marginals.n, reverse)


def ranking(sets):
    columns, heads = [], 0
    for each in sets:
        rows = each.rows
        kept = each.is_judged & np.isin(rows.head, rows.head[each.is_judged & (each.is_right > 0)])
        groups = distinct(pa.array(rows.head[kept]))[1]
        features = np.column_stack(list(each.prior.values()))[kept] * rows.fade[kept, None]
        worth = np.full(groups.max() + 1, 1 / np.sqrt(groups.max() + 1))
        columns.append(
            (features, np.log(rows.links[kept]), groups + heads, each.is_right[kept], worth)
        )
        heads += len(worth)
    *known, worth = map(np.concatenate, zip(*columns, strict=True))
    return learners.choice(list(sets[0].prior), *known, worth / worth.sum(), _SHARPNESS)


def confidence(sets):
    """A head's rows count as their shares of its use do, so that the faint ones do not decide."""
    columns = []
    for each in sets:
        score = entries.scores(each.rows, each.prior)
        features = confidence_features(each.rows, each.prior, score)
        kept = each.is_judged
        worth = np.sqrt(features["near_best"][kept] / kept.sum())
        columns.append((np.column_stack(list(features.values()))[kept], each.is_right[kept], worth))
    *known, worth = map(np.concatenate, zip(*columns, strict=True))
    return learners.regression(list(features), *known, worth / worth.sum())
