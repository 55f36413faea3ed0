"""The pipeline, top to bottom. Every command that needs Spark, and the DataFrame API, runs it."""

from functools import partial
from typing import Any

from lexspark.pipeline.run import Run
from lexspark.pipeline.spark.internals import never_spilling
from lexspark.pipeline.spark.parking import parked
from lexspark.pipeline.stages import counting, decoding, linking, phrases, ranking
from lexspark.pipeline.stages.counted_ranking import rank_by_counts
from lexspark.pipeline.stages.delivery import Directory
from lexspark.pipeline.stages.examples import fetch_examples
from lexspark.pipeline.stages.goals import Goal, LinkGoal, PairList, Partners, Stored
from lexspark.pipeline.stages.lemmas import confirm_lemmas, without_lemmas
from lexspark.pipeline.stages.listing import list_pairs
from lexspark.pipeline.stages.marginals import Census, count_words
from lexspark.pipeline.stages.pieces import Ranges
from lexspark.pipeline.stages.screening import tokenize_and_screen
from lexspark.pipeline.stages.sources import Source
from lexspark.pipeline.stages.storing import write
from lexspark.scoring.counting.contingency import with_g2
from lexspark.scoring.counting.shards import add_shards
from lexspark.scoring.linking.seeds import may_seed
from lexspark.scoring.linking.traits import Traits
from lexspark.scoring.phrases.roles import Roles


def run_steps(run: Run, source: Source, goal: Goal) -> tuple[Census, Any]:
    """Go as far as the goal needs. Each goal's class says what comes back beside the census."""
    if run.method.lemmas:
        with run.stage("checking lemmas"), without_lemmas(run) as forms:
            _, partners = run_steps(forms, source, Partners())
        goal = confirm_lemmas(run, goal, partners)
    with run.stage("indexing lines"):
        source_lines, target_lines = source.index_lines(run)
    text = source.blocks(source_lines.zip(target_lines))
    if isinstance(goal, LinkGoal) or (run.links and run.method.examples):
        text = run.keep(text)
    blocks = tokenize_and_screen(run, text, source.keeps_copies)
    with run.stage("counting words"):
        census = count_words(run, blocks, source, goal)
        marginals, ranges = census.marginals, Ranges.of(census.marginals.value, run.cores)
    sentences = counting.number_words(run, blocks, marginals)

    shards = run.shards(census.pair_events)
    pairs = sentences.flatMap(partial(counting.word_pairs, marginals, shards, run.links))
    counts = never_spilling(parked(pairs)).reduceByKey(add_shards, shards, int).values()
    joined = counts.flatMap(partial(counting.join_marginals, marginals, run.links))
    if isinstance(goal, PairList):
        list_pairs(run, joined.map(with_g2), marginals, goal)
        return census, None
    if isinstance(goal, Partners):
        return census, rank_by_counts(counts, marginals, ranges, run.method).collect()
    if not run.links and not isinstance(goal, LinkGoal):
        pieces = [rank_by_counts(counts, marginals, ranges, run.method)]
        return census, write(run, pieces, census, {}, goal)

    traits = run.share(Traits.of(marginals.value))
    keys = len(traits.value.level)
    directory = Directory.of(run, sentences, keys, census.tokens)
    seeds = (
        joined.map(may_seed).map(with_g2).mapPartitions(partial(linking.seed, marginals, traits))
    )
    model, linkers = linking.train(run, sentences, seeds, traits, directory)
    if isinstance(goal, LinkGoal):
        return census, decoding.write_links(run, linkers, text, goal)
    alignments = linking.link(run, sentences, linkers)

    with run.stage("linking"):
        roles = run.share(Roles.of(marginals.value, traits.value, model.value.words))
        learnt = phrases.learn_phrases(run, alignments, traits, roles, directory, census)
    with run.stage("finding phrases"):
        credits = phrases.credit_units(run, alignments, learnt, traits, roles, directory)
        counted = phrases.count_units(run, sentences, credits, keys, directory)

    units, pieces = ranking.rank_by_links(run, counted, marginals, traits, model, ranges)
    if isinstance(goal, Stored):
        pieces.append(ranking.find_homes(run, credits, marginals, ranges))
        if run.method.examples:
            pieces.append(fetch_examples(units, text, goal.paths, ranges))
    return census, write(run, pieces, census, learnt.figures, goal)
