PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
BENCH := .cache/bench

.PHONY: install run smoke test test-fast check bench wheel-check vercel-check lambda-check lambda-package conformance

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["tool"]["uv"]["constraint-dependencies"], sep="\n")' > .venv/constraints.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -c .venv/constraints.txt -e '.[dev]'
	touch $@

run: install
	$(BIN)/gta7 $(if $(wildcard .env),--env-file .env) serve

smoke: install
	$(BIN)/python -m scripts.smoke

test: install
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4

test-fast: install
	$(BIN)/pytest -q --fast -m "not slow" --numprocesses auto --ignore tests/browser -rfE

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check vercel-check lambda-check lambda-package conformance: install
	$(BIN)/python -m scripts.$(subst -,_,$@)

# FastMCP gets an environment of its own, which every contender then shares.
$(BENCH)/.installed: $(INSTALLED)
	$(BIN)/python -m venv $(BENCH)
	$(BENCH)/bin/pip install --quiet --disable-pip-version-check -c .venv/constraints.txt -e '.[bench]'
	touch $@

# A missed target fails the command only after every benchmark has run.
bench: $(BENCH)/.installed
	@missed=0; for name in understanding combinations replies exercise gateway city; do \
		$(BENCH)/bin/python -m bench.$$name || missed=1; \
	done; exit $$missed
