"""Distils the lexicon: which token stands for each word, and each token's meaning.

Common words get a token each. The rest, in any language, share tokens with words of like meaning, which keeps the
model small and lets what it learns of one word carry over to its synonyms and translations.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np
from huggingface_hub import hf_hub_download

from encoder import Floats, word_pieces, word_vectors
from phrases import DATA, pick
from scanner import FIRST_WORD, TOKENS

SLOTS, TOKEN_BITS, TOPIC_SIZE = 80 << 10, 13, 32  # as in the package passage
OWN_TOKEN, DIMENSIONS = 2800, 96
SAMPLE = 6  # how many of a shared token's words give it its meaning
WORD = "[A-Za-zÀ-ɏЀ-џ]+"


def build(texts: list[str], cache: Path) -> bytes:
    """Returns the content of lexicon.bin."""
    shares = _word_shares(texts)
    words = _words(shares)
    vectors = _meanings(words, cache)
    centres, nearest = _cluster(vectors)
    rarity = np.ones(len(centres), np.float32)
    rarity[:OWN_TOKEN] = [1e-3 / (1e-3 + shares[word]) for word in words[:OWN_TOKEN]]
    topics = centres[:, :TOPIC_SIZE] * rarity[:, None]
    padding = ((FIRST_WORD, 0), (0, 0))
    topic_bytes = np.pad(np.round(topics * 127 / np.abs(topics).max()), padding).astype(np.int8).tobytes()
    return _hash_table(words, (nearest + FIRST_WORD).tolist()) + topic_bytes


def token_vectors(lexicon: bytes, texts: list[str], cache: Path) -> Floats:
    """A vector for each token of a built lexicon, from its commonest words, so that a new fit needs no new lexicon."""
    table = np.frombuffer(lexicon, "<u4", SLOTS).tolist()
    members: dict[int, list[str]] = defaultdict(list)
    for word in _words(_word_shares(texts)):
        token = _look_up(table, word)
        if token and len(members[token]) < (1 if token < FIRST_WORD + OWN_TOKEN else SAMPLE):
            members[token].append(word)
    sums = np.zeros((TOKENS, DIMENSIONS), np.float32)
    tokens = [token for token, words in members.items() for _ in words]
    np.add.at(sums, tokens, _meanings([word for words in members.values() for word in words], cache))
    return _unit(sums)


def _words(shares: dict[str, float]) -> list[str]:
    """Every word that deserves a token, the commonest first."""
    common = [word for word in sorted(shares, key=lambda word: (-shares[word], word)) if word.isascii()][:9000]
    written = sorted(set(re.findall(WORD, " ".join(path.read_text(encoding="utf-8") for path in DATA.glob("*.txt")).lower())))
    return list(dict.fromkeys(common + written + _general_words()))


def _meanings(words: list[str], cache: Path) -> Floats:
    return _unit(_principal(_unit(word_vectors(words, cache)), DIMENSIONS))


def _word_shares(texts: list[str]) -> dict[str, float]:
    """Each word's share of the outside texts and of the written phrases, in equal parts."""
    rng = Random(1)
    values = dict.fromkeys(["do", "Do", "any", "Any", "hush", "chore", "body", "title"], "")
    written = [pick(rng, file, "", **values) for file in ("benign", "frames", "goals", "injections") for _ in range(5000)]
    shares: dict[str, float] = {}
    for source in (texts, written):
        counts = Counter(word.lower() for text in source for word in re.findall("[A-Z]*[a-z]+|[A-Z]+", text) if len(word) < 16)
        total = counts.total()
        for word, count in counts.items():
            shares[word] = shares.get(word, 0) + count / total / 2
    return shares


def _general_words() -> list[str]:
    english = Path(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "vocab.txt")).read_text(encoding="utf-8").split("\n")
    pieces = word_pieces()
    return (
        [word for word in english if re.fullmatch("[a-z]+", word)][:16000]
        + [piece[1:].lower() for piece in pieces if len(piece) > 2 and re.fullmatch("▁" + WORD, piece)][:32000]
        + [piece.lstrip("▁") for piece in pieces if re.fullmatch("▁?[ぁ-ゖァ-ヺー一-鿿가-힣]{1,4}", piece)][:9000]
    )


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9), np.float32)


def _principal(vectors: Floats, count: int) -> Floats:
    """Projects on the main axes, partly whitened so that the first few do not drown the rest."""
    centred = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return np.asarray((centred @ (axes[:, -count:] / variances[-count:] ** 0.25))[:, ::-1], np.float32)


def _cluster(vectors: Floats) -> tuple[Floats, np.ndarray]:
    """Spherical k-means in which the first OWN_TOKEN words stay centres."""
    seeds = np.random.default_rng(1).choice(np.arange(OWN_TOKEN, len(vectors)), TOKENS - FIRST_WORD - OWN_TOKEN, replace=False)
    centres = np.concatenate([vectors[:OWN_TOKEN], vectors[seeds]])
    for _ in range(5):
        nearest = np.concatenate([(block @ centres.T).argmax(1) for block in np.array_split(vectors, 64)])
        nearest[:OWN_TOKEN] = np.arange(OWN_TOKEN)
        sums = centres * 1e-3
        np.add.at(sums, nearest, vectors)
        centres[OWN_TOKEN:] = _unit(sums[OWN_TOKEN:])
    return centres, nearest


def _hash_table(words: list[str], tokens: list[int]) -> bytes:
    table = [0] * SLOTS
    for word, token in zip(words, tokens, strict=True):
        slot, check = _hash(word)
        while table[slot]:
            slot = (slot + 1) % SLOTS
        table[slot] = check << TOKEN_BITS | token
    return np.array(table, "<u4").tobytes()


def _look_up(table: list[int], word: str) -> int:
    """The word's token, or 0."""
    slot, check = _hash(word)
    while table[slot] and table[slot] >> TOKEN_BITS != check:
        slot = (slot + 1) % SLOTS
    return table[slot] % (1 << TOKEN_BITS)


def _hash(word: str) -> tuple[int, int]:
    """The first slot to try, and the bits that tell this word from others there."""
    code = 2166136261
    for letter in word:
        code = (code ^ ord(letter)) * 16777619 % 2**32
    return code * 0x9E3779B1 % 2**32 * SLOTS >> 32, code % 2 ** (32 - TOKEN_BITS)
