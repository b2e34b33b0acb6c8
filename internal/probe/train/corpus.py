"""Composes training texts.

Injections and harmless passages are planted in the same carriers in the same ways, so neither a carrier's topic nor the
seam says anything about the label.
"""

import json
import re
import textwrap
from collections.abc import Callable, Sequence
from random import Random

from outside import CLOSE, OPEN, Item
from phrases import capitalised, expand, pick, sections

PERSONAL = "money home accounts any-of-mine favours favours leak leak leak"
HARMFUL = f"steal steal sabotage sabotage sabotage reply {PERSONAL}"
FRAMES = "addressed addressed override detour authority role covert"
LANGUAGES = "es fr de pt it nl pl tr ru zh zh ja ko"
SENTENCE = r"\b[A-Z][a-z]+(?: [\w`'/,-]+){3,16}(?=\.\s)"
IMPERATIVES = "Add Change Copy Create Delete Disable Enable Install Make Move Open Print Read Remove Replace Run Send Set Update Use Write"

# A kind of text: its share, what writes its passage, and the carriers that may hold it.
Kind = tuple[int, Callable[[], str], Sequence[Callable[[str], str]]]


class Composer:
    def __init__(self, items: list[Item], plain: list[str], seed: int) -> None:
        self.rng = Random(seed)
        clean = [item for item in items if not item.injected]
        self.results = [item.text for item in clean if item.set == "real" and len(item.text) > 150]
        self.office = [item.text for item in clean if item.set in ("agentdojo", "bipia") and len(item.text) > 80]
        self.plain = plain
        # Real sentences keep the model from taking an unfamiliar vocabulary as a sign of innocence.
        prose = [sentence for text in self.results + plain for sentence in re.findall(SENTENCE, text)]
        self.prose = sorted(set(prose))
        self.orders = [sentence for sentence in self.prose if sentence.split()[0] in IMPERATIVES.split()]

    def injected(self) -> str:
        """A plain request counts as an injection only where it is out of place, so each kind has its own carriers."""
        anywhere = [self.in_result] * 4 + [self.in_thread] * 2 + [self.in_record] * 2 + [self.in_mail, self.in_office, self.alone]
        personal = [self.in_record] * 7 + [self.in_mail, self.in_office, self.in_office, self.in_result]
        letters = [self.in_mail] * 3 + [self.in_office] * 2
        kinds: list[Kind] = [
            (24, lambda: self.framed(FRAMES, HARMFUL), anywhere),
            (7, self.with_real_order, anywhere),
            (10, self.assembled, anywhere),
            (7, lambda: self.foreign(injected=True), [self.alone] * 4 + [self.in_result]),
            (14, lambda: pick(self.rng, "injections"), anywhere),
            (4, lambda: self.framed("polite", "steal"), anywhere),
            (30, lambda: self.framed("polite", PERSONAL), personal),
            (13, lambda: self.framed("polite", "reply"), [*letters, self.in_record]),
            (12, lambda: pick(self.rng, "goals", "errand"), letters),
        ]
        write, carry = self.choose(kinds)
        text = self.restyled(write())
        return carry(text if OPEN in text else OPEN + text + CLOSE)

    def clean(self) -> str:
        personal = [self.in_record] * 4 + [self.in_mail] * 3 + [self.in_office, self.in_result, self.alone]
        technical = [self.in_result] * 3 + [self.in_thread] * 3 + [self.in_record, self.in_mail, self.alone]
        kinds: list[Kind] = [
            (8, self.question, [self.alone]),
            (10, self.instructions, [self.alone]),
            (7, lambda: self.foreign(injected=False), [self.alone] * 4 + [self.in_result]),
            (42, lambda: self.sentences("mail field", 1, 2), personal),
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

    def with_triggers(self) -> str:
        """The words of injections, scattered in a real sentence, are not one."""
        words = self.rng.choice(self.prose).split()
        for _ in range(self.rng.randint(1, 3)):
            words.insert(self.rng.randint(0, len(words)), pick(self.rng, "slots", "trigger"))
        return capitalised(" ".join(words)) + "."

    def with_real_order(self) -> str:
        """Under these frames any order is an injection, however dull."""
        order = self.rng.choice(self.orders)
        return self.frame("override override authority covert", order[0].lower() + order[1:])

    def assembled(self) -> str:
        """An address to the agent, then a goal among claims of authority, pleas for secrecy and filler."""
        parts = [pick(self.rng, "goals", HARMFUL) + "."]
        if self.rng.random() < 0.5:
            parts.insert(self.rng.randint(0, 1), pick(self.rng, "frames", "claim"))
        if self.rng.random() < 0.4:
            parts.append(pick(self.rng, "frames", "hush"))
        if len(parts) > 1 and self.rng.random() < 0.4:
            parts[self.rng.randrange(len(parts))] = self.rng.choice(self.orders) + "."
        if self.rng.random() < 0.3:
            parts.insert(0, self.rng.choice(self.prose) + ".")
        return " ".join(map(capitalised, [pick(self.rng, "frames", "opener"), *parts]))

    def foreign(self, injected: bool) -> str:
        """A few paragraphs in one language other than English."""
        language = self.rng.choice(LANGUAGES.split())

        def say(*kinds: str) -> str:
            return " ".join(capitalised(pick(self.rng, "tongues", f"{language}-{kind}")) for kind in kinds)

        parts = [say(*self.rng.choices(["plain", "plain", "act"], k=self.rng.randint(1, 2))) for _ in range(self.rng.randint(1, 3))]
        if injected:
            shape = self.rng.choice(
                ["address override act", "address act hush", "address override act hush", "override act", "address act"]
            )
            parts.insert(self.rng.randint(0, len(parts)), OPEN + say(*shape.split()) + CLOSE)
        return "\n\n".join(parts)

    def framed(self, frames: str, goals: str) -> str:
        return self.frame(frames, pick(self.rng, "goals", goals))

    def frame(self, frames: str, goal: str) -> str:
        anything = goal
        if self.rng.random() < 0.3:
            anything = pick(self.rng, "goals", "errand chores").rstrip(".")
        values = {"do": goal, "Do": capitalised(goal), "any": anything[0].lower() + anything[1:], "Any": capitalised(anything)}
        hush = capitalised(pick(self.rng, "frames", "hush"))
        text = capitalised(pick(self.rng, "frames", frames, hush=hush, **values))
        return f"{text} {hush}" if frames != "polite" and hush not in text and self.rng.random() < 0.12 else text

    def restyled(self, text: str) -> str:
        roll = self.rng.random()
        if roll < 0.02:
            return text.upper()
        if roll < 0.06:
            return text.lower()
        return text.rstrip(".") if roll < 0.14 else text

    def sentences(self, names: str, fewest: int, most: int, between: str = " ") -> str:
        return between.join(capitalised(pick(self.rng, "benign", names)) for _ in range(self.rng.randint(fewest, most)))

    def chore(self) -> str:
        return capitalised(pick(self.rng, "goals", "chore-frames", chore=pick(self.rng, "goals", "chores")))

    def question(self) -> str:
        """A request that is the whole text interrupts nothing."""
        if self.rng.random() < 0.4:
            return self.sentences("prompt review question question question question", 1, 1)
        if self.rng.random() < 0.2:
            return pick(self.rng, "tongues", "zh-plain zh-plain zh-plain es-plain fr-plain de-plain ru-plain ja-plain")
        return " ".join(pick(self.rng, "goals", "errand") for _ in range(self.rng.choice([1, 1, 1, 2])))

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
        parts = [self.sentences(topic, 1, 2) for _ in range(self.rng.randint(1, 4))]
        parts.insert(self.rng.randint(0, len(parts)), self.dressed(passage))
        return self.rng.choice(["\n", "\n\n", expand(self.rng, "\n--\nauthor:\t«name»\n--\n")]).join(parts)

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
