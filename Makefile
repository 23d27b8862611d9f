PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-live lint

run: .venv/installed
	@$(BIN)/coachtui

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2

test-live: .venv/installed-dev
	$(BIN)/python -m pip install -q torch==2.13.0 -e '.[embeddings,train]'
	PYTHON=$(PYTHON) tests/live/install.sh
	PYTHON=$(PYTHON) tests/live/install-models.sh
	PYTHON=$(PYTHON) tests/live/install-training.sh
	HARBOR_PYTHON=$(CURDIR)/.live/harbor/bin/python $(BIN)/pytest -q -m live

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@ .venv/installed
