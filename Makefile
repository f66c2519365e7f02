PYTHON ?= python3
BIN := .venv/bin
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(os.cpu_count() + 1)')

.PHONY: site test lint

site: .venv/has-tool
	$(BIN)/lessonbake build

# Those two variables would hide faults of buffering and of stale bytecode. Tests often wait, so one more runs than there
# are cores.
test: .venv/has-test
	env -u PYTHONUNBUFFERED -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -n $(WORKERS) --dist loadgroup $(ARGS)

lint: .venv/has-lint node_modules/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

node_modules/has-lint: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

.venv/has-tool: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lessonbake needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-test .venv/has-lint: .venv/has-%: .venv/has-tool
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
