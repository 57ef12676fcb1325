import pyarrow as pa
import pytest

import polaridad
from polaridad import tables
from polaridad.errors import MissingColumn, PolaridadError
from polaridad.report.columns import Choices
from polaridad.report.rows import assess_rows
from polaridad.report.sieve import may_be_foreign

ENGLISH = "This is the worst hotel that I have ever stayed in"


def test_what_says_nothing_or_is_not_spanish_is_counted_apart(figures_of, texts):
    columns = {
        "texto": [*texts(6, 2), None, ENGLISH, *["Sin contenido"] * 7],
        "marca": ["a"] * 10 + ["b"] * 7,
    }
    figures = figures_of(columns, by=["marca"])
    assert figures.overall.counts.tolist() == [6, 2, 0]
    assert figures.omissions.accounts == [
        *[("all_rows", 17), ("without_text", 1), ("non_answers", 7), ("foreign", 1), ("counted", 8)]
    ]
    assert figures.omissions.repeated == [
        ("Sin contenido", 7, None, "b"),
        ("Excelente, me encanta", 6, "P+", "a"),
    ]
    assert figures.omissions.origins == [("rows.parquet", None, ["texto"])]


def test_a_large_job_still_finds_other_languages(figures_of, texts):
    assert figures_of({"texto": [*texts(20_000), ENGLISH]}).omissions.foreign == 1
    samples = [ENGLISH, "Não gostei", "Molt bé, gràcies", "Очень плохо", *texts(1, 1, 1)]
    assert may_be_foreign(pa.array(samples)).tolist() == [True] * 4 + [False] * 3


def test_a_sample_is_seeded_and_spread_over_the_file(assessed, texts):
    columns = {"texto": texts(500, 500), "n": [str(n) for n in range(1000)]}
    rows = assessed(columns, sample=100, by=["n"])
    assert (rows.codes.size, rows.source.with_text) == (100, 1000)
    assert 35 < rows.tally()[0].positive == (rows.places < 500).sum() < 65
    assert [int(rows.groupings[0].names[code]) for code in rows.groupings[0].codes] == [
        *rows.places
    ]
    assert (rows.places == assessed(columns, sample=100).places).all()


def test_several_text_columns_are_compared_as_groups(fast):
    file = tables.in_memory("a.csv", b"bueno,malo\nMe encanta,Es horrible\nExcelente,\n")
    reader = tables.Reader(file, tables.ReadOptions("bueno", more_text_columns=("malo",)))
    rows = assess_rows(fast, reader, Choices())
    (questions,) = rows.groupings
    assert questions.names == ["bueno", "malo"]
    assert rows.tally(sets=questions.codes, size=2).counts.tolist() == [[2, 0, 0], [0, 1, 0]]


def test_labels_are_compared_at_the_levels_they_share(figures_of, texts):
    columns = {"texto": texts(1, 2), "etiqueta": ["positivo", "Positivo", ""]}
    agreement = figures_of(columns).agreement
    assert (agreement.labels, agreement.lines) == (("P", "N"), [("P", [1, 1], 0)])


def test_stars_are_found_and_compared(figures_of, texts, said):
    columns = {"texto": texts(3, 3), "Rating": [5, 4.0, 1, 2, 3, None]}
    figures = figures_of(columns)
    assert [(line.name, line.counts) for line in figures.agreement.lines] == [
        *[("★★★★★", [1, 0, 0]), ("★★★★", [1, 0, 0]), ("★★★", [0, 0, 1])],
        *[("★★", [0, 0, 1]), ("★", [1, 0, 0])],
    ]
    assert [(x.text, x.truth) for x in figures.agreement.disagreeing] == [(texts(1)[0], "1")]
    assert said(figures)["trust"] == (
        "The model agrees with the stars on 60% of 5 texts, and says the opposite of 25% of the "
        "positive or negative ones."
    )


def test_stars_stay_stars_when_the_only_fives_are_left_out(figures_of, texts):
    columns = {"texto": [*texts(1, 1), "Sin comentarios"], "stars": [4, 1, 5]}
    assert figures_of(columns).agreement.share.value == 1


def test_a_text_too_long_to_borrow_opinions_for(figures_of):
    figures = figures_of({"texto": ["El precio es excelente. " * 9_000]})
    assert (figures.overall.positive, figures.read_for_opinions, figures.aspects) == (1, 0, [])


def test_a_model_trained_on_ratings_gives_a_polarity_report(figures_of, texts):
    model = polaridad.train(texts(5, 5, 5), [5] * 5 + [1] * 5 + [3] * 5, "fast")
    figures = figures_of({"texto": texts(3, 1), "stars": [5, 5, 5, 1]}, model)
    assert (figures.overall.balance.value, figures.agreement.share.value) == (50, 1)


def test_plain_praise_is_not_among_the_least_certain(banks, bank_rows):
    assert all(1 / 4 < quote.confidence < 0.6 for quote in banks.least_certain)
    coarse = bank_rows.model.assess(bank_rows.texts[:20].to_pylist(), levels=3)
    assert bank_rows.confidence[:20] == pytest.approx(coarse.confidence, abs=0.02)


@pytest.mark.parametrize(
    "others", [{"polarity": ["P", "N"], "confidence": [0.9, 0.9]}, {"score": [0.8, -0.9]}]
)
def test_our_own_results_are_not_taken_for_the_truth(assessed, texts, others):
    rows = assessed({"texto": texts(1, 1), **others})
    assert (rows.truth, rows.source.doubts) == (None, {})


@pytest.mark.parametrize(
    ("column", "cell", "choice"),
    [("fecha", "03/04/2025", "date_column"), ("clase", "turista", "label_column")],
)
def test_a_bad_column_stops_the_report_only_if_asked_for(assessed, texts, column, cell, choice):
    columns = {"texto": texts(2, 1), column: [cell] * 3}
    assert cell in str(assessed(columns).source.doubts[column])
    assert not assessed(columns, **{choice: ""}).source.doubts
    with pytest.raises(PolaridadError, match=cell):
        assessed(columns, **{choice: column})


def test_refusals(assessed, texts):
    with pytest.raises(MissingColumn, match="no column 'país' among 'texto'"):
        assessed({"texto": texts(1)}, by=["país"])
    with pytest.raises(PolaridadError, match="no row has a text"):
        assessed({"texto": ["", None]})
    with pytest.raises(PolaridadError, match="no text is an answer in Spanish"):
        assessed({"texto": ["Sin comentarios", ENGLISH]})
    with pytest.raises(PolaridadError, match="accurate"):
        assessed({"texto": texts(1)}, targets={"Zenda": []})
