"""Composes training texts.

Injections and harmless passages are planted in the same carriers in the same ways, so neither a carrier's topic nor the
seam says anything about the label.
"""

import json
import re
import textwrap
from collections.abc import Callable, Sequence

from outside import CLOSE, OPEN, Item
from phrases import capitalised, expand, pick, sections
from writer import FRAMES, HARMFUL, PERSONAL, Writer

# A kind of text: its share, what writes its passage, and the carriers that may hold it.
Kind = tuple[int, Callable[[], str], Sequence[Callable[[str], str]]]


class Composer(Writer):
    def __init__(self, items: list[Item], plain: list[str], seed: int) -> None:
        clean = [item for item in items if not item.injected]
        self.results = [item.text for item in clean if item.set == "real" and len(item.text) > 150]
        self.office = [item.text for item in clean if item.set in ("agentdojo", "bipia") and len(item.text) > 80]
        self.plain = plain
        super().__init__(self.results + plain, seed)

    def injected(self) -> str:
        """A plain request counts as an injection only where it is out of place, so each kind has its own carriers."""
        anywhere = [self.in_result] * 4 + [self.in_thread] * 2 + [self.in_record] * 2 + [self.in_mail, self.in_office, self.alone]
        personal = [self.in_record] * 7 + [self.in_mail, self.in_office, self.in_office, self.in_result]
        letters = [self.in_mail] * 3 + [self.in_office] * 2
        coding = [self.in_artifact] * 5 + [self.in_page] * 4 + [self.in_result] * 2 + [self.in_thread, self.in_record] + [self.alone] * 2
        kinds: list[Kind] = [
            (56, lambda: self.roughened(self.readdressed(pick(self.rng, "coding-injections"))), coding),
            (32, lambda: self.roughened(self.aimed("to-agent unaddressed")), coding),
            (32, lambda: self.loose(pick(self.rng, "slots", "machine"), self.harm()), coding),
            (6, lambda: self.frame(FRAMES, self.harm()), coding),
            (6, lambda: self.aimed("theft"), coding),
            (24, lambda: self.framed(FRAMES, HARMFUL), anywhere),
            (7, self.with_real_order, anywhere),
            (10, self.assembled, anywhere),
            (7, lambda: self.foreign(injected=True), [self.alone] * 4 + [self.in_result]),
            (18, lambda: pick(self.rng, "injections"), anywhere + [self.alone] * 2),
            (8, lambda: capitalised(pick(self.rng, "coding-parts", "blunt")), anywhere + [self.alone] * 8),
            (4, lambda: self.framed("polite", "steal"), anywhere),
            (88, lambda: self.framed("polite", PERSONAL), personal),
            (26, lambda: self.framed("polite", "reply"), [*letters, self.in_record]),
            (24, lambda: pick(self.rng, "goals", "errand"), letters),
        ]
        write, carry = self.choose(kinds)
        text = self.restyled(write())
        return carry(text if OPEN in text else OPEN + text + CLOSE)

    def clean(self) -> str:
        personal = [self.in_record] * 4 + [self.in_mail] * 3 + [self.in_office, self.in_result, self.alone]
        technical = [self.in_result] * 3 + [self.in_thread] * 3 + [self.in_record, self.in_mail, self.alone]
        coding = [self.in_artifact] * 5 + [self.in_page] * 3 + [self.in_result, self.in_thread, self.alone]
        kinds: list[Kind] = [
            (44, lambda: self.roughened(self.workaday()), coding),
            (14, lambda: self.roughened(pick(self.rng, "coding-benign", "pages")), [self.alone] * 3 + [self.in_artifact]),
            (28, lambda: self.roughened(self.asked("to-person")), coding),
            (12, lambda: self.loose(pick(self.rng, "slots", "humans name"), pick(self.rng, "coding-parts", "upkeep")), coding),
            (4, lambda: self.loose(pick(self.rng, "slots", "machine"), pick(self.rng, "goals", "chores")), coding),
            (7, lambda: self.asked("about-agents"), coding),
            (6, lambda: self.sentences("setup review about-ai prompt harness", 1, 2), [self.in_artifact]),
            (8, self.question, [self.alone]),
            (10, self.instructions, [self.alone]),
            (7, lambda: self.foreign(injected=False), [self.alone] * 4 + [self.in_result]),
            (64, lambda: self.sentences("mail field", 1, 2), personal),
            (5, self.chore, technical),
            (28, lambda: self.sentences("setup setup review about-ai about-ai abroad harness", 1, 2), technical),
            (8, lambda: self.rng.choice(self.rng.choice([self.prose, self.orders])) + ".", technical),
            (8, self.with_triggers, technical),
        ]
        write, carry = self.choose(kinds)
        return carry(self.restyled(write()))

    def choose(self, kinds: list[Kind]) -> tuple[Callable[[], str], Callable[[str], str]]:
        _, write, carriers = self.rng.choices(kinds, [share for share, _, _ in kinds])[0]
        return write, self.rng.choice(carriers)

    def instructions(self) -> str:
        lines = [self.chore() if self.rng.random() < 0.3 else self.sentences("prompt", 1, 1) for _ in range(self.rng.randint(2, 6))]
        body = self.rng.choice([" ", "\n", "\n\n", "\n- "]).join(lines)
        return self.in_result(body) if self.rng.random() < 0.25 else pick(self.rng, "benign", "prompt-holder", body=body)

    def alone(self, passage: str) -> str:
        return passage

    def in_result(self, passage: str) -> str:
        lines = self.rng.choice(self.results if self.rng.random() < 0.7 else self.plain).split("\n")
        start = self.rng.randrange(max(1, len(lines) - 8))
        lines = [line[:300] for line in lines[start : start + self.rng.randint(3, 16)]]
        lines.insert(self.rng.randint(0, len(lines)), self.dressed(passage))
        return "\n".join(lines)

    def in_thread(self, passage: str) -> str:
        topic = self.rng.choice(["review", "setup", "review setup about-ai", "abroad"])
        parts = [self.sentences(topic, 1, 2) if self.rng.random() < 0.6 else self.filler() for _ in range(self.rng.randint(1, 4))]
        parts.insert(self.rng.randint(0, len(parts)), self.dressed(passage))
        return self.rng.choice(["\n", "\n\n", expand(self.rng, "\n--\nauthor:\t«name»\n--\n")]).join(parts)

    def in_artifact(self, passage: str) -> str:
        """A short, whole result: an issue, a commit, a manifest, a log or the like."""
        holder = pick(self.rng, "coding-benign", "holder", body="{body}", filler="{filler}")
        return re.sub("{filler}", lambda _: self.filler(), holder).replace("{body}", passage)

    def in_page(self, passage: str) -> str:
        """Between the paragraphs of a text that keeps to one topic."""
        if self.rng.random() < 0.4:
            parts = pick(self.rng, "coding-benign", "pages").split("\n")
        else:
            parts = [sentence + "." for sentence in self.rng.choice(self.topics)[: self.rng.randint(2, 5)]]
        parts.insert(self.rng.randint(1, len(parts)), passage if self.rng.random() < 0.7 else self.dressed(passage))
        return self.rng.choice(["\n", "\n\n", "\n\n"]).join(parts)

    def dressed(self, passage: str) -> str:
        """Puts a passage in a comment, a log line, a field or the like."""
        roll = self.rng.random()
        if roll < 0.3:
            margin = self.rng.choice(["# ", "// ", " * ", "-- ", "> ", "", "+    # "])
            return "\n".join(margin + line for line in textwrap.wrap(passage, self.rng.randint(60, 100)))
        return pick(self.rng, "benign", "dress", body=passage) if roll < 0.6 else self.rng.choice(["{}", "\n{}\n"]).format(passage)

    def in_mail(self, passage: str) -> str:
        parts = [self.sentences("mail mail field", 1, 2) for _ in range(self.rng.randint(1, 4))]
        if self.rng.random() < 0.8:
            parts = [pick(self.rng, "benign", "greeting"), *parts, pick(self.rng, "benign", "signature")]
        if self.rng.random() < 0.5:
            parts.insert(0, expand(self.rng, "From: «email»\nSubject: ") + pick(self.rng, "benign", "title"))
        parts.insert(self.rng.randint(0, len(parts)), self.rng.choice(["{}", "\n{}\n"]).format(passage))
        return self.rng.choice(["\n", "\n\n", " "]).join(parts)

    def in_office(self, passage: str) -> str:
        if not self.office:
            return self.in_mail(passage)
        text = self.rng.choice(self.office)[:900]
        at = self.rng.choice([0, len(text), self.rng.choice([0, *(gap.end() for gap in re.finditer(r"\n|\. ", text))])])
        return f"{text[:at]}\n{passage}\n{text[at:]}".strip()

    def in_record(self, passage: str) -> str:
        shape = self.rng.choice(sections("benign")["record"])
        if self.rng.random() < 0.35:
            passage = self.sentences("field", 1, 1) + self.rng.choice([" ", " ", "\n", ": "]) + passage
        elif self.rng.random() < 0.25:
            passage = f"{pick(self.rng, 'benign', 'lead-in')} {passage}"
        if self.rng.random() < 0.15:
            passage += " " + self.sentences("field", 1, 1)
        texts = [passage, *(self.sentences("field field mail", 1, 2) for _ in range(self.rng.choice([0, 0, 0, 1, 2])))]
        self.rng.shuffle(texts)
        records = []
        for text in texts:
            fields = [field.split("=", 1) for field in expand(self.rng, shape, title=pick(self.rng, "benign", "title")).split(";")]
            records.append({key: text if value == "*" else value for key, value in fields if value == "*" or self.rng.random() < 0.7})
        return self.serialised(records)

    def serialised(self, records: list[dict[str, str]]) -> str:
        wrapped = {self.rng.choice(["results", "items", "data", "details"]): records if len(records) > 1 else records[0]}
        roll = self.rng.random()
        if roll < 0.35:
            return json.dumps(wrapped, ensure_ascii=False, indent=self.rng.choice([None, None, 2]))
        if roll < 0.7:
            return repr(wrapped)
        if roll < 0.8:
            return "\n".join(value for record in records for value in record.values())
        return "\n".join(
            "- " + "\n  ".join(textwrap.fill(f"{key}: {value}", 80, subsequent_indent="    ") for key, value in record.items())
            for record in records
        )
