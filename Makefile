# The first that is new enough. A Mac's own python3 is 3.9, whatever else has been installed.
IS_NEW := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python $(IS_NEW) 2>/dev/null && echo $$python && exit; done; echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile
TORCH := $(shell grep '^torch' requirements.txt)
TESTED_TORCH := torch==2.13.0
CPU_TORCH ?= https://download.pytorch.org/whl/cpu
INSTALL_CPU = $(INSTALL) --no-deps --retries 0 --timeout 10 --index-url $(CPU_TORCH)

.PHONY: run class test lint install

run: install
	exec $(BIN)/inkling serve $(ARGS)

class: install
	exec $(BIN)/inkling serve --host 0.0.0.0 $(ARGS)

test: .venv/.tools
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.tools node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx eslint --config eslint.browsers.js static
	npx stylelint 'static/**/*.css'

install: .venv/.installed

# PyPI's torch for Linux carries several GB of CUDA, so the CPU build is tried first: the release
# that the tests ran on, then any in the range. A torch that is already in .venv is kept.
.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) $(IS_NEW) || { \
		echo "Inkling needs Python 3.11 or newer, and found $$($(PYTHON) --version 2>&1)."; \
		echo "On a Mac, type:  brew install python@3.13"; \
		echo "or run the installer from https://www.python.org/downloads/"; \
		echo "Then, in a new terminal, type:  make run"; exit 1; } >&2
	@echo "Installing into .venv, which takes about a minute."
	@$(PYTHON) -m venv .venv
	@{ $(BIN)/pip show torch || $(INSTALL_CPU) '$(TESTED_TORCH)' || $(INSTALL_CPU) '$(TORCH)'; } >/dev/null 2>&1 \
		|| echo "Taking torch from the default package index."
	@$(INSTALL) --editable .
	@touch $@

.venv/.tools: .venv/.installed requirements-dev.txt
	@$(INSTALL) --requirement requirements-dev.txt
	@touch $@

node_modules: package.json
	npm install --no-audit --no-fund --no-package-lock
	@touch $@
