PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test setup lint references mutants seeds bench

# Release Assignment 1, grade a generated class and show the scores.
demo: setup
	$(BIN)/cs231n demo

# Every test, and every notebook through nbval. Each process gets one core, so BLAS gets one thread.
test: setup
	PATH="$(CURDIR)/$(BIN):$$PATH" OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --nbval --nbval-current-env -n auto --dist loadscope

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	touch $@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --exclude '*.ipynb' .
	$(BIN)/mypy

# Rebuild exercises/references/ after a change to a solution or a declaration.
references: setup
	$(BIN)/python -m autograder.references

mutants: setup
	$(BIN)/python -m autograder.mutants

# Both solutions must earn full marks on the hidden cases of 50 courses.
seeds: setup
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m scripts.try_seeds

# Every figure in docs/performance.md. It takes an hour on an idle machine, and fetches the real data.
bench: export CS231N_DATASET = real
bench: setup
	$(BIN)/python -c 'import torch' || $(BIN)/pip install torch==2.13.0
	for name in cifar10 resnet18 flickr8k; do $(BIN)/cs231n data fetch $$name || exit; done
	env -u CS231N_DATASET $(BIN)/python -m benchmarks.checking
	$(BIN)/python -m benchmarks.layers
	$(BIN)/python -m benchmarks.captioner
	$(BIN)/python -m benchmarks.resnet
	$(BIN)/python -m benchmarks.notebooks assignments/*/*.ipynb
	$(BIN)/python -m benchmarks.convnet_accuracy
	$(BIN)/python -m benchmarks.caption_quality
	$(BIN)/python -m benchmarks.library
	$(BIN)/python -m benchmarks.grading assignment1 assignment2 assignment3 --data real --models models
	$(BIN)/python -m benchmarks.scale
