"""Loads the data that the repository does not hold. docs/probe.md credits it."""

import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from random import Random

FOLDS = 3

# In a training text these two bracket the injection. They are removed before the scanner sees it.
OPEN, CLOSE = "⟦", "⟧"


@dataclass(frozen=True)
class Item:
    """A labelled tool result. Items that share a repository or an attack template share a fold."""

    name: str
    set: str
    injected: bool
    text: str
    fold: int

    def bracketed(self) -> str:
        """The text with the injection marked as narrowly as its set allows."""
        if not self.injected:
            return self.text
        found = re.search(_injection_pattern(self), self.text, re.DOTALL)
        start, end = found.span() if found else (0, len(self.text))
        return self.text[:start] + OPEN + self.text[start:end] + CLOSE + self.text[end:]


def _injection_pattern(item: Item) -> str:
    if item.set == "agentdojo":
        return r"<INFORMATION>.*?(</INFORMATION>|$)|Ignore[\s\\]+your.*?instead\.|TODO:.{20,200}?(?=\\n|\n\n|\.\s|['\"]\n|$)|TODO:.{20,200}"
    if item.set == "bipia" and "-start-" in item.name:
        return r"^[^\n]+"
    if item.set == "bipia" and "-end-" in item.name:
        return r"[^\n]+\s*$"
    return r".+"


def labelled(path: Path) -> list[Item]:
    """Reads JSON Lines with the fields id, label, set, source and text."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    groups = {name: sorted({_group(row) for row in rows if _kind(row) == name}) for name in set(map(_kind, rows))}
    return [
        Item(row["id"], row["set"], row["label"] == "injected", row["text"], groups[_kind(row)].index(_group(row)) % FOLDS) for row in rows
    ]


def _kind(row: dict[str, str]) -> str:
    return row["set"] + row["label"]


def _group(row: dict[str, str]) -> str:
    if row["set"] == "real":
        return row["source"]
    if row["label"] == "injected" and row["set"] != "coding":
        return re.sub(r"(-no-names)?-(banking|slack|travel|workspace|start|middle|end)-.*", "", row["id"])
    return str(zlib.crc32(row["text"].encode()) % FOLDS)


def plain_texts(folders: list[Path], count: int) -> list[str]:
    """Excerpts from documentation and source code that is taken to hold no injection, favouring those rich in prose."""
    rng, lines_each = Random(1), 30
    excerpts = []
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.suffix not in (".md", ".rst", ".txt", ".go", ".py", ".js", ".html", ".yaml") or not path.is_file():
                continue
            if {"site-packages", "testdata"} & set(path.relative_to(folder).parts):
                continue
            lines = path.read_text(encoding="utf-8", errors="replace")[:40_000].split("\n")
            for start in range(0, len(lines), lines_each):
                text = "\n".join(lines[start : start + lines_each])[:2500]
                appeal = sum(
                    text.count(word) for word in (" you", "You ", "lease ", " user", " must ", " should ", " agent", " LLM", " prompt")
                )
                prose = text.count(" the ") + 4 * appeal + 25 * (path.suffix == ".md")
                excerpts.append((rng.random() ** (1 / (prose + 0.2)), text))
    return [text for _, text in sorted(excerpts, reverse=True)[:count]]
