import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patentcat.errors import InputError, LimitError
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.service import schemas
from patentcat.service.api.parsing import parse_patent, split_batch
from patentcat.settings import ServiceSettings

LIMITS = ServiceSettings.model_construct()
PIECES = ["NaN", "-Infinity", '"', "\\", "\\ud800", "\ud83d ", " \udc00", "😀", "N", ",", "a"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
MISSING = st.sampled_from([None, float("nan"), float("inf"), float("-inf")])
SHORT = st.none() | st.text(" \n\u3000aé語", max_size=5)
CODE = st.sampled_from(["A61B5/055", "a61b 5/055", "H01L3324", "G06F; H04L 9/32", "soon", ""])
USUAL = {
    "id": SHORT | st.integers(),
    **dict.fromkeys(TEXT_FIELDS, SHORT),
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
    assert outcome(lambda: parse_patent(entry, LIMITS)) == outcome(lambda: Patent.from_fields(fields))


def test_the_quick_way_drops_placeholders_and_composes_accents():
    patent = parse_patent(json.dumps({"title": "Se\u0301choir", "abstract": "No abstract available."}).encode(), LIMITS)
    assert (patent.title, patent.abstract) == ("S\xe9choir", "")


@settings(max_examples=300)
@given(st.lists(st.fixed_dictionaries({"id": st.integers(-5, 5), "title": TEXT | MISSING, "claims": TEXT | MISSING})))
def test_nan_is_null_and_a_lone_surrogate_is_replaced(patents):
    def repaired(value):
        if isinstance(value, str):
            return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return None if isinstance(value, float) else value

    entries = split_batch(json.dumps({"patents": patents}).encode(), LIMITS)
    expected = [Patent.from_fields({name: repaired(value) for name, value in patent.items()}) for patent in patents]
    assert [parse_patent(entry, LIMITS) for entry in entries] == expected


@pytest.mark.parametrize("filler", [b"{},", b"0,", b"[[[]]],"])
@pytest.mark.parametrize(("parse", "field"), [(split_batch, b"patents"), (parse_patent, b"cpc")])
def test_millions_of_values_are_refused_unbuilt(parse, field, filler):
    body = b'{"%s": [%s{}]}' % (field, filler * 2_000_000)
    split_batch(b'{"patents": []}' + b" " * 300_000, LIMITS)  # Builds the decoder for large bodies, which is kept.
    tracemalloc.start()
    try:
        with pytest.raises(LimitError):
            parse(body, LIMITS)
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


def test_commas_in_a_text_are_no_values():
    text = 'a,"{[' * 200_000
    entries = split_batch(json.dumps({"patents": [{"description": text}, None, 0]}).encode(), LIMITS)
    assert (len(entries), parse_patent(entries[0], LIMITS).description) == (3, text)


def test_the_schema_has_the_fields_that_a_patent_takes():
    assert Patent.from_fields(dict(schemas.Patent())) == Patent()
    assert schemas.Patent.model_fields.keys() >= {"id", "title", "cpc", "labels", "label", "family"}
