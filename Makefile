# Every target installs what it needs into .venv. To choose the Python: make run PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/installed-run
	$(BIN)/python -m dtree $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

# Each marker file installs the first list it depends on, again whenever one of its lists changes.
.venv/installed-run: requirements.txt
.venv/installed-dev: requirements-dev.txt requirements.txt
.venv/installed-bench: benchmarks/requirements.txt requirements-dev.txt requirements.txt
.venv/installed-run .venv/installed-dev .venv/installed-bench: | $(BIN)/pip
	$(BIN)/python -m pip install --no-compile -r $(firstword $^)
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("dtree needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
