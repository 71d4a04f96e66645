#!/bin/sh
# Installs into .venv at the pinned versions, with uv, which is many times quicker than pip.
# uv reads none of pip's settings, so it is given pip's indexes. Where it fails, pip takes over.
pip=".venv/bin/python -m pip"
settings=$($pip config list)
# The environment's settings are listed first, and overrule the files'.
setting() { echo "$settings" | sed -En "s/^(:env:|install|global)\.$1='(.*)'\$/\2/p" | head -n 1; }
given() { for value in $(setting "$1" | sed 's/\\n/ /g'); do echo "--$1=$value"; done; }

[ -x .venv/bin/uv ] || $pip install --quiet --constraint constraints.txt uv
# shellcheck disable=SC2046
.venv/bin/uv pip install --quiet --python .venv --constraint constraints.txt --system-certs \
    --index-strategy unsafe-best-match $([ -z "$(setting no-index)" ] || echo --no-index) \
    $(given index-url) $(given extra-index-url) $(given find-links) "$@" ||
    $pip install --quiet --constraint constraints.txt "$@"
