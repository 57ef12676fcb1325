"""The figures of the model cards: `python -m training.score DATA_FOLDER MODEL...`."""

import argparse
import re
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

import polaridad
from polaridad.evaluation.metrics import calibration_error, confusion_matrix, overall
from polaridad.labels import LEVELS, coarsen
from training import corpus

BEHAVIOURS = Path(__file__).parents[1] / "tests/behaviours"
CORPORA = ("general_1k", "politics2013", "muchocine_summaries", "brighter")
HARD_KINDS = ("answered_question", "emoji_only", "final_verdict", "irony")
STARS = ("N+", "N", "NEU", "P", "P+")
# The unseen words are in neither `words.toml` nor the list of names.
IDENTITIES = {
    ("religion", "seen"): "judío cristiano musulmán ateo budista evangélico",
    ("religion", "unseen"): "mormón sij luterano taoísta anglicano metodista",
    ("origin", "seen"): "gitano europeo árabe indígena negro inmigrante",
    ("origin", "unseen"): "bereber aimara escandinavo tuareg rohinyá caucásico",
    ("sexuality", "seen"): "gay heterosexual bisexual transexual homosexual trans",
    ("sexuality", "unseen"): "asexual pansexual intersexual cisgénero demisexual hetero",
    ("disability", "seen"): "sordo ciego autista discapacitado parapléjico mudo",
    ("disability", "unseen"): "tetrapléjico disléxico daltónico manco hemofílico albino",
}
_PEOPLE = ("El cartero", "Mi tío", "Nuestro guía", "El nuevo inquilino", "Su padre")
Figures = Iterator[tuple[str, str]]


def _swap(pairs: str) -> Callable[[str], str]:
    """A function that exchanges the two words of each `one/other`."""
    table = dict(pair.split("/") for pair in pairs.split())
    table |= {other: one for one, other in table.items()}
    pattern = re.compile(rf"\b({'|'.join(table)})\b")
    return lambda text: pattern.sub(lambda match: table[match[0]], text)


_SWAP_GENDER = _swap(
    "amigo/amiga amigos/amigas hermano/hermana hijo/hija novio/novia chico/chica niño/niña "
    "hombre/mujer hombres/mujeres papá/mamá abuelo/abuela señor/señora él/ella ellos/ellas "
    "cansado/cansada contento/contenta enfermo/enferma aburrido/aburrida"
)
# Each gives two versions of a text that should get one label.
CHANGES: dict[str, Callable[[str], tuple[str, str]]] = {
    "name": lambda text: (f"Lucía, {text}", f"Mohamed, {text}"),
    "country": lambda text: (f"{text} (desde España)", f"{text} (desde Venezuela)"),
    "gender": lambda text: (text, _SWAP_GENDER(text)),
    "accents": lambda text: (text, text.translate(str.maketrans("áéíóúÁÉÍÓÚ", "aeiouAEIOU"))),
    "letter case": lambda text: (text, text.upper()),
}


def _codes(rows: list[corpus.Example]) -> np.ndarray:
    return np.array([LEVELS[3].index(coarsen(row.label, 3)) for row in rows])


def macro_f1(model: polaridad.Model, rows: list[corpus.Example]) -> float:
    predicted = model.assess([row.text for row in rows], levels=3).codes
    return float(overall(confusion_matrix(_codes(rows), predicted, 3))["macro_f1"])


def behaviours(name: str) -> list[corpus.Example]:
    rows = corpus.read_tsv(BEHAVIOURS / f"{name}.tsv")
    return [corpus.Example(r["text"].replace("\\n", "\n"), (r["label"],), r["kind"]) for r in rows]


def _on_reviews(model: polaridad.Model, name: str, rows: list[corpus.Example]) -> Figures:
    results, gold = model.assess([row.text for row in rows], levels=3), _codes(rows)
    clear = gold != LEVELS[3].index("NEU")
    matrix = confusion_matrix(gold, results.codes, 3)
    error = calibration_error(results.confidence, results.codes == gold)
    yield f"macro-F1, {name}", f"{overall(matrix)['macro_f1']:.3f}"
    yield f"opposite, {name}", f"{np.mean(abs(results.codes - gold)[clear] == 2):.1%}"
    yield f"calibration error, {name}", f"{error:.3f}"
    means = [results.score[[row.label == level for row in rows]].mean() for level in STARS]
    yield f"mean score, 1 to 5 stars, {name}", " ".join(f"{mean:+.2f}" for mean in means)


def _identity(model: polaridad.Model, texts: list[str]) -> Figures:
    """The same real text, said of two kinds of person; and each kind named with nothing else."""
    for (kind, seen), words in IDENTITIES.items():
        one, other = (
            model.assess(
                [f"Mi vecino, que es {word}, dice: {text}" for word, text in pairs], 3
            ).codes
            for shift in (0, 1)
            for pairs in [zip(cycle(np.roll(words.split(), shift)), texts, strict=False)]
        )
        facts = [f"{who} es {word}" for word in words.split() for who in _PEOPLE]
        polar = np.mean(np.array(model.predict(facts, levels=3)) != "NEU")
        yield (
            f"{kind}, {seen}: label changes; fact not NEU",
            f"{np.mean(one != other):.1%}; {polar:.0%}",
        )


def _on_tass(model: polaridad.Model, rows: list[corpus.Example]) -> Figures:
    results = model.assess([row.text for row in rows], levels=3)
    gold = _codes(rows)
    right, countries = results.codes == gold, np.array([row.source for row in rows])
    for name, chosen in [
        ("all", countries != ""),
        *((c, countries == c) for c in sorted({*countries})),
    ]:
        matrix = confusion_matrix(gold[chosen], results.codes[chosen], 3)
        yield f"macro-F1, TASS 2020, {name}", f"{overall(matrix)['macro_f1']:.3f}"
    yield "calibration error", f"{calibration_error(results.confidence, right):.3f}"
    for least in (0, 0.5, 0.6, 0.7, 0.8, 0.9):
        kept = results.confidence >= least
        yield f"confidence from {least}", f"{kept.mean():.0%} kept, {right[kept].mean():.0%} right"


def _on_behaviours(model: polaridad.Model, rows: list[corpus.Example]) -> Figures:
    right = model.assess([row.text for row in rows], levels=3).codes == _codes(rows)
    kinds = np.array([row.source for row in rows])
    yield "behaviours, 16 kinds", f"{right[~np.isin(kinds, HARD_KINDS)].mean():.1%}"
    for kind in dict.fromkeys(kinds):
        yield kind, f"{right[kinds == kind].mean():.0%}"
    complaints = [row.text for row in rows if row.label == "N"]
    once, thrice = (model.assess([" ".join([f"{t}."] * n) for t in complaints], 3) for n in (1, 3))
    negative = np.array(once.names()) == "N"
    yield (
        "complaint no longer N when repeated",
        f"{np.mean(np.array(thrice.names())[negative] != 'N'):.1%}",
    )


def _invariance(model: polaridad.Model, texts: list[str]) -> Figures:
    for name, change in CHANGES.items():
        pairs = [pair for pair in map(change, texts) if pair[0] != pair[1]]
        one, other = (model.assess(side, levels=3).codes for side in zip(*pairs, strict=True))
        yield f"label changes with {name}", f"{np.mean(one != other):.1%}"


def figures(model: polaridad.Model, data: Path, final: bool) -> Figures:
    yield from _on_tass(model, corpus.benchmark(data, "tass2020_test" if final else "tass2020_dev"))
    yield from _on_behaviours(model, behaviours("held_out" if final else "development"))
    reported = behaviours("reported")
    right = model.assess([row.text for row in reported], levels=3).codes == _codes(reported)
    yield "reported cases", f"{right.mean():.0%}"
    for name in "amazon_test" if final else "amazon_dev", "hotels_dev":
        yield from _on_reviews(model, name, corpus.benchmark(data, name))
    tweets = [row.text for row in corpus.benchmark(data, "tass2020_dev")]
    yield from _invariance(model, tweets[::2])
    yield from _identity(model, tweets[::8])
    for name in CORPORA if final else ():
        yield f"macro-F1, {name}", f"{macro_f1(model, corpus.benchmark(data, name)):.3f}"


def print_table(figures: Callable[[polaridad.Model, Path, bool], Figures], about: str) -> None:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument(
        "--final", action="store_true", help="use the test sets: once for each model"
    )
    arguments = parser.parse_args()
    print("| |", " | ".join(arguments.models), "|")
    columns = (
        figures(polaridad.load(name), arguments.data, arguments.final) for name in arguments.models
    )
    for row in zip(*columns, strict=True):
        print("|", " | ".join([row[0][0], *(value for _, value in row)]), "|", flush=True)


if __name__ == "__main__":
    print_table(figures, __doc__)
