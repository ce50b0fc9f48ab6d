PYTHON ?= python3
# This is what pip installs for `make test-torch`. On Linux, name a CPU build: see docs/install.md.
TORCH ?= torch
BIN := .venv/bin

# pip would spend longer on compiling than on installing, so Python compiles only what it imports.
INSTALL := $(BIN)/pip install --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-torch test-install lint gate benchmark snapshots screenshots

run: .venv/installed
	$(BIN)/alias-tui demo

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m 'not torch and not install'

test-torch: .venv/installed-torch
	$(BIN)/pytest -m 'torch and not install'

test-install: .venv/installed-torch
	$(BIN)/pytest --numprocesses 2 -m install

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

gate: .venv/installed
	$(BIN)/alias-tui gate

# docs/benchmarks.md says what each of these measures, and what to give it.
WORKSPACE ?= .
CONVERSATIONS ?= conversations
benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed $(WORKSPACE)
	$(BIN)/python -m benchmarks.growth $(WORKSPACE)
	$(BIN)/python -m benchmarks.replay $(WORKSPACE) $(CONVERSATIONS)
	$(BIN)/python -m benchmarks.suggestions $(WORKSPACE) $(CONVERSATIONS)/reviews.jsonl
	$(if $(GGUF),$(BIN)/python -m benchmarks.weights $(WORKSPACE) $(GGUF))

snapshots: .venv/installed-dev
	$(BIN)/pytest tests/tui --snapshot-update

screenshots: .venv/installed-dev
	$(BIN)/python docs/screenshots.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch .venv/installed $@

.venv/installed-torch: .venv/installed-dev
	$(INSTALL) $(TORCH)
	$(INSTALL) --editable '.[dev,torch]'
	touch $@
