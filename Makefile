PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# The newest Python that all the dependencies are known to have wheels for.
NEWEST_PYTHON := 3.14
ADVICE := Python 3.11 to $(NEWEST_PYTHON) work; try: make PYTHON=python$(NEWEST_PYTHON)

.PHONY: demo test lint wheel-check test-newest-python test-oldest-sqlite

demo: $(VENV)/.app  ## Install, and open the app
	$(BIN)/sketchscape

test: $(VENV)/.dev  ## Install, and run the tests
	$(BIN)/pytest

lint: $(VENV)/.dev  ## Check style, types and layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin core tui
	$(BIN)/mypy --platform win32 core tui
	$(BIN)/lint-imports
	@! git grep -nE '\.execute(many|script)?\(' core tui ':!core/sketchscape/storage' \
		|| { echo "SQL belongs in storage/." >&2; exit 1; }

wheel-check: $(VENV)/.dev  ## Build the wheel, and run it outside the checkout
	PYTHON=$(BIN)/python bash .ci/check-wheel

test-newest-python: .conda/python-$(NEWEST_PYTHON)  ## Needs micromamba
	$(MAKE) test PYTHON=$</bin/python VENV=$</venv

# Python's sqlite3 module links to a function that 3.34 lacks and that Sketchscape never calls, so
# a newer SQLite is loaded behind the old one.
test-oldest-sqlite: export SQLITES = $(abspath $(addsuffix /lib/libsqlite3.so,$(filter .conda/%,$^)))
test-oldest-sqlite: .conda/sqlite-3.34 .conda/python-$(NEWEST_PYTHON) $(VENV)/.dev  ## Needs micromamba and Linux
	LD_PRELOAD="$$SQLITES" $(BIN)/python -c 'import sqlite3; assert sqlite3.sqlite_version_info[:2] == (3, 34)'
	LD_PRELOAD="$$SQLITES" $(BIN)/pytest -m "not slow" tests/core tests/tui/commands

.conda/%:
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge $(subst -,=,$*)

# A later Python is used as soon as it has the wheels. Without them pip would start compiling.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Sketchscape needs a newer Python. $(ADVICE)" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[1] > $(NEWEST_PYTHON:3.%=%))' \
		|| $(BIN)/pip install --quiet --dry-run --only-binary :all: . \
		|| { rm -r $(VENV); echo "A dependency has no wheel for $$($(PYTHON) -V). $(ADVICE)" >&2; exit 1; }

$(VENV)/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --prefer-binary --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --prefer-binary --editable '.[dev]'
	touch $@ $(VENV)/.app
