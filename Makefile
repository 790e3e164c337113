PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data

.PHONY: run test test-deep test-lowest test-wheel lint openapi starter vectors background

run: .venv/installed
	$(BIN)/patentcat serve

test: .venv/installed-dev lint
	$(BIN)/pytest -m "not deep"

# The neural learners' tests. This installs torch.
test-deep: .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[deep]' $(TORCH)
	$(BIN)/pytest -m deep

# The main paths, on the lowest versions that pyproject.toml allows. Those warn of their age, which is no fault.
test-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable '.[encoder]'
	$(BIN)/uv pip install --quiet --python .venv/lowest httpx2 hypothesis onnx openpyxl pandas polars pytest
	.venv/lowest/bin/pytest -o filterwarnings=ignore -m "not real_data" \
		-k "test_tutorial or test_format or test_encoder or test_writers or test_frames or test_parsing or uploads" \
		--ignore-glob '*contract*' --ignore tests/projects/web --ignore tests/app/bulk/test_cluster.py --ignore tests/app/taxonomy

# Builds the wheel from the sdist, installs it afresh, and uses it outside the checkout.
test-wheel: .venv/installed-dev
	$(BIN)/python tests/try_wheel.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

openapi: .venv/installed
	$(BIN)/python -m patentcat_projects.app > openapi/openapi.json

# Adds the next version of the starter model.
starter: .venv/installed
	$(BIN)/patentcat train $(DATA)/landscapes/biomedical.jsonl --name biomedical --models models \
		--scheme none --model-labelled --no-report --about models/biomedical/ABOUT.md

# Distils the built-in word vectors again. This installs torch.
vectors: .venv/installed
	$(BIN)/pip install --quiet --editable '.[deep]' $(TORCH)
	$(BIN)/python -m patentcat_training.distilling $(DATA) models/word-vectors.npz

# Makes the background for off-topic patents again.
background: .venv/installed
	$(BIN)/python -m patentcat_training.distilling.background $(DATA) models/background.npz

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,encoder,cluster,rouge]'
	touch $@ .venv/installed
