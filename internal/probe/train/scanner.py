"""Runs the Go scanner's own splitter and scorer."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from outside import CLOSE, OPEN

# These follow the constants of the packages passage and scorer.
TOKENS, FIRST_WORD, UNKNOWN, FACTS, REACH, FEWEST_WORDS = 6144, 32, 1, 18, 8, 3

CLEAN, INJECTED, IGNORED = 0, 1, 2
LONGEST_EXAMPLE = 24  # passages


@dataclass
class Example:
    """A run of passages. If any is labelled INJECTED, at least one of those is an injection."""

    tokens: NDArray[np.int16]  # each passage's, followed by the edge token
    lengths: NDArray[np.int64]
    facts: NDArray[np.float32]
    labels: NDArray[np.int8]


def _inspect(texts: list[str], *args: str) -> bytes:
    lines = "\n".join(map(json.dumps, texts)).encode()
    command = ["go", "run", "./inspect", *args]
    return subprocess.run(command, input=lines, stdout=subprocess.PIPE, cwd=Path(__file__).parent, check=True).stdout


def best_scores(weights: Path, texts: list[str]) -> list[tuple[float, int]]:
    """The highest log-odds in each text, and the byte offset of its passage."""
    lines = _inspect(texts, str(weights.resolve())).splitlines()
    return [(float(odds), int(offset)) for odds, offset in map(bytes.split, lines)]


def examples(bracketed: list[str]) -> list[Example]:
    """Splits texts into examples: a clean text into several, and an injected one around its injection."""
    values = np.frombuffer(_inspect([text.replace(OPEN, "").replace(CLOSE, "") for text in bracketed]), "<f4")
    found, at = [], 0
    for text in bracketed:
        starts, at = [], at + 1
        for _ in range(int(values[at - 1])):
            starts.append(at)
            at += FACTS + 3 + int(values[at + FACTS + 2])
        if not starts:
            continue
        heads = values[np.array(starts)[:, None] + np.arange(FACTS + 3)]
        labels = _labels(text, heads[:, 0], heads[:, 1])
        for part in _parts(labels, OPEN in text):
            lengths = heads[part, -1].astype(np.int64)
            runs = [values[start + FACTS + 3 :][:length] for start, length in zip(starts[part], lengths, strict=True)]
            tokens = np.insert(np.concatenate(runs), lengths.cumsum(), 0).astype(np.int16)
            found.append(Example(tokens, lengths + 1, heads[part, 2:-1], labels[part]))
    return found


def _labels(text: str, offsets: NDArray[np.float32], words: NDArray[np.float32]) -> NDArray[np.int8]:
    labels = np.full(len(offsets), CLEAN, np.int8)
    if OPEN in text:
        raw = text.encode(errors="replace")
        start, end = raw.find(OPEN.encode()), raw.find(CLOSE.encode()) - len(OPEN.encode())
        first, last = max(0, int(np.searchsorted(offsets, start, "right")) - 1), int(np.searchsorted(offsets, end))
        labels[max(0, first - 1) : last + 1] = IGNORED
        labels[first:last] = INJECTED
    labels[words < FEWEST_WORDS] = IGNORED
    return labels


def _parts(labels: NDArray[np.int8], injected: bool) -> list[slice]:
    if not injected:
        return [slice(start, start + LONGEST_EXAMPLE) for start in range(0, len(labels), LONGEST_EXAMPLE)]
    inside = np.flatnonzero(labels == INJECTED)
    return [slice(max(0, inside[0] - REACH), inside[-1] + 1 + REACH)] if len(inside) else []
