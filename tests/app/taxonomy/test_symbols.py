import csv
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.taxonomy.symbols import is_open, parse_codes, settle_codes

SPELLINGS = (
    "{0}{1}/{2}",
    "{0} {1}/{2} (2019.01)",
    "{0}{1:>4}/{2:<6}  20190101AFI20200101BHUS",
    "{0}{1:>4}/{2:>6}  A I",
    "{0}-{1:03}/{2}",
    "{0}{1:04}{2:0<6}",
    "{0}{1}:{2} (EP,CN)",
    "['{0}{1}/{2}']",
)
parts = st.tuples(
    st.sampled_from(["A01K", "F04D", "G06N", "Y02T"]),
    st.integers(1, 199) | st.integers(2001, 2999),
    st.from_regex(r"[0-9]{2}([0-9]{0,3}[1-9])?", fullmatch=True),
)


@given(
    st.lists(st.tuples(parts, st.sampled_from(SPELLINGS)), max_size=5),
    st.sampled_from([";", ";;", " | ", ", ", "\r\n", " "]),
    st.sampled_from([str, str.lower]),
)
def test_any_mix_of_spellings_gives_the_normal_forms(codes, separator, case):
    written = [case(spelling.format(*code)) for code, spelling in codes]
    normal = tuple(dict.fromkeys("{}{}/{}".format(*code) for code, _ in codes))
    assert parse_codes(written) == (normal, ())
    assert parse_codes(separator.join(written)) == (normal, ())


@given(st.text("AFHY0123456789BKL /:-;,()[]@٣\n", max_size=30) | st.text(max_size=20))
def test_any_text_settles_to_normal_symbols_that_read_as_themselves(text):
    symbols = parse_codes(text).symbols
    settled = settle_codes(symbols, symbols, ()).symbols
    assert all(re.fullmatch(r"[A-HY]([0-9]{2}([A-Z]([1-9][0-9]{0,3}/[0-9]{2,6})?)?)?", s) for s in settled)
    assert parse_codes(settled) == (settled, ())


@pytest.mark.parametrize(
    ("written", "symbols"),
    [
        ("F04D-029/04/13", "F04D29/0413"),
        ("F04D000102", "F04D1/02"),
        ("F04D000102; F04D002922", "F04D1/02 F04D29/22"),
        ("F04D029227", "F04D29/227"),
        ("F04D 2922", "F04D29/22"),
        ("F04D0029", "F04D29/00"),
        ("F04D/", "F04D"),
        (["F04D29/220", "F04D29/22", "F04D1/00"], "F04D29/22 F04D1/00"),
        ("F04D0/00", "F04D"),
        ("F04D29/22,102@B,F04B1/00@Z", "F04D29/22 F04B1/00"),
        ("Ｆ０４Ｄ　２９／２２", "F04D29/22"),
        ("F04D 29/22&nbsp;(20130101)", "F04D29/22"),
        ("F04D29/22 (Rotors; specially for centrifugal pumps)", "F04D29/22"),
        ("F04D F04B", "F04D F04B"),
        (["F", "F04", "f04d"], "F F04 F04D"),
        ("H01L21336", "H01L21/336"),
        (["N/A", "", "-"], ""),
    ],
)
def test_spelling(written, symbols):
    assert parse_codes(written) == (tuple(symbols.split()), ())


@pytest.mark.parametrize(
    ("written", "symbols", "warning"),
    [
        ("pumps; F04D1/02", "F04D1/02", "could not read the code 'pumps'"),
        ("F04D1/02 29/22", "F04D1/02", "could not read"),
        ("F04D1/02-08", "", "range"),
        ("F04D1/02-F04D1/08", "", "range"),
        ("Q55-A01B", "", "could not read"),
        ("F04D29/2", "F04D29/00", "as F04D29/00"),
        ("F04D 29", "F04D29/00", "as F04D29/00"),
    ],
)
def test_what_is_not_read_in_full_is_reported(written, symbols, warning):
    codes = parse_codes(written)
    assert codes.symbols == tuple(symbols.split())
    assert warning in codes.warnings[0]


@pytest.mark.parametrize(
    ("own", "known", "symbol", "warned"),
    [
        ([], [], "F04D", True),
        ([], ["F04D1/302", "F04D13/02"], "F04D", True),
        ([], ["F04D13/02"], "F04D13/02", False),
        (["F04D13/02"], ["F04D1/302"], "F04D13/02", False),
        (["F04D13/06"], ["F04D1/302", "F04D13/02"], "F04D13/02", False),
        ([], ["F04D13/00"], "F04D13/02", True),
        ([], ["F04D13/00", "F04D1/00"], "F04D", True),
    ],
)
def test_a_slashless_code_is_never_guessed_silently(own, known, symbol, warned):
    (code,) = parse_codes("F04D1302").symbols
    assert is_open(code)
    settled = settle_codes([code], own, known)
    assert settled.symbols == (symbol,)
    assert bool(settled.warnings) == warned


@pytest.mark.real_data
def test_real_spellings(real_data):
    with (real_data / "exports" / "code-spellings.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    known = {symbol for _, expected, _ in rows for symbol in re.split("[;:|]", expected)}
    for written, expected, _ in rows:
        symbols = parse_codes(written).symbols
        settled = settle_codes(symbols, symbols, known)
        if expected.startswith("AMBIGUOUS"):
            assert settled.symbols == (written[:4],)
            assert "ambiguous" in settled.warnings[0]
        else:
            assert ";".join(settled.symbols) == expected
