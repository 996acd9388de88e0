PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
NODE_TOOLS := tests/reports/server/node_modules

.PHONY: demo test test-slow check-bounds lint docs pins benchmark install-check portability clean

demo: $(VENV)/.ready
	$(BIN)/canasta-sim compare meld-early hold-pairs --games 1000000 --out demo

test: $(VENV)/.ready-dev
	$(BIN)/pytest -q -n 2 --dist loadfile -m "not slow"

test-slow: $(VENV)/.ready-dev
	$(BIN)/pytest -q -n 2 --dist worksteal -m slow

check-bounds: $(VENV)/.ready-dev
	CANASTA_SIM_CHECK_BOUNDS=1 $(BIN)/pytest -q tests/jit/check_bounds.py

lint: $(VENV)/.ready-dev $(NODE_TOOLS)/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(NODE_TOOLS)/.bin/eslint --config tests/reports/server/eslint.config.js reports
	$(NODE_TOOLS)/.bin/prettier --check --print-width 110 "reports/**/*.js"
	mkdir -p build
	$(BIN)/python -m tests.reports.server.schema > build/answers.json
	$(NODE_TOOLS)/.bin/json2ts --no-additionalProperties --no-unknownAny build/answers.json build/answers.d.ts
	$(NODE_TOOLS)/.bin/tsc --project tests/reports/server

docs: $(VENV)/.ready
	$(BIN)/python -m tests.manual

pins: $(VENV)/.ready
	$(BIN)/python tests/strategies/pins.py

portability: $(VENV)/.ready
	$(BIN)/python -m tests.portability.platforms $(PLATFORMS)

benchmark: $(VENV)/.ready-dev
	$(BIN)/python -m benchmarks.false_claims
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.saving
	$(BIN)/python -m benchmarks.strength
	$(BIN)/python -m benchmarks.playbooks
	$(BIN)/python -m benchmarks.strong_players
	$(BIN)/python -m benchmarks.training
	$(BIN)/python -m benchmarks.hand_model
	$(BIN)/python -m benchmarks.advice
	$(BIN)/python -m benchmarks.equity
	$(BIN)/python -m benchmarks.reviewing
	$(BIN)/python -m benchmarks.planted_blunders
	$(BIN)/python -m benchmarks.everything
	$(BIN)/python -m benchmarks.by_deals
	$(BIN)/python -m benchmarks.table_speed

install-check: $(VENV)/.ready
	bash .ci/install-check $(BIN)/python

$(VENV)/.ready: pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed. Try: make PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

$(VENV)/.ready-dev: $(VENV)/.ready
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[dev]"
	touch $@

$(NODE_TOOLS)/.ready: tests/reports/server/package.json
	npm install --prefix tests/reports/server --no-package-lock --no-audit --no-fund
	touch $@

clean:
	rm -rf $(VENV) $(NODE_TOOLS) build demo *.egg-info
