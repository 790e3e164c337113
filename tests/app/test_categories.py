import pytest

from patentcat.categories import Categories
from patentcat.errors import InputError

CATEGORIES = Categories(names=("a", "b: c=d"))


@pytest.mark.parametrize("sign", "=:")
def test_a_threshold_is_read_in_either_spelling(sign):
    assert CATEGORIES.read_thresholds([f"b: c=d {sign}0,25"]) == {"b: c=d": 0.25}
    assert CATEGORIES.read_thresholds([f"a{sign}0", "0.5"]) == {"a": 0, "b: c=d": 0.5}


@pytest.mark.parametrize("entry", ["", "a", "a=", "a=nan", "a:2", "-1"])
def test_a_bad_threshold_is_refused(entry):
    with pytest.raises(InputError, match="from 0 to 1"):
        CATEGORIES.read_thresholds([entry])


def test_only_the_first_label_is_predicted_unless_several_may_be():
    several = CATEGORIES.model_copy(update={"multi_label": True})
    assert (CATEGORIES.to_predict(["x", "a"]), several.to_predict(["x", "a"])) == (["x"], ["x", "a"])
    assert CATEGORIES.indicators([["x", "a"], []]).tolist() == [[True, False], [False, False]]
