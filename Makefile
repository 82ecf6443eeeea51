PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := .venv-lowest
MESSAGES := webadmin/translations/messages.pot

.PHONY: demo test test-lowest lint bench messages topics

demo: $(VENV)/.product
	$(BIN)/sabot demo

# Many tests start the command, which is far quicker once its source is compiled. Many others
# wait on a process or a browser, so three workers keep two cores busy.
test: lint
	$(BIN)/python -m compileall -q domain shoe_driver webadmin
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

# The same checks on the lowest version of each dependency that pyproject.toml allows.
test-lowest: $(LOWEST)/.tools
	$(MAKE) test VENV=$(LOWEST)

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.tools
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Lists every marked message in messages.pot, and brings each translation up to date with it.
messages: $(VENV)/.product
	$(BIN)/pybabel -q extract -F babel.cfg -k Nn_:1,2 --add-location=file --sort-by-file --project=Sabot -o $(MESSAGES) .
	for po in webadmin/translations/*.po; do \
		$(BIN)/pybabel -q update -i $(MESSAGES) -o $$po -l $$(basename $$po .po) --no-fuzzy-matching || exit; \
	done

topics: $(VENV)/.product
	$(BIN)/python -c "from webadmin.api.topics import as_markdown; print(as_markdown(), end='')" > docs/topics.md

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

ifneq ($(VENV),$(LOWEST))
$(VENV)/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.product
endif

$(LOWEST)/.tools: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable ".[dev]"
	touch $@
