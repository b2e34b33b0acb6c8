#!/usr/bin/env bash
# Runs the classifier on a real model in llama.cpp's server and in Ollama.
# Needs micromamba, python3 with venv, and unshare. SMOLLM=1.7B also fetches a larger model for gardefou eval.
set -euo pipefail
cache="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/models"
mkdir -p "$cache"

if [ ! -x "$cache/llama/bin/llama-server" ]; then
	micromamba create -y -q -p "$cache/llama" -c conda-forge 'llama.cpp=9222=cpu*'
fi

if [ ! -x "$cache/ollama/bin/ollama" ]; then
	micromamba create -y -q -p "$cache/ollama" -c conda-forge 'ollama=0.24.0=cpu*'
fi

for size in 135M ${SMOLLM:-}; do
	weights="$cache/smollm2-$size.gguf"
	[ -f "$weights" ] && continue
	python3 -m venv "$cache/venv"
	"$cache/venv/bin/pip" install -q gguf==0.19.0 huggingface_hub==2.8.0 ml_dtypes==0.7.0 safetensors==0.8.0
	HF_HOME="$cache/hub" "$cache/venv/bin/python" e2e/models/to_gguf.py "HuggingFaceTB/SmolLM2-$size-Instruct" "$cache/full.gguf"
	"$cache/llama/bin/llama-quantize" "$cache/full.gguf" "$cache/part.gguf" Q8_0 1 >"$cache/quantize.log" 2>&1
	mv "$cache/part.gguf" "$weights"
	rm "$cache/full.gguf"
done

go test -tags e2e -count=1 ./e2e/models "$@"
