PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data

.PHONY: run test test-deep test-wheel lint openapi starter

run: .venv/installed
	$(BIN)/patentcat serve

test: .venv/installed-dev lint
	$(BIN)/pytest -m "not deep"

# The neural learners' tests. This installs torch.
test-deep: .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[deep]' $(TORCH)
	$(BIN)/pytest -m deep

# Builds the wheel from the sdist, installs it afresh, and uses it outside the checkout.
test-wheel: .venv/installed-dev
	$(BIN)/python tests/try_wheel.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

openapi: .venv/installed
	$(BIN)/python -m patentcat.service.spec > openapi/openapi.json

# Adds the next version of the starter model.
starter: .venv/installed
	$(BIN)/patentcat train $(DATA)/landscapes/biomedical.jsonl --name biomedical --models models \
		--scheme none --about models/biomedical/ABOUT.md

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,encoder,cluster,rouge]'
	touch $@ .venv/installed
