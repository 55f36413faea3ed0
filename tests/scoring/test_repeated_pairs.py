import random

import numpy as np
import pytest

from benchmarks.fit.one_block import OneBlock
from lexspark.scoring.linking import aligned, alignment, training
from lexspark.scoring.linking.repeats import originals


def test_a_repeat_has_the_same_words_on_each_side_and_the_same_weight():
    pairs = [("a b", "c"), ("a", "b c"), ("a b", "c"), ("a b", "c"), ("a b", "d"), ("a b", "c")]
    sentences = OneBlock(*zip(*pairs, strict=True)).sentences
    sentences.weights[3] = 0.5
    everything = np.ones(len(pairs), bool)
    assert originals(sentences, everything).tolist() == [0, 1, 0, 3, 4, 0]
    assert originals(sentences, np.arange(len(pairs)) > 0).tolist() == [0, 1, 2, 3, 4, 2]
    clashing = sentences._replace(digests=0 * sentences.digests)
    assert originals(clashing, everything).tolist() == [0, 1, 0, 3, 4, 0]


@pytest.mark.parametrize("seed", range(3))
def test_linking_repeats_once_changes_nothing(seed, monkeypatch):
    rng = random.Random(seed)
    distinct = [rng.sample(range(60), rng.randint(1, 9)) for _ in range(150)]
    lines = rng.choices(distinct, k=400)
    block = OneBlock(*([" ".join(f"{s}{n}" for n in line) for line in lines] for s in "st"))

    def results():
        linker = block.train()
        links = aligned.Aligned.of(block.sentences, linker)
        return [column.tolist() for column in links], block.candidates(linker)

    once = results()
    for module in aligned, alignment, training:
        monkeypatch.setattr(module, "originals", lambda _, wanted: np.arange(len(wanted)))
    assert len(once[1]) >= 60 and once == results()
