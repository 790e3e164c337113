"""Floors on the default recipe's cross-validated scores, about two points under those measured with no scheme."""

import json

import pytest

from patentcat.patent import Patent


@pytest.mark.real_data
@pytest.mark.parametrize(("name", "floor"), [("biomedical", 0.85), ("ferrofluid", 0.73), ("solar_multilabel", 0.65)])
def test_real_patents_are_classified_well(name, floor, real_data, train_on):
    records = map(json.loads, (real_data / "landscapes" / f"{name}.jsonl").read_bytes().splitlines())
    patents = [Patent.from_fields({key: record[key] for key in record if key != "fold"}) for record in records]
    assert train_on(patents).model.scores["micro_f1"] > floor
