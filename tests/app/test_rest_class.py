import pytest

from patentcat.categories import Categories


@pytest.mark.parametrize(
    ("names", "rest"),
    [
        (("imaging", "Other", "surgery"), "Other"),
        (("not_relevant", "relevant"), "not_relevant"),
        (("other", "Not relevant", "wind"), "Not relevant"),
        (("wind", "solar", "99 - Others"), "99 - Others"),
        (("no", "yes"), "no"),
        (("0", "1"), "0"),
        (("POSITIVE", "NEGATIVE"), "NEGATIVE"),
        (("radar", "non-radar"), "non-radar"),
        (("0", "1", "2"), None),
        (("negative", "positive", "separator"), None),
        (("other_general_structure", "canister"), None),
        (("Tools > Other", "Tools > Editing"), None),
        (("nonwoven", "knitted"), None),
    ],
)
def test_the_class_for_the_rest_is_found_by_its_name(names, rest):
    assert Categories(names=names).rest == rest
