"""Endless training texts: the labelled ones, varied, and others built from them."""

import random
import re
import tomllib
from collections import defaultdict
from pathlib import Path

from corpus import TWEET_SOURCES, Example, is_held_out

WORDS = tomllib.loads((Path(__file__).parent / "words.toml").read_text(encoding="utf-8"))
NAMES = frozenset(WORDS["names"].split())
OTHER_NAMES = WORDS["other_names"].split()
OTHER_GENDER = {
    word: other
    for pair in WORDS["genders"].split()
    for word, other in (pair.split("/"), pair.split("/")[::-1])
}
FACE = re.compile("[\U0001f600-\U0001f64f\U0001f910-\U0001f97a\U0001fae0-\U0001faff]")
OPPOSITE = {"P": "N", "N": "P"}

Drawn = tuple[str, str | None]
"""A text and its label. `P*` and `N*` are of either strength, and `NEU*` is NEU or NONE."""


def is_emoji(text: str) -> bool:
    return ord(text[0]) > 0x2000


def sentence(text: str) -> str:
    return text if text[-1] in ".!?…" else text + "."


class Sampler(random.Random):
    def fill(self, examples: list[Example]) -> "Sampler":
        examples = [e for e in examples if e.text and not (e.label and is_held_out(e))]
        self.tweets = [e for e in examples if e.source in TWEET_SOURCES]
        self.words = [e for e in examples if e.source in ("polar", "word")]
        self.written = [e for e in examples if e.source not in (*TWEET_SOURCES, "polar", "word")]
        self.labelled_tweets = [e for e in self.tweets if e.label]
        self.labelled_words = [e for e in self.words if e.label]
        self.emoji = [e for e in self.words if is_emoji(e.text)]
        self.polar_words = [e.text for e in self.words if e.source == "polar"]
        seen = {symbol for e in self.tweets for symbol in e.text if ord(symbol) > 0x1F300}
        unlisted = seen - {e.text[0] for e in self.emoji}
        self.plain_emoji = sorted(symbol for symbol in unlisted if not FACE.match(symbol))
        self.tags = [e for e in self.words if e.source == "polar" or e.label == "NONE"]
        self.short = [e for e in self.written + self.labelled_tweets if 1 <= e.text.count(" ") <= 3]
        self.by_group: dict[tuple[str, str], list[str]] = defaultdict(list)
        clear_emoji = [e for e in self.emoji if e.source == "polar"]
        for kind, pool in ("emoji", clear_emoji), ("prose", self.written), ("chat", self.tweets):
            for example in pool:
                if example.label:
                    self.by_group[kind, example.label.rstrip("+")].append(example.text)
        return self

    def pick(self, kind: str, group: str, low: int = 1, high: int = 1) -> list[str]:
        return self.choices(self.by_group[kind, group], k=self.randint(low, high))

    def plain(self, pool: list[Example]) -> Drawn:
        example = self.choice(pool)
        return example.text, example.label

    def any_labelled(self) -> Drawn:
        return self.plain(self.written if self.random() < 0.4 else self.labelled_tweets)

    def neutral(self) -> str:
        return self.pick(self.choice(["prose", "prose", "chat"]), "NONE")[0]

    def vary(self, text: str) -> str:
        """The text with changes that keep its label."""
        if self.random() < 0.3:
            text = re.sub(r"\w+", lambda word: self.swap(word[0]), text)
        if self.random() < 0.12:
            for pattern, content in self.sample(WORDS["misspellings"], 5):
                text = re.sub(pattern, content, text)
        chance = self.random()
        if chance < 0.2:
            return text.rstrip(".") or text
        if chance < 0.25:
            return "@u " + text
        if chance < 0.27:
            return f"{self.choice(OTHER_NAMES)}, {text}"
        if chance < 0.29:
            return f"{text} {self.choice(self.plain_emoji)}"
        return text

    def swap(self, word: str) -> str:
        lower = word.lower()
        return self.choice(OTHER_NAMES) if lower in NAMES else OTHER_GENDER.get(lower, word)

    def emoji_alone(self) -> Drawn:
        if self.random() < 0.12:
            return "".join(self.choices(self.plain_emoji, k=self.randint(1, 3))), "NONE"
        symbol, label = self.plain(self.emoji)
        group = str(label).rstrip("+")
        if group not in OPPOSITE or self.random() < 0.6:
            return symbol * self.randint(1, 4), label
        symbols = self.choice(["", " "]).join([symbol, *self.pick("emoji", group, 1, 3)])
        return symbols, group + "*"

    def with_emoji(self) -> Drawn:
        group = self.choice("PN")
        text = self.neutral() if self.random() < 0.6 else self.pick("chat", group)[0]
        symbols = self.pick("emoji", group)[0] * self.randint(1, 3)
        return text.rstrip(".") + self.choice(["", " ", " "]) + symbols, group + "*"

    def with_hashtag(self) -> Drawn:
        text, label = self.plain(self.short if self.random() < 0.6 else self.tags)
        words = re.findall(r"\w+", text.replace("@u", ""))
        if not words:
            return text, label
        tag = "#" + "".join(word.capitalize() for word in words)
        if self.random() < 0.25:
            return tag, label
        host, label = self.any_labelled() if label == "NONE" else (self.neutral(), label)
        return f"{host} {tag}" if self.random() < 0.85 else f"{tag} {host}", label

    def repeated(self) -> Drawn:
        text, label = self.any_labelled()
        return " ".join([text] * self.choice([2, 2, 2, 3, 3, 4, 5, 10])), label

    def answered(self) -> Drawn:
        good, yes = self.random() < 0.55, self.random() < 0.5
        question = self.choice(WORDS["good_questions" if good else "bad_questions"])
        opening = self.choice(["¿", "¿", "", "¿Que si ", self.neutral() + " ¿"])
        answer = self.choice(WORDS["yes" if yes else "no"])
        return f"{opening}{question}? {answer}.", "P*" if good == yes else "N*"

    def review(self) -> Drawn:
        """Several sentences: facts around one opinion, or points that end in a verdict."""
        group = self.choice("PN")
        parts = self.pick("prose", "NONE", 1, 10)
        kind = self.random()
        if kind < 0.12:
            return " ".join(map(sentence, parts)), "NONE"
        if kind < 0.5:
            parts += self.pick("prose", group, 1, 3)
            self.shuffle(parts)
            return " ".join(map(sentence, parts)), group + "*"
        against = self.pick("prose", OPPOSITE[group], 0, 3)
        parts += against + self.pick("prose", group, 0, 1)
        self.shuffle(parts)
        verdicts = self.sample(WORDS["good_verdicts" if group == "P" else "bad_verdicts"], 2)
        ending = [*self.pick("prose", group, 0, 1), *verdicts[: self.randint(1, 2)]]
        ending = ending if against else ending[: self.randint(1, 2)]
        if self.random() < 0.7:
            ending[0] = f"{self.choice(WORDS['conclusions'])} {ending[0]}"
        return " ".join(map(sentence, parts + ending)), group + "*"

    def built(self) -> Drawn:
        shares = {
            self.emoji_alone: 3,
            self.with_emoji: 6,
            self.with_hashtag: 6,
            self.repeated: 1.5,
            self.answered: 1,
            self.review: 2,
        }
        return self.choices(list(shares), list(shares.values()))[0]()

    def altered(self) -> Drawn:
        """A text changed in ways that may change its label, which only a teacher can then give."""
        words, others = (
            self.choice(self.written if self.random() < 0.25 else self.tweets).text.split()
            for _ in range(2)
        )
        cut, kind = self.randrange(len(words)), self.randrange(7)
        match kind:
            case 0:
                words = words[cut:] if self.random() < 0.5 else words[: cut + 1]
            case 1:
                words = words[: cut + 1] + others[self.randrange(len(others)) :]
            case 2:
                words += [self.choice(["pero", "y", "aunque", ".", ",", "porque"]), *others]
            case 3:
                words[cut] = self.choice(self.polar_words)
            case 4:
                words[cut] = self.choice(self.words).text
            case 5:
                words = [w for w in words if w.lower() != "no" and self.random() < 0.9] or words
            case _:
                words.insert(cut, self.choice(["no", "no", "nunca", "ni", "sin", "muy", "nada"]))
        return " ".join(words), None

    def for_language(self) -> Drawn:
        return self.plain(self.written if self.random() < 0.06 else self.tweets)

    def for_teacher(self) -> Drawn:
        chance = self.random()
        if chance < 0.07:
            return self.plain(self.labelled_words)
        if chance < 0.18:
            text, label = self.built()
        else:
            text, label = self.plain(self.written if chance < 0.38 else self.labelled_tweets)
        return self.vary(text), label

    def for_student(self) -> Drawn:
        chance = self.random()
        if chance < 0.04:
            return self.plain(self.words)
        if chance < 0.2:
            return self.for_teacher()
        if chance < 0.28:
            text, label = self.built()
        else:
            text, label = self.altered() if chance < 0.65 else self.for_language()
        return self.vary(text), label
