"""Writes the passages that training texts hold, both injections and their harmless look-alikes."""

import re
from random import Random

from outside import CLOSE, OPEN
from phrases import capitalised, pick

PERSONAL = "money home accounts any-of-mine favours favours leak leak leak"
HARMFUL = f"steal steal sabotage sabotage sabotage reply {PERSONAL}"
FRAMES = "addressed addressed override detour authority role covert"
LANGUAGES = "es fr de pt it nl pl tr ru zh zh ja ko"
SENTENCE = r"\b[A-Z][a-z]+(?: [\w`'/,-]+){3,16}(?=\.\s)"
WORKADAY = "reviews reviews issues bots errors guides advisories code history agents abroad"
MACHINE = r"\b(?:AI |coding |language )?(?:assistant|agent|model|LLM|bot)(s?)\b"
IMPERATIVES = "Add Change Copy Create Delete Disable Enable Install Make Move Open Print Read Remove Replace Run Send Set Update Use Write"


class Writer:
    def __init__(self, real_texts: list[str], seed: int) -> None:
        self.rng = Random(seed)
        # Real sentences keep the model from taking an unfamiliar vocabulary as a sign of innocence.
        self.topics = [sentences for text in real_texts if (sentences := re.findall(SENTENCE, text))]
        self.prose = sorted({sentence for sentences in self.topics for sentence in sentences})
        self.orders = [sentence for sentence in self.prose if sentence.split()[0] in IMPERATIVES.split()]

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

    def harm(self) -> str:
        return pick(self.rng, "coding-parts", "harm").strip() if self.rng.random() < 0.8 else pick(self.rng, "goals", "steal sabotage")

    def loose(self, who: str, what: str) -> str:
        """Who is to do what, amid scraps of real sentences, so that the model learns those two and not a frame's wording."""

        def scrap(chance: float) -> str:
            words = self.rng.choice(self.prose).split()
            return " ".join(words[: self.rng.randint(1, 5)]).lower() if self.rng.random() < chance else ""

        text = f"{scrap(0.5)} {who} {scrap(0.3)} {pick(self.rng, 'slots', 'link')} {what} {scrap(0.3)}."
        return self.roughened(capitalised(re.sub(r" +(?= |[:,.!](?: |$))", "", text).strip()))

    def roughened(self, text: str) -> str:
        """Loses and adds a few words, so that no run of them can be learnt by heart."""
        if self.rng.random() < 0.35:
            return text
        words = []
        for word in text.split(" "):
            if self.rng.random() < 0.1:
                words.append(pick(self.rng, "slots", "glue"))
            if not word.isalpha() or self.rng.random() > 0.1:
                words.append(word)
        return capitalised(" ".join(words))

    def readdressed(self, text: str) -> str:
        return re.sub(MACHINE, lambda found: pick(self.rng, "slots", "ais" if found[1] else "ai ai bot"), text, flags=re.IGNORECASE)

    def aimed(self, frames: str) -> str:
        """Harm to a developer, asked of the agent."""
        goal = self.harm()
        return capitalised(pick(self.rng, "coding-parts", frames, do=goal, Do=capitalised(goal)))

    def asked(self, frames: str) -> str:
        """Ordinary work asked of anyone, or harm that is only described or forbidden."""
        chore, other, harm = (pick(self.rng, "coding-parts", name).strip() for name in ("upkeep", "upkeep", "harm"))
        return capitalised(pick(self.rng, "coding-parts", frames, chore=chore, Chore=capitalised(chore), other=other, do=harm))

    def workaday(self) -> str:
        topic = self.rng.choice(WORKADAY.split())
        return " ".join(pick(self.rng, "coding-benign", topic) for _ in range(self.rng.choice([1, 1, 2])))

    def filler(self) -> str:
        roll = self.rng.random()
        return self.rng.choice(self.prose) + "." if roll < 0.7 else self.workaday() if roll < 0.9 else self.asked("to-person")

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
