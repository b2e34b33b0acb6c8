"""Runs a multilingual sentence encoder on single words, to distil static vectors from it."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Floats = NDArray[np.float32]

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, HEADS, BATCH = 12, 12, 128


def word_pieces() -> list[str]:
    """The encoder's own vocabulary, commonest first. A piece that starts a word begins with ▁."""
    vocabulary = json.loads(Path(hf_hub_download(REPOSITORY, "tokenizer.json")).read_bytes())["model"]["vocab"]
    return [piece for piece, _ in sorted(vocabulary, key=lambda entry: -entry[1])]


class Encoder:
    """A BERT forward pass with mean pooling, which spares the trainer a deep learning framework."""

    def __init__(self) -> None:
        self.weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
        self.tokenizer.no_padding()

    def encode(self, words: list[str]) -> dict[str, Floats]:
        by_length: dict[int, list[tuple[str, list[int]]]] = defaultdict(list)
        for word in words:
            ids = self.tokenizer.encode(word).ids
            by_length[len(ids)].append((word, ids))
        vectors: dict[str, Floats] = {}
        for group in by_length.values():
            for start in range(0, len(group), BATCH):
                batch = group[start : start + BATCH]
                pooled = self._forward(np.array([ids for _, ids in batch]))
                vectors.update(zip((word for word, _ in batch), pooled, strict=True))
        return vectors

    def _forward(self, ids: NDArray[np.int64]) -> Floats:
        count, length = ids.shape
        x = self.weights["embeddings.word_embeddings.weight"][ids]
        x += self.weights["embeddings.position_embeddings.weight"][:length]
        x += self.weights["embeddings.token_type_embeddings.weight"][0]
        x = self._norm(x.reshape(count * length, -1), "embeddings")
        for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
            query, key, value = (
                self._dense(x, f"{layer}.attention.self.{part}").reshape(count, length, HEADS, -1).swapaxes(1, 2)
                for part in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5
            attention = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = (attention / attention.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)
            x = self._norm(x + self._dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
            wide = self._dense(x, f"{layer}.intermediate.dense")
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))
            x = self._norm(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return np.asarray(x.reshape(count, length, -1).mean(1), np.float32)

    def _dense(self, x: Floats, name: str) -> Floats:
        return np.asarray(x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"], np.float32)

    def _norm(self, x: Floats, name: str) -> Floats:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        scale, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return np.asarray(x * scale + shift, np.float32)


def word_vectors(words: list[str], cache: Path) -> Floats:
    """One vector for each word. Only the words that the cache lacks are encoded."""
    known: dict[str, Floats] = {}
    if cache.exists():
        with np.load(cache) as saved:
            known = dict(zip(saved["words"].tolist(), saved["vectors"], strict=True))
    if missing := [word for word in words if word not in known]:
        known |= Encoder().encode(missing)
        np.savez(cache, words=list(known), vectors=np.array(list(known.values()), np.float16))
    return np.array([known[word] for word in words], np.float16).astype(np.float32)
