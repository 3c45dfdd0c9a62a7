# Needs Python 3.11 or later, make and a C compiler. Everything else goes into .venv.

IS_RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for p in python3 python3.15 python3.14 python3.13 python3.12 python3.11 python; do \
	$$p -c '$(IS_RECENT)' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
# Python byte-compiles the few modules that it imports; doing all of them takes pip 20 s.
INSTALL := PIP_COMPILE=0 $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
COMPILED := $(shell find sim/engine sim/path sim/platforms -name '*.py')
PYTEST_FLAGS ?= -n 2

.PHONY: demo test check build docs models misses fingerprints clean

demo: build
	$(BIN)/sim run experiments/go-proxy-recordings.yaml --out out/demo

test: .venv/dev.stamp
	$(BIN)/python -m pytest $(PYTEST_FLAGS)

check: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

build: .venv/build.stamp

docs: build
	$(BIN)/python docs/make_settings.py
	$(BIN)/python docs/make_plots.py
	$(BIN)/python docs/make_validation.py

models: build
	$(BIN)/python calibration/make_models.py

misses: build
	$(BIN)/python calibration/accept_misses.py

fingerprints: build
	$(BIN)/python tests/fingerprints/fingerprint_cases.py

clean:
	rm -rf .venv build routersim.egg-info sim/compiled-sources.txt
	find sim -name '*.so' -delete

.venv/python.stamp:
	$(if $(PYTHON),,$(error Found no Python 3.11 or later; install one, or name it with PYTHON=))
	$(PYTHON) -m venv .venv
	@touch $@

.venv/build.stamp: .venv/python.stamp pyproject.toml setup.py constraints.txt $(COMPILED)
	@echo "Installing routersim and compiling its engine; this takes about a minute."
	$(INSTALL) --editable .
	@touch $@

# By name, so that pip takes the extra from the copy just installed and does not compile it again.
.venv/dev.stamp: pyproject.toml constraints.txt | build
	$(INSTALL) 'routersim[dev]'
	@touch $@
