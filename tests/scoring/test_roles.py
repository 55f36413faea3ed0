"""Which words are little."""

from types import SimpleNamespace

import numpy as np
import pyarrow as pa

from lexspark.scoring.linking.sentences import keys_of
from lexspark.scoring.linking.table import ONE_LINK, PairLinks
from lexspark.scoring.phrases.roles import CONTENT, LITTLE, Roles
from lexspark.scoring.rehearsal import TRAITS

_LEVEL_OF_64_USES, WORDS = 56, 400


def roles_of_short_words(short):
    """Each is linked to ten words in equal parts, but for the first, which has no links."""
    words = [chr(97 + n // 20) + chr(97 + n % 20) + "long" * (n >= short) for n in range(WORDS)]
    side, keys = SimpleNamespace(words=pa.array(words)), 2 * WORDS + 2
    traits = TRAITS._replace(
        level=np.full(keys, _LEVEL_OF_64_USES, np.uint8),
        is_mark=np.arange(keys) < 2,
        stems=np.arange(keys, dtype=np.uint32).repeat(2).reshape(-1, 2),
        tokens=np.full(2, 100_000.0),
    )
    own = np.arange(1, short).repeat(10)
    others = short + np.arange(len(own)) % (WORDS - short)
    links = PairLinks.of(keys_of(own, 0), keys_of(others, 1), np.full(len(own), 6 * ONE_LINK))
    roles = Roles.of(SimpleNamespace(facing=lambda _: (side, side)), traits, links)
    return roles.role[keys_of(np.arange(short), 0)].tolist()


def test_short_words_with_many_partners_are_little():
    assert roles_of_short_words(100) == 100 * [LITTLE]


def test_hundreds_of_them_are_syllables_unless_they_translate_to_nothing():
    assert roles_of_short_words(200) == [LITTLE] + 199 * [CONTENT]
