"""Opinions, targets, emotions and languages: `python -m training.score_opinions DATA MODEL`."""

import xml.etree.ElementTree as xml
from collections.abc import Hashable
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import polaridad
from polaridad.text.foreign import languages_of
from training import corpus
from training.score import Figures, print_table

# SemEval-2016's categories and our aspects, brought to the five that both can tell apart.
_OF_ENTITY = {"FOOD": "food", "DRINKS": "food", "SERVICE": "staff", "AMBIENCE": "facilities"}
_OF_ASPECT = {
    "time": "staff",
    "delivery": "staff",
    "cleanliness": "facilities",
    "quality": "food",
    "billing": "price",
    "other": "general",
}


def _aspect_of(category: str) -> str:
    entity, attribute = category.split("#")
    default = "location" if entity == "LOCATION" else "general"
    return "price" if attribute == "PRICES" else _OF_ENTITY.get(entity, default)


def _f1(ours: set[Hashable], theirs: set[Hashable]) -> str:
    return f"{2 * len(ours & theirs) / (len(ours) + len(theirs)):.3f}"


def _towards(model: polaridad.Model, cases: list[tuple[str, list[str], str]]) -> tuple[list, list]:
    """True and predicted polarities. A target that the model does not find counts as NEU."""
    found = [model.predict(text, target=names) or "NEU" for text, names, _ in cases]
    return [polarity for *_, polarity in cases], found


def _named(rows: list[dict]) -> list[tuple[str, list[str], str]]:
    return [
        (row["text"], [opinion["target"]], opinion["polarity"])
        for row in rows
        for opinion in row["opinions"]
        if opinion["target"] and opinion["polarity"] in corpus.GROUPS
    ]


def _restaurants(model: polaridad.Model, rows: list[dict]) -> Figures:
    right = np.equal(*map(np.array, _towards(model, _named(rows))))
    yield "restaurants: polarity of a given target, accuracy", f"{right.mean():.3f}"
    ours = [(n, o) for n, own in enumerate(model.opinions([r["text"] for r in rows])) for o in own]
    theirs = [(n, opinion) for n, row in enumerate(rows) for opinion in row["opinions"]]
    yield (
        "restaurants: finding the targets, exact F1",
        _f1(
            {(n, o.start, o.end) for n, o in ours if not o.implied},
            {(n, o["start"], o["end"]) for n, o in theirs if o["target"]},
        ),
    )
    yield (
        "restaurants: aspects with their polarity, F1",
        _f1(
            {(n, _OF_ASPECT.get(o.aspect, o.aspect), o.polarity) for n, o in ours},
            {(n, _aspect_of(o["category"]), o["polarity"]) for n, o in theirs},
        ),
    )


def _parties(data: Path) -> list[tuple[str, list[str], str]]:
    tweets = xml.parse(data / "raw/tass_politics2013/politics-test-tagged.xml").iter("tweet")
    return [
        (tweet.findtext("content") or "", [name], polarity)
        for tweet in tweets
        for judged in tweet.iter("polarity")
        if (name := (judged.findtext("entity") or "").strip())
        and (polarity := judged.findtext("value")) in corpus.GROUPS
    ]


def _emotions(model: polaridad.Model, rows: list[corpus.Example]) -> Figures:
    found = model.emotions([row.text for row in rows])
    truth = [[emotion in row.marks for emotion in found.labels] for row in rows]
    scores = f1_score(truth, np.asarray(found) >= 0.5, average=None)
    yield "BRIGHTER: six emotions, macro-F1 at 0.5", f"{scores.mean():.3f}"
    yield from ((f"– {name}", f"{f1:.2f}") for name, f1 in zip(found.labels, scores, strict=True))


def _languages(rows: list[dict]) -> Figures:
    flagged = np.array(languages_of([row["text"] for row in rows])) != "es"
    truth = np.array([row["language"] for row in rows])
    long = np.array([len(row["text"].split()) >= 5 for row in rows])
    yield "flagged, of those labelled Spanish", f"{flagged[truth == 'es'].mean():.2%}"
    for code in "pt", "ca", "en":
        yield (
            f"flagged, {code} of five words or more",
            f"{flagged[long & (truth == code)].mean():.1%}",
        )


def figures(model: polaridad.Model, data: Path, final: bool) -> Figures:
    part = "test" if final else "dev"

    def rows(name: str) -> list[dict]:
        return corpus.read_jsonl(data / "corpora" / f"{name}_{part}.jsonl")

    yield from _restaurants(model, rows("restaurants"))
    subjects = {"FinancES": _named(rows("finance"))}
    if final:
        subjects["Politics 2013"] = _parties(data)
    for name, cases in subjects.items():
        score = f1_score(*_towards(model, cases), average="macro")
        yield f"{name}: polarity towards the subject, macro-F1", f"{score:.3f}"
    yield from _emotions(model, corpus.brighter(data, part))
    yield from _languages(rows("languages"))


if __name__ == "__main__":
    print_table(figures, __doc__)
