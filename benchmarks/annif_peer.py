"""Annif 1.5 as a peer. It lives in a virtual environment of its own, whose Python can run this file."""

import json
import os
import subprocess
import sys
from pathlib import Path

BACKENDS = ("svc", "omikuji", "ensemble")
_PROJECT = "[{0}]\nname={0}\nlanguage=en\nbackend={0}\nanalyzer=snowball(english)\nvocab=classes\n"


def annif_text(patent):
    """Annif reads only text, so the codes follow it as words."""
    codes = [code.replace("/", "x") for code in (*patent["cpc"], *patent["ipc"])]
    return " ".join(" ".join([patent["title"], patent["abstract"], *codes]).split())


def lay_out(folder, patents):
    """Write the projects, the classes and the training file. Gives the variables that point Annif at them."""
    punkt = folder / "tokenizers" / "punkt_tab" / "english"  # It wants a sentence splitter, but splits nothing here.
    punkt.mkdir(parents=True, exist_ok=True)
    for name in "abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt":
        (punkt / name).touch()
    examples = [(annif_text(patent), patent["labels"][0]) for patent in patents]
    if len({label for _, label in examples}) == 2:  # Its `svc` fails on two classes.
        examples.append(("filler", "filler"))
    numbers = {name: number for number, name in enumerate(sorted({label for _, label in examples}))}
    (folder / "projects.cfg").write_text("\n".join(map(_PROJECT.format, BACKENDS)) + "sources=svc,omikuji\n")
    (folder / "classes.tsv").write_text("".join(f"<urn:class:{at}>\t{name}\n" for name, at in numbers.items()))
    (folder / "train.tsv").write_text("".join(f"{text}\t<urn:class:{numbers[label]}>\n" for text, label in examples))
    return {"ANNIF_PROJECTS": f"{folder}/projects.cfg", "ANNIF_DATADIR": f"{folder}/data", "NLTK_DATA": str(folder)}


def load_classes(venv, folder, env):
    _run(venv, env, "load-vocab", "classes", folder / "classes.tsv", "--language", "en", "--force")


def train(venv, folder, env, backend):
    _run(venv, env, "train", backend, folder / "train.tsv")


def _run(venv, env, *words):
    subprocess.run([venv / "bin" / "annif", *words], env=os.environ | env, check=True, capture_output=True)


def predictions(venv, folder, splits):
    """For each pair of training and test patents, each backend's labels. One process does all, to save start-ups."""
    for number, (patents, held) in enumerate(splits):
        env = lay_out(folder / str(number), patents)
        (folder / str(number) / "held.json").write_text(json.dumps(list(map(annif_text, held))))
    folders = [folder / str(number) for number in range(len(splits))]
    subprocess.run([venv / "bin" / "python", __file__, *folders], env=os.environ | env, check=True, capture_output=True)
    return [json.loads((own / "labels.json").read_text()) for own in folders]


def _predict(folder):
    from annif.corpus import Document, DocumentFileTSV
    from annif.registry import AnnifRegistry
    from annif.vocab import VocabFileTSV

    registry, labels = AnnifRegistry(str(folder / "projects.cfg"), str(folder / "data"), False), {}
    registry.get_vocab("classes").load_vocabulary(VocabFileTSV(str(folder / "classes.tsv"), "en"))
    held = [Document(text) for text in json.loads((folder / "held.json").read_text())]
    for backend in BACKENDS:
        project = registry.get_project(backend)
        if backend != "ensemble":
            project.train(DocumentFileTSV(str(folder / "train.tsv"), project.subjects))
        best = [next(iter(found), None) for found in project.suggest(held)]
        labels[backend] = [one and project.subjects[one.subject_id].labels["en"] for one in best]
    (folder / "labels.json").write_text(json.dumps(labels))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _predict(Path(name))
