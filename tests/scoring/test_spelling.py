import numba
import numpy as np
import pytest

from lexspark.corpus.read.rows import strings
from lexspark.scoring.linking.spelling import laid_out, likeness_of_pairs, may_be_alike, sounds_of


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Philosophie", "filosofie", 1),
        ("система", "system", 2 * 12 / 13 - 1),
        ("πρόγραμμα", "program", 2 * 14 / 15 - 1),
        ("maison", "house", 0),
        ("in", "in", 0.5),
        ("北京", "beijing", 0),
        ("ab" * 100, "ab" * 100, 1),
    ],
)
def test_likeness(source, target, expected):
    sounds = laid_out(sounds_of(strings([source, target])))
    first, second = np.array([[0], [1]], np.uint32)
    assert likeness_of_pairs(sounds, first, second)[0] == pytest.approx(expected)


def test_lengths_rule_out_just_the_words_that_cannot_be_alike():
    lengths = range(1, 50)
    sounds = laid_out(strings(["a" * length for length in lengths]))
    first, second = np.indices((len(lengths),) * 2, np.uint32).reshape(2, -1)
    by_length = numba.njit(lambda one, other: may_be_alike(one, other))
    expected = [by_length(one, other) for one in lengths for other in lengths]
    assert (likeness_of_pairs(sounds, first, second) > 0).tolist() == expected
