"""Room to link one sentence pair. Its places run through both sides, source first.

What a loop reads together stands in one record, since a processor has too few registers to hold
the addresses of twenty arrays.
"""

from typing import NamedTuple

import numpy as np

from lexspark.compiled.instructions import LANES
from lexspark.scoring.linking.model import FACTORS
from lexspark.scoring.linking.table import LinkTable
from lexspark.scoring.linking.traits import STEMS

# Most words have fewer rows than this, and so many are listed without a look at their number.
USUAL_ROWS = 8

_PLACE = np.dtype(
    [
        ("square", "u4"),  # a source's and a target's add up to the number of that pair of places
        ("kind", "u4"),
        ("letters", "i4"),
        ("offered", "f4"),  # the weight of all its cells
        ("pull", "f4"),  # on the words of the other side
        ("eagerness", "f4"),  # to have a partner at all
    ]
)
_SQUARE = np.dtype([("own", "f4"), ("cell", "u4")])  # what the last pass counted; its cell plus 1
_CELL = np.dtype(
    [
        ("source", "u2"),
        ("target", "u2"),
        ("weight", "f4"),
        ("evidence", "f4"),  # the part of its weight that is from the two words' own links
        ("likeness", "f4"),
    ]
)


class Scratch(NamedTuple):
    keys: np.ndarray  # by place
    stems: np.ndarray  # `STEMS` to a place
    places: np.ndarray
    factors: np.ndarray  # by place
    best: np.ndarray  # by place: its heaviest cell
    chosen: np.ndarray  # a list of whatever is at hand
    earlier: np.ndarray  # for each key or stem: the one before that is the same, plus 1
    last: np.ndarray  # by key of word, or of stem: where it last stands here, plus 1
    offers: np.ndarray
    squares: np.ndarray  # for each pair of places
    cells: np.ndarray

    @classmethod
    def room(cls, longest: int, *tables: LinkTable) -> "Scratch":
        places, squares = 2 * longest + LANES, longest * longest + 1
        rows = places * (max(table.most_rows for table in tables) + USUAL_ROWS)
        return cls(
            np.zeros(places, np.uint32),
            np.zeros(STEMS * places, np.uint32),
            np.zeros(places, _PLACE),
            np.zeros(places, FACTORS),
            np.zeros(places, np.float32),
            np.zeros(STEMS * places + squares, np.uint32),
            np.zeros(STEMS * places, np.uint16),
            np.zeros(max(len(table.spans) for table in tables), np.uint16),
            np.zeros(STEMS * (2 * squares + rows), np.uint64),
            np.zeros(squares, _SQUARE),
            np.zeros(squares, _CELL),
        )
