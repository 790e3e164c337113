import json

from hypothesis import given, settings
from hypothesis import strategies as st

from patentcat.errors import InputError
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.service.reading import read_patent
from patentcat.settings import ServiceSettings

LIMITS = ServiceSettings.model_construct()
TEXT = st.none() | st.text(" \n\u3000aé語", max_size=5)
CODE = st.sampled_from(["A61B5/055", "a61b 5/055", "H01L3324", "G06F; H04L 9/32", "soon", ""])
USUAL = {
    "id": TEXT | st.integers(),
    **dict.fromkeys(TEXT_FIELDS, TEXT),
    **dict.fromkeys(CODE_FIELDS, st.none() | CODE | st.lists(CODE, max_size=3)),
}
ODD = st.dictionaries(
    st.sampled_from([*USUAL, "labels", "family", "titel"]), st.sampled_from([True, 1.5, [1], {}, "x"]), max_size=1
)


def outcome(read):
    try:
        return read()
    except InputError as error:
        return str(error)


@settings(max_examples=300)
@given(st.fixed_dictionaries({}, optional=USUAL), st.just({}) | ODD)
def test_the_quick_way_gives_what_from_fields_gives(usual, odd):
    fields = usual | odd
    entry = json.dumps(fields).encode()
    assert outcome(lambda: read_patent(entry, LIMITS)) == outcome(lambda: Patent.from_fields(fields))
