import os
import random
import subprocess
import sys

import numpy as np
import pytest

from lexspark.arrays import starts_of
from lexspark.scoring.phrases.credits import owners_of, units_of
from lexspark.scoring.phrases.meetings import Questions, answer
from lexspark.scoring.rehearsal import SENTENCES

KEYS = 14


def holds(sentence, words):
    return any(sentence[at : at + len(words)] == words for at in range(len(sentence) + 1))


@pytest.mark.parametrize("size", [1, 64, 65, 300])
def test_counts_agree_with_a_plain_search(size):
    rng = random.Random(size)

    def words(side, most, least=1):
        return rng.choices(range(2 + side, KEYS, 2), k=rng.randint(least, most))

    sides = [[words(side, 12) for _ in range(size)] for side in (0, 1)]
    weights = np.array([rng.random() > 0.1 or not n for n in range(size)], np.float32)
    starts = starts_of(np.array([len(sentence) for side in sides for sentence in side]))
    sentences = SENTENCES._replace(
        keys=np.array([key for side in sides for sentence in side for key in sentence], np.uint32),
        offsets=np.stack([starts[: size + 1], starts[size:]]),
        weights=weights,
    )
    asked = [(words(0, 4), words(1, 3)) for _ in range(200)]
    asked += [(words(0, 4, 2), []) for _ in range(30)] + [([], words(1, 4, 2)) for _ in range(30)]
    keys = np.array([key for ours, theirs in asked for key in ours + theirs], np.uint32)
    units = units_of(keys, starts_of(np.array([len(ours + theirs) for ours, theirs in asked])))
    numbers = np.arange(len(asked), dtype=np.uint32)
    answers = answer(sentences, Questions(owners_of(units), units, 0 * numbers, numbers), KEYS)

    used = [pair for *pair, weight in zip(*sides, weights, strict=True) if weight]
    counts = [sum(all(map(holds, pair, unit)) for pair in used) for unit in asked]
    found = dict(zip(answers.number.tolist(), answers.count.tolist(), strict=True))
    assert found and found == {number: count for number, count in enumerate(counts) if count}


def test_looking_ahead_reads_nothing_outside_an_array(tmp_path):
    """Compiled as usual, such a read would pass unseen, or now and then crash."""
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    search = f"{__file__}::test_counts_agree_with_a_plain_search"
    subprocess.run([sys.executable, "-m", "pytest", "-q", search], env=env, check=True)
