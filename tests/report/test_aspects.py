import polaridad
from polaridad.report.quotes import clause_pieces
from polaridad.report.subjects import head_word, stems, subject_name


def test_the_forms_of_a_word_are_one_subject():
    same = [
        ["Tarjeta", "tarjetas", "mi tarjeta de crédito"],
        ["comisión", "COMISIONES", "comision"],
        ["envío", "envios"],
        ["app", "apps"],
        ["interés", "intereses"],
        ["clase", "clases"],
    ]
    keys = [set(stems(map(head_word, phrases))) for phrases in same]
    assert [len(key) for key in keys] == [1] * len(same)
    assert len(set.union(*keys)) == len(same)


def test_a_subject_is_named_by_what_most_mentions_share():
    assert subject_name(["Atención al cliente", "atención al cliente", "atención"]) == (
        "atención al cliente"
    )
    assert subject_name(["banco Norte", "banco Sur", "Banco"]) == "banco"
    assert subject_name(["BBVA"] * 5 + ["bbva"]) == "BBVA"


def test_a_quote_marks_the_whole_word_and_is_cut_around_it():
    assert clause_pieces("la panadería tiene buen pan", "pan", 1) == [
        *[("la panadería tiene buen ", 0), ("pan", 3), ("", 0)]
    ]
    (before, _), marked, (after, _) = clause_pieces("bla " * 99 + "cola" + " bla" * 99, "cola", -1)
    assert (before[:5], marked, after[-5:]) == ("…bla ", ("cola", -3), " bla…")


def test_subjects_name_things_and_their_quotes_show_them(banks, banks_file):
    subjects = {aspect.name: {x.name: x for x in aspect.subjects} for aspect in banks.aspects}
    fees = subjects["price"]["comisiones"]
    assert fees.criticised >= 8 and fees.praised >= 5
    assert [[shade for _, shade in quote.pieces] for quote in fees.quotes] == [
        [0, -3, 0],
        [0, 3, 0],
    ]
    assert all(quote.pieces[1][0].lower().startswith("comisi") for quote in fees.quotes)
    assert all(quote.text in banks_file.read_text("utf-8") for quote in fees.quotes)
    most = {subject.name for subject in banks.most_criticised}
    assert {"tarjeta", "comisiones", "sucursal"} <= most
    assert not {"peor", "pésima", "recomiendo", "vergüenza"} & most


def test_a_text_counts_once_for_an_aspect(figures_of):
    rows = [f"El camarero fue grosero y la camarera, antipática. Mesa {n}." for n in range(4)]
    aspects = figures_of({"texto": rows}, polaridad.load("accurate")).aspects
    staff = next(aspect for aspect in aspects if aspect.name == "staff")
    assert (staff.criticised, staff.praised, staff.subjects[0].criticised) == (4, 0, 4)


def test_emotions_need_enough_texts(banks, figures_of, texts):
    assert {name for name, _ in banks.emotions[:2]} == {"anger", "joy"}
    assert figures_of({"texto": texts(6, 6)}).emotions == []


def test_targets_are_compared_in_pairs(banks):
    targets = {target.name: target for target in banks.targets}
    assert (targets["trato"].tally.total, banks.targets[-1].name) == (10, "Andorra")
    assert targets["Andorra"].worse_than == targets["trato"].worse_than == []
    assert targets["tarjeta"].tally.balance.value < 0 < targets["trato"].tally.balance.value


def test_a_target_is_judged_apart_from_its_text(figures_of, said):
    rows = ["La paella estaba riquísima, pero el camarero fue un maleducado"] * 12
    targets = {"paella": [], "camarero": []}
    figures = figures_of({"texto": rows}, polaridad.load("accurate"), targets=targets)
    assert said(figures)["targets"] == (
        "“camarero” fares worse than “paella”: a balance of −100 against +100."
    )


def test_a_linear_model_borrows_opinions_for_a_stated_sample(figures_of, said):
    figures = figures_of({"texto": [f"El precio es carísimo, {n} euros" for n in range(1000)]})
    assert (figures.overall.total, figures.read_for_opinions) == (1000, 301)
    assert said(figures)["aspects"].startswith(
        "In a sample of 301 texts, most criticised is the price"
    )


def test_hashtags_must_recur(figures_of):
    rows = ["Excelente #Finde #finde"] * 5 + ["Horrible #finde #atasco", "Genial a#b #único"]
    assert figures_of({"texto": rows}).hashtags == [("#Finde", "P", 5, 6)]
