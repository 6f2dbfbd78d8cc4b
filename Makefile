PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test check wheel lowest bench pictures

run: $(VENV)/.app
	@$(BIN)/kmeans-tui $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n 2 $(ARGS)

check: test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Build the wheel, install it on its own and use it outside the checkout.
wheel: $(VENV)/.dev
	PATH="$(CURDIR)/$(BIN):$$PATH" bash .ci/check-wheel

# The tests, against the oldest versions that pyproject.toml allows.
lowest: $(VENV)/.dev
	$(PYTHON) -m venv --clear .venv-lowest
	sed -n '/^dependencies/,/^]/s/^ *"\(.*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > .venv-lowest/pins
	.venv-lowest/bin/pip install --quiet --constraint .venv-lowest/pins --editable '.[dev]'
	.venv-lowest/bin/pytest -n 2

bench: $(VENV)/.bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)") $(ARGS)

pictures: $(VENV)/.dev
	$(BIN)/python -m docs.make_pictures

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: EXTRAS =
$(VENV)/.dev: EXTRAS = [dev]
$(VENV)/.bench: EXTRAS = [dev,bench]
$(VENV)/.app $(VENV)/.dev $(VENV)/.bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.$(EXTRAS)'
	@touch $@
