"""Rank each unit's translations, in one direction and then in the other, and write the entries."""

import numpy as np
import pyarrow as pa

from lexspark.arrays import distinct, max_by, paired, run_starts, sum_by
from lexspark.scoring.counting.best import ranked
from lexspark.scoring.linking.table import ONE_LINK
from lexspark.scoring.ranking.candidates import EXAMPLE_COLUMNS
from lexspark.scoring.ranking.features import (
    SIDES,
    Facing,
    confidence_features,
    links_of,
    places_of,
    prior_features,
    sums_of_links,
)
from lexspark.scoring.ranking.wholeness import wholeness_features
from lexspark.scoring.weights import logistic, weighted_sum
from lexspark.settings.method import Method

_LISTED = [f"{side}_listed_links" for side in SIDES]
_PLAUSIBLE, _PLAUSIBLE_BEST = 0.25, 0.1
_TIE = 0.99  # a piece with as many links as its phrase comes after it
# A pair with less than this share of the links of its head's strongest pair is noise.
_FAINT = 0.002
# How much the prior counts where the translation is a phrase, and where the head is.
_PRIOR_OF_A_PHRASE, _PRIOR_FOR_A_PHRASE = 0.5, 0.25
# It lifts no copy of the head over a translation with this many times its links, and so many.
_OUTDONE, _RECURRING = 1.5, 2.5
# A phrase has entries only if it was a unit more than once, and in this share of its sentences.
# Medicare gives soins de santé, but that nearly always translates word for word.
_PHRASE_LINKS, _PHRASE_SHARE = 1.05, 0.05
# A phrase that is flagged so may be a piece of another, or translated by one, as likely as not.
_DOUBTFUL = 0.5
# A word with fewer links than this for each of its sentences lives in phrases, as parce does, and
# the links that it has left are strays.
_LEFT_OVER = 0.08
# A phrase with fewer mostly translates in other ways, and its entries are the exceptions.
_PHRASE_LEFT_OVER = 0.25


def as_units(candidates: pa.Table, reverse: bool) -> pa.Table:
    """Without the pairs of tokens whose links all belong to phrases."""
    return candidates.filter(links_of(candidates, reverse) > 0)


def each_once(rows: pa.Table) -> pa.Table:
    """A pair may be credited, and listed from either side; and Chinese may be cut into words in two
    ways that read the same. The row with the most links stands for all."""
    source, target = (distinct(rows[side].combine_chunks())[1] for side in SIDES)
    pairs, which = distinct(pa.array(paired(source, target)))
    if len(pairs) == len(rows):
        return rows
    some = np.flatnonzero(np.bincount(which)[which] > 1)
    ties = "is_doubtful", "count", "source_count", "target_count", *EXAMPLE_COLUMNS
    keys = [rows[name].to_numpy()[some] for name in ties]
    keys += [-rows[name].to_numpy()[some] for name in (*_LISTED, "links")]
    some = some[np.lexsort((*keys, which[some]))]
    chosen, best = np.empty(len(pairs), np.int64), some[run_starts(which[some])[:-1]]
    chosen[which] = np.arange(len(rows))
    chosen[which[best]] = best
    kept = rows.take(chosen)
    for name in "links", "token_links", *_LISTED:
        links = rows[name].to_numpy()
        total = (
            max_by(which, links)
            if name in _LISTED
            else sum_by(which, links * ONE_LINK, 0) / ONE_LINK
        )
        kept = kept.set_column(kept.column_names.index(name), name, pa.array(total))
    return kept


def scores(rows: Facing, prior: dict[str, np.ndarray]) -> np.ndarray:
    """The links, raised or lowered by the prior, which is taken relative to the head's best."""
    odds = weighted_sum("ranking", prior)
    best = max_by(rows.head, odds - odds.min(initial=0))[rows.head] + odds.min(initial=0)
    # The prior sees only a phrase's rarest word, and one that recurs has shown more than that.
    is_recurring_phrase = (rows.column("{1}_is_phrase") > 0) & (rows.links > 1)
    odds = (odds - best) * np.where(is_recurring_phrase, _PRIOR_OF_A_PHRASE, 1)
    odds *= np.where(rows.column("{0}_is_phrase"), _PRIOR_FOR_A_PHRASE, 1)
    # A word that was now and then left as it is, as a name, looks like a perfect cognate.
    most = max_by(rows.head, rows.links)[rows.head]
    is_outdone = (prior["stray_copy"] > 0) & (most > _OUTDONE * rows.links) & (most > _RECURRING)
    factor = np.exp(rows.fade * odds)
    leaders = max_by(rows.head, factor * (rows.links == most))[rows.head]
    factor = np.where(is_outdone, np.minimum(factor, leaders), factor)
    return np.maximum((rows.links * factor).round(6), 1e-6)


def _below_their_wholes(
    rows: Facing, score: np.ndarray, confidence: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A piece with fewer links than its phrase is most likely that phrase, missed. The fitted
    weights cannot know this, since dictionaries list such pieces."""
    whole = rows.wholes()
    # What a head's phrases are listed for, beyond their credits, was credited to their pieces.
    credited = rows.column("links")
    taken = np.minimum(sums_of_links(rows.head, rows.links - credited), credited)
    taken *= rows.column("{0}_listed_links") < credited
    share = np.maximum(rows.links - taken, _FAINT * rows.links) / rows.links[whole]
    is_piece = (whole >= 0) & (share <= 1)
    score = np.where(is_piece, np.minimum(score, score[whole] * share * _TIE), score)
    return score.round(6), (confidence * np.where(is_piece, share / 2, 1)).round(4)


def with_ranks(table: pa.Table, reverse: bool, pairs: int, method: Method) -> pa.Table:
    """`table` has all the rows of its heads. A row that is no entry this way has rank 0."""
    side = SIDES[reverse]
    head, other = places_of(table[side]), places_of(table[SIDES[not reverse]])
    is_unit = links_of(table, reverse) > 0
    rows = Facing.of(as_units(table, reverse), reverse, pairs, head[is_unit])
    judged = np.zeros((4, len(table)))
    judged[:, is_unit] = *_judged(rows), rows.links, rows.total
    score, confidence, links, total = judged
    is_common = table[f"{side}_count"].to_numpy() >= method.min_count
    may_enter = is_common & (table["g2"].to_numpy() >= method.min_g2)
    sentences = table[f"{side}_count"].to_numpy() * table[f"{side}_word_weight"].to_numpy()
    is_attested = total >= np.maximum(_PHRASE_LINKS, _PHRASE_SHARE * sentences)
    is_attested |= ~table[f"{side}_is_phrase"].to_numpy()
    rank = _ranks(table, head, other, links, score, may_enter & is_attested)
    # As single tokens, the same words have all their links, those inside phrases too.
    token_links = table["token_links"].to_numpy()
    token_score = token_links * np.divide(score, links, out=np.ones(len(table)), where=is_unit)
    token_rank = _ranks(table, head, other, token_links, token_score, may_enter)
    top = min(method.top, len(table))
    least = np.where(rank == 1, _PLAUSIBLE_BEST, _PLAUSIBLE)
    found = {
        "place": head,
        "rank": rank * (rank <= top),
        "score": score,
        "probability": _shares(links, total),
        "confidence": confidence,
        "plausible": (rank > 0) & (rank <= top) & (confidence >= least),
        "token_rank": token_rank * (token_rank <= top),
        "token_probability": _shares(token_links, sums_of_links(head, token_links)),
    }
    for name, column in found.items():
        table = table.append_column(f"{side}_{name}", pa.array(column))
    return table


def _judged(rows: Facing) -> tuple[np.ndarray, np.ndarray]:
    """The score, and the confidence."""
    prior = prior_features(rows)
    score = scores(rows, prior)
    confidence = logistic(weighted_sum("confidence", confidence_features(rows, prior, score)))
    heads = rows.sentences("{0}")
    confidence *= np.where(rows.column("is_doubtful"), _DOUBTFUL, 1)
    confidence = np.minimum(confidence, _wholeness(rows))
    least = np.where(rows.column("{0}_is_phrase"), _PHRASE_LEFT_OVER, _LEFT_OVER)
    confidence *= np.minimum(rows.total / (least * heads), 1)
    return _below_their_wholes(rows, score, confidence)


def _wholeness(rows: Facing) -> np.ndarray:
    chance, some = np.ones(len(rows.links)), np.flatnonzero(rows.has_phrase)
    chance[some] = logistic(weighted_sum("wholeness", wholeness_features(rows.only(some))))
    return chance


def _ranks(
    table: pa.Table,
    head: np.ndarray,
    other: np.ndarray,
    links: np.ndarray,
    score: np.ndarray,
    may_enter: np.ndarray,
) -> np.ndarray:
    some = np.flatnonzero(may_enter & (links > _FAINT * max_by(head, links)[head]))
    count, rank = table["count"].to_numpy()[some], np.zeros(len(table), np.int32)
    rows, ranks = ranked(head[some], other[some], count, score[some], len(some))
    rank[some[rows]] = ranks
    return rank


def _shares(links: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Rounded down, so that a word's probabilities never add up to more than 1."""
    return np.floor(links / np.maximum(total, 1 / ONE_LINK) * 1e9 + 1e-3) / 1e9


def is_written(column: str) -> bool:
    """Whether `entries` or `token_entries` needs a column."""
    side, _, name = column.partition("_")
    return column in ("g2", "count", "links", "token_links") or (
        side in SIDES and not name.startswith(("stem", "word"))
    )


def _in_order(table: pa.Table, side: str, rank_column: str) -> np.ndarray:
    rank, place = (table[f"{side}_{name}"].to_numpy() for name in (rank_column, "place"))
    some = np.flatnonzero(rank)
    return some[np.argsort(paired(place[some], rank[some]))]


def token_entries(table: pa.Table, reverse: bool) -> pa.Table:
    """What the formats for models need. The confidence is that of the two words as an entry."""
    head, other = SIDES[:: -1 if reverse else 1]
    names = {"source": head, "target": other, "rank": f"{head}_token_rank"}
    names |= {"g2": "g2", "count": "count", "links": "token_links"}
    names |= {"probability": f"{head}_token_probability"}
    names |= {name: f"{head}_{name}" for name in ("confidence", "plausible")}
    columns = {name: table[theirs] for name, theirs in names.items()}
    columns["links"] = columns["links"].to_numpy().round(6)
    return pa.table(columns).take(_in_order(table, head, "token_rank"))


def entries(table: pa.Table, reverse: bool) -> pa.Table:
    """The entries of one direction, in order, from rows that were ranked in both."""
    head, other = SIDES[:: -1 if reverse else 1]

    def both(suffix: str) -> dict[str, pa.ChunkedArray]:
        return {"source" + suffix: table[head + suffix], "target" + suffix: table[other + suffix]}

    def own(*names: str) -> dict[str, pa.ChunkedArray]:
        return {name: table[f"{head}_{name}"] for name in names}

    ranks, phrases = ([table[f"{s}_{n}"].to_numpy() for s in SIDES] for n in ("rank", "is_phrase"))
    columns = both("") | own("rank", "score") | {name: table[name] for name in ("g2", "count")}
    columns |= both("_count") | both("_spelling") | {"links": links_of(table, reverse).round(6)}
    columns |= own("probability") | {"reverse_probability": table[f"{other}_probability"]}
    columns |= {"mutual": (ranks[0] == 1) & (ranks[1] == 1)} | own("confidence", "plausible")
    columns |= both("_forms") if "source_forms" in table.column_names else {}
    return pa.table(columns | {"is_term": phrases[0] | phrases[1]}).take(
        _in_order(table, head, "rank")
    )
