"""SetFit 1.2 as a peer. It lives in a virtual environment of its own, whose Python can run this file.

It fine-tunes an encoder for each training set, which is slow, so its answers are kept and a stopped run goes on.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

ENCODER, TOKENS, PAIRS_A_STEP = "sentence-transformers/all-MiniLM-L6-v2", 128, 16


def predictions(venv, folder, cuts, steps):
    """For each pair of training and test patents, the labels. SetFit reads only text."""
    folder.mkdir(parents=True, exist_ok=True)
    for train, held in cuts:
        texts = [[f"{patent.title} {patent.abstract}".strip() for patent in side] for side in (train, held)]
        task = json.dumps([*texts, [patent.labels[0] for patent in train], steps])
        answers = folder / f"{hashlib.sha256(task.encode()).hexdigest()[:16]}.json"
        if not answers.exists():
            command = [venv / "bin" / "python", __file__, answers]
            subprocess.run(command, input=task, text=True, check=True, stdout=subprocess.DEVNULL)
        yield json.loads(answers.read_text())


def _predict(train, held, labels, steps):
    import torch
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(ENCODER)
    model.model_body.max_seq_length = TOKENS
    with tempfile.TemporaryDirectory() as folder, torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
        quiet = {"save_strategy": "no", "report_to": "none", "show_progress_bar": False}
        settings = TrainingArguments(folder, batch_size=PAIRS_A_STEP, max_steps=steps, **quiet)
        Trainer(model, settings, train_dataset=Dataset.from_dict({"text": train, "label": labels})).train()
        return list(map(str, model.predict(held)))


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(_predict(*json.load(sys.stdin))))
