PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data

.PHONY: run test lint openapi starter

run: .venv/installed
	$(BIN)/patentcat serve

test: .venv/installed-dev lint
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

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
	$(BIN)/pip install --quiet --editable '.[dev,encoder]'
	touch $@ .venv/installed
