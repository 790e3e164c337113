import pytest


def test_a_file_that_comes_again_adds_nothing_and_undoes_no_correction(still, patents):
    assert still.add(patents[:20], 10)["labels"] == 10
    still.label({patents[0].id: ["wind"]})
    again = still.add(patents[:20], 10)
    assert (again["new_patents"], again["labels"], still.labels()[patents[0].id]) == (0, 0, ["wind"])


def test_a_list_of_labels_is_joined_by_number(still, patents):
    still.add(patents[:5])
    answer = still.drop(b"Publication Number,Category\nUS 9000001 B2,a\nEP1234567,b\n")
    assert (answer["number"], still.labels()) == (None, {"US9000001B2": ["a"]})
    assert "EP1234567" in " ".join(answer["notes"])


def test_every_patent_gets_an_id_of_its_own(still):
    still.drop(b"id,title\n1,Solar panel\n,Wind turbine\na/b?c,Fuel cell\n")
    still.drop(b"id,title\n1,Heat pump\n")
    ids = still.ids()
    assert ids == ["1", "patent (2)", "a/b?c", "1 (4)"]
    still.label(dict.fromkeys(ids, ("a",)))
    assert still.get("/patents/a%2Fb%3Fc")["labels"] == ["a"]


def test_columns_are_shown_before_anything_is_kept(still):
    content = b"Nr,Zeug\n1,rotor blade\n"
    preview = still.drop(content, path="/exports/preview")
    assert (preview["tables"][0]["header"], preview["tables"][0]["rows"]) == (["Nr", "Zeug"], [["1", "rotor blade"]])
    assert "export.csv" in preview["problem"] and "/" not in preview["problem"]
    still.drop(content, expect=422)
    preview = still.drop(content, path="/exports/preview", columns='{"abstract": "Zeug"}')
    assert (preview["problem"], preview["tables"][0]["columns"]["abstract"]) == (None, ["Zeug"])
    assert still.get()["exports"] == []


def test_the_columns_of_dates_and_applicants_are_shown_and_can_be_chosen(still):
    content = b"id,title,Priority date,Wer\nA,rotor blade,2020-01-31,Acme\n"
    preview = still.drop(content, path="/exports/preview")
    assert preview["tables"][0]["columns"]["date"] == ["Priority date"] and "applicants" in preview["fields"]
    still.drop(content, columns='{"applicants": "Wer"}')
    assert still.get("/patents/A")["applicants"] == ["Acme"]


def test_removing_an_export_loses_no_label_that_was_given_here(client, still, patents):
    first = still.add([patents[0]._replace(title="Zanzibar"), *patents[1:10]], 2)
    still.add(patents[5:15])
    still.label({patents[3].id: ["wind"], patents[7].id: ["wind"], patents[14].id: ["solar"]})
    still.call("DELETE", f"/exports/{first['number']}", 409)
    still.label({patents[3].id: None})
    assert still.call("DELETE", f"/exports/{first['number']}")["patents"] == 10
    assert still.labels() == {patents[7].id: ["wind"], patents[14].id: ["solar"]}
    assert still.ids(q="9000007") == [patents[7].id]
    files = (path for path in client.app.state.shelf.find(still.name).rglob("*") if path.is_file())
    assert not any(b"anzibar" in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("limit", "value"), [("max_project_patents", 30), ("max_project_bytes", 9000), ("max_projects_bytes", 9000)]
)
def test_limits_refuse_files_and_not_labels(client, still, patents, export, monkeypatch, limit, value):
    still.add(patents[:20])
    monkeypatch.setattr(client.app.state.shelf.settings, limit, value)
    assert f"PATENTCAT_{limit.upper()}" in still.drop(export(patents), expect=413)["error"]
    still.label({patents[0].id: ["a"]})
    assert still.get()["patents"] == 20


def test_search(still):
    rows = [
        "Publication Number,Title,Abstract,Claims,CPC",
        f'US20170285738A1,Seal,{"word " * 500}Leakages,"a gasket\n  ring",H01M 4/38',
        "EP 3 456 789 B1,DICHTUNG FÜR,ring gasket,,H01M 41/00",
        "JP3456789B2,密封装置の構造,100% seal,,F03D 1/06",
    ]
    still.drop("\n".join(rows).encode())
    ids = still.ids()
    expected = {
        "leakage": [0],
        "gasket RING": [0, 1],
        '"gasket ring"': [0],
        "für": [1],
        "装置": [2],
        "100%": [2],
        "US 2017/285738": [0],
        "ep3456789": [1],
        "3,456,789": [1, 2],
        "EP3456789A1; US-2017-0285738-A1": [0, 1],
        "H01M 4/38": [0],
        "h01m": [0, 1],
        "seal nowhere": [],
        '"': [0, 1, 2],
    }
    assert {query: [ids.index(id_) for id_ in still.ids(q=query)] for query in expected} == expected
