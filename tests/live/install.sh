#!/usr/bin/env bash
# Installs the real clients privately under .live/, for `make test-live`. Does nothing for one that is already there.
# Tests run each with an empty environment and a new home, in a network namespace with only loopback and a scripted model.
# Needs Linux, npm and tmux. Node 22 and bubblewrap come from PATH, or else through micromamba.
# Harbor needs Python 3.12: python3.12 on PATH, or PYTHON312.
set -euo pipefail
root="$(cd "$(dirname "$0")/../.." && pwd)"
live="$root/.live"
mkdir -p "$live"

node() {
    local major
    major="$(command node -p 'parseInt(process.versions.node)' 2>/dev/null || echo 0)"
    if [ "$major" -ge 22 ]; then
        mkdir -p "$live/node/bin"
        ln -sf "$(command node -p process.execPath)" "$live/node/bin/node"
    else
        micromamba create -q -y -p "$live/node" -c conda-forge 'nodejs=22'
    fi
}

bubblewrap() {
    if command -v bwrap >/dev/null; then
        mkdir -p "$live/bubblewrap/bin"
        ln -sf "$(command -v bwrap)" "$live/bubblewrap/bin/bwrap"
    else
        micromamba create -q -y -p "$live/bubblewrap" -c conda-forge bubblewrap
    fi
}

from_npm() {
    PATH="$live/node/bin:$PATH" npm install --prefix "$live/$1" --ignore-scripts --no-audit --no-fund --silent "$2"
}

from_pypi() {
    "$2" -m venv "$live/$1"
    "$live/$1/bin/python" -m pip install -q -e "$root[$1]"
}

claude-code() { from_npm claude-code @anthropic-ai/claude-code@2.1.358; }
codex() { from_npm codex @openai/codex@0.177.3; }
gemini() { from_npm gemini @google/gemini-cli@0.72.0; }
copilot() { from_npm copilot @github/copilot@1.0.102; }
opencode() { from_npm opencode opencode-ai@1.19.5; }
pi() { from_npm pi @earendil-works/pi-coding-agent@1.11.0; }
mini() { from_pypi mini "${PYTHON:-python3}"; }
harbor() { from_pypi harbor "${PYTHON312:-python3.12}"; }

for name in ${*:-node claude-code codex gemini copilot opencode pi mini bubblewrap harbor}; do
    if [ ! -e "$live/$name.installed" ]; then
        echo "installing $name in $live"
        "$name"
        touch "$live/$name.installed"
    fi
done
