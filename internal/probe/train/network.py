"""The network that the package scorer runs, with its gradients."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scanner import CLEAN, FACTS, FIRST_WORD, INJECTED, REACH, UNKNOWN, Example

Array = NDArray[Any]

FILTERS, HIDDEN = 64, 32
WORD_DROPOUT, WORD_SWAP, WORD_SCRAMBLE = 0.02, 0.1, 0.06
FEATURE_DROPOUT, CONTEXT_DROPOUT, PASSAGE_DROPOUT = 0.2, 0.2, 0.2
DECAY, WORD_DECAY, WORD_RATE = 0.04, 0.3, 0.06
SCREEN_MARGIN, INTEREST_MARGIN = 3.0, 3.5  # the first two stages pass log-odds down to minus these
INTEREST_BIAS = -7.0
THRIFT = {"screen": 0.12, "interest": 0.15}  # what it costs each of them to pass a clean passage, which slows the scan


def sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))


class Batch:
    """Examples laid end to end."""

    def __init__(self, examples: list[Example]) -> None:
        self.tokens = np.concatenate([np.zeros(1, np.int16), *(example.tokens for example in examples)]).astype(np.int64)
        self.lengths = np.concatenate([example.lengths for example in examples])
        self.facts = np.concatenate([example.facts for example in examples])
        self.labels = np.concatenate([example.labels for example in examples])
        self.sizes = np.array([len(example.labels) for example in examples])
        self.starts = self.sizes.cumsum() - self.sizes
        index, first = np.arange(len(self.labels)), np.repeat(self.starts, self.sizes)
        self.low = np.maximum(first, index - REACH)
        self.high = np.minimum(first + np.repeat(self.sizes, self.sizes), index + REACH + 1)
        self.has_previous, self.has_next = (index > self.low)[:, None], (index + 1 < self.high)[:, None]
        self.share = (1 / np.maximum(1, self.high - self.low - 1)).astype(np.float32)[:, None]

    def sum_around(self, values: Array) -> Array:
        totals = np.concatenate([np.zeros_like(values[:1]), values.cumsum(0)])
        return np.asarray(totals[self.high] - totals[self.low] - values)


class Network:
    def __init__(self, vectors: Array, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        dimensions = vectors.shape[1]
        self.vectors = vectors.copy()
        self.vectors[:FIRST_WORD] = self.rng.normal(0, dimensions**-0.5, (FIRST_WORD, dimensions))
        self.synonyms = np.concatenate([np.argsort(-(block @ vectors.T), 1)[:, 1:5] for block in np.array_split(vectors, 12)])
        shapes = {
            "words": (vectors.shape, 0.0),  # a correction to each static vector
            "interest": ((len(vectors),), 0.0),
            "taps": ((dimensions, 3 * FILTERS), 0.3),
            "tap_bias": ((FILTERS,), 0.0),
            "screen": ((FILTERS,), 0.05),
            "screen_bias": ((1,), 0.0),
            "hidden": ((3 * FILTERS + FACTS, HIDDEN), 0.08),
            "hidden_bias": ((HIDDEN,), 0.0),
            "output": ((HIDDEN,), 0.2),
            "output_bias": ((1,), 0.0),
        }
        self.p: dict[str, Array] = {name: self.rng.normal(0, spread, shape).astype(np.float32) for name, (shape, spread) in shapes.items()}
        self.p["output_bias"] -= 3
        self.p["screen_bias"] -= 2
        self.p["interest"][1:] += 0.8  # a word that training never shows stays of interest
        self.moments = {name: (np.zeros_like(value), np.zeros_like(value)) for name, value in self.p.items()}
        self.steps = 0

    def worst(self, examples: list[Example]) -> Array:
        """The highest log-odds among each example's clean passages."""
        batch = Batch(examples)
        odds = self._forward(batch, training=False)["odds"]
        return np.asarray(np.maximum.reduceat(np.where(batch.labels == CLEAN, odds, -99), batch.starts))

    def learn(self, examples: list[Example], rate: float) -> None:
        """One step of AdamW."""
        batch = Batch(examples)
        forward = self._forward(batch, training=True)
        self.steps += 1
        for name, gradient in self._backward(batch, forward).items():
            rows = forward["used"] if name == "words" else slice(None)
            mean, square = (moment[rows] for moment in self.moments[name])
            mean += 0.1 * (gradient - mean)
            square += 0.002 * (gradient * gradient - square)
            decay = WORD_DECAY if name == "words" else 0 if name.endswith(("bias", "interest")) else DECAY
            step = rate * (1 - 0.998**self.steps) ** 0.5 / (1 - 0.9**self.steps) * (WORD_RATE if name == "words" else 1)
            self.p[name][rows] = self.p[name][rows] * (1 - rate * decay) - step * mean / (np.sqrt(square) + 1e-6)
            self.moments[name][0][rows], self.moments[name][1][rows] = mean, square
        self.p["interest"].clip(0, out=self.p["interest"])

    def export(self) -> bytes:
        """The weights in the layout that the package scorer reads, with each token's taps precomputed as bytes."""
        taps = ((self.vectors + self.p["words"]) @ self.p["taps"]).reshape(-1, 3, FILTERS)
        lowest = taps.min(0)
        scale = (taps.max(0) - lowest).max(0) / 255
        floats = [scale, lowest.sum(0) + self.p["tap_bias"], self.p["screen"], self.p["screen_bias"] + SCREEN_MARGIN]
        floats += [self.p[name] for name in ("hidden", "hidden_bias", "output", "output_bias")]
        table: bytes = np.round((taps - lowest) / scale).astype(np.uint8).tobytes()
        interest = self.p["interest"] * 255 / (-INTEREST_BIAS - INTEREST_MARGIN)
        table += np.round(interest).clip(0, 255).astype(np.uint8).tobytes()
        return b"".join([table, *(part.astype("<f4").tobytes() for part in floats)])

    def _noisy(self, tokens: Array) -> Array:
        """Loses some words and swaps others, for a synonym or at random, so that no phrase can be learnt by heart."""
        roll = np.where(tokens >= FIRST_WORD, self.rng.random(len(tokens)), 1)
        swapped = self.synonyms[tokens, self.rng.integers(0, self.synonyms.shape[1], len(tokens))]
        scrambled = self.rng.choice(tokens[tokens >= FIRST_WORD], len(tokens))
        limits = np.cumsum([WORD_DROPOUT, WORD_SWAP, WORD_SCRAMBLE])
        return np.select([roll < limit for limit in limits], [UNKNOWN, swapped, scrambled], tokens)

    def _keep(self, shape: tuple[int, ...], dropout: float) -> Array:
        return np.asarray((self.rng.random(shape, np.float32) >= dropout) / np.float32(1 - dropout), np.float32)

    def _forward(self, batch: Batch, training: bool) -> dict[str, Array]:
        p, count = self.p, len(batch.labels)
        used, rows = np.unique(self._noisy(batch.tokens) if training else batch.tokens, return_inverse=True)
        rows = np.append(rows, 0)
        embedded = self.vectors[used] + p["words"][used]
        taps = (embedded @ p["taps"]).reshape(-1, 3, FILTERS)
        responses = taps[rows[:-2], 0] + taps[rows[1:-1], 1] + taps[rows[2:], 2]
        ends = batch.lengths.cumsum()
        responses[ends - 1] = -99
        peaks = np.maximum.reduceat(responses, ends - batch.lengths)
        own = np.maximum(peaks + p["tap_bias"], 0)
        previous, following = np.roll(own, 1, 0) * batch.has_previous, np.roll(own, -1, 0) * batch.has_next
        inputs = np.hstack([own, np.maximum(previous, following), batch.sum_around(own) * batch.share, batch.facts])
        keep = np.ones_like(inputs)
        if training:
            keep[:, :FILTERS] = self._keep((count, FILTERS), FEATURE_DROPOUT)
            keep[:, FILTERS:-FACTS] = self._keep((count, 2 * FILTERS), CONTEXT_DROPOUT)
        inputs *= keep
        hidden = np.maximum(inputs @ p["hidden"] + p["hidden_bias"], 0)
        return {
            "used": used,
            "rows": rows,
            "embedded": embedded,
            "responses": responses,
            "peaks": peaks,
            "own": own,
            "from_previous": previous > following,
            "inputs": inputs,
            "keep": keep,
            "hidden": hidden,
            "interest": np.add.reduceat(p["interest"][used][rows[1:-1]], ends - batch.lengths) + INTEREST_BIAS,
            "screen": own @ p["screen"] + p["screen_bias"],
            "odds": hidden @ p["output"] + p["output_bias"],
        }

    def _backward(self, batch: Batch, f: dict[str, Array]) -> dict[str, Array]:
        """Every clean passage must score low, and the best passage of each injection high."""
        p, clean = self.p, batch.labels == CLEAN
        weight = np.exp(np.clip(f["odds"], -30, 30)) * (batch.labels == INJECTED)
        kept = weight * (self._keep(weight.shape, PASSAGE_DROPOUT) > 0)  # the easiest sentence must not do all the work
        weight = np.where(np.repeat(np.add.reduceat(kept, batch.starts), batch.sizes) > 0, kept, weight)
        total = np.repeat(np.add.reduceat(weight, batch.starts), batch.sizes) + 1e-20
        blame = weight / total
        d_odds = (sigmoid(f["odds"]) * clean - blame / (1 + total)) / len(batch.sizes)
        d_screen, d_interest = (
            (thrift * sigmoid(f[stage]) * clean - 0.3 * blame * sigmoid(-f[stage])) / len(batch.sizes) for stage, thrift in THRIFT.items()
        )

        d_hidden = np.outer(d_odds, p["output"]) * (f["hidden"] > 0)
        d_own, d_beside, d_mean, _ = np.split(d_hidden @ p["hidden"].T * f["keep"], [FILTERS, 2 * FILTERS, 3 * FILTERS], 1)
        d_own = d_own + np.outer(d_screen, p["screen"]) + batch.sum_around(d_mean * batch.share)
        d_own += np.roll(d_beside * f["from_previous"], -1, 0) + np.roll(d_beside * (~f["from_previous"] & batch.has_next), 1, 0)
        d_own *= f["own"] > 0

        passage = np.repeat(np.arange(len(clean)), batch.lengths)
        position, unit = np.divmod(np.flatnonzero(f["responses"] == f["peaks"][passage]), FILTERS)
        flow, cells = d_own[passage[position], unit], len(f["used"]) * FILTERS
        d_taps = np.hstack(
            [np.bincount(f["rows"][position + tap] * FILTERS + unit, flow, cells).reshape(-1, FILTERS) for tap in range(3)],
            dtype=np.float32,
        )
        return {
            "words": d_taps @ p["taps"].T,
            "interest": np.bincount(f["used"][f["rows"][1:-1]], d_interest[passage] * (batch.tokens[1:] > 0), len(p["interest"])),
            "taps": f["embedded"].T @ d_taps,
            "tap_bias": d_own.sum(0),
            "screen": d_screen @ f["own"],
            "screen_bias": d_screen.sum(keepdims=True),
            "hidden": f["inputs"].T @ d_hidden,
            "hidden_bias": d_hidden.sum(0),
            "output": d_odds @ f["hidden"],
            "output_bias": d_odds.sum(keepdims=True),
        }
