# Each target makes its own environment in .venv, so a clone needs only Python 3.14+ and make.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: dashboard test lint gallery benchmarks

dashboard: .venv/.product
	$(BIN)/radius dashboard $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

gallery: .venv/.product
	$(BIN)/radius gallery gallery

benchmarks: .venv/.test
	$(BIN)/python benchmarks/speed.py $(ARGS)

.venv/.product: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --disable-pip-version-check --editable .
	touch $@

.venv/.test .venv/.lint: .venv/.%: .venv/.product
	$(BIN)/pip install --disable-pip-version-check --quiet --editable ".[$*]"
	touch $@
