PYTHON ?= python3
BIN := .venv/bin
export PYO3_PYTHON := $(abspath $(BIN)/python)

RUST := Cargo.toml Cargo.lock $(shell find rust -type f)
WEB := $(wildcard web/*.html web/*.ts) $(shell find web/src web/public -type f ! -name schema.d.ts)

.PHONY: demo setup test lint bench screenshots prerequisites

demo: setup ## Run CloseUp with simulated phones; add options as ARGS="--port 8001"
	$(BIN)/closeup serve --demo $(ARGS)

setup: .venv/installed closeup/_pages/index.html ## Install everything into .venv

test: setup
	cargo test --locked --quiet
	npm --prefix web test
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cargo fmt --check
	cargo clippy --locked --quiet --workspace --all-targets -- -D warnings
	npm --prefix web run check

bench: setup
	$(BIN)/pytest bench/

screenshots: setup ## Retake the pictures in docs/images
	$(BIN)/python -m tests.browser.screenshots

prerequisites:
	@PYTHON=$(PYTHON) sh tools/prerequisites.sh

$(BIN)/python: | prerequisites
	$(PYTHON) -m venv .venv

web/node_modules/.package-lock.json: web/package-lock.json | prerequisites
	npm --prefix web ci --no-audit --no-fund

.venv/installed: pyproject.toml $(RUST) | $(BIN)/python web/node_modules/.package-lock.json
	@echo "Installing packages and compiling the geo core, which takes a few minutes the first time."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev,formats,plots]"
	@touch $@

closeup/_pages/index.html: $(WEB) web/node_modules/.package-lock.json | .venv/installed
	npm --prefix web run build
