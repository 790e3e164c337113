"""The peers of `http_speed.py`, trained on the same patents. Both run under uvicorn, with their access logs off."""

import os
import sys
from pathlib import Path

import annif_peer
from serving import read_lines

ANNIF_MOST_DOCUMENTS = 32


def annif_server(venv, training, folder):
    """Train Annif's `svc` in `folder`. Gives its server's command and variables."""
    env = annif_peer.lay_out(folder, read_lines(training))
    annif_peer.load_classes(venv, folder, env)
    annif_peer.train(venv, folder, env, "svc")
    return [venv / "bin" / "uvicorn", "annif:create_app", "--factory", "--no-access-log"], env


def scikit_learn_server(training):
    command = [sys.executable, "-m", "uvicorn", "http_peers:scikit_learn_app", "--factory", "--no-access-log"]
    return [*command, "--app-dir", Path(__file__).parent], {"TRAINING_FILE": str(training)}


def scikit_learn_app():
    """What a user would write, in FastAPI's fastest style: no handover to a thread, and declared return types."""
    from fastapi import FastAPI
    from pydantic import BaseModel
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    class Patent(BaseModel):
        id: str | None = None
        title: str = ""
        abstract: str = ""

    class Batch(BaseModel):
        patents: list[Patent]

    class Result(BaseModel):
        id: str | None
        label: str
        probabilities: dict[str, float]

    class Results(BaseModel):
        results: list[Result]

    training = read_lines(os.environ["TRAINING_FILE"])
    pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000))
    pipeline.fit([f"{p['title']} {p['abstract']}" for p in training], [p["labels"][0] for p in training])
    classes, app = pipeline.classes_.tolist(), FastAPI()

    def results(patents):
        table = pipeline.predict_proba([f"{patent.title} {patent.abstract}" for patent in patents])
        return [
            Result(id=patent.id, label=classes[best], probabilities=dict(zip(classes, row, strict=True)))
            for patent, best, row in zip(patents, table.argmax(axis=1).tolist(), table.tolist(), strict=True)
        ]

    @app.post("/classify")
    async def classify(patent: Patent) -> Result:
        return results([patent])[0]

    @app.post("/batch")
    async def batch(body: Batch) -> Results:
        return Results(results=results(body.patents))

    return app
