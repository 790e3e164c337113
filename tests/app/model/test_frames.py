import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import patentcat
from patentcat.errors import InputError

COLUMNS = {
    "Publication Number": ["EP1000001A1", "EP1000002A1", None],
    "Title - DWPI": ["Rotor blade", None, None],
    "CPC": [["F03D 1/06"], ["H01M4/02", "H01M10/04"], None],
    "Year": [2020, None, 2022],
}
RECORDS = [
    {"id": "EP1000001A1", "title": "Rotor blade", "cpc": "F03D1/06"},
    {"id": "EP1000002A1", "cpc": "H01M4/02; H01M10/04"},
    {},
]
KINDS = {
    "pandas": lambda: pd.DataFrame(COLUMNS, index=[7, 3, 3]),
    "nullable": lambda: pa.table(COLUMNS).to_pandas().convert_dtypes(),
    "indexed": lambda: pd.DataFrame(COLUMNS).set_index("Publication Number"),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "arrow": lambda: pa.table(COLUMNS),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_gives_what_its_records_give(model, kind):
    frame = KINDS[kind]()
    assert model.classify(frame) == model.classify(RECORDS)
    annotated = model.annotate(model.annotate(frame))
    assert type(annotated) is type(frame) and annotated.shape == (3, frame.shape[1] + 9)
    if isinstance(frame, pd.DataFrame):
        assert annotated.index.equals(frame.index) and "category" not in frame
    found = pa.table(annotated).to_pydict()
    assert found["category"] == ["wind", "battery", ""] and found["probability"][2] is None
    assert found["p(wind)"][0] == round(model.classify(RECORDS)[0]["probabilities"]["wind"], 4)
    assert [patent.labels for patent in patentcat.read(annotated)] == [None] * 3


def test_an_empty_table_and_an_unknown_column(model):
    assert model.classify(pd.DataFrame(COLUMNS)[:0]) == []
    assert list(model.annotate(pd.DataFrame(COLUMNS)[:0]))[4] == "category"
    frame = pd.DataFrame({"Inhalt": ["rotor blade"]})
    with pytest.raises(InputError, match=r"columns=\{'abstract': 'NAME'\}"):
        model.classify(frame)
    assert model.classify(frame, columns={"abstract": "Inhalt"})[0]["label"] == "wind"


@pytest.mark.parametrize("missing", [float("nan"), np.float32("nan"), pd.NA, pd.NaT])
def test_missing_values_in_a_record_are_absent(model, missing):
    record = {"id": missing, "title": "Rotor blade", "abstract": missing, "cpc": np.array(["F03D1/06"]), "ipc": missing}
    assert model.classify([record]) == model.classify([{"title": "Rotor blade", "cpc": "F03D1/06"}])


def test_a_used_model_can_be_pickled(model):
    expected = model.classify(RECORDS, explain=True)
    assert pickle.loads(pickle.dumps(model)).classify(RECORDS, explain=True) == expected


def test_the_library_leaves_its_host_process_alone(tmp_path):
    (tmp_path / "a.csv").write_text("title\n" + "pump " * 50_000 + "\n")
    code = f"""import csv, sys, warnings, numba, scipy.linalg, scipy.sparse, scipy.special, patentcat
before = csv.field_size_limit(), list(warnings.filters)
patentcat.load("biomedical").classify(patentcat.read({str(tmp_path / "a.csv")!r}))
assert before == (csv.field_size_limit(), warnings.filters)
assert not {{"pandas", "patentcat.system.memory"}} & sys.modules.keys()"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0
