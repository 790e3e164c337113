import threading
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import patentcat
from patentcat.errors import CancelledError
from patentcat_training import PatentClassifier, train


@pytest.fixture
def frame(invent):
    rows = [(p.id, p.title, p.abstract, list(p.cpc), p.labels[0]) for p in invent(45)]
    return pd.DataFrame(rows, columns=["Publication number", "Title", "Abstract", "CPC", "Category"])


def test_a_table_a_file_and_a_list_give_one_model(frame, tmp_path):
    frame.to_parquet(tmp_path / "a.parquet")
    steps, filters = [], list(warnings.filters)
    first = train(frame, "mine", tmp_path / "models", "fast", report=True, progress=lambda *step: steps.append(step))
    assert max(steps) == (len(steps), len(steps)) and warnings.filters == filters
    assert (tmp_path / "models" / "mine-1-report.html").is_file()
    assert patentcat.load("mine", tmp_path / "models").classify(frame) == first.classify(frame)
    for source in tmp_path / "a.parquet", patentcat.read(frame):
        other = train(source, None, tmp_path / "none", "fast")
        assert (other.data, other.scores["accuracy"]) == (first.data, first.scores["accuracy"])
    assert not (tmp_path / "none").exists()


def test_a_cancelled_training_stores_nothing(frame, tmp_path):
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        train(frame, "mine", tmp_path, progress=lambda *_: cancel.set(), cancel=cancel)
    assert not list(tmp_path.glob("mine/*"))


def test_the_estimator_works_in_scikit_learns_tools(frame):
    y = frame["Category"].map({"battery": 10, "solar": 9, "wind": 2})
    pipeline = make_pipeline(FunctionTransformer(lambda table: table), PatentClassifier("fast"))
    assert cross_val_score(pipeline, frame, y, cv=3).min() > 0.9
    search = GridSearchCV(PatentClassifier(), {"recipe": ["fast", "codes-only"]}, cv=2, scoring="neg_log_loss")
    best = search.fit(frame, y).best_estimator_
    assert best.classes_.tolist() == [2, 9, 10] and (best.predict(frame) == y).all()
    assert best.predict_proba([{}]) == pytest.approx(np.full((1, 3), 1 / 3))


def test_the_estimator_answers_in_the_spelling_of_y(frame):
    y = frame["Category"].map({"battery": "store  it", "solar": "Power>solar", "wind": "power >wind"})
    assert (PatentClassifier("fast").fit(frame, y).predict(frame) == y).all()


def test_the_estimator_ignores_labels_in_x_and_takes_several_in_y(frame, invent):
    shuffled = np.random.default_rng(0).permutation(frame["Category"])
    assert cross_val_score(PatentClassifier("fast"), frame, shuffled, cv=3).mean() < 0.6
    patents = invent(90, most_labels=2)
    y = np.array([[name in p.labels for name in ("wind", "solar", "battery")] for p in patents], int)
    texts = [patent.abstract for patent in patents]
    assert (PatentClassifier("fast").fit(texts, y).predict(texts) == y).mean() > 0.9


def test_a_models_labels_are_never_shown_as_a_persons(frame):
    for by_model, expected in (False, "user"), (True, "model"):
        model = train(frame, None, recipe="fast", model_labelled=by_model)
        assert set(model.annotate(frame.drop(columns="Category"))["decided by"]) == {expected}
