from polaridad.models.explanation import Explanation, Part
from polaridad.report import drivers as module
from polaridad.report.drivers import drivers

TEXTS = [
    "La comida es excelente #Verano #Marca",
    "Los postres son excelentes #verano",
    "El trato fue EXCELENTE 😍",
    "El servicio es horrible #Marca #Retraso #retraso",
    "Que horrible es el hotel http://a.example/#ancla",
    "Y no me gusta el #1",
]


def test_words_are_whole_and_their_forms_count_together(assessed):
    praise, complaints = drivers(assessed({"texto": TEXTS}))
    assert (praise.explained, praise.words[0], praise.emoji) == (3, ("excelente", 3), [("😍", 1)])
    assert complaints.words[0] == ("horrible", 2)
    assert "no me gusta" in dict(complaints.words)
    assert not {"la", "el", "es", "son", "y", "que"} & {*dict(praise.words + complaints.words)}


def test_a_hashtag_goes_with_most_of_its_texts(assessed):
    praise, complaints = drivers(assessed({"texto": TEXTS}))
    assert praise.hashtags == [("#Verano", 2, 2)]
    assert complaints.hashtags == [("#Retraso", 1, 1)]


def test_the_sample_is_bounded_and_seeded(assessed, monkeypatch):
    monkeypatch.setitem(module._BUDGET, True, 4_000)
    found = assessed({"texto": TEXTS * 100})
    assert [side.explained for side in drivers(found)] == [20, 20]
    assert drivers(found) == drivers(found)


def test_labels_that_are_not_polarities(assessed, topics):
    texts = ["el paquete llegó tarde", "mi paquete no llega", "quiero mi factura"]
    parcels, bills = drivers(assessed({"texto": texts}, topics))
    assert parcels.words[0] == ("paquete", 2)
    assert "factura" in dict(bills.words)


def test_weights_by_word_are_gathered_into_phrases():
    words = [Part(0, 2, "No", -0.5), Part(3, 5, "me", 0.0), Part(6, 12, "gusta!", -0.25)]
    explanation = Explanation("No me gusta!", "N", 0.9, -0.5, 0.0, words, additive=False)
    assert module._reasons(module._in_phrases(explanation), -1) == {"no me gusta": 0.75}
