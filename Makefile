PYTHON ?= python3
# What pip installs for the tests' PyTorch. On Linux, choose a CPU build: see docs/install.md.
TORCH ?= torch
BIN := .venv/bin
LAUNCH_IMPORTS := alias_tui.cli.open_app, alias_tui.tui.app, alias_tui.tui.tabs.ways_tab

.PHONY: run test lint gate benchmark screenshots

run: .venv/installed
	$(BIN)/alias-tui demo

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

gate: .venv/installed
	$(BIN)/alias-tui gate

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed $(WORKSPACE)
	$(BIN)/python -m benchmarks.growth $(WORKSPACE)

screenshots: .venv/installed-dev
	$(BIN)/python docs/screenshots.py

# No PyTorch: the default model runs on ONNX Runtime. Only what a launch imports is compiled, which
# is little of what pip would.
.venv/installed: pyproject.toml requirements-light.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --no-compile --requirement requirements-light.txt
	$(BIN)/pip install --no-deps --editable .
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -c 'import $(LAUNCH_IMPORTS)'
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install $(TORCH)
	$(BIN)/pip install --editable '.[dev]'
	-$(BIN)/python -m compileall -qq -j 0 .venv/lib alias_tui
	touch $@
