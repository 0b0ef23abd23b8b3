PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-quick lint bench conformance docs schemas test-container

demo: .venv/installed
	@$(BIN)/govbench demo

# Without bytecode, each of pytest's workers would compile the tests again, and each guard's process our code.
test test-quick: export PYTHONDONTWRITEBYTECODE :=

# More workers than a small machine has cores, because many tests wait for a time-out.
test: .venv/installed-dev .cache/frameworks/installed $(if $(shell command -v npm),examples/claude-code/node_modules)
	@$(BIN)/python -m compileall -q govbench
	$(BIN)/pytest -n 4 --dist worksteal

test-quick: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal --quick tests/unit

bench: .venv/installed-dev .cache/frameworks/installed
	$(BIN)/python benchmarks/speed.py

# Asks the real coding agents, without a network, and holds our model to the answers: see docs/internals/development.md.
conformance: .venv/installed-dev
	cd conformance && npm install --silent --ignore-scripts --no-audit --no-fund --no-package-lock
	unshare -rn sh -c 'ip link set lo up && $(BIN)/python conformance/record.py $(AGENTS)'
	unshare -rn sh -c 'ip link set lo up && $(BIN)/python conformance/settings_shape.py'
	$(BIN)/pytest tests/layers/test_conformance.py

docs: .venv/installed-dev
	$(BIN)/python docs/generate.py

schemas: .venv/installed
	$(BIN)/govbench schema settings >schemas/settings.schema.json
	$(BIN)/govbench schema corpus >schemas/corpus.schema.json

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs root on Debian, for buildah and debootstrap: see docs/internals/development.md.
test-container: .venv/installed-dev
	tests/container/prepare.sh
	$(BIN)/pytest -m container tests/container --ignore tests/container/test_composite.py
	unshare -n sh -c 'ip link set lo up && $(BIN)/pytest -m container tests/container/test_composite.py'

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e '.[dev]'
	@touch $@

.cache/frameworks/installed: tests/requirements-frameworks.txt
	$(PYTHON) -m venv .cache/frameworks
	.cache/frameworks/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

examples/claude-code/node_modules: examples/claude-code/package-lock.json
	cd examples/claude-code && npm ci --silent --ignore-scripts --no-audit --no-fund
	@touch $@
