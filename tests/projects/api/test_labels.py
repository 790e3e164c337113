import random
from concurrent.futures import ThreadPoolExecutor

import pytest


def undo(project, change):
    return project.call("DELETE", f"/changes/{change['change']}")


@pytest.mark.parametrize("seed", range(3))
def test_labels_are_those_of_the_changes_that_are_not_undone(still, patents, seed):
    still.add(patents[:6])
    rng, changes = random.Random(seed), []
    for _ in range(15):
        if changes and rng.random() < 0.35:
            answer = undo(still, changes.pop(rng.randrange(len(changes)))[0])
        else:
            given = {p.id: rng.choice([["a"], ["b"], ["a", "b"], [], None]) for p in rng.sample(patents[:6], 2)}
            changes.append((answer := still.label(given), given))
        last = {id_: labels for _, given in changes for id_, labels in given.items()}
        expected = {id_: labels for id_, labels in last.items() if labels is not None}
        assert (still.labels(), answer["labelled"]) == (expected, len(expected))


def test_all_are_saved_or_none_and_any_spelling_will_do(still, patents):
    still.add(patents[:3])
    still.name_categories([{"name": "Cells", "parent": "Storage"}])
    assert "'nobody'" in still.label({patents[0].id: ["new"], "nobody": ["new"]}, 404)["error"]
    assert (still.labels(), len(still.get()["categories"])) == ({}, 1)
    still.label({"US 9,000,001": ["cells"]})
    assert still.labels() == {"US9000001B2": ["Storage > Cells"]}
    assert still.ids(category="Storage") == ["US9000001B2"]
    still.label({patents[0].id: ["a; b"]}, 422)


def test_colleagues_at_once_lose_nothing_and_are_offered_different_patents(still, patents):
    still.add(patents[:40])
    offered = [still.get("/next", by=name, count=3)["patents"] for name in ("one", "two")]
    assert len({patent["id"] for some in offered for patent in some}) == 6
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda patent: still.label({patent.id: list(patent.labels)}), patents[:40]))
    assert still.labels() == {patent.id: list(patent.labels) for patent in patents[:40]}
    assert still.get("/next") == {"patents": []}


def test_a_family_is_offered_once_and_a_skip_can_be_undone(still, patents):
    still.add(patents[:6], **{"Family ID": lambda at: 700 + at // 3})
    first, second = still.get("/next", count=5)["patents"]
    assert len(first["family"]) == 2
    skipped = still.call("POST", "/skips", json={"id": first["id"]})
    still.label({second["family"][0]: ["a"]})
    assert (still.get("/next")["patents"], still.ids(only="skipped")) == ([], [first["id"]])
    undo(still, skipped)
    assert still.get("/next")["patents"][0]["id"] == first["id"]


def test_a_bulk_correction_is_one_change_with_its_history(still, patents):
    still.add(patents[:30], 30)
    before = still.labels()
    change = still.call("POST", "/labels/bulk", json={"filters": {"category": "wind"}, "labels": ["solar"], "by": "me"})
    assert (change["patents"], len(still.ids(category="solar"))) == (10, 20)
    undo(still, change)
    assert still.labels() == before
    history = still.get(f"/patents/{patents[2].id}")["history"]
    assert [(e["labels"], e["by"], e["undone"]) for e in history] == [
        (["solar"], "me", True),
        (["wind"], "export.csv", False),
    ]


def test_categories_keep_their_labels(still, patents):
    still.add(patents[:9], 9)
    change, revision = still.label({patents[2].id: ["solar"]}), still.get()["categories_revision"]
    assert "'wind'" in still.name_categories([{"name": "battery"}, {"name": "solar"}], 409)["error"]
    moved = [{"name": "Battery"}, {"name": "solar", "parent": "Green"}, {"name": "wind", "parent": "Green"}]
    still.name_categories(moved, revision=revision)
    assert "meanwhile" in still.name_categories(moved, 409, revision=revision)["error"]
    still.call("POST", "/categories/merge", json={"names": ["Green"], "into": "Clean"})
    undo(still, change)
    assert list(still.labels().values()) == [["Battery"], ["Clean > solar"], ["Clean > wind"]] * 3
    status = still.call("POST", "/categories/merge", json={"names": ["wind"], "into": "battery"})
    assert {c["name"]: c["labelled"] for c in status["categories"]} == {"Battery": 6, "Clean > solar": 3}
    assert still.get(f"/patents/{patents[2].id}")["history"][-1]["labels"] == ["Clean > wind"]
    still.name_categories([{"name": "x", "codes": ["no code"]}], 422)
