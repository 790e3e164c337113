"""What a user would write in place of `patentcat classify`: pandas, word TF-IDF and logistic regression.

    python files_peer.py train LABELLED.jsonl MODEL
    python files_peer.py classify IN OUT MODEL

With several cores, it shares the predicting out among them.
"""

import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

READ = {
    ".csv": pd.read_csv,
    ".gz": pd.read_csv,
    ".jsonl": lambda path: pd.read_json(path, lines=True),
    ".parquet": pd.read_parquet,
    ".xlsx": lambda path: pd.read_excel(path, engine="calamine"),
}
WRITE = {
    ".csv": lambda table, path: table.to_csv(path, index=False),
    ".jsonl": lambda table, path: table.filter(regex=r"^(id|category|p\(.*)$").to_json(
        path, orient="records", lines=True
    ),
    ".parquet": lambda table, path: table.to_parquet(path),
    ".xlsx": lambda table, path: table.to_excel(path, index=False, engine="xlsxwriter"),
}


def texts(table):
    return (table["title"].fillna("") + " " + table["abstract"].fillna("")).tolist()


def train(source, model):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    table = READ[source.suffix](source)
    pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000))
    joblib.dump(pipeline.fit(texts(table), table["labels"].str[0]), model)


def classify(source, output, model):
    pipeline, table, cores = joblib.load(model), READ[source.suffix](source), joblib.cpu_count()
    text, share = texts(table), -(-len(table) // cores)
    jobs = (joblib.delayed(pipeline.predict_proba)(text[at : at + share]) for at in range(0, len(text), share))
    scores = np.vstack(joblib.Parallel(min(cores, len(text)), backend="multiprocessing")(jobs))
    WRITE[output.suffix](with_scores(table, pipeline, scores), output)


def annotate(pipeline, table):
    return with_scores(table, pipeline, pipeline.predict_proba(texts(table)))


def with_scores(table, pipeline, scores):
    table["category"], table["probability"] = pipeline.classes_[scores.argmax(axis=1)], scores.max(axis=1).round(4)
    table[[f"p({name})" for name in pipeline.classes_]] = scores.round(4)
    return table


if __name__ == "__main__":
    {"train": train, "classify": classify}[sys.argv[1]](*map(Path, sys.argv[2:]))
