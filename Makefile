PYTHON ?= python3
# What pip installs first for PyTorch. On Linux, choose a CPU build: see the README.
TORCH ?= torch
BIN := .venv/bin

.PHONY: run test lint gate benchmark screenshots

run: .venv/installed
	$(BIN)/alias-tui demo

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

gate: .venv/installed
	$(BIN)/alias-tui gate

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed $(WORKSPACE)

screenshots: .venv/installed-dev
	$(BIN)/python docs/screenshots.py

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install $(TORCH)
	$(BIN)/pip install --editable '.[fast]'
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --editable '.[fast,dev]'
	touch $@
