"""From an export to a served model."""

import io

import openpyxl

from patentcat_projects.store.database import transaction


def label_next(project, truth, count):
    shown = []
    for _ in range(count):
        [patent] = project.get("/next")["patents"]
        project.label({patent["id"]: truth[patent["id"]]}, picked=patent["picked"])
        shown.append(patent)
    return shown


def test_the_whole_loop(client, project, patents):
    truth = {patent.id: list(patent.labels) for patent in patents}
    assert project.settled()["training"] == {"state": "waiting", "message": "Add an export."}
    assert project.add(patents)["new_patents"] == 150
    assert not project.settled()["up_to_date"]
    project.name_categories()
    assert project.settled()["up_to_date"]
    first = project.get("/patents", limit=1000)["patents"]
    assert {row["decided_by"] for row in first} == {"model"}
    assert sum(row["labels"] == truth[row["id"]] for row in first) > 120

    shown = label_next(project, truth, 15)
    project.settled()
    shown += label_next(project, truth, 15)
    assert len({patent["id"] for patent in shown}) == 30
    drawn = [patent for patent in shown if patent["picked"] == "random"]
    assert 4 <= len(drawn) <= 8
    assert not any(p["guess"] or p["labels"] or p["probabilities"] or p["explanation"] for p in drawn)
    assert all(p["guess"] and p["probabilities"] for p in shown if p not in drawn)
    assert set(project.ids(only="random")) == {patent["id"] for patent in drawn}
    status = project.settled()
    assert (status["up_to_date"], status["labelled"], status["scores"]["stop"]) == (True, 30, False)
    assert "random sample" in status["scores"]["accuracy"]["method"]
    assert sum(category["labelled"] + category["predicted"] for category in status["categories"]) == 150

    asked = {"title": "Turbine rotor blade"}
    assert client.post("/classify", json=asked).json()["model"]["name"] == "biomedical"
    published = project.call("POST", "/publish")
    answer = client.post("/classify", json=asked).json()
    assert (answer["label"], answer["model"]) == ("wind", published)
    project.call("POST", "/categories/merge", json={"names": ["wind"], "into": "air"})
    assert project.settled()["published"] == published
    assert client.post("/classify", json=asked).json()["label"] == "wind"


def test_publishing_takes_no_other_models_name(client, still, patents):
    still.add(patents, 20)
    still.call("PATCH", json={"name": "Biomedical"})
    still.name = "biomedical"
    assert "did not publish" in still.call("POST", "/publish", 409)["error"]


def test_finding_more_like_these(client, project, patents):
    truth = {patent.id: ["mine" if patent.labels == ("wind",) else "other"] for patent in patents}
    project.add(patents)
    assert [c["name"] for c in project.name_categories([], find="mine")["categories"]] == ["mine", "other"]
    project.label({patent.id: ["mine"] for patent in patents[2:9:3]})
    project.settled()
    assert sum(truth[patent["id"]] == ["mine"] for patent in label_next(project, truth, 10)) >= 8
    project.label({patent.id: ["other"] for patent in patents[0:15:3]})
    scores = project.settled()["scores"]
    assert "Found so far" in scores["advice"] and scores["accuracy"] is scores["weakest"] is None
    with transaction(client.app.state.shelf.find(project.pause().name), write=True) as database:
        database.execute("DELETE FROM results WHERE name = 'Queue'")
    assert [truth[patent["id"]] for patent in project.get("/next", count=5)["patents"]] == [["mine"]] * 5


def test_a_wrong_label_is_doubted_until_it_is_confirmed(project, patents):
    project.add(patents, 60)
    project.settled()
    wrong = patents[60].id
    project.label({wrong: ["wind"]})
    project.settled()
    assert wrong in project.ids(only="doubtful")
    project.label({wrong: ["wind"]})
    assert wrong not in project.ids(only="doubtful")


def test_a_split_shares_the_labels_out_for_checking(project, patents):
    project.pause().add(patents, 30)
    project.call("POST", "/categories/merge", json={"names": ["solar", "wind"], "into": "renewable"})
    parts = [{"name": "sun", "keywords": ["photovoltaic", "panel"]}, {"name": "air", "keywords": ["turbine", "rotor"]}]
    status = project.call("POST", "/categories/split", json={"name": "renewable", "into": parts})
    assert (status["labelled"], status["doubtful"]) == (30, 20)
    new = {"battery": "battery", "solar": "sun", "wind": "air"}
    labels = project.labels()
    assert sum(labels[patent.id] == [new[patent.labels[0]]] for patent in patents[:30]) >= 27


def test_cancelled_training_waits_until_it_is_resumed(project, patents):
    project.add(patents, 12)
    assert project.call("DELETE", "/training")["training"]["state"] in ("paused", "idle")
    project.label({patents[50].id: ["wind"]})
    status = project.settled()
    assert (status["training"]["state"], status["up_to_date"]) == ("paused", False)
    project.call("POST", "/training")
    assert project.settled()["up_to_date"]


def test_the_workbook_comes_back_with_only_its_corrections(project, patents):
    project.add([patents[0]._replace(title="=1+1"), *patents[1:100]], 30)
    project.drop(b"Nr,Inhalt\n1,rotor blade turbine\n2,cathode anode\n", columns='{"abstract": "Inhalt", "id": "Nr"}')
    project.settled()
    book = openpyxl.load_workbook(io.BytesIO(project.get("/workbook")))
    header, *rows = book.active.rows
    column = {cell.value: at for at, cell in enumerate(header)}
    assert len(rows) == 102 and rows[0][column["Title"]].data_type == "s"
    assert [row[column["decided by"]].value for row in rows] == ["user"] * 30 + ["model"] * 72

    project.pause().label({patents[0].id: ["wind"], patents[1].id: None})
    before = project.labels()
    rows[2][column["category"]].value = "Solar"
    rows[40][column["decided by"]].value = "user"
    rows[101][column["category"]].value = "fuel cells"
    book.save(edited := io.BytesIO())
    answer = project.drop(edited.getvalue(), "sorted.xlsx")
    assert (answer["number"], answer["labels"], answer["new_patents"]) == (None, 3, 0)
    confirmed = [rows[40][column["category"]].value]
    assert project.labels() == before | {patents[2].id: ["solar"], patents[40].id: confirmed, "2": ["fuel cells"]}


def test_a_further_export_shows_what_is_new_and_each_bar_leads_to_its_patents(project, patents):
    columns = {
        "Priority Date": lambda at: f"{2010 + at % 4}-05-06",
        "Applicants": lambda at: ("Acme Inc.", "ACME", "<b>Volta</b> GmbH", "Ohm AG", "Ohm Research")[at % 5],
    }
    project.add(patents[:100], 45, **columns, **{"Family ID": lambda at: 5000 + at % 90})
    added = project.add(patents[80:], **columns)
    assert (added["patents"], added["new_patents"], added["new_families"]) == (70, 50, 50)
    assert project.settled()["families"] == 140
    news = project.get(f"/exports/{added['number']}/news")
    assert sum(news["by_category"].values()) + news["off_topic"] + news["unsorted"] == news["families"] == 50
    assert project.ids(export=added["number"]) == [patent.id for patent in patents[100:]]

    project.call("PUT", "/applicants", json={"names": {"Ohm Research": "Ohm AG"}})
    landscape = project.get("/landscape")
    assert (landscape["families"], len(landscape["applicants"])) == (140, 3)
    for kind, key in ("categories", "category"), ("applicants", "applicant"), ("years", "year"):
        for bar in landscape[kind]:
            assert len(project.ids(families=True, **{key: bar.get("name") or bar["year"]})) == bar["families"]
    assert b"<b>Volta" not in project.get("/landscape/view") + project.get("/landscape.html")
    assert openpyxl.load_workbook(io.BytesIO(project.get("/landscape.xlsx"))).sheetnames
    project.call("POST", "/landscape/themes", 404, json={"theme": 50})


def test_a_theme_of_the_rest_becomes_a_category(still, patents):
    still.add(
        [patent if patent.labels == ("solar",) else patent._replace(labels=("none of these",)) for patent in patents],
        150,
    )
    theme = still.get("/landscape")["themes"][0]
    assert len(still.ids(theme=0, families=True)) == theme["families"]
    added = still.call("POST", "/landscape/themes", json={"theme": 0, "name": "new"})["categories"][-1]
    assert (added["name"], added["keywords"]) == ("new", theme["words"])


def test_an_export_from_another_field_is_warned_of_before_there_are_labels(still, patents):
    fields = "Vaccine against influenza virus", "A vaccine has a viral antigen and an adjuvant, for an immune response."
    strangers = [
        patent._replace(id=f"EP{3_000_000 + at}", title=f"{fields[0]} {at}", abstract=fields[1], cpc=("A61K39/145",))
        for at, patent in enumerate(patents[:20])
    ]
    numbers = [still.add(some)["number"] for some in (patents[:80], patents[80:], strangers)]
    assert [bool(still.get(f"/exports/{number}/news")["warning"]) for number in numbers] == [False, False, True]
