"""What the table of links says of the words of a pair of phrases."""

import numpy as np
import pytest

from lexspark.scoring.linking.table import ONE_LINK, PairLinks
from lexspark.scoring.linking.traits import COMMON_KEYS
from lexspark.scoring.phrases.credits import units_of
from lexspark.scoring.phrases.sides import Units
from lexspark.scoring.ranking.wholeness import SIGNS, sign_columns
from lexspark.scoring.rehearsal import TRAITS

SUR, ON, SCENE, STAGE, HYPHEN, RARE = 2, 3, 4, 5, 6, COMMON_KEYS
_LEVEL_OF_64_USES = 56


def signs(source, target, count=16):
    """Of the source, where each word has 64 uses, and 16 or all 64 are linked to its partner."""
    traits = TRAITS._replace(
        level=np.full(RARE + 2, _LEVEL_OF_64_USES, np.uint8),
        is_mark=np.arange(RARE + 2) == HYPHEN,
        tokens=np.full(2, 32_000.0),
    )
    owners, partners = np.array([[ON, STAGE], [SUR, SCENE]], np.uint32)
    table = PairLinks(owners, partners, np.array([16, 64]) * ONE_LINK)
    keys = np.array(source + target, np.uint32)
    sides = Units.of_both_sides(units_of(keys, np.array([0, len(keys)])))
    columns = sign_columns(sides, np.array([count]), table, traits)
    return {sign: columns[f"source_word_{sign}"][0] / 255 for sign in SIGNS}


def expected(*values):
    return pytest.approx(dict(zip(SIGNS, values, strict=True)), abs=0.005)


def test_a_word_with_no_partner_on_the_other_side_shows():
    assert signs([SUR, SCENE], [STAGE]) == expected(1, 1, 0.5, 0, 1, 1)
    assert signs([SCENE, SUR], [STAGE]) == expected(1, 1, 0, 0, 1, 1)
    assert signs([SUR, SCENE], [ON, STAGE]) == expected(0, 0.25, 0.25, 0.5, 1, 0)


def test_a_hyphen_is_no_word():
    assert signs([SUR, HYPHEN, SCENE], [ON, STAGE]) == signs([SUR, SCENE], [ON, STAGE])


def test_a_word_whose_rows_are_not_shared_is_taken_to_belong():
    assert signs([RARE, SCENE], [STAGE])["edge_is_loose"] == 0
