import numpy as np
import pytest

from lexspark.arrays import paired, stable_order


@pytest.mark.parametrize("largest", [5, 2**26, 2**31 - 1], ids=["small", "packed", "too wide"])
def test_pairs_are_sorted_stably(largest):
    first, second = np.random.default_rng(1).choice([0, 1, largest], (2, 1000)).astype(np.uint32)
    expected = sorted(range(1000), key=lambda row: (first[row], second[row]))
    assert stable_order(paired(first, second)).tolist() == expected
