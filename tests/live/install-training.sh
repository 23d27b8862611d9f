#!/usr/bin/env bash
# Downloads the model that the training tests start from. Run it after install-models.sh.
set -euo pipefail
live="$(cd "$(dirname "$0")/../.." && pwd)/.live"
[ -e "$live/training.installed" ] && exit 0

"$live/convert/bin/hf" download --quiet HuggingFaceTB/SmolLM2-135M-Instruct --local-dir "$live/smollm2-135m" \
    config.json generation_config.json model.safetensors tokenizer.json tokenizer_config.json
touch "$live/training.installed"
