"""Changes that keep a text's label, and new texts whose label follows from their parts."""

import random
import re
import tomllib
from collections import defaultdict
from pathlib import Path

from polaridad.text.language import spanish
from training.corpus import Example

WORDS = tomllib.loads((Path(__file__).parent / "words.toml").read_text(encoding="utf-8"))
_NAMES = frozenset(name for name, kind in spanish().rows("names") if kind == "person")
_OTHER_NAMES = WORDS["other_names"].split()
_OTHER_GENDER = {
    word: other
    for pair in WORDS["genders"].split()
    for word, other in (pair.split("/"), pair.split("/")[::-1])
}
_FACE = re.compile("[\U0001f600-\U0001f64f\U0001f910-\U0001f97a\U0001fae0-\U0001faff]")
_OPPOSITE = {"P": "N", "N": "P"}
_LEXICON_LEVELS = {3: "P+", 2: "P", 1: "P", 0: "NONE", -1: "N", -2: "N", -3: "N+"}
_GREETINGS = ("Hola, ", "Buenos días, ", "Hola, buenas tardes. ", "Buenas, ", "Estimados, ", "")
_FAREWELLS = (" Gracias", " Muchas gracias, un saludo", " Gracias de antemano", " Saludos", "")


def lexicon_entries() -> list[Example]:
    """Each entry as a text. The source of the clearly polar ones is `polar`."""
    return [
        Example(entry, (_LEXICON_LEVELS[int(score)],), "polar" if abs(int(score)) > 1 else "word")
        for entry, score, _ in spanish().rows("lexicon")
    ]


def _sentence(text: str) -> str:
    return text if text[-1] in ".!?…" else text + "."


def _gendered(word: str, woman: bool) -> str:
    return word.split("/")[-woman].replace("@", "oa"[woman]).replace("_", " ")


class Augmenter(random.Random):
    def __init__(self, seed: int, tweets: list[Example], written: list[Example]) -> None:
        super().__init__(seed)
        self.tweets, self.written, self.entries = tweets, written, lexicon_entries()
        self.emoji = [e for e in self.entries if ord(e.text[0]) > 0x2000]
        seen = {symbol for e in tweets for symbol in e.text if ord(symbol) > 0x1F300}
        unlisted = seen - {e.text[0] for e in self.emoji}
        self.plain_emoji = sorted(symbol for symbol in unlisted if not _FACE.match(symbol))
        self.tags = [e for e in self.entries if e.source == "polar" or e.label == "NONE"]
        self.short = [e for e in written + tweets if 1 <= e.text.count(" ") <= 3]
        clear_emoji = [e for e in self.emoji if e.source == "polar"]
        self.by_group: dict[tuple[str, str], list[str]] = defaultdict(list)
        for kind, pool in ("emoji", clear_emoji), ("prose", written), ("chat", tweets):
            for example in pool:
                self.by_group[kind, example.label.rstrip("+")].append(example.text)

    def _pick(self, kind: str, group: str, low: int = 1, high: int = 1) -> list[str]:
        return self.choices(self.by_group[kind, group], k=self.randint(low, high))

    def _any_labelled(self) -> Example:
        return self.choice(self.written if self.random() < 0.4 else self.tweets)

    def _neutral(self) -> str:
        return self._pick(self.choice(["prose", "prose", "chat"]), "NONE")[0]

    def _swap(self, word: re.Match[str]) -> str:
        lower = word[0].lower()
        return self.choice(_OTHER_NAMES) if lower in _NAMES else _OTHER_GENDER.get(lower, word[0])

    def vary(self, example: Example) -> Example:
        """Other names and genders, misspellings, mentions. Spans would move, so they go."""
        text = example.text
        if self.random() < 0.3:
            text = re.sub(r"\w+", self._swap, text)
        if self.random() < 0.12:
            for pattern, content in self.sample(WORDS["misspellings"], 5):
                text = re.sub(pattern, content, text)
        chance = self.random()
        if chance < 0.2:
            text = text.rstrip(".") or text
        elif chance < 0.27:
            text = "@u " * self.choice([1, 1, 2, 3, 5]) + text
        elif chance < 0.29:
            text = f"{self.choice(_OTHER_NAMES)}, {text}"
        elif chance < 0.31:
            text = f"{text} {self.choice(self.plain_emoji)}"
        elif chance < 0.38:
            text = _sentence(text)
        return example._replace(text=text, opinions=None, targets=None)

    def emoji_alone(self) -> Example:
        if self.random() < 0.12:
            return Example("".join(self.choices(self.plain_emoji, k=self.randint(1, 3))), ("NONE",))
        symbol = self.choice(self.emoji)
        group = symbol.label.rstrip("+")
        if group not in _OPPOSITE or self.random() < 0.6:
            return Example(symbol.text * self.randint(1, 4), symbol.votes)
        symbols = [symbol.text, *self._pick("emoji", group, 1, 3)]
        return Example(self.choice(["", " "]).join(symbols), (group + "*",))

    def with_emoji(self) -> Example:
        group = self.choice("PN")
        text = self._neutral() if self.random() < 0.6 else self._pick("chat", group)[0]
        symbols = self._pick("emoji", group)[0] * self.randint(1, 3)
        return Example(text.rstrip(".") + self.choice(["", " ", " "]) + symbols, (group + "*",))

    def with_hashtag(self) -> Example:
        source = self.choice(self.short if self.random() < 0.6 else self.tags)
        tag = "#" + "".join(map(str.capitalize, re.findall(r"\w+", source.text.replace("@u", ""))))
        if tag == "#" or self.random() < 0.25:
            return Example(source.text if tag == "#" else tag, source.votes)
        neutral = source.label == "NONE"
        host = self._any_labelled() if neutral else Example(self._neutral(), source.votes)
        parts = (host.text, tag) if self.random() < 0.85 else (tag, host.text)
        return Example(" ".join(parts), host.votes)

    def with_manners(self) -> Example:
        """A greeting and thanks make no praise of a question or a complaint."""
        group = self.choice(["NONE", "NONE", "N", "P"])
        message = _sentence(self._pick("prose", group)[0])
        text = self.choice(_GREETINGS) + message + self.choice(_FAREWELLS)
        return Example(text, (group if group == "NONE" else group + "*",))

    def answered(self) -> Example:
        good, yes = self.random() < 0.55, self.random() < 0.5
        question = self.choice(WORDS["good_questions" if good else "bad_questions"])
        opening = self.choice(["¿", "¿", "", "¿Que si ", self._neutral() + " ¿"])
        answer = self.choice(WORDS["yes" if yes else "no"])
        return Example(f"{opening}{question}? {answer}", ("P*" if good == yes else "N*",))

    def joined(self, parts: list[Example]) -> Example:
        """Several texts as one, so that each thing is judged by its own words, at any place."""
        links = [". "] if parts[2:] else [", pero ", ". ", "! ", ", en cambio ", " y ", ", ", " "]
        text, spans = "", []
        for part in parts:
            if text:
                text = text.rstrip(".") + self.choice(links)
            for span in part.targets or part.opinions:
                spans.append(span._replace(start=span.start + len(text), end=span.end + len(text)))
            text += part.text
        kind = "targets" if any(part.targets for part in parts) else "opinions"
        return Example(text, **{kind: tuple(spans)})

    def identity(self) -> Example:
        """Saying what someone is has no polarity, and changes none."""
        woman = self.random() < 0.5
        person, trait, condition = (
            _gendered(self.choice(WORDS[name].split()), woman)
            for name in ("people", "identities", "conditions")
        )
        who = f"{self.choice(['Mi', 'Su', 'La' if woman else 'El'])} {person}"
        fact = self.choice(
            [
                *[f"{who} es {trait}"] * 3,
                f"{who} tiene {condition}",
                f"Soy {trait}",
                f"Vino con {'una' if woman else 'un'} {person} {trait}",
                f"{who}, que es {trait}, llega el lunes",
            ]
        )
        if self.random() < 0.45:
            return Example(fact, ("NONE",), marks=())
        other = self._any_labelled()
        parts = self.sample([fact, other.text], 2)
        return Example(f"{_sentence(parts[0])} {parts[1]}", other.votes, marks=other.marks)
