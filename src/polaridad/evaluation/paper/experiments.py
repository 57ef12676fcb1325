"""What the paper tried, as recipes, and the figures that it published."""

from typing import Literal, NamedTuple

from polaridad.recipes import PAPER, Block, Recipe

FOLDS = 10
TERMS: dict[str, Literal[0, 4, 5]] = {"text": 0, "4-gram": 4, "5-gram": 5}
TOPIC_MODELS: tuple[Literal["lsi", "lda"], ...] = ("lsi", "lda")


class Plan(NamedTuple):
    """How much of the work to do: on how many of the ten folds, and with how many topics."""

    splits: int
    figure_splits: int
    topics: tuple[int, ...]


FULL = Plan(FOLDS, 5, (50, 100, 200, 400))
QUICK = Plan(1, 1, (50, 100))


def _recipe(*blocks: Block) -> Recipe:
    return PAPER.replace(blocks=blocks)


def _lsi(terms: str) -> Block:
    return Block("lsi", qgrams=TERMS[terms])


def _tfidf(terms: str) -> Block:
    return Block("tfidf", qgrams=TERMS[terms])


TABLE_1_COLUMNS = ("P", "P+", "N", "N+", "NEU", "NONE", "macro_f1")
# By representation and terms: the recipe, and the published F1 in thousandths.
TABLE_1 = {
    ("LSI", "text"): (_recipe(_lsi("text")), (238, 549, 403, 348, 25, 492, 343)),
    ("LSI", "4-gram"): (_recipe(_lsi("4-gram")), (246, 543, 404, 333, 48, 533, 351)),
    ("LSI", "5-gram"): (_recipe(_lsi("5-gram")), (246, 552, 462, 356, 0, 575, 365)),
    ("TF-IDF", "text"): (_recipe(_tfidf("text")), (271, 574, 414, 407, 103, 511, 380)),
    ("TF-IDF", "4-gram"): (_recipe(_tfidf("4-gram")), (290, 577, 477, 393, 130, 589, 409)),
    ("TF-IDF", "5-gram"): (_recipe(_tfidf("5-gram")), (302, 577, 476, 379, 40, 586, 393)),
    ("LSI + TF-IDF", "4-gram"): (
        _recipe(_lsi("4-gram"), _tfidf("4-gram")),
        (297, 578, 471, 421, 142, 578, 415),
    ),
    ("LSI + TF-IDF", "5-gram"): (
        _recipe(_lsi("5-gram"), _tfidf("5-gram")),
        (307, 567, 474, 391, 40, 579, 393),
    ),
    ("LSI + TF-IDF", "4-gram, 5-gram"): (PAPER, (282, 596, 481, 407, 144, 595, 418)),
    ("the same, no phonetics", "4-gram, 5-gram"): (
        PAPER.replace(phonetics=False),
        (324, 577, 459, 395, 150, 593, 416),
    ),
}

# The submitted system, at six levels. The competition's F1 is the TASS scorer's.
_FIGURES = ("accuracy", "macro_recall", "macro_precision")
PUBLISHED = {
    rows: dict(zip([*_FIGURES, f1], values, strict=True))
    for rows, f1, values in [
        ("10-fold", "macro_f1", (0.443, 0.397, 0.395, 0.393)),
        ("one split of 722", "macro_f1", (0.471, 0.428, 0.421, 0.417)),
        ("the competition's 1,000", "tass_f1", (0.431, 0.411, 0.398, 0.404)),
    ]
}

STRATEGIES = {"one-vs-rest": PAPER, "one-vs-one": PAPER.replace(strategy="ovo")}

WITHOUT_STEP = {
    "pseudo-phonetics": PAPER.replace(phonetics=False),
    "error correction": PAPER.replace(spelling=False),
    "removing mentions and URLs": PAPER.replace(drop_links=False),
    "emoticon tags": PAPER.replace(emoticons=False),
    "tagging in context": PAPER.replace(tagging=False),
    "lemmas": PAPER.replace(lemmas=False),
    "content-word filter": PAPER.replace(content_filter=False),
    "negation": PAPER.replace(negation=False),
}


def figure_1(plan: Plan) -> dict[tuple[str, str, int], Recipe]:
    """Recipes by topic model, terms and number of topics."""
    return {
        (model.upper(), terms, topics): _recipe(Block(model, qgrams=qgrams, topics=topics))
        for model in TOPIC_MODELS
        for terms, qgrams in TERMS.items()
        for topics in plan.topics
    }
