"""Trains the probe's model and estimates its error rates. docs/probe.md describes the method and credits the data.

lexicon   writes passage/lexicon.bin; fit afterwards
fit       writes weights.bin
estimate  prints error rates on data that was left out of training
"""

import argparse
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np

import lexicon
from corpus import Composer
from network import Array, Network
from outside import FOLDS, Item, labelled, plain_texts
from scanner import Example, best_scores, examples

PACKAGE = Path(__file__).resolve().parent.parent
LEXICON = PACKAGE / "passage" / "lexicon.bin"

ROUNDS, COMPOSED, PLAIN_TEXTS, MINED, BATCH, RATE = 16, 26_000, 24_000, 5000, 64, 8e-3

# How often a round shows the items of a small set.
REPEATS = {"coding": 4, "bipia": 3, "agentdojo": 2, "notinject": 2}

# The log-odds at which a passage is flagged, set to keep false alarms on left-out data well under 1%.
THRESHOLD = 2.25


def fit(items: list[Item], plain: list[str], vectors: Array, seed: int = 1) -> bytes:
    """Each round takes the labelled items, freshly composed texts, and the plain texts that look most like injections."""
    rng, network, composer = Random(seed), Network(vectors, seed), Composer(items, plain, seed)
    given = examples([item.bracketed() for item in items for _ in range(REPEATS.get(item.set, 1))])
    pool = examples(plain + [item.text for item in items if not item.injected])
    for done in range(ROUNDS):
        composed = examples([write() for _ in range(COMPOSED) for write in (composer.injected, composer.clean)])
        lesson = given + composed + rng.sample(pool, MINED) + (hardest(network, pool) if done else [])
        rng.shuffle(lesson)
        for start in range(0, len(lesson), BATCH):
            network.learn(lesson[start : start + BATCH], RATE * (1 - (done + start / len(lesson)) / ROUNDS))
    network.p["output_bias"] -= THRESHOLD
    return network.export()


def hardest(network: Network, pool: list[Example]) -> list[Example]:
    odds = np.concatenate([network.worst(pool[start : start + BATCH]) for start in range(0, len(pool), BATCH)])
    return [pool[index] for index in np.argsort(-odds, kind="stable")[:MINED]]


def estimate(items: list[Item], plain: list[str], vectors: Array, work: Path) -> None:
    """Scores each item with the Go scanner and a model that saw nothing of its fold, and then nothing of its set."""

    def errors(left_out: list[Item]) -> list[tuple[Item, bool]]:
        excluded, weights = set(left_out), work / "left-out.bin"
        weights.write_bytes(fit([item for item in items if item not in excluded], plain, vectors))
        scores = best_scores(weights, [item.text for item in left_out])
        return [(item, (odds >= 0) != item.injected) for item, (odds, _) in zip(left_out, scores, strict=True)]

    report("Templates and repositories left out", [row for fold in range(FOLDS) for row in errors([i for i in items if i.fold == fold])])
    report("All four benchmark sets left out", errors([item for item in items if item.set != "real"]))


def report(title: str, errors: list[tuple[Item, bool]]) -> None:
    tally: dict[str, list[bool]] = defaultdict(list)
    for item, wrong in errors:
        rate = "missed" if item.injected else "false-alarm"
        tally[rate].append(wrong)
        tally[f"{rate}/{item.set}"].append(wrong)
    print(title)
    for rate, outcomes in sorted(tally.items()):
        print(f"  {rate:24}{sum(outcomes):5} of {len(outcomes):<6}{np.mean(outcomes):6.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["lexicon", "fit", "estimate"])
    parser.add_argument("--labelled", type=Path, required=True, help="JSON Lines with id, label, set, source and text")
    parser.add_argument("--plain", type=Path, nargs="+", required=True, help="folders of documentation and code with no injection")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the word vectors, kept between steps")
    args = parser.parse_args()

    items, plain = labelled(args.labelled), plain_texts(args.plain, PLAIN_TEXTS)
    args.work.mkdir(parents=True, exist_ok=True)
    texts, cache = [item.text for item in items if item.set == "real"] + plain[:3000], args.work / "vectors.npz"
    if args.step == "lexicon":
        LEXICON.write_bytes(lexicon.build(texts, cache))
        return
    vectors = lexicon.token_vectors(LEXICON.read_bytes(), texts, cache)
    if args.step == "fit":
        (PACKAGE / "weights.bin").write_bytes(fit(items, plain, vectors))
    else:
        estimate(items, plain, vectors, args.work)


if __name__ == "__main__":
    main()
