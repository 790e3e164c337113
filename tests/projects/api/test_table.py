"""A project's table: its orders, its range of confidence, and its notes."""

from patentcat.patent import Patent


def test_the_table_is_sorted_as_people_read(still):
    still.drop("id,title,category\nUS10,zinc,wind\nUS9,,\nEP7,Écran,solar\nUS100,anode,Tides\n".encode())
    assert still.ids(order="number") == ["EP7", "US9", "US10", "US100"]
    assert still.ids(order="title") == ["US100", "EP7", "US10", "US9"]
    assert still.ids(order="category") == ["EP7", "US100", "US10", "US9"]
    assert still.ids(order="number", reverse=True, offset=1) == ["US10", "US9", "EP7"]
    assert still.ids(min_confidence=0) == []


def test_a_range_of_confidence_holds_its_ends_and_rows_say_what_they_rest_on(project, patents):
    project.add([*patents[:60], Patent(id="BARE", cpc=patents[0].cpc)], labelled=30)
    project.settled()
    rows = project.get("/patents", order="category")["patents"]
    assert [row["labels"] for row in rows] == sorted(row["labels"] for row in rows)
    assert [row["id"] for row in rows if "codes alone" in row["note"]] == ["BARE"]

    low, high = sorted(row["probability"] for row in rows)[10:31:20]
    within = {"min_confidence": low, "max_confidence": high}
    assert set(project.ids(**within)) == {row["id"] for row in rows if low <= row["probability"] <= high}
    wanted = project.pause().ids(**within)
    project.call("POST", "/labels/bulk", json={"filters": within, "labels": ["tides"]})
    assert project.ids(category="tides") == wanted
    project.get("/patents", 422, min_confidence=50)
