PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4

.PHONY: run quick test bench stress wine lint system-packages

run: .venv/installed
	$(BIN)/musterbook serve $(if $(PORT),--port $(PORT))

quick: system-packages lint
	$(PYTEST) -m 'not slow'

test: system-packages lint
	$(PYTEST)
	$(PYTEST) -p tests.on_postgresql tests/characters tests/config

bench: system-packages .venv/installed-dev
	$(BIN)/python -m tests.bench $(ONLY) $(if $(PEER),--install-peer) $(ARGS)

stress: system-packages .venv/installed-dev
	$(BIN)/python -m tests.bench.stress $(ARGS)

wine: system-packages .venv/installed-dev
	$(BIN)/pytest --verbose tests/wine/main_job.py

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/djlint templates --lint
	$(BIN)/djlint templates --lint --extension jinja --profile jinja
	! LC_ALL=C.UTF-8 grep -rnE '.{121}' templates --include='*.html' --include='*.jinja'
	$(BIN)/lint-imports
	$(BIN)/mypy

system-packages:
	@PYTHON=$(PYTHON) .ci/system-packages

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Musterbook needs Python 3.11 or newer. Name one: make PYTHON=python3.11 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
