"""The pairs of units that may become entries, with all that is known of each by itself."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexspark.arrays import distinct, joined, sum_by, take
from lexspark.scoring.counting.g2 import g2_of_pairs, is_positive
from lexspark.scoring.counting.vocabulary import Marginals
from lexspark.scoring.linking.model import Model
from lexspark.scoring.linking.sentences import numbers_of
from lexspark.scoring.linking.spelling import likeness_of_pairs
from lexspark.scoring.linking.table import ONE_LINK, PairLinks
from lexspark.scoring.linking.traits import COMMON_KEYS, RECURRING_LEVEL, STEMS, Traits
from lexspark.scoring.phrases.credits import (
    CREDITED,
    DOUBTFUL,
    EXAMPLES_KEPT,
    FIRM_LINKS,
    FOUND_FROM,
    INNER_LINKS,
    LINKS,
    OCCURRENCES,
    REVERSIBLE,
    TOKEN_LINKS,
    Credits,
    owners_of,
    unit_keys,
)
from lexspark.scoring.phrases.meetings import Answers, Questions
from lexspark.scoring.phrases.sides import Units, distinct_phrases
from lexspark.scoring.ranking.features import SIDES
from lexspark.scoring.ranking.texts import recasings, unit_texts
from lexspark.scoring.ranking.wholeness import sign_columns
from lexspark.text.tokenizer import Tokenizer

EXAMPLE_COLUMNS = [f"example_{n}" for n in range(EXAMPLES_KEPT)]
# Two words need this many links, and this share of the rarer one's uses.
_FEWEST_LINKS, _LEAST_SHARE = 0.05, 0.003
_EXPLAINED, _WELL_KNOWN = 1.5, 10  # in links, and in uses
# A pair with a phrase must recur, unless it is this much of all that one of its words does.
_RECURS, _TELLING_SHARE = 1.1, 0.12
# The most links that two words keep from inside a pair of phrases, as member and členský do from
# member state. It tells only for a word that is never seen alone.
_TRACE = 1.5
# If a phrase has all but this share of two words' links, the rest is that phrase too, in a form
# that no pattern fits.
_LEAKED = 0.2
# A listed phrase is an entry of its translation only if it is this much of all that that does.
_MOST_SENTENCES = 0.45
_GUESS_WORTH = 0.4  # the links that one window's span gains if it stands in all the sentences
_USUAL_WORDS = 3000  # a length is taken relative to the mean of these commonest words


def firm_links(credits: Credits) -> PairLinks:
    """Of each word that is not the owner of a pair: those rows may go to another shard."""
    keys, starts = unit_keys(credits.units)
    rows = np.flatnonzero(credits.sums[:, FIRM_LINKS])  # only pairs of words have any
    words = np.minimum(keys[starts[rows]], keys[starts[rows] + 1])
    return PairLinks.total([PairLinks(words, np.zeros_like(words), credits.sums[rows, FIRM_LINKS])])


def worth_counting(
    credits: Credits, firm: list[PairLinks], listed: Iterable[Credits], traits: Traits
) -> Credits:
    """In a fixed order: answers name a row by its number, and a lost shard is computed again.

    `firm` has the `firm_links` of these rows' owners.
    """
    source, target = Units.of_both_sides(credits.units)
    links, token_links = (credits.sums[:, column] / ONE_LINK for column in (LINKS, TOKEN_LINKS))
    uses = traits.uses(np.maximum(source.rarest, target.rarest))
    has_phrase = source.is_phrase | target.is_phrase
    kept = ~has_phrase & (token_links > np.maximum(_LEAST_SHARE * uses, _FEWEST_LINKS))
    kept &= ~_is_chance(
        credits, joined([PairLinks.none(), *firm]), source.rarest, target.rarest, traits
    )
    recurs = (credits.sums[:, OCCURRENCES] > 1) & (links >= np.minimum(_RECURS, uses / 2))
    kept |= has_phrase & recurs
    for side in source, target:
        kept |= has_phrase & ~side.is_phrase & (links >= _TELLING_SHARE * traits.uses(side.rarest))
    pieces = take(credits, kept), joined([take(credits, kept[:0]), *listed])
    return joined(take(piece, _fixed_order(piece.units)) for piece in pieces)


def _fixed_order(units: pa.Array) -> np.ndarray:
    """By owner first, which is quick to sort, and keeps look-ups by word near each other."""
    batch = pa.record_batch({"owner": owners_of(units), "units": units})
    return pc.sort_indices(batch, [("owner", "ascending"), ("units", "ascending")]).to_numpy()


def _is_chance(
    credits: Credits, elsewhere: PairLinks, one: np.ndarray, other: np.ndarray, traits: Traits
) -> np.ndarray:
    """Two words that were linked once, by their places alone, and that no entry will want: the
    rarer has firm links, or is unique while the other is well known."""
    owners, firm = np.maximum(one, other), credits.sums[:, FIRM_LINKS]
    word = distinct(pa.array(np.append(owners, elsewhere.owner)))[1]
    all_firm = sum_by(word, np.append(firm, elsewhere.links), 0)
    is_explained = all_firm[word[: len(owners)]] > _EXPLAINED * ONE_LINK
    # A rare word may yet need such a pair, but the long tail of a vocabulary has too many.
    is_explained &= (traits.uses(owners) > _WELL_KNOWN) | (owners >= COMMON_KEYS)
    is_unique = traits.level[owners] < RECURRING_LEVEL
    is_needless = is_explained | is_unique & (traits.uses(np.minimum(one, other)) > _WELL_KNOWN)
    return (firm == 0) & (credits.sums[:, OCCURRENCES] == 1) & is_needless


def questions_about(credits: Credits, shard: int) -> Questions:
    """Each pair, and then each phrase."""
    units = pa.concat_arrays(
        [credits.units, distinct_phrases(Units.of_both_sides(credits.units))[0]]
    )
    numbers = np.arange(len(units), dtype=np.uint32)
    return Questions(owners_of(units), units, np.full(len(units), shard, np.uint32), numbers)


def candidates(
    credits: Credits,
    answers: list[Answers],
    marginals: Marginals,
    traits: Traits,
    model: Model,
    tokenizers: tuple[Tokenizer, Tokenizer],
) -> pa.Table:
    """`answers` are to `questions_about`. Only pairs that meet more than by chance are kept."""
    counts = np.zeros(3 * len(credits.units), np.int64)  # each pair has two phrases at most
    for each in answers:
        counts[each.number] += each.count
    sides, size = Units.of_both_sides(credits.units), len(credits.units)
    phrase_numbers, columns = distinct_phrases(sides)[1], {"count": counts[:size]}
    for side, (name, units) in enumerate(zip(SIDES, sides, strict=True)):
        words = marginals.facing(False)[side]
        count = words.counts[numbers_of(units.rarest)]
        columns[f"{name}_word_count"] = count.copy()
        columns[f"{name}_word_weight"] = words.weights(numbers_of(units.rarest)).astype(np.float32)
        columns[f"{name}_alphabetical"] = words.alphabetical[numbers_of(units.rarest)]
        columns[f"{name}_word_bits"] = units.bits()
        count[units.is_phrase] = counts[size + phrase_numbers[side]]
        texts = unit_texts(
            units.keys, units.starts, recasings(credits, side), words, tokenizers[side]
        )
        columns |= {name + suffix: text for suffix, text in texts.items()}
        usual = pc.mean(pc.utf8_length(words.words[:_USUAL_WORDS])).as_py() or 1
        columns[f"{name}_word_length"] = (pc.utf8_length(texts[""]).to_numpy() / usual).astype("f4")
        columns |= {f"{name}_count": count, f"{name}_is_phrase": units.is_phrase}
    table = marginals.n, columns["source_count"], columns["target_count"], columns["count"]
    one, other = (side.rarest for side in sides)
    token_links = credits.sums[:, TOKEN_LINKS] / ONE_LINK
    inner = credits.sums[:, INNER_LINKS] / ONE_LINK
    links = credits.sums[:, LINKS] / ONE_LINK
    is_inner = 2 * inner > token_links
    links = links * (is_inner | (links >= _LEAKED * token_links)) + is_inner * _TRACE * inner / (
        inner + 1
    )
    links = np.where(credits.kind == CREDITED, links, _listed_links(credits, columns))
    for name, flag in zip(SIDES, FOUND_FROM, strict=True):
        is_most = links >= _MOST_SENTENCES * columns[f"{name}_count"]
        is_listed = (credits.kind & flag > 0) | (credits.kind & REVERSIBLE > 0) & is_most
        columns[f"{name}_listed_links"] = links * is_listed
    columns |= {
        "g2": g2_of_pairs(*table).round(6),
        "links": links * (credits.kind == CREDITED),
        "token_links": token_links,
        "firmness": ((credits.sums[:, FIRM_LINKS] + 1) / (credits.sums[:, TOKEN_LINKS] + 1)).astype(
            "f4"
        ),
        "likeness": likeness_of_pairs(traits.sounds, one, other),
        "endings": np.log(model.lifts[traits.kind[one], traits.kind[other]]),
        "is_doubtful": credits.kind & DOUBTFUL > 0,
    }
    columns |= _stem_shares(one, other, np.maximum(links, token_links), traits, model)
    columns |= sign_columns(sides, columns["count"], model.words, traits)
    columns |= dict(zip(EXAMPLE_COLUMNS, np.ascontiguousarray(credits.examples.T), strict=True))
    # Repeats of one word alone must not hide its meetings with the other.
    a, b = (np.ceil(columns[f"{name}_count"] * columns[f"{name}_word_weight"]) for name in SIDES)
    a, b, both = (n.astype(np.int64) for n in (a, b, np.minimum(a, b).clip(max=columns["count"])))
    is_hidden = is_positive(marginals.n, a, b, both) & (np.maximum(*table[1:3]) < marginals.n)
    has_links = np.maximum(links, token_links) > 0
    return pa.table(columns).filter((is_positive(*table) | is_hidden) & has_links)


def _listed_links(credits: Credits, columns: dict[str, np.ndarray]) -> np.ndarray:
    """They are from a sample, which may overstate them. What one window alone says is a guess, and
    counts only if the two sides mostly stand together."""
    count = columns["count"]
    heads = np.where(credits.kind & FOUND_FROM[0], columns["source_count"], columns["target_count"])
    is_borne_out = count >= np.maximum(_MOST_SENTENCES * heads, 2)
    guessed = is_borne_out * (1 + _GUESS_WORTH * count / np.maximum(heads, 1))
    sampled = np.minimum(credits.sums[:, LINKS] / ONE_LINK, count)
    return np.where(credits.sums[:, OCCURRENCES] == 1, guessed, sampled)


def _stem_shares(
    one: np.ndarray, other: np.ndarray, own: np.ndarray, traits: Traits, model: Model
) -> dict[str, np.ndarray]:
    """Of the uses of each word's relatives, the share that is linked to the other word's stem."""
    spans, partners, links, _ = model.stems
    owners = np.arange(len(spans), dtype=np.int64).repeat(spans[:, 1] - spans[:, 0])
    pairs, links = np.append(owners << 32 | partners, 1 << 62), np.append(links, 0)
    own, found = own * (np.maximum(one, other) < COMMON_KEYS), {}
    for n in range(STEMS):
        for name, word, partner in zip(SIDES, (one, other), (other, one), strict=True):
            stem = traits.stems[word, n]
            wanted = stem.astype(np.int64) << 32 | traits.stems[partner, n]
            at = np.searchsorted(pairs, wanted)
            rest = np.maximum(links[at] * (pairs[at] == wanted) - own, 0)
            uses = np.maximum(traits.stem_uses[stem] - own, rest)
            found[f"{name}_stem_{n}"] = (rest / (uses + 1)).astype(np.float32)
    return found
