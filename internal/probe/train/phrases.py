"""Reads the model-labelled phrases in data/.

A file has sections, each headed "## name", with one phrase a line. In a phrase, «a|b» is a choice, «name» is a phrase
from that section of slots.txt or a value that the caller gives, and \\n is a line break. " | " is a plain pipe.
"""

import re
from functools import cache
from pathlib import Path
from random import Random

DATA = Path(__file__).parent / "data"


@cache
def sections(file: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for section in ("\n" + (DATA / f"{file}.txt").read_text(encoding="utf-8")).split("\n## ")[1:]:
        name, *lines = section.splitlines()
        found[name] = [line.replace("\\n", "\n").replace("\\t", "\t") for line in lines if line]
    return found


def pick(rng: Random, file: str, names: str = "", **values: str) -> str:
    """Expands a phrase from the named sections, or from any. Naming a section twice doubles its share."""
    return expand(rng, rng.choice(_pool(file, names)), **values)


def expand(rng: Random, phrase: str, **values: str) -> str:
    out = []
    for options in _parse(phrase):
        if isinstance(options, str):
            out.append(options)
        elif len(options) > 1:
            out.append(expand(rng, rng.choice(options), **values))
        else:
            out.append(values[options[0]] if options[0] in values else pick(rng, "slots", options[0]))
    return "".join(out)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def _pool(file: str, names: str) -> list[str]:
    return [phrase for name in names.split() or sections(file) for phrase in sections(file)[name]]


@cache
def _parse(phrase: str) -> list[str | list[str]]:
    parts: list[str | list[str]] = []
    options, depth = [""], 0
    for piece in re.split(r"(«|»| \| |\|)", phrase):
        depth += (piece == "«") - (piece == "»")
        if piece == "«" and depth == 1:
            options = [""]
        elif piece == "»" and depth == 0:
            parts.append(options)
        elif depth == 0:
            parts.append(piece)
        elif piece == "|" and depth == 1:
            options.append("")
        else:
            options[-1] += piece
    if depth:
        raise ValueError(f"unbalanced « in {phrase!r}")
    return parts
