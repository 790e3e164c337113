import numpy as np
import pytest

from patentcat.kernels.lookup import Lookup


@pytest.mark.parametrize("count", [0, 1, 2, 3, 50, 6553])
def test_a_key_is_found_at_its_first_place_and_no_other_key_is(count):
    rng = np.random.default_rng(count)
    for shift in (0, 3, 27, 49) * 5:
        keys, others = (rng.integers(-2 * count - 1, 2 * count + 1, size) << shift for size in (count, 200))
        first = {key: place for place, key in reversed(list(enumerate(keys.tolist())))}
        wanted = np.concatenate([keys, others])
        assert Lookup(keys).places(wanted).tolist() == [first.get(key, -1) for key in wanted.tolist()]
