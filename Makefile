# Each target sets up what it needs in .venv. Pass options as ARGS="--days 30 --lang en".
PYTHON ?= python3
BIN := .venv/bin
INSTALL := sh tools/install.sh

# Without stored bytecode, every command and test would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: puzzles desk report preview notebooks test soak lint bench quality wordlists pins clean

puzzles: .venv/.installed
	$(BIN)/puzzles run $(ARGS)
	$(BIN)/puzzles verify

desk report preview: .venv/.installed
	$(BIN)/puzzles $@ $(ARGS)

notebooks: .venv/.notebooks
	$(BIN)/jupyter lab notebooks $(ARGS)

# Three workers keep two cores busy, since the browser tests mostly wait.
test: .venv/.dev node_modules/.installed
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

# The slow tests, a simulated year of nights, ten years of real puzzles, and long random sequences.
soak: .venv/.dev node_modules/.installed
	$(BIN)/pytest -m 'slow or soak' --numprocesses auto --dist worksteal $(ARGS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent lint

bench: .venv/.installed .venv-peer/.installed
	$(BIN)/python -m benchmarks.speed .venv-peer/bin/python

quality: .venv/.installed
	rm -rf output/ten-years
	$(BIN)/puzzles init output/ten-years
	$(BIN)/puzzles -C output/ten-years run --start 2027-01-01 --days 3653
	$(BIN)/python -m benchmarks.quality output/ten-years $(ARGS)

# Needs Debian's apt-get and dpkg-deb, for the scowl package.
wordlists: .venv/.installed
	$(BIN)/python tools/snapshot.py

# Moves every pin to the newest release that pyproject.toml allows. Three libraries have no one
# release with wheels for every Python, so their pins for 3.15 are kept, and moved by hand.
pins:
	rm -rf output/pins
	$(PYTHON) -m venv output/pins
	output/pins/bin/pip install --quiet uv --editable '.[dev,notebooks]'
	output/pins/bin/pip freeze --exclude-editable \
		| sed -E 's/^(contourpy|numpy|scipy)==.*/&; python_version < "3.15"/' > output/pins/new
	grep -F '>= "3.15"' constraints.txt >> output/pins/new
	mv output/pins/new constraints.txt
	rm -rf output/pins

clean:
	rm -rf output

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 16))' || { \
		echo 'This needs Python 3.11 to 3.15. Name one, as in: make PYTHON=python3.13'; exit 1; }
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/.dev .venv/.notebooks: .venv/.%: .venv/.installed
	$(INSTALL) --editable '.[$*]'
	touch $@

node_modules/.installed: package.json
	npm install --silent
	touch $@

.venv-peer/.installed:
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install --quiet reasoning-gym==0.1.25
	touch $@
