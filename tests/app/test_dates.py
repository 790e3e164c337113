import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patentcat.dates import iso_date, order_of
from patentcat.patent import Patent


@pytest.mark.parametrize(
    "written",
    [
        *("2019-03-25", "2019/3/25", "2019.03.25", "20190325", "20190325.0", "2019-03-25T00:00:00Z", "2019. 3. 25."),
        *("25.03.2019", "25/03/19", "3/25/19", "03-25-2019 12:00 AM", "25 Mar 2019", "25-Mar-19", "25MAR2019"),
        *("March 25, 2019", "Monday, March 25th, 2019", "25. März 2019", "25 mars 2019", "25 de marzo de 2019"),
        *("2019年3月25日", "2019년 03월 25일", "平成31年3月25日", "２０１９－０３－２５", "43549", "1553472000000"),
        *("2020-01-01; 2019-03-25", "US 201916258458 A 20190325", "20120105 25.03.2019 CN; 60377957 07.05.2020 US"),
    ],
)
def test_spellings(written):
    assert iso_date(written) == "2019-03-25"


@pytest.mark.parametrize(
    ("written", "date"),
    [
        *[(text, "2019") for text in ("2019", "2019.0", "03/04/2019", "20190000", "2021; 2019")],
        *[(text, "2019-03") for text in ("2019-03", "03/2019", "Mar 2019", "2019年3月", "201903")],
        *[(text, "") for text in ("", "n/a", "0", "9999-12-31", "US20190325123A1", "13/13/2019", "2019-036547")],
    ],
)
def test_as_exact_as_is_known(written, date):
    assert iso_date(written) == date


def test_other_dates_of_a_column_show_the_order():
    assert iso_date("03/04/2019", order_of(["03/04/2019", "25/04/2019"])) == "2019-04-03"
    assert iso_date("03/04/2019", order_of(["03/04/2019", "04/25/2019"])) == "2019-03-04"
    assert order_of(["25/04/2019", "04/25/2019"]) == "unknown"


@settings(derandomize=True, max_examples=200)
@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(["%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
)
def test_a_date_is_never_misread(day, form):
    found = iso_date(day.strftime(form))
    assert found and day.isoformat().startswith(found)


@settings(derandomize=True, max_examples=200)
@given(st.text("0123456789-./ :tmar年"))
def test_reading_again_changes_nothing(text):
    assert iso_date(iso_date(text)) == iso_date(text)


def test_a_patent_takes_its_details():
    given = {"title": "Pump", "date": datetime.date(2019, 3, 25), "applicants": "Acme; Zenith", "country": "US"}
    assert Patent.from_fields(given) == Patent(
        title="Pump", date="2019-03-25", applicants=("Acme", "Zenith"), country="US"
    )
    assert Patent.from_fields({"date": "soon"}).warnings == ("'soon' could not be read as a date",)
