# Each target does its own set-up, in .venv.
PYTHON ?= python3
DEVICE ?= cuda
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
# The tests start Python thousands of times, so they need its bytecode cache.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-oldest gpu-check docs benchmarks

demo: .venv/core
	cd docs/examples && "$(BIN)/amrtool" check --max-invalid 100% preds*.amr
	cd docs/examples && cat preds*.amr | amrtool select | amrtool check
	cd docs/examples && cat preds*.amr | amrtool merge | amrtool score --gold gold.amr preds*.amr -
	cd docs/examples && amrtool merge preds*.amr | amrtool draw --gold gold.amr --id demo.1

test: .venv/all
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/pytest" -q -n auto --maxprocesses 4 --dist loadfile

# The tests, with each dependency at the lower bound that pyproject.toml gives it.
test-oldest:
	$(PYTHON) -m venv --clear .venv/oldest
	grep -oE '"[a-z0-9]+>=[0-9.]+' pyproject.toml | tr -d '"' | sed 's/>=/==/' > .venv/oldest/bounds.txt
	echo click==8.2.1 >> .venv/oldest/bounds.txt  # of that typer's time
	.venv/oldest/bin/pip install -q -c .venv/oldest/bounds.txt -e ".[draw,models,voter,wwlk,dev]"
	PATH="$(CURDIR)/.venv/oldest/bin:$$PATH" XDG_CACHE_HOME="$(CURDIR)/.venv/oldest/cache" \
		.venv/oldest/bin/pytest -q -n auto --maxprocesses 4 --dist loadfile

# Every model command on a GPU, against the CPU. DEVICE may also be mps or cpu.
gpu-check: .venv/all
	"$(BIN)/python" -m tests.gpu_check --device $(DEVICE)

# The man pages, the completions and the pages on commands and rules.
docs: .venv/all
	"$(BIN)/python" -m tests.generated

benchmarks: .venv/all
	"$(BIN)/python" -m tests.benchmarks.speed
	"$(BIN)/python" -m tests.benchmarks.quality
	"$(BIN)/python" -m tests.benchmarks.doubt
	"$(BIN)/python" -m tests.benchmarks.voter
	"$(BIN)/python" -m tests.benchmarks.weights
	"$(BIN)/python" -m tests.benchmarks.scores
	"$(BIN)/python" -m tests.benchmarks.scale

# --no-compile saves time, since most files of these packages are never imported.
.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install -q --no-compile -e .
	touch $@

.venv/all: .venv/core
	"$(BIN)/pip" install -q --no-compile torch==2.13.0 -e ".[draw,models,voter,wwlk,dev]"
	"$(BIN)/pip" install -q --no-deps amrlib==0.8.1  # the tests need none of spaCy
	touch $@
