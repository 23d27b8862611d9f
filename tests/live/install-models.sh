#!/usr/bin/env bash
# Installs llama.cpp, SmolLM2 and MiniLM privately under .live/, for `make test-live`. Needs micromamba.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
live="$(cd "$here/../.." && pwd)/.live"
export HF_HUB_CACHE="$live/hub"
[ -e "$live/models.installed" ] && exit 0

echo "installing llama.cpp and the models in $live"
[ -x "$live/llama/bin/llama-server" ] || micromamba create -q -y -p "$live/llama" -c conda-forge 'llama.cpp=*=cpu*'
"${PYTHON:-python3}" -m venv "$live/convert"
python="$live/convert/bin/python"
"$python" -m pip install -q gguf huggingface-hub numpy safetensors
"$python" "$here/to_gguf.py" HuggingFaceTB/SmolLM2-135M-Instruct "$live/smollm2.gguf"
"$live/convert/bin/hf" download --quiet Xenova/all-MiniLM-L6-v2 tokenizer.json onnx/model.onnx
touch "$live/models.installed"
